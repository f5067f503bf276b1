//! Turns one polygon into another, whatever their numbers of corners, first corners and windings.

use super::mix::Mix;
use glam::DVec2;

/// Each corner goes straight to the one that it is matched with. Both outlines are empty, or neither is.
pub(super) fn morph(from: &[[f64; 2]], to: &[[f64; 2]], mix: Mix) -> Vec<[f64; 2]> {
    if from == to {
        return from.to_vec();
    }
    let count = from.len().max(to.len());
    let [from, to] = [from, to].map(|outline| with_corners(outline, count));
    let matched = |(start, stride): (usize, usize)| {
        let to = &to;
        from.iter().enumerate().map(move |(at, corner)| (*corner, to[(start + at * stride) % count]))
    };
    let travel = |order| matched(order).map(|(from, to)| from.distance_squared(to)).sum::<f64>();
    let orders = (0..count).flat_map(|start| [(start, 1), (start, count - 1)]).map(|order| (travel(order), order));
    let shortest = orders.min_by(|a, b| a.0.total_cmp(&b.0));
    let pairs = shortest.into_iter().flat_map(|(_, order)| matched(order));
    pairs.map(|(from, to)| mix.point(from.into(), to.into())).collect()
}

/// The same polygon, with its longest sides halved until it has `count` corners.
fn with_corners(outline: &[[f64; 2]], count: usize) -> Vec<DVec2> {
    let mut corners: Vec<_> = outline.iter().copied().map(DVec2::from).collect();
    for sides in outline.len()..count {
        let ends = (0..sides).map(|at| (at, corners[at], corners[(at + 1) % sides]));
        let longest = ends.max_by(|a, b| a.1.distance_squared(a.2).total_cmp(&b.1.distance_squared(b.2)));
        if let Some((at, start, end)) = longest {
            corners.insert(at + 1, start.midpoint(end));
        }
    }
    corners
}
