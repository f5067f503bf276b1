//! The questions that the tracer answers.

use std::f64::consts::PI;

use glam::DVec3;
use rayon::prelude::*;

use crate::bounded::Bounded;
use crate::path::{Path, Scatterer, Vertex};
use crate::sight_line::SightLine;
use crate::strata::Strata;
use crate::sun_table::SunTable;
use crate::validation::validate;
use crate::water::Sea;
use crate::{Camera, Estimate, InvalidScene, Ray, Rgb, Sampling, Scene, Sun, Water};

/// A scene made ready for tracing. Building one takes about a tenth of a second.
pub struct Tracer {
    pub(crate) sun: Sun,
    pub(crate) background: Rgb,
    pub(crate) strata: Strata,
    pub(crate) sun_table: SunTable,
    pub(crate) bounded: Vec<Bounded>,
    water: Option<Water>,
}

impl Tracer {
    /// Prepares `scene`.
    ///
    /// # Errors
    ///
    /// Names the first value that is out of range.
    pub fn new(scene: Scene) -> Result<Self, InvalidScene> {
        validate(&scene)?;
        let strata = Strata::new(&scene);
        let layers = scene.layers.into_iter().map(|layer| Bounded::layer(layer, strata.shells.datum));
        let bounded = scene.volumes.into_iter().map(Bounded::volume).chain(layers).collect();
        let Scene { sun, background, water, .. } = scene;
        Ok(Tracer { sun, background, sun_table: SunTable::new(&strata), strata, bounded, water })
    }

    /// The radiance that reaches the ray's origin from along it.
    ///
    /// With an `end` it is the light scattered in before a black surface that many metres away, which blocks no
    /// other ray. The ground is then black too, if it comes first. Across water's surface the metres go on along the
    /// refracted ray, and the mirrored one has no end.
    pub fn radiance(&self, ray: Ray, end: Option<f64>, sampling: Sampling) -> Estimate {
        match self.sea() {
            Some(sea) => sea.radiance(ray, sea.covers(ray.origin), end, sampling),
            None => self.radiance_in_air(ray, end, sampling),
        }
    }

    pub(crate) fn radiance_in_air(&self, ray: Ray, end: Option<f64>, sampling: Sampling) -> Estimate {
        if self.strata.is_endless_fog() {
            return Estimate::default();
        }
        let line = SightLine::new(&self.strata, ray, end);
        let mut unscattered = self.background * line.open;
        if unscattered != Rgb::ZERO {
            unscattered *= self.bounded_transmittance(ray, f64::INFINITY);
        }
        if sampling.max_order == Some(0) {
            return Estimate { mean: unscattered, standard_error: 0.0 };
        }
        // With nothing to cast shadows, the first scattering of sunlight needs no sampling.
        let summed = self.bounded.is_empty();
        let single =
            if summed { line.quadrature().map(|vertex| self.unshadowed_sunlight(&vertex)).sum() } else { Rgb::ZERO };

        let sampled = sampling.average(|choice, rng| {
            let collision = self.collide_bounded(ray, line.end, rng);
            let in_strata =
                line.sample(choice).filter(|(distance, _)| collision.is_none_or(|(nearest, _)| *distance < nearest));
            let in_bounded = collision.map(|(distance, scatterer)| Vertex {
                position: ray.at(distance),
                heading: ray.direction,
                scatterer,
                weight: line.transmittance(distance),
            });
            let mut path = Path::new(self, sampling.max_order, rng);
            for vertex in in_strata.map(|(_, vertex)| vertex).into_iter().chain(in_bounded) {
                if !summed {
                    path.gather_sun(&vertex);
                }
                path.gather_diffuse(vertex, 1);
            }
            path.light
        });
        Estimate { mean: unscattered + single + sampled.mean, ..sampled }
    }

    /// The radiance through the centre of each pixel, row by row from the top.
    pub fn image(&self, camera: &Camera, width: u32, height: u32, sampling: Sampling) -> Vec<Estimate> {
        let trace = |pixel: u32| {
            self.radiance(camera.ray(pixel % width, pixel / width, width, height), None, sampling.stream(pixel.into()))
        };
        (0..width * height).into_par_iter().map(trace).collect()
    }

    /// The share of light that crosses `distance` metres of the ray, by quadrature. The distance may be infinite.
    ///
    /// The ground stops nothing: air and fog go on thickening below it. Water is left out.
    pub fn transmittance(&self, ray: Ray, distance: f64) -> Rgb {
        (-self.strata.depth(ray, distance, 32)).exp() * self.bounded_transmittance(ray, distance)
    }

    /// Direct sunlight on a surface at `position` that faces the sun, by quadrature. It is zero in the planet's shadow.
    /// Under water, the surface faces the refracted beam.
    pub fn sunlight(&self, position: DVec3) -> Rgb {
        self.beam(position).1
    }

    /// The direction toward the sun, and its irradiance.
    fn beam(&self, position: DVec3) -> (DVec3, Rgb) {
        match self.sea().filter(|sea| sea.covers(position)) {
            Some(sea) => sea.sunlight(position),
            None => (self.sun.direction, self.sunlight_in_air(position)),
        }
    }

    pub(crate) fn sunlight_in_air(&self, position: DVec3) -> Rgb {
        let ray = Ray { origin: position, direction: self.sun.direction };
        let meets_floor = self.strata.shells.spans(ray, f64::INFINITY).any(|span| span.shell == 0);
        if meets_floor && self.strata.planet.is_some() {
            return Rgb::ZERO;
        }
        self.sun.irradiance * self.transmittance(ray, f64::INFINITY)
    }

    /// The irradiance of a small surface by everything but the direct sun: sky, fog, ground and background.
    /// Water counts only for a surface that is under it.
    pub fn diffuse_irradiance(&self, position: DVec3, normal: DVec3, sampling: Sampling) -> Estimate {
        if self.strata.is_endless_fog() {
            return Estimate::default();
        }
        let normal = normal.normalize();
        if let Some(sea) = self.sea().filter(|sea| sea.covers(position)) {
            return sea.diffuse_irradiance(position, normal, sampling);
        }
        let scatterer = Scatterer::Surface { albedo: Rgb::ONE, normal };
        let meter = Vertex { position, heading: -normal, scatterer, weight: Rgb::splat(PI) };
        sampling.average(|_, rng| {
            let mut path = Path::new(self, sampling.max_order, rng);
            path.gather_diffuse(meter, 0);
            path.light
        })
    }

    /// The whole irradiance of a small surface, the direct sun included.
    pub fn irradiance(&self, position: DVec3, normal: DVec3, sampling: Sampling) -> Estimate {
        let diffuse = self.diffuse_irradiance(position, normal, sampling);
        let (toward, sunlight) = self.beam(position);
        let direct = sunlight * normal.normalize().dot(toward).max(0.0);
        Estimate { mean: diffuse.mean + direct, ..diffuse }
    }

    fn sea(&self) -> Option<Sea<'_>> {
        self.water.map(|water| Sea::new(self, water))
    }

    fn bounded_transmittance(&self, ray: Ray, distance: f64) -> f64 {
        (-self.bounded.iter().map(|medium| medium.depth(ray, distance)).sum::<f64>()).exp()
    }
}
