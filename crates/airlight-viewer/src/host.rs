//! What the program around the viewer provides: files and presets.

use std::{
    io,
    path::{Path, PathBuf},
};

/// A built-in scene.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Preset {
    /// What it is opened by.
    pub name: &'static str,
    /// One line about it.
    pub summary: &'static str,
    /// Its scene file.
    pub toml: &'static str,
}

impl Preset {
    /// See the fields.
    pub fn new(name: &'static str, summary: &'static str, toml: &'static str) -> Self {
        Self { name, summary, toml }
    }
}

/// Reads a whole file.
pub type ReadFile = fn(&Path) -> io::Result<Vec<u8>>;
/// Writes a whole file in one step, so that a failure leaves the old one as it was. Its errors name the file.
pub type ReplaceFile = fn(&Path, &[u8]) -> io::Result<()>;

/// The viewer's way to files and presets.
#[derive(Debug, Clone)]
pub struct Host {
    pub(crate) read: ReadFile,
    pub(crate) replace: ReplaceFile,
    pub(crate) presets: Vec<Preset>,
}

impl Host {
    /// See the arguments' types.
    pub fn new(read: ReadFile, replace: ReplaceFile, presets: Vec<Preset>) -> Self {
        Self { read, replace, presets }
    }

    /// The preset that the last part of `path` names. A file of that name wins.
    pub(crate) fn preset(&self, path: &Path) -> Option<&Preset> {
        self.presets.iter().find(|preset| path.file_name().is_some_and(|name| name == preset.name) && !path.is_file())
    }

    pub(crate) fn read_or_preset(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.preset(path).map_or_else(|| (self.read)(path), |preset| Ok(preset.toml.into()))
    }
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
