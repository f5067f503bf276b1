//! Models and props flattened to one list of placed meshes, and one of lights.

use std::collections::HashMap;
use std::sync::Arc;

use airlight_io::model::{Deformed, Light, Model, Node, Pose};
use glam::{DMat3, DMat4, DVec3, Mat3, Mat4, UVec3, Vec3, Vec4};

use super::asset::{self, Asset};
use crate::cull::BoxTree;
use crate::floating::Buoyancy;
use crate::gpu::twin::twin;
use crate::props::Batch;

/// A model at one moment.
#[derive(Debug, PartialEq)]
pub(crate) struct Stance {
    pub asset: Arc<Asset>,
    pub terrain_from_model: DMat4,
    pub playing: Vec<(usize, f32)>,
    pub lights: f32,
    pub emission: f32,
    pub tint: Vec3,
    pub casting: Casting,
    pub buoyancy: Option<Buoyancy>,
    /// Along its own axes.
    pub scale: DVec3,
    pub holds_snow: f32,
}

impl Stance {
    /// Upright at the origin, with nothing playing. As `anchors.wgsl` has it, the tint is its hold.
    pub fn at_rest(&self) -> Self {
        let (terrain_from_model, tint) = (DMat4::from_scale(self.scale), Vec3::splat(self.holds_snow));
        Self {
            asset: self.asset.clone(),
            terrain_from_model,
            playing: Vec::new(),
            lights: 0.0,
            emission: 0.0,
            tint,
            ..*self
        }
    }
}

/// What a model or a scatter does about shadows.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Casting {
    pub shadow_only: bool,
    pub light_shadows: bool,
}

/// A mesh, as it is or bent.
#[derive(Debug)]
pub(crate) struct Shape {
    pub asset: Arc<Asset>,
    pub mesh: usize,
    /// The shape that takes over below so many pixels.
    pub coarser: Option<(u32, f32)>,
    /// Empty, or one for each primitive.
    pub deformed: Vec<Option<Deformed>>,
}

twin! {
    /// A position is the sum of two floats, so that it stays exact far from the origin.
    pub(crate) struct Instance in crate::models::MESH_WGSL, instance_matches_its_shader {
        /// The mesh's axes, each with a coordinate of the position's greater part.
        axes: [Vec4; 3],
        remainder_m: Vec3,
        /// Ten bits a channel, in 256ths.
        tint: u32,
    }
}

/// What the CPU needs of an instance.
#[derive(Debug)]
pub(crate) struct Item {
    pub center_m: DVec3,
    pub diameter_m: f32,
    pub shape: u32,
    pub emission: f32,
    pub is_mirrored: bool,
    pub is_shadow_only: bool,
}

#[derive(Debug)]
pub(crate) struct Lamp {
    pub position_m: DVec3,
    pub direction: Vec3,
    pub light: Light,
    pub has_shadows: bool,
    /// How much larger than its file says its model is.
    pub scale: f32,
}

#[derive(Debug)]
pub(crate) struct Cast {
    pub shapes: Vec<Shape>,
    pub instances: Vec<Instance>,
    /// One for each instance.
    pub items: Vec<Item>,
    pub lamps: Vec<Lamp>,
    pub tree: BoxTree,
    pub bounds_m: Option<[DVec3; 2]>,
    /// The box around each model.
    pub figures_m: Vec<[DVec3; 2]>,
}

#[derive(Default)]
struct Builder {
    first_shapes: HashMap<*const Asset, u32>,
    shapes: Vec<Shape>,
    instances: Vec<Instance>,
    items: Vec<Item>,
    lamps: Vec<Lamp>,
    boxes_m: Vec<[DVec3; 2]>,
    figures_m: Vec<[DVec3; 2]>,
}

/// A posed model's meshes and lights, in its own space.
#[derive(Default)]
struct Figure {
    meshes: Vec<(u32, [Vec3; 2], DMat4)>,
    lights: Vec<(Light, DMat4)>,
}

/// How many meshes and lights `model` places.
pub(super) fn parts(model: &Model) -> usize {
    let kinds = |node: &Node| usize::from(node.mesh.is_some()) + usize::from(node.light.is_some());
    model.nodes.iter().map(|node| kinds(node) * node.instances.len().max(1)).sum()
}

impl Cast {
    pub fn of_models(stances: &[Stance]) -> Self {
        let mut builder = Builder::default();
        for stance in stances {
            let mut figure = builder.figure(&stance.asset, &stance.asset.model.pose(&stance.playing));
            figure.lights.iter_mut().for_each(|(light, _)| light.intensity *= stance.lights);
            let first = builder.boxes_m.len();
            builder.place(&figure, stance.terrain_from_model, stance.tint, stance.emission, stance.casting);
            builder.figures_m.extend(around(builder.boxes_m[first..].iter().copied()));
        }
        builder.finish()
    }

    /// Without its assets.
    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.instances) + size_of_val(&*self.items) + size_of_val(&*self.lamps) + self.tree.bytes())
            as u64
    }

    pub fn of_props<'a>(batches: impl Iterator<Item = (&'a Batch, Arc<Asset>)>) -> Self {
        let mut builder = Builder::default();
        for (batch, asset) in batches {
            let figure = builder.figure(&asset, &asset.model.pose(&[]));
            for placement in &batch.placements {
                builder.place(&figure, placement.matrix(), placement.tint.into(), 1.0, batch.casting);
            }
        }
        builder.finish()
    }
}

