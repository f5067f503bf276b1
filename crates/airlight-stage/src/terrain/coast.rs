//! A procedural coast: an island with a sandy bay on its west side, between rocky headlands.
//!
//! The bay and the hills grow with the island, but beach, bar, dunes and reefs keep their size, as waves do.

use glam::{Vec2, vec2};

use super::grid::{Grid, lerp, smooth_max, smoothstep};
use super::mountains;
use super::noise::Noise;

/// The depth at the square's edge, where no light comes back from.
const DEEP_M: f32 = 80.0;
/// Noise in metres repeats after this many.
const NOISE_M: f32 = 4096.0;
/// The tip and the radius of each, in shares of the island's size. They run east into the hills.
const HEADLANDS: [(Vec2, f32); 4] =
    [(vec2(-0.07, -0.125), 0.028), (vec2(-0.27, -0.33), 0.06), (vec2(-0.09, 0.14), 0.035), (vec2(-0.2, 0.33), 0.05)];

struct Island {
    noise: Noise,
    size_m: f32,
    peak_m: f32,
    hills: Grid,
}

/// Heights in metres on a square of `side` samples, whose middle is on the bay's waterline.
pub(super) fn generate(seed: u64, side: usize, size_m: f32, peak_m: f32) -> Grid {
    let island = Island { noise: Noise::new(seed).fork(7), size_m, peak_m, hills: mountains::generate(seed, side / 4) };
    let unit = |at: i32| at as f32 / (side - 1) as f32 - 0.5;
    Grid::from_fn(side, side, false, |x, z| island.height_m(vec2(unit(x), unit(z))))
}

impl Island {
    fn height_m(&self, unit: Vec2) -> f32 {
        let to_edge = 0.5 - unit.abs().max_element();
        // The bay is an arc, as swell shapes it.
        let bend = 3.2 * unit.y * unit.y / (1.0 + 30.0 * unit.y * unit.y);
        let inland = (unit.x + bend).min(to_edge - 0.08);
        let sand_m = self.sand_m(unit * self.size_m / NOISE_M, inland * self.size_m);

        let behind_headland = |&(tip, radius): &(Vec2, f32)| {
            let east = (unit.x - tip.x).max(0.0);
            radius + 0.12 * east - unit.distance(tip + Vec2::X * east)
        };
        let within = HEADLANDS.iter().map(behind_headland).fold(inland - 0.02 - 60.0 / self.size_m, f32::max);
        let ground_m = smooth_max(sand_m, self.rock_m(unit, within.min(to_edge - 0.07)), 0.6);
        lerp(-DEEP_M, ground_m, smoothstep(0.0, 0.05, to_edge))
    }

    /// The beach at `inland_m` from its waterline, with dunes behind it, and a bar and reefs before it.
    fn sand_m(&self, place: Vec2, inland_m: f32) -> f32 {
        let noise = |label, cells, octaves| self.noise.fork(label).fractal(place, cells, octaves, 0.5);
        let cusps_m = 4.0 * noise(1, 64, 1) * smoothstep(0.0, 0.01, place.length());
        let inland_m = inland_m + cusps_m;
        if inland_m > 0.0 {
            let dunes = smoothstep(40.0, 75.0, inland_m + 12.0 * noise(2, 128, 1));
            return 3.0 * (inland_m / 66.0).tanh() + dunes * (3.0 + 2.2 * noise(3, 128, 3));
        }
        let out_m = -inland_m;
        let depth_m = out_m / 36.0 + 0.7 * (1.0 - (-out_m / 40.0).exp());
        let bar_m = (1.1 + 0.6 * noise(4, 32, 1)) * (-((out_m - 85.0) / 22.0).powi(2)).exp();
        let reef = smoothstep(0.3, 0.6, noise(5, 64, 4)) * smoothstep(4.0, 6.0, depth_m);
        let reef_m = if reef > 0.0 { reef * (1.3 + 0.7 * self.noise.fork(6).ridged(place, 512, 3, 0.6)) } else { 0.0 };
        bar_m + reef_m - depth_m.min(DEEP_M)
    }

    /// Cliffs and hills, at a share `within` of the island's size behind their foot.
    fn rock_m(&self, unit: Vec2, within: f32) -> f32 {
        if within < -0.06 {
            return -2.0 * DEEP_M;
        }
        let within_m = (within + 0.011 * self.noise.fork(8).fractal(unit, 16, 5, 0.55)) * self.size_m;
        let crags = self.noise.fork(9).ridged(unit * self.size_m / NOISE_M, 128, 4, 0.55);
        let cliff_m = (0.07 * self.peak_m).min(25.0) * smoothstep(0.0, 22.0, within_m + 7.0 * crags);
        let hills = self.hills.sample((0.5 * unit + 0.25) * self.hills.columns as f32);
        let rise = 1.0 - (-within_m.max(0.0) / (0.07 * self.size_m)).exp();
        let shelf_m = 0.3 * within_m.min(0.0) + 1.6 * crags * (1.0 - smoothstep(10.0, 60.0, within_m));
        shelf_m + cliff_m + 0.93 * self.peak_m * rise * (0.3 + 0.7 * hills)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_beach_slopes_gently_through_the_origin_into_deep_water(seed: u64, size_m in 3000.0..20_000.0_f32) {
            let island = Island { noise: Noise::new(seed), size_m, peak_m: 300.0, hills: Grid::tile(1, |_, _| 0.5) };
            let at = |east_m: f32| island.height_m(vec2(east_m / size_m, 0.0));
            prop_assert!(at(0.0).abs() < 0.02);
            prop_assert!((1.0 / 40.0..1.0 / 18.0).contains(&((at(30.0) - at(-30.0)) / 60.0)));
            prop_assert!(at(-700.0) < -15.0);
            prop_assert_eq!(at(-0.5 * size_m), -DEEP_M);
        }
    }
}
