//! The `[blend]` table: the way from this scene's weather to another scene's.

use super::{
    Files, Scene, SceneFile,
    error::{Fault, require},
    key::Key,
    linked::{Shelf, unusable},
};
use airlight::Environment;
use serde::Deserialize;
use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

/// The most scenes that may each blend toward the next. It also ends a chain that leads back to its start.
const MAX_CHAIN: usize = 8;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Blend {
    scene: String,
    share: f32,
}

/// The scene that a file last blended toward, and its own place in the chain.
#[derive(Debug, Clone, Default)]
pub(super) struct Target {
    depth: usize,
    opened: Arc<Mutex<Option<(PathBuf, SceneFile)>>>,
}

impl Target {
    pub fn file(&self) -> Option<SceneFile> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner).as_ref().map(|(_, file)| file.clone())
    }
}

impl SceneFile {
    pub(super) fn blend(&self, scene: &mut Scene, blend: &Blend, time_s: f64, files: Files) -> Result<(), Fault> {
        require((0.0..=1.0).contains(&blend.share), "blend.share", blend.share, "from 0 to 1")?;
        let key = Key::new("blend.scene");
        let path = self.locate(&key, &blend.scene);
        let mut opened = self.target.opened.lock().unwrap_or_else(PoisonError::into_inner);
        opened.take_if(|(known, _)| *known != path);
        let (_, target) = match &mut *opened {
            Some(target) => target,
            empty => empty.insert((path.clone(), self.open_target(&key, &path)?)),
        };
        let mut other =
            target.resolve(time_s, files.min(Files::Weather)).map_err(|error| unusable(&key, &path, error))?;

        // The camera and the terrain stay in this scene's space, so the weather must too.
        other.environment.space = scene.environment.space.clone();
        lend_water(&scene.environment, &mut other.environment);
        scene.environment = scene.environment.blend(&other.environment, blend.share);
        let folder = Path::new(&blend.scene).parent().unwrap_or(Path::new(""));
        scene.sources.extend(other.sources.into_iter().map(|source| source.within(folder)));
        Ok(())
    }

    fn open_target(&self, key: &Key, path: &Path) -> Result<Self, Fault> {
        if self.target.depth + 1 >= MAX_CHAIN {
            return Err(unusable(key, path, format!("more than {MAX_CHAIN} scenes blend in a chain; is it a loop?")));
        }
        let file = Self::parse(&path.display().to_string(), &self.read_linked(key, path)?);
        Ok(Self {
            shelf: Shelf::new(path.parent().map(Path::to_path_buf).unwrap_or_default(), self.shelf.read.clone()),
            target: Target { depth: self.target.depth + 1, ..Target::default() },
            ..file.map_err(|error| unusable(key, path, error))?
        })
    }
}

/// Weather that says nothing of water must not drain the sea. And the bed is ground, so it stays with the terrain.
fn lend_water(own: &Environment, other: &mut Environment) {
    if other.waters.is_empty() {
        (other.waters, other.wakes, other.splashes) = (own.waters.clone(), own.wakes.clone(), own.splashes.clone());
        return;
    }
    other.waters.iter_mut().for_each(|water| water.bed = None);
    let Some(shore) = own.waters.iter().find(|water| water.bed.is_some()) else { return };
    let alike = other.waters.iter_mut().find(|water| {
        water.name == shore.name && water.course.is_empty() && water.outline.is_empty() == shore.outline.is_empty()
    });
    alike.into_iter().for_each(|water| water.bed.clone_from(&shore.bed));
}
