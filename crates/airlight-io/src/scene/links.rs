//! The keys of an environment that name files. They are taken out of the tree before the settings see it, and put back
//! when a scene is written out.

use super::{error::Fault, key::Key, overrides, take};
use airlight::{Cookie, Environment, Grid, HeightMap, LightShader};
use std::path::{Path, PathBuf};
use toml::Value;

/// A key of a scene that names a file.
pub(super) struct Link {
    pub key: Key,
    pub path: String,
    pub grid_name: Option<String>,
    pub kind: Kind,
    /// Of the volume, layer, light or water.
    pub index: usize,
    /// Whether the scene itself gives the centre of a volume or a bed, and its size.
    pub has_center: bool,
    pub has_size: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Grid,
    WeatherMap,
    Cookie,
    Shader,
    Bed,
}

/// What a file became.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Handle {
    Grid(Grid),
    Cookie(Cookie),
    Shader(LightShader),
    Heights(HeightMap),
}

/// How a scene named one of its handles.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Naming {
    pub handle: Handle,
    pub path: PathBuf,
    pub grid_name: Option<String>,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Grid, Self::WeatherMap, Self::Cookie, Self::Shader, Self::Bed];

    /// The list whose entries name such a file, and the key within an entry.
    fn place(self) -> (&'static str, &'static str) {
        match self {
            Self::Grid => ("volume", "grid"),
            Self::WeatherMap => ("cloud_layer", "weather_map.image"),
            Self::Cookie => ("light", "spot.cookie"),
            Self::Shader => ("light", "shader"),
            Self::Bed => ("water", "bed.heights"),
        }
    }

    fn key(self, index: usize) -> String {
        let (list, field) = self.place();
        format!("{list}.{index}.{field}")
    }

    /// What each entry of the list holds.
    fn handles(self, environment: &Environment) -> Vec<Option<Handle>> {
        let Environment { volumes, cloud_layers, lights, waters, .. } = environment;
        match self {
            Self::Grid => volumes.iter().map(|volume| volume.grid.clone().map(Handle::Grid)).collect(),
            Self::WeatherMap => {
                cloud_layers.iter().map(|layer| layer.weather_map.as_ref()?.image.clone().map(Handle::Grid)).collect()
            }
            Self::Cookie => {
                lights.iter().map(|light| light.spot.as_ref()?.cookie.clone().map(Handle::Cookie)).collect()
            }
            Self::Shader => lights.iter().map(|light| light.shader.clone().map(Handle::Shader)).collect(),
            Self::Bed => waters.iter().map(|water| water.bed.as_ref()?.heights.clone().map(Handle::Heights)).collect(),
        }
    }
}

impl Link {
    /// Takes every key that names a file out of the environment's tree.
    pub fn take_all(tree: &mut Value) -> Result<Vec<Self>, Fault> {
        let mut links = Vec::new();
        for kind in Kind::ALL {
            let (list, field) = kind.place();
            let field = Key::new(field);
            for index in 0..tree.get(list).and_then(Value::as_array).map_or(0, Vec::len) {
                let has = |name: &str| tree[list][index].get(name).is_some();
                if field.is_in(&tree[list][index]) {
                    let beside = |name| field.parent().child(name).is_in(&tree[list][index]);
                    let (key, has_center, has_size) = (kind.key(index), beside("center"), beside("size"));
                    let path = take(tree, &key)?.unwrap_or_default();
                    let grid_name = if kind == Kind::Grid { take(tree, &format!("{key}_name"))? } else { None };
                    links.push(Self { key: Key::new(&key), path, grid_name, kind, index, has_center, has_size });
                } else if kind == Kind::Grid && has("grid_name") {
                    let key = Key::new(&format!("{}_name", kind.key(index)));
                    return Err(Fault::bad_value(key, "needs a `grid` to choose from"));
                } else if kind == Kind::WeatherMap && has("weather_map") {
                    let key = Key::new(&kind.key(index));
                    return Err(Fault::bad_value(key, "is missing; it must name a PNG or an EXR"));
                }
            }
        }
        Ok(links)
    }
}

impl Naming {
    /// The same, as named by a scene that finds this one's scene in `folder`.
    pub fn within(self, folder: &Path) -> Self {
        Self { path: folder.join(self.path), ..self }
    }

    /// Puts back the keys that name the environment's files.
    pub fn put_back(namings: &[Self], environment: &Environment, tree: &mut Value) -> Result<(), Fault> {
        for kind in Kind::ALL {
            for (index, handle) in kind.handles(environment).into_iter().enumerate() {
                let naming = handle.and_then(|handle| namings.iter().find(|naming| naming.handle == handle));
                let Some(naming) = naming else { continue };
                let key = kind.key(index);
                overrides::insert(tree, &Key::new(&key), naming.path.display().to_string().into())?;
                if let Some(name) = &naming.grid_name {
                    overrides::insert(tree, &Key::new(&format!("{key}_name")), name.as_str().into())?;
                }
            }
        }
        Ok(())
    }
}
