//! Reads the files that an environment names. Each is read once, and its handle is kept, since the library uploads a
//! grid or a cookie again whenever the handle is new.

use super::{
    PATH_ADVICE, SceneFile,
    error::{Fault, Problem},
    key::{Key, line_at},
    links::{Handle, Kind, Link, Naming},
};
use crate::{GridFile, HeightMap, ImageFile, Placement, ReadError, grid::VDB_MARGIN, model::Model};
use airlight::{Cookie, Environment, Grid, LightShader, Volume};
use glam::DVec3;
use std::{
    collections::{HashMap, HashSet},
    fmt, io,
    path::{Path, PathBuf, is_separator},
    sync::{Arc, Mutex, PoisonError},
};

type ReadFile = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync;

/// How a scene reaches other files, and what it has read.
#[derive(Clone)]
pub(super) struct Shelf {
    pub folder: PathBuf,
    pub read: Arc<ReadFile>,
    pub models: Arc<Mutex<HashMap<super::model_source::ModelSource, Arc<Model>>>>,
    loaded: Arc<Mutex<HashMap<Source, Loaded>>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Source {
    path: PathBuf,
    grid_name: Option<String>,
    kind: Kind,
}

#[derive(Clone)]
struct Loaded {
    handle: Handle,
    /// Where a grid's file puts it.
    placement: Option<Placement>,
    /// The ground that a height map's file says it spans, east and north.
    span_m: Option<[f64; 2]>,
}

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

impl SceneFile {
    /// Where the path that `key` gives leads. One from an override is not relative to the scene.
    pub(super) fn locate(&self, key: &Key, path: &str) -> PathBuf {
        if self.override_of(key).is_some() { path.into() } else { self.shelf.folder.join(path) }
    }

    /// Gives the environment's volumes, layers, lights and beds what their files hold.
    pub(super) fn attach(&self, links: &[Link], environment: &mut Environment) -> Result<Vec<Naming>, Fault> {
        let source_of = |link: &Link| Source {
            path: self.locate(&link.key, &link.path),
            grid_name: link.grid_name.clone(),
            kind: link.kind,
        };
        let sources: Vec<_> = links.iter().map(source_of).collect();
        check_counts(links, &sources)?;
        let mut unnamed: HashSet<_> = sources.iter().collect();
        let mut shelf = self.shelf.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        // A keyframed path may run through more grids than memory holds.
        shelf.retain(|source, _| unnamed.contains(source));

        let mut namings = Vec::new();
        for (link, source) in links.iter().zip(&sources) {
            if !shelf.contains_key(source) {
                let held = shelf.values().map(|loaded| voxels(&loaded.handle)).sum();
                let bytes = self.read_linked(&link.key, &source.path)?;
                let loaded = source.load(&bytes, held).map_err(|error| unusable(&link.key, &source.path, error))?;
                shelf.insert(source.clone(), loaded);
            }
            let loaded = shelf[source].clone();
            if unnamed.remove(source) {
                let (path, grid_name) = ((&link.path).into(), link.grid_name.clone());
                namings.push(Naming { handle: loaded.handle.clone(), path, grid_name });
            }
            give(environment, link, loaded)?;
        }
        Ok(namings)
    }

    pub(super) fn read_linked(&self, key: &Key, path: &Path) -> Result<Vec<u8>, Fault> {
        (self.shelf.read)(path).map_err(|error| {
            // Within double quotes, `props\tree` holds a tab.
            let is_stray = |letter: char| letter.is_control() || (letter == '\\' && !is_separator(letter));
            let advice = if path.to_string_lossy().contains(is_stray) { PATH_ADVICE } else { "" };
            unusable(key, path, format!("cannot be read: {error}{advice}"))
        })
    }
}

impl Source {
    /// `held` values of other grids are in memory already.
    fn load(&self, bytes: &[u8], held: usize) -> Result<Loaded, ReadError> {
        let handle = match self.kind {
            Kind::Grid => return self.load_grid(bytes, held),
            Kind::Bed => return self.load_heights(bytes),
            Kind::WeatherMap => Handle::Grid(ImageFile::read(bytes)?.weather_map()?),
            Kind::Cookie => Handle::Cookie(ImageFile::read(bytes)?.cookie()?),
            Kind::Shader => Handle::Shader(light_shader(bytes).map_err(ReadError::Unsupported)?),
        };
        Ok(Loaded { handle, placement: None, span_m: None })
    }

