//! A small renderer that hosts Airlight, through its public API alone.
//!
//! A [`Stage`] draws an optional [`Terrain`] under the library's sky, and records the whole [`Frame`] into the
//! caller's encoder. It needs WebGPU's default limits and no optional feature.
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

#[allow(dead_code, unused_imports)]
mod cull;
mod error;
mod frame;
mod gpu;
mod land;
#[allow(dead_code)]
mod props;
mod stage;
mod terrain;
mod timing;
mod viewpoint;

pub use error::Error;
pub use frame::{Frame, HdrFormat, Output, Surfaces};
pub use stage::{Stage, without_drift};
pub use terrain::Terrain;
pub use timing::{PassTime, Timings};
