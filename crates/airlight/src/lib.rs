//! Real-time sky, fog, clouds, light shafts and water for any wgpu renderer.
//!
//! A host describes the air and the lights in an [`Environment`], hands over its colour, depth and [`Camera`], and
//! gets the atmosphere drawn into its own encoder. The library never submits, waits or reads a file.
//!
//! The types that touch the GPU live in one module for each version of wgpu, behind a feature of the same name:
//! `wgpu29`, `wgpu30` and `wgpu31`. Start at its `Renderer`.
//!
//! Colours are linear Rec. 709. Radiance is in the units of [`Sun::irradiance`] per steradian.
#![warn(missing_docs)]
// Without a wgpu version nothing runs the recorded commands.
#![cfg_attr(not(any(feature = "wgpu29", feature = "wgpu30", feature = "wgpu31")), allow(dead_code, unused_imports))]
// The same files are mounted for each version.
#![allow(clippy::duplicate_mod)]

mod astronomy;
mod camera;
mod environment;
mod error;
mod export;
mod frame;
mod frost;
mod gpu;
mod light;
mod local;
mod media;
mod particles;
mod post;
mod quality;
mod query;
mod stereo;
mod transport;
mod water;

pub use astronomy::Almanac;
pub use camera::{Camera, Depth, Projection};
pub use environment::*;
pub use error::Error;
pub use export::{HostBindings, PACK_DEPTH_WGSL, SOFT_PARTICLE_WGSL};
pub use light::host_shadows::ShadowMap;
pub use light::shelter::{Occluder, OccluderMesh, Occluders};
pub use media::detailed::noise::Noise;
pub use post::{Bloom, Flare, MotionBlur, PostSettings, Signal, ToneMap};
pub use quality::{Quality, QualityLevel};
pub use stereo::Stereo;
pub use transport::{Background, Output, Query};
pub use water::{WaterPoint, WaterSurface};

#[cfg(feature = "wgpu29")]
#[path = "gpu/wgpu29.rs"]
pub mod wgpu29;
#[cfg(feature = "wgpu30")]
#[path = "gpu/wgpu30.rs"]
pub mod wgpu30;
#[cfg(feature = "wgpu31")]
#[path = "gpu/wgpu31.rs"]
pub mod wgpu31;
