//! Scene files, images and height maps for Airlight.
//!
//! Everything is read from bytes and written to bytes, so the crate also works where there are no files.

#![warn(missing_docs)]

mod error;
mod format;
mod png_samples;
mod terrain;

pub use error::{MAX_PIXELS, MAX_SIDE, ReadError};
pub use format::Format;
pub use terrain::{HeightMap, TerrainSettings};
