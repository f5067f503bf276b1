//! Scene files: an [`Environment`]'s tables at the top level, with a camera, a place, scenery and post settings.
//!
//! A file stays a TOML tree until a time is asked for. Keyframes, overrides and alternative forms are all resolved on
//! that tree, so they work for every key, and the settings types see only plain values.

mod alternatives;
mod blend;
mod camera;
mod decode;
mod drift;
mod error;
mod frost;
mod instant;
mod key;
mod keyframes;
mod linked;
mod links;
mod model_files;
mod model_source;
mod models;
mod nesting;
mod overrides;
mod pose;
mod scatter;
#[cfg(feature = "schema")]
mod schema;
mod stage;
mod trails;

pub use camera::{CameraProjection, CameraSettings, SensorFit};
pub use error::{Origin, Problem, SceneError};
pub use instant::{TimeError, unix_seconds};
pub use models::{Choice, ModelHandle, ModelSettings};
pub use scatter::{AreaShape, PropKind, ScatterSettings};
#[cfg(feature = "schema")]
pub use schema::scene_schema;
pub use stage::{AntiAliasing, Culling, Look, ShadowFilter, StageSettings};

use crate::TerrainSettings;
use airlight::{Environment, PostSettings, Quality};
use alternatives::Alternatives;
use blend::{Blend, Target};
use decode::decode;
use error::{Fault, require};
use key::{Key, line_at};
use linked::Shelf;
use links::{Link, Naming};
use overrides::Override;
use serde::{Serialize, de::DeserializeOwned};
use std::{io, path::Path, sync::Arc};
use toml::{
    Value,
    de::{DeTable, DeValue},
};

/// The newest version of the scene format, and the one that this crate reads.
pub const SCENE_VERSION: i64 = 1;
const MAX_SCENE_BYTES: usize = 16 << 20;
/// For a path as Windows shows it.
const PATH_ADVICE: &str = "; write a path with / in place of \\";
/// These may be slow to work out, and have no bearing on how clouds drift.
const LOCAL_LISTS: [&str; 4] = ["volume", "light", "exclusion", "wake"];

/// A scene at one moment, with every value checked.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Scene {
    /// The `[camera]` table.
    pub camera: CameraSettings,
    /// The air, the fog, the clouds, the water and the lights.
    #[serde(flatten)]
    pub environment: Environment,
    /// The `[terrain]` table, if there is one.
    #[doc(hidden)]
    pub terrain: Option<TerrainSettings>,
    /// The `[[model]]` tables.
    #[serde(rename = "model", skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub models: Vec<ModelSettings>,
    /// The `[[scatter]]` tables.
    #[serde(rename = "scatter", skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub scatters: Vec<ScatterSettings>,
    /// The `[stage]` table.
    #[doc(hidden)]
    pub stage: StageSettings,
    /// The `[post]` table, if there is one.
    pub post: Option<PostSettings>,
    /// The `[quality]` table.
    pub quality: Quality,
    #[serde(skip)]
    sources: Vec<Naming>,
}

impl Scene {
    /// A scene file that gives this moment, with the defaults written out.
    pub fn to_toml(&self) -> Option<String> {
        let text = toml::to_string(self).ok()?;
        if self.sources.is_empty() {
            return Some(text);
        }
        // Through text, so that an f32 keeps its short spelling.
        let mut tree = Value::Table(toml::from_str(&text).ok()?);
        Naming::put_back(&self.sources, &self.environment, &mut tree).ok()?;
        toml::to_string(&tree).ok()
    }
}

/// A parsed scene file with its overrides, which gives a [`Scene`] for any time.
///
/// ```
/// let mut file = airlight_io::SceneFile::parse("dawn.toml", b"sun.elevation = { keys = [[0, -2], [10, 8]] }")?;
/// file.set("fog.visibility=800")?;
/// assert_eq!(file.at(5.0)?.environment.sun.elevation, 3.0);
/// # Ok::<(), airlight_io::SceneError>(())
/// ```
#[derive(Debug, Clone)]
pub struct SceneFile {
    name: String,
    text: String,
    tree: Value,
    /// Made once, since a still may need the scene at many moments between each two keys.
    keyframe_check: Result<(), Fault>,
    overrides: Vec<Override>,
    shelf: Shelf,
    target: Target,
}

/// Whether a scene is wanted with the files that it names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Files {
    /// No files, and none of the [`LOCAL_LISTS`] either.
    Skip,
    /// Those of the environment, but no models.
    Weather,
    Read,
}

