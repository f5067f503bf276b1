//! A river as a ribbon along a smooth curve. `river.wgsl` is its twin.

use crate::{RiverPoint, Space, Water};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// The straight pieces between two points of a course.
pub const PIECES: usize = 8;
/// What a shader holds of the stretch between two points: a sphere round it, and two vectors for each node.
pub const STRETCH_VECTORS: usize = 1 + 2 * (PIECES + 1);

#[derive(Debug, Clone, Copy)]
struct Node {
    /// East, north and up.
    position_m: DVec3,
    half_width_m: f64,
    tangent: DVec2,
    /// The time that water takes to come here, times the mean speed. Waves are laid out along it, so that one shift
    /// carries them all at the speed of their own place.
    along_m: f64,
    speed: f64,
}

#[derive(Debug)]
pub struct River {
    nodes: Vec<Node>,
    pub mean_speed: f64,
}

/// A place in a river.
#[derive(Debug, Clone, Copy)]
pub struct Ribbon {
    pub level_m: f64,
    /// Along, and to the left.
    pub place_m: DVec2,
    pub tangent: DVec2,
    pub speed: f64,
}

impl Water {
    /// The points that a river's course is drawn through, eight to each of its own: for carving the ground under it.
    /// It is empty for any other water.
    pub fn river_line(&self, space: &Space) -> Vec<RiverPoint> {
        let Some(last) = self.course.len().checked_sub(1).filter(|last| *last > 0) else { return Vec::new() };
        let zenith = space.zenith();
        let position = |at: usize| DVec3::from(self.course[at].position);
        let tangent = |at: usize| {
            let [before, after] =
                [position(at) - position(at.saturating_sub(1)), position((at + 1).min(last)) - position(at)];
            let [before, after] = [if at == 0 { after } else { before }, if at == last { before } else { after }];
            let [before, after] = [before, after].map(DVec3::normalize_or_zero);
            // The harmonic mean of the two falls never makes water run uphill (Fritsch and Butland 1984).
            let falls = DVec2::new(before.dot(zenith), after.dot(zenith));
            let fall =
                if falls.element_product() > 0.0 { 2.0 * falls.element_product() / falls.element_sum() } else { 0.0 };
            (before + after).reject_from_normalized(zenith).normalize_or_zero() + zenith * fall
        };
        let point = |index: usize| {
            let first = (index / PIECES).min(last - 1);
            let share = (index - first * PIECES) as f64 / PIECES as f64;
            let (eased, chord) = (share * share * (3.0 - 2.0 * share), position(first).distance(position(first + 1)));
            let bend = (tangent(first) * (1.0 - share) - tangent(first + 1) * share) * share * (1.0 - share) * chord;
            let (from, to) = (&self.course[first], &self.course[first + 1]);
            let between = |from: f32, to: f32| from + (to - from) * eased as f32;
            let position = position(first).lerp(position(first + 1), eased) + bend;
            RiverPoint::new(position.into(), between(from.width, to.width), between(from.speed, to.speed))
        };
        (0..=last * PIECES).map(point).collect()
    }
}

impl River {
    pub fn new(water: &Water, space: &Space) -> Option<Self> {
        let line = water.river_line(space);
        let last = line.len().checked_sub(1)?;
        let position_m = |at: usize| super::flat_axes(space).transpose() * space.metres_from_origin(line[at].position);
        let mean_speed = line.iter().map(|point| f64::from(point.speed)).sum::<f64>() / line.len() as f64;
        let mut along_m = 0.0;
        let node = |at: usize| {
            let before = at.saturating_sub(1);
            along_m += position_m(at).distance(position_m(before)) * 2.0 * mean_speed
                / f64::from(line[at].speed + line[before].speed);
            let tangent = (position_m((at + 1).min(last)) - position_m(before)).xy().normalize_or(DVec2::X);
            Node {
                position_m: position_m(at),
                half_width_m: 0.5 * f64::from(line[at].width),
                tangent,
                along_m,
                speed: line[at].speed.into(),
            }
        };
        Some(Self { nodes: (0..=last).map(node).collect(), mean_speed })
    }

    pub fn source_m(&self) -> DVec3 {
        self.nodes[0].position_m
    }

    pub fn top_speed(&self) -> f64 {
        self.nodes.iter().map(|node| node.speed).fold(0.0, f64::max)
    }

    /// The part whose middle is nearest to a point that lies over or under it.
    pub fn at(&self, point_m: DVec3) -> Option<Ribbon> {
        let piece = |pair: &[Node]| {
            let [from, to] = [pair[0], pair[1]];
            let [past_m, short_m] =
                [(point_m - from.position_m).xy().dot(from.tangent), (to.position_m - point_m).xy().dot(to.tangent)];
            let share = (past_m >= 0.0 && short_m >= 0.0).then(|| past_m / (past_m + short_m).max(1e-6))?;
            let between = |from: f64, to: f64| from + (to - from) * share;
            let (middle_m, tangent) = (
                from.position_m.lerp(to.position_m, share),
                from.tangent.lerp(to.tangent, share).normalize_or(DVec2::X),
            );
            let place_m = DVec2::new(between(from.along_m, to.along_m), tangent.perp_dot((point_m - middle_m).xy()));
            let ribbon = Ribbon { level_m: middle_m.z, place_m, tangent, speed: between(from.speed, to.speed) };
            (place_m.y.abs() <= between(from.half_width_m, to.half_width_m))
                .then_some((middle_m.distance(point_m), ribbon))
        };
        self.nodes.windows(2).filter_map(piece).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, ribbon)| ribbon)
    }

    /// For each stretch, [`STRETCH_VECTORS`] vectors about the source.
    pub fn vectors(&self) -> Vec<[f32; 4]> {
        let stretch = |nodes: &[Node]| {
            let middle_m = nodes[PIECES / 2].position_m;
            let radius_m = nodes
                .iter()
                .map(|node| node.position_m.distance(middle_m) + 1.2 * node.half_width_m)
                .fold(0.0, f64::max);
            let placed = |position_m: DVec3, size_m| (position_m - self.source_m()).extend(size_m);
            let both = |node: &Node| {
                [placed(node.position_m, node.half_width_m), node.tangent.extend(node.along_m).extend(node.speed)]
            };
            [placed(middle_m, radius_m)].into_iter().chain(nodes.iter().flat_map(both)).collect::<Vec<_>>()
        };
        self.nodes.windows(PIECES + 1).step_by(PIECES).flat_map(stretch).map(|vector| vector.as_vec4().into()).collect()
    }
}
