//! Puts a prop together from faces, blocks and tubes, one level of detail after another.

use std::f32::consts::TAU;

use airlight_io::model::{Light, Mesh, Model, Node, Primitive, Transform};
use glam::{Affine3A, Quat, Vec2, Vec3};

use super::surface::Surface;

/// A surface, and the linear colour that multiplies it.
pub(super) type Finish = (Surface, Vec3);

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub color: Vec3,
}

pub(super) struct Kit {
    pub model: Model,
    /// From the space that shapes are given in to the prop's. It neither scales nor mirrors.
    pub frame: Affine3A,
    /// Darkens what is added, by its place in the prop.
    pub weathering: Box<dyn Fn(Vec3) -> f32>,
    surfaces: Vec<Surface>,
    /// Those of the mesh in hand.
    primitives: Vec<Primitive>,
}

impl Kit {
    pub fn new() -> Self {
        let (frame, weathering) = (Affine3A::IDENTITY, Box::new(|_| 1.0));
        Self { model: Model::default(), frame, weathering, surfaces: Vec::new(), primitives: Vec::new() }
    }

    /// A prop with a level for each of `least_pixels`, where the next takes over, and then a last one.
    pub fn levels(least_pixels: &[f32], mut build: impl FnMut(&mut Self, usize)) -> Model {
        let mut kit = Self::new();
        for level in 0..=least_pixels.len() {
            build(&mut kit, level);
            let mesh = kit.take_mesh();
            kit.model.meshes.push(match least_pixels.get(level) {
                Some(&pixels) => mesh.with_coarser(level + 1, pixels),
                None => mesh,
            });
        }
        kit.model.nodes.push(Node::with_mesh(0));
        kit.model
    }

    /// All that was added since the last mesh.
    pub fn take_mesh(&mut self) -> Mesh {
        let is_bumpy = |primitive: &&mut Primitive| self.model.materials[primitive.material].normal_texture.is_some();
        self.primitives.iter_mut().filter(is_bumpy).for_each(|primitive| primitive.make_tangents(0));
        Mesh::new("", std::mem::take(&mut self.primitives))
    }

    /// The place of a surface's material in the model.
    pub fn material(&mut self, surface: Surface) -> usize {
        self.surfaces.iter().position(|&known| known == surface).unwrap_or_else(|| {
            self.surfaces.push(surface);
            self.model.materials.push(surface.material(&mut self.model.images));
            self.surfaces.len() - 1
        })
    }

    fn add(&mut self, surface: Surface, vertices: impl Iterator<Item = Vertex>, indices: impl Iterator<Item = usize>) {
        let material = self.material(surface);
        let at = self.primitives.iter().position(|primitive| primitive.material == material).unwrap_or_else(|| {
            self.primitives.push(Primitive::default());
            self.primitives.len() - 1
        });
        let primitive = &mut self.primitives[at];
        primitive.material = material;
        let first = primitive.positions.len();
        primitive.indices.extend(indices.map(|index| (first + index) as u32));
        for vertex in vertices {
            let position = self.frame.transform_point3(vertex.position);
            primitive.positions.push(position.into());
            primitive.normals.push(self.frame.transform_vector3(vertex.normal).normalize_or(Vec3::Y).into());
            primitive.uvs[0].push(vertex.uv.into());
            primitive.colors.push((vertex.color * (self.weathering)(position)).min(Vec3::ONE).extend(1.0).into());
        }
    }

    /// A grid of `cells` across and along. From its front, the first share runs to the right and the second upward.
    pub fn sheet(&mut self, surface: Surface, cells: [usize; 2], mut vertex: impl FnMut(Vec2) -> Vertex) {
        let ([across, along], row) = (cells, cells[0] + 1);
        let shares = |at: usize| Vec2::new((at % row) as f32 / across as f32, (at / row) as f32 / along as f32);
        let corners = (0..across * along).map(|cell| cell / across * row + cell % across);
        let indices = corners.flat_map(|at| [at, at + 1, at + row + 1, at, at + row + 1, at + row]);
        self.add(surface, (0..row * (along + 1)).map(|at| vertex(shares(at))), indices);
    }

