//! Maps that follow from the heights alone, so that files and procedural mountains are dressed alike.

use glam::{Vec2, Vec4};

use super::grid::{Grid, smoothstep, tabulate};
use super::noise::Noise;
use super::waterways::DRY_M;
use super::{Terrain, flow};

/// Sky visibility and the layout of the forest vary slowly, so they are found at every this many samples.
const COARSE_STEP: i32 = 4;
const HORIZON_DIRECTIONS: usize = 8;
const HORIZON_STEPS: usize = 9;

/// One texel for each sample.
pub(crate) struct Cover {
    /// The gradient east and south, then how hollow the ground is at a small and a large scale (about -1 to 1).
    pub shape: Vec<Vec4>,
    /// How well forest grows, the share of sky light that arrives, how much water passes, and a broad variation.
    /// On the banks and beds of lakes and rivers, the water that passes gives way to a value that falls to -1.
    pub growth: Vec<Vec4>,
}

impl Cover {
    pub fn new(terrain: &Terrain) -> Self {
        let (heights_m, spacing_m) = (&terrain.heights_m, terrain.spacing_m);
        let cell_m = spacing_m.element_product().sqrt();
        let near_mean_m = heights_m.blurred(1);
        let far_mean_m = near_mean_m.blurred(2).blurred(4);
        let shape = tabulate(heights_m.columns, heights_m.rows, |x, z| {
            let gradient = (heights_m.gradient(x, z) / spacing_m).clamp_length_max(100.0);
            let near = (near_mean_m.at(x, z) - heights_m.at(x, z)) / (0.15 * cell_m);
            let far = (far_mean_m.at(x, z) - near_mean_m.at(x, z)) / (1.1 * cell_m);
            Vec4::new(gradient.x, gradient.y, near.clamp(-2.0, 2.0), far.clamp(-2.0, 2.0))
        });

        let area_cells = flow::area_cells(heights_m, &flow::steepest_receivers(&near_mean_m));
        let water = area_cells.with(|x, z| smoothstep(1.0, 3.4, area_cells.at(x, z).sqrt().sqrt())).blurred(1);
        let sky = coarse(heights_m, |x, z| sky_visibility(&near_mean_m, spacing_m, x, z));
        let [stands, broad] =
            [(1, 700.0), (2, 2500.0)].map(|(seed, wavelength_m)| patches(terrain, seed, wavelength_m));

        let growth = tabulate(heights_m.columns, heights_m.rows, |x, z| {
            let position = Vec2::new(x as f32, z as f32) / COARSE_STEP as f32;
            let site = Site {
                above_tree_line_m: heights_m.at(x, z) - terrain.tree_line_m,
                slope: (near_mean_m.gradient(x, z) / spacing_m).length(),
                hollow: shape[heights_m.index(x, z)].w,
                water: water.at(x, z),
                luck: stands.sample(position),
            };
            let above_m = terrain.freeboard_m.as_ref().map_or(DRY_M, |freeboard_m| freeboard_m.at(x, z));
            let forest = site.forest() * clearing(heights_m, spacing_m, x, z) * smoothstep(1.0, 3.0, above_m);
            let water = site.water * smoothstep(1.5, 3.0, above_m) - (1.0 - smoothstep(-0.3, 1.3, above_m));
            Vec4::new(forest, sky.sample(position), water, 0.5 + 0.4 * broad.sample(position))
        });
        Self { shape, growth }
    }
}

struct Site {
    above_tree_line_m: f32,
    slope: f32,
    hollow: f32,
    water: f32,
    luck: f32,
}

impl Site {
    /// Forest climbs highest along spurs, and gives way to cliffs, avalanche tracks and the pasture of valley floors.
    fn forest(&self) -> f32 {
        let exposure_m = self.above_tree_line_m + 130.0 * self.hollow - 150.0 * self.luck;
        let mild = 1.0 - smoothstep(-220.0, 90.0, exposure_m);
        let soil = 1.0 - smoothstep(0.95, 1.45, self.slope - 0.2 * self.luck);
        let avalanches = self.water * smoothstep(0.25, 0.6, self.slope) * smoothstep(-900.0, -250.0, exposure_m);
        let ungrazed = smoothstep(-0.05, 0.2, self.slope.min(0.42) + 0.36 * self.luck);
        let glade = 1.0 - smoothstep(-1.35, -0.45, self.luck - 0.55 * self.hollow - 0.3 * self.water);
        mild * soil * (1.0 - avalanches) * ungrazed * (1.0 - glade) * (0.88 + 0.2 * self.luck).min(1.0)
    }
}

/// Keeps trees off the origin of procedural mountains, where the default camera stands.
fn clearing(grid: &Grid, spacing_m: Vec2, x: i32, z: i32) -> f32 {
    let wrapped = Vec2::new(x.min(grid.columns as i32 - x) as f32, z.min(grid.rows as i32 - z) as f32);
    if grid.repeats { smoothstep(80.0, 250.0, (wrapped * spacing_m).length()) } else { 1.0 }
}

fn coarse(fine: &Grid, value: impl Fn(i32, i32) -> f32 + Sync) -> Grid {
    let [columns, rows] = [fine.columns, fine.rows].map(|side| side.div_ceil(COARSE_STEP as usize));
    Grid::from_fn(columns, rows, fine.repeats, |x, z| value(x * COARSE_STEP, z * COARSE_STEP))
}

/// Noise whose largest features are about `wavelength_m` wide, and which tiles with the terrain.
fn patches(terrain: &Terrain, seed: u64, wavelength_m: f32) -> Grid {
    let grid = &terrain.heights_m;
    let extent_m = (Vec2::new(grid.columns as f32, grid.rows as f32) * terrain.spacing_m).max_element();
    let cells = ((extent_m / wavelength_m) as u32).clamp(1, 1024).next_power_of_two() as i32;
    coarse(grid, |x, z| {
        Noise::new(seed).fractal(Vec2::new(x as f32, z as f32) * terrain.spacing_m / extent_m, cells, 3, 0.75)
    })
}

/// The cosine-weighted sky above the horizon, as a share of what an open slope of the same tilt would see.
fn sky_visibility(heights_m: &Grid, spacing_m: Vec2, x: i32, z: i32) -> f32 {
    const STEPS: [(i32, i32); HORIZON_DIRECTIONS] =
        [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)];
    let here_m = heights_m.at(x, z);
    let gradient = heights_m.gradient(x, z) / spacing_m;
    let (mut seen, mut open) = (0.0, 0.0);
    for (dx, dz) in STEPS {
        let step_m = Vec2::new(dx as f32, dz as f32) * spacing_m;
        let tilt = gradient.dot(step_m.normalize()).max(0.0);
        let (mut horizon, mut steps) = (tilt, 1);
        for _ in 0..HORIZON_STEPS {
            let rise_m = heights_m.at(x + steps * dx, z + steps * dz) - here_m;
            horizon = horizon.max(rise_m / (steps as f32 * step_m.length()));
            steps += 1 + steps / 2;
        }
        seen += 1.0 / (1.0 + horizon * horizon);
        open += 1.0 / (1.0 + tilt * tilt);
    }
    seen / open
}
