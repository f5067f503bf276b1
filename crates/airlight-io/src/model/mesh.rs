//! Triangles and what their vertices carry.

/// What one node draws.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// May be empty.
    pub name: String,
    /// One for each material.
    pub primitives: Vec<Primitive>,
    /// What to draw instead from afar. That mesh may have a coarser one in turn, or be empty.
    pub coarser: Option<Coarser>,
}

/// The next level of detail.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Coarser {
    /// Its place in [`Model::meshes`](super::Model::meshes).
    pub mesh: usize,
    /// It takes over once the sphere around the finest mesh spans fewer pixels than this, from edge to edge.
    pub below_pixels: f32,
}

/// Triangles of one material. A list of vertex data is empty or as long as `positions`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Primitive {
    /// Three for each triangle, anticlockwise seen from its front.
    pub indices: Vec<u32>,
    /// In the node's space.
    pub positions: Vec<[f32; 3]>,
    /// Of unit length, and always present.
    pub normals: Vec<[f32; 3]>,
    /// Present if the material has a normal map. The map's green points along `w * cross(normal, xyz)`.
    pub tangents: Vec<[f32; 4]>,
    /// Two sets, with (0, 0) at the top left of an image. A missing set counts as zero.
    pub uvs: [Vec<[f32; 2]>; 2],
    /// Linear RGBA that multiplies the base colour.
    pub colors: Vec<[f32; 4]>,
    /// Places in the [`Skin::joints`](super::Skin::joints) of the node that draws this.
    pub joints: Vec<[u16; 4]>,
    /// The share of each of `joints`. They sum to 1.
    pub weights: Vec<[f32; 4]>,
    /// Shapes that the node's weights blend in, before skinning.
    pub targets: Vec<MorphTarget>,
    /// Its place in [`Model::materials`](super::Model::materials).
    pub material: usize,
}

/// What is added to each vertex at a weight of 1. A list is empty or as long as the primitive's.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// Added to positions.
    pub positions: Vec<[f32; 3]>,
    /// Added to normals.
    pub normals: Vec<[f32; 3]>,
    /// Added to tangents.
    pub tangents: Vec<[f32; 3]>,
}

impl Mesh {
    /// A mesh with one level of detail.
    pub fn new(name: &str, primitives: Vec<Primitive>) -> Self {
        Self { name: name.into(), primitives, coarser: None }
    }

    /// See [`Coarser`].
    #[must_use]
    pub fn with_coarser(self, mesh: usize, below_pixels: f32) -> Self {
        Self { coarser: Some(Coarser { mesh, below_pixels }), ..self }
    }
}
