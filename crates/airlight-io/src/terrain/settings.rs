//! The `[terrain]` table of a scene.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The land under a scene: a height map from a file or, with no `path`, procedural land. It is centred on the
/// origin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TerrainSettings {
    /// A GeoTIFF, an SRTM `.hgt` tile or a grey PNG, relative to the scene file.
    pub path: Option<PathBuf>,
    /// Metres between the file's samples, east and north. By default what the file says.
    pub spacing: Option<[f64; 2]>,
    /// Metres for each unit of the file's heights. Whoever reads the file applies it.
    pub vertical_scale: f32,
    /// What procedural terrain is.
    pub landform: Landform,
    /// Chooses the procedural terrain.
    pub seed: u32,
    /// Metres along each side of procedural terrain.
    pub size: f64,
    /// Metres from the lowest valley of procedural terrain to its highest peak.
    pub height: f64,
    /// Snow lies above this many metres. By default it follows from the terrain's heights.
    pub snow_line: Option<f64>,
    /// Forest grows below this many metres. By default it follows from the terrain's heights.
    pub tree_line: Option<f64>,
    /// The hours for which waves have moved the sand of a water's `bed`.
    pub erosion: f64,
}

/// A kind of procedural terrain.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Landform {
    /// Eroded mountains without end, whose main valley runs north through the origin.
    #[default]
    Mountains,
    /// An island. The origin is on the waterline of a sandy bay that faces west, between rocky headlands.
    Coast,
}

impl Default for TerrainSettings {
    fn default() -> Self {
        Self {
            path: None,
            spacing: None,
            vertical_scale: 1.0,
            landform: Landform::Mountains,
            seed: 0,
            size: 40_000.0,
            height: 2500.0,
            snow_line: None,
            tree_line: None,
            erosion: 0.0,
        }
    }
}
