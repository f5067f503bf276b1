use super::Environment;
use super::precipitation::Deck;
use super::range::{COORDINATE, FRACTION, all_within, at_most, item_key, within};
use crate::Error;

settings! {
    /// A branching bolt from the clouds to the ground, whose flash lights cloud, fog and the host's surfaces as
    /// [`Light`](crate::Light)s do.
    Lightning {
        /// Pairs it with lightning of another environment when blending.
        name: String = String::new(),
        /// Where the first bolt strikes, in the host's axes and units.
        position: [f64; 3] = [0.0; 3],
        /// Metres from there up to the cloud, 1 to 2e4. Without it, to the base of the layers other than cirrus, or 1500.
        height: Option<f32> = None,
        /// When the first bolt strikes, in seconds. It is brightest at that instant.
        time: f64 = 0.0,
        /// Makes it strike again and again, on average this many seconds apart: from `duration` to 1e6.
        interval: Option<f32> = None,
        /// Later bolts strike within this many metres of the first, 0 to 1e5.
        spread: f32 = 2000.0,
        /// Of one flash in seconds, 0.01 to 60.
        duration: f32 = 0.4,
        /// The return strokes that make a flash flicker, 1 to 16.
        strokes: u32 = 3,
        /// How much it branches, 0 to 1.
        branching: f32 = 0.5,
        /// The luminous intensity of the whole channel at its brightest, 0 to 1e11.
        candela: f32 = 1e9,
        /// The flash inside the cloud, as times that: 0 to 10.
        cloud_flash: f32 = 2.0,
        /// Multiplies both, 0 to 1.
        color: [f32; 3] = [0.82, 0.84, 1.0],
        /// Chooses among bolts of the same sort.
        seed: u32 = 0,
    }
}

impl Lightning {
    /// The longest list that an environment may have.
    pub const MAX: usize = 8;

    /// One bolt, which strikes `position` at `time` seconds.
    pub fn new(position: [f64; 3], time: f64) -> Self {
        Self { position, time, ..Self::default() }
    }

    pub(crate) fn height_m(&self, environment: &Environment) -> f32 {
        let ground_m = environment.space.place(&environment.sky, self.position).height_m as f32;
        let to_clouds = || Some((Deck::of(&environment.cloud_layers)?.base_m - ground_m).clamp(100.0, 2e4));
        self.height.or_else(to_clouds).unwrap_or(1500.0)
    }

    pub(super) fn validate_all(list: &[Self]) -> Result<(), Error> {
        at_most("lightning", list.len(), Self::MAX)?;
        list.iter().enumerate().try_for_each(|(index, lightning)| lightning.validate(index))
    }

    fn validate(&self, index: usize) -> Result<(), Error> {
        let key = item_key("lightning", index);
        all_within(key("position"), &self.position, COORDINATE)?;
        within(key("height"), self.height.unwrap_or(1.0), 1.0..=2e4)?;
        within(key("time"), self.time, COORDINATE)?;
        within(key("duration"), self.duration, 0.01..=60.0)?;
        within(key("interval"), self.interval.unwrap_or(self.duration), self.duration..=1e6)?;
        within(key("spread"), self.spread, 0.0..=1e5)?;
        within(key("strokes"), self.strokes, 1..=16)?;
        within(key("branching"), self.branching, FRACTION)?;
        within(key("candela"), self.candela, 0.0..=1e11)?;
        within(key("cloud_flash"), self.cloud_flash, 0.0..=10.0)?;
        all_within(key("color"), &self.color, FRACTION)
    }
}
