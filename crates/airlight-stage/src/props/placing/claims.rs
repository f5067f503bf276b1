//! The ground that one scatter has taken, as discs in a hashed grid.

use std::collections::HashMap;

use glam::{DVec2, I64Vec2};

use super::Route;

pub(in crate::props) struct Claims {
    /// The diameter of the largest disc.
    cell_m: f64,
    cells: HashMap<I64Vec2, Vec<(DVec2, f64)>>,
    /// The share of a disc's radius that is covered for certain, so that not even grass grows there.
    pub core: f64,
}

impl Claims {
    pub fn new(largest_radius_m: f64, core: f64) -> Self {
        Self { cell_m: 2.0 * largest_radius_m.max(1e-3), cells: HashMap::new(), core }
    }

    /// A strip to each side of a route.
    pub fn along(route: &Route, half_width_m: f64) -> Self {
        let (mut claims, step_m) = (Self::new(half_width_m.max(0.5), 0.95), (0.5 * half_width_m).max(0.25));
        let steps = 0..=(route.length_m() / step_m) as usize;
        steps.for_each(|step| claims.add(route.at(step as f64 * step_m).0, half_width_m));
        claims
    }

    pub fn add(&mut self, center: DVec2, radius_m: f64) {
        self.cells.entry(self.cell(center)).or_default().push((center, radius_m));
    }

    /// Whether a disc touches one of these, with their radii cut to `share`.
    pub fn touches(&self, center: DVec2, radius_m: f64, share: f64) -> bool {
        let touches = |&(other, other_m): &(DVec2, f64)| center.distance(other) < radius_m + share * other_m;
        let reach_m = radius_m + 0.5 * self.cell_m;
        if (2.0 * reach_m / self.cell_m).powi(2) > self.cells.len() as f64 {
            return self.cells.values().flatten().any(touches);
        }
        let (least, most) = (self.cell(center - reach_m), self.cell(center + reach_m));
        let cells = (least.y..=most.y).flat_map(|y| (least.x..=most.x).map(move |x| I64Vec2::new(x, y)));
        cells.filter_map(|cell| self.cells.get(&cell)).flatten().any(touches)
    }

    fn cell(&self, place: DVec2) -> I64Vec2 {
        (place / self.cell_m).floor().as_i64vec2()
    }
}
