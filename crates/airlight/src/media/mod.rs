//! How dense the media are. They know nothing of light or of cameras.

pub mod detailed;
pub mod local;
pub mod phase;
pub mod shape;
pub mod veil;

use crate::frame::FRAME;
use crate::gpu::{shader::MATH, source, uniform};
use crate::{Environment, Fog, Sky};
use glam::{DVec3, Vec3};

source!(RAY = "ray.wgsl", [MATH, FRAME]);
source!(LAYER = "layer.wgsl", [RAY]);
source!(SMOOTH = "smooth.wgsl", [LAYER]);
source!(PHASE = "phase.wgsl", [MATH]);

/// Densities stop growing at e to this power, far past opaque, so that sums stay finite. `layer.wgsl` agrees.
const MAX_LOG_DENSITY: f64 = 16.0;
/// The logarithm of no density at all.
const EMPTY: f64 = -200.0;
/// Without a planet, fog is lit as a column that spans these optical depths, on a sphere so large that it is flat.
const COLUMN_DEPTHS: [f64; 2] = [200.0, 1e-5];
const COLUMN_RADIUS_PER_HEIGHT: f64 = 1e4;
/// Without a planet, thinner fog than this per metre counts as endless: no light from outside gets in.
const LEAST_FALLOFF: f64 = 1e-7;
/// How far the background is when there is no planet.
const ENDLESS_M: f64 = 1e7;

/// A density that is `exp(log_density - falloff * height)`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Layer {
    pub log_density: f64,
    pub falloff: f64,
}

impl Layer {
    fn with_scale_height(metres: f32) -> Self {
        Self { log_density: 0.0, falloff: f64::from(metres).recip() }
    }

    pub fn density(&self, height_m: f64) -> f64 {
        (self.log_density - self.falloff * height_m).min(MAX_LOG_DENSITY).exp()
    }

    /// The mean between two heights.
    pub fn mean_density(&self, a_m: f64, b_m: f64) -> f64 {
        let [low, high] = [self.density(a_m.min(b_m)), self.density(a_m.max(b_m))];
        let fall = (self.log_density - self.falloff * a_m.min(b_m)).min(MAX_LOG_DENSITY)
            - (self.log_density - self.falloff * a_m.max(b_m)).min(MAX_LOG_DENSITY);
        if fall < 1e-9 { low } else { (low - high) / fall }
    }
}

/// Air and height fog: the media that vary only with height, measured from `floor_m`.
#[derive(Debug, Clone, PartialEq)]
pub struct Medium {
    pub planet: bool,
    /// Whether there is anything for light to scatter in.
    pub lit: bool,
    pub floor_m: f64,
    pub radius_m: f64,
    pub top_m: f64,
    pub ground_albedo: DVec3,
    pub rayleigh: Layer,
    pub rayleigh_scattering: DVec3,
    pub aerosol: Layer,
    pub aerosol_scattering: DVec3,
    pub aerosol_absorption: DVec3,
    pub aerosol_g: f64,
    pub ozone_absorption: DVec3,
    pub ozone_center_m: f64,
    pub ozone_half_width_m: f64,
    /// Its density is its extinction per metre.
    pub fog: Layer,
    pub fog_albedo: DVec3,
    pub fog_g: f64,
    pub multiple_scattering: bool,
}

uniform! {
    MediumUniform {
        rayleigh_scattering: Vec3,
        rayleigh_falloff: f32,
        aerosol_scattering: Vec3,
        aerosol_falloff: f32,
        aerosol_extinction: Vec3,
        aerosol_g: f32,
        ozone_absorption: Vec3,
        ozone_center_m: f32,
        ground_albedo: Vec3,
        ozone_half_width_m: f32,
        fog_albedo: Vec3,
        fog_g: f32,
        radius_m: f32,
        top_m: f32,
        fog_log_density: f32,
        fog_falloff: f32,
        planet: u32,
        foggy: u32,
        lit: u32,
        endless_m: f32,
    }
}

