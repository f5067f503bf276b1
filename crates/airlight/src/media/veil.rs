//! The visibility that rain and snow take away, as part of the smooth media.

use super::{Layer, Medium};
use crate::Environment;
use glam::DVec3;
use std::f64::consts::PI;

/// Half of what a drop takes from a beam is diffracted, and most of the rest goes on forward too.
const VEIL_G: f64 = 0.8;
const LEAST_SCALE_HEIGHT_M: f64 = 200.0;
/// A flake is a tenth as dense as water, so it has this many times the cross-section of the drop that it melts to.
const FLAKE_AREA: f64 = 4.64;
/// Fog that is thinner than this share of the veil may be reshaped by it.
const FAINT_FOG: f64 = 0.1;

/// The area that rain and that snow hide per metre, from their millimetres an hour.
///
/// Both have `count * exp(-slope * D)` drops per cubic metre and millimetre of melted diameter: rain after Marshall
/// and Palmer (1948), and snow after Gunn and Marshall (1958).
pub fn cross_sections([rain, snow]: [f64; 2]) -> [f64; 2] {
    let area = |count: f64, slope: f64| 0.5 * PI * count / slope.powi(3) * 1e-6;
    [area(8000.0, 4.1) * rain.powf(3.0 * 0.21), FLAKE_AREA * area(3800.0, 2.55) * snow.powf(3.0 * 0.48 - 0.87)]
}

impl Layer {
    fn through(density: f64, height_m: f64, falloff: f64) -> Self {
        Self { log_density: density.ln() + falloff * height_m, falloff }
    }
}

/// One medium with a single falloff. Its extinction is per metre at a height that its user knows.
#[derive(Clone, Copy)]
struct Column {
    extinction: f64,
    falloff: f64,
    g: f64,
}

impl Column {
    /// Keeps the sums of extinction at that height and of optical depth above it.
    fn joined(self, other: Self) -> Self {
        let extinction = self.extinction + other.extinction;
        let depth: f64 = [self, other].iter().map(|column| column.extinction / column.falloff.max(1e-9)).sum();
        let g = (self.g * self.extinction + other.g * other.extinction) / extinction;
        Self { extinction, falloff: extinction / depth, g }
    }
}

impl Medium {
    /// Adds the veil to the height fog, which is drawn most exactly. If the environment has fog of its own, that
    /// would lose its shape, and the veil joins the aerosol instead.
    pub(super) fn add_veil(&mut self, environment: &Environment) {
        let Some(precipitation) = &environment.precipitation else { return };
        let fall = precipitation.fall(&environment.cloud_layers);
        // Drops are far larger than light's waves, so they take twice what they hide.
        let hidden: f64 = cross_sections(precipitation.rates(&fall)).iter().sum();
        let extinction = 2.0 * hidden * f64::from(precipitation.veil);
        if extinction < 1e-12 {
            return;
        }
        // Little of it is left at the cloud base, so that the sun still reaches the clouds.
        let base_m = f64::from(precipitation.base);
        let falloff = (0.5 * (f64::from(fall.top_m) - base_m)).max(LEAST_SCALE_HEIGHT_M).recip();
        let fog = Column { extinction: self.fog.density(base_m), falloff: self.fog.falloff, g: self.fog_g };
        let densest_fog = fog.extinction.max(self.fog.density(base_m.min(0.0)));
        let in_air = if self.planet { (densest_fog / (FAINT_FOG * extinction)).min(1.0) } else { 0.0 };
        let in_air = if self.foggy() { in_air } else { 0.0 };
        if in_air < 1.0 {
            let both = fog.joined(Column { extinction: (1.0 - in_air) * extinction, falloff, g: VEIL_G });
            self.fog_albedo = DVec3::ONE.lerp(self.fog_albedo, fog.extinction / both.extinction);
            (self.fog, self.fog_g) = (Layer::through(both.extinction, base_m, both.falloff), both.g);
            self.lit = self.planet || both.falloff >= super::LEAST_FALLOFF;
        }
        if in_air > 0.0 {
            self.add_to_aerosol(Column { extinction: in_air * extinction, falloff, g: VEIL_G }, base_m);
        }
    }

    fn add_to_aerosol(&mut self, veil: Column, base_m: f64) {
        let density = self.aerosol.density(base_m);
        let extinction = density * (self.aerosol_scattering + self.aerosol_absorption).element_sum() / 3.0;
        let both = Column { extinction, falloff: self.aerosol.falloff, g: self.aerosol_g }.joined(veil);
        (self.aerosol.falloff, self.aerosol_g) = (both.falloff, both.g);
        // The aerosol's coefficients are those at a height of 0.
        let to_ground = (both.falloff * base_m).clamp(-super::MAX_LOG_DENSITY, super::MAX_LOG_DENSITY).exp();
        self.aerosol_scattering = (self.aerosol_scattering * density + veil.extinction) * to_ground;
        self.aerosol_absorption *= density * to_ground;
    }
}
