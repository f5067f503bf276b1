//! Builds scenery on a thread of its own, so that the weather goes on while mountains are eroded.

use crate::watcher::Reader;
use airlight_io::{HeightMap, Scene, TerrainSettings};
use airlight_stage::{Scenery, Terrain};
use std::{
    error::Error,
    path::Path,
    sync::Arc,
    thread::{self, JoinHandle},
};

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Default)]
pub struct Builder {
    /// The last that was built without a fault.
    pub scenery: Scenery,
    pub problem: Option<String>,
    job: Option<JoinHandle<Outcome<Scenery>>>,
    is_terrain_stale: bool,
    /// After a failure, nothing is built until the scene is edited.
    may_retry: bool,
}

impl Builder {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn scene_was_edited(&mut self) {
        self.may_retry = true;
    }

    pub fn files_have_changed(&mut self) {
        self.is_terrain_stale = true;
    }

    /// Takes in a job that has ended, and says whether there was one.
    pub fn collect(&mut self) -> bool {
        let Some(job) = self.job.take_if(|job| job.is_finished()) else { return false };
        self.accept(job.join().unwrap_or_else(|_| Err("the scenery could not be built".into())));
        true
    }

    /// Moves toward the scenery of `scene`, whose files are in `folder`.
    pub fn follow(&mut self, scene: &Arc<Scene>, folder: &Path, reader: &Reader) {
        if self.is_busy() || (self.problem.is_some() && !self.may_retry) {
            return;
        }
        self.may_retry = false;
        let has_map = scene.terrain.as_ref().is_some_and(|terrain| terrain.path.is_some());
        let is_stale = self.is_terrain_stale && has_map;
        self.is_terrain_stale = false;
        let base = if is_stale { self.scenery.without_terrain() } else { self.scenery.clone() };
        let is_slow = base.is_slow_to_update(scene);
        let (scene, folder, reader) = (scene.clone(), folder.to_owned(), reader.clone());
        let build = move || base.updated(&scene, |settings| terrain(settings, &folder, &reader));
        match is_slow {
            true => (self.job, self.problem) = (Some(thread::spawn(build)), None),
            false => self.accept(build()),
        }
    }

    fn accept(&mut self, outcome: Outcome<Scenery>) {
        match outcome {
            Ok(scenery) => (self.scenery, self.problem) = (scenery, None),
            Err(error) => self.problem = Some(error.to_string()),
        }
    }
}

fn terrain(settings: &TerrainSettings, folder: &Path, reader: &Reader) -> Outcome<Terrain> {
    let Some(path) = settings.path.as_ref().map(|path| folder.join(path)) else {
        return Ok(Terrain::procedural(settings)?);
    };
    let refusal = |reason: &dyn Error| format!("`terrain.path`: {}: {reason}", path.display());
    let bytes = reader.read(&path).map_err(|error| refusal(&error))?;
    let map = HeightMap::read(&path, &bytes).map_err(|error| refusal(&error))?;
    Ok(Terrain::from_height_map(&map, settings)?)
}
