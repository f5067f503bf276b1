//! A gravel road or a cobbled street, draped over the ground along a route.

use std::sync::Arc;

use airlight_io::model::Node;
use airlight_io::{PropKind, ScatterSettings};
use glam::{DVec2, DVec3, Vec3, vec2};

use super::kit::{Kit, Vertex};
use super::placing::Route;
use super::surface::Surface;
use super::{Batch, GroundAt, Placement};
use crate::scenery::cast::Casting;
use crate::terrain::noise::Noise;

/// Each piece is culled by itself.
const PIECE_M: f64 = 40.0;
const CELLS: [usize; 2] = [4, 32];
/// Keeps it clear of the ground between its vertices.
const LIFT_M: f64 = 0.04;
const PAVEMENT_M: f64 = 5.0;
const KERB_M: f64 = 0.12;

/// A band of one surface, between two edges: each is metres to the right of the route, and metres up.
type Strip = (Surface, [[f64; 2]; 2]);

fn strips(kind: PropKind, half_m: f64) -> Vec<Strip> {
    if kind == PropKind::Road {
        return vec![(Surface::Gravel, [[-half_m, 0.0], [half_m, 0.0]])];
    }
    let right = [[half_m, 0.0], [half_m + 0.03, KERB_M], [half_m + PAVEMENT_M, KERB_M]];
    let edges: Vec<_> = right.iter().rev().map(|&[aside_m, up_m]| [-aside_m, up_m]).chain(right).collect();
    let surfaces = [Surface::Flags, Surface::Flags, Surface::Cobbles, Surface::Flags, Surface::Flags];
    surfaces.into_iter().zip(edges.windows(2).map(|pair| [pair[0], pair[1]])).collect()
}

pub(super) fn lay(route: &Route, settings: &ScatterSettings, ground: GroundAt, casting: Casting) -> Option<Batch> {
    let (half_width_m, start, noise) = (settings.offset[1].max(0.1), route.at(0.0).0, Noise::new(settings.seed.into()));
    let (mut kit, pieces) = (Kit::new(), (route.length_m() / PIECE_M).ceil());
    for piece in 0..pieces as usize {
        let mut is_on_land = true;
        for (surface, [left, right]) in strips(settings.kind, half_width_m) {
            let (left, right, is_gravel) = (DVec2::from(left), DVec2::from(right), surface == Surface::Gravel);
            kit.sheet(surface, CELLS, |at| {
                let along_m = (piece as f64 + f64::from(at.y)) / pieces * route.length_m();
                let (middle, way) = route.at(along_m);
                let wander =
                    |label| noise.fork(label).fractal(vec2(along_m as f32 / 1024.0, at.x / 128.0), 128, 2, 0.6);
                let DVec2 { x: aside_m, y: up_m } = left.lerp(right, at.x.into());
                let stray_m = if is_gravel { half_width_m * f64::from(0.08 * wander(0)) } else { 0.0 };
                let place = middle + way.perp() * (aside_m + stray_m);
                let y_m = |step: DVec2| ground(place.x + step.x, place.y + step.y).map(|ground| ground.y_m);
                is_on_land &= y_m(DVec2::ZERO).is_some();
                let fall = |step: DVec2| y_m(-step).zip(y_m(step)).map_or(0.0, |(behind, ahead)| behind - ahead);
                let position =
                    DVec3::new(place.x - start.x, y_m(DVec2::ZERO).unwrap_or(0.0) + LIFT_M, place.y - start.y);
                let slope =
                    DVec2::new(fall(DVec2::X), fall(DVec2::Y)) - 2.0 * way.perp() * (right - left).y / (right - left).x;
                let tiled = vec2(aside_m as f32, -along_m as f32) / surface.period_m();
                Vertex {
                    position: (position + DVec3::Y * up_m).as_vec3(),
                    normal: DVec3::new(slope.x, 2.0, slope.y).as_vec3(),
                    uv: if is_gravel { vec2(at.x, (-along_m / (2.6 * half_width_m)) as f32) } else { tiled },
                    color: Vec3::splat(0.85 + 0.15 * wander(1)),
                }
            });
        }
        let mesh = kit.take_mesh();
        if is_on_land {
            kit.model.nodes.push(Node::with_mesh(kit.model.meshes.len()));
            kit.model.meshes.push(mesh);
        }
    }
    let (position, rotation) = ([start.x, 0.0, start.y], [0.0, 0.0, 0.0, 1.0]);
    let placements = vec![Placement { position, rotation, scale: [1.0; 3], tint: settings.tint }];
    (!kit.model.nodes.is_empty()).then(|| Batch {
        model: Arc::new(kit.model),
        placements,
        is_solid: false,
        casting,
        buoyancy: None,
    })
}
