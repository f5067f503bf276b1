//! Nodes, with the meshes, instances, lights and cameras that hang on them.

use super::{
    data::Data,
    error::{Budget, Result, broken, entry},
    json::{self, Whole},
    materials::Materials,
    motion, primitives,
    tree::Tree,
};
use crate::model::{Lens, Light, LightKind, Mesh, Model, Node, Transform, animation::unit_quaternion};
use glam::{Mat3, Mat4, Quat, Vec3};
use std::{
    collections::HashMap,
    f32::consts::{FRAC_PI_2, FRAC_PI_4, PI},
};

/// What a node needs to know of its mesh.
#[derive(Clone, Copy)]
struct MeshFacts {
    place: usize,
    vertices: usize,
    targets: usize,
    last_joint: Option<u16>,
}

struct Builder<'a> {
    data: &'a Data<'a>,
    tree: &'a Tree,
    model: Model,
    materials: Materials,
    meshes: HashMap<usize, MeshFacts>,
    skins: HashMap<usize, usize>,
    objects: Budget,
    borrowed_names: Budget,
}

/// The model, but for its animations.
pub(super) fn read(data: &Data, tree: &Tree) -> Result<Model> {
    let objects = Budget::new(1 << 24, "16 million primitives, counting instances");
    let borrowed_names = Budget::new(1 << 26, "64 MiB of cameras' names");
    let (model, materials) = (Model::default(), Materials::new());
    let mut builder = Builder {
        data,
        tree,
        model,
        materials,
        meshes: HashMap::new(),
        skins: HashMap::new(),
        objects,
        borrowed_names,
    };
    for &index in &tree.order {
        let node = builder.node(index)?;
        builder.model.nodes.push(node);
    }
    let model = Model { materials: builder.materials.list, images: builder.materials.images.list, ..builder.model };
    match model.pose(&[]).model_from_node.iter().position(|matrix| !Mat4::from_cols_array_2d(matrix).is_finite()) {
        Some(place) => Err(broken(format!("nodes[{}]", tree.order[place]), "its transform is not finite")),
        None => Ok(model),
    }
}

