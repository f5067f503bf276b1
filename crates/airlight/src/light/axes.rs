//! The axes of the diffuse tables. `axes.wgsl` goes from a value to its place on an axis; this goes back.

use crate::gpu::{shader, source, uniform};
use crate::media::{self, Medium};
use std::f64::consts::FRAC_PI_2;

source!(
    AXES = "axes.wgsl",
    [media::SMOOTH],
    [|| shader::constants(&[("HEIGHTS", HEIGHTS), ("SUN_ANGLES", SUN_ANGLES)])]
);

pub const HEIGHTS: u32 = 48;
pub const SUN_ANGLES: u32 = 32;
/// Fog below this optical depth gets no heights of its own: nothing changes there.
pub const DEEPEST_FOG: f64 = 2000.0;

uniform! {
    Axes {
        /// Heights are even below this and logarithmic above.
        knee_m: f32,
        air_weight: f32,
        fog_weight: f32,
        /// The fog's whole vertical optical depth.
        fog_depth: f32,
        sun_scale: f32,
        sun_offset: f32,
        /// Brings the air's extinction into the range of half floats.
        extinction_scale: f32,
        /// The share of an even glow from above that gets through the fog to the ground.
        glow_reach: f32,
    }
}

fn fog_progress(whole: f64, above: f64) -> f64 {
    ((whole + 0.08) / (above + 0.08)).ln() + 0.5 * (1.0 + whole - above).ln()
}

fn sun_progress(elevation: f64) -> f64 {
    (20.0 * (elevation / 2.0).tan() + 0.3).asinh()
}

impl Axes {
    pub fn new(medium: &Medium) -> Self {
        let knee_m = (2.5 / medium.aerosol.falloff.max(medium.rayleigh.falloff)).min(medium.top_m / 4.0);
        let fog_depth = medium.fog_depth_above(0.0).min(DEEPEST_FOG);
        let fog_share = if medium.planet { 0.5 } else { 0.9 } * fog_depth / (fog_depth + 0.15);
        // Twilight ends a little after the last sunlit air has sunk below the horizon.
        let darkest = (2.0 * medium.horizon_cosine(medium.top_m).asin() - 0.08).max(-FRAC_PI_2);
        let sun_scale = (sun_progress(FRAC_PI_2) - sun_progress(darkest)).recip();
        let air = medium.rayleigh_scattering
            + medium.aerosol_scattering
            + medium.aerosol_absorption
            + medium.ozone_absorption;
        let diffusion = 0.75 * fog_depth * (1.0 - medium.fog_g) * (1.0 - medium.ground_albedo.y);
        let absorption = 2.0 * fog_depth * (1.0 - medium.fog_albedo.y);
        Self {
            knee_m: knee_m as f32,
            air_weight: ((1.0 - fog_share) / (medium.top_m / knee_m).ln_1p()) as f32,
            fog_weight: (fog_share / fog_progress(fog_depth, 0.0).max(1e-6)) as f32,
            fog_depth: fog_depth as f32,
            sun_scale: sun_scale as f32,
            sun_offset: (-sun_progress(darkest) * sun_scale) as f32,
            extinction_scale: (1e4 / air.max_element().max(1e-12)) as f32,
            glow_reach: ((-absorption).exp() / (1.0 + diffusion)) as f32,
        }
    }

    fn height_share(&self, medium: &Medium, height_m: f64) -> f64 {
        let whole = f64::from(self.fog_depth);
        f64::from(self.air_weight) * (height_m / f64::from(self.knee_m)).ln_1p()
            + f64::from(self.fog_weight) * fog_progress(whole, medium.fog_depth_above(height_m).min(whole))
    }

    pub fn height_m(&self, medium: &Medium, node: u32) -> f64 {
        match node {
            0 => 0.0,
            _ if node >= HEIGHTS - 1 => medium.top_m,
            _ => {
                let share = f64::from(node) / f64::from(HEIGHTS - 1);
                let halve = |[low, high]: [f64; 2], _| {
                    let middle = f64::midpoint(low, high);
                    if self.height_share(medium, middle) < share { [middle, high] } else { [low, middle] }
                };
                (0..32).fold([0.0, medium.top_m], halve)[1]
            }
        }
    }

    /// In radians.
    pub fn sun_elevation(&self, node: u32) -> f64 {
        let share = f64::from(node) / f64::from(SUN_ANGLES - 1);
        let progress = (share - f64::from(self.sun_offset)) / f64::from(self.sun_scale);
        2.0 * ((progress.sinh() - 0.3) / 20.0).atan()
    }
}
