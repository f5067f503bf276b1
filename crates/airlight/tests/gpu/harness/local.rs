//! Volumes and lamps to test with, and their integrals as worked out without the library.

use std::f64::consts::PI;

use airlight::{Environment, Light, Volume, VolumeShape};
use airlight_reference::Ray;
use glam::{DMat3, DVec3};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{fog, vacuum};

/// Seeded random numbers, for loops of more cases than a property test could afford to set up.
pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::XorShift, &[seed; 16]))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..high)
    }

    pub fn point(&mut self, low: f64, high: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.between(low, high)))
    }
}

pub fn block(center: [f64; 3], size: [f64; 3], extinction: f32) -> Volume {
    let mut volume = Volume::default();
    (volume.center, volume.size, volume.extinction) = (center, size, extinction);
    volume
}

/// Optical depth up to `end_m` in a Y-up world, without noise. Where it is uneven, by 400 midpoints.
pub fn volume_depth(volume: &Volume, ray: Ray, end_m: f64) -> f64 {
    let turn = |axis, degrees: f32| DMat3::from_axis_angle(axis, f64::from(degrees).to_radians());
    let axes = turn(DVec3::NEG_Y, volume.yaw) * turn(DVec3::X, volume.pitch) * turn(DVec3::NEG_Z, volume.roll);
    let (half, is_box) = (DVec3::from(volume.size) / 2.0, volume.shape == VolumeShape::Box);
    let [start, step] = [ray.origin - DVec3::from(volume.center), ray.direction].map(|v| axes.transpose() * v / half);
    let [enter, leave] = if is_box {
        let [low, high] = [-1.0, 1.0].map(|face| (face - start) / step);
        [low.min(high).max_element(), low.max(high).min_element()]
    } else {
        let (a, b) = (step.length_squared(), start.dot(step));
        [-1.0, 1.0].map(|side| (side * (b * b - a * (start.length_squared() - 1.0)).max(0.0).sqrt() - b) / a)
    };
    let (enter, length_m) = (enter.max(0.0), (leave.min(end_m) - enter.max(0.0)).max(0.0));
    let way = volume.falloff_direction.map_or(DVec3::Y, |way| glam::Vec3::from(way).as_dvec3().normalize());
    let slope = axes.transpose() * way * half;
    let lowest = if is_box { slope.abs().element_sum() } else { slope.length() };
    let ease = |share: f64| share.clamp(0.0, 1.0).powi(2) * (3.0 - 2.0 * share.clamp(0.0, 1.0));
    let share = |place: DVec3| {
        let edge = f64::from(volume.edge) / half;
        let soft = if volume.edge == 0.0 {
            1.0
        } else if is_box {
            ((1.0 - place.abs()) / edge).map(ease).element_product()
        } else {
            let [outer, inner] = [place, place / (1.0 - edge)].map(DVec3::length_recip);
            ease((outer - 1.0) / (outer - inner))
        };
        soft * (-f64::from(volume.falloff) * (place.dot(slope) + lowest)).exp()
    };
    let count = if volume.edge + volume.falloff > 0.0 && length_m > 0.0 { 400 } else { 1 };
    let middles =
        (0..count).map(|index| start + step * (enter + length_m * (f64::from(index) + 0.5) / f64::from(count)));
    f64::from(volume.extinction) * length_m * middles.map(share).sum::<f64>() / f64::from(count)
}

/// Even fog in empty space that scatters once, with one lamp and no other light.
pub fn lamp_in_mist(extinction: f32, position: [f64; 3]) -> Environment {
    let mut environment = vacuum(30.0);
    (environment.sun.irradiance, environment.sky.multiple_scattering) = ([0.0; 3], false);
    environment.fog = Some(fog(extinction, 0.0));
    environment.lights.push(Light::new(position, [1.0; 3]));
    environment.lights[0].range = Some(300.0);
    environment
}

/// What [`lamp_in_mist`] sends along a ray from a unit light at `lamp`. `tint` takes an offset from it.
pub fn once_scattered(
    environment: &Environment,
    lamp: DVec3,
    ray: Ray,
    end_m: f64,
    tint: impl Fn(DVec3) -> DVec3,
) -> DVec3 {
    const STEPS: u32 = 300;
    let fog = environment.fog.as_ref().unwrap();
    let (extinction, g) = (f64::from(fog.extinction), f64::from(fog.g));
    let nearest_m = (lamp - ray.origin).dot(ray.direction);
    let miss_m = ray.at(nearest_m).distance(lamp);
    let [first, last] = [0.0, end_m].map(|distance_m| ((distance_m - nearest_m) / miss_m).atan());
    let point = |index| {
        let angle = first + (last - first) * (f64::from(index) + 0.5) / f64::from(STEPS);
        let distance_m = nearest_m + miss_m * angle.tan();
        let phase = (1.0 - g * g) / (4.0 * PI * (1.0 + g * g + 2.0 * g * angle.sin()).powf(1.5));
        let away = ray.at(distance_m) - lamp;
        tint(away) * phase * (-extinction * (distance_m + away.length())).exp()
    };
    (0..STEPS).map(point).sum::<DVec3>() * extinction * (last - first) / (miss_m * f64::from(STEPS))
}
