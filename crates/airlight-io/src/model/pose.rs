//! Where the nodes and vertices of a model are at one moment.

use super::{Mesh, Model, Primitive, Property};
use glam::{Mat3, Mat4, Vec3, Vec4};

/// A model at one moment. Each list has an entry for every node.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Through all of a node's parents.
    pub model_from_node: Vec<[[f32; 4]; 4]>,
    /// The weights of a node's morph targets.
    pub weights: Vec<Vec<f32>>,
}

/// A primitive's vertices after morphing and skinning, in the space that [`Pose::model_from_vertices`] leads from.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Deformed {
    /// One for each of the primitive's.
    pub positions: Vec<[f32; 3]>,
    /// One for each of the primitive's.
    pub normals: Vec<[f32; 3]>,
    /// One for each of the primitive's.
    pub tangents: Vec<[f32; 4]>,
}

/// A box along the axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// Its least corner.
    pub min: [f32; 3],
    /// Its greatest corner.
    pub max: [f32; 3],
}

impl Model {
    /// The model with each listed animation at its time in seconds. Later ones win, and none gives the rest pose.
    pub fn pose(&self, playing: &[(usize, f32)]) -> Pose {
        let mut transforms: Vec<_> = self.nodes.iter().map(|node| node.transform).collect();
        let mut weights: Vec<_> = self.nodes.iter().map(|node| node.weights.clone()).collect();
        for &(animation, time_s) in playing {
            for channel in &self.animations[animation].channels {
                let transform = &mut transforms[channel.node];
                let value: &mut [f32] = match channel.property {
                    Property::Translation => &mut transform.translation,
                    Property::Rotation => &mut transform.rotation,
                    Property::Scale => &mut transform.scale,
                    Property::Weights => &mut weights[channel.node],
                };
                channel.sample(time_s, value);
            }
        }
        let mut model_from_node: Vec<[[f32; 4]; 4]> = Vec::with_capacity(self.nodes.len());
        for (node, transform) in self.nodes.iter().zip(transforms) {
            let parent = node.parent.map_or(Mat4::IDENTITY, |at| Mat4::from_cols_array_2d(&model_from_node[at]));
            model_from_node.push((parent * transform.mat4()).to_cols_array_2d());
        }
        Pose { model_from_node, weights }
    }
}

impl Pose {
    /// Places a node's mesh, once it is deformed. Joints lead straight to the model's space, so for a skinned node this
    /// is the identity. Each instance's matrix multiplies it from the right.
    pub fn model_from_vertices(&self, model: &Model, node: usize) -> [[f32; 4]; 4] {
        if model.nodes[node].skin.is_some() { Mat4::IDENTITY.to_cols_array_2d() } else { self.model_from_node[node] }
    }

    /// For each joint of a skin, the matrix from the mesh at rest to the model's space.
    pub fn joint_matrices(&self, model: &Model, skin: usize) -> Vec<[[f32; 4]; 4]> {
        let (skin, matrix) = (&model.skins[skin], Mat4::from_cols_array_2d);
        let joints = skin.joints.iter().zip(&skin.joint_from_mesh);
        joints.map(|(&joint, bind)| (matrix(&self.model_from_node[joint]) * matrix(bind)).to_cols_array_2d()).collect()
    }

