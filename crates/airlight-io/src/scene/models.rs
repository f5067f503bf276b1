//! The `[[model]]` tables of a scene.

use super::{
    error::{Fault, all_within, require},
    key::Key,
    pose::{level_from_view, level_from_world},
};
use crate::model::Model;
use airlight::Space;
use glam::{DMat3, DMat4, DVec3};
use serde::{Deserialize, Serialize};
use std::{collections::HashSet, fmt, path::PathBuf, sync::Arc};

/// A model, placed in a scene.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelSettings {
    /// For overrides, as in `model.NAME.yaw=90`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// A `.gltf`, a `.glb` or a `.ptx`, relative to the scene file. With maps it may be empty, for a level square of 1 m.
    pub path: PathBuf,
    /// The `.obj` that a Ptex file was painted on. By default the mesh within that file, or else the one of its name.
    pub mesh: Option<PathBuf>,
    /// Replaces the colour of all its materials.
    pub color_map: Option<PathBuf>,
    /// Replaces their normal maps. Its green points up.
    pub normal_map: Option<PathBuf>,
    /// Displaces its surface, in texel widths.
    pub height_map: Option<PathBuf>,
    /// Multiplies those heights.
    pub displacement: f32,
    /// How often these maps repeat within its UVs' unit square.
    pub repeat: f32,
    /// How far snow lies by the model's own up at rest (1), and not by the world's (0). By default 1 unless it has a
    /// pitch or a roll.
    pub holds_snow: Option<f32>,
    /// Where the model's origin goes, in the scene's axes and units.
    pub position: [f64; 3],
    /// Whether the height of `position` counts from the ground below it. Whoever draws the ground adds that.
    pub on_ground: bool,
    /// Whether it rides the water that is above or below `position`, with its own y = 0 at the waterline.
    pub float: bool,
    /// Whether, as it floats, the water carries it away.
    pub drift: bool,
    /// Degrees clockwise seen from above, after `roll` and `pitch`.
    pub yaw: f64,
    /// Degrees by which its north end, the model's -Z, rises.
    pub pitch: f64,
    /// Degrees by which its east side, the model's +X, dips.
    pub roll: f64,
    /// Along the model's own axes. A scene may give one number for all three.
    #[serde(deserialize_with = "super::decode::one_or_each")]
    #[cfg_attr(feature = "schema", schemars(transform = super::schema::or_one_number))]
    pub scale: [f64; 3],
    /// What plays.
    pub animation: Choice,
    /// Seconds of animation in each second of the scene.
    pub animation_speed: f64,
    /// The animation's own time at the scene's time 0.
    pub animation_time: f64,
    /// Whether an animation starts again at its end, or holds.
    pub animation_loop: bool,
    /// Which of the model's cameras is the scene's.
    pub camera: Choice,
    /// Multiplies the model's lights.
    pub lights: f32,
    /// Multiplies what its materials emit.
    pub emission: f32,
    /// Whether its point and spot lights cast shadows.
    pub light_shadows: bool,
    /// Whether it casts its shadows, on surfaces and in fog, without being drawn.
    pub shadow_only: bool,
    /// What `path` holds.
    #[serde(skip)]
    pub model: ModelHandle,
}

/// One of a model's animations or cameras.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected true, false, a name, or a number from 0")]
#[non_exhaustive]
pub enum Choice {
    /// `false` is none. `true` is the first camera, or each animation that moves nothing which an earlier one does.
    Any(bool),
    /// Counted from 0.
    Index(usize),
    /// By its name.
    Name(String),
}

/// A model that has been read, or none. Two are equal if they share it.
#[derive(Clone, Default)]
pub struct ModelHandle(Option<Arc<Model>>);

impl ModelHandle {
    /// Every scene from one [`SceneFile`](super::SceneFile) has the same model for the same path.
    pub fn get(&self) -> Option<&Arc<Model>> {
        self.0.as_ref()
    }
}

impl From<Arc<Model>> for ModelHandle {
    fn from(model: Arc<Model>) -> Self {
        Self(Some(model))
    }
}

impl PartialEq for ModelHandle {
    fn eq(&self, other: &Self) -> bool {
        self.get().map(Arc::as_ptr) == other.get().map(Arc::as_ptr)
    }
}

impl fmt::Debug for ModelHandle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("ModelHandle").field(&self.get().map(Arc::as_ptr)).finish()
    }
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            name: String::new(),
            path: PathBuf::new(),
            mesh: None,
            color_map: None,
            normal_map: None,
            height_map: None,
            displacement: 1.0,
            repeat: 1.0,
            holds_snow: None,
            position: [0.0; 3],
            on_ground: false,
            float: false,
            drift: false,
            yaw: 0.0,
            pitch: 0.0,
            roll: 0.0,
            scale: [1.0; 3],
            animation: Choice::Any(true),
            animation_speed: 1.0,
            animation_time: 0.0,
            animation_loop: true,
            camera: Choice::Any(false),
            lights: 1.0,
            emission: 1.0,
            light_shadows: false,
            shadow_only: false,
            model: ModelHandle::default(),
        }
    }
}