impl SceneFile {
    /// Parses UTF-8 TOML of up to 16 MiB. Errors call the file by `name`. Keys are checked by [`at`](Self::at).
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, SceneError> {
        let syntax = |offset: Option<usize>, reason: &str| SceneError {
            origin: Origin::File { name: name.into(), line: offset.map(|offset| line_at(bytes, offset)) },
            problem: Problem::Syntax(reason.trim().into()),
        };
        if bytes.len() > MAX_SCENE_BYTES {
            return Err(syntax(None, &format!("its size is past the limit of {} MiB", MAX_SCENE_BYTES >> 20)));
        }
        let text = str::from_utf8(bytes).map_err(|error| syntax(Some(error.valid_up_to()), "save it as UTF-8 text"))?;
        let not_toml = |error: toml::de::Error| {
            let offset = error.span().map(|span| span.start);
            let line = offset.and_then(|offset| text.lines().nth(line_at(bytes, offset) - 1));
            let advice = if line.is_some_and(|line| line.contains('\\')) { PATH_ADVICE } else { "" };
            syntax(offset, &format!("{}{advice}", error.message().trim()))
        };
        let root = DeValue::Table(DeTable::parse(text).map_err(not_toml)?.into_inner());
        if let Some(offset) = nesting::offset_past_limit(root) {
            return Err(syntax(Some(offset), &nesting::too_deep()));
        }
        let table = toml::from_str(text).map_err(not_toml)?;
        Ok(Self {
            name: name.into(),
            text: text.into(),
            keyframe_check: keyframes::check_entries(&table, &Key::default()),
            tree: Value::Table(table),
            overrides: Vec::new(),
            shelf: Shelf::default(),
            target: Target::default(),
        })
    }

    /// Lets the scene use the grids, images, height maps, shaders, models and scenes that it names, relative to `folder`. Each is
    /// read when it is first needed, and every later [`Scene`] has the same handle.
    #[must_use]
    pub fn with_files(
        self,
        folder: &Path,
        read: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self { shelf: Shelf::new(folder.into(), Arc::new(read)), ..self }
    }

    /// The scene with new text and no overrides. It keeps its name, its folder and the files that it has read.
    #[doc(hidden)]
    pub fn edited(&self, bytes: &[u8]) -> Result<Self, SceneError> {
        Ok(Self { shelf: self.shelf.clone(), target: self.target.clone(), ..Self::parse(&self.name, bytes)? })
    }

    /// Overrides a key, given as `fog.albedo[2]=0.9`. It wins over another form of the same setting in the file.
    pub fn set(&mut self, assignment: &str) -> Result<(), SceneError> {
        let refused =
            |reason| SceneError { origin: Origin::Override(assignment.into()), problem: Problem::Syntax(reason) };
        self.overrides.push(Override::set(assignment).map_err(refused)?);
        Ok(())
    }

    /// Removes a key or a table, which the scene must have.
    pub fn unset(&mut self, key: &str) {
        self.overrides.push(Override::unset(key));
    }

    /// Whether anything has keyframes, or may have by way of `[blend]`, or frost builds and melts.
    pub fn is_animated(&self) -> bool {
        let mut values = self.overrides.iter().filter_map(|change| change.value.as_ref()).chain([&self.tree]);
        self.gives("blend") || self.gives("frost.temperature") || values.any(keyframes::any_within)
    }

    /// Whether the file or an override gives a dotted key, or anything within it.
    pub fn gives(&self, key: &str) -> bool {
        let key = Key::new(key);
        let overridden = self.overrides.iter().rfind(|change| change.key.steps().starts_with(key.steps()));
        overridden.map_or_else(|| key.is_in(&self.tree), |change| change.value.is_some())
    }

    /// The scene at `time_s` seconds.
    pub fn at(&self, time_s: f64) -> Result<Scene, SceneError> {
        let mut scene = self.resolve(time_s, Files::Read)?;
        self.advance_frost(&mut scene, time_s)?;
        Ok(scene)
    }

    /// Where the value of a dotted key was written.
    pub fn origin(&self, key: &str) -> Origin {
        self.origin_of(&Key::new(key))
    }

    fn override_of(&self, key: &Key) -> Option<&Override> {
        let by_name = key.by_name(&self.tree).unwrap_or_else(|| key.clone());
        self.overrides.iter().rfind(|change| change.key.overlaps(key) || change.key.overlaps(&by_name))
    }

    fn origin_of(&self, key: &Key) -> Origin {
        match self.override_of(key) {
            Some(change) => Origin::Override(change.text.clone()),
            None => Origin::File { name: self.name.clone(), line: key.line_in(&self.text) },
        }
    }

    fn resolve(&self, time_s: f64, files: Files) -> Result<Scene, SceneError> {
        self.build(time_s, files)
            .map_err(|fault| SceneError { origin: self.origin_of(&fault.key), problem: fault.problem })
    }

    /// What the file and the overrides give within a table at the top level.
    fn values_of(&self, table: &str) -> impl Iterator<Item = &Value> {
        let changes =
            self.overrides.iter().filter(move |change| change.key.steps().first().is_some_and(|step| step == table));
        changes.filter_map(|change| change.value.as_ref()).chain(self.tree.get(table))
    }