    /// One of the primitives that `node` draws, morphed and skinned. `None` if it has neither targets nor a skin.
    pub fn deform(&self, model: &Model, node: usize, primitive: &Primitive) -> Option<Deformed> {
        let skin = model.nodes[node].skin.filter(|_| !primitive.joints.is_empty());
        if skin.is_none() && primitive.targets.is_empty() {
            return None;
        }
        let (mut positions, mut normals) = (primitive.positions.clone(), primitive.normals.clone());
        let mut tangents = primitive.tangents.clone();
        for (target, &weight) in primitive.targets.iter().zip(&self.weights[node]).filter(|(_, weight)| **weight != 0.0)
        {
            add_scaled(&mut positions, &target.positions, weight);
            add_scaled(&mut normals, &target.normals, weight);
            add_scaled(&mut tangents, &target.tangents, weight);
        }
        let joints = skin.map(|skin| self.joint_matrices(model, skin));
        for (vertex, (position, normal)) in positions.iter_mut().zip(&mut normals).enumerate() {
            let matrix = joints.as_ref().map_or(Mat4::IDENTITY, |joints| {
                let shares = primitive.joints[vertex].into_iter().zip(primitive.weights[vertex]);
                shares.map(|(joint, share)| Mat4::from_cols_array_2d(&joints[usize::from(joint)]) * share).sum()
            });
            *position = matrix.transform_point3((*position).into()).into();
            *normal = transform_normal(Mat3::from_mat4(matrix), (*normal).into()).into();
            if let Some(tangent) = tangents.get_mut(vertex) {
                let along = matrix.transform_vector3(Vec4::from(*tangent).truncate()).normalize_or(Vec3::X);
                *tangent = along.extend(tangent[3]).into();
            }
        }
        Some(Deformed { positions, normals, tangents })
    }

    /// The box around every vertex that is drawn, in the model's space. `None` if nothing is.
    ///
    /// It is exact up to 2^28 vertices, counting instances. Further instances add their mesh's own box.
    pub fn bounds(&self, model: &Model) -> Option<Bounds> {
        let mut exact_vertices_left = 1_usize << 28;
        let mut whole = None;
        let box_of = |positions: &[[f32; 3]]| Bounds::around(positions.iter().copied()).map(Bounds::corners);
        let boxes_of = |mesh: &Mesh| mesh.primitives.iter().map(|primitive| box_of(&primitive.positions)).collect();
        let rigid_boxes: Vec<Vec<_>> = model.meshes.iter().map(boxes_of).collect();
        for (index, node) in model.nodes.iter().enumerate() {
            let model_from_vertices = Mat4::from_cols_array_2d(&self.model_from_vertices(model, index));
            let primitives =
                node.mesh.iter().flat_map(|&mesh| model.meshes[mesh].primitives.iter().zip(&rigid_boxes[mesh]));
            for (primitive, &rigid_box) in primitives {
                let deformed = self.deform(model, index, primitive);
                let positions = deformed.as_ref().map_or(&primitive.positions, |deformed| &deformed.positions);
                let Some(corners) = (if deformed.is_some() { box_of(positions) } else { rigid_box }) else { continue };
                let instances = node.instances.iter().map(|instance| model_from_vertices * instance.mat4());
                for matrix in instances.chain(node.instances.is_empty().then_some(model_from_vertices)) {
                    exact_vertices_left = exact_vertices_left.saturating_sub(positions.len());
                    let points = if exact_vertices_left > 0 { &positions[..] } else { &corners[..] };
                    let moved = points.iter().map(|&point| matrix.transform_point3(point.into()).into());
                    whole = Bounds::around(whole.iter().flat_map(|Bounds { min, max }| [*min, *max]).chain(moved));
                }
            }
        }
        whole
    }
}

impl Bounds {
    /// `None` if there are no points.
    pub fn around(points: impl IntoIterator<Item = [f32; 3]>) -> Option<Self> {
        let boxes = points.into_iter().map(|point| (Vec3::from(point), Vec3::from(point)));
        let (min, max) = boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Self { min: min.into(), max: max.into() })
    }

    /// All eight.
    pub fn corners(self) -> [[f32; 3]; 8] {
        let side = |corner: usize, axis: usize| if corner >> axis & 1 == 0 { self.min[axis] } else { self.max[axis] };
        std::array::from_fn(|corner| [0, 1, 2].map(|axis| side(corner, axis)))
    }
}

fn add_scaled<const N: usize>(values: &mut [[f32; N]], changes: &[[f32; 3]], weight: f32) {
    for (value, change) in values.iter_mut().zip(changes) {
        value.iter_mut().zip(change).for_each(|(value, change)| *value += weight * change);
    }
}

/// By the cofactors, which unlike the inverse exist for a joint that is scaled to nothing.
fn transform_normal(matrix: Mat3, normal: Vec3) -> Vec3 {
    let (x, y, z) = (matrix.x_axis, matrix.y_axis, matrix.z_axis);
    (Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * normal * matrix.determinant().signum()).normalize_or(Vec3::Y)
}
