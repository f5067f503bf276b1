//! Tools for the ground under the weather. They run on the CPU, read no files, and need no other part of Airlight.
//!
//! ```
//! use airlight_surface::{Mosaic, MosaicSettings};
//!
//! let mut settings = MosaicSettings::default();
//! settings.size = [256, 256];
//! let cobbles = Mosaic::lay(None, &settings)?;
//! let normals = airlight_surface::normal_map(&cobbles.heights, settings.tiling);
//! # Ok::<(), airlight_surface::Error>(())
//! ```
#![warn(missing_docs)]

mod displacement;
mod error;
mod map;
mod mosaic;
mod normals;
#[cfg(feature = "ptex")]
pub mod ptex;

pub use displacement::{Displacement, DisplacementSettings};
pub use error::Error;
pub use map::Map;
pub use mosaic::{Mosaic, MosaicSettings};
pub use normals::{Green, check_normal_map, normal_map};

/// WGSL for `fn airlight_coherent_noise(place: vec3f, grain: f32) -> vec3f`. It needs no bindings.
///
/// It gives three fields, each with a mean of 0 and a deviation of 1. `place` is in the object's own space, so the noise
/// moves with it. `grain` is the size that features should have there: for a size on the screen, that many times the
/// width of a pixel on the surface.
pub const COHERENT_NOISE_WGSL: &str = include_str!("coherent_noise.wgsl");
