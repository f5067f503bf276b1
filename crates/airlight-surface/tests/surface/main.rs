//! The surface tools against surfaces whose answers are known.

mod displacement;
mod gpu;
mod mosaic;
mod noise;
mod ptex;
mod ptex_files;
mod ptex_writer;

use airlight_surface::Map;
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn painted<T>([width, height]: [usize; 2], texel: impl Fn(glam::Vec2) -> T) -> Map<T> {
    let place = |at: usize| glam::Vec2::new((at % width) as f32, (at / width) as f32) + 0.5;
    Map::new([width, height], (0..width * height).map(|at| texel(place(at))).collect()).unwrap()
}