    /// The time of every keyframe within those tables.
    fn key_times(&self, tables: &[&str]) -> Vec<f64> {
        let mut times_s = Vec::new();
        let values = tables.iter().flat_map(|table| self.values_of(table));
        values.for_each(|value| keyframes::collect_times(value, &mut times_s));
        times_s
    }

    /// The wanted tables with their overrides, as they are at `time_s`.
    fn tree_at(&self, time_s: f64, is_wanted: impl Fn(&str) -> bool) -> Result<Value, Fault> {
        let tables = self.tree.as_table().into_iter().flatten().filter(|(name, _)| is_wanted(name));
        let mut tree = keyframes::evaluate_entries(tables, time_s);
        for change in
            self.overrides.iter().filter(|change| change.key.steps().first().is_none_or(|table| is_wanted(table)))
        {
            change.apply(&mut tree, time_s)?;
        }
        Ok(tree)
    }

    fn build(&self, time_s: f64, files: Files) -> Result<Scene, Fault> {
        // A later version may have changed anything, the keyframes included.
        check_version(&self.tree)?;
        self.keyframe_check.clone()?;
        let mut tree = self.tree_at(time_s, |table| files > Files::Skip || !LOCAL_LISTS.contains(&table))?;
        check_version(&tree)?;
        overrides::remove(&mut tree, &Key::new("version"));
        let has_transform = Key::new("camera.transform").is_in(&tree);
        Alternatives { tree: &mut tree, overrides: &self.overrides }.resolve()?;

        let mut camera: CameraSettings = take(&mut tree, "camera")?.unwrap_or_default();
        let terrain: Option<TerrainSettings> = take(&mut tree, "terrain")?;
        let models: Vec<ModelSettings> = take_list(&mut tree, "model", ModelSettings::MAX)?;
        let scatters: Vec<ScatterSettings> = take_list(&mut tree, "scatter", ScatterSettings::MAX)?;
        let stage: StageSettings = take(&mut tree, "stage")?.unwrap_or_default();
        let post: Option<PostSettings> = take(&mut tree, "post")?;
        let quality: Quality = take(&mut tree, "quality")?.unwrap_or_default();
        let blend: Option<Blend> = take(&mut tree, "blend")?;
        let links = Link::take_all(&mut tree)?;
        let mut environment: Environment = decode(tree, &Key::default())?;
        camera.tilts_panorama = has_transform;

        camera.validate()?;
        environment.validate()?;
        post.as_ref().map_or(Ok(()), PostSettings::validate)?;
        terrain.as_ref().map_or(Ok(()), validate_terrain)?;
        models.iter().enumerate().try_for_each(|(index, model)| model.validate(index))?;
        ScatterSettings::validate_all(&scatters)?;
        stage.validate()?;
        quality.validate()?;
        let sources = if files >= Files::Weather { self.attach(&links, &mut environment)? } else { Vec::new() };
        self.trace_wakes(&mut environment, time_s)?;
        // A file may have placed a volume out of range, or keyframes a trail.
        environment.validate()?;
        let mut scene = Scene { camera, environment, terrain, models, scatters, stage, post, quality, sources };
        if files == Files::Read {
            self.attach_models(&mut scene, time_s)?;
        }
        blend.map_or(Ok(()), |blend| self.blend(&mut scene, &blend, time_s, files))?;
        Ok(scene)
    }
}

/// Takes the value at a dotted key out of the tree, and decodes it.
fn take<T: DeserializeOwned>(tree: &mut Value, key: &str) -> Result<Option<T>, Fault> {
    let key = Key::new(key);
    overrides::remove(tree, &key).map(|value| decode(value, &key)).transpose()
}

fn take_list<T: DeserializeOwned>(tree: &mut Value, key: &str, most: usize) -> Result<Vec<T>, Fault> {
    match take::<Vec<T>>(tree, key)?.unwrap_or_default() {
        list if list.len() <= most => Ok(list),
        list => Err(Fault::bad_value(Key::new(key), format!("has {} entries, but may have {most}", list.len()))),
    }
}

fn check_version(tree: &Value) -> Result<(), Fault> {
    match tree.get("version") {
        None | Some(Value::Integer(1..=SCENE_VERSION)) => Ok(()),
        Some(&Value::Integer(version)) if version > SCENE_VERSION => {
            Err(Fault { key: Key::new("version"), problem: Problem::NewerVersion(version) })
        }
        Some(other) => {
            Err(Fault::bad_value(Key::new("version"), format!("is {other}, but must be a whole number from 1")))
        }
    }
}

/// Other ranges depend on the renderer that draws the terrain.
fn validate_terrain(terrain: &TerrainSettings) -> Result<(), Fault> {
    let scale = terrain.vertical_scale;
    require((1e-6..=1e6).contains(&scale), "terrain.vertical_scale", scale, "from 1e-6 to 1e6")?;
    require((0.0..=1e4).contains(&terrain.erosion), "terrain.erosion", terrain.erosion, "from 0 to 1e4 hours")
}
