//! When a crest reaches each node of a bed, by Sethian's fast marching (1996). Crests slow in the shallows, and so
//! bend toward the shore and wrap round islands.

use super::speed_share;
use crate::water::GRAVITY;
use glam::DVec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Debug, Clone, Copy)]
pub struct Arrival {
    /// After it would have in deep water.
    pub delay_s: f64,
    /// The share of its height that turning corners has left.
    pub openness: f64,
    pub least_depth_m: f64,
}

/// `depths_m` are in rows from the south, `spacing_m` apart.
pub fn solve(depths_m: &[f64], size: [usize; 2], spacing_m: DVec2, period_s: f64, heading: DVec2) -> Vec<Arrival> {
    let deep_speed = GRAVITY * period_s / std::f64::consts::TAU;
    let node = |index: usize| [index % size[0], index / size[0]];
    let beside = |index: usize, axis: usize, side: isize| {
        let is_inside = node(index)[axis].checked_add_signed(side).is_some_and(|at| at < size[axis]);
        is_inside.then(|| index.wrapping_add_signed(side * [1, size[0] as isize][axis]))
    };
    // The start keeps times above zero, where their bits sort as they do.
    let start_s = (spacing_m * DVec2::from(size.map(|count| count as f64))).length() / deep_speed;
    let deep_s = |index| start_s + (DVec2::from(node(index).map(|at| at as f64)) * spacing_m).dot(heading) / deep_speed;
    let slowness: Vec<_> =
        depths_m.iter().map(|depth_m| (deep_speed * speed_share(period_s, *depth_m)).recip()).collect();

    // Crests come in wherever an edge that faces them is about as deep as any.
    let faces = |index, axis: usize| {
        heading[axis].abs() > 1e-3 && beside(index, axis, -heading[axis].signum() as isize).is_none()
    };
    let edge: Vec<_> = (0..depths_m.len()).filter(|&index| faces(index, 0) || faces(index, 1)).collect();
    let quickest = edge.iter().map(|&index| slowness[index]).fold(f64::MAX, f64::min);
    let mut times_s = vec![f64::INFINITY; depths_m.len()];
    let mut front = BinaryHeap::new();
    for index in edge.into_iter().filter(|&index| slowness[index] < 1.15 * quickest) {
        times_s[index] = deep_s(index);
        front.push(Reverse((times_s[index].to_bits(), index)));
    }

    let mut arrivals: Vec<Option<Arrival>> = vec![None; depths_m.len()];
    while let Some(Reverse((_, index))) = front.pop() {
        if arrivals[index].is_some() {
            continue;
        }
        // The earlier neighbour along an axis, among those that the crest has passed.
        let behind = |arrivals: &[Option<Arrival>], times_s: &[f64], index, axis| {
            let passed = [-1, 1].into_iter().filter_map(|side| Some((side, beside(index, axis, side)?)));
            passed.filter(|(_, at)| arrivals[*at].is_some()).min_by_key(|(_, at)| times_s[*at].to_bits())
        };
        let (mut way, mut carried, mut total) = (DVec2::ZERO, DVec2::ZERO, 0.0);
        for axis in 0..2 {
            let Some((side, at)) = behind(&arrivals, &times_s, index, axis) else { continue };
            let rate = (times_s[index] - times_s[at]).max(0.0) / spacing_m[axis];
            way[axis] = -side as f64 * rate;
            carried += arrivals[at].map_or(DVec2::ZERO, |from| DVec2::new(from.openness, from.least_depth_m))
                * (rate / spacing_m[axis]);
            total += rate / spacing_m[axis];
        }
        let delay_s = times_s[index] - deep_s(index);
        let (carried, turned) = match total > 0.0 && delay_s != 0.0 {
            true => (carried / total, (0.65 + 0.55 * way.normalize().dot(heading)).min(1.0)),
            false => (DVec2::new(1.0, f64::MAX), 1.0),
        };
        arrivals[index] =
            Some(Arrival { delay_s, openness: carried.x.min(turned), least_depth_m: carried.y.min(depths_m[index]) });

        for next in [(0, -1), (0, 1), (1, -1), (1, 1)].into_iter().filter_map(|(axis, side)| beside(index, axis, side))
        {
            if arrivals[next].is_none() {
                let before_s = [0, 1]
                    .map(|axis| behind(&arrivals, &times_s, next, axis).map_or(f64::INFINITY, |(_, at)| times_s[at]));
                let time_s = crossing_s(before_s.into(), spacing_m, slowness[next]);
                if time_s < times_s[next] {
                    times_s[next] = time_s;
                    front.push(Reverse((time_s.to_bits(), next)));
                }
            }
        }
    }
    arrivals.into_iter().flatten().collect()
}

/// When a straight crest that passed a neighbour along each axis at `before_s` reaches a node.
fn crossing_s(before_s: DVec2, spacing_m: DVec2, slowness: f64) -> f64 {
    let along_one_s = (before_s + spacing_m * slowness).min_element();
    if along_one_s <= before_s.max_element() {
        return along_one_s;
    }
    let weights = (spacing_m * spacing_m).recip();
    let (total, gap_s) = (weights.element_sum(), before_s.x - before_s.y);
    let room = total * slowness * slowness - weights.element_product() * gap_s * gap_s;
    (weights.dot(before_s) + room.max(0.0).sqrt()) / total
}
