//! Wakes, splashes and rain on the water.

use super::body::Body;
use crate::Environment;
use crate::gpu::{Binding, Recording, source};
use glam::{DVec2, DVec3};

source!(DISTURBANCE = "disturbance.wgsl", []);
source!(RAIN = "rain.wgsl", []);

#[derive(Debug, Default)]
pub struct Disturbances {}

impl Disturbances {
    pub fn new(_environment: &Environment, _bodies: &[Body], _time_s: f64) -> Self {
        Self {}
    }

    /// Runs in `prepare`, before the passes that take [`Self::bindings`].
    pub fn upload(&self, _recording: &mut Recording, _bodies: &[Body], _eye_m: DVec3) {}

    pub fn bindings() -> Vec<Binding> {
        Vec::new()
    }

    pub fn height_m(&self, _water: usize, _place_m: DVec2, _shortest_m: f64) -> f64 {
        0.0
    }

    pub fn reach_m(&self, _water: usize) -> f64 {
        0.0
    }
}
