//! Models on the CPU, read from glTF or built in code.
//!
//! Model space is glTF's: metres, right-handed, +Y up. Matrices are lists of columns, and quaternions are x, y, z, w.
//! Parts refer to each other by their place in the [`Model`]'s lists, and an index out of range panics.

mod animation;
mod displace;
mod gltf;
mod maps;
mod material;
mod mesh;
mod node;
#[cfg(feature = "ptex")]
mod per_face;
mod pose;
mod vertex_frames;

pub use animation::{Animation, Channel, Interpolation, Property};
pub use gltf::ModelError;
pub(crate) use gltf::is_gltf;
pub use maps::{Maps, MapsError};
pub use material::{AlphaMode, Image, Material, Sampler, Texture, Wrap};
pub use mesh::{Coarser, Mesh, MorphTarget, Primitive};
pub use node::{Lens, Light, LightKind, Node, Skin, Transform};
pub use pose::{Bounds, Deformed, Pose};

/// A tree of nodes, with all that they show.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// Every parent comes before its children.
    pub nodes: Vec<Node>,
    /// What nodes draw.
    pub meshes: Vec<Mesh>,
    /// What primitives are made of.
    pub materials: Vec<Material>,
    /// What materials sample.
    pub images: Vec<Image>,
    /// The texels of a `FaceAtlas`, for materials that are [`per_face`](Material::per_face).
    pub face_atlas: Option<airlight_surface::Map<[u16; 4]>>,
    /// What bends meshes.
    pub skins: Vec<Skin>,
    /// What moves nodes.
    pub animations: Vec<Animation>,
    /// What the file holds that was left out or only approximated, as sentences for its user.
    pub warnings: Vec<String>,
}

impl Model {
    /// The triangles drawn, counting every instance, at the finest level of detail.
    pub fn triangles(&self) -> u64 {
        let of_mesh = |mesh: &Mesh| mesh.primitives.iter().map(|primitive| primitive.indices.len() as u64 / 3).sum();
        let per_mesh: Vec<u64> = self.meshes.iter().map(of_mesh).collect();
        self.nodes.iter().filter_map(|node| Some(per_mesh[node.mesh?] * node.instances.len().max(1) as u64)).sum()
    }
}
