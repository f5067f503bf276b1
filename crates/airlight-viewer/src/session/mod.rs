//! One open scene, apart from any window: its document, its file and its simulation, kept in step.

mod additions;
#[cfg(test)]
pub mod tests;

pub use additions::FileKind;

use crate::{
    Error, Host, controls,
    document::Document,
    host::{path_from, preset_at},
    simulation::{Order, Simulation, Source, World},
    watcher::{Reader, Watcher},
};
use airlight::Environment;
use airlight_io::SceneFile;
use std::path::{Path, PathBuf};

/// What a scene is called until it is saved.
const UNTITLED: &str = "untitled";

pub struct Session {
    pub document: Document,
    pub simulation: Simulation,
    /// Whether the view should move to take in what was just added.
    pub wants_framing: bool,
    reader: Reader,
    origin: Origin,
    /// The text that the simulation was last given.
    sent: String,
    /// Why the file, as it now is, cannot be taken in.
    disk_problem: Option<String>,
}

/// Where the document came from, or was last saved.
struct Origin {
    path: PathBuf,
    /// The file as it was last read or written; `None` for a preset or a new scene.
    bytes: Option<Vec<u8>>,
    text: String,
}

impl Origin {
    fn read(path: &Path, reader: &Reader) -> Result<(Self, Document), Error> {
        let bytes = reader.read(path).map_err(|reason| Error::Read { path: path.into(), reason })?;
        let document = Document::parse(&path.display().to_string(), &bytes)?;
        let bytes = preset_at(path).is_none().then_some(bytes);
        Ok((Self { path: path.into(), bytes, text: document.text().into() }, document))
    }
}

impl Session {
    /// `path` is a scene, a preset, or a file to put in a new scene. `wake` is called when there is news.
    pub fn start(path: &Path, host: Host, wake: impl Fn() + Clone + Send + 'static) -> Result<Self, Error> {
        let reader = Reader { host, watcher: Watcher::start(wake.clone()) };
        let kind = FileKind::of(path).unwrap_or(FileKind::Scene);
        let (origin, mut document) = match kind {
            FileKind::Scene => Origin::read(path, &reader)?,
            _ => (Origin { path: UNTITLED.into(), bytes: None, text: String::new() }, Document::parse(UNTITLED, b"")?),
        };
        if kind != FileKind::Scene {
            additions::add(&mut document, kind, &path_from(Path::new(""), path), None);
            document.forget_history();
        }
        let sent = document.text().to_owned();
        let world = World::new(Source { path: origin.path.clone(), text: sent.clone() }, reader.clone())?;
        Ok(Self {
            simulation: Simulation::start(world, wake),
            wants_framing: kind != FileKind::Scene,
            origin: Origin { text: sent.clone(), ..origin },
            document,
            reader,
            sent,
            disk_problem: None,
        })
    }

    pub fn path(&self) -> &Path {
        &self.origin.path
    }

    pub fn folder(&self) -> &Path {
        self.path().parent().unwrap_or(Path::new(""))
    }

    pub fn has_file(&self) -> bool {
        self.origin.bytes.is_some()
    }

    pub fn is_modified(&self) -> bool {
        self.document.text() != self.origin.text
    }

    /// Whether anything would change as time passes.
    pub fn has_motion(&self) -> bool {
        let (scene, text) = (&self.simulation.snapshot().to.scene, self.document.text().as_bytes());
        let mut models = scene.models.iter().filter_map(|settings| settings.model.get());
        let Environment { cloud_layers, clouds, volumes, lights, emitters, precipitation, lightning, waters, .. } =
            &scene.environment;
        !(cloud_layers.is_empty() && clouds.is_empty() && emitters.is_empty() && lightning.is_empty())
            || precipitation.is_some()
            || !waters.is_empty()
            || volumes.iter().any(|volume| volume.noise > 0.0 && volume.wind != [0.0; 3])
            || lights.iter().any(|light| light.shader.is_some())
            || models.any(|model| !model.animations.is_empty())
            || SceneFile::parse(UNTITLED, text).is_ok_and(|file| file.is_animated())
    }

    /// Why the picture is of an earlier state.
    pub fn problem(&self) -> Option<&str> {
        self.disk_problem.as_deref().or(self.simulation.snapshot().problem.as_deref())
    }

    /// Takes in the newest snapshot and whatever has changed on disk, and says so if that was the scene.
    pub fn receive(&mut self) -> Option<String> {
        self.simulation.update();
        let changed = self.reader.watcher.take_changed();
        if changed.iter().any(|path| path != self.path()) {
            self.simulation.send(Order::Reread);
        }
        (self.has_file() && changed.iter().any(|path| path == self.path())).then(|| self.reload())?
    }

    /// Hands the document to the simulation, if it has been edited.
    pub fn publish(&mut self) {
        if self.sent != self.document.text() {
            self.send(Order::Edit);
        }
    }

