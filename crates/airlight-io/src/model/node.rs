//! The nodes of a model, and what hangs on them besides meshes.

use glam::{Mat4, Quat};

/// A place in a model.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// May be empty.
    pub name: String,
    /// An earlier node.
    pub parent: Option<usize>,
    /// From this node's space to its parent's, at rest.
    pub transform: Transform,
    /// Its place in [`Model::meshes`](super::Model::meshes). Where the whole transform mirrors, fronts are clockwise.
    pub mesh: Option<usize>,
    /// Its place in [`Model::skins`](super::Model::skins).
    pub skin: Option<usize>,
    /// The weight of each of the mesh's morph targets, at rest.
    pub weights: Vec<f32>,
    /// Unless this is empty, the mesh and the light appear once at each of these, which lead to the node's space.
    pub instances: Vec<Transform>,
    /// At the node's origin, shining along its -Z.
    pub light: Option<Light>,
    /// A camera at the node's origin, looking along its -Z with +Y up.
    pub camera: Option<Lens>,
}

/// Scales, then rotates, then moves.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    /// In metres.
    pub translation: [f32; 3],
    /// A unit quaternion.
    pub rotation: [f32; 4],
    /// Along each axis. Negative values mirror.
    pub scale: [f32; 3],
}

/// The joints that bend a mesh.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// Places in [`Model::nodes`](super::Model::nodes).
    pub joints: Vec<usize>,
    /// The inverse bind matrix of each joint.
    pub joint_from_mesh: Vec<[[f32; 4]; 4]>,
}

/// A light of no size. The scale of its node changes none of this.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Where it shines.
    pub kind: LightKind,
    /// Linear RGB, which multiplies `intensity`.
    pub color: [f32; 3],
    /// In candela, or for a directional light in lux.
    pub intensity: f32,
    /// Where it has faded to nothing, if anywhere.
    pub range_m: Option<f32>,
}

/// Where a light shines.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// Everywhere.
    Point,
    /// Into a cone.
    Spot {
        /// The angle from the axis at which it starts to fade.
        inner_rad: f32,
        /// The angle from the axis at which it has faded.
        outer_rad: f32,
    },
    /// In parallel rays.
    Directional,
}

/// What a model's camera sees.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Lens {
    /// A pinhole.
    Perspective {
        /// The vertical field of view.
        fov_rad: f32,
    },
    /// Parallel rays.
    Orthographic {
        /// From the bottom of the view to its top.
        height_m: f32,
    },
}

impl Node {
    /// Draws `mesh` at the model's origin.
    pub fn with_mesh(mesh: usize) -> Self {
        Self { mesh: Some(mesh), ..Self::default() }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }
}

impl Transform {
    /// Only moves.
    pub fn at(translation: [f32; 3]) -> Self {
        Self { translation, ..Self::default() }
    }

    /// The same as a matrix.
    pub fn matrix(&self) -> [[f32; 4]; 4] {
        self.mat4().to_cols_array_2d()
    }

    pub(super) fn mat4(&self) -> Mat4 {
        let rotation = Quat::from_array(self.rotation);
        Mat4::from_scale_rotation_translation(self.scale.into(), rotation, self.translation.into())
    }
}

impl Light {
    /// A light with no end to its range.
    pub fn new(kind: LightKind, color: [f32; 3], intensity: f32) -> Self {
        Self { kind, color, intensity, range_m: None }
    }
}
