//! The terrain on the GPU.
//!
//! Rasterising writes only a depth and a tag for each pixel. One compute pass then finds the material and the light,
//! so each pixel is shaded once, and panoramas and flat pictures share all of it.

mod maps;
mod patches;
mod raster;
mod shade;
mod shadows;
mod uniform;

use airlight::HostBindings;

use self::maps::Maps;
use self::patches::{Layout, Selection};
use self::raster::Raster;
use self::shade::Shade;
use self::shadows::Shadows;
use self::uniform::LandUniform;
use crate::gpu::Recorder;
use crate::stage::Targets;
use crate::terrain::cover::Cover;
use crate::viewpoint::Viewpoint;
use crate::{Error, Frame, Output, Terrain};

const LAND_WGSL: &str = include_str!("land.wgsl");

#[derive(Debug)]
pub(crate) struct Land {
    layout: Layout,
    maps: Maps,
    shadows: Shadows,
    raster: Raster,
    shade: Shade,
}

impl Land {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, terrain: &Terrain) -> Result<Self, Error> {
        let size = [terrain.heights_m.columns, terrain.heights_m.rows];
        Error::check_size("terrain's", size, [2, device.limits().max_texture_dimension_2d as usize])?;
        let cover = Cover::new(terrain);
        let layout = Layout::new(terrain, &cover);
        let maps = Maps::new(device, queue, terrain, cover);
        Ok(Self {
            shadows: Shadows::new(device, &maps.layout, &layout),
            raster: Raster::new(device, &maps.layout),
            shade: Shade::new(device),
            layout,
            maps,
        })
    }

    /// The part of the library's WGSL that shading uses.
    pub fn light_bindings() -> HostBindings {
        HostBindings::new(2, 0).with_reflection(false).with_transport(false)
    }

    pub fn reset(&mut self) {
        self.shadows.reset();
    }

    /// Fills every pixel of the opaque picture and its depth.
    pub fn draw(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        viewpoint: &Viewpoint,
        light: &[wgpu::BindGroupEntry],
        targets: &Targets,
    ) {
        let selection = Selection::new(&self.layout, frame, viewpoint);
        let maps = self.maps.bind(recorder, &LandUniform::new(&self.layout, &selection, frame, viewpoint));
        if frame.output == Output::Color {
            self.shadows.update(recorder, &maps, &self.layout, frame.environment);
        }
        let visibility = self.raster.draw(recorder, &maps, &selection, viewpoint);
        let inputs =
            shade::Inputs { maps: &maps, maps_layout: &self.maps.layout, visibility, shadows: &self.shadows, light };
        self.shade.run(recorder, frame.format, &inputs, targets);
    }
}
