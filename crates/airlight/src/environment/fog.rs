use super::range::{ASYMMETRY, FRACTION, LIGHT, all_within, at_most, within};
use crate::Error;

settings! {
    /// Height fog, lit by sun, moon and sky: `extinction(h) = extinction * exp(-falloff * (h - base))`.
    ///
    /// With a `falloff` of 0 the fog fills the whole atmosphere and lets little daylight through.
    Fog {
        /// Per metre at `base`, 0 to 100.
        extinction: f32 = 0.002,
        /// Height above the planet in metres, -1e6 to 1e6.
        base: f32 = 0.0,
        /// Per metre of height, 0 to 10.
        falloff: f32 = 0.01,
        /// The share of extinction that is scattering.
        albedo: [f32; 3] = [1.0; 3],
        /// Asymmetry of the Henyey-Greenstein phase function, -0.95 to 0.98.
        g: f32 = 0.7,
        /// Not physical: scales the fog's opacity and its light, so that nothing is ever fully hidden. 0 to 1.
        max_opacity: f32 = 1.0,
        /// Not physical: tints the fog's light by the distance to what is seen.
        ramp: Vec<RampStop> = Vec::new(),
    }
}

settings! {
    /// One stop of a colour ramp by distance. A ramp has at most [`RampStop::MAX_PER_RAMP`] stops, nearest first,
    /// is linear between them and holds its ends.
    RampStop {
        /// In metres from the camera.
        distance: f32 = 0.0,
        /// Multiplies the light; white changes nothing. 0 to 100.
        color: [f32; 3] = [1.0; 3],
    }
}

settings! {
    /// Plain start/end fog for gameplay. It is not physical: it casts no shadow and lies over everything else.
    Haze {
        /// Where opacity starts to rise, in the units of `measure`.
        start: f32 = 0.0,
        /// Where it reaches `max_opacity`.
        end: f32 = 1000.0,
        /// What `start` and `end` are compared with.
        measure: HazeMeasure = HazeMeasure::Distance,
        /// The radiance that everything fades to, the sky included. Without it geometry fades into the sky behind
        /// it, so that whatever is culled beyond `end` does not pop.
        color: Option<[f32; 3]> = None,
        /// 0 to 1.
        max_opacity: f32 = 1.0,
        /// Tints the haze by distance.
        ramp: Vec<RampStop> = Vec::new(),
    }
}

choice! {
    /// What [`Haze`] grows with.
    HazeMeasure {
        /// Metres from the camera, which does not change as the camera turns.
        Distance,
        /// The value in the depth buffer, as it is. With reversed depth `end` is below `start`.
        RawDepth,
    }
}

impl Fog {
    /// Fog that thins with `falloff` per metre of height, with a meteorological visibility in metres at its base.
    pub fn from_visibility(visibility: f32, falloff: f32) -> Self {
        Self { extinction: Self::extinction_for_visibility(visibility), falloff, ..Self::default() }
    }

    /// The extinction that leaves 5% of contrast after `visibility` metres: the meteorological optical range.
    pub fn extinction_for_visibility(visibility: f32) -> f32 {
        20f32.ln() / visibility
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        within("fog.extinction", self.extinction, 0.0..=100.0)?;
        within("fog.base", self.base, -1e6..=1e6)?;
        within("fog.falloff", self.falloff, 0.0..=10.0)?;
        all_within("fog.albedo", &self.albedo, FRACTION)?;
        within("fog.g", self.g, ASYMMETRY)?;
        within("fog.max_opacity", self.max_opacity, FRACTION)?;
        validate_ramp("fog.ramp", &self.ramp)
    }
}

impl RampStop {
    /// The most stops that one ramp may have.
    pub const MAX_PER_RAMP: usize = 16;

    /// A stop at `distance` metres.
    pub fn new(distance: f32, color: [f32; 3]) -> Self {
        Self { distance, color }
    }
}

impl Haze {
    pub(super) fn validate(&self) -> Result<(), Error> {
        within("haze.start", self.start, 0.0..=1e9)?;
        within("haze.end", self.end, 0.0..=1e9)?;
        match self.measure {
            HazeMeasure::Distance if self.end <= self.start => {
                return Err(Error::invalid("haze.end", self.end, format!("beyond `haze.start` ({})", self.start)));
            }
            HazeMeasure::RawDepth if self.end == self.start => {
                return Err(Error::invalid("haze.end", self.end, "different from `haze.start`"));
            }
            _ => {}
        }
        all_within("haze.color", &self.color.unwrap_or_default(), LIGHT)?;
        within("haze.max_opacity", self.max_opacity, FRACTION)?;
        validate_ramp("haze.ramp", &self.ramp)
    }
}

pub(super) fn validate_ramp(key: impl std::fmt::Display, stops: &[RampStop]) -> Result<(), Error> {
    at_most(&key, stops.len(), RampStop::MAX_PER_RAMP)?;
    let mut nearest = 0.0;
    for (index, stop) in stops.iter().enumerate() {
        within(format_args!("{key}[{index}].distance"), stop.distance, nearest..=1e9)?;
        all_within(format_args!("{key}[{index}].color"), &stop.color, 0.0..=100.0)?;
        nearest = stop.distance;
    }
    Ok(())
}