impl Builder {
    fn figure(&mut self, asset: &Arc<Asset>, pose: &Pose) -> Figure {
        let (model, next) = (&*asset.model, self.shapes.len() as u32);
        let shape = |mesh, coarser, deformed| Shape { asset: asset.clone(), mesh, coarser, deformed };
        let first = *self.first_shapes.entry(Arc::as_ptr(asset)).or_insert_with(|| {
            let coarser = |at: usize| model.meshes[at].coarser.map(|to| (next + to.mesh as u32, to.below_pixels));
            self.shapes.extend((0..model.meshes.len()).map(|at| shape(at, coarser(at), Vec::new())));
            next
        });
        let mut figure = Figure::default();
        for (index, node) in model.nodes.iter().enumerate() {
            if let Some(light) = node.light {
                figure.lights.extend(copies(node, pose.model_from_node[index]).map(|matrix| (light, matrix)));
            }
            let Some(mesh) = node.mesh else { continue };
            let (mut id, mut bounds) = (first + mesh as u32, asset.meshes[mesh].bounds);
            let primitives = &model.meshes[mesh].primitives;
            let deformed: Vec<_> = primitives.iter().map(|primitive| pose.deform(model, index, primitive)).collect();
            if deformed.iter().any(Option::is_some) {
                let pairs = deformed.iter().zip(primitives);
                bounds = asset::bounds(
                    pairs.flat_map(|(bent, rest)| bent.as_ref().map_or(&rest.positions, |bent| &bent.positions)),
                );
                id = self.shapes.len() as u32;
                self.shapes.push(shape(mesh, None, deformed));
            }
            let matrices = copies(node, pose.model_from_vertices(model, index));
            figure.meshes.extend(matrices.filter_map(|matrix| Some((id, bounds?, matrix))));
        }
        figure
    }

    fn place(&mut self, figure: &Figure, terrain_from_model: DMat4, tint: Vec3, emission: f32, casting: Casting) {
        let tint = (256.0 * tint).round().as_uvec3().min(UVec3::splat(1023));
        for &(shape, [low, high], model_from_mesh) in &figure.meshes {
            let matrix = terrain_from_model * model_from_mesh;
            let (axes, half) = (DMat3::from_mat4(matrix), 0.5 * (high - low).as_dvec3());
            let (center_m, reach_m) = (matrix.transform_point3(low.midpoint(high).into()), axes.abs() * half);
            // Nested scales can overflow.
            if !(center_m.abs() + reach_m).cmplt(DVec3::splat(1e15)).all() {
                continue;
            }
            let diameter_m =
                2.0 * (axes * DMat3::from_diagonal(half)).to_cols_array().map(|x| x * x).iter().sum::<f64>().sqrt();
            let is_mirrored = axes.determinant() < 0.0;
            let (diameter_m, is_shadow_only) = (diameter_m as f32, casting.shadow_only);
            self.items.push(Item { center_m, diameter_m, shape, emission, is_mirrored, is_shadow_only });
            self.boxes_m.push([center_m - reach_m, center_m + reach_m]);
            let [greater_m, remainder_m] = split(matrix.w_axis.truncate());
            let axes = [0, 1, 2].map(|axis| axes.col(axis).as_vec3().extend(greater_m[axis]));
            self.instances.push(Instance { axes, remainder_m, tint: tint.x | tint.y << 10 | tint.z << 20 });
        }
        for &(light, model_from_light) in figure.lights.iter().filter(|(light, _)| light.intensity > 0.0) {
            let matrix = terrain_from_model * model_from_light;
            let direction = (-matrix.z_axis.truncate()).normalize_or(DVec3::NEG_Z).as_vec3();
            let (position_m, scale) = (matrix.w_axis.truncate(), terrain_from_model.determinant().abs().cbrt() as f32);
            self.lamps.push(Lamp { position_m, direction, light, has_shadows: casting.light_shadows, scale });
        }
    }

    fn finish(self) -> Cast {
        let Self { shapes, instances, items, lamps, boxes_m, figures_m, .. } = self;
        let (tree, bounds_m) = (BoxTree::new(&boxes_m), around(boxes_m));
        Cast { shapes, instances, items, lamps, tree, bounds_m, figures_m }
    }
}

impl Instance {
    pub fn axes(&self) -> Mat3 {
        Mat3::from_cols(self.axes[0].truncate(), self.axes[1].truncate(), self.axes[2].truncate())
    }

    pub fn position_m(&self) -> DVec3 {
        Vec3::from(self.axes.map(|axis| axis.w)).as_dvec3() + self.remainder_m.as_dvec3()
    }
}

/// `matrix` for each of a node's instances.
fn copies(node: &Node, matrix: [[f32; 4]; 4]) -> impl Iterator<Item = DMat4> {
    let wide = |matrix| Mat4::from_cols_array_2d(&matrix).as_dmat4();
    let instances = node.instances.iter().map(move |instance| wide(matrix) * wide(instance.matrix()));
    instances.chain(node.instances.is_empty().then(|| wide(matrix)))
}

/// Two floats that add up to a position.
pub(crate) fn split(position: DVec3) -> [Vec3; 2] {
    [position.as_vec3(), (position - position.as_vec3().as_dvec3()).as_vec3()]
}

pub(crate) fn around(boxes: impl IntoIterator<Item = [DVec3; 2]>) -> Option<[DVec3; 2]> {
    boxes.into_iter().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
