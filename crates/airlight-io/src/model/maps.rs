//! Puts baked maps on a model.

use super::{Image, Mesh, Model, Node, Primitive, Texture, displace};
use airlight_surface::{Map, normal_map};

/// Maps for all of a model's materials, on its first UV set.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Maps {
    /// Linear RGB.
    pub colors: Option<Map<[f32; 3]>>,
    /// A normal map's codes, with green up. Without them, a material that has none gets those of `heights`.
    pub normals: Option<Map<[f32; 3]>>,
    /// In texel widths. The meshes are divided and moved by them.
    pub heights: Option<Map<f32>>,
    /// How often the maps repeat within the UVs' unit square.
    pub repeat: f32,
}

/// Why maps cannot be put on a model.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MapsError {
    /// There is nothing to place them by.
    #[error("the model has no UVs to lay maps by")]
    NoUvs,
    /// A height cannot be drawn.
    #[error("the heights hold NaN or infinity")]
    BadHeight,
}

impl Default for Maps {
    fn default() -> Self {
        Self { colors: None, normals: None, heights: None, repeat: 1.0 }
    }
}

impl Model {
    /// A level, grey square of 1 m about the origin. The top of a map is its north side.
    pub fn square() -> Self {
        let corners = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
        let primitive = Primitive {
            indices: vec![0, 1, 2, 0, 2, 3],
            positions: corners.map(|[u, v]| [u - 0.5, 0.0, v - 0.5]).into(),
            normals: vec![[0.0, 1.0, 0.0]; 4],
            uvs: [corners.into(), Vec::new()],
            ..Primitive::default()
        };
        let material = super::Material { base_color: [0.3, 0.3, 0.3, 1.0], roughness: 0.75, ..Default::default() };
        let (nodes, meshes) = (vec![Node::with_mesh(0)], vec![Mesh::new("", vec![primitive])]);
        Self { nodes, meshes, materials: vec![material], ..Self::default() }
    }

    /// Replaces those of its maps that `maps` has.
    pub fn apply_maps(&mut self, maps: &Maps) -> Result<(), MapsError> {
        let has_uvs =
            |primitive: &Primitive| !primitive.uvs[0].is_empty() && !self.materials[primitive.material].per_face;
        if !self.meshes.iter().flat_map(|mesh| &mesh.primitives).any(has_uvs) {
            return Err(MapsError::NoUvs);
        }
        if maps.heights.iter().flat_map(Map::texels).any(|height| !height.is_finite()) {
            return Err(MapsError::BadHeight);
        }
        let mut add = |image: Image| {
            self.images.push(image);
            let image_from_uv = [[maps.repeat, 0.0], [0.0, maps.repeat], [0.0; 2]];
            Texture { image_from_uv, ..Texture::new(self.images.len() - 1) }
        };
        let colors = maps.colors.as_ref().map(|colors| add(Image::from_colors(colors)));
        let derived = maps.heights.as_ref().filter(|_| maps.normals.is_none()).map(|heights| normal_map(heights, true));
        let normals = maps.normals.as_ref().or(derived.as_ref());
        let normals = normals.map(|normals| add(Image::from_normals(normals, maps.heights.as_ref())));
        for material in &mut self.materials {
            if colors.is_some() {
                (material.base_color_texture, material.base_color) = (colors, [1.0, 1.0, 1.0, material.base_color[3]]);
            }
            if normals.is_some() && (maps.normals.is_some() || material.normal_texture.is_none()) {
                (material.normal_texture, material.has_relief) = (normals, maps.heights.is_some());
            }
        }
        for primitive in self.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            if normals.is_some() && primitive.tangents.is_empty() {
                primitive.make_tangents(0);
            }
        }
        maps.heights.iter().for_each(|heights| displace::all(&mut self.meshes, heights, maps.repeat));
        Ok(())
    }
}
