//! Spaces round lights evenly along a curve.

use crate::Light;
use glam::DVec3;

/// Straight pieces for each span of the path.
const PIECES: usize = 8;

/// The lights along the Catmull-Rom curve through `path`, and the distance between them.
pub fn beads(path: &[[f64; 3]]) -> ([DVec3; Light::STRIP_COUNT], f64) {
    let point = |index: usize| DVec3::from(path[index.min(path.len() - 1)]);
    let curve = |step: usize| {
        let (span, t) = (step / PIECES, (step % PIECES) as f64 / PIECES as f64);
        let [before, from, to, after] = [span.saturating_sub(1), span, span + 1, span + 2].map(point);
        let (leaving, arriving, chord) = (0.5 * (to - before), 0.5 * (after - from), to - from);
        from + t * (leaving + t * (3.0 * chord - 2.0 * leaving - arriving + t * (leaving + arriving - 2.0 * chord)))
    };
    let corners: Vec<_> = (0..=(path.len() - 1) * PIECES).map(curve).collect();
    let ends_m: Vec<f64> = corners
        .windows(2)
        .scan(0.0, |sum_m, piece| {
            *sum_m += piece[0].distance(piece[1]);
            Some(*sum_m)
        })
        .collect();
    let spacing_m = ends_m[ends_m.len() - 1] / Light::STRIP_COUNT as f64;
    let bead = |index: usize| {
        let along_m = (index as f64 + 0.5) * spacing_m;
        let piece = ends_m.partition_point(|end_m| *end_m < along_m).min(ends_m.len() - 1);
        corners[piece + 1].move_towards(corners[piece], ends_m[piece] - along_m)
    };
    (std::array::from_fn(bead), spacing_m)
}
