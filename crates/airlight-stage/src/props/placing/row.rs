//! Lays props end to end along a route: railings on it, and houses on both sides of it.

use std::sync::Arc;

use airlight_io::model::Model;
use airlight_io::{PropKind, ScatterSettings};
use glam::{DVec2, Quat};

use super::{Claims, Route};
use crate::props::random::Random;
use crate::props::{GroundAt, Placement};

/// Narrower models are spaced as if they were this wide, which bounds the work.
const LEAST_WIDTH_M: f64 = 0.05;

/// The placements of each of `models`, and the ground that they take.
pub(in crate::props) fn end_to_end(
    settings: &ScatterSettings,
    models: &[Arc<Model>],
    route: &Route,
    ground: GroundAt,
    mut random: Random,
) -> (Vec<Vec<Placement>>, Claims) {
    let boxes: Vec<_> = models.iter().map(|model| model.pose(&[]).bounds(model)).collect();
    let widest_m = boxes.iter().flatten().map(|bounds| bounds.max[0] - bounds.min[0]).fold(0.0, f32::max);
    let mut claims = Claims::new(0.5 * f64::from(widest_m) * settings.scale[1], 1.0);
    let mut placements = vec![Vec::new(); models.len()];
    let is_terrace = settings.kind == PropKind::Terrace;
    // Each side, and how far along it is built.
    let mut rows: Vec<(f64, f64)> = if is_terrace { vec![(-1.0, 0.0), (1.0, 0.0)] } else { vec![(1.0, 0.0)] };
    for _ in 0..settings.count {
        let shape = random.below(models.len());
        let (Some(bounds), Some((side, along_m))) = (boxes[shape], rows.iter_mut().min_by(|a, b| a.1.total_cmp(&b.1)))
        else {
            break;
        };
        let [scale, offset_m] =
            [settings.scale, settings.offset].map(|[low, high]| low + (high - low) * random.share());
        let width_m = (scale * f64::from(bounds.max[0] - bounds.min[0])).max(LEAST_WIDTH_M);
        if *along_m + 0.5 * width_m > route.length_m() {
            break;
        }
        let [from, to] = [0.0, width_m].map(|step_m| route.at(*along_m + step_m).0);
        *along_m += width_m;
        let out = *side * (to - from).normalize_or(DVec2::X).perp();
        let back_m = if is_terrace { offset_m + scale * f64::from(bounds.max[2]) } else { 0.0 };
        let middle_m = scale * f64::from(bounds.min[0].midpoint(bounds.max[0]));
        let place = from.midpoint(to) + out * back_m - out.perp() * middle_m;
        let Some(here) = ground(place.x, place.y) else { continue };
        if is_terrace {
            claims.add(place, 0.5 * width_m);
        }
        placements[shape].push(Placement {
            position: [place.x, here.y_m, place.y],
            rotation: Quat::from_rotation_y(f64::atan2(-out.x, -out.y) as f32).into(),
            scale: [scale as f32; 3],
            tint: settings.tint,
        });
    }
    (placements, claims)
}
