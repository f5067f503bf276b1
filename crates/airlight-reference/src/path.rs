//! One random walk, backward from a first scattering event.
//!
//! Air and fog are crossed by spectral tracking (Kutz et al. 2017), so one path serves all three colours, and sunlight
//! is gathered at every stop, real or not. Volumes and layers compete for the nearest collision.

use std::f64::consts::FRAC_1_PI;

use fastrand::Rng;
use glam::DVec3;

use crate::estimate::free_path;
use crate::geometry::{Ray, around};
use crate::phase::{cornette_shanks, henyey_greenstein, sample_cornette_shanks, sample_henyey_greenstein};
use crate::strata::Coefficients;
use crate::{Phase, Rgb, Tracer};

/// Ends walks that are lost in fog thousands of optical depths deep.
pub(crate) const ORDER_LIMIT: u32 = 100_000;
/// A path plays roulette once its weight has fallen to this share of what it began with.
const ROULETTE_SHARE: f64 = 0.25;
/// Early bounces sometimes head for the sun, since few would find the forward glow by chance (after Buras and
/// Mayer 2011). Later ones do not, or the weight of the paths that decline would grow without bound.
const GUIDED_ORDERS: u32 = 2;
const GUIDED_SHARE: f64 = 0.2;
const GUIDE_G: f64 = 0.8;
/// Metres by which a path starts above the floor, so that rounding cannot put it below.
const CLEARANCE: f64 = 1e-6;

/// What turns the light at a vertex.
#[derive(Clone, Copy)]
pub(crate) enum Scatterer {
    Strata(Coefficients),
    Bounded(Rgb, Phase),
    Surface { albedo: Rgb, normal: DVec3 },
}

/// A scattering event.
#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    pub position: DVec3,
    /// The direction in which the path arrived, away from the eye.
    pub heading: DVec3,
    pub scatterer: Scatterer,
    /// What the eye receives for each unit that is scattered here.
    pub weight: Rgb,
}

pub(crate) struct Path<'a> {
    tracer: &'a Tracer,
    rng: &'a mut Rng,
    max_order: u32,
    /// The light gathered so far.
    pub light: Rgb,
}

impl Tracer {
    /// What the eye receives through `vertex` for each unit of irradiance from the direction `toward`.
    pub(crate) fn response(&self, vertex: &Vertex, toward: DVec3) -> Rgb {
        let cos = vertex.heading.dot(toward);
        vertex.weight
            * match vertex.scatterer {
                Scatterer::Strata(here) => {
                    here.rayleigh * cornette_shanks(0.0, cos)
                        + here.aerosol * cornette_shanks(self.aerosol_g(), cos)
                        + here.fog * henyey_greenstein(self.fog_g(), cos)
                }
                Scatterer::Bounded(albedo, phase) => albedo * phase.value(cos),
                Scatterer::Surface { albedo, normal } => albedo * (FRAC_1_PI * normal.dot(toward).max(0.0)),
            }
    }

    /// The sunlight that `vertex` sends to the eye, were there no volumes or layers to shadow it.
    pub(crate) fn unshadowed_sunlight(&self, vertex: &Vertex) -> Rgb {
        let ray = Ray { origin: vertex.position, direction: self.sun.direction };
        self.response(vertex, ray.direction) * self.sun.irradiance * self.sun_table.transmittance(&self.strata, ray)
    }

    /// The nearest random collision with a volume or layer before `end`.
    pub(crate) fn collide_bounded(&self, ray: Ray, mut end: f64, rng: &mut Rng) -> Option<(f64, Scatterer)> {
        let mut nearest = None;
        for medium in &self.bounded {
            if let Some(distance) = medium.collide(ray, end, rng) {
                let (albedo, phase) = medium.albedo_and_phase();
                nearest = Some((distance, Scatterer::Bounded(albedo, phase)));
                end = distance;
            }
        }
        nearest
    }

    fn aerosol_g(&self) -> f64 {
        self.strata.planet.as_ref().map_or(0.0, |planet| planet.aerosol.g)
    }

    fn fog_g(&self) -> f64 {
        self.strata.fog.as_ref().map_or(0.0, |fog| fog.g)
    }
}

impl Vertex {
    /// The integral of the response over all directions, summed over the colours.
    pub fn strength(&self) -> f64 {
        self.weight.dot(match self.scatterer {
            Scatterer::Strata(here) => here.scattering(),
            Scatterer::Bounded(albedo, _) | Scatterer::Surface { albedo, .. } => albedo,
        })
    }
}

impl<'a> Path<'a> {
    pub fn new(tracer: &'a Tracer, max_order: Option<u32>, rng: &'a mut Rng) -> Self {
        Path { tracer, rng, max_order: max_order.unwrap_or(ORDER_LIMIT), light: Rgb::ZERO }
    }

    /// Adds the sunlight that `vertex` scatters.
    pub fn gather_sun(&mut self, vertex: &Vertex) {
        let mut light = self.tracer.unshadowed_sunlight(vertex);
        let ray = Ray { origin: vertex.position, direction: self.tracer.sun.direction };
        for medium in &self.tracer.bounded {
            if light != Rgb::ZERO {
                light *= medium.estimate_transmittance(ray, self.rng);
            }
        }
        self.light += light;
    }

