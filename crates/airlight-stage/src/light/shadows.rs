//! All of a view's shadow maps.

use super::lamp_maps::Atlas;
use super::lamps::Lamps;
use super::shadow_maps::ShadowMaps;
use crate::Frame;
use crate::gpu::Recorder;
use crate::models::Models;
use crate::viewpoint::Viewpoint;

#[derive(Debug)]
pub(crate) struct Shadows {
    pub cascades: ShadowMaps,
    pub lamps: Atlas,
}

impl Shadows {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { cascades: ShadowMaps::new(device), lamps: Atlas::new(device) }
    }

    /// Redraws what has moved, and gives the triangles that took.
    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        view: &Viewpoint,
        lamps: &Lamps,
        models: &mut Models,
    ) -> u64 {
        self.cascades.update(recorder, frame, view, models) + self.lamps.update(recorder, frame, view, lamps, models)
    }

    pub fn reset(&mut self) {
        self.cascades.reset();
        self.lamps.reset();
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.cascades.gpu_bytes() + self.lamps.gpu_bytes()
    }
}
