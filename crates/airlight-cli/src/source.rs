//! Finds a scene, as a file or a preset, and the files that it names.

use crate::{args::OverrideArgs, commands::presets, files, frames::Frame};
use airlight_io::{HeightMap, Origin, Preset, Scene, SceneFile, TerrainSettings};
use airlight_stage::{Error, Scenery, Terrain};
use anyhow::{Context, Result, anyhow, ensure};
use std::{
    io,
    path::{Path, PathBuf},
};

pub struct SceneSource {
    pub file: SceneFile,
    /// What the file's paths are relative to.
    folder: PathBuf,
}

impl SceneSource {
    pub fn open(name: &Path, overrides: &OverrideArgs) -> Result<Self> {
        check_exists(name)?;
        let bytes = read_or_preset(name).with_context(|| format!("cannot read {}", name.display()))?;
        Self::parse(name, &bytes, overrides)
    }

    pub fn parse(name: &Path, bytes: &[u8], overrides: &OverrideArgs) -> Result<Self> {
        let folder = name.parent().map(Path::to_path_buf).unwrap_or_default();
        let mut file = SceneFile::parse(&name.display().to_string(), bytes)?.with_files(&folder, read_or_preset);
        overrides.unset.iter().for_each(|key| file.unset(key));
        if let Some(level) = &overrides.quality {
            file.set(&format!("quality={{ level = \"{level}\" }}"))?;
        }
        overrides.set.iter().try_for_each(|assignment| file.set(assignment))?;
        Ok(Self { file, folder })
    }

    /// Finds a mistake in any frame before the first one is rendered.
    pub fn check(&self, frames: &[Frame]) -> Result<()> {
        if !self.file.is_animated() {
            return Ok(self.file.at(0.0).map(drop)?);
        }
        let check = |frame: &Frame| self.file.at(frame.time_s).with_context(|| format!("at {} s", frame.time_s));
        frames.iter().try_for_each(|frame| check(frame).map(drop))
    }

    /// The scenery of `scene`, sharing with `last` what has not changed.
    pub fn scenery(&self, last: &Scenery, scene: &Scene) -> Result<Scenery> {
        last.updated(scene, |settings| self.terrain(settings)).map_err(|error| match error.downcast_ref() {
            Some(&Error::NoGround { index }) => error.context(self.file.origin(&format!("model.{index}.on_ground"))),
            _ => error,
        })
    }

    fn terrain(&self, settings: &TerrainSettings) -> Result<Terrain> {
        let terrain = match &settings.path {
            Some(path) => Terrain::from_height_map(&self.height_map(path)?, settings),
            None => Terrain::procedural(settings),
        };
        terrain.map_err(|error| {
            let key = if let Error::OutOfRange { key, .. } = error { key } else { "terrain" };
            anyhow!("{}: {error}", self.file.origin(key))
        })
    }

    fn height_map(&self, path: &Path) -> Result<HeightMap> {
        let origin = self.file.origin("terrain.path");
        // A path that was typed in the shell is relative to the shell's folder.
        let path = if matches!(origin, Origin::Override(_)) { path.into() } else { self.folder.join(path) };
        let bytes = files::read(&path).context(origin)?;
        HeightMap::read(&path, &bytes).with_context(|| path.display().to_string())
    }
}

/// On the command line a preset goes by its bare name.
pub fn check_exists(name: &Path) -> Result<()> {
    let exists = name.exists() || name.to_str().and_then(Preset::find).is_some();
    ensure!(exists, "{} is neither a file nor a preset ({})", name.display(), presets::names());
    Ok(())
}

fn read_or_preset(path: &Path) -> io::Result<Vec<u8>> {
    match Preset::named_by(path) {
        Some(preset) if !path.is_file() => Ok(preset.toml.into()),
        _ => files::read_unnamed(path),
    }
}