    /// Adds all but the direct sunlight that `vertex`, the path's event number `order`, scatters.
    pub fn gather_diffuse(&mut self, mut vertex: Vertex, mut order: u32) {
        let threshold = ROULETTE_SHARE * vertex.strength();
        let last_order =
            if self.tracer.background == Rgb::ZERO { self.max_order.saturating_sub(1) } else { self.max_order };
        while order <= last_order {
            let strength = vertex.strength();
            if strength <= threshold {
                if self.rng.f64() * threshold >= strength {
                    return;
                }
                vertex.weight *= threshold / strength;
            }
            let (direction, weight) = self.scatter(&vertex, order <= GUIDED_ORDERS);
            order += 1;
            match self.fly(Ray { origin: vertex.position, direction }, weight, order <= self.max_order) {
                Some(next) => vertex = next,
                None => return,
            }
        }
    }

    /// Adds `weight` times the light that comes from along `ray`.
    pub fn gather_along(&mut self, ray: Ray, weight: Rgb) {
        if let Some(vertex) = self.fly(ray, weight, self.max_order > 0) {
            self.gather_diffuse(vertex, 1);
        }
    }

    /// A random new direction and the weight of the light that comes from it.
    fn scatter(&mut self, vertex: &Vertex, guided: bool) -> (DVec3, Rgb) {
        let sun = self.tracer.sun.direction;
        let guided_share = if guided { GUIDED_SHARE } else { 0.0 };
        let direction = if self.rng.f64() < guided_share {
            around(sun, sample_henyey_greenstein(GUIDE_G, self.rng), self.rng)
        } else {
            self.sample_response(vertex)
        };
        let response = self.tracer.response(vertex, direction);
        let density = (1.0 - guided_share) * response.element_sum() / vertex.strength()
            + guided_share * henyey_greenstein(GUIDE_G, sun.dot(direction));
        (direction, if density > 0.0 { response / density } else { Rgb::ZERO })
    }

    /// A direction distributed as the response, summed over the colours.
    fn sample_response(&mut self, vertex: &Vertex) -> DVec3 {
        let (axis, cos) = match vertex.scatterer {
            Scatterer::Surface { normal, .. } => (normal, self.rng.f64().sqrt()),
            Scatterer::Bounded(_, phase) => (vertex.heading, phase.sample(self.rng)),
            Scatterer::Strata(here) => {
                let choice = self.rng.f64() * vertex.strength();
                let cos = if choice < vertex.weight.dot(here.fog) {
                    sample_henyey_greenstein(self.tracer.fog_g(), self.rng)
                } else if choice < vertex.weight.dot(here.fog + here.aerosol) {
                    sample_cornette_shanks(self.tracer.aerosol_g(), self.rng)
                } else {
                    sample_cornette_shanks(0.0, self.rng)
                };
                (vertex.heading, cos)
            }
        };
        around(axis, cos, self.rng)
    }

    /// Follows a ray to its next event, if it has one, gathering sunlight on the way if `sunlit`.
    fn fly(&mut self, mut ray: Ray, mut weight: Rgb, sunlit: bool) -> Option<Vertex> {
        if weight == Rgb::ZERO {
            return None;
        }
        let strata = &self.tracer.strata;
        let datum = strata.shells.datum;
        let floor = strata.shells.heights.first();
        if let Some(lift) = floor.map(|floor| floor + CLEARANCE - datum.height(ray.origin)).filter(|lift| *lift > 0.0) {
            ray.origin += datum.up(ray.origin) * lift;
        }
        let event = |distance, scatterer, weight| Vertex {
            position: ray.at(distance),
            heading: ray.direction,
            scatterer,
            weight,
        };

        let mut terminal = self.tracer.collide_bounded(ray, f64::INFINITY, self.rng);
        let mut depth_left = free_path(self.rng);
        for span in strata.shells.spans(ray, terminal.map_or(f64::INFINITY, |(distance, _)| distance)) {
            if span.shell == 0 && floor.is_some() {
                let position = ray.at(span.start);
                let Some(planet) = &strata.planet else {
                    let mirrored = Ray { origin: position, direction: ray.direction.with_y(ray.direction.y.abs()) };
                    return self.fly(mirrored, weight, sunlit);
                };
                terminal =
                    Some((span.start, Scatterer::Surface { albedo: planet.ground_albedo, normal: datum.up(position) }));
                break;
            }
            let majorant = strata.majorants[span.shell];
            if majorant == 0.0 {
                continue;
            }
            let mut distance = span.start;
            while depth_left < (span.end - distance) * majorant {
                distance += depth_left / majorant;
                let here = strata.along(ray, distance);
                let stop = event(distance, Scatterer::Strata(here), weight / majorant);
                if sunlit {
                    self.gather_sun(&stop);
                }
                let passing = stop.weight * (majorant - here.extinction).max(Rgb::ZERO);
                let (scattered, passed) = (stop.strength(), passing.element_sum());
                let total = scattered + passed;
                if total <= 0.0 {
                    return None;
                }
                if self.rng.f64() * total < scattered {
                    return Some(Vertex { weight: stop.weight * (total / scattered), ..stop });
                }
                weight = passing * (total / passed);
                depth_left = free_path(self.rng);
            }
            depth_left -= (span.end - distance) * majorant;
        }

        let Some((distance, scatterer)) = terminal else {
            self.light += weight * self.tracer.background;
            return None;
        };
        let vertex = event(distance, scatterer, weight);
        if sunlit {
            self.gather_sun(&vertex);
        }
        Some(vertex)
    }
}
