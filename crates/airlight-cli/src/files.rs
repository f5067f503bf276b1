//! Reads inputs, and replaces outputs in one step so that a failure leaves the old file as it was.

use anyhow::{Context, Result, bail, ensure};
use std::{
    fs,
    io::{self, Write},
    path::Path,
};
use tempfile::NamedTempFile;

/// The largest file that is read into memory.
const MAX_INPUT_BYTES: u64 = 4 << 30;

#[derive(Clone, Copy, PartialEq)]
pub enum OutputFormat {
    Exr,
    Radiance,
    Png,
    Mp4,
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_unnamed(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Leaves the file's name out of the error.
pub fn read_unnamed(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.len() > MAX_INPUT_BYTES {
        return Err(io::Error::other(format!("its size is past the limit of {} GiB", MAX_INPUT_BYTES >> 30)));
    }
    fs::read(path)
}

impl OutputFormat {
    pub fn of(path: &Path) -> Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("exr") => Self::Exr,
            Some("hdr") => Self::Radiance,
            Some("png") => Self::Png,
            Some("mp4") => Self::Mp4,
            _ => bail!("the output {} must end in .exr or .png, or else in .hdr or .mp4", path.display()),
        })
    }
}

/// Proves that it can be written, before any work is spent on it.
pub fn check_writable(path: &Path) -> Result<()> {
    ensure!(!path.is_dir(), "the output {} is a folder", path.display());
    temporary_beside(path).map(drop)
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_by(path, |file| Ok(file.write_all(bytes)?))
}

/// `fill` writes the new file, which has another name until it is whole.
pub fn replace_by(path: &Path, fill: impl FnOnce(&mut NamedTempFile) -> Result<()>) -> Result<()> {
    // A link keeps pointing at its file, and it is the file that changes.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let mut file = temporary_beside(&target)?;
    let written = fill(&mut file).and_then(|()| {
        if let Ok(old) = fs::metadata(&target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file().sync_all()?;
        Ok(file.persist(&target).map_err(|failure| failure.error)?)
    });
    written.map(drop).with_context(|| format!("cannot write {}", path.display()))
}

fn temporary_beside(path: &Path) -> Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    ensure!(folder.is_dir(), "cannot write {}: there is no folder {}", path.display(), folder.display());
    // Opened like any new file: a temporary one would be readable by its owner alone.
    let file = tempfile::Builder::new().prefix(".airlight-").make_in(folder, |path| fs::File::create_new(path));
    file.with_context(|| format!("cannot write {}", path.display()))
}