pub fn rgb(color: [f32; 3]) -> DVec3 {
    Vec3::from(color).as_dvec3()
}

impl Medium {
    pub fn new(environment: &Environment) -> Self {
        let Sky { enabled: planet, rayleigh, aerosol, ozone, .. } = &environment.sky;
        let none = Fog { extinction: 0.0, falloff: 0.0, ..Fog::default() };
        let fog = environment.fog.as_ref().filter(|fog| fog.extinction > 0.0).unwrap_or(&none);
        let falloff = f64::from(fog.falloff);
        let log_density = f64::from(fog.extinction).ln().max(EMPTY) + falloff * f64::from(fog.base);
        let air = |color| if *planet { rgb(color) } else { DVec3::ZERO };
        let mut medium = Self {
            planet: *planet,
            lit: *planet || falloff >= LEAST_FALLOFF,
            floor_m: 0.0,
            radius_m: environment.sky.planet_radius.into(),
            top_m: environment.sky.atmosphere_height.into(),
            ground_albedo: rgb(environment.ground_albedo()),
            rayleigh: Layer::with_scale_height(rayleigh.scale_height),
            rayleigh_scattering: air(rayleigh.scattering),
            aerosol: Layer::with_scale_height(aerosol.scale_height),
            aerosol_scattering: air(aerosol.scattering),
            aerosol_absorption: air(aerosol.absorption),
            aerosol_g: aerosol.g.into(),
            ozone_absorption: air(ozone.absorption),
            ozone_center_m: ozone.center.into(),
            ozone_half_width_m: f64::from(ozone.width) / 2.0,
            fog: Layer { log_density, falloff },
            fog_albedo: rgb(fog.albedo),
            fog_g: fog.g.into(),
            multiple_scattering: environment.sky.multiple_scattering,
        };
        medium.add_veil(environment);
        if !medium.planet && medium.lit {
            let Layer { log_density, falloff } = medium.fog;
            let [deepest, thinnest] = COLUMN_DEPTHS;
            medium.fog.log_density = (deepest * falloff).ln();
            medium.floor_m = (log_density - medium.fog.log_density) / falloff;
            medium.top_m = (deepest / thinnest).ln() / falloff;
            medium.radius_m = medium.top_m * COLUMN_RADIUS_PER_HEIGHT;
            medium.ground_albedo = DVec3::ONE;
        }
        medium
    }

    pub fn foggy(&self) -> bool {
        self.fog.log_density > EMPTY
    }

    pub fn longest_sight_m(&self) -> f64 {
        if self.planet { (self.top_m * (2.0 * self.radius_m + self.top_m)).sqrt() } else { ENDLESS_M }
    }

    /// The fog's vertical optical depth above a height.
    pub fn fog_depth_above(&self, height_m: f64) -> f64 {
        self.fog.mean_density(height_m, self.top_m) * (self.top_m - height_m).max(0.0)
    }

    pub fn ozone_density(&self, height_m: f64) -> f64 {
        (1.0 - (height_m - self.ozone_center_m).abs() / self.ozone_half_width_m).max(0.0)
    }

    pub fn extinction(&self, height_m: f64) -> DVec3 {
        self.rayleigh_scattering * self.rayleigh.density(height_m)
            + (self.aerosol_scattering + self.aerosol_absorption) * self.aerosol.density(height_m)
            + self.ozone_absorption * self.ozone_density(height_m)
            + self.fog.density(height_m)
    }

    /// The cosine from the zenith of the horizon.
    pub fn horizon_cosine(&self, height_m: f64) -> f64 {
        -(height_m * (2.0 * self.radius_m + height_m)).sqrt() / (self.radius_m + height_m)
    }

    /// The share of a distant light that reaches a height, from a cosine `rise` from the zenith.
    pub fn light_transmittance(&self, height_m: f64, rise: f64, angular_radius: f64) -> DVec3 {
        if !self.planet {
            let depth = self.fog.density(height_m) / (self.fog.falloff * rise).max(1e-30);
            return DVec3::splat(if self.foggy() { (-depth).exp() } else { 1.0 });
        }
        let height_m = height_m.max(0.0);
        let horizon = self.horizon_cosine(height_m);
        let risen = (0.5 + 0.5 * (rise - horizon) / angular_radius).clamp(0.0, 1.0);
        (-self.depth_to_space(height_m, rise.max(horizon))).exp() * risen
    }

