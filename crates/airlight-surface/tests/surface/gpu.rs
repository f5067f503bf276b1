//! Runs exported WGSL as a host would.

use airlight_surface::Map;
use glam::Vec4;
use std::sync::LazyLock;
use wgpu::util::DeviceExt;

static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
        .expect("these tests need a graphics adapter; `cargo xtask test` installs a software one");
    pollster::block_on(adapter.request_device(&Default::default())).unwrap()
});

/// `expression` for each input `a`. It may use `atlas` and `filtering`.
pub fn evaluate(wgsl: &str, expression: &str, atlas: &Map<[u16; 4]>, inputs: &[Vec4]) -> Vec<Vec4> {
    let (device, queue) = &*GPU;
    let source = format!(
        "{wgsl}
        @group(0) @binding(0) var<storage, read_write> values: array<vec4f>;
        @group(0) @binding(1) var atlas: texture_2d<f32>;
        @group(0) @binding(2) var filtering: sampler;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
            _ = textureSampleLevel(atlas, filtering, vec2f(0.0), 0.0);
            if id.x < arrayLength(&values) {{ let a = values[id.x]; values[id.x] = {expression}; }}
        }}"
    );
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let [width, height] = atlas.size().map(|side| side as u32);
    let texture = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba16Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture =
        device.create_texture_with_data(queue, &texture, Default::default(), bytemuck::cast_slice(atlas.texels()));
    let (view, linear) = (texture.create_view(&Default::default()), wgpu::FilterMode::Linear);
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: linear,
        min_filter: linear,
        ..Default::default()
    });
    let buffer = |usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(inputs),
            usage,
        })
    };
    let values = buffer(wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let readable = buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let resources = [
        values.as_entire_binding(),
        wgpu::BindingResource::TextureView(&view),
        wgpu::BindingResource::Sampler(&sampler),
    ];
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries,
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(inputs.len().div_ceil(64) as u32, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&values, 0, &readable, 0, None);
    queue.submit([encoder.finish()]);
    let (sender, receiver) = std::sync::mpsc::channel();
    readable.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    receiver.recv().unwrap().unwrap();
    bytemuck::pod_collect_to_vec(&readable.get_mapped_range(..).unwrap())
}
