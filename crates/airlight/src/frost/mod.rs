//! One procedural layer of snow, frost and water over any material (after Sousa 2008). It has no passes: hosts call it.

use crate::Environment;
use crate::gpu::{shader, source, uniform};
use crate::light::shelter;
use crate::water::disturbance::RAIN;
use crate::water::disturbance::rain::{self, RainRings};
use glam::{DVec2, DVec3, Vec3};

source!(LODGING = "lodging.wgsl", [shelter::LOOKUP, crate::water::DEPTH, crate::water::ANY]);
source!(GRAIN = "grain.wgsl", [LODGING, shader::RANDOM], [|| shader::constants(&[("GRAIN_PERIOD_M", PERIOD_M)])]);
source!(SNOW = "snow.wgsl", [GRAIN]);
source!(ICE = "ice.wgsl", [GRAIN]);
source!(WET = "wet.wgsl", [GRAIN, RAIN]);
source!(GLITTER = "glitter.wgsl", [GRAIN]);

/// All patterns repeat in this distance, so that they stay sharp far from the origin.
const PERIOD_M: u32 = 256;
/// In a wind of this many metres a second or more, what falls comes in at 45 degrees.
const GALE: f32 = 10.0;

uniform! {
    /// All zero without frost.
    FrostUniform {
        /// The camera's place in the patterns.
        anchor_m: Vec3,
        snow: f32,
        /// Added to up, this points to where snow and rain come from.
        lean: Vec3,
        hoarfrost: f32,
        droplets: f32,
        wet: f32,
        glitter: f32,
        unused: f32,
        rain: RainRings,
    }
}

impl FrostUniform {
    pub fn new(environment: &Environment, eye_m: DVec3, time_s: f64) -> Option<Self> {
        let (frost, space) = (environment.frost.as_ref()?, &environment.space);
        let [speed, azimuth] = frost.wind(environment);
        let level_m = DVec2::new(eye_m.x, eye_m.dot(space.north()));
        Some(Self {
            anchor_m: (eye_m - (eye_m / f64::from(PERIOD_M)).round() * f64::from(PERIOD_M)).as_vec3(),
            snow: frost.snow,
            lean: space.toward(azimuth, 0.0).as_vec3() * (speed / GALE).min(1.0),
            hoarfrost: frost.hoarfrost,
            droplets: frost.droplets,
            wet: frost.wet,
            glitter: frost.glitter,
            unused: 0.0,
            rain: RainRings::new(rain::rate(environment), time_s, level_m),
        })
    }
}
