//! The shadows of scenery without its picture.

use airlight::wgpu30;

use crate::gpu::Recorder;
use crate::light::lamps::Lamps;
use crate::light::shadows::Shadows;
use crate::models::Models;
use crate::viewpoint::Viewpoint;
use crate::{Error, Frame, Scenery};

/// Draws only the shadow maps of a scenery's models and props, for a picture that was made elsewhere.
///
/// Like a [`Stage`](crate::Stage) it only records, and it redraws only what has moved: submit every encoder, in order.
#[derive(Debug)]
pub struct Casters {
    device: wgpu::Device,
    models: Models,
    shadows: Shadows,
}

impl Casters {
    /// With nothing that casts a shadow.
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), models: Models::default(), shadows: Shadows::new(device) }
    }

    /// Replaces models and props, as [`Stage::set_scenery`](crate::Stage::set_scenery) does. Terrain casts nothing.
    pub fn set_scenery(&mut self, queue: &wgpu::Queue, scenery: &Scenery) -> Result<(), Error> {
        self.models.set(&self.device, queue, scenery).map(drop)
    }

    /// Records the maps for the frame's camera, lights, time and settings.
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame) -> Result<(), Error> {
        let longest = self.device.limits().max_texture_dimension_2d;
        frame.validate(longest)?;
        frame.environment.validate()?;
        let viewpoint = Viewpoint::new(frame, longest)?;
        let mut recorder = Recorder { device: &self.device, encoder, timer: None };
        self.models.advance(&recorder, frame.environment, frame.time)?;
        let lamps = Lamps::gather(frame.environment, &viewpoint, std::iter::empty());
        self.shadows.update(&mut recorder, frame, &viewpoint, &lamps, &mut self.models);
        Ok(())
    }

    /// The cascades that were last drawn, for the library's `prepare`. `None` if nothing casts a shadow.
    pub fn shadow_maps(&self) -> Option<wgpu30::ShadowMaps<'_>> {
        self.shadows.cascades.for_library()
    }

    /// The same for the environment's lights that ask for shadows. The scenery's own lights are not among them.
    pub fn light_shadows(&self) -> Option<wgpu30::LightShadows<'_>> {
        self.shadows.lamps.for_library()
    }
}
