//! What the program around the viewer provides: its way to files.

use airlight_io::Preset;
use std::{
    io,
    path::{Path, PathBuf},
};

/// Reads a whole file.
pub type ReadFile = fn(&Path) -> io::Result<Vec<u8>>;
/// Writes a whole file in one step, so that a failure leaves the old one as it was. Its errors name the file.
pub type ReplaceFile = fn(&Path, &[u8]) -> io::Result<()>;

/// The viewer's way to files.
#[derive(Debug, Clone)]
pub struct Host {
    pub(crate) read: ReadFile,
    pub(crate) replace: ReplaceFile,
}

impl Host {
    /// See the arguments' types.
    pub fn new(read: ReadFile, replace: ReplaceFile) -> Self {
        Self { read, replace }
    }
}

/// The preset that is read in place of `path`.
pub(crate) fn preset_at(path: &Path) -> Option<&'static Preset> {
    Preset::named_by(path).filter(|_| !path.is_file())
}

/// How a scene in `folder` names `file`: relative to itself where it lies within, so that the two can move together.
pub(crate) fn path_from(folder: &Path, file: &Path) -> String {
    let whole = |path: &Path| {
        let path = Path::new(".").join(path);
        path.canonicalize().or_else(|_| std::path::absolute(&path)).unwrap_or(path)
    };
    let file: PathBuf = whole(file.parent().unwrap_or(file)).join(file.file_name().unwrap_or_default());
    let path = file.strip_prefix(whole(folder)).unwrap_or(&file).to_string_lossy();
    if cfg!(windows) && !path.starts_with('\\') { path.replace('\\', "/") } else { path.into() }
}
