use super::fog::validate_ramp;
use super::range::{ANY_ANGLE, COORDINATE, LIGHT, all_within, at_most, direction, item_key, within};
use super::{Cookie, LightShader, RampStop};
use crate::Error;

settings! {
    /// A point, spot or strip light. It lights air, fog, volumes and clouds, and the host's surfaces if it asks.
    Light {
        /// Pairs it with a light of another environment when blending.
        name: String = String::new(),
        /// In the host's axes and units.
        position: [f64; 3] = [0.0; 3],
        /// Irradiance at one metre, in the sun's units: 0 to 1e9. With `candela` it is only the colour.
        intensity: [f32; 3] = [1.0; 3],
        /// The luminous intensity that an `intensity` of 1 stands for, 0 to 1e12.
        candela: Option<f32> = None,
        /// Metres at which it has faded out, 0.01 to 1e6. Its cost grows with this. Without one it reaches as far as it
        /// gives 0.02 lux.
        range: Option<f32> = None,
        /// The size of the source in metres, 0 to 1e4, within which it grows no brighter.
        radius: f32 = 0.0,
        /// Makes it a spot light.
        spot: Option<Spot> = None,
        /// Makes it a strip along a smooth curve through 2 to [`Light::MAX_PATH`] points, in metres from `position`.
        /// `intensity` is that of the whole strip.
        path: Vec<[f64; 3]> = Vec::new(),
        /// Asks the host for shadow maps. The library only uses those that it is given.
        shadows: bool = false,
        /// Not physical: times its light in media, but not on surfaces. 0 to 1e4.
        fog_gain: f32 = 1.0,
        /// Not physical: tints it by the distance from it.
        ramp: Vec<RampStop> = Vec::new(),
        /// Not physical: a function that tints it from place to place.
        #[cfg_attr(feature = "serde", serde(skip))]
        #[cfg_attr(feature = "bevy_reflect019", reflect(ignore, clone))]
        shader: Option<LightShader> = None,
    }
}

settings! {
    /// The beam of a [`Light`]. Between its angles it fades as glTF's spot lights do.
    Spot {
        /// Along the beam, in the host's axes. Without one, down.
        direction: Option<[f32; 3]> = None,
        /// Degrees from the axis within which it is fully bright, 0 to `outer_angle`.
        inner_angle: f32 = 0.0,
        /// Degrees from the axis at which it ends, 0.1 to 89.
        outer_angle: f32 = 45.0,
        /// Turns the cookie clockwise, looking along the beam. At 0 its top is up, or north if the beam is upright.
        roll: f32 = 0.0,
        /// Not physical: tints it from the axis to the rim. At most [`RampStop::MAX_PER_RAMP`] stops, innermost first.
        ramp: Vec<BeamStop> = Vec::new(),
        /// A picture that it projects, whose edges touch the rim.
        #[cfg_attr(feature = "serde", serde(skip))]
        #[cfg_attr(feature = "bevy_reflect019", reflect(ignore, clone))]
        cookie: Option<Cookie> = None,
    }
}

settings! {
    /// One stop of a colour ramp across a beam.
    BeamStop {
        /// Degrees from the axis, 0 to 90.
        angle: f32 = 0.0,
        /// Multiplies the light; white changes nothing. 0 to 100.
        color: [f32; 3] = [1.0; 3],
    }
}

impl BeamStop {
    /// A stop at `angle` degrees from the axis.
    pub fn new(angle: f32, color: [f32; 3]) -> Self {
        Self { angle, color }
    }
}

impl Spot {
    /// A beam along `direction` that fades between two angles from its axis, in degrees.
    pub fn new(direction: [f32; 3], inner_angle: f32, outer_angle: f32) -> Self {
        Self { direction: Some(direction), inner_angle, outer_angle, ..Self::default() }
    }

