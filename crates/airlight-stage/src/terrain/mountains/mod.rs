//! Procedural mountains: one eroded tile that repeats to the horizon.
//!
//! The tile is shaped at a fixed natural size and then scaled, so a seed is the same landscape at any size and height.

mod drainage;
mod runoff;

use glam::Vec2;

use self::drainage::Drainage;
use super::grid::{Grid, lerp, smoothstep};
use super::noise::Noise;

/// The width at which the constants below give natural slopes.
const TILE_M: f32 = 32_000.0;
/// Samples across the tile, and the rounds of river search at that resolution.
const SCHEDULE: [(usize, usize); 5] = [(64, 8), (128, 8), (256, 6), (512, 4), (1024, 3)];
/// Above about this drained area a gully becomes a river, whose slope falls quickly as it grows.
const RIVER_AREA_M2: f32 = 4.0e6;

/// Heights from 0 to 1 on a repeating square of `side` samples. The main valley runs north through sample (0, 0).
pub(super) fn generate(seed: u64, side: usize) -> Grid {
    let noise = Noise::new(seed);
    let rivers = carve_rivers(noise, side / 2);
    let mut height_cells = roughen(&widen_valleys(&rivers), noise.fork(1));
    runoff::erode(&mut height_cells, 3, noise.fork(2));
    let [_, peak] = height_cells.range();
    height_cells.with(|x, z| {
        // Where the valley is a gorge, debris could otherwise bury the default camera.
        let from_origin = unit_position(x.min(side as i32 - x), z.min(side as i32 - z), side).length();
        height_cells.at(x, z).max(0.0) / peak * smoothstep(0.001, 0.008, from_origin)
    })
}

fn unit_position(x: i32, z: i32, side: usize) -> Vec2 {
    Vec2::new(x as f32, z as f32) / side as f32
}

/// Heights in units of the sample spacing, refined from coarse to fine.
fn carve_rivers(noise: Noise, finest: usize) -> Grid {
    let uplift = Grid::tile(128, |x, z| (0.65 * noise.fork(3).fractal(unit_position(x, z, 128), 4, 2, 0.6)).exp());
    let mut area_m2 = Grid::tile(1, |_, _| 1.0e4);
    let mut height_cells = Grid::tile(1, |_, _| 0.0);
    for (side, rounds) in SCHEDULE.into_iter().filter(|&(side, _)| side <= finest) {
        let cell_m2 = (TILE_M / side as f32).powi(2);
        let level = noise.fork(side as u32);
        // Rivers bend a little at every scale, which hides the coarser lattice.
        area_m2 = Grid::tile(side, |x, z| {
            let bend = 0.9 * level.warp(unit_position(x, z, side), side as i32 / 8);
            let coarse = (0.5 * (Vec2::new(x as f32, z as f32) + bend) + 0.5).floor();
            area_m2.at(coarse.x as i32, coarse.y as i32)
        });
        let hardness = Grid::tile(side, |x, z| {
            let beds = level.fractal(unit_position(x, z, side), side as i32 / 16, 3, 0.9);
            (0.3 * beds + 0.5 * (level.white(x, z) - 0.5)).exp()
        });
        let outlets = main_river(noise.fork(4), &hardness);
        for round in 0..rounds {
            let slopes = hardness.with(|x, z| {
                let uplift = uplift.sample(128.0 * unit_position(x, z, side));
                hardness.at(x, z) * steady_slope(area_m2.at(x, z), uplift)
            });
            let drainage = Drainage::climb(&slopes, &outlets);
            if side < finest || round + 1 < rounds {
                let area_cells = drainage.area_cells();
                area_m2 = area_cells.with(|x, z| area_cells.at(x, z) * cell_m2);
            }
            height_cells = drainage.height_cells;
        }
    }
    height_cells
}

/// Cliffs at the crest, easing through talus and gullies into nearly level rivers.
fn steady_slope(area_m2: f32, uplift: f32) -> f32 {
    let hillslope = 1.0 / (0.3 + 0.7 * (area_m2 / 3.0e3).sqrt().sqrt().sqrt());
    0.002 + 1.12 * uplift.sqrt().sqrt() * hillslope / (1.0 + area_m2 / (RIVER_AREA_M2 * uplift * uplift))
}

