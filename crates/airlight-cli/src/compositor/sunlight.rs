//! Measures the light of sun and moon on a plate's surfaces, through the library's exported WGSL.

use crate::gpu::Gpu;
use airlight::{
    HostBindings,
    wgpu30::{Renderer, View, World},
};
use anyhow::Result;
use wgpu::{BindGroupLayoutEntry, BindingType, ShaderStages, TextureFormat::R32Float, TextureViewDimension::D2};

const GROUP_SIDE: u32 = 8;

pub struct Sunlight {
    bindings: HostBindings,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
}

impl Sunlight {
    pub fn new(Gpu { device, .. }: &Gpu) -> Self {
        let bindings = HostBindings::new(0, 2).with_reflection(false).with_transport(false);
        let sample_type = wgpu::TextureSampleType::Float { filterable: false };
        let own = [
            BindingType::Texture { sample_type, view_dimension: D2, multisampled: false },
            BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: R32Float,
                view_dimension: D2,
            },
        ];
        let entry =
            |(binding, ty)| BindGroupLayoutEntry { binding, visibility: ShaderStages::COMPUTE, ty, count: None };
        let entries: Vec<_> =
            (0..).zip(own).map(entry).chain(Renderer::layout_entries(&bindings, ShaderStages::COMPUTE)).collect();
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let source = wgpu::ShaderSource::Wgsl((bindings.wgsl() + include_str!("sunlight.wgsl")).into());
        let groups = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("sunlight"),
            layout: Some(&device.create_pipeline_layout(&groups)),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("sunlight"), source }),
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        });
        Self { bindings, layout, pipeline }
    }

    /// The light at `positions`, as `view` was last prepared. Their fourth channel is 0 where there is no surface.
    pub fn measure(&self, gpu: &Gpu, world: &World, view: &View, positions: &wgpu::Texture) -> Result<Vec<f32>> {
        let (width, height) = (positions.width(), positions.height());
        let light = gpu.texture(crate::size::Size([width, height]), R32Float)?;
        let own = [positions, &light].map(|texture| texture.create_view(&Default::default()));
        let entry =
            |(binding, view)| wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::TextureView(view) };
        let entries: Vec<_> =
            (0..).zip(&own).map(entry).chain(view.bind_group_entries(world, &self.bindings)).collect();
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        });

        let mut encoder = gpu.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(width.div_ceil(GROUP_SIDE), height.div_ceil(GROUP_SIDE), 1);
        drop(pass);
        gpu.run(encoder)?;
        gpu.download(&light)
    }
}
