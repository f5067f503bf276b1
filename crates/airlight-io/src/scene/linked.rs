//! The files that a scene names: volume grids and weather maps. Each is read once, and its handle is kept, since the
//! library uploads a grid again whenever the handle is new.

use super::{
    SceneFile,
    error::{Fault, Problem},
    key::Key,
    overrides, take,
};
use crate::{GridFile, ImageFile, Placement, ReadError, grid::VDB_MARGIN, model::Model};
use airlight::{Environment, Grid, Volume};
use glam::DVec3;
use std::{
    collections::HashMap,
    fmt, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};
use toml::Value;

type ReadFile = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync;

/// How a scene reaches other files, and what it has read.
#[derive(Clone)]
pub(super) struct Shelf {
    pub folder: PathBuf,
    pub read: Arc<ReadFile>,
    pub models: Arc<Mutex<HashMap<PathBuf, Arc<Model>>>>,
    loaded: Arc<Mutex<Vec<(Source, Loaded)>>>,
}

/// A key of a scene that names a file.
pub(super) struct Link {
    key: Key,
    path: String,
    grid_name: Option<String>,
    role: Role,
}

/// How a scene named one of its grids, for writing the scene out again.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct GridSource {
    grid: Grid,
    path: PathBuf,
    grid_name: Option<String>,
}

#[derive(Clone, Copy)]
enum Role {
    /// With whether the scene itself gives the volume's centre and size.
    Volume {
        index: usize,
        has_center: bool,
        has_size: bool,
    },
    WeatherMap {
        index: usize,
    },
}

#[derive(PartialEq)]
struct Source {
    path: PathBuf,
    grid_name: Option<String>,
    is_image: bool,
}

type Loaded = (Grid, Option<Placement>);

impl Shelf {
    pub fn new(folder: PathBuf, read: Arc<ReadFile>) -> Self {
        Self { folder, read, models: Arc::default(), loaded: Arc::default() }
    }
}

impl Default for Shelf {
    fn default() -> Self {
        Self::new(PathBuf::new(), Arc::new(|_| Err(io::Error::other("this scene was given no way to read files"))))
    }
}

impl fmt::Debug for Shelf {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Shelf").field("folder", &self.folder).finish_non_exhaustive()
    }
}

impl Link {
    /// Takes every key that names a grid or a weather map out of the tree.
    pub fn take_all(tree: &mut Value) -> Result<Vec<Self>, Fault> {
        let count = |tree: &Value, list| tree.get(list).and_then(Value::as_array).map_or(0, Vec::len);
        let mut links = Vec::new();
        for index in 0..count(tree, "volume") {
            let (key, name_key) = (format!("volume.{index}.grid"), format!("volume.{index}.grid_name"));
            let [has_center, has_size] = ["center", "size"].map(|field| tree["volume"][index].get(field).is_some());
            let role = Role::Volume { index, has_center, has_size };
            match (take(tree, &key)?, take(tree, &name_key)?) {
                (Some(path), grid_name) => links.push(Self { key: Key::new(&key), path, grid_name, role }),
                (None, Some(_)) => return Err(Fault::bad_value(Key::new(&name_key), "needs a `grid` to choose from")),
                (None, None) => {}
            }
        }
        for index in 0..count(tree, "cloud_layer") {
            if tree["cloud_layer"][index].get("weather_map").is_some() {
                let key = format!("cloud_layer.{index}.weather_map.image");
                let missing = || Fault::bad_value(Key::new(&key), "is missing; it must name a PNG or an EXR");
                let path = take(tree, &key)?.ok_or_else(missing)?;
                links.push(Self { key: Key::new(&key), path, grid_name: None, role: Role::WeatherMap { index } });
            }
        }
        Ok(links)
    }
}

impl GridSource {
    /// The same, as named by a scene that finds this one's scene in `folder`.
    pub fn within(self, folder: &Path) -> Self {
        Self { path: folder.join(self.path), ..self }
    }

    /// Puts back the keys that name the environment's grids.
    pub fn name_all(sources: &[Self], environment: &Environment, tree: &mut Value) -> Result<(), Fault> {
        let volumes = environment.volumes.iter().map(|volume| volume.grid.as_ref());
        let maps = environment.cloud_layers.iter().map(|layer| layer.weather_map.as_ref()?.image.as_ref());
        let volumes = volumes.enumerate().map(|(index, grid)| (format!("volume.{index}.grid"), grid));
        let maps = maps.enumerate().map(|(index, grid)| (format!("cloud_layer.{index}.weather_map.image"), grid));
        for (key, grid) in volumes.chain(maps) {
            let Some(source) = sources.iter().find(|source| Some(&source.grid) == grid) else { continue };
            overrides::insert(tree, &Key::new(&key), source.path.display().to_string().into())?;
            if let Some(name) = &source.grid_name {
                overrides::insert(tree, &Key::new(&format!("{key}_name")), name.as_str().into())?;
            }
        }
        Ok(())
    }
}