    fn send(&mut self, order: fn(Source) -> Order) {
        self.sent = self.document.text().into();
        self.simulation.send(order(Source { path: self.origin.path.clone(), text: self.sent.clone() }));
    }

    fn reload(&mut self) -> Option<String> {
        let outcome = Origin::read(self.path(), &self.reader);
        self.disk_problem = outcome.as_ref().err().map(ToString::to_string);
        let (origin, document) = outcome.ok().filter(|(origin, _)| origin.bytes != self.origin.bytes)?;
        let hint = if self.is_modified() { ". Undo brings back your unsaved changes" } else { "" };
        self.origin = origin;
        self.document.reload(document);
        self.publish();
        Some(format!("Reloaded {}{hint}", self.path().display()))
    }

    /// Leaves this scene for a scene file or a preset.
    pub fn open(&mut self, path: &Path) -> Result<(), Error> {
        (self.origin, self.document) = Origin::read(path, &self.reader)?;
        self.reader.watcher.forget_all_but(path);
        self.disk_problem = None;
        self.send(Order::Open);
        Ok(())
    }

    /// Adds a model, a terrain or a volume. A model is stood on the ground at `spot`, if there is one.
    pub fn add(&mut self, path: &Path, kind: FileKind, spot: Option<[f64; 3]>) -> Result<(), Error> {
        path.metadata().map_err(|reason| Error::Read { path: path.into(), reason })?;
        let name = path_from(self.folder(), path);
        additions::add(&mut self.document, kind, &name, spot);
        self.wants_framing = true;
        self.publish();
        Ok(())
    }

    /// Fades to a preset's weather, and writes that into the document.
    pub fn take_weather(&mut self, preset: &airlight_io::Preset) -> Result<(), Error> {
        additions::take_weather(&mut self.document, &Document::parse(preset.name, preset.toml.as_bytes())?);
        self.simulation.send(Order::Fade);
        self.publish();
        Ok(())
    }

    /// Writes the scene's own file, unless that holds changes which the viewer has not taken in.
    pub fn save(&mut self) -> Result<(), Error> {
        let path = self.origin.path.clone();
        if (self.reader.host.read)(&path).is_ok_and(|bytes| Some(bytes) != self.origin.bytes) {
            return Err(Error::ChangedOnDisk(path));
        }
        self.save_as(&path)
    }

    /// In another folder, the files that the scene names are named from there.
    pub fn save_as(&mut self, path: &Path) -> Result<(), Error> {
        let (old_folder, new_folder) = (self.folder(), path.parent().unwrap_or(Path::new("")));
        let mut moved = Document::parse(UNTITLED, &self.document.to_bytes())?;
        if path_from(old_folder, &new_folder.join(UNTITLED)) != UNTITLED {
            let mut changes = Vec::new();
            for key in controls::file_keys(&moved) {
                let frames = (0..moved.count(&format!("{key}.keys"))).map(|index| format!("{key}.keys.{index}.1"));
                for key in frames.chain([key.clone()]) {
                    let name = moved.get(&key).and_then(toml::Value::as_str).map(Path::new);
                    let file = name.filter(|name| name.is_relative()).map(|name| old_folder.join(name));
                    if let Some(file) = file.filter(|file| preset_at(file).is_none()) {
                        changes.push((key, path_from(new_folder, &file).into()));
                    }
                }
            }
            moved.replace_values(&changes);
        }
        let bytes = moved.to_bytes();
        (self.reader.host.replace)(path, &bytes).map_err(Error::Write)?;
        let has_moved = path != self.path();
        self.origin = Origin { path: path.into(), bytes: Some(bytes), text: moved.text().into() };
        self.disk_problem = None;
        if moved.text() != self.document.text() {
            // Earlier steps name their files from the old folder, so they are left behind.
            moved.forget_history();
            self.document = moved;
        }
        if has_moved {
            self.reader.watcher.forget_all_but(path);
            self.reader.watcher.watch(path);
            self.send(Order::Edit);
        }
        Ok(())
    }

    pub fn save_picture(&self, png: &[u8]) -> Result<PathBuf, Error> {
        self.save_beside("png", png)
    }

    /// Writes a copy with the unsaved changes, if there are any, and leaves the scene's own file alone.
    pub fn rescue(&self) -> Result<Option<PathBuf>, Error> {
        self.is_modified().then(|| self.save_beside("toml", &self.document.to_bytes())).transpose()
    }

    /// Writes `NAME-001.EXTENSION` beside the scene, or the first such name that is free.
    fn save_beside(&self, extension: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        let stem = self.path().file_stem().unwrap_or_default().to_string_lossy();
        let mut paths = (1u32..).map(|number| self.folder().join(format!("{stem}-{number:03}.{extension}")));
        let path = paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        (self.reader.host.replace)(&path, bytes).map_err(Error::Write).map(|()| path)
    }
}
