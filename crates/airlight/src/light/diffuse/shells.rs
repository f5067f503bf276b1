//! The medium as the diffuse solver sees it: uniform shells between the table's heights, without forward peaks.

use super::{AZIMUTHS, ELEVATIONS};
use crate::gpu::{Array, uniform};
use crate::light::axes::{Axes, DEEPEST_FOG, HEIGHTS, SUN_ANGLES};
use crate::media::Medium;
use crate::media::phase::SplitPhase;
use glam::{DVec3, Vec3};
use std::array::from_fn;
use std::f64::consts::PI;

/// The positive nodes of eight-point Gauss-Legendre quadrature, with their weights.
const GAUSS: [[f64; 2]; 4] = [
    [0.183_434_64, 0.362_683_78],
    [0.525_532_41, 0.313_706_65],
    [0.796_666_48, 0.222_381_03],
    [0.960_289_86, 0.101_228_54],
];
/// How much azimuths crowd toward the light's.
const AZIMUTH_CROWDING: f64 = 0.45;

uniform! {
    /// One height, and the shell from there up to the next.
    Shell {
        /// Per metre.
        extinction: Vec3,
        height_m: f32,
        /// Each kind's scattering as a share of that extinction.
        rayleigh: Vec3,
        thickness_m: f32,
        aerosol: Vec3,
        /// The squared radius at the top, less that at the bottom.
        growth: f32,
        fog: Vec3,
        horizon: f32,
    }
}

uniform! {
    Solver {
        shells: Array<Shell, { HEIGHTS as usize }>,
        /// The sine and cosine of each elevation of the light.
        suns: Array<[f32; 4], { SUN_ANGLES as usize }>,
        /// The share of the way from the horizon to the zenith (or, negative, the nadir), and its weight.
        elevations: Array<[f32; 4], { ELEVATIONS as usize }>,
        /// Cosine, sine, and the weight of one side in radians.
        azimuths: Array<[f32; 4], { AZIMUTHS as usize }>,
        aerosol: SplitPhase,
        fog: SplitPhase,
        unused: Vec3,
        /// 1 with multiple scattering, and 0 without.
        rescattered: f32,
    }
}

fn entry(x: f64, y: f64, z: f64) -> [f32; 4] {
    [x as f32, y as f32, z as f32, 0.0]
}

impl Solver {
    pub fn new(medium: &Medium, axes: &Axes) -> Self {
        let (aerosol, fog) =
            (SplitPhase::cornette_shanks(medium.aerosol_g), SplitPhase::henyey_greenstein(medium.fog_g));
        let heights: Vec<f64> = (0..HEIGHTS).map(|node| axes.height_m(medium, node)).collect();
        let shell = |node: usize| {
            // The topmost height has no shell of its own, and borrows the one below.
            let below = node.min(heights.len() - 2);
            Shell::new(
                medium,
                heights[node],
                [heights[below], heights[below + 1]],
                [aerosol.kept, fog.kept].map(f64::from),
            )
        };
        let sun = |node: usize| {
            let (sine, cosine) = axes.sun_elevation(node as u32).sin_cos();
            entry(sine, cosine, 0.0)
        };
        let elevation = |index: usize| {
            let [node, weight] = GAUSS[index % 4];
            let sign = |bit: usize| if index & bit == 0 { 1.0 } else { -1.0 };
            entry(sign(8) * (1.0 + sign(4) * node) / 2.0, weight / 2.0, 0.0)
        };
        let azimuth = |index: usize| {
            let even = PI * (index as f64 + 0.5) / f64::from(AZIMUTHS);
            let (sine, cosine) = (even - AZIMUTH_CROWDING * even.sin()).sin_cos();
            entry(cosine, sine, PI * (1.0 - AZIMUTH_CROWDING * even.cos()) / f64::from(AZIMUTHS))
        };
        Self {
            shells: Array(from_fn(shell)),
            suns: Array(from_fn(sun)),
            elevations: Array(from_fn(elevation)),
            azimuths: Array(from_fn(azimuth)),
            aerosol,
            fog,
            unused: Vec3::ZERO,
            rescattered: medium.multiple_scattering.into(),
        }
    }
}

impl Shell {
    fn new(medium: &Medium, height_m: f64, [bottom, top]: [f64; 2], [aerosol_kept, fog_kept]: [f64; 2]) -> Self {
        let thickness_m = (top - bottom).max(1e-6);
        let rayleigh = medium.rayleigh_scattering * medium.rayleigh.mean_density(bottom, top);
        let aerosol_density = medium.aerosol.mean_density(bottom, top);
        let aerosol = medium.aerosol_scattering * aerosol_density * aerosol_kept;
        let fog_density = medium.fog.mean_density(bottom, top).min(DEEPEST_FOG / thickness_m);
        let fog = medium.fog_albedo * fog_density * fog_kept;
        let ozone = [0.125, 0.375, 0.625, 0.875].map(|share| medium.ozone_density(bottom + share * thickness_m) / 4.0);
        let absorption = medium.aerosol_absorption * aerosol_density
            + (1.0 - medium.fog_albedo) * fog_density
            + medium.ozone_absorption * ozone.iter().sum::<f64>();
        let extinction = (rayleigh + aerosol + fog + absorption).max(DVec3::splat(1e-25));
        Self {
            extinction: extinction.as_vec3(),
            height_m: height_m as f32,
            rayleigh: (rayleigh / extinction).as_vec3(),
            thickness_m: thickness_m as f32,
            aerosol: (aerosol / extinction).as_vec3(),
            growth: (thickness_m * (2.0 * medium.radius_m + top + bottom)) as f32,
            fog: (fog / extinction).as_vec3(),
            horizon: medium.horizon_cosine(height_m) as f32,
        }
    }
}
