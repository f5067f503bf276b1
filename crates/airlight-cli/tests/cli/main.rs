//! Runs the command as a user would, on files that are made here.

mod apply;
mod blender;
mod clouds;
mod delivery;
mod edges;
mod folder;
mod mistakes;
mod queries;
mod render;
mod shadows;
mod shots;
mod surfaces;
mod water;

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
