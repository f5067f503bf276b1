//! Scene files, presets, volumes and height maps for Airlight.
//!
//! Everything is read from bytes, so the crate also works where there are no files. Start at [`SceneFile`].
//!
//! Items that are hidden from these docs serve the `airlight` command, and may change in any release.

#![warn(missing_docs)]

mod error;
mod format;
mod grid;
mod lossy;
#[doc(hidden)]
pub mod model;
mod plate;
mod png_samples;
mod preset;
mod scene;
mod terrain;
mod texture_file;

pub use error::ReadError;
pub use grid::{GridFile, Placement};
pub use preset::Preset;
#[cfg(feature = "schema")]
pub use scene::scene_schema;
pub use scene::{
    CameraProjection, CameraSettings, Origin, Problem, SCENE_VERSION, Scene, SceneError, SceneFile, SensorFit,
};
pub use terrain::HeightMap;

#[doc(hidden)]
pub use {
    error::{MAX_PIXELS, MAX_SIDE},
    format::Format,
    grid::{ValueFacts, VdbFacts, write_npy},
    plate::{DepthMap, ImageFile, Picture, PicturePass, Selection, WriteError},
    scene::{
        AntiAliasing, AreaShape, Choice, Culling, Look, ModelHandle, ModelSettings, PropKind, ScatterSettings,
        ShadowFilter, StageSettings, TimeError, unix_seconds,
    },
    terrain::{Landform, TerrainSettings},
    texture_file::TextureFile,
};
