//! A smooth curve over the ground, measured by its length.

use glam::DVec2;

const STEPS_PER_LEG: usize = 16;

/// Places are metres east and south.
pub(in crate::props) struct Route {
    /// Each with its distance from the start.
    points: Vec<(DVec2, f64)>,
}

impl Route {
    /// Through places that are given east and north. `None` if they have no length.
    pub fn through(places: &[[f64; 2]]) -> Option<Self> {
        let mut knots: Vec<_> = places.iter().map(|&[east, north]| DVec2::new(east, -north)).collect();
        knots.dedup();
        let last = knots.len().checked_sub(1).filter(|&last| last > 0)?;
        let way = |knot: usize| (knots[last.min(knot + 1)] - knots[knot.saturating_sub(1)]).normalize_or_zero();
        let mut points = vec![(knots[0], 0.0)];
        for (leg, step) in (0..last).flat_map(|leg| (1..=STEPS_PER_LEG).map(move |step| (leg, step))) {
            // Hermite's curve. Tangents as long as the leg keep a short leg from looping beside a long one.
            let (from, to, t) = (knots[leg], knots[leg + 1], step as f64 / STEPS_PER_LEG as f64);
            let bend = (way(leg) * (1.0 - t) - way(leg + 1) * t) * t * (1.0 - t) * from.distance(to);
            let (point, (before, length_m)) = (from.lerp(to, t * t * (3.0 - 2.0 * t)) + bend, points[points.len() - 1]);
            points.push((point, length_m + point.distance(before)));
        }
        Some(Self { points })
    }

    pub fn length_m(&self) -> f64 {
        self.points[self.points.len() - 1].1
    }

    /// The place that far along it, and the way that it runs there.
    pub fn at(&self, along_m: f64) -> (DVec2, DVec2) {
        let place = |along_m: f64| {
            let next = self.points.partition_point(|point| point.1 < along_m).clamp(1, self.points.len() - 1);
            let ((from, from_m), (to, to_m)) = (self.points[next - 1], self.points[next]);
            from.lerp(to, (along_m - from_m) / (to_m - from_m).max(1e-9))
        };
        (place(along_m), (place(along_m + 2.0) - place(along_m - 2.0)).normalize_or(DVec2::X))
    }
}
