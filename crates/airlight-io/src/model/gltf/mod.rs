//! Reads glTF 2.0.
//!
//! Only what the default scene shows is decoded. Every index is checked on the way, so the [`Model`] needs no checks.

mod accessor;
mod container;
mod data;
mod draco;
mod error;
mod glossy;
mod images;
mod json;
mod materials;
mod meshopt;
mod motion;
mod nodes;
mod primitives;
mod tree;

pub(crate) use container::is_gltf;
pub use error::ModelError;

use super::Model;
use container::Container;
use data::Data;
use std::{io, path::Path};

impl Model {
    /// Reads a `.gltf` or a `.glb`. `read` gives the files that it names, by their paths relative to it.
    ///
    /// ```
    /// # use airlight_io::model::Model;
    /// let folder = std::path::Path::new("assets");
    /// let text = br#"{ "asset": { "version": "2.0" }, "nodes": [{ "name": "empty" }] }"#;
    /// let model = Model::read_gltf(text, &|path| std::fs::read(folder.join(path)))?;
    /// assert_eq!(model.nodes[0].name, "empty");
    /// # Ok::<(), airlight_io::model::ModelError>(())
    /// ```
    pub fn read_gltf(bytes: &[u8], read: &dyn Fn(&Path) -> io::Result<Vec<u8>>) -> Result<Self, ModelError> {
        let Container { root, binary, ignored } = Container::open(bytes)?;
        let data = Data::new(&root, binary, read);
        for name in ignored {
            data.warn(match &*name {
                "KHR_materials_transmission" => format!("{name} is approximated by blending"),
                "KHR_materials_diffuse_transmission" => format!("{name} is read without its colour and textures"),
                _ => format!("{name} is ignored"),
            });
        }
        let tree = tree::Tree::new(&root)?;
        let mut model = nodes::read(&data, &tree)?;
        model.animations = motion::animations(&data, &tree, &model.nodes)?;
        model.warnings = data.into_warnings();
        Ok(model)
    }
}
