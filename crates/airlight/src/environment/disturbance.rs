use super::range::{COORDINATE, all_within, at_most, item_key, within};
use crate::Error;

settings! {
    /// What a floating or swimming thing does to the water: rings as it bobs, and a wake with foam as it moves. It
    /// disturbs whichever water its position is near the surface of.
    Wake {
        /// Pairs it with its like in a blend.
        name: String = String::new(),
        /// The middle of its waterline, in the host's axes and units.
        position: [f64; 3] = [0.0; 3],
        /// Through the water, in metres a second along the host's axes: -100 to 100.
        velocity: [f32; 3] = [0.0; 3],
        /// In metres along its way, 0.05 to 500.
        length: f32 = 5.0,
        /// In metres across, 0.05 to 100.
        width: f32 = 2.0,
        /// Where it was one second ago, two seconds ago and so on, so that the wake bends where it turned: at most
        /// [`Wake::MAX_TRAIL`]. Without a trail it has come straight, which also suits a thing moored in a current.
        trail: Vec<[f64; 3]> = Vec::new(),
        /// Not physical: times its waves and foam, 0 to 4.
        strength: f32 = 1.0,
    }
}

settings! {
    /// Something that falls into the water: spray, foam and spreading rings.
    Splash {
        /// Pairs it with its like in a blend.
        name: String = String::new(),
        /// Where it meets the surface, in the host's axes and units.
        position: [f64; 3] = [0.0; 3],
        /// When, in the seconds that `update` is given.
        time: f64 = 0.0,
        /// It falls again after this many seconds, 0.1 to 1e6. Its rings then die within six periods.
        period: Option<f32> = None,
        /// Of what falls, in metres: 0.005 to 20.
        radius: f32 = 0.2,
        /// At which it falls, in metres a second: 0 to 100.
        speed: f32 = 5.0,
        /// Chooses the spray.
        seed: u32 = 0,
    }
}

impl Wake {
    /// The most wakes that an environment may have.
    pub const MAX: usize = 32;
    /// The most positions of one trail.
    pub const MAX_TRAIL: usize = 32;

    pub(super) fn validate_all(wakes: &[Self]) -> Result<(), Error> {
        at_most("wake", wakes.len(), Self::MAX)?;
        wakes.iter().enumerate().try_for_each(|(index, wake)| {
            let key = item_key("wake", index);
            all_within(key("position"), &wake.position, COORDINATE)?;
            all_within(key("velocity"), &wake.velocity, -100.0..=100.0)?;
            within(key("length"), wake.length, 0.05..=500.0)?;
            within(key("width"), wake.width, 0.05..=100.0)?;
            at_most(key("trail"), wake.trail.len(), Self::MAX_TRAIL)?;
            all_within(key("trail"), wake.trail.as_flattened(), COORDINATE)?;
            within(key("strength"), wake.strength, 0.0..=4.0)
        })
    }
}

impl Splash {
    /// The most splashes that an environment may have.
    pub const MAX: usize = 32;

    pub(super) fn validate_all(splashes: &[Self]) -> Result<(), Error> {
        at_most("splash", splashes.len(), Self::MAX)?;
        splashes.iter().enumerate().try_for_each(|(index, splash)| {
            let key = item_key("splash", index);
            all_within(key("position"), &splash.position, COORDINATE)?;
            within(key("time"), splash.time, COORDINATE)?;
            within(key("period"), splash.period.unwrap_or(1.0), 0.1..=1e6)?;
            within(key("radius"), splash.radius, 0.005..=20.0)?;
            within(key("speed"), splash.speed, 0.0..=100.0)
        })
    }
}
