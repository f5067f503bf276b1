//! Scene files as assets.

use crate::{Airlight, Weather, weather::Complaint};
use airlight_io::{Preset, SceneFile};
use bevy::asset::{AssetLoader, LoadContext, io::Reader};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// Bevy draws the geometry, so the files that these tables name are not wanted.
const SCENERY: [&str; 3] = ["terrain", "model", "scatter"];

/// The weather of a scene file, with the grids, images and other scenes that it names. Its camera, scenery and post
/// settings are left out.
#[derive(Asset, TypePath, Debug, Clone)]
pub struct WeatherFile(SceneFile);

impl WeatherFile {
    /// One of the built-in scenes that `airlight presets` lists.
    pub fn preset(name: &str) -> Option<Self> {
        let preset = Preset::find(name)?;
        SceneFile::parse(preset.name, preset.toml.as_bytes()).ok().map(Self::without_scenery)
    }

    fn without_scenery(mut file: SceneFile) -> Self {
        for table in SCENERY {
            if file.gives(table) {
                file.unset(table);
            }
        }
        Self(file)
    }
}

/// Replaces the [`Weather`] with a file's whenever that loads or changes, and in every frame if it has keyframes.
#[derive(Resource, Reflect, Debug, Clone, Default, PartialEq)]
#[reflect(Resource, Default, Clone)]
pub struct WeatherSource(pub Handle<WeatherFile>);

pub(crate) fn plugin(app: &mut App) {
    if app.is_plugin_added::<AssetPlugin>() {
        app.init_asset::<WeatherFile>().register_asset_loader(Loader).register_type::<WeatherSource>();
        app.add_systems(PreUpdate, follow_source.run_if(resource_exists::<WeatherSource>));
    }
}

fn follow_source(
    source: Res<WeatherSource>,
    files: Res<Assets<WeatherFile>>,
    mut changes: MessageReader<AssetEvent<WeatherFile>>,
    time: Res<Time>,
    mut weather: ResMut<Weather>,
    cameras: Query<&mut Airlight>,
    mut complaint: Local<Complaint>,
) {
    let is_news = |change: &&AssetEvent<_>| change.is_added(&source.0) || change.is_modified(&source.0);
    let is_new = changes.read().filter(is_news).count() > 0 || source.is_changed();
    let Some(WeatherFile(file)) = files.get(&source.0).filter(|file| is_new || file.0.is_animated()) else { return };
    if let Some(scene) = complaint.unless_ok(file.at(time.elapsed_secs_f64())) {
        weather.0 = scene.environment;
        // Or the light of the last weather would linger in thick fog for some frames.
        cameras.into_iter().filter(|_| is_new).for_each(|mut camera| camera.reset = true);
    }
}

#[derive(TypePath)]
struct Loader;

/// A scene reads its files at once and Bevy does so in its own time, so the scene is tried until none is wanting.
#[derive(Default)]
struct Linked {
    read: HashMap<PathBuf, Result<Vec<u8>, String>>,
    wanted: Option<PathBuf>,
}

impl AssetLoader for Loader {
    type Asset = WeatherFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<WeatherFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let linked = Arc::new(Mutex::new(Linked::default()));
        let shared = linked.clone();
        let read = move |path: &Path| {
            let mut linked = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let found = linked.read.get(path).cloned();
            linked.wanted = found.is_none().then(|| path.to_owned());
            found.unwrap_or_else(|| Err("it was not in use at time 0".into())).map_err(io::Error::other)
        };
        let file = SceneFile::parse(&context.path().to_string(), &bytes)?.with_files(Path::new(""), read);
        let file = WeatherFile::without_scenery(file);
        loop {
            let Err(error) = file.0.at(0.0) else { return Ok(file) };
            let wanted = linked.lock().unwrap_or_else(PoisonError::into_inner).wanted.take().ok_or(error)?;
            let bytes = read_linked(&wanted, context).await;
            linked.lock().unwrap_or_else(PoisonError::into_inner).read.insert(wanted, bytes);
        }
    }

    fn extensions(&self) -> &[&str] {
        &["airlight.toml"]
    }
}

/// A scene may blend toward a preset, but a file of that name wins.
async fn read_linked(path: &Path, context: &mut LoadContext<'_>) -> Result<Vec<u8>, String> {
    let asset = context.path().resolve_embed(&bevy::asset::AssetPath::from_path(path));
    let outcome = context.read_asset_bytes(asset).await;
    outcome.or_else(|error| Preset::named_by(path).map(|preset| preset.toml.into()).ok_or_else(|| error.to_string()))
}
