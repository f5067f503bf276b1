//! A small renderer that hosts Airlight, through its public API alone.
//!
//! **It is a part of the `airlight` command, and its Rust API may change in any release.**
//!
//! A [`Stage`] draws [`Scenery`] (terrain, glTF models and props) under the library's sky, and records the whole
//! [`Frame`] into the caller's encoder. It needs WebGPU's default limits and no optional feature.
//!
//! ```no_run
//! # fn draw(device: &wgpu::Device, queue: &wgpu::Queue, camera: &airlight::Camera) -> Result<(), airlight_stage::Error> {
//! use airlight_stage::{Frame, Stage, Terrain};
//!
//! let mut stage = Stage::new(device)?;
//! stage.set_terrain(queue, Some(&Terrain::procedural(&Default::default())?))?;
//!
//! let mut encoder = device.create_command_encoder(&Default::default());
//! let radiance = stage.render(&mut encoder, &Frame::new(&Default::default(), camera, [1280, 720]))?;
//! queue.submit([encoder.finish()]);
//! # Ok(()) }
//! ```
#![warn(missing_docs)]

mod casters;
mod cull;
mod error;
mod floating;
mod frame;
mod gpu;
mod land;
mod lens;
mod light;
mod models;
mod props;
mod scenery;
mod sketch;
mod stage;
mod statistics;
mod targets;
mod temporal;
mod terrain;
mod timing;
mod viewpoint;

pub use casters::Casters;
pub use error::Error;
pub use frame::{Frame, HdrFormat, Output, Surfaces};
pub use scenery::Scenery;
pub use stage::{Stage, without_drift};
pub use statistics::Statistics;
pub use temporal::jitter::jittered_cameras;
pub use terrain::Terrain;
pub use timing::{PassTime, Timings};
pub use viewpoint::{host_position, terrain_position};

/// The guide needs a crate that calls wgpu by its own name.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/your-renderer.md")]
struct Guide;
