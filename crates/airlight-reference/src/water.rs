//! Light under a flat surface of water, and across it.
//!
//! Each colour takes its own walk, since water's extinction differs so much between them. The sun is gathered along
//! its refracted beam at every event, and a walk that meets the surface hands what crosses it to a path in the air.

use std::f64::consts::PI;

use fastrand::Rng;
use glam::DVec3;

use crate::estimate::free_path;
use crate::geometry::{Ray, around};
use crate::path::{ORDER_LIMIT, Path, Scatterer, Vertex};
use crate::phase::{henyey_greenstein, sample_henyey_greenstein};
use crate::{Estimate, Rgb, Sampling, Tracer, Water};

const INDEX: f64 = 1.333;
/// A walk plays roulette once its weight has fallen to this share of what it began with.
const ROULETTE_SHARE: f64 = 0.1;

/// What becomes of a ray at the surface.
struct Crossing {
    mirrored: DVec3,
    reflectance: f64,
    /// None past the critical angle.
    refracted: Option<DVec3>,
    /// The radiance on the ray's side for each unit along the refracted ray, by the n² law.
    gain: f64,
}

impl Crossing {
    /// By Snell's law, and Fresnel's equations for unpolarised light. A rising ray comes from the water.
    fn new(direction: DVec3) -> Self {
        let ratio = if direction.y > 0.0 { INDEX } else { 1.0 / INDEX };
        let (mirrored, near) = (direction.with_y(-direction.y), direction.y.abs());
        let far_squared = 1.0 - ratio * ratio * (1.0 - near * near);
        if far_squared <= 0.0 {
            return Crossing { mirrored, reflectance: 1.0, refracted: None, gain: 0.0 };
        }
        let far = far_squared.sqrt();
        let amplitudes = [(ratio * near - far) / (ratio * near + far), (near - ratio * far) / (near + ratio * far)];
        let reflectance = 0.5 * (amplitudes[0].powi(2) + amplitudes[1].powi(2));
        let refracted = Some((direction * ratio).with_y(far.copysign(direction.y)));
        Crossing { mirrored, reflectance, refracted, gain: (1.0 - reflectance) * ratio * ratio }
    }
}

/// The sun under the surface.
#[derive(Clone, Copy)]
struct Beam {
    toward: DVec3,
    /// Its irradiance for each unit that falls on the level surface.
    gain: f64,
}

/// A scene's water, and the air that lights it.
#[derive(Clone, Copy)]
pub(crate) struct Sea<'a> {
    air: &'a Tracer,
    water: Water,
    beam: Option<Beam>,
}

impl<'a> Sea<'a> {
    pub fn new(air: &'a Tracer, water: Water) -> Self {
        let crossing = Crossing::new(-air.sun.direction);
        let beam = crossing.refracted.filter(|_| air.sun.direction.y > 0.0);
        let beam = beam.map(|down| Beam { toward: -down, gain: (1.0 - crossing.reflectance) / -down.y });
        Sea { air, water, beam }
    }

    pub fn covers(&self, position: DVec3) -> bool {
        position.y < self.water.level
    }

    fn extinction(&self) -> Rgb {
        self.water.absorption + self.water.scattering
    }

    /// Where the line from `origin` along `direction` meets the surface.
    fn on_surface(&self, origin: DVec3, direction: DVec3) -> DVec3 {
        (origin + direction * ((self.water.level - origin.y) / direction.y)).with_y(self.water.level)
    }

    /// Infinite for a ray that never gets there.
    fn distance_to_surface(&self, ray: Ray, submerged: bool) -> f64 {
        let approaches = if submerged { ray.direction.y > 0.0 } else { ray.direction.y < 0.0 };
        if approaches { ((self.water.level - ray.origin.y) / ray.direction.y).max(0.0) } else { f64::INFINITY }
    }

    /// `submerged` settles the side for a ray that starts on the surface.
    pub fn radiance(&self, ray: Ray, submerged: bool, end: Option<f64>, sampling: Sampling) -> Estimate {
        let distance = self.distance_to_surface(ray, submerged);
        let crosses = distance < end.unwrap_or(f64::INFINITY);
        let near_end = if crosses { Some(distance) } else { end };
        let near = if submerged {
            self.scattered_in(ray, near_end.unwrap_or(f64::INFINITY), sampling)
        } else {
            self.air.radiance_in_air(ray, near_end, sampling)
        };
        if !crosses {
            return near;
        }
        let through =
            if submerged { (-self.extinction() * distance).exp() } else { self.air.transmittance(ray, distance) };
        let (origin, crossing) = (self.on_surface(ray.origin, ray.direction), Crossing::new(ray.direction));
        let mirrored =
            self.radiance(Ray { origin, direction: crossing.mirrored }, submerged, None, sampling.stream(1 << 32));
        let beyond = crossing.refracted.map_or_else(Estimate::default, |direction| {
            self.radiance(
                Ray { origin, direction },
                !submerged,
                end.map(|end| end - distance),
                sampling.stream(2 << 32),
            )
        });
        near.plus(mirrored, through * crossing.reflectance).plus(beyond, through * crossing.gain)
    }

