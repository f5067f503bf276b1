//! Turns the visibility buffer into the lit opaque picture and its linear depth.

use std::collections::HashMap;

use airlight::wgpu30::Renderer;
use wgpu::{BindingResource, ShaderStages, TextureSampleType, TextureViewDimension};

use super::shadows::{SWEEP_WGSL, Shadows};
use super::{LAND_WGSL, Land};
use crate::HdrFormat;
use crate::gpu::{self, Recorder};
use crate::stage::Targets;

const WORKGROUP_SIDE: u32 = 8;

pub(super) struct Inputs<'a> {
    pub maps: &'a wgpu::BindGroup,
    pub maps_layout: &'a wgpu::BindGroupLayout,
    pub visibility: wgpu::TextureView,
    pub shadows: &'a Shadows,
    /// The library's resources.
    pub light: &'a [wgpu::BindGroupEntry<'a>],
}

#[derive(Debug)]
pub(super) struct Shade {
    light_layout: wgpu::BindGroupLayout,
    pipelines: HashMap<HdrFormat, (wgpu::BindGroupLayout, wgpu::ComputePipeline)>,
}

impl Shade {
    pub fn new(device: &wgpu::Device) -> Self {
        let entries = &Renderer::layout_entries(&Land::light_bindings(), ShaderStages::COMPUTE);
        let light_layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("light"), entries });
        Self { light_layout, pipelines: HashMap::new() }
    }

    pub fn run(&mut self, recorder: &mut Recorder, format: HdrFormat, inputs: &Inputs, targets: &Targets) {
        let device = recorder.device;
        let create = || pipeline(device, format, inputs.maps_layout, &self.light_layout);
        let (layout, pipeline) = self.pipelines.entry(format).or_insert_with(create);

        let sweeps = recorder.buffer(wgpu::BufferUsages::UNIFORM, &inputs.shadows.sweeps);
        let shadows = gpu::array_view(&inputs.shadows.texture);
        let [opaque, depth] = [&targets.opaque, &targets.depth].map(|texture| gpu::layer_view(texture, 0));
        let mut resources = vec![sweeps.as_entire_binding()];
        resources.extend([&shadows, &inputs.visibility, &opaque, &depth].map(BindingResource::TextureView));
        let own = gpu::bind_group(device, layout, &resources);
        let light = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("light"),
            layout: &self.light_layout,
            entries: inputs.light,
        });
        let workgroups = [targets.opaque.width(), targets.opaque.height()].map(|side| side.div_ceil(WORKGROUP_SIDE));
        recorder.dispatch("terrain shading", pipeline, &[inputs.maps, &own, &light], workgroups);
    }
}

fn pipeline(
    device: &wgpu::Device,
    format: HdrFormat,
    maps: &wgpu::BindGroupLayout,
    light: &wgpu::BindGroupLayout,
) -> (wgpu::BindGroupLayout, wgpu::ComputePipeline) {
    let types = [
        gpu::UNIFORM,
        gpu::read(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2Array),
        gpu::read(TextureSampleType::Uint, TextureViewDimension::D2Array),
        gpu::write(format.texture_format()),
        gpu::write(wgpu::TextureFormat::R32Float),
    ];
    let layout = gpu::layout(device, ShaderStages::COMPUTE, &types);
    let source = [
        &format!("alias OpaqueTarget = texture_storage_2d<{}, write>;\n", format.wgsl_name()),
        &format!("const LARGEST_RADIANCE = {:e};\n", format.largest()),
        &Land::light_bindings().wgsl(),
        LAND_WGSL,
        SWEEP_WGSL,
        include_str!("materials.wgsl"),
        include_str!("lighting.wgsl"),
        include_str!("shade.wgsl"),
    ];
    let pipeline = gpu::compute_pipeline(device, "shade", &[maps, &layout, light], &source);
    (layout, pipeline)
}
