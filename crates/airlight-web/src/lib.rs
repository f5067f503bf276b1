//! The part of the web page that draws. `page/` has the rest, and `cargo xtask web` builds and serves both.
// Elsewhere only the tests use it.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

mod controls;
#[cfg(target_arch = "wasm32")]
mod demo;
#[cfg(target_arch = "wasm32")]
mod flight;
mod governor;
#[cfg(target_arch = "wasm32")]
mod screen;

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases: 64, rng_seed, failure_persistence: None, ..Default::default() }
}
