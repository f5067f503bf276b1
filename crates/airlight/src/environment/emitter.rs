use super::range::{ANY_ANGLE, ASYMMETRY, COORDINATE, FRACTION, LIGHT, all_within, at_most, item_key, within};
use crate::Error;

settings! {
    /// A source of soft particles, which have always been flowing. What is left out follows from its kind.
    Emitter {
        /// Pairs it with an emitter of another environment when blending.
        name: String = String::new(),
        /// What it gives off.
        kind: EmitterKind = EmitterKind::Smoke,
        /// The middle of its level floor, in the host's axes and units.
        position: [f64; 3] = [0.0; 3],
        /// The floor's metres from west to east and from south to north before it is turned, 0 to 1e5.
        area: Option<[f32; 2]> = None,
        /// Turns the floor clockwise, seen from above.
        yaw: f32 = 0.0,
        /// The metres that smoke rises in its life, or the depth of mist: 0.01 to 1e4.
        height: Option<f32> = None,
        /// How many layers of sheets mist lies in, 1 to 8.
        layers: u32 = 2,
        /// How many particles live at once. Mist by default has enough to cover its area, up to 4096.
        count: Option<u32> = None,
        /// Of each particle, in seconds: 0.01 to 1e6.
        lifetime: Option<f32> = None,
        /// Half the width of a new particle in metres, 1e-3 to 1e4.
        radius: Option<f32> = None,
        /// Times that radius at the end of its life, 0.1 to 100.
        growth: Option<f32> = None,
        /// The metres over which a particle fades into geometry and the near plane, 1e-3 to 1e4. Without it, half its
        /// own depth along the sight.
        thickness: Option<f32> = None,
        /// Of one particle at its densest, 0 to 1.
        opacity: Option<f32> = None,
        /// How deeply billows and wisps cut into a particle, 0 to 1.
        noise: f32 = 1.0,
        /// How far particles stray from their course, 0 to 10.
        turbulence: f32 = 1.0,
        /// In metres a second, 0 to 1000.
        wind_speed: f32 = 0.0,
        /// The azimuth that the wind blows from.
        wind_direction: f32 = 270.0,
        /// The share of light that it scatters.
        albedo: Option<[f32; 3]> = None,
        /// Asymmetry of the Henyey-Greenstein phase function, -0.95 to 0.98.
        g: f32 = 0.5,
        /// Radiance of a new particle, which dies away early in its life: 0 to 1e9.
        emission: [f32; 3] = [0.0; 3],
        /// Chooses among flows of the same sort.
        seed: u32 = 0,
    }
}

choice! {
    /// What an [`Emitter`] gives off.
    EmitterKind {
        /// Round billows that rise, grow and thin out.
        Smoke,
        /// Wide, low sheets that lie in layers over the area.
        Mist,
    }
}

/// An emitter's settings that may be left out, with its kind's own in their place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Flow {
    pub area_m: [f32; 2],
    pub height_m: f32,
    pub count: u32,
    pub lifetime_s: f32,
    pub radius_m: f32,
    pub growth: f32,
    pub opacity: f32,
    pub albedo: [f32; 3],
}

impl Emitter {
    /// The most emitters that an environment may have.
    pub const MAX: usize = 256;
    /// The most particles of all its emitters together.
    pub const MAX_PARTICLES: usize = 16_384;

    /// An emitter with the usual settings of its kind.
    pub fn new(kind: EmitterKind, position: [f64; 3]) -> Self {
        Self { kind, position, ..Self::default() }
    }

    /// The same emitter with its kind's settings written out, for an editor to show.
    #[must_use]
    pub fn explicit(&self) -> Self {
        let flow = self.flow();
        Self {
            area: Some(flow.area_m),
            height: Some(flow.height_m),
            count: Some(flow.count),
            lifetime: Some(flow.lifetime_s),
            radius: Some(flow.radius_m),
            growth: Some(flow.growth),
            opacity: Some(flow.opacity),
            albedo: Some(flow.albedo),
            ..self.clone()
        }
    }

    pub(crate) fn flow(&self) -> Flow {
        let [side_m, height_m, lifetime_s, radius_m, growth, opacity, albedo] = match self.kind {
            EmitterKind::Smoke => [0.3, 14.0, 12.0, 0.4, 7.0, 0.7, 0.6],
            EmitterKind::Mist => [40.0, 1.5, 40.0, 5.0, 1.3, 0.35, 1.0],
        };
        let (area_m, radius_m) = (self.area.unwrap_or([side_m; 2]), self.radius.unwrap_or(radius_m));
        let sheets = (area_m[0] / radius_m).max(1.0) * (area_m[1] / radius_m).max(1.0) * self.layers as f32;
        let count = if self.kind == EmitterKind::Mist { (sheets.ceil() as u32).min(4096) } else { 160 };
        Flow {
            area_m,
            height_m: self.height.unwrap_or(height_m),
            count: self.count.unwrap_or(count),
            lifetime_s: self.lifetime.unwrap_or(lifetime_s),
            radius_m,
            growth: self.growth.unwrap_or(growth),
            opacity: self.opacity.unwrap_or(opacity),
            albedo: self.albedo.unwrap_or([albedo; 3]),
        }
    }

    pub(super) fn validate_counts(emitters: &[Self]) -> Result<(), Error> {
        at_most("emitter", emitters.len(), Self::MAX)?;
        let particles: u64 = emitters.iter().map(|emitter| u64::from(emitter.flow().count)).sum();
        if particles > Self::MAX_PARTICLES as u64 {
            let expected = format!("a list whose counts add up to at most {}", Self::MAX_PARTICLES);
            return Err(Error::invalid("emitter", format!("a list with {particles} particles"), expected));
        }
        Ok(())
    }

    pub(super) fn validate_all(emitters: &[Self]) -> Result<(), Error> {
        emitters.iter().enumerate().try_for_each(|(index, emitter)| emitter.validate(index))?;
        Self::validate_counts(emitters)
    }

    fn validate(&self, index: usize) -> Result<(), Error> {
        let (key, flow) = (item_key("emitter", index), self.flow());
        all_within(key("position"), &self.position, COORDINATE)?;
        all_within(key("area"), &flow.area_m, 0.0..=1e5)?;
        within(key("yaw"), self.yaw, ANY_ANGLE)?;
        within(key("height"), flow.height_m, 0.01..=1e4)?;
        within(key("layers"), self.layers, 1..=8)?;
        within(key("count"), flow.count, 0..=Self::MAX_PARTICLES as u32)?;
        within(key("lifetime"), flow.lifetime_s, 0.01..=1e6)?;
        within(key("radius"), flow.radius_m, 1e-3..=1e4)?;
        within(key("growth"), flow.growth, 0.1..=100.0)?;
        within(key("thickness"), self.thickness.unwrap_or(1.0), 1e-3..=1e4)?;
        within(key("opacity"), flow.opacity, FRACTION)?;
        within(key("noise"), self.noise, FRACTION)?;
        within(key("turbulence"), self.turbulence, 0.0..=10.0)?;
        within(key("wind_speed"), self.wind_speed, 0.0..=1000.0)?;
        within(key("wind_direction"), self.wind_direction, ANY_ANGLE)?;
        all_within(key("albedo"), &flow.albedo, FRACTION)?;
        within(key("g"), self.g, ASYMMETRY)?;
        all_within(key("emission"), &self.emission, LIGHT)
    }
}
