//! The state that the simulation owns, and how orders and ticks change it.

use super::{Moment, Snapshot, TICK, builder::Builder};
use crate::watcher::Reader;
use airlight::Environment;
use airlight_io::{Scene, SceneError, SceneFile};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

const FADE_TICKS: u32 = 120;

/// A scene's text, and the path that the files which it names are relative to.
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

pub enum Order {
    /// Another scene, from time 0.
    Open(Source),
    /// New text for the same scene, which may have moved.
    Edit(Source),
    /// Takes the weather gradually from what it is now to what the next edit makes it.
    Fade,
    /// A file that the scene names has changed.
    Reread,
    Play(bool),
    Seek {
        time_s: f64,
    },
    /// Seconds of the scene in each real one.
    Speed(f64),
}

pub struct World {
    reader: Reader,
    /// The newest text, which may have been refused.
    source: Source,
    /// The last that was not.
    file: SceneFile,
    file_folder: PathBuf,
    /// Whether the files that it has read are out of date.
    owes_files: bool,
    refusal: Option<SceneError>,
    /// What is wrong with the keyframes at this time.
    fault: Option<SceneError>,
    /// The file at this time, with its `[blend]` and without.
    target: Arc<Scene>,
    own: Arc<Scene>,
    /// The weather that is being left, and the ticks since.
    fade: Option<(Environment, u32)>,
    builder: Builder,
    from: Moment,
    to: Moment,
    is_playing: bool,
    speed: f64,
    orders_done: u64,
}

impl Source {
    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    fn open(&self, reader: &Reader) -> Result<SceneFile, SceneError> {
        let (file, reader) =
            (SceneFile::parse(&self.path.display().to_string(), self.text.as_bytes())?, reader.clone());
        Ok(file.with_files(self.folder(), move |path| reader.read(path)))
    }
}

impl World {
    /// Paused at time 0.
    pub fn new(source: Source, reader: Reader) -> Result<Self, SceneError> {
        let file = source.open(&reader)?;
        let scene = Arc::new(file.at(0.0)?);
        let moment = Moment { scene: scene.clone(), scenery: Default::default(), time_s: 0.0, cuts: 0 };
        let mut world = Self {
            file_folder: source.folder().into(),
            reader,
            source,
            file,
            owes_files: false,
            refusal: None,
            fault: None,
            target: scene.clone(),
            own: scene,
            fade: None,
            builder: Builder::default(),
            from: moment.clone(),
            to: moment,
            is_playing: false,
            speed: 1.0,
            orders_done: 0,
        };
        world.obey([]);
        Ok(world)
    }

    /// Whether a tick would change anything.
    pub fn is_busy(&self) -> bool {
        self.is_playing || self.fade.is_some() || self.builder.is_busy()
    }

    pub fn obey(&mut self, orders: impl IntoIterator<Item = Order>) {
        // A refused text may have been waiting for another time, or for its files.
        let mut is_edited = self.refusal.is_some();
        for order in orders {
            self.orders_done += 1;
            match order {
                Order::Open(source) => {
                    (self.source, self.fade, self.owes_files) = (source, None, true);
                    self.seek(0.0);
                }
                Order::Edit(source) => {
                    self.owes_files |= source.path != self.source.path;
                    (self.source, is_edited) = (source, true);
                }
                Order::Fade => self.fade = Some((self.to.scene.environment.clone(), 0)),
                Order::Reread => self.owes_files = true,
                Order::Play(is_playing) => self.is_playing = is_playing,
                Order::Seek { time_s } => self.seek(time_s),
                Order::Speed(speed) => self.speed = speed,
            }
        }
        if is_edited || self.owes_files {
            self.refusal = self.adopt().err();
        }
        self.evaluate();
        self.compose();
        self.from = Moment { time_s: self.from.time_s, ..self.to.clone() };
    }

    pub fn tick(&mut self) {
        self.from = self.to.clone();
        let mut has_changed = self.builder.collect() || self.fade.is_some();
        self.fade = self.fade.take().map(|(from, ticks)| (from, ticks + 1)).filter(|(_, ticks)| *ticks < FADE_TICKS);
        if self.is_playing {
            self.to.time_s += self.speed * TICK.as_secs_f64();
            if self.file.is_animated() {
                has_changed |= self.evaluate();
            }
        }
        if has_changed {
            self.compose();
        }
    }

    pub fn snapshot(&self, ticked_at: Instant) -> Snapshot {
        let problem = self.refusal.as_ref().or(self.fault.as_ref()).map(ToString::to_string);
        Snapshot {
            from: self.from.clone(),
            to: self.to.clone(),
            ticked_at,
            own: self.own.clone(),
            orders_done: self.orders_done,
            problem: problem.or_else(|| self.builder.problem.clone()).map(Arc::from),
            is_playing: self.is_playing,
            is_fading: self.fade.is_some(),
            is_building: self.builder.is_busy(),
        }
    }

    fn seek(&mut self, time_s: f64) {
        (self.from.time_s, self.to.time_s) = (time_s, time_s);
        self.to.cuts += 1;
    }

    /// Makes the newest text the scene, if it is a valid one.
    fn adopt(&mut self) -> Result<(), SceneError> {
        let file = match self.owes_files {
            true => self.source.open(&self.reader)?,
            false => self.file.edited(self.source.text.as_bytes())?,
        };
        file.at(self.to.time_s)?;
        (self.file, self.file_folder) = (file, self.source.folder().into());
        self.builder.scene_was_edited();
        if std::mem::take(&mut self.owes_files) {
            self.builder.files_have_changed();
        }
        Ok(())
    }

    /// Says whether the scene is another than it was.
    fn evaluate(&mut self) -> bool {
        let scene = self.file.at(self.to.time_s);
        self.fault = scene.as_ref().err().cloned();
        let Ok(scene) = scene else { return false };
        let has_changed = scene != *self.target;
        self.target = Arc::new(scene);
        self.own = self.unblended().map_or_else(|| self.target.clone(), Arc::new);
        has_changed
    }

    fn unblended(&self) -> Option<Scene> {
        let mut file = self.file.gives("blend").then(|| self.file.clone())?;
        file.unset("blend");
        file.at(self.to.time_s).ok()
    }

    fn compose(&mut self) {
        let mut scene = Scene::clone(&self.target);
        if let Some((from, ticks)) = &self.fade {
            let share = *ticks as f32 / FADE_TICKS as f32;
            scene.environment = from.blend(&scene.environment, share * share * (3.0 - 2.0 * share));
        }
        self.to.scene = Arc::new(scene);
        self.builder.follow(&self.to.scene, &self.file_folder, &self.reader);
        self.to.scenery = self.builder.scenery.clone();
    }
}
