//! What is traced, as plain data.

use std::sync::Arc;

use glam::DVec3;

use crate::{Grid, Phase, Rgb, direction};

/// Lights and media. Media add where they overlap. The default is a clear day on Earth.
#[derive(Clone)]
pub struct Scene {
    /// The directional light.
    pub sun: Sun,
    /// Radiance that arrives from every direction beyond the media.
    pub background: Rgb,
    /// The planet and its air. With none, the world is flat and has no ground.
    pub planet: Option<Planet>,
    /// Fog that thins with height.
    pub fog: Option<Fog>,
    /// Boxes and ellipsoids.
    pub volumes: Vec<Volume>,
    /// Media between two heights.
    pub layers: Vec<Layer>,
    /// A flat, bottomless sea.
    pub water: Option<Water>,
}

impl Default for Scene {
    fn default() -> Self {
        Scene { planet: Some(Planet::default()), ..Scene::vacuum() }
    }
}

impl Scene {
    /// The default sun and nothing else.
    pub fn vacuum() -> Self {
        Scene {
            sun: Sun::at(90.0, 30.0),
            background: Rgb::ZERO,
            planet: None,
            fog: None,
            volumes: vec![],
            layers: vec![],
            water: None,
        }
    }
}

/// A light at infinity.
#[derive(Clone, Copy, Debug)]
pub struct Sun {
    /// Unit vector toward the light.
    pub direction: DVec3,
    /// On a surface that faces it, above the atmosphere.
    pub irradiance: Rgb,
}

impl Sun {
    /// A white sun of unit irradiance; see [`direction`] for the angles.
    pub fn at(azimuth: f64, elevation: f64) -> Self {
        Sun { direction: direction(azimuth, elevation), irradiance: Rgb::ONE }
    }
}

/// A Lambertian sphere and its air. The default is Earth, with the coefficients of Hillaire (2020).
#[derive(Clone, Copy, Debug)]
pub struct Planet {
    /// Of the ground, in metres.
    pub radius: f64,
    /// Air and fog end at this height, in metres.
    pub atmosphere_height: f64,
    /// The share of light that the ground reflects.
    pub ground_albedo: Rgb,
    /// Scattering by molecules.
    pub rayleigh: Rayleigh,
    /// Scattering and absorption by haze.
    pub aerosol: Aerosol,
    /// Absorption in a high layer.
    pub ozone: Ozone,
}

impl Default for Planet {
    fn default() -> Self {
        Planet {
            radius: 6360e3,
            atmosphere_height: 100e3,
            ground_albedo: Rgb::splat(0.3),
            rayleigh: Rayleigh { scattering: Rgb::new(5.802e-6, 13.558e-6, 33.1e-6), scale_height: 8000.0 },
            aerosol: Aerosol {
                scattering: Rgb::splat(3.996e-6),
                absorption: Rgb::splat(0.444e-6),
                scale_height: 1200.0,
                g: 0.8,
            },
            ozone: Ozone { absorption: Rgb::new(0.650e-6, 1.881e-6, 0.085e-6), center: 25e3, width: 30e3 },
        }
    }
}

/// Molecules, thinning exponentially with height.
#[derive(Clone, Copy, Debug)]
pub struct Rayleigh {
    /// Per metre, at the ground.
    pub scattering: Rgb,
    /// Metres over which density falls by e.
    pub scale_height: f64,
}

/// Haze, thinning exponentially with height.
#[derive(Clone, Copy, Debug)]
pub struct Aerosol {
    /// Per metre, at the ground.
    pub scattering: Rgb,
    /// Per metre, at the ground.
    pub absorption: Rgb,
    /// Metres over which density falls by e.
    pub scale_height: f64,
    /// Asymmetry of the Cornette-Shanks phase function.
    pub g: f64,
}

/// An absorber whose density is a tent over height.
#[derive(Clone, Copy, Debug)]
pub struct Ozone {
    /// Per metre, at the peak.
    pub absorption: Rgb,
    /// Height of the peak, in metres.
    pub center: f64,
    /// Metres from foot to foot.
    pub width: f64,
}

/// Fog with extinction `extinction * exp(-falloff * (height - base))`. Height is above the planet, or `y` with none.
#[derive(Clone, Copy, Debug)]
pub struct Fog {
    /// Per metre, at `base`.
    pub extinction: f64,
    /// In metres. The fog goes on thickening below it.
    pub base: f64,
    /// Per metre; 0 is uniform.
    pub falloff: f64,
    /// The share of extinction that is scattering.
    pub albedo: Rgb,
    /// Asymmetry of the Henyey-Greenstein phase function.
    pub g: f64,
}

impl Default for Fog {
    fn default() -> Self {
        Fog { extinction: 0.002, base: 0.0, falloff: 0.01, albedo: Rgb::ONE, g: 0.7 }
    }
}

impl Fog {
    pub(crate) fn extinction_at(&self, height: f64) -> f64 {
        self.extinction * (-self.falloff * (height - self.base)).exp()
    }
}

/// What fills a volume's bounds.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A uniform ellipsoid.
    Ellipsoid,
    /// A uniform box.
    Box,
    /// A box whose extinction is scaled by a grid.
    Grid(Arc<Grid>),
}

/// A medium with hard edges.
#[derive(Clone, Debug)]
pub struct Volume {
    /// What fills the bounds.
    pub shape: Shape,
    /// In metres.
    pub center: DVec3,
    /// Full extents, in metres.
    pub size: DVec3,
    /// Degrees clockwise, seen from above.
    pub yaw: f64,
    /// Per metre.
    pub extinction: f64,
    /// The share of extinction that is scattering.
    pub albedo: Rgb,
    /// How it scatters.
    pub phase: Phase,
}

/// A medium between two heights: a spherical shell about the planet, or a flat slab where there is none.
#[derive(Clone)]
pub struct Layer {
    /// Lowest height, in metres.
    pub bottom: f64,
    /// Greatest height, in metres.
    pub top: f64,
    /// Extinction per metre at a world position inside the layer.
    pub extinction: Arc<dyn Fn(DVec3) -> f64 + Send + Sync>,
    /// A bound on `extinction`. The tighter, the faster; tracing panics if it meets a greater value.
    pub majorant: f64,
    /// The share of extinction that is scattering.
    pub albedo: Rgb,
    /// How it scatters.
    pub phase: Phase,
}

/// A uniform medium of index 1.333 that fills everything below a level plane, in place of the ground and other media.
///
/// It is lit by the scene as that would be without it: the air still gets the ground's light, and not the water's.
#[derive(Clone, Copy, Debug)]
pub struct Water {
    /// The surface's `y`, in metres. Over a planet it is at least 0.
    pub level: f64,
    /// Per metre.
    pub absorption: Rgb,
    /// Per metre.
    pub scattering: Rgb,
    /// Asymmetry of the Henyey-Greenstein phase function.
    pub g: f64,
}
