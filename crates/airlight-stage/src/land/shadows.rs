//! Shadows of the height field, for sun and moon.
//!
//! One thread walks each line of samples away from the light and carries the top of the shadow along, so a whole map
//! costs one step a sample, where marching from every sample would cost dozens. The map is stored sheared, one line
//! to a row, so nothing is resampled. A map is only redone when its light has moved.

use airlight::Environment;
use glam::Vec2;
use wgpu::{BindingResource, TextureFormat as Format};

use super::LAND_WGSL;
use super::patches::Layout;
use crate::gpu::{self, Recorder};

pub(super) static SWEEP_WGSL: &str = include_str!("sweep.wgsl");
/// Larger height maps cast their shadows from every few samples.
const MAX_SIDE: i32 = 2048;
const FORMAT: Format = Format::Rgba16Float;
const WORKGROUP_SIZE: u32 = 64;

/// The twin of `Sweep` in `sweep.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Sweep {
    along_x: u32,
    heading: i32,
    stride: i32,
    run_up: i32,
    shear: f32,
    step_m: f32,
    fall_m: f32,
    padding: f32,
}

#[derive(Debug)]
pub(super) struct Shadows {
    /// A layer for the sun and one for the moon.
    pub texture: wgpu::Texture,
    pub sweeps: [Sweep; 2],
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
}

impl Shadows {
    pub fn new(device: &wgpu::Device, maps: &wgpu::BindGroupLayout, land: &Layout) -> Self {
        let size = ((land.size + stride(land) - 1) / stride(land)).as_uvec2();
        let texture =
            gpu::texture(device, "shadows", [size.x, size.y, 2], 1, FORMAT, wgpu::TextureUsages::STORAGE_BINDING);
        let layout = gpu::layout(device, wgpu::ShaderStages::COMPUTE, &[gpu::UNIFORM, gpu::write(FORMAT)]);
        let source = [LAND_WGSL, SWEEP_WGSL, include_str!("cast_shadows.wgsl")];
        let pipeline = gpu::compute_pipeline(device, "shadows", &[maps, &layout], &source);
        Self { texture, sweeps: Default::default(), layout, pipeline }
    }

    pub fn reset(&mut self) {
        self.sweeps = Default::default();
    }

    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        maps: &wgpu::BindGroup,
        land: &Layout,
        environment: &Environment,
    ) {
        let sun = Some([environment.sun.azimuth, environment.sun.elevation]);
        let moon = environment.moon.as_ref().map(|moon| [moon.azimuth, moon.elevation]);
        for (layer, angles) in [sun, moon].into_iter().enumerate() {
            let Some(sweep) = angles.map(|angles| Sweep::new(land, angles)) else { continue };
            if std::mem::replace(&mut self.sweeps[layer], sweep) == sweep {
                continue;
            }
            let uniform = recorder.buffer(wgpu::BufferUsages::UNIFORM, &[sweep]);
            let target = gpu::layer_view(&self.texture, layer as u32);
            let resources = [uniform.as_entire_binding(), BindingResource::TextureView(&target)];
            let group = gpu::bind_group(recorder.device, &self.layout, &resources);
            let lines = if sweep.along_x == 1 { self.texture.height() } else { self.texture.width() };
            recorder.dispatch("terrain shadows", &self.pipeline, &[maps, &group], [lines.div_ceil(WORKGROUP_SIZE), 1]);
        }
    }
}

fn stride(land: &Layout) -> i32 {
    (land.size.max_element() + MAX_SIDE - 1) / MAX_SIDE
}

impl Sweep {
    fn new(land: &Layout, [azimuth, elevation]: [f32; 2]) -> Self {
        let (east, north) = azimuth.to_radians().sin_cos();
        let away = Vec2::new(-east, north) / land.spacing_m;
        let along_x = away.x.abs() >= away.y.abs();
        let (along, across) = if along_x { (away.x, away.y) } else { (away.y, away.x) };
        let step_m = stride(land) as f32 / along.abs();
        // Below the horizon the planet's own shadow, which the library supplies, takes over.
        let fall_m = step_m * elevation.clamp(0.0, 89.9).to_radians().tan();
        let longest_shadow = ((land.range_m[1] - land.range_m[0]) / fall_m.max(1e-6)) as i32;
        Self {
            along_x: along_x.into(),
            heading: along.signum() as i32,
            stride: stride(land),
            run_up: if land.repeats { longest_shadow.min(land.size.x) } else { 0 },
            shear: across / along,
            step_m,
            fall_m,
            padding: 0.0,
        }
    }
}
