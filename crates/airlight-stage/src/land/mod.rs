//! The terrain on the GPU.
//!
//! Rasterising writes only a depth and a tag for each pixel. One compute pass then finds the material and the light,
//! so each pixel is shaded once, and panoramas and flat pictures share all of it.

pub(crate) mod clearings;
mod maps;
mod patches;
mod raster;
mod shadows;
mod uniform;

use std::sync::Arc;

use airlight::{Environment, WorldShape};
use wgpu::{ShaderStages, TextureSampleType};

use self::maps::{Chart, Maps};
use self::patches::{Layout, Selection};
use self::raster::Raster;
use self::shadows::{SWEEP_WGSL, Shadows};
use self::uniform::Land as LandUniform;
use crate::gpu::group::{Bound, EXACT, FILTERED, Group};
use crate::gpu::kernels::Kernels;
use crate::gpu::{self, Recorder};
use crate::lens::Sight;
use crate::light::{Light, Needs};
use crate::targets::{TARGETS_WGSL, Targets};
use crate::terrain::cover::Cover;
use crate::{Error, Output, Terrain};

static LAND_WGSL: &str = include_str!("land.wgsl");
static SHADOWED_WGSL: &str = include_str!("shadowed.wgsl");
/// Gives models `land_light`.
pub(crate) static OVER_WGSL: [&str; 4] = [LAND_WGSL, SWEEP_WGSL, SHADOWED_WGSL, include_str!("over.wgsl")];

/// What is slow to derive from a terrain.
#[derive(Debug)]
pub(crate) struct Survey {
    layout: Arc<Layout>,
    chart: Chart,
}

#[derive(Debug)]
pub(crate) struct Land {
    layout: Arc<Layout>,
    maps: Maps,
    shadows: Shadows,
    raster: Raster,
    kernels: Kernels,
    cleared: Option<Arc<[bool]>>,
}

/// The land as one frame has rasterised it.
pub(crate) struct Drawn {
    visibility: wgpu::Texture,
    uniform: wgpu::Buffer,
    sweeps: wgpu::Buffer,
}

/// How far land sinks with the planet's curve, for each square metre of its distance from the origin.
pub(crate) fn sag_per_m(repeats: bool, environment: &Environment) -> f32 {
    let is_round = repeats && environment.sky.enabled && environment.space.shape == WorldShape::Round;
    if is_round { 0.5 / environment.sky.planet_radius } else { 0.0 }
}

impl Survey {
    pub fn new(terrain: &Terrain) -> Self {
        let cover = Cover::new(terrain);
        Self { layout: Arc::new(Layout::new(terrain, &cover)), chart: Chart::new(terrain, cover) }
    }
}

impl Land {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, terrain: &Terrain, survey: &Survey) -> Result<Self, Error> {
        let size = [terrain.heights_m.columns, terrain.heights_m.rows];
        Error::check_size("terrain's", size, [2, device.limits().max_texture_dimension_2d as usize])?;
        let maps = Maps::new(device, queue, terrain, &survey.chart);
        Ok(Self {
            shadows: Shadows::new(device, &maps.layout, &survey.layout),
            raster: Raster::new(device, &maps.layout),
            kernels: Kernels::default(),
            cleared: None,
            layout: survey.layout.clone(),
            maps,
        })
    }

    pub fn is_of(&self, survey: &Survey) -> bool {
        Arc::ptr_eq(&self.layout, &survey.layout)
    }

    /// Takes the forest off the `cleared` samples, and gives it back to all others.
    pub fn clear(&mut self, queue: &wgpu::Queue, survey: &Survey, cleared: Option<&Arc<[bool]>>) {
        if self.cleared.as_ref().map(Arc::as_ptr) != cleared.map(Arc::as_ptr) {
            self.maps.clear_forest(queue, &survey.chart, cleared.map_or(&[], |cleared| cleared));
            self.cleared = cleared.cloned();
        }
    }

    pub fn reset(&mut self) {
        self.shadows.reset();
    }

    /// Clears `z_buffer`, and draws into it.
    pub fn rasterise(&mut self, recorder: &mut Recorder, sight: &Sight, z_buffer: &wgpu::Texture) -> Drawn {
        let Sight { frame, viewpoint, .. } = sight;
        let selection = Selection::new(&self.layout, frame, viewpoint);
        let uniform = LandUniform::new(&selection, viewpoint, frame.environment);
        let uniform = recorder.buffer(wgpu::BufferUsages::UNIFORM, &[uniform]);
        let maps = self.maps.bind(recorder.device, &uniform);
        if frame.output == Output::Color {
            self.shadows.update(recorder, &maps, &self.layout, frame.environment);
        }
        let visibility = self.raster.draw(recorder, &maps, &selection, sight, z_buffer);
        Drawn { visibility, uniform, sweeps: recorder.buffer(wgpu::BufferUsages::UNIFORM, &self.shadows.sweeps) }
    }

    /// Fills the opaque picture and its depth, except where the first layer of the `models`' G-buffer shows one.
    pub fn shade(
        &mut self,
        recorder: &mut Recorder,
        light: &Light,
        drawn: &Drawn,
        models: Option<&wgpu::Texture>,
        targets: &Targets,
    ) {
        let device = recorder.device;
        let own = targets.group().array(TextureSampleType::Uint, &drawn.visibility);
        let own = own.array(TextureSampleType::Uint, models.unwrap_or(&drawn.visibility)).bind(device);
        let mut parts = light.wgsl(Needs::Light);
        parts.extend([light.sight.frame.format.wgsl(), TARGETS_WGSL, LAND_WGSL, SWEEP_WGSL, SHADOWED_WGSL]);
        parts.extend([include_str!("materials.wgsl"), include_str!("shores.wgsl")]);
        parts.extend([
            crate::models::RESPONSE_WGSL,
            include_str!("weather.wgsl"),
            include_str!("lighting.wgsl"),
            include_str!("shade.wgsl"),
        ]);
        let groups = [&self.bind(device, drawn, &[1, 2, 3, 4]), &own, &light.bind(device, Needs::Light)];
        self.kernels.run(recorder, "terrain shading", &parts, &groups.map(Some), &targets.opaque);
    }

    /// Group 0 for [`OVER_WGSL`]. It leaves out maps, since a stage may sample only sixteen textures.
    pub fn bind_for_models(&self, device: &wgpu::Device, drawn: &Drawn) -> Bound {
        self.bind(device, drawn, &[2])
    }

    fn bind(&self, device: &wgpu::Device, drawn: &Drawn, maps: &[usize]) -> Bound {
        let group = Group::new(ShaderStages::COMPUTE | ShaderStages::FRAGMENT).uniform(&drawn.uniform);
        let group = group.sampler(wgpu::SamplerBindingType::Filtering, &self.maps.sampler);
        let group = group.texture(EXACT, &self.maps.textures[0]);
        let with_map =
            |group, &at: &usize| Group::skip_to(group, 2 + at as u32).texture(FILTERED, &self.maps.textures[at]);
        let group = maps.iter().fold(group, with_map).skip_to(7);
        group.uniform(&drawn.sweeps).array(FILTERED, &self.shadows.texture).bind(device)
    }

    pub fn gpu_bytes(&self) -> u64 {
        gpu::bytes(self.maps.textures.iter().chain([&self.shadows.texture]).chain(&self.raster.visibility))
    }
}