impl ModelSettings {
    /// The most that a scene may have.
    pub const MAX: usize = 4096;

    /// The columns of the matrix to metres east, up and south of `space.origin`. A model is in metres and stands
    /// upright, whatever the scene's unit and up axis.
    pub fn level_from_model(&self, space: &Space) -> [[f64; 4]; 4] {
        let offset_m = (DVec3::from(self.position) - DVec3::from(space.origin)) * space.metres_per_unit;
        let axes = level_from_view(self.yaw, self.pitch, self.roll) * DMat3::from_diagonal(self.scale.into());
        (DMat4::from_translation(level_from_world(space) * offset_m) * DMat4::from_mat3(axes)).to_cols_array_2d()
    }

    /// The animations that play at the scene's `time_s`, each with its own time, for [`Model::pose`].
    pub fn playing(&self, model: &Model, time_s: f64) -> Vec<(usize, f32)> {
        let chosen = match self.animation {
            Choice::Any(true) => compatible_animations(model),
            _ => self.animation.find(model.animations.iter().map(|animation| &*animation.name)).into_iter().collect(),
        };
        // Those that play together stay in step, so they repeat when the longest ends.
        let period_s = chosen.iter().map(|&index| f64::from(model.animations[index].duration_s())).fold(0.0, f64::max);
        let own_s = self.animation_time + self.animation_speed * time_s;
        let repeats = self.animation_loop && period_s > 0.0 && own_s != period_s;
        let own_s = if repeats { own_s.rem_euclid(period_s) } else { own_s };
        chosen.into_iter().map(|index| (index, own_s as f32)).collect()
    }

    pub(super) fn maps(&self) -> [Option<&PathBuf>; 3] {
        [&self.color_map, &self.normal_map, &self.height_map].map(Option::as_ref)
    }

    pub(super) fn validate(&self, index: usize) -> Result<(), Fault> {
        let key = |field: &str| format!("model.{index}.{field}");
        if self.path.as_os_str().is_empty() && (self.maps() == [None; 3] || self.mesh.is_some()) {
            return Err(Fault::bad_value(
                Key::new(&key("path")),
                "is missing; it must name a .gltf or a .glb, or a .ptx",
            ));
        }
        let is_scale = self.scale.iter().all(|scale| (1e-6..=1e6).contains(&scale.abs()));
        require(is_scale, &key("scale"), self.scale, "from 1e-6 to 1e6, or the negative of that")?;
        all_within(
            &key(""),
            &[
                ("position", &self.position, -1e12..=1e12),
                ("yaw", &[self.yaw], -1e6..=1e6),
                ("pitch", &[self.pitch], -1e6..=1e6),
                ("roll", &[self.roll], -1e6..=1e6),
                ("animation_speed", &[self.animation_speed], -1e3..=1e3),
                ("animation_time", &[self.animation_time], -1e9..=1e9),
                ("displacement", &[self.displacement.into()], -1e4..=1e4),
                ("repeat", &[self.repeat.into()], 0.0625..=1e4),
                ("holds_snow", self.holds_snow.map(f64::from).as_slice(), 0.0..=1.0),
                ("lights", &[self.lights.into()], 0.0..=1e9),
                ("emission", &[self.emission.into()], 0.0..=1e9),
            ],
        )
    }
}

impl Choice {
    fn find<'a>(&self, mut names: impl Iterator<Item = &'a str>) -> Option<usize> {
        match self {
            Self::Any(wanted) => names.next().filter(|_| *wanted).map(|_| 0),
            Self::Index(index) => names.nth(*index).map(|_| *index),
            Self::Name(wanted) => names.position(|name| name == wanted),
        }
    }

    /// The place among `names`, or a fault at `key` that lists them.
    pub(super) fn require(&self, names: &[&str], key: Key) -> Result<usize, Fault> {
        self.find(names.iter().copied()).ok_or_else(|| {
            let label = |(index, name): (usize, &&str)| format!("{index} {name:?}");
            let mut list: Vec<_> = names.iter().enumerate().take(40).map(label).collect();
            list.extend(names.is_empty().then(|| "none".into()));
            let given = toml::Value::try_from(self).map_or(String::new(), |value| value.to_string());
            Fault::bad_value(key, format!("is {given}, but the model has {}", list.join(", ")))
        })
    }
}

/// Blender writes one animation for each object that moves, while a character's clips all move the same joints.
fn compatible_animations(model: &Model) -> Vec<usize> {
    let mut moved = HashSet::new();
    let is_compatible = |&index: &usize| {
        let targets = || model.animations[index].channels.iter().map(|channel| (channel.node, channel.property));
        let is_free = targets().all(|target| !moved.contains(&target));
        moved.extend(targets().filter(|_| is_free));
        is_free
    };
    (0..model.animations.len()).filter(is_compatible).collect()
}
