//! Bounded media gathered into a few clusters that are each lit as one: placed clouds and volumes with grids, which are
//! marched, and the thickest other volumes, which are drawn from their closed form.

use super::atlas::Atlas;
use super::{Optics, noise};
use crate::environment::pose::rotation;
use crate::gpu::uniform;
use crate::local::Things;
use crate::media::local::volumes::Placed;
use crate::media::shape::{Shaping, rows};
use crate::{Cloud, CloudPart, Environment, PartShape, Space, VolumeShape};
use bytemuck::Zeroable;
use glam::{DMat3, DVec3, Vec3};
use std::ops::Range;

pub const MAX_CLUSTERS: usize = 4;

uniform! {
    BodyUniform {
        optics: Optics,
        /// Rows of the map from an offset from the camera to the body's cube, which runs from -1 to 1.
        cube_x: [f32; 4],
        cube_y: [f32; 4],
        cube_z: [f32; 4],
        shaping: Shaping,
        /// Noise anchors for a placed cloud.
        billows: [f32; 4],
        detail: [f32; 4],
        /// Zero without a grid.
        grid_size: Vec3,
        grid_slice: f32,
        extinction: f32,
        round: u32,
        first_part: u32,
        part_count: u32,
        smoothing_m: f32,
        billow_m: f32,
        edge_m: f32,
        /// The step that resolves it.
        stride_m: f32,
    }
}

uniform! {
    PartUniform {
        /// Rows of the map from an offset from the camera to metres along the part's own axes.
        local_x: [f32; 4],
        local_y: [f32; 4],
        local_z: [f32; 4],
        half_size_m: Vec3,
        shape: u32,
    }
}

uniform! {
    ClusterUniform {
        center_m: Vec3,
        first_body: u32,
        half_size_m: Vec3,
        end_body: u32,
        /// Those that are marched come first.
        end_marched: u32,
        unused: u32,
        spare: [u32; 2],
    }
}

/// A box along the host's axes, in metres from the origin.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub low: DVec3,
    pub high: DVec3,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cluster {
    pub bounds: Bounds,
    bodies: Range<u32>,
    marched: u32,
}

#[derive(Debug, Clone, PartialEq)]
enum Body {
    Volume(Box<Placed>),
    Cloud { cloud: Cloud, risen_m: f64 },
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bodies {
    /// In the order of their clusters.
    bodies: Vec<Body>,
    pub clusters: Vec<Cluster>,
    excluding_clouds: u32,
}

impl Bounds {
    fn around(center: DVec3, half_edges: DMat3) -> Self {
        let reach = half_edges.abs() * DVec3::ONE;
        Self { low: center - reach, high: center + reach }
    }

    fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Negative where they overlap.
    fn gap(self, other: Self) -> f64 {
        (self.low - other.high).max(other.low - self.high).max_element()
    }

    pub fn center(self) -> DVec3 {
        self.low.midpoint(self.high)
    }

    pub fn half_size(self) -> DVec3 {
        (self.high - self.low) / 2.0
    }
}

fn part_axes(space: &Space, part: &CloudPart) -> DMat3 {
    rotation(space, [part.yaw, part.pitch, part.roll])
}

fn bulge_m(cloud: &Cloud) -> f32 {
    0.15 * cloud.billow_size * cloud.erosion
}

impl Body {
    fn is_marched(&self) -> bool {
        !matches!(self, Self::Volume(placed) if !placed.has_grid())
    }