    /// The light that the first `length` metres of a submerged ray scatter toward its origin. Every walk scatters there.
    fn scattered_in(&self, ray: Ray, length: f64, sampling: Sampling) -> Estimate {
        sampling.average(|choice, rng| {
            let of_colour = |colour: usize| {
                let (scattering, extinction) = (self.water.scattering[colour], self.extinction()[colour]);
                if scattering == 0.0 {
                    return 0.0;
                }
                let opacity = -(-extinction * length).exp_m1();
                let origin = ray.at(-(-choice * opacity).ln_1p() / extinction);
                let mut walk = Walk::new(self, colour, sampling.max_order, rng);
                if let Some(onward) = walk.scatter(Ray { origin, ..ray }) {
                    walk.follow(onward);
                }
                walk.light * opacity * scattering / extinction
            };
            Rgb::from_array([0, 1, 2].map(of_colour))
        })
    }

    /// The refracted beam's direction, and its irradiance at a submerged place, by quadrature.
    pub fn sunlight(&self, position: DVec3) -> (DVec3, Rgb) {
        self.beam.map_or((DVec3::Y, Rgb::ZERO), |Beam { toward, gain }| {
            let entry = self.on_surface(position, toward);
            let on_level = self.air.sunlight_in_air(entry) * self.air.sun.direction.y;
            (toward, on_level * gain * (-self.extinction() * entry.distance(position)).exp())
        })
    }

    pub fn diffuse_irradiance(&self, origin: DVec3, normal: DVec3, sampling: Sampling) -> Estimate {
        sampling.average(|choice, rng| {
            let ray = Ray { origin, direction: around(normal, choice.sqrt(), rng) };
            Rgb::from_array([0, 1, 2].map(|colour| {
                let mut walk = Walk::new(self, colour, sampling.max_order, rng);
                walk.follow(ray);
                PI * walk.light
            }))
        })
    }
}

/// One colour's random walk, backward through the water.
struct Walk<'a> {
    sea: &'a Sea<'a>,
    colour: usize,
    rng: &'a mut Rng,
    orders_left: u32,
    weight: f64,
    light: f64,
}

impl<'a> Walk<'a> {
    fn new(sea: &'a Sea<'a>, colour: usize, max_order: Option<u32>, rng: &'a mut Rng) -> Self {
        Walk { sea, colour, rng, orders_left: max_order.unwrap_or(ORDER_LIMIT), weight: 1.0, light: 0.0 }
    }

    fn follow(&mut self, mut ray: Ray) {
        let extinction = self.sea.extinction()[self.colour];
        loop {
            let (to_event, to_surface) = (free_path(self.rng) / extinction, self.sea.distance_to_surface(ray, true));
            let onward = if to_event < to_surface {
                self.weight *= self.sea.water.scattering[self.colour] / extinction;
                self.scatter(Ray { origin: ray.at(to_event), ..ray })
            } else {
                to_surface.is_finite().then(|| self.reflect(ray))
            };
            let Some(onward) = onward else { return };
            if self.weight < ROULETTE_SHARE {
                if self.rng.f64() * ROULETTE_SHARE >= self.weight {
                    return;
                }
                self.weight = ROULETTE_SHARE;
            }
            ray = onward;
        }
    }

    /// Gathers the sun at the ray's origin and turns there, unless the walk may scatter no more.
    fn scatter(&mut self, ray: Ray) -> Option<Ray> {
        self.orders_left = self.orders_left.checked_sub(1)?;
        let g = self.sea.water.g;
        if let Some(Beam { toward, gain }) = self.sea.beam {
            let position = self.sea.on_surface(ray.origin, toward);
            let through = (-self.sea.extinction()[self.colour] * position.distance(ray.origin)).exp();
            let weight = Rgb::splat(PI * gain * through * henyey_greenstein(g, ray.direction.dot(toward)));
            let scatterer = Scatterer::Surface { albedo: Rgb::ONE, normal: DVec3::Y };
            self.gather(|path| path.gather_sun(&Vertex { position, heading: toward, scatterer, weight }));
        }
        Some(Ray { direction: around(ray.direction, sample_henyey_greenstein(g, self.rng), self.rng), ..ray })
    }

    /// Gathers the sky where the ray meets the surface, and turns back down.
    fn reflect(&mut self, ray: Ray) -> Ray {
        let (origin, crossing) = (self.sea.on_surface(ray.origin, ray.direction), Crossing::new(ray.direction));
        if let Some(direction) = crossing.refracted {
            let weight = Rgb::AXES[self.colour] * crossing.gain;
            self.gather(|path| path.gather_along(Ray { origin, direction }, weight));
        }
        self.weight *= crossing.reflectance;
        Ray { origin, direction: crossing.mirrored }
    }

    fn gather(&mut self, in_air: impl FnOnce(&mut Path)) {
        let mut path = Path::new(self.sea.air, Some(self.orders_left), self.rng);
        in_air(&mut path);
        self.light += self.weight * path.light[self.colour];
    }
}
