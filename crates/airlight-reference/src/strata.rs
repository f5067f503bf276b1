//! Air and height fog: the media that vary with height alone.
//!
//! They are cut into shells within which no density changes by more than a factor of two. Each shell then has a
//! tight majorant for tracking, and a few Gauss points integrate it almost exactly.

use std::f64::consts::{LN_2, TAU};

use crate::geometry::{Datum, Ray};
use crate::shells::{Shells, Span};
use crate::{Fog, Planet, Rgb, Scene};

/// An optical depth too small to need shells of its own.
const NEGLIGIBLE_DEPTH: f64 = 1e-7;
/// Fog over a flat world has no bottom. This many transport mean free paths down, light is isotropic and has no net
/// flux, or is spent, so a mirror can stand for all that lies below.
const MIRROR_DEPTH: f64 = 12.0;

/// Per-metre coefficients at one height: scattering by each part, and the extinction of all.
#[derive(Clone, Copy, Default)]
pub(crate) struct Coefficients {
    pub rayleigh: Rgb,
    pub aerosol: Rgb,
    pub fog: Rgb,
    pub extinction: Rgb,
}

impl Coefficients {
    pub fn scattering(&self) -> Rgb {
        self.rayleigh + self.aerosol + self.fog
    }
}

pub(crate) struct Strata {
    pub planet: Option<Planet>,
    pub fog: Option<Fog>,
    /// The first height is the floor (ground or mirror) and the last is the top. Empty in a uniform world.
    pub shells: Shells,
    /// For each shell, the rate per metre at which a path stops to look at the medium.
    pub majorants: Vec<f64>,
}

impl Strata {
    pub fn new(scene: &Scene) -> Self {
        let fog = scene.fog.filter(|fog| fog.extinction > 0.0);
        let shells = match &scene.planet {
            Some(planet) => {
                Shells { datum: Datum::Sphere { radius: planet.radius }, heights: planet_heights(planet, fog) }
            }
            None => Shells { datum: Datum::Plane, heights: fog.map(flat_heights).unwrap_or_default() },
        };
        let mut strata = Strata { planet: scene.planet, fog, shells, majorants: vec![] };
        let inner = strata.shells.heights.windows(2).map(|pair| strata.majorant(pair[0], pair[1]));
        strata.majorants = [0.0].into_iter().chain(inner).chain([0.0]).collect();
        strata
    }

    /// Extinction is convex within a shell, so it peaks at a face. Thin air gets more stops than it needs, since
    /// each stop gathers sunlight, and at dusk all the light comes from there.
    fn majorant(&self, bottom: f64, top: f64) -> f64 {
        let peak = self.at(bottom).extinction.max(self.at(top).extinction).max_element();
        let extra = self.planet.map_or(0.0, |planet| 6.0 / (2.0 * planet.radius * planet.rayleigh.scale_height).sqrt());
        peak + extra.min(8.0 * peak)
    }

    /// Whether anything lies in this shell. The formulas carry on below the floor.
    pub fn fills(&self, shell: usize) -> bool {
        shell < self.shells.heights.len() || self.is_endless_fog()
    }

    /// Uniform fog that fills all space, which no light can enter.
    pub fn is_endless_fog(&self) -> bool {
        self.shells.heights.is_empty() && self.fog.is_some()
    }

    pub fn at(&self, height: f64) -> Coefficients {
        let mut here = Coefficients::default();
        if let Some(Planet { rayleigh, aerosol, ozone, .. }) = &self.planet {
            let haze = (-height / aerosol.scale_height).exp();
            let tent = (1.0 - 2.0 * (height - ozone.center).abs() / ozone.width).max(0.0);
            here.rayleigh = rayleigh.scattering * (-height / rayleigh.scale_height).exp();
            here.aerosol = aerosol.scattering * haze;
            here.extinction = here.rayleigh + here.aerosol + aerosol.absorption * haze + ozone.absorption * tent;
        }
        if let Some(fog) = &self.fog {
            let extinction = fog.extinction_at(height);
            here.fog = fog.albedo * extinction;
            here.extinction += extinction;
        }
        here
    }

    pub fn along(&self, ray: Ray, distance: f64) -> Coefficients {
        self.at(self.shells.datum.height(ray.at(distance)))
    }

    /// By three-point Gauss-Legendre quadrature; the stretch should lie within one shell.
    pub fn short_depth(&self, ray: Ray, start: f64, end: f64) -> Rgb {
        let (middle, half) = (0.5 * (start + end), 0.5 * (end - start));
        let offset = half * 0.6_f64.sqrt();
        let extinction = |distance| self.along(ray, distance).extinction;
        (5.0 * (extinction(middle - offset) + extinction(middle + offset)) + 8.0 * extinction(middle)) * (half / 9.0)
    }

    /// Optical depth up to `end`, with each shell cut into `pieces`. The ground stops nothing.
    pub fn depth(&self, ray: Ray, end: f64, pieces: u32) -> Rgb {
        let span_depth = |span: Span| -> Rgb {
            if span.end.is_infinite() {
                return Rgb::INFINITY;
            }
            let cut = |piece: u32| span.start + (span.end - span.start) * f64::from(piece) / f64::from(pieces);
            (0..pieces).map(|piece| self.short_depth(ray, cut(piece), cut(piece + 1))).sum()
        };
        self.shells.spans(ray, end).filter(|span| self.fills(span.shell)).map(span_depth).sum()
    }
}

fn planet_heights(planet: &Planet, fog: Option<Fog>) -> Vec<f64> {
    let Planet { rayleigh, aerosol, ozone, .. } = planet;
    let mut exponentials = vec![
        (rayleigh.scattering.max_element(), rayleigh.scale_height),
        ((aerosol.scattering + aerosol.absorption).max_element(), aerosol.scale_height),
    ];
    exponentials.extend(fog.filter(|fog| fog.falloff > 0.0).map(|fog| (fog.extinction_at(0.0), 1.0 / fog.falloff)));
    let kinks = [ozone.center - 0.5 * ozone.width, ozone.center, ozone.center + 0.5 * ozone.width];

    let mut heights = vec![0.0];
    let mut height = 0.0;
    while height < planet.atmosphere_height {
        let mut next = (height + planet.atmosphere_height / 16.0).min(planet.atmosphere_height);
        for &(at_ground, scale_height) in &exponentials {
            let grazing_depth =
                at_ground * (-height / scale_height).exp() * (TAU * planet.radius * scale_height).sqrt();
            if grazing_depth > NEGLIGIBLE_DEPTH {
                next = next.min(height + LN_2 * scale_height);
            }
        }
        height = kinks.into_iter().filter(|&kink| kink > height).fold(next, f64::min);
        heights.push(height);
    }
    heights
}

fn flat_heights(fog: Fog) -> Vec<f64> {
    if fog.falloff == 0.0 {
        return vec![];
    }
    // Level rays never leave, so the top lies well above where a rising ray would stop caring.
    let depths_above = std::iter::successors(Some(MIRROR_DEPTH / (1.0 - fog.g)), |depth| Some(0.5 * depth));
    depths_above
        .take_while(|&depth| depth > 1e-4 * NEGLIGIBLE_DEPTH)
        .map(|depth| fog.base + (fog.extinction / (fog.falloff * depth)).ln() / fog.falloff)
        .collect()
}