    /// By quadrature on both sides of the ray's lowest point, in steps that are finest there.
    fn depth_to_space(&self, height_m: f64, rise: f64) -> DVec3 {
        const STEPS: u32 = 96;
        let radius = self.radius_m + height_m;
        // Distances along the ray are measured from its closest approach to the planet's centre.
        let (start, closest_squared) = (radius * rise, radius * radius * (1.0 - rise * rise));
        let exit = ((self.radius_m + self.top_m).powi(2) - closest_squared).max(0.0).sqrt();
        let leg = |from: f64, to: f64| -> DVec3 {
            let length = (to.min(exit) - from).max(0.0);
            let step = |index| {
                let share = (f64::from(index) + 0.5) / f64::from(STEPS);
                let along = from + length * share.powi(4);
                let height_m = (closest_squared + along * along).sqrt() - self.radius_m;
                self.extinction(height_m) * (4.0 * share.powi(3) * length / f64::from(STEPS))
            };
            if length > 0.0 { (0..STEPS).map(step).sum() } else { DVec3::ZERO }
        };
        leg(start.max(0.0), exit) + leg(0.0, -start)
    }

    /// Whether `other` is so near that its diffuse light may stand in for a few frames.
    pub fn resembles(&self, other: &Self) -> bool {
        const TOLERANCE: f64 = 0.08;
        let traits = |medium: &Self| {
            let scalars = [medium.radius_m, medium.top_m, medium.rayleigh.falloff, medium.aerosol.falloff];
            let fog =
                [medium.fog_depth_above(0.0) + 0.2, medium.fog.falloff, 1.0 - medium.fog_g, 1.0 - medium.aerosol_g];
            let depths = [
                medium.rayleigh_scattering / medium.rayleigh.falloff,
                medium.aerosol_scattering / medium.aerosol.falloff,
                medium.aerosol_absorption / medium.aerosol.falloff,
                medium.ozone_absorption * medium.ozone_half_width_m,
                medium.ground_albedo,
                1.0 - medium.fog_albedo,
            ];
            scalars.into_iter().chain(fog).chain(depths.into_iter().flat_map(|depth| (depth + 0.1).to_array()))
        };
        (self.planet, self.lit, self.multiple_scattering) == (other.planet, other.lit, other.multiple_scattering)
            && traits(self).zip(traits(other)).all(|(a, b)| (a - b).abs() <= TOLERANCE * a.max(b))
    }

    pub fn uniform(&self) -> MediumUniform {
        MediumUniform {
            rayleigh_scattering: self.rayleigh_scattering.as_vec3(),
            rayleigh_falloff: self.rayleigh.falloff as f32,
            aerosol_scattering: self.aerosol_scattering.as_vec3(),
            aerosol_falloff: self.aerosol.falloff as f32,
            aerosol_extinction: (self.aerosol_scattering + self.aerosol_absorption).as_vec3(),
            aerosol_g: self.aerosol_g as f32,
            ozone_absorption: self.ozone_absorption.as_vec3(),
            ozone_center_m: self.ozone_center_m as f32,
            ground_albedo: self.ground_albedo.as_vec3(),
            ozone_half_width_m: self.ozone_half_width_m as f32,
            fog_albedo: self.fog_albedo.as_vec3(),
            fog_g: self.fog_g as f32,
            radius_m: self.radius_m as f32,
            top_m: self.top_m as f32,
            fog_log_density: self.fog.log_density as f32,
            fog_falloff: self.fog.falloff as f32,
            planet: self.planet.into(),
            foggy: self.foggy().into(),
            lit: self.lit.into(),
            endless_m: ENDLESS_M as f32,
        }
    }
}