    /// The centre and half edges of the box that holds it.
    fn cube(&self, space: &Space) -> (DVec3, DMat3) {
        match self {
            Self::Volume(placed) => (placed.center_m, placed.half_edges),
            Self::Cloud { cloud, .. } => {
                let half_edges =
                    |part: &CloudPart| part_axes(space, part) * DMat3::from_diagonal(part.size.into()) * 0.5;
                let parts = cloud.parts.iter().map(|part| Bounds::around(part.center.into(), half_edges(part)));
                let bounds = parts.reduce(Bounds::with).unwrap_or(Bounds::around(DVec3::ZERO, DMat3::IDENTITY));
                let margin = f64::from(2.7 * bulge_m(cloud) + 0.5 * cloud.smoothing);
                (
                    space.metres_from_origin(cloud.position) + bounds.center(),
                    DMat3::from_diagonal(bounds.half_size() + margin),
                )
            }
        }
    }
}

impl Bodies {
    pub fn update(&mut self, environment: &Environment, things: &Things, from_s: f64, to_s: f64) {
        let volumes = things.volumes.placed.iter().filter(|placed| placed.has_grid() || placed.cached > 0.0);
        let volumes = volumes.map(|placed| {
            let mut placed = Box::new(placed.clone());
            if !placed.has_grid() {
                // Its light is then not cached anew whenever its wisps drift.
                (placed.shaping.noise, placed.drift_m) = (0.0, DVec3::ZERO);
            }
            Body::Volume(placed)
        });
        let risen_m = |new: &Cloud| {
            let earlier = self.bodies.iter().find_map(|body| match body {
                Body::Cloud { cloud, risen_m }
                    if (&cloud.name, cloud.seed) == (&new.name, new.seed)
                        && (!new.name.is_empty() || cloud.parts == new.parts) =>
                {
                    Some(*risen_m)
                }
                _ => None,
            });
            earlier
                .map_or(f64::from(new.evolution) * to_s, |risen_m| risen_m + f64::from(new.evolution) * (to_s - from_s))
        };
        let clouds = environment.clouds.iter().filter(|cloud| cloud.extinction > 0.0 && !cloud.parts.is_empty());
        let clouds = clouds.map(|cloud| Body::Cloud { cloud: cloud.clone(), risen_m: risen_m(cloud) });
        let group = |body: Body| {
            let (center, half_edges) = body.cube(&environment.space);
            (Bounds::around(center, half_edges), vec![body])
        };
        let groups = merged(volumes.chain(clouds).map(group).collect());

        *self = Self { excluding_clouds: things.exclusions.removing("clouds"), ..Self::default() };
        for (bounds, mut bodies) in groups {
            bodies.sort_by_key(|body| !body.is_marched());
            let (first, marched) = (self.bodies.len() as u32, bodies.partition_point(Body::is_marched) as u32);
            self.bodies.extend(bodies);
            self.clusters.push(Cluster { bounds, bodies: first..self.bodies.len() as u32, marched });
        }
    }

    /// The cluster whose cache a volume uses, if it uses one.
    pub fn cluster_of(&self, volume: &Placed) -> u32 {
        if volume.cached == 0.0 {
            return 0;
        }
        let body = self.bodies.iter().position(|body| matches!(body, Body::Volume(own) if own.index == volume.index));
        self.clusters.partition_point(|cluster| cluster.bodies.end as usize <= body.unwrap_or(0)) as u32
    }

