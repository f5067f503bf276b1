//! `airlight bench --volumes --lights`: patches of mist and lamps, strewn over the ground in view.

use airlight::{Environment, Light, Projection, Spot, Volume, VolumeShape};
use airlight_io::Scene;
use airlight_stage::Scenery;
use fastrand::Rng;
use glam::{DVec3, Vec3};
use std::ops::Range;

/// From the camera, along the ground.
const DISTANCE_M: Range<f64> = 6.0..150.0;
/// The share of the view's width that is used, so that things stay in view while the camera sways.
const WIDTH_SHARE: f64 = 0.85;

/// What is added to the scene on every frame. A greater count only adds to those of a lesser one.
#[derive(Default)]
pub struct Street {
    volumes: Vec<Volume>,
    lights: Vec<Light>,
}

impl Street {
    pub fn new(scene: &Scene, scenery: &Scenery, aspect: f64, [volumes, lights]: [u32; 2]) -> Self {
        let site = Site { scene, scenery, aspect };
        let [mut for_volumes, mut for_lights] = [1, 2].map(Rng::with_seed);
        Self {
            volumes: (0..volumes).map(|_| site.mist(&mut for_volumes)).collect(),
            lights: (0..lights).map(|index| site.lamp(&mut for_lights, index % 3 == 2)).collect(),
        }
    }

    pub fn add_to(&self, environment: &mut Environment) {
        environment.volumes.extend_from_slice(&self.volumes);
        environment.lights.extend_from_slice(&self.lights);
    }
}

struct Site<'a> {
    scene: &'a Scene,
    scenery: &'a Scenery,
    aspect: f64,
}

impl Site<'_> {
    fn mist(&self, rng: &mut Rng) -> Volume {
        let [east, up, south] = self.axes();
        let height_m = between(rng, 2.0..5.0);
        let mut volume = Volume::default();
        volume.shape = if rng.bool() { VolumeShape::Ellipsoid } else { VolumeShape::Box };
        volume.center = self.place(rng, 0.4 * height_m);
        volume.size = (east * between(rng, 6.0..20.0) + up * height_m + south.abs() * between(rng, 6.0..20.0)).into();
        volume.yaw = between(rng, 0.0..360.0) as f32;
        volume.extinction = between(rng, 0.02..0.06) as f32;
        (volume.g, volume.edge, volume.noise, volume.noise_size) = (0.6, 1.0, 0.7, 5.0);
        volume.wind = (0.5 * east).as_vec3().into();
        volume
    }

    fn lamp(&self, rng: &mut Rng, is_spot: bool) -> Light {
        let height_m = between(rng, 2.0..5.0);
        let mut light = Light::new(self.place(rng, height_m), [1.0, 0.75, 0.45]);
        (light.candela, light.range, light.radius) = (Some(250.0), Some(15.0), 0.1);
        let aim = self.scene.environment.space.direction(between(rng, 0.0..360.0) as f32, -60.0);
        light.spot = is_spot.then(|| Spot::new(aim, 20.0, 40.0));
        light
    }

    /// East, up and south in the scene's axes.
    fn axes(&self) -> [DVec3; 3] {
        let space = &self.scene.environment.space;
        [[90.0, 0.0], [0.0, 90.0], [180.0, 0.0]]
            .map(|[azimuth, rise]| Vec3::from(space.direction(azimuth, rise)).round().into())
    }

    /// A point above the ground in view. Equal areas get equal shares.
    fn place(&self, rng: &mut Rng, above_ground_m: f64) -> [f64; 3] {
        let space = &self.scene.environment.space;
        let camera = self.scene.camera.camera(space, self.aspect);
        let (side, share) = (between(rng, -WIDTH_SHARE..WIDTH_SHARE), rng.f64());
        let radius_m = (DISTANCE_M.start.powi(2) * (1.0 - share) + DISTANCE_M.end.powi(2) * share).sqrt();
        let (turn_deg, ahead_m, right_m) = match camera.projection {
            Projection::Matrix(matrix) if matrix[2][3] == 0.0 => {
                let half_width_m = (space.metres_per_unit / f64::from(matrix[0][0])).min(DISTANCE_M.end);
                (0.0, share * DISTANCE_M.end, side * half_width_m)
            }
            Projection::Matrix(matrix) => (side * f64::from(matrix[0][0]).recip().atan().to_degrees(), radius_m, 0.0),
            _ => (180.0 * side, radius_m, 0.0),
        };
        let level = |azimuth: f64| Vec3::from(space.direction(azimuth as f32, 0.0)).as_dvec3();
        let (azimuth, origin) = (self.scene.camera.azimuth, DVec3::from(space.origin));
        let eye_m = (DVec3::from(camera.position) - origin) * space.metres_per_unit;
        let offset_m = eye_m + level(azimuth + turn_deg) * ahead_m + level(azimuth + 90.0) * right_m;

        let [east, up, south] = self.axes();
        let (east_m, south_m) = (offset_m.dot(east), offset_m.dot(south));
        let height_m = self.scenery.ground_m(east_m, south_m).unwrap_or(0.0) + above_ground_m;
        (origin + (east * east_m + up * height_m + south * south_m) / space.metres_per_unit).into()
    }
}

fn between(rng: &mut Rng, range: Range<f64>) -> f64 {
    range.start + (range.end - range.start) * rng.f64()
}

#[cfg(test)]
mod tests {
    use super::*;
    use airlight_io::SceneFile;
    use glam::{Mat3, Mat4};

    #[test]
    fn everything_is_valid_in_view_and_the_same_each_time() {
        let texts = ["camera.azimuth = 130", "space = { up = 'z', metres_per_unit = 0.01, origin = [9e3, 0, 50] }"];
        for text in texts {
            let mut scene = SceneFile::parse("scene", text.as_bytes()).unwrap().at(0.0).unwrap();
            let [few, many] = [[9, 9], [300, 300]].map(|counts| Street::new(&scene, &Scenery::default(), 1.5, counts));
            assert_eq!((&few.volumes[..], &few.lights[..]), (&many.volumes[..9], &many.lights[..9]));
            assert_eq!(many.lights.iter().filter(|light| light.spot.is_some()).count(), 100);
            many.add_to(&mut scene.environment);
            scene.environment.validate().unwrap();

            let camera = scene.camera.camera(&scene.environment.space, 1.5);
            let Projection::Matrix(clip_from_view) = camera.projection else { panic!("a perspective") };
            let centers = many.volumes.iter().map(|volume| volume.center);
            for place in centers.chain(many.lights.iter().map(|light| light.position)) {
                let offset = (DVec3::from(place) - DVec3::from(camera.position)).as_vec3();
                let in_view = Mat3::from_cols_array_2d(&camera.world_from_view).transpose() * offset;
                let clip = Mat4::from_cols_array_2d(&clip_from_view) * in_view.extend(1.0);
                assert!(clip.x.abs().max(clip.y.abs()) < clip.w, "{place:?} is out of view");
            }
        }
    }
}
