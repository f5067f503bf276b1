//! Transmittance of air and fog from a point out to space.
//!
//! Every vertex of every path needs it. Tracking would be noisy at dusk and quadrature a hundred times slower, so
//! optical depth is tabulated. Only rising rays are stored: a sinking ray is twice the level ray from its lowest
//! point, less the ray that leaves the other way.

use glam::DVec3;
use rayon::prelude::*;

use crate::Rgb;
use crate::geometry::{Datum, Ray};
use crate::strata::Strata;

const ROWS_PER_SHELL: usize = 12;
const COLUMNS: usize = 128;

pub(crate) struct SunTable {
    /// Optical depth by height and by the sine of the ray's elevation. Empty in a flat world.
    rows: Vec<[Rgb; COLUMNS]>,
    /// Columns are even below this sine, where the planet's curve bounds the depth, and logarithmic above.
    knee: f64,
    columns_per_log: f64,
}

impl SunTable {
    pub fn new(strata: &Strata) -> Self {
        let heights = &strata.shells.heights;
        let Datum::Sphere { radius } = strata.shells.datum else {
            return SunTable { rows: vec![], knee: 1.0, columns_per_log: 1.0 };
        };
        let knee = (heights[1] / radius).sqrt();
        let columns_per_log = (COLUMNS - 1) as f64 / knee.recip().ln_1p();
        let row = |index: usize| {
            let (shell, part) = (index / ROWS_PER_SHELL, (index % ROWS_PER_SHELL) as f64 / ROWS_PER_SHELL as f64);
            let height = heights[shell] + heights.get(shell + 1).map_or(0.0, |top| part * (top - heights[shell]));
            std::array::from_fn(|column| {
                let sine = (knee * (column as f64 / columns_per_log).exp_m1()).min(1.0);
                let direction = DVec3::new((1.0 - sine * sine).sqrt(), sine, 0.0);
                strata.depth(Ray { origin: DVec3::Y * height, direction }, f64::INFINITY, 1)
            })
        };
        let rows = (0..=(heights.len() - 1) * ROWS_PER_SHELL).into_par_iter().map(row).collect();
        SunTable { rows, knee, columns_per_log }
    }

    /// Zero where the planet is in the way.
    pub fn transmittance(&self, strata: &Strata, ray: Ray) -> Rgb {
        let Datum::Sphere { radius } = strata.shells.datum else {
            return Rgb::splat(match &strata.fog {
                None => 1.0,
                Some(_) if ray.direction.y <= 0.0 => 0.0,
                Some(fog) => (-fog.extinction_at(ray.origin.y) / (fog.falloff * ray.direction.y)).exp(),
            });
        };
        let from_centre = ray.origin + DVec3::Y * radius;
        let distance = from_centre.length();
        let sine = from_centre.dot(ray.direction) / distance;
        if sine >= 0.0 {
            return (-self.rising_depth(strata, distance - radius, sine)).exp();
        }
        let lowest = distance * (1.0 - sine * sine).max(0.0).sqrt() - radius;
        if lowest <= 0.0 {
            return Rgb::ZERO;
        }
        (self.rising_depth(strata, distance - radius, -sine) - 2.0 * self.rising_depth(strata, lowest, 0.0)).exp()
    }

    fn rising_depth(&self, strata: &Strata, height: f64, sine: f64) -> Rgb {
        let height = height.max(0.0);
        let shell = strata.shells.shell_at(height) - 1;
        let Some(&[bottom, top]) = strata.shells.heights.get(shell..shell + 2) else {
            return Rgb::ZERO;
        };
        let y = (shell as f64 + (height - bottom) / (top - bottom)) * ROWS_PER_SHELL as f64;
        let x = (1.0 + sine / self.knee).ln() * self.columns_per_log;
        let (row, column) = ((y as usize).min(self.rows.len() - 2), (x as usize).min(COLUMNS - 2));
        let along = |row: &[Rgb; COLUMNS]| row[column].lerp(row[column + 1], x - column as f64);
        along(&self.rows[row]).lerp(along(&self.rows[row + 1]), y - row as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fog, Scene, direction};

    #[test]
    fn table_matches_quadrature() {
        for fog in
            [None, Some(Fog::default()), Some(Fog { extinction: 0.02, falloff: 0.1, base: 30.0, ..Fog::default() })]
        {
            let strata = Strata::new(&Scene { fog, ..Scene::default() });
            let table = SunTable::new(&strata);
            for height in [0.0, 1.7, 63.0, 777.0, 9100.0, 31e3, 99e3, 400e3] {
                for elevation in [-19.0, -9.0, -2.5, -0.2, 0.0, 0.3, 3.0, 37.0, 90.0] {
                    let ray = Ray::new(DVec3::Y * height, direction(0.0, elevation));
                    let blocked = strata.shells.spans(ray, f64::INFINITY).any(|span| span.shell == 0);
                    let expected = if blocked { Rgb::ZERO } else { (-strata.depth(ray, f64::INFINITY, 16)).exp() };
                    let found = table.transmittance(&strata, ray);
                    assert!(
                        found.abs_diff_eq(expected, 5e-4),
                        "{height} m, {elevation} degrees: {found} for {expected}"
                    );
                }
            }
        }
    }
}
