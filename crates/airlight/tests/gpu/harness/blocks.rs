//! A host's scene of boxes, traced on the CPU for depth, shadow maps and true occlusion.

use airlight::{Depth, Occluder, ShadowMap};
use glam::camera::rh::{proj::directx, view::look_to_mat4};
use glam::{Mat3, Quat, Vec3, Vec4};
use wgpu30 as wgpu;

use super::{Shot, fill};

#[derive(Debug, Clone, Copy)]
pub struct Block {
    pub center: Vec3,
    pub half_size: Vec3,
    pub rotation: Quat,
}

#[derive(Debug, Clone, Copy)]
pub struct Hit {
    pub distance: f32,
    pub point: Vec3,
    pub normal: Vec3,
}

#[derive(Debug, Clone, Default)]
pub struct Blocks(pub Vec<Block>);

impl Block {
    pub fn new(center: [f32; 3], size: [f32; 3]) -> Self {
        Self { center: center.into(), half_size: 0.5 * Vec3::from(size), rotation: Quat::IDENTITY }
    }

    /// A slab whose top is at height 0.
    pub fn ground() -> Self {
        Self::new([0.0, -10.0, 0.0], [2000.0, 20.0, 2000.0])
    }

    /// Turned about the origin, and then moved.
    pub fn placed(self, rotation: Quat, offset: Vec3) -> Self {
        Self { center: rotation * self.center + offset, rotation: rotation * self.rotation, ..self }
    }

    pub fn occluder(&self) -> Occluder {
        let half_axes = Mat3::from_quat(self.rotation) * Mat3::from_diagonal(self.half_size);
        Occluder::cuboid(self.center.as_dvec3().into(), half_axes.to_cols_array_2d())
    }

    fn hit(&self, origin: Vec3, direction: Vec3) -> Option<Hit> {
        let [start, toward] = [origin - self.center, direction].map(|vector| self.rotation.inverse() * vector);
        let [a, b] = [-self.half_size, self.half_size].map(|face| (face - start) / toward);
        let (distance, axis) = (a.min(b).max_element(), a.min(b).max_position());
        (distance > 0.0 && distance <= a.max(b).min_element()).then(|| {
            let normal = self.rotation * Vec3::AXES[axis] * -toward[axis].signum();
            Hit { distance, point: origin + direction * distance, normal }
        })
    }
}

impl Blocks {
    /// Six walls 10 cm thick, round a space of `size` whose middle is the origin. The last is the wall at +Z.
    pub fn room(size: Vec3) -> Self {
        let wall = |index: usize| {
            let axis = Vec3::AXES[index / 2];
            let center = axis * (0.5 * size + 0.05) * [-1.0, 1.0][index % 2];
            Block::new(center.into(), ((size + 0.2) * (1.0 - axis) + 0.1 * axis).into())
        };
        Self((0..6).map(wall).collect())
    }

    pub fn placed(&self, rotation: Quat, offset: Vec3) -> Self {
        Self(self.0.iter().map(|block| block.placed(rotation, offset)).collect())
    }

    pub fn and(mut self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.0.extend(blocks);
        self
    }

    pub fn occluders(&self) -> Vec<Occluder> {
        self.0.iter().map(Block::occluder).collect()
    }

    pub fn hit(&self, origin: Vec3, direction: Vec3) -> Option<Hit> {
        self.0.iter().filter_map(|block| block.hit(origin, direction)).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    pub fn seen(&self, shot: &Shot, x: u32, y: u32) -> Option<Hit> {
        let ray = shot.ray(x, y);
        self.hit(ray.origin.as_vec3(), ray.direction.as_vec3())
    }

    /// What each pixel shows, without the sky.
    pub fn surfaces(&self, shot: &Shot) -> Vec<Hit> {
        shot.color.colors().filter_map(|(x, y, _)| self.seen(shot, x, y)).collect()
    }

    /// `shot` with their depth.
    pub fn drawn(&self, shot: &Shot) -> Shot {
        shot.clone().with_depth(|x, y| self.seen(shot, x, y).map_or(0.0, |hit| hit.distance))
    }

    /// The open share of a cosine-weighted spiral of rays.
    pub fn openness(&self, hit: &Hit) -> f32 {
        const RAYS: usize = 200;
        let (u, v) = hit.normal.any_orthonormal_pair();
        let is_open = |index: &usize| {
            let (share, (sine, cosine)) = ((*index as f32 + 0.5) / RAYS as f32, (*index as f32 * 2.399_963).sin_cos());
            let direction = (u * cosine + v * sine) * share.sqrt() + hit.normal * (1.0 - share).sqrt();
            self.hit(hit.point + 1e-3 * hit.normal, direction).is_none()
        };
        (0..RAYS).filter(is_open).count() as f32 / RAYS as f32
    }

    /// Draws square maps toward `light`. Each is `width` metres wide about the origin, in the given layer and
    /// rectangle of `texture`.
    pub fn shadow_maps(
        &self,
        texture: &wgpu::Texture,
        light: Vec3,
        kind: Depth,
        places: &[MapPlace],
    ) -> Vec<ShadowMap> {
        const DEEP: f32 = 600.0;
        let view = look_to_mat4(0.5 * DEEP * light, -light, Vec3::Y);
        let [near, far] = if kind == Depth::Standard { [0.0, DEEP] } else { [DEEP, 0.0] };
        let depth = |place: &MapPlace, [x, y]: [u32; 2]| {
            let [x, y] = [x, y].map(|texel| ((texel as f32 + 0.5) / place.texels as f32 - 0.5) * place.width);
            let hit = self.hit(view.inverse().transform_point3(Vec3::new(x, -y, 0.0)), -light);
            (hit.map_or(DEEP, |hit| hit.distance.min(DEEP)) - near) / (far - near)
        };
        for layer in 0..texture.depth_or_array_layers() {
            fill(texture, layer, |x, y, _| {
                let texel = |place: &MapPlace| [x.wrapping_sub(place.corner[0]), y.wrapping_sub(place.corner[1])];
                let holds =
                    |place: &&MapPlace| place.layer == layer && texel(place).iter().all(|at| *at < place.texels);
                // Whatever reads outside a map finds shadow.
                Vec4::splat(places.iter().find(holds).map_or(near / DEEP, |place| depth(place, texel(place))))
            });
        }
        let map = |place: &MapPlace| {
            let half = 0.5 * place.width;
            let clip_from_world = directx::orthographic(-half, half, -half, half, near, far) * view;
            let map = ShadowMap::new(clip_from_world.to_cols_array_2d(), kind).with_layer(place.layer);
            if place.texels == texture.width() { map } else { map.with_viewport(place.corner, [place.texels; 2]) }
        };
        places.iter().map(map).collect()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct MapPlace {
    pub width: f32,
    pub layer: u32,
    pub corner: [u32; 2],
    pub texels: u32,
}
