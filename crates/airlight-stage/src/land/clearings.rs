//! Where the terrain's own forest gives way to props.

use std::ops::Range;

use glam::{DVec3, Vec3Swizzles};

use crate::Terrain;
use crate::scenery::cast::Cast;

/// Room for the crowns of the trees that stay.
const MARGIN_M: f64 = 4.0;

/// For each sample, whether a prop stands in a cell that it is a corner of.
pub(crate) fn around(props: &Cast, terrain: &Terrain) -> Vec<bool> {
    let grid = &terrain.heights_m;
    // Each rectangle marks only its corners, and running sums fill them all in, however much they overlap.
    let stride = grid.columns + 1;
    let mut marks = vec![0_i32; stride * (grid.rows + 1)];
    for item in &props.items {
        let reach_m = DVec3::splat(0.5 * f64::from(item.diameter_m) + MARGIN_M);
        let [low, high] = [-reach_m, reach_m].map(|side| terrain.sample_position((item.center_m + side).xz()));
        for rows in spans(low.y, high.y, grid.rows, grid.repeats) {
            for columns in spans(low.x, high.x, grid.columns, grid.repeats) {
                for (row, sign) in [(rows.start, 1), (rows.end, -1)] {
                    marks[row * stride + columns.start] += sign;
                    marks[row * stride + columns.end] -= sign;
                }
            }
        }
    }
    let (mut counts, mut cleared) = (vec![0; grid.columns], Vec::with_capacity(grid.values.len()));
    for row in marks.chunks_exact(stride).take(grid.rows) {
        let mut along = 0;
        for (count, mark) in counts.iter_mut().zip(row) {
            along += mark;
            *count += along;
            cleared.push(*count > 0);
        }
    }
    cleared
}

/// The samples around an interval of positions. On land that repeats they may wrap, and so come in two parts.
fn spans(low: f64, high: f64, samples: usize, repeats: bool) -> [Range<usize>; 2] {
    let (first, count, side) = (low.floor(), high.ceil() + 1.0 - low.floor(), samples as f64);
    let first = if repeats { first.rem_euclid(side) } else { first };
    let within = |at: f64| at.clamp(0.0, side) as usize;
    [within(first)..within(first + count), 0..if repeats { within(first + count - side) } else { 0 }]
}

#[test]
fn spans_wrap_only_on_land_that_repeats() {
    assert_eq!(spans(2.5, 3.5, 8, false), [2..5, 0..0]);
    assert_eq!(spans(-1.5, 0.5, 8, false), [0..2, 0..0]);
    assert_eq!(spans(-1.5, 0.5, 8, true), [6..8, 0..2]);
    assert_eq!(spans(-1e9, 1e9, 8, true), [0..8, 0..8]);
}
