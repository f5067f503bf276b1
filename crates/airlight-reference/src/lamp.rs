//! A point light in a box of even fog.

use std::f64::consts::TAU;

use fastrand::Rng;

use crate::estimate::free_path;
use crate::{DVec3, Estimate, Phase, Ray, Rgb, Sampling};

/// A light of unit intensity, and the grey fog around it. Nothing else shines or reflects.
#[derive(Clone, Copy, Debug)]
pub struct LampInFog {
    /// Where the light is.
    pub position: DVec3,
    /// The lowest and the highest corner of the fog.
    pub corners: [DVec3; 2],
    /// Per metre.
    pub extinction: f64,
    /// The share of extinction that is scattering.
    pub albedo: f64,
    /// How it scatters.
    pub phase: Phase,
}

impl LampInFog {
    /// The light that reaches the start of `ray`, from up to `end` metres along it.
    pub fn radiance(&self, ray: Ray, end: f64, sampling: Sampling) -> Estimate {
        sampling.average(|stratified, rng| {
            let (mut ray, mut end, mut share) = (ray, end, stratified);
            let (mut weight, mut sum) = (1.0, 0.0);
            for _ in 0..sampling.max_order.unwrap_or(u32::MAX) {
                let [enter, leave] = self.span(ray, end);
                if enter >= leave || weight < 1e-4 {
                    break;
                }
                sum += weight * self.scattered_once(ray, [enter, leave], share);
                let stop = enter + free_path(rng) / self.extinction;
                if stop >= leave {
                    break;
                }
                (ray, end, share) = (Ray::new(ray.at(stop), self.turned(ray.direction, rng)), f64::MAX, rng.f64());
                weight *= self.albedo;
            }
            Rgb::splat(sum)
        })
    }

    fn span(&self, ray: Ray, end: f64) -> [f64; 2] {
        let [low, high] = self.corners.map(|corner| (corner - ray.origin) / ray.direction);
        [low.min(high).max_element().max(0.0), low.max(high).min_element().min(end)]
    }

    /// From one point, `share` of the way through the angle that the span fills as the lamp sees it.
    fn scattered_once(&self, ray: Ray, [enter, leave]: [f64; 2], share: f64) -> f64 {
        let nearest = (self.position - ray.origin).dot(ray.direction);
        let miss = ray.at(nearest).distance(self.position).max(1e-9);
        let [first, last] = [enter, leave].map(|distance| ((distance - nearest) / miss).atan());
        let angle = first + share * (last - first);
        let distance = nearest + miss * angle.tan();
        let to_lamp = self.position - ray.at(distance);
        let [from, to] = self.span(Ray::new(ray.at(distance), to_lamp), to_lamp.length());
        let through = (-self.extinction * (distance - enter + (to - from).max(0.0))).exp();
        self.extinction * self.albedo * through * self.phase.value(-angle.sin()) * (last - first) / miss
    }

    fn turned(&self, direction: DVec3, rng: &mut Rng) -> DVec3 {
        let (cos, (first, second)) = (self.phase.sample(rng), direction.any_orthonormal_pair());
        let (across, along) = (TAU * rng.f64()).sin_cos();
        direction * cos + (first * across + second * along) * (1.0 - cos * cos).sqrt()
    }
}