/// The cells of a river that meanders from south to north through the origin. All water ends in it.
fn main_river(noise: Noise, grid: &Grid) -> Vec<usize> {
    let side = grid.columns as f32;
    let course = |z: i32| side * 0.07 * noise.fractal(Vec2::new(0.0, z as f32 / side), 4, 3, 0.4);
    let column = |z: i32| (course(z) - course(0)).round() as i32;
    let row = |z: i32| (column(z).min(column(z + 1))..=column(z).max(column(z + 1))).map(move |x| grid.index(x, z));
    (0..grid.rows as i32).flat_map(row).collect()
}

/// Fills the foot of each slope with sediment and buries the lowest valleys, which leaves level floors.
fn widen_valleys(height_cells: &Grid) -> Grid {
    let [_, peak] = height_cells.range();
    let reach = (height_cells.columns as i32 / 512).max(1);
    let smooth = height_cells.blurred(1).blurred(reach).blurred(2 * reach);
    let soft = height_cells.blurred(1);
    height_cells.with(|x, z| {
        let (sharp, smooth) = (height_cells.at(x, z), smooth.at(x, z));
        let lowland = 1.0 - smoothstep(0.1 * peak, 0.55 * peak, sharp);
        let height =
            lerp(lerp(sharp, soft.at(x, z), 0.5 * lowland), smooth, lowland * if smooth > sharp { 0.9 } else { 0.55 });
        let above_floor = (height - 0.06 * peak).max(0.0);
        above_floor * above_floor / (above_floor + 0.04 * peak)
    })
}

/// Doubles the resolution and breaks the high, steep ground into crags.
fn roughen(coarse_cells: &Grid, noise: Noise) -> Grid {
    let [_, peak] = coarse_cells.range();
    let side = 2 * coarse_cells.columns;
    let cell_m = TILE_M / side as f32;
    // Cheapest climbs run too straight, so whole valleys are swung from side to side, all but the origin.
    let bends = [(8, 0.011), (16, 0.004), (128, 0.0005)];
    let swing = |position| {
        bends.iter().map(|&(cells, reach)| reach * noise.fork(cells as u32).warp(position, cells)).sum::<Vec2>()
    };
    let swing_at_origin = swing(Vec2::ZERO);
    let [swing_x, swing_z] =
        [0, 1].map(|axis| Grid::tile(side / 4, |x, z| (swing(unit_position(x, z, side / 4)) - swing_at_origin)[axis]));
    Grid::tile(side, |x, z| {
        let position = unit_position(x, z, side);
        let swung = position
            + Vec2::new(
                swing_x.sample(swing_x.columns as f32 * position),
                swing_z.sample(swing_x.columns as f32 * position),
            );
        let height = coarse_cells.sample(coarse_cells.columns as f32 * swung);
        let cragginess = smoothstep(0.0, 0.08 * peak, height) * (0.2 + smoothstep(0.2 * peak, 0.7 * peak, height));
        2.0 * height + cragginess * 8.0 / cell_m * noise.ridged(swung, 128, 3, 0.75)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_seed_gives_one_landscape_with_its_origin_on_the_valley_floor(seed in 0..u64::MAX) {
            let land = generate(seed, 256);
            prop_assert!(land == generate(seed, 256));
            prop_assert!(land != generate(seed + 1, 256));
            prop_assert_eq!(land.range(), [0.0, 1.0]);
            prop_assert_eq!(land.at(0, 0), 0.0);
            prop_assert!((3..8).all(|z| (-8..8).any(|x| land.at(x, -z) < 0.03)), "no valley leads north");
        }

        #[test]
        fn all_water_reaches_the_main_river(seed: u64) {
            let noise = Noise::new(seed);
            let slopes = Grid::tile(64, |x, z| 0.01 + noise.white(x, z));
            let outlets: std::collections::BTreeSet<usize> = main_river(noise, &slopes).into_iter().collect();
            let area = Drainage::climb(&slopes, &Vec::from_iter(outlets.iter().copied())).area_cells();
            prop_assert_eq!(outlets.iter().map(|&outlet| area.values[outlet]).sum::<f32>(), 64.0 * 64.0);
        }
    }
}
