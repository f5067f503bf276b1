//! Tests of the readers, on files that are made here.

mod blends;
mod cameras;
mod clouds;
mod damaged;
mod fixtures;
mod grids;
mod lights;
mod models;
mod plates;
mod scenes;
mod terrain;
mod vdb_writer;
mod water;
mod water_blends;

use proptest::test_runner::{Config, RngSeed};

/// A quick run that is the same every time.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn assert_near<const N: usize>(actual: [impl Into<f64>; N], expected: [f64; N], tolerance: f64) {
    let actual = actual.map(Into::into);
    assert!(actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance), "{actual:?} is not {expected:?}");
}
