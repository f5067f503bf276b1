//! Makes, fills and reads textures of any format and sample count, by way of shaders.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use glam::Vec4;
use wgpu::{TextureFormat, TextureUsages};
use wgpu30 as wgpu;

use super::plumbing::{
    STORAGE, bind, compute_entry, compute_pipeline, download, group_layout, module, pipeline_layout, storage,
};
use super::{GPU, Gpu, Picture};

/// A texture with every usage that WebGPU allows it.
pub fn texture(size: [u32; 2], format: TextureFormat, samples: u32, layers: u32) -> wgpu::Texture {
    create(&GPU, size, format, [samples, layers], TextureUsages::empty())
}

/// A blank one that can also be copied, for a test with a device of its own.
pub fn texture_on(gpu: &Gpu, size: [u32; 2], format: TextureFormat) -> wgpu::Texture {
    create(gpu, size, format, [1; 2], TextureUsages::COPY_SRC)
}

fn create(
    gpu: &Gpu,
    size: [u32; 2],
    format: TextureFormat,
    [samples, layers]: [u32; 2],
    more: TextureUsages,
) -> wgpu::Texture {
    let mut usage = format.guaranteed_format_features(wgpu::Features::empty()).allowed_usages
        & (TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING);
    if samples > 1 {
        usage -= TextureUsages::STORAGE_BINDING;
    }
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | more,
        view_formats: &[],
    })
}

/// One layer, one sample, all zero.
pub fn blank(size: [u32; 2], format: TextureFormat) -> wgpu::Texture {
    texture(size, format, 1, 1)
}

fn layer_view(texture: &wgpu::Texture, layer: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

/// Sets each sample of a layer to `value(x, y, sample)`. A depth texture takes the first component.
pub fn fill(texture: &wgpu::Texture, layer: u32, value: impl Fn(u32, u32, u32) -> Vec4) {
    static PIPELINES: LazyLock<Mutex<HashMap<(TextureFormat, u32), wgpu::RenderPipeline>>> =
        LazyLock::new(Mutex::default);
    let (width, format, samples) = (texture.width(), texture.format(), texture.sample_count());
    let pipeline =
        PIPELINES.lock().unwrap().entry((format, samples)).or_insert_with(|| fill_pipeline(format, samples)).clone();

    let values = (0..width * texture.height() * samples)
        .map(|i| value(i / samples % width, i / samples / width, i % samples).to_array());
    let values = storage(&[[width as f32; 4]].into_iter().chain(values).collect::<Vec<_>>());
    let group = bind(
        &pipeline.get_bind_group_layout(0),
        &[wgpu::BindGroupEntry { binding: 0, resource: values.as_entire_binding() }],
    );
    let view = &layer_view(texture, layer);
    let color = [Some(wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    })];
    let stencil_ops = format.has_stencil_aspect().then(Default::default);
    let depth = wgpu::RenderPassDepthStencilAttachment { view, depth_ops: Some(Default::default()), stencil_ops };
    GPU.submit(|encoder| {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: if format.has_depth_aspect() { &[] } else { &color },
            depth_stencil_attachment: format.has_depth_aspect().then_some(depth),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    });
}

fn fill_pipeline(format: TextureFormat, samples: u32) -> wgpu::RenderPipeline {
    let is_depth = format.has_depth_aspect();
    let (output, swizzle) = if is_depth { ("@builtin(frag_depth) f32", "x") } else { ("@location(0) vec4f", "xyzw") };
    let module = &module(format!(
        "struct Values {{ width: vec4f, samples: array<vec4f> }}
        @group(0) @binding(0) var<storage> values: Values;
        @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
            return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i & 2u) * 2.0 - 1.0, 0.0, 1.0);
        }}
        @fragment fn fill(@builtin(position) at: vec4f, @builtin(sample_index) sample: u32) -> {output} {{
            return values.samples[(u32(at.y) * u32(values.width.x) + u32(at.x)) * {samples}u + sample].{swizzle};
        }}"
    ));
    let targets: &[_] = if is_depth { &[] } else { &[Some(format.into())] };
    GPU.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: is_depth.then(|| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

/// A layer of a colour texture, with its samples averaged.
pub fn read(texture: &wgpu::Texture, layer: u32) -> Picture {
    static SINGLE: LazyLock<wgpu::ComputePipeline> = LazyLock::new(|| read_pipeline(1));
    static FOUR: LazyLock<wgpu::ComputePipeline> = LazyLock::new(|| read_pipeline(4));
    let pipeline: &wgpu::ComputePipeline = if texture.sample_count() == 1 { &SINGLE } else { &FOUR };
    let size = [texture.width(), texture.height()];
    let pixels = storage(&vec![[0.0; 4]; (size[0] * size[1]) as usize]);
    let view = layer_view(texture, layer);
    let entries = [
        wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
        wgpu::BindGroupEntry { binding: 1, resource: pixels.as_entire_binding() },
    ];
    GPU.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(&pipeline.get_bind_group_layout(0), &entries), &[]);
        pass.dispatch_workgroups(size[0], size[1], 1);
    });
    Picture { size, pixels: download(&pixels) }
}

fn read_pipeline(samples: u32) -> wgpu::ComputePipeline {
    let kind = if samples == 1 { "texture_2d" } else { "texture_multisampled_2d" };
    let wgsl = format!(
        "@group(0) @binding(0) var source: {kind}<f32>;
        @group(0) @binding(1) var<storage, read_write> pixels: array<vec4f>;
        @compute @workgroup_size(1) fn read(@builtin(global_invocation_id) at: vec3u) {{
            var sum = vec4f();
            for (var sample = 0; sample < {samples}; sample++) {{ sum += textureLoad(source, at.xy, sample); }}
            pixels[at.y * textureDimensions(source).x + at.x] = sum / {samples}.0;
        }}"
    );
    let sample_type = wgpu::TextureSampleType::Float { filterable: false };
    let source =
        wgpu::BindingType::Texture { sample_type, view_dimension: Default::default(), multisampled: samples > 1 };
    let layout = group_layout(&[compute_entry(0, source), compute_entry(1, STORAGE)]);
    compute_pipeline(wgsl, Some(&pipeline_layout(&[Some(&layout)])))
}
