//! The window of `airlight view`: open a scene, and shape its weather by eye.
//!
//! **It is a part of the `airlight` command, and its Rust API may change in any release.**
//!
//! The scene file's text is the only state that is edited. Controls, dropped files, presets and undo all change that
//! text; the simulation turns it into snapshots; and the canvas draws those through `airlight-stage`.
#![warn(missing_docs)]

mod canvas;
mod controls;
mod daylight;
mod document;
mod error;
mod host;
mod key;
mod rig;
mod session;
mod simulation;
mod ui;
mod watcher;
mod window;

pub use error::Error;
pub use host::{Host, ReadFile, ReplaceFile};
pub use window::{Options, run};

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
