//! A model, with what is slow to derive from it.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use airlight::OccluderMesh;
use airlight_io::model::{AlphaMode, Bounds, Image, Material, Mesh, Model, Primitive, Texture};
use glam::Vec3;
use rayon::prelude::*;

use super::cast;
use super::mips::{self, Role};

/// Two are equal only if they are the same one.
#[derive(Debug)]
pub(crate) struct Asset {
    pub model: Arc<Model>,
    /// Its meshes and lights, counting instances.
    pub parts: usize,
    /// The levels below each image that is used, for each role that it has.
    pub mips: HashMap<(usize, Role), Vec<Image>>,
    /// One for each of the model's meshes.
    pub meshes: Vec<MeshFacts>,
    rest_bounds: OnceLock<Option<[Vec3; 2]>>,
}

#[derive(Debug)]
pub(crate) struct MeshFacts {
    pub bounds: Option<[Vec3; 2]>,
    /// Of each primitive.
    pub middles: Vec<Vec3>,
    pub blocker: Option<Blocker>,
}

/// The triangles that keep out the sky's light.
#[derive(Debug)]
pub(crate) struct Blocker {
    pub mesh: OccluderMesh,
    pub triangles: usize,
    pub vertices: usize,
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Asset {
    pub fn new(model: &Arc<Model>, is_solid: bool) -> Self {
        let used = model.materials.iter().flat_map(|material| textures(material).into_iter().flatten());
        let used: HashSet<_> = used.map(|(texture, role)| (texture.image, role)).collect();
        let mips = used.into_par_iter().map(|key @ (image, role)| (key, mips::below(&model.images[image], role)));
        let middle = |primitive: &Primitive| bounds(&primitive.positions).map_or(Vec3::ZERO, |[a, b]| a.midpoint(b));
        let facts = |mesh: &Mesh| MeshFacts {
            bounds: bounds(mesh.primitives.iter().flat_map(|primitive| &primitive.positions)),
            middles: mesh.primitives.iter().map(middle).collect(),
            blocker: if is_solid { Blocker::new(model, mesh) } else { None },
        };
        let meshes = model.meshes.par_iter().map(facts).collect();
        Self {
            model: model.clone(),
            parts: cast::parts(model),
            mips: mips.collect(),
            meshes,
            rest_bounds: OnceLock::new(),
        }
    }

    /// The box around the model while nothing plays.
    pub fn rest_bounds(&self) -> Option<[Vec3; 2]> {
        *self.rest_bounds.get_or_init(|| bounds(&self.model.pose(&[]).bounds(&self.model)?.corners()))
    }
}

impl Blocker {
    /// The opaque triangles of `mesh`, if it has any. A coarser level would not do: what lay inside it would be black.
    fn new(model: &Model, mesh: &Mesh) -> Option<Self> {
        let is_opaque = |primitive: &&Primitive| model.materials[primitive.material].alpha_mode == AlphaMode::Opaque;
        let (mut positions, mut indices) = (Vec::new(), Vec::new());
        for primitive in mesh.primitives.iter().filter(is_opaque) {
            indices.extend(primitive.indices.iter().map(|index| index + positions.len() as u32));
            positions.extend(&primitive.positions);
        }
        let mesh = OccluderMesh::new(&positions, &indices).ok().filter(|_| !indices.is_empty())?;
        Some(Self { mesh, triangles: indices.len() / 3, vertices: positions.len() })
    }
}

pub(super) fn bounds<'a>(points: impl IntoIterator<Item = &'a [f32; 3]>) -> Option<[Vec3; 2]> {
    Bounds::around(points.into_iter().copied()).map(|Bounds { min, max }| [min.into(), max.into()])
}

/// In the order of `material.wgsl`.
pub(crate) fn textures(material: &Material) -> [Option<(Texture, Role)>; 5] {
    let base = match material.alpha_mode {
        AlphaMode::Mask(cutoff) => Role::Cutout((255.0 * cutoff / material.base_color[3]).ceil() as u8),
        AlphaMode::Blend => Role::Veil,
        _ => Role::Color,
    };
    [
        (material.base_color_texture, base),
        (material.metallic_roughness_texture, Role::Data),
        (material.normal_texture, Role::Data),
        (material.occlusion_texture, Role::Data),
        (material.emissive_texture, Role::Color),
    ]
    .map(|(texture, role)| Some((texture?, role)))
}