    pub fn uniforms(&self, space: &Space, eye_m: DVec3, grids: &Atlas) -> (Vec<BodyUniform>, Vec<PartUniform>) {
        let mut parts = Vec::new();
        let uniform = |body: &Body| {
            let (center, half_edges) = body.cube(space);
            let [cube_x, cube_y, cube_z] = rows(half_edges.inverse(), center - eye_m);
            let mut uniform = BodyUniform { cube_x, cube_y, cube_z, ..Zeroable::zeroed() };
            let diagonal_m = 2.0 * (half_edges.abs() * DVec3::ONE).length() as f32;
            let mut finest_m = diagonal_m / 24.0;
            match body {
                Body::Volume(placed) => {
                    let volume = &placed.settings;
                    uniform.shaping = placed.shaping_from(space, eye_m);
                    uniform.optics = Optics::new(volume.albedo, [volume.g, volume.back_g, volume.back_weight]);
                    uniform.extinction = volume.extinction;
                    uniform.round = (volume.shape == VolumeShape::Ellipsoid).into();
                    if let Some(grid) = &volume.grid {
                        (uniform.grid_slice, uniform.grid_size) = grids.place(grid);
                        uniform.extinction = (volume.extinction * grid.peak()).min(1e6);
                        finest_m = finest_m.min(diagonal_m / uniform.grid_size.length());
                    }
                }
                Body::Cloud { cloud, risen_m } => {
                    let from_cloud_m = eye_m - space.metres_from_origin(cloud.position);
                    let anchor = |rise: f64, cell_m: f32| {
                        noise::anchor(
                            space,
                            from_cloud_m - space.zenith() * risen_m * rise,
                            4.0 * f64::from(cell_m),
                            cloud.seed,
                        )
                    };
                    uniform.shaping.excluded_by = self.excluding_clouds;
                    uniform.optics = Optics::new(cloud.albedo, [cloud.g, cloud.back_g, cloud.back_weight]);
                    (uniform.billows, uniform.detail) =
                        (anchor(1.0, cloud.billow_size), anchor(1.3, 0.19 * cloud.billow_size));
                    (uniform.first_part, uniform.part_count) = (parts.len() as u32, cloud.parts.len() as u32);
                    (uniform.extinction, uniform.smoothing_m) = (cloud.extinction, cloud.smoothing.max(1e-3));
                    (uniform.billow_m, uniform.edge_m) = (bulge_m(cloud), 0.05 * cloud.billow_size);
                    finest_m = finest_m.min(0.06 * cloud.billow_size);
                    parts.extend(cloud.parts.iter().map(|part| PartUniform::new(space, part, from_cloud_m)));
                }
            }
            let free_path_m = (uniform.extinction * (1.0 - uniform.optics.peak)).recip();
            BodyUniform { stride_m: finest_m.min(0.35 * free_path_m).max(diagonal_m / 192.0), ..uniform }
        };
        (self.bodies.iter().map(uniform).collect(), parts)
    }
}

/// Joins groups that overlap, and then the nearest, until few enough are left.
fn merged(mut groups: Vec<(Bounds, Vec<Body>)>) -> Vec<(Bounds, Vec<Body>)> {
    loop {
        let pairs = (0..groups.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let gaps = pairs.map(|(a, b)| (groups[a].0.gap(groups[b].0), a, b));
        match gaps.min_by(|x, y| x.0.total_cmp(&y.0)) {
            Some((gap, a, b)) if gap < 0.0 || groups.len() > MAX_CLUSTERS => {
                let (bounds, bodies) = groups.remove(b);
                groups[a].0 = groups[a].0.with(bounds);
                groups[a].1.extend(bodies);
            }
            _ => return groups,
        }
    }
}

impl PartUniform {
    fn new(space: &Space, part: &CloudPart, from_cloud_m: DVec3) -> Self {
        // The shader's axes run from the shortest extent to the longest.
        let mut order = [0, 1, 2];
        order.sort_by(|a, b| part.size[*a].total_cmp(&part.size[*b]));
        let rows = rows(part_axes(space, part).transpose(), DVec3::from(part.center) - from_cloud_m);
        let [local_x, local_y, local_z] = order.map(|axis| rows[axis]);
        // `bodies.wgsl` names these numbers.
        let shape = match part.shape {
            PartShape::Sphere => 0,
            PartShape::Box => 1,
            PartShape::Torus => 2,
            PartShape::Capsule => 3,
        };
        Self { local_x, local_y, local_z, half_size_m: order.map(|axis| part.size[axis] as f32 / 2.0).into(), shape }
    }
}

impl Cluster {
    pub fn uniform(&self, eye_m: DVec3) -> ClusterUniform {
        ClusterUniform {
            center_m: (self.bounds.center() - eye_m).as_vec3(),
            first_body: self.bodies.start,
            half_size_m: self.bounds.half_size().as_vec3(),
            end_body: self.bodies.end,
            end_marched: self.bodies.start + self.marched,
            ..Zeroable::zeroed()
        }
    }
}