    fn validate(&self, index: usize) -> Result<(), Error> {
        let key = item_key("light", index);
        self.direction.map_or(Ok(()), |way| direction(key("spot.direction"), way))?;
        within(key("spot.outer_angle"), self.outer_angle, 0.1..=89.0)?;
        within(key("spot.inner_angle"), self.inner_angle, 0.0..=self.outer_angle)?;
        within(key("spot.roll"), self.roll, ANY_ANGLE)?;
        let ramp = key("spot.ramp");
        at_most(&ramp, self.ramp.len(), RampStop::MAX_PER_RAMP)?;
        let mut least = 0.0;
        for (index, stop) in self.ramp.iter().enumerate() {
            within(format_args!("{ramp}[{index}].angle"), stop.angle, least..=90.0)?;
            all_within(format_args!("{ramp}[{index}].color"), &stop.color, 0.0..=100.0)?;
            least = stop.angle;
        }
        Ok(())
    }
}

impl Light {
    /// The most lights that an environment may have. A strip counts as [`Light::STRIP_COUNT`].
    pub const MAX: usize = 2048;
    /// A strip is drawn as this many round lights that run into each other.
    pub const STRIP_COUNT: usize = 32;
    /// The most points of a strip's path.
    pub const MAX_PATH: usize = 32;

    /// A point light.
    pub fn new(position: [f64; 3], intensity: [f32; 3]) -> Self {
        Self { position, intensity, ..Self::default() }
    }

    pub(crate) fn irradiance_at_a_metre(&self, space: &super::Space) -> glam::DVec3 {
        let scale = self.candela.map_or(1.0, |candela| f64::from(candela) / f64::from(space.lux_per_unit));
        glam::Vec3::from(self.intensity).as_dvec3() * scale
    }

    pub(crate) fn cookie(&self) -> Option<&Cookie> {
        self.spot.as_ref()?.cookie.as_ref()
    }

    /// The distinct handles among `all`. It stops at one more than `limit`.
    pub(crate) fn distinct<'a, T: PartialEq>(all: impl Iterator<Item = &'a T>, limit: usize) -> Vec<&'a T> {
        let mut found = Vec::new();
        for handle in all {
            if found.len() <= limit && !found.contains(&handle) {
                found.push(handle);
            }
        }
        found
    }

    pub(super) fn validate_counts(lights: &[Self]) -> Result<(), Error> {
        at_most("light", lights.len(), Self::MAX)?;
        let strips = lights.iter().filter(|light| !light.path.is_empty()).count();
        if lights.len() + strips * (Self::STRIP_COUNT - 1) > Self::MAX {
            let value = format!("a list of {} with {strips} strips", lights.len());
            let expected = format!("a list of at most {}, counting a strip as {}", Self::MAX, Self::STRIP_COUNT);
            return Err(Error::invalid("light", value, expected));
        }
        let cookies = Self::distinct(lights.iter().filter_map(Self::cookie), Cookie::MAX).len();
        let shaders = Self::distinct(lights.iter().filter_map(|light| light.shader.as_ref()), LightShader::MAX).len();
        for (what, count, limit) in [("cookies", cookies, Cookie::MAX), ("shaders", shaders, LightShader::MAX)] {
            if count > limit {
                let expected = format!("a list with at most {limit} different ones");
                return Err(Error::invalid("light", format!("a list with too many {what}"), expected));
            }
        }
        Ok(())
    }

    pub(super) fn validate_all(lights: &[Self]) -> Result<(), Error> {
        Self::validate_counts(lights)?;
        lights.iter().enumerate().try_for_each(|(index, light)| light.validate(index))
    }

    fn validate(&self, index: usize) -> Result<(), Error> {
        let key = item_key("light", index);
        all_within(key("position"), &self.position, COORDINATE)?;
        all_within(key("intensity"), &self.intensity, LIGHT)?;
        within(key("candela"), self.candela.unwrap_or(0.0), 0.0..=1e12)?;
        within(key("range"), self.range.unwrap_or(1.0), 0.01..=1e6)?;
        within(key("radius"), self.radius, 0.0..=1e4)?;
        within(key("fog_gain"), self.fog_gain, 0.0..=1e4)?;
        at_most(key("path"), self.path.len(), Self::MAX_PATH)?;
        all_within(key("path"), self.path.as_flattened(), -1e5..=1e5)?;
        if self.path.len() == 1 {
            return Err(Error::invalid(key("path").to_string(), "one point", "at least two"));
        }
        validate_ramp(key("ramp"), &self.ramp)?;
        self.spot.as_ref().map_or(Ok(()), |spot| spot.validate(index))
    }
}
