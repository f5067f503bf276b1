//! What the stage refuses, and why.

/// Scenery or a frame that the stage cannot draw.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The library refused the environment, the camera, a texture or the device.
    #[error(transparent)]
    Library(#[from] airlight::Error),
    /// The camera's projection matrix is neither perspective nor orthographic.
    #[error("the camera's projection matrix is neither perspective nor orthographic")]
    Projection,
    /// A setting lies outside its range.
    #[error("`{key}` is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// The setting, as a scene file names it.
        key: &'static str,
        /// What it was.
        value: f64,
        /// The least that it may be.
        min: f64,
        /// The most that it may be.
        max: f64,
    },
    /// Neither the height map nor the settings say how far apart the samples are.
    #[error(
        "the height map does not say how far apart its samples are: set `terrain.spacing = [east, north]` in metres"
    )]
    MissingSpacing,
    /// The height map's samples do not fill its grid.
    #[error("the height map has {samples} samples, which do not fill {width}x{height}")]
    IncompleteHeightMap {
        /// How many samples it holds.
        samples: usize,
        /// Its columns.
        width: usize,
        /// Its rows.
        height: usize,
    },
    /// A model's settings come without the model, as they do from a scene file that was given no way to read files.
    #[error("`model.{index}.path` has not been read")]
    UnreadModel {
        /// Its place among the scene's models.
        index: usize,
    },
    /// A model that is to stand on the ground lies beyond the height map's edge.
    #[error("`model.{index}.on_ground` is true, but the terrain does not reach its position")]
    NoGround {
        /// Its place among the scene's models.
        index: usize,
    },
    /// A scene's models, or its scatters, place more than [`Scenery::MAX_INSTANCES`](crate::Scenery::MAX_INSTANCES).
    #[error("the `{key}` tables place {count} meshes and lights, but may place {}", crate::Scenery::MAX_INSTANCES)]
    TooManyInstances {
        /// `model` or `scatter`.
        key: &'static str,
        /// How many they place.
        count: usize,
    },
    /// One primitive of a mesh does not fit in a buffer.
    #[error("a mesh's primitive needs {bytes} bytes, but this device's buffers hold {max}; split it")]
    MeshTooLarge {
        /// What it needs.
        bytes: u64,
        /// The device's limit.
        max: u64,
    },
    /// A picture or a height map is empty, or larger than the device allows.
    #[error("the {what} size is {}x{}, but each side must be from {min} to {max}", size[0], size[1])]
    Size {
        /// What has this size.
        what: &'static str,
        /// Its width and height.
        size: [usize; 2],
        /// The shortest side allowed.
        min: usize,
        /// The longest side allowed.
        max: usize,
    },
}

impl Error {
    pub(crate) fn check_range(key: &'static str, value: f64, [min, max]: [f64; 2]) -> Result<(), Self> {
        if (min..=max).contains(&value) { Ok(()) } else { Err(Self::OutOfRange { key, value, min, max }) }
    }

    pub(crate) fn check_size(what: &'static str, size: [usize; 2], [min, max]: [usize; 2]) -> Result<(), Self> {
        if size.iter().all(|side| (min..=max).contains(side)) {
            Ok(())
        } else {
            Err(Self::Size { what, size, min, max })
        }
    }
}
