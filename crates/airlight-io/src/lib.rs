//! Scene files, images, height maps, volumes and models for Airlight.
//!
//! Everything is read from bytes and written to bytes, so the crate also works where there are no files.

#![warn(missing_docs)]

mod error;
mod format;
mod grid;
mod lossy;
pub mod model;
mod plate;
mod png_samples;
mod preset;
mod scene;
mod terrain;
mod texture_file;

pub use error::{MAX_PIXELS, MAX_SIDE, ReadError};
pub use format::Format;
pub use grid::{GridFile, Placement, ValueFacts, VdbFacts, write_npy};
pub use plate::{DepthMap, ImageFile, Picture, PicturePass, Selection, WriteError};
pub use preset::Preset;
#[cfg(feature = "schema")]
pub use scene::scene_schema;
pub use scene::{
    AntiAliasing, AreaShape, CameraProjection, CameraSettings, Choice, Culling, Look, ModelHandle, ModelSettings,
    Origin, Problem, PropKind, SCENE_VERSION, ScatterSettings, Scene, SceneError, SceneFile, SensorFit, ShadowFilter,
    StageSettings, TimeError, unix_seconds,
};
pub use terrain::{HeightMap, Landform, TerrainSettings};
pub use texture_file::TextureFile;