    fn load_heights(&self, bytes: &[u8]) -> Result<Loaded, ReadError> {
        let map = HeightMap::read(&self.path, bytes)?;
        let size = [map.width, map.height];
        let heights = airlight::HeightMap::new(size, &map.heights_m).map_err(ReadError::unsupported)?;
        let span_m = map.spacing_m.map(|spacing_m| [0, 1].map(|axis| spacing_m[axis] * (size[axis] - 1) as f64));
        Ok(Loaded { handle: Handle::Heights(heights), placement: None, span_m })
    }

    fn load_grid(&self, bytes: &[u8], held: usize) -> Result<Loaded, ReadError> {
        let file = GridFile::open(bytes, self.grid_name.as_deref())?;
        file.check()?;
        if held + file.size().iter().product::<usize>() > Grid::MAX_VALUES {
            let limit = Grid::MAX_VALUES;
            return Err(ReadError::Unsupported(format!(
                "its size is too large beside the scene's other grids: together they may have {limit} voxels"
            )));
        }
        Ok(Loaded { handle: Handle::Grid(file.read()?), placement: file.placement(), span_m: None })
    }
}

fn light_shader(bytes: &[u8]) -> Result<LightShader, String> {
    if bytes.len() > LightShader::MAX_BYTES {
        return Err(format!("its size is past the limit of {} KiB", LightShader::MAX_BYTES >> 10));
    }
    let not_text = |offset| format!("line {} is not UTF-8; save it as UTF-8 text", line_at(bytes, offset));
    let source = str::from_utf8(bytes).map_err(|error| not_text(error.valid_up_to()))?;
    LightShader::new(source).map_err(|error| error.to_string())
}

fn voxels(handle: &Handle) -> usize {
    if let Handle::Grid(grid) = handle { grid.size().iter().product() } else { 0 }
}

/// Refuses the first link past a limit, before any file is read.
fn check_counts(links: &[Link], sources: &[Source]) -> Result<(), Fault> {
    let limits = [
        (Kind::Grid, Volume::MAX_WITH_GRIDS, "volumes with a grid"),
        (Kind::Cookie, Cookie::MAX, "different cookies"),
        (Kind::Shader, LightShader::MAX, "different shaders"),
    ];
    for (kind, limit, what) in limits {
        let mut seen = HashSet::new();
        let of_kind = links.iter().zip(sources).filter(|(link, _)| link.kind == kind);
        if let Some((link, _)) = of_kind.filter(|(_, source)| kind == Kind::Grid || seen.insert(*source)).nth(limit) {
            return Err(Fault::bad_value(
                link.key.clone(),
                format!("is one too many: a scene may have {limit} {what}"),
            ));
        }
    }
    Ok(())
}

fn give(environment: &mut Environment, link: &Link, loaded: Loaded) -> Result<(), Fault> {
    match loaded.handle {
        Handle::Grid(grid) if link.kind == Kind::WeatherMap => {
            environment.cloud_layers[link.index].weather_map.get_or_insert_default().image = Some(grid);
        }
        Handle::Grid(grid) => {
            let volume = &mut environment.volumes[link.index];
            if let Some(placement) = loaded.placement {
                volume.center = if link.has_center { volume.center } else { placement.center };
                let size_m = link.has_size.then_some(volume.size);
                shape(volume, placement, grid.size(), size_m, environment.space.metres_per_unit);
            }
            volume.grid = Some(grid);
        }
        Handle::Cookie(cookie) => environment.lights[link.index].spot.get_or_insert_default().cookie = Some(cookie),
        Handle::Shader(shader) => environment.lights[link.index].shader = Some(shader),
        Handle::Heights(heights) => {
            let bed = environment.waters[link.index].bed.get_or_insert_default();
            let reason = format!("is missing, and {} does not say how many metres it spans", link.path);
            let size_m = link.has_size.then_some(bed.size).or(loaded.span_m);
            bed.size = size_m.ok_or_else(|| Fault::bad_value(link.key.parent().child("size"), reason))?;
            bed.heights = Some(heights);
        }
    }
    Ok(())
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
