//! The files that one model is made from.

use super::{ModelSettings, SceneFile, error::Fault, key::Key, linked::unusable};
use crate::model::{Maps, Model};
use crate::{Format, TextureFile};
use std::path::{Path, PathBuf};

/// Paths are from the scene's folder on. Equal sources give equal models.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct ModelSource {
    path: Option<PathBuf>,
    mesh: Option<PathBuf>,
    maps: [Option<PathBuf>; 3],
    /// The bits of `displacement` and `repeat`.
    numbers: [u32; 2],
}

const MAP_KEYS: [&str; 3] = ["color_map", "normal_map", "height_map"];

impl SceneFile {
    /// `table` is the dotted key of the settings.
    pub(super) fn model_source(&self, table: &str, settings: &ModelSettings) -> ModelSource {
        let locate =
            |field: &str, path: Option<&PathBuf>| Some(self.locate(&key(table, field), &path?.to_string_lossy()));
        ModelSource {
            path: locate("path", Some(&settings.path).filter(|path| !path.as_os_str().is_empty())),
            mesh: locate("mesh", settings.mesh.as_ref()),
            maps: std::array::from_fn(|at| locate(MAP_KEYS[at], settings.maps()[at])),
            numbers: [settings.displacement, settings.repeat].map(f32::to_bits),
        }
    }

    pub(super) fn read_model(&self, table: &str, source: &ModelSource) -> Result<Model, Fault> {
        let mut model = match &source.path {
            Some(path) => self.read_shape(table, path, source.mesh.as_deref())?,
            None => Model::square(),
        };
        let Some(last) = source.maps.iter().rposition(Option::is_some) else { return Ok(model) };
        let read = |at: usize| {
            let (key, Some(path)) = (key(table, MAP_KEYS[at]), &source.maps[at]) else { return Ok(None) };
            TextureFile::read(&self.read_linked(&key, path)?).map(Some).map_err(|error| unusable(&key, path, error))
        };
        let [displacement, repeat] = source.numbers.map(f32::from_bits);
        let maps = Maps {
            colors: read(0)?.map(|file| file.colors()),
            normals: read(1)?.map(|file| file.codes()),
            heights: read(2)?.map(|file| file.heights().map(|height| height * displacement)),
            repeat,
        };
        let refusal = |at: usize, error: String| {
            unusable(&key(table, MAP_KEYS[at]), &source.maps[at].clone().unwrap_or_default(), error)
        };
        maps.normals
            .as_ref()
            .map_or(Ok(()), airlight_surface::check_normal_map)
            .map_err(|error| refusal(1, error.to_string()))?;
        model.apply_maps(&maps).map_err(|error| refusal(last, error.to_string()))?;
        Ok(model)
    }

    fn read_shape(&self, table: &str, path: &Path, mesh: Option<&Path>) -> Result<Model, Fault> {
        let bytes = self.read_linked(&key(table, "path"), path)?;
        if Format::of(path, &bytes) == Some(Format::Ptex) {
            return self.read_ptex(table, path, &bytes, mesh);
        }
        if mesh.is_some() {
            return Err(Fault::bad_value(key(table, "mesh"), "is only for a `path` that is a Ptex file"));
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        Model::read_gltf(&bytes, &|linked| (self.shelf.read)(&folder.join(linked)))
            .map_err(|error| unusable(&key(table, "path"), path, error))
    }

    #[cfg(feature = "ptex")]
    fn read_ptex(&self, table: &str, path: &Path, bytes: &[u8], mesh: Option<&Path>) -> Result<Model, Fault> {
        use airlight_surface::ptex::{FaceTextures, Polygons};
        let refusal = |error| unusable(&key(table, "path"), path, error);
        let textures = FaceTextures::read(bytes).map_err(refusal)?;
        let beside = path.with_extension("obj");
        let obj = match (mesh, textures.polygons()) {
            (None, Some(polygons)) => return Model::from_ptex(&textures, polygons).map_err(refusal),
            (Some(mesh), _) => self.read_linked(&key(table, "mesh"), mesh)?,
            (None, None) => (self.shelf.read)(&beside).map_err(|error| {
                let reason = format!(
                    "it holds no mesh, and {} cannot be read ({error}); name an OBJ file with `mesh`",
                    beside.display()
                );
                unusable(&key(table, "path"), path, reason)
            })?,
        };
        let polygons =
            Polygons::read_obj(&obj).map_err(|error| unusable(&key(table, "mesh"), mesh.unwrap_or(&beside), error))?;
        Model::from_ptex(&textures, &polygons).map_err(refusal)
    }

    #[cfg(not(feature = "ptex"))]
    fn read_ptex(&self, table: &str, path: &Path, _: &[u8], _: Option<&Path>) -> Result<Model, Fault> {
        Err(unusable(&key(table, "path"), path, "it is a Ptex file, which needs the cargo feature `ptex`"))
    }
}

fn key(table: &str, field: &str) -> Key {
    Key::new(&format!("{table}.{field}"))
}
