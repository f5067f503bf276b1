//! Makes a model of per-face textures and their mesh.

use super::{AlphaMode, Material, Mesh, Model, Node, Primitive};
use airlight_surface::ptex::{FaceAtlas, FaceTextures, Polygons};
use glam::Vec3;
use std::collections::HashMap;

/// What every device can hold.
const ATLAS_SIDE: usize = 8192;
/// The cosine of the angle between quads from which their edge is sharp.
const CREASE: f32 = 0.5;
/// More quads than this at a corner would take too long to compare, and are left sharp.
const MOST_AT_A_CORNER: usize = 256;

impl Model {
    /// The polygons as they are, not subdivided, in the textures' colours.
    pub fn from_ptex(textures: &FaceTextures, polygons: &Polygons) -> Result<Self, airlight_surface::Error> {
        let atlas = FaceAtlas::new(textures, polygons, ATLAS_SIDE)?;
        let normal = |quad: &[[f32; 3]; 4]| {
            let [a, b, c, d] = quad.map(Vec3::from);
            (c - a).normalize_or_zero().cross((d - b).normalize_or_zero()).normalize_or(Vec3::Y)
        };
        let mut meetings: HashMap<_, Vec<Vec3>> = HashMap::new();
        for quad in &atlas.quads {
            quad.iter().for_each(|corner| meetings.entry(corner.map(f32::to_bits)).or_default().push(normal(quad)));
        }
        let mut primitive = Primitive::default();
        for (number, quad) in (0..).zip(&atlas.quads) {
            let own = normal(quad);
            primitive.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| 4 * number + corner));
            primitive.positions.extend(quad);
            primitive.normals.extend(quad.map(|corner| {
                let meeting = &meetings[&corner.map(f32::to_bits)];
                let smooth = meeting
                    .iter()
                    .take_while(|_| meeting.len() <= MOST_AT_A_CORNER)
                    .filter(|other| other.dot(own) > CREASE);
                smooth.sum::<Vec3>().normalize_or(own).to_array()
            }));
            primitive.uvs[0].extend([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
            primitive.uvs[1].extend([[number as f32, 0.0]; 4]);
        }
        let alpha_mode = if textures.has_alpha() { AlphaMode::Blend } else { AlphaMode::Opaque };
        let dropped = atlas.dropped_levels;
        Ok(Self {
            nodes: vec![Node::with_mesh(0)],
            meshes: vec![Mesh::new("", vec![primitive])],
            materials: vec![Material {
                roughness: 0.6,
                alpha_mode,
                double_sided: true,
                per_face: true,
                ..Material::default()
            }],
            face_atlas: Some(atlas.texels),
            warnings: Vec::from_iter(
                (dropped > 0)
                    .then(|| format!("its {dropped} finest levels do not fit a texture of {ATLAS_SIDE} a side")),
            ),
            ..Self::default()
        })
    }
}
