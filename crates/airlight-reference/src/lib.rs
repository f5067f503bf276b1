//! A slow double-precision volumetric path tracer that judges Airlight's accuracy. It shares no code with the
//! renderer.
//!
//! Units are metres and degrees, in a right-handed frame with +Y up, -Z north and +X east. The planet's centre is
//! at `(0, -radius, 0)`. Radiance is in the units of the sun's irradiance per steradian. The sun is a direction,
//! so its disc is never seen.
//!
//! Results depend on the seed alone, not on the number of threads. They are unbiased but for quadrature along the
//! view ray and a table of optical depth toward the sun, each good to about 0.1%.
//!
//! ```
//! use airlight_reference::{DVec3, Ray, Sampling, Scene, Tracer};
//!
//! let tracer = Tracer::new(Scene::default())?;
//! let zenith = tracer.radiance(Ray::new(DVec3::new(0.0, 2.0, 0.0), DVec3::Y), None, Sampling::new(1000));
//! assert!(zenith.mean.z > zenith.mean.x, "the sky is blue");
//! # Ok::<(), airlight_reference::InvalidScene>(())
//! ```

#![warn(missing_docs)]

mod bounded;
mod camera;
mod estimate;
mod geometry;
mod grid;
mod lamp;
mod path;
mod phase;
mod scene;
mod shells;
mod sight_line;
mod strata;
mod sun_table;
mod tracer;
mod validation;
mod water;

pub use camera::{Camera, Projection};
pub use estimate::{Estimate, Sampling};
pub use geometry::{Ray, direction};
pub use glam::DVec3;
pub use grid::Grid;
pub use lamp::LampInFog;
pub use phase::Phase;
pub use scene::{Aerosol, Fog, Layer, Ozone, Planet, Rayleigh, Scene, Shape, Sun, Volume, Water};
pub use tracer::Tracer;
pub use validation::InvalidScene;

/// Red, green and blue as `x`, `y` and `z`.
pub type Rgb = DVec3;