impl Builder<'_> {
    fn node(&mut self, index: usize) -> Result<Node> {
        let (root, tree, part) = (self.data.root, self.tree, &format!("nodes[{index}]"));
        let json = &root.nodes[index];
        let mut node = Node {
            name: json.name.clone().unwrap_or_default(),
            parent: tree.parents[index].map(|parent| tree.place(parent, part)).transpose()?,
            transform: self.transform(json),
            ..Node::default()
        };
        if let Some(Whole(index)) = json.camera.filter(|_| tree.in_scene[index]) {
            let camera = entry(&root.cameras, "cameras", index, part)?;
            node.camera = Some(lens(camera, index)?);
            if node.name.is_empty() {
                node.name = camera.name.clone().unwrap_or_default();
                self.borrowed_names.spend(node.name.len(), 1, part)?;
            }
        }
        if !tree.in_scene[index] || tree.hidden[index] {
            return Ok(node);
        }
        if let Some(Whole(index)) = json.extensions.punctual.light {
            node.light = Some(light(entry(&root.extensions.punctual.lights, "lights", index, part)?, index)?);
        }
        if let Some(Whole(mesh)) = json.mesh {
            self.dress(&mut node, json, mesh, part)?;
        }
        Ok(node)
    }

    /// Gives a node its mesh, with all that places and bends it.
    fn dress(&mut self, node: &mut Node, json: &json::Node, mesh: usize, part: &str) -> Result<()> {
        let facts = self.mesh(mesh, part)?;
        let primitives = self.model.meshes[facts.place].primitives.len();
        node.instances = self.instances(&json.extensions.instancing.attributes, part)?;
        self.objects.spend(primitives, node.instances.len().max(1), part)?;
        node.mesh = (primitives > 0).then_some(facts.place);

        self.data.geometry.spend(facts.targets, 4, part)?;
        let weights = json.weights.as_ref().unwrap_or(&self.data.root.meshes[mesh].weights);
        node.weights =
            (0..facts.targets).map(|at| weights.get(at).map_or(0.0, |weight| weight.clamp(-1e6, 1e6))).collect();
        if let Some((Whole(skin), last_joint)) = json.skin.zip(facts.last_joint) {
            if !self.skins.contains_key(&skin) {
                self.skins.insert(skin, self.model.skins.len());
                self.model.skins.push(motion::skin(self.data, self.tree, skin, part)?);
            }
            node.skin = Some(self.skins[&skin]);
            let joints = self.model.skins[self.skins[&skin]].joints.len();
            if usize::from(last_joint) >= joints {
                return Err(broken(
                    part,
                    format!("meshes[{mesh}] uses joint {last_joint}, but skins[{skin}] has {joints}"),
                ));
            }
            self.data.geometry.spend(joints, 64 * primitives, part)?;
        }
        // Each node that bends a mesh has its own copy of the vertices, and goes over it once for each target.
        let bends = node.skin.is_some() || facts.targets > 0;
        self.data.geometry.spend(facts.vertices, if bends { 40 + facts.targets } else { 0 }, part)
    }

    fn mesh(&mut self, index: usize, user: &str) -> Result<MeshFacts> {
        if let Some(&facts) = self.meshes.get(&index) {
            return Ok(facts);
        }
        let json = entry(&self.data.root.meshes, "meshes", index, user)?;
        let mut list = Vec::new();
        for (at, primitive) in json.primitives.iter().enumerate() {
            let part = format!("meshes[{index}].primitives[{at}]");
            list.extend(primitives::read(self.data, primitive, &part, &mut self.materials)?);
        }
        let facts = MeshFacts {
            place: self.model.meshes.len(),
            vertices: list.iter().map(|primitive| primitive.positions.len()).sum(),
            targets: list.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0),
            last_joint: list.iter().flat_map(|primitive| primitive.joints.as_flattened()).copied().max(),
        };
        self.model.meshes.push(Mesh::new(json.name.as_deref().unwrap_or_default(), list));
        self.meshes.insert(index, facts);
        Ok(facts)
    }

    /// EXT_mesh_gpu_instancing.
    fn instances(&self, attributes: &json::Attributes, part: &str) -> Result<Vec<Transform>> {
        let accessor = |name: &str, width| {
            attributes
                .get(name)
                .map(|&index| self.data.accessor(index, &[width], &format!("{part}.{name}")))
                .transpose()
        };
        let lists = [accessor("TRANSLATION", 3)?, accessor("ROTATION", 4)?, accessor("SCALE", 3)?];
        let Some(count) = lists.iter().flatten().map(|list| list.count).max() else { return Ok(Vec::new()) };
        if count == 0 || lists.iter().flatten().any(|list| list.count != count) {
            return Err(broken(part, "the attributes of its instances must have one count, of at least 1"));
        }
        self.data.geometry.spend(count, size_of::<Transform>(), part)?;
        let mut instances = vec![Transform::default(); count];
        let setters: [fn(&mut Transform, [f32; 4]); 3] = [
            |instance, [x, y, z, _]| instance.translation = [x, y, z],
            |instance, rotation| instance.rotation = unit_quaternion(&rotation).into(),
            |instance, [x, y, z, _]| instance.scale = [x, y, z],
        ];
        for (list, set) in lists.iter().zip(setters).filter_map(|(list, set)| Some((list.as_ref()?, set))) {
            instances.iter_mut().zip(list.all()?).for_each(|(instance, value)| set(instance, value));
        }
        Ok(instances)
    }

    fn transform(&self, json: &json::Node) -> Transform {
        let Some(matrix) = json.matrix.as_deref().map(Mat4::from_cols_array).filter(|&matrix| matrix != Mat4::IDENTITY)
        else {
            let rotation = unit_quaternion(&json.rotation).into();
            return Transform { translation: json.translation, rotation, scale: json.scale.unwrap_or([1.0; 3]) };
        };
        let columns = [0, 1, 2].map(|axis| matrix.col(axis).truncate());
        let mut axes = columns.map(Vec3::normalize_or_zero);
        // An axis that is scaled to nothing has no direction of its own.
        for axis in 0..3 {
            let [next, last] = [1, 2].map(|step| axes[(axis + step) % 3]);
            if axes[axis] == Vec3::ZERO {
                axes[axis] =
                    next.cross(last).normalize_or((next + last).normalize_or(Vec3::Z).any_orthonormal_vector());
            }
        }
        if (0..3).any(|axis| axes[axis].dot(axes[(axis + 1) % 3]).abs() > 0.01) {
            self.data.warn("the shear of a node's matrix is dropped");
        }
        let mirror = axes[0].dot(axes[1].cross(axes[2])).signum();
        let rotation = Quat::from_mat3(&Mat3::from_cols(axes[0] * mirror, axes[1], axes[2]));
        let [x, y, z] = columns.map(Vec3::length);
        let rotation = unit_quaternion(&rotation.to_array()).into();
        Transform { translation: matrix.w_axis.truncate().into(), rotation, scale: [x * mirror, y, z] }
    }
}

fn lens(json: &json::Camera, index: usize) -> Result<Lens> {
    match (&json.perspective, &json.orthographic) {
        (Some(lens), _) if lens.yfov > 0.0 && lens.yfov < PI => Ok(Lens::Perspective { fov_rad: lens.yfov }),
        (None, Some(lens)) if lens.ymag.is_normal() => Ok(Lens::Orthographic { height_m: 2.0 * lens.ymag.abs() }),
        _ => Err(broken(format!("cameras[{index}]"), "it needs a yfov between 0 and pi, or a ymag that is not 0")),
    }
}

fn light(json: &json::Light, index: usize) -> Result<Light> {
    let outer_rad = json.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(1e-3, FRAC_PI_2);
    let kind = match &*json.kind {
        "point" => LightKind::Point,
        "spot" => LightKind::Spot { inner_rad: json.spot.inner_cone_angle.clamp(0.0, outer_rad), outer_rad },
        "directional" => LightKind::Directional,
        other => return Err(broken(format!("lights[{index}]"), format!("`{other}` is not a type of light"))),
    };
    let amount = |value: f32| value.clamp(0.0, 1e12);
    let (color, intensity) = (json.color.unwrap_or([1.0; 3]).map(amount), json.intensity.map_or(1.0, amount));
    Ok(Light { kind, color, intensity, range_m: json.range.filter(|&range| range > 0.0 && range.is_finite()) })
}
