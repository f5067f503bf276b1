//! What can be wrong with an image, a height map or a grid, and the limits on their size.

use crate::Format;
use airlight::Grid;

/// The most pixels along one side of an image or a height map.
pub const MAX_SIDE: usize = 16_384;
/// The most pixels in an image or a height map.
pub const MAX_PIXELS: usize = 1 << 27;

/// Why an image, a height map or a grid could not be read. The message leaves the file's name to the caller.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The bytes are in none of the formats that suit the purpose.
    #[error("not {expected}")]
    UnknownFormat {
        /// The formats that would do.
        expected: &'static str,
    },
    /// The decoder gave up.
    #[error("cannot be read as {format}; is it damaged or cut short? ({reason})")]
    Undecodable {
        /// The format that the file claims.
        format: Format,
        /// The decoder's message.
        reason: String,
    },
    /// The file is sound, but holds something that cannot be used.
    #[error("{0}")]
    Unsupported(String),
    /// The image is empty, or past [`MAX_SIDE`] or [`MAX_PIXELS`].
    #[error("its size, {width}x{height}, is outside the limits: 1 to {MAX_SIDE} a side and {MAX_PIXELS} pixels in all")]
    Size {
        /// The width that the file claims.
        width: usize,
        /// The height that the file claims.
        height: usize,
    },
    /// An EXR has many samples in each pixel.
    #[error("it holds deep data, which is not supported; flatten it first (oiiotool IN --flatten -o OUT)")]
    DeepData,
    /// No channel is known to be depth.
    #[error("it has no depth channel (its channels: {})", channels.join(", "))]
    NoDepth {
        /// Every channel in the file.
        channels: Vec<String>,
    },
    /// Several channels could be the depth.
    #[error("several channels could be the depth: {}", candidates.join(", "))]
    AmbiguousDepth {
        /// Their names.
        candidates: Vec<String>,
    },
    /// Several layers could be the picture.
    #[error("several layers could be the picture: {}", candidates.join(", "))]
    AmbiguousColor {
        /// Their names.
        candidates: Vec<String>,
    },
    /// A grid is empty, or past [`Grid::MAX_SIDE`] or [`Grid::MAX_VALUES`].
    #[error(
        "its size, {}x{}x{}, is {}: a grid may have 1 to {} voxels a side and {} in all",
        size[0], size[1], size[2], if size.contains(&0) { "empty" } else { "too large" }, Grid::MAX_SIDE, Grid::MAX_VALUES
    )]
    GridSize {
        /// Along x, y and z.
        size: [usize; 3],
    },
    /// A grid holds NaN, infinity or a negative value.
    #[error("it holds {value} at x, y, z = {index:?}, and a density must be finite and not negative")]
    BadDensity {
        /// The first such value.
        value: f32,
        /// Its index along x, y and z.
        index: [i64; 3],
    },
    /// An OpenVDB grid holds signed distances.
    #[error(
        "its grid `{name}` is a level set, whose values are distances and negative inside; convert it to a fog volume"
    )]
    LevelSet {
        /// The grid's name.
        name: String,
    },
    /// An OpenVDB file has no grid of single floats.
    #[error("it has no float grid (it has: {})", if grids.is_empty() { "no grid at all".into() } else { grids.join(", ") })]
    NoFloatGrid {
        /// Each grid's name and type.
        grids: Vec<String>,
    },
    /// An OpenVDB file has several float grids, and none is called `density`.
    #[error("several grids could be the density: {}; choose one with `grid_name`", candidates.join(", "))]
    AmbiguousGrid {
        /// Their names.
        candidates: Vec<String>,
    },
    /// A channel, layer or grid was asked for that the file lacks.
    #[error("it has no {kind} `{name}` (it has: {})", available.join(", "))]
    NotFound {
        /// `channel`, `colour layer` or `float grid`.
        kind: &'static str,
        /// What was asked for.
        name: String,
        /// What the file has.
        available: Vec<String>,
    },
}

impl ReadError {
    pub(crate) fn unsupported(reason: impl ToString) -> Self {
        Self::Unsupported(reason.to_string())
    }

    pub(crate) fn undecodable(format: Format, reason: impl ToString) -> Self {
        Self::Undecodable { format, reason: reason.to_string() }
    }
}

/// Refuses a size from a file's header before any memory is taken for it.
pub(crate) fn check_size(width: usize, height: usize) -> Result<(), ReadError> {
    let side = 1..=MAX_SIDE;
    let fits = side.contains(&width) && side.contains(&height) && width * height <= MAX_PIXELS;
    if fits { Ok(()) } else { Err(ReadError::Size { width, height }) }
}
