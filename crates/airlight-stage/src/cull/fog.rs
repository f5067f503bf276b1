//! How far one can see through fog and haze.

use airlight::WorldShape;
use glam::{Vec3, Vec3Swizzles};

use crate::Frame;
use crate::viewpoint::Viewpoint;

/// Fog thins with height, so a peak shows from further than a valley. Band n ends 2ⁿ metres above the camera.
const BANDS: usize = 18;

#[derive(Debug)]
pub(super) struct FogReach {
    distances_m: [f32; BANDS],
    camera_m: Vec3,
    /// Infinite in a flat world.
    planet_radius_m: f32,
}

impl FogReach {
    /// `None` if nothing is ever hidden.
    pub fn new(frame: &Frame, viewpoint: &Viewpoint) -> Option<Self> {
        let (environment, space) = (frame.environment, &frame.environment.space);
        let is_round = environment.sky.enabled && space.shape == WorldShape::Round;
        let planet_radius_m = if is_round { environment.sky.planet_radius } else { f32::INFINITY };
        let mut reach = Self { distances_m: [0.0; BANDS], camera_m: viewpoint.position_m.as_vec3(), planet_radius_m };
        let camera_height_m = reach.height_m(Vec3::ZERO, Vec3::ZERO);
        reach.distances_m = std::array::from_fn(|band| {
            let highest_m = f64::from(camera_height_m) + f64::from(1 << band);
            let distance = environment.cull_distance(frame.camera.position, highest_m);
            let distance = distance.filter(|_| frame.is_all_in_fog());
            distance.map_or(f32::INFINITY, |distance| (distance * space.metres_per_unit) as f32)
        });
        reach.distances_m[0].is_finite().then_some(reach)
    }

    pub fn hides(&self, low: Vec3, high: Vec3) -> bool {
        let distance_m = low.max(-high).max(Vec3::ZERO).length();
        distance_m > self.distances_m[0] && {
            let rise_m = self.height_m(low, high) - self.height_m(Vec3::ZERO, Vec3::ZERO);
            let band = rise_m.max(1.0).log2().ceil() as usize;
            self.distances_m.get(band).is_some_and(|&reach_m| distance_m > reach_m)
        }
    }

    /// No less than the height of any point of a box of offsets above the planet.
    fn height_m(&self, low: Vec3, high: Vec3) -> f32 {
        let (top_m, out_m) = (self.camera_m.y + high.y, (self.camera_m + low).abs().max((self.camera_m + high).abs()));
        top_m + out_m.xz().length_squared() / (2.0 * (self.planet_radius_m + top_m)).max(1.0)
    }
}
