//! Drops and flakes, in a few shells round the camera.
//!
//! Each shell is a cube of particles that repeats through the world, of which a ball is drawn. The nearest hides as
//! much as real drops would. Further ones hide less, since what the eye no longer tells apart is in the veil.

use super::scene::{Scene, local_axes, wind};
use crate::gpu::{Array, shader, source, uniform};
use crate::light::shelter;
use crate::media::veil;
use glam::{DVec3, Vec3};

source!(ROOFS = "roofs.wgsl", [shelter::LOOKUP]);
source!(PLACE = "place.wgsl", [super::STREAK, super::LIGHT, ROOFS, shader::RANDOM], [FallShell::wgsl, Shower::wgsl]);

pub const SHELLS: usize = 4;
const RADII_M: [f64; SHELLS] = [2.5, 6.0, 15.0, 36.0];
pub const MOST_PER_SHELL: [u32; SHELLS] = [4096, 12_288, 24_576, 24_576];
/// A particle of each shell stands for this many times the area of one in the last. Of drops, then flakes,
/// which are slow enough to be told apart further off.
const AREA_GROWTH: [f64; 2] = [2.0, 3.3];
/// The area hidden per metre from which all particles are in use. Below it they grow both fewer and smaller.
const FULL_CROSS_SECTION: f64 = 2e-3;
/// A particle starts anew after this long, so a change of wind moves none of them far. Of drops, then flakes.
const LIVES_S: [f64; 2] = [1.0, 8.0];

uniform! {
    FallShell {
        /// The camera's place in the cube, from 0 to 1.
        anchor: Vec3,
        radius_m: f32,
        inner_radius_m: f32,
        /// What one particle hides, on average.
        area_m2: f32,
        count: u32,
        first_slot: u32,
    }
}

uniform! {
    Shower {
        shells: Array<FallShell, SHELLS>,
        /// In metres a second.
        wind: Vec3,
        /// The share of particles that are flakes.
        snow: f32,
        /// Whole lives since time 0, and the share of the present one.
        lives: [u32; 2],
        phases: glam::Vec2,
        lives_s: glam::Vec2,
        shutter_s: f32,
        /// From the camera up to the clouds.
        headroom_m: f32,
    }
}

impl Shower {
    /// None if nothing falls near the camera.
    pub fn new(scene: &Scene) -> Option<Self> {
        let environment = scene.environment;
        let precipitation = environment.precipitation.as_ref()?;
        let fall = precipitation.fall(&environment.cloud_layers);
        let [rain, snow] = veil::cross_sections(precipitation.rates(&fall));
        let headroom_m = f64::from(fall.top_m) - environment.space.place(&environment.sky, scene.position).height_m;
        if (rain + snow) * f64::from(precipitation.gain) <= 0.0 || headroom_m < -RADII_M[SHELLS - 1] {
            return None;
        }
        let used = ((rain + snow) / FULL_CROSS_SECTION).sqrt().min(1.0);
        let counts = MOST_PER_SHELL.map(|most| (used * f64::from(most)).ceil());
        let area_m2 = (rain + snow) * f64::from(precipitation.gain) * (2.0 * RADII_M[0]).powi(3) / counts[0];
        let growth = (rain * AREA_GROWTH[0] + snow * AREA_GROWTH[1]) / (rain + snow);
        let eye_m = environment.space.metres_from_origin(scene.position);
        let shell = |index: usize| FallShell {
            anchor: (eye_m / (2.0 * RADII_M[index])).rem_euclid(DVec3::ONE).as_vec3(),
            radius_m: RADII_M[index] as f32,
            inner_radius_m: index.checked_sub(1).map_or(0.1, |inner| RADII_M[inner] as f32),
            area_m2: (area_m2 * growth.powi(index as i32)) as f32,
            count: counts[index] as u32,
            first_slot: 0,
        };
        let lives = LIVES_S.map(|life_s| scene.time_s / life_s);
        Some(Self {
            shells: Array(std::array::from_fn(shell)),
            wind: (local_axes(environment, scene.position) * wind(fall.wind_speed, fall.wind_direction)).as_vec3(),
            snow: (snow / (rain + snow)) as f32,
            lives: lives.map(|lives| lives.floor() as i64 as u32),
            phases: lives.map(|lives| (lives - lives.floor()) as f32).into(),
            lives_s: LIVES_S.map(|life_s| life_s as f32).into(),
            shutter_s: precipitation.shutter,
            headroom_m: headroom_m as f32,
        })
    }
}
