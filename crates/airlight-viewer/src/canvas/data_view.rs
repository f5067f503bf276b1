//! Shows outputs that are not light, with no exposure.

use airlight_stage::Output;

pub struct DataView {
    layout: wgpu::BindGroupLayout,
    values: wgpu::ComputePipeline,
    depth: wgpu::ComputePipeline,
}

impl DataView {
    pub fn new(device: &wgpu::Device) -> Self {
        let (label, view_dimension) = (Some("data view"), wgpu::TextureViewDimension::D2);
        let sample_type = wgpu::TextureSampleType::Float { filterable: false };
        let (access, format) = (wgpu::StorageTextureAccess::WriteOnly, wgpu::TextureFormat::Rgba8Unorm);
        let entries = [
            (0, wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }),
            (1, wgpu::BindingType::StorageTexture { access, format, view_dimension }),
        ]
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty,
            count: None,
        });
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        });
        let module = device.create_shader_module(wgpu::include_wgsl!("data_view.wgsl"));
        let [values, depth] = ["values", "depth"].map(|entry| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&pipeline_layout),
                module: &module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache: None,
            })
        });
        Self { layout, values, depth }
    }

    pub fn record(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        output: Output,
        source: &wgpu::Texture,
        display: &wgpu::Texture,
    ) {
        let views = [source, display].map(|texture| texture.create_view(&Default::default()));
        let entries = [0, 1].map(|binding| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::TextureView(&views[binding as usize]),
        });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(if output == Output::Depth { &self.depth } else { &self.values });
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(display.width().div_ceil(8), display.height().div_ceil(8), 1);
    }
}
