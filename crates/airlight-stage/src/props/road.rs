//! A gravel road, draped over the ground along a route.

use std::sync::Arc;

use airlight_io::ScatterSettings;
use airlight_io::model::Node;
use glam::{DVec2, DVec3, Vec3, vec2};

use super::kit::{Kit, Vertex};
use super::placing::Route;
use super::surface::Surface;
use super::{Batch, GroundAt, Placement};
use crate::terrain::noise::Noise;

/// Each piece is culled by itself.
const PIECE_M: f64 = 40.0;
const CELLS: [usize; 2] = [4, 32];
/// Keeps it clear of the ground between its vertices.
const LIFT_M: f64 = 0.04;

pub(super) fn lay(route: &Route, settings: &ScatterSettings, ground: GroundAt) -> Option<Batch> {
    let (half_width_m, start, noise) = (settings.offset[1].max(0.1), route.at(0.0).0, Noise::new(settings.seed.into()));
    let (mut kit, pieces) = (Kit::new(), (route.length_m() / PIECE_M).ceil());
    for piece in 0..pieces as usize {
        let mut is_on_land = true;
        kit.sheet(Surface::Gravel, CELLS, |at| {
            let along_m = (piece as f64 + f64::from(at.y)) / pieces * route.length_m();
            let (middle, way) = route.at(along_m);
            let wander = |label| noise.fork(label).fractal(vec2(along_m as f32 / 1024.0, at.x / 128.0), 128, 2, 0.6);
            let place = middle + way.perp() * half_width_m * f64::from(2.0 * at.x - 1.0 + 0.08 * wander(0));
            let y_m = |step: DVec2| ground(place.x + step.x, place.y + step.y).map(|ground| ground.y_m);
            is_on_land &= y_m(DVec2::ZERO).is_some();
            let fall = |step: DVec2| y_m(-step).zip(y_m(step)).map_or(0.0, |(behind, ahead)| behind - ahead);
            let position = DVec3::new(place.x - start.x, y_m(DVec2::ZERO).unwrap_or(0.0) + LIFT_M, place.y - start.y);
            Vertex {
                position: position.as_vec3(),
                normal: DVec3::new(fall(DVec2::X), 2.0, fall(DVec2::Y)).as_vec3(),
                uv: vec2(at.x, (-along_m / (2.6 * half_width_m)) as f32),
                color: Vec3::splat(0.85 + 0.15 * wander(1)),
            }
        });
        let mesh = kit.take_mesh();
        if is_on_land {
            kit.model.nodes.push(Node::with_mesh(kit.model.meshes.len()));
            kit.model.meshes.push(mesh);
        }
    }
    let (position, rotation) = ([start.x, 0.0, start.y], [0.0, 0.0, 0.0, 1.0]);
    let placements = vec![Placement { position, rotation, scale: [1.0; 3], tint: settings.tint }];
    (!kit.model.nodes.is_empty()).then(|| Batch { model: Arc::new(kit.model), placements, is_solid: false })
}
