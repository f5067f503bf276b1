//! Why the viewer could not do what it was asked.

use std::{io, path::PathBuf};

/// Once the window is open, those that it can outlive are shown in it instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scene has a mistake.
    #[error(transparent)]
    Scene(#[from] airlight_io::SceneError),
    /// A file cannot be read.
    #[error("cannot read {}: {reason}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        reason: io::Error,
    },
    /// A file cannot be written.
    #[error(transparent)]
    Write(io::Error),
    /// A file is of no kind that the viewer takes.
    #[error("{} is no scene (.toml), model (.gltf, .glb), terrain (.tif, .hgt, .png) or volume (.vdb, .npy)", .0.display())]
    UnknownFile(PathBuf),
    /// Saving would destroy what another program has written.
    #[error("not saved: {} has been changed by another program. Mend it there, or use Save as", .0.display())]
    ChangedOnDisk(PathBuf),
    /// There is nowhere to open a window.
    #[error(
        "there is no display to open a window on: {0}. Run this on a desktop, or make a picture with `airlight render`"
    )]
    NoDisplay(String),
    /// A system library that windows need is not installed.
    #[error("a window needs {library}: `apt install {package}` on Debian and Ubuntu")]
    MissingLibrary {
        /// Its name.
        library: &'static str,
        /// The Debian package that has it.
        package: &'static str,
    },
    /// No graphics adapter can draw to the window.
    #[error("no graphics adapter can draw to a window")]
    NoAdapter,
    /// The driver has given up on the device, for this reason.
    #[error("the GPU was lost ({0}). If that happens again, try a lower --quality or a newer driver")]
    DeviceLost(String),
    /// The GPU has no room for the scene at this size.
    #[error("the GPU is out of memory. Try a smaller --size, a lower --quality or less scenery")]
    OutOfMemory,
    /// The window or the GPU failed.
    #[error("the window failed: {0}")]
    Window(String),
}