    /// A smooth sheet through `point`, which also gives its normals.
    pub fn skin(&mut self, (surface, color): Finish, cells: [usize; 2], point: impl Fn(Vec2) -> Vec3) {
        self.sheet(surface, cells, |at| {
            let slope = |step: Vec2| point((at + step).min(Vec2::ONE)) - point((at - step).max(Vec2::ZERO));
            let normal = slope(Vec2::X * 0.5 / cells[0] as f32).cross(slope(Vec2::Y * 0.5 / cells[1] as f32));
            Vertex { position: point(at), normal: normal.normalize_or(Vec3::Y), uv: at, color }
        });
    }

    /// A convex outline, anticlockwise from +Z, drawn out between two depths.
    pub fn prism(&mut self, finish: Finish, outline: &[Vec2], [back_m, front_m]: [f32; 2]) {
        self.face(finish, &outline.iter().map(|corner| corner.extend(front_m)).collect::<Vec<_>>());
        self.face(finish, &outline.iter().rev().map(|corner| corner.extend(back_m)).collect::<Vec<_>>());
        for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            self.face(finish, &[from.extend(back_m), to.extend(back_m), to.extend(front_m), from.extend(front_m)]);
        }
    }

    /// A flat convex polygon, anticlockwise from its front. Its texture lies level, and runs on into its neighbours'.
    pub fn face(&mut self, (surface, color): Finish, corners: &[Vec3]) {
        let Some(normal) = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize() else { return };
        let right = if normal.y.abs() > 0.999 { Vec3::X } else { Vec3::Y.cross(normal).normalize() };
        let down = right.cross(normal);
        let uv = |position: Vec3| Vec2::new(position.dot(right), position.dot(down)) / surface.period_m();
        let vertices = corners.iter().map(|&position| Vertex { position, normal, uv: uv(position), color });
        self.add(surface, vertices, (2..corners.len()).flat_map(|at| [0, at - 1, at]));
    }

    /// Six faces. `corner` is given 0 or 1 along three right-handed axes.
    pub fn hull(&mut self, finish: Finish, mut corner: impl FnMut(Vec3) -> Vec3) {
        let corners: [Vec3; 8] =
            std::array::from_fn(|at| corner(Vec3::from([0, 1, 2].map(|bit| (at >> bit & 1) as f32))));
        for face in [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]] {
            self.face(finish, &face.map(|at| corners[at]));
        }
    }

    /// A box between two opposite corners.
    pub fn block(&mut self, finish: Finish, from: [f32; 3], to: [f32; 3]) {
        let (least, most) = (Vec3::from(from).min(to.into()), Vec3::from(from).max(to.into()));
        self.hull(finish, |shares| least + (most - least) * shares);
    }

    /// An open tube through points, each with its radius.
    pub fn tube(&mut self, (surface, color): Finish, spine: &[(Vec3, f32)], sides: usize) {
        let last = spine.len() - 1;
        let (reference, mut length_m) =
            ((spine[last].0 - spine[0].0).normalize_or(Vec3::Y).any_orthonormal_vector(), 0.0);
        let turns = (TAU * spine[0].1 / surface.period_m()).round().max(1.0);
        self.sheet(surface, [sides, last], |shares| {
            let ring = (shares.y * last as f32).round() as usize;
            let (before, (center, radius), after) =
                (spine[ring.saturating_sub(1)], spine[ring], spine[last.min(ring + 1)]);
            length_m += if shares.x == 0.0 { center.distance(before.0) } else { 0.0 };
            let axis = (after.0 - before.0).normalize_or(Vec3::Y);
            let first = reference.reject_from_normalized(axis).normalize_or(Vec3::X);
            let outward = first * (TAU * shares.x).cos() + axis.cross(first) * (TAU * shares.x).sin();
            let normal = outward * after.0.distance(before.0) + axis * (before.1 - after.1);
            let uv = Vec2::new(shares.x * turns, -length_m / surface.period_m());
            Vertex { position: center + outward * radius, normal, uv, color }
        });
    }
}

/// A light that ends at `range_m`. If it has a beam, that runs along `way`.
pub(super) fn light_at(mut light: Light, range_m: f32, position: Vec3, way: Vec3) -> Node {
    let mut node = Node::default();
    light.range_m = Some(range_m);
    (node.light, node.transform) = (Some(light), Transform::at(position.into()));
    node.transform.rotation = Quat::from_rotation_arc(Vec3::NEG_Z, way.normalize()).into();
    node
}