impl SceneFile {
    /// Where the path that `key` gives leads. One from an override is not relative to the scene.
    pub(super) fn locate(&self, key: &Key, path: &str) -> PathBuf {
        if self.override_of(key).is_some() { path.into() } else { self.shelf.folder.join(path) }
    }

    /// Gives the environment's volumes and layers their grids.
    pub(super) fn attach(&self, links: &[Link], environment: &mut Environment) -> Result<Vec<GridSource>, Fault> {
        let source_of = |link: &Link| Source {
            path: self.locate(&link.key, &link.path),
            grid_name: link.grid_name.clone(),
            is_image: matches!(link.role, Role::WeatherMap { .. }),
        };
        let sources: Vec<_> = links.iter().map(source_of).collect();
        let mut shelf = self.shelf.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        // A keyframed path may run through more grids than memory holds.
        shelf.retain(|(source, _)| sources.contains(source));

        let mut named = Vec::new();
        for (link, source) in links.iter().zip(sources) {
            let (grid, placement) = match shelf.iter().find(|(known, _)| *known == source) {
                Some((_, loaded)) => loaded.clone(),
                None => {
                    let held = shelf.iter().map(|(_, (grid, _))| grid.size().iter().product::<usize>()).sum();
                    let bytes = self.read_linked(&link.key, &source.path)?;
                    let loaded = source.load(&bytes, held).map_err(|error| unusable(&link.key, &source.path, error))?;
                    shelf.push((source, loaded.clone()));
                    loaded
                }
            };
            named.push(GridSource { grid: grid.clone(), path: (&link.path).into(), grid_name: link.grid_name.clone() });
            match link.role {
                Role::Volume { index, has_center, has_size } => {
                    let volume = &mut environment.volumes[index];
                    if let Some(placement) = placement {
                        volume.center = if has_center { volume.center } else { placement.center };
                        let size_m = has_size.then_some(volume.size);
                        shape(volume, placement, grid.size(), size_m, environment.space.metres_per_unit);
                    }
                    volume.grid = Some(grid);
                }
                Role::WeatherMap { index } => {
                    environment.cloud_layers[index].weather_map.get_or_insert_default().image = Some(grid);
                }
            }
        }
        Ok(named)
    }

    pub(super) fn read_linked(&self, key: &Key, path: &Path) -> Result<Vec<u8>, Fault> {
        (self.shelf.read)(path).map_err(|error| unusable(key, path, format!("cannot be read: {error}")))
    }
}

impl Source {
    /// `held` values of other grids are in memory already.
    fn load(&self, bytes: &[u8], held: usize) -> Result<Loaded, ReadError> {
        if self.is_image {
            return Ok((ImageFile::read(bytes)?.weather_map()?, None));
        }
        let file = GridFile::open(bytes, self.grid_name.as_deref())?;
        file.check()?;
        if held + file.size().iter().product::<usize>() > Grid::MAX_VALUES {
            let limit = Grid::MAX_VALUES;
            return Err(ReadError::Unsupported(format!(
                "its size is too large beside the scene's other grids: together they may have {limit} voxels"
            )));
        }
        Ok((file.read()?, file.placement()))
    }
}

/// Gives a volume the edges of its file, unless it has its own. A `size_m` stretches the active voxels to it.
fn shape(volume: &mut Volume, file: Placement, voxels: [usize; 3], size_m: Option<[f64; 3]>, metres_per_unit: f64) {
    let edge = |axis: usize| {
        let (edge, voxels) = (DVec3::from(file.edges[axis]), voxels[axis] as f64);
        let with_margin = voxels / (voxels - 2.0 * VDB_MARGIN as f64);
        size_m.map_or(edge * metres_per_unit, |size_m| edge.normalize() * size_m[axis] * with_margin).to_array()
    };
    volume.edges.get_or_insert([0, 1, 2].map(edge));
}

pub(super) fn unusable(key: &Key, path: &Path, reason: impl ToString) -> Fault {
    let problem = Problem::File { key: key.to_string(), path: path.display().to_string(), reason: reason.to_string() };
    Fault { key: key.clone(), problem }
}
