//! A renderer that knows Airlight only by its public API. It draws towers lit by the library's sun and sky, has the
//! atmosphere added, and writes a PNG. The numbered comments mark all that Airlight asks of it.
//!
//! Run it with `cargo run --release -p airlight --example minimal_host [OUT.png]`.

use airlight::wgpu30::{Composite, Post, Prepare, Renderer, View, World};
use airlight::{Camera, Depth, Environment, Fog, HostBindings};
use glam::Vec3;
use glam::camera::rh::{proj::directx::perspective_infinite_reverse, view::look_to_mat4};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages, TextureFormat as Format, TextureUsages};
use wgpu30 as wgpu;

const SIZE: [u32; 2] = [960, 540];
const EYE: Vec3 = Vec3::new(0.0, 170.0, 0.0);
const GAZE: Vec3 = Vec3::new(0.2, 0.02, -1.0);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let [color, depth, screen] =
        [Format::Rgba16Float, Format::Depth32Float, Format::Rgba8Unorm].map(|format| texture(&device, format));
    let clip_from_view = perspective_infinite_reverse(0.7, SIZE[0] as f32 / SIZE[1] as f32, 0.5);

    // 1. Make Airlight's state, and describe the day and the camera.
    let renderer = Renderer::new(&device)?;
    let (mut world, mut view) = (World::new(&renderer), View::new(&renderer));
    let mut environment = Environment::default();
    (environment.sun.azimuth, environment.sun.elevation) = (-12.0, 7.0);
    environment.fog = Some(Fog::from_visibility(900.0, 0.025));
    let view_from_world = look_to_mat4(EYE, GAZE.normalize(), Vec3::Y);
    let camera = Camera::from_matrices(view_from_world.to_cols_array_2d(), clip_from_view.to_cols_array_2d());

    // 2. To light surfaces with it, join its WGSL and its bindings to the host's.
    let bindings = HostBindings::new(0, 1).with_reflection(false).with_transport(false);
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let mut entries = Renderer::layout_entries(&bindings, visibility);
    let ty = wgpu::BindingType::Buffer { ty: Default::default(), has_dynamic_offset: false, min_binding_size: None };
    entries.push(wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None });
    let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
    let pipeline = pipeline(&device, layout, bindings.wgsl() + include_str!("minimal_host.wgsl"));
    let clip_from_relative = clip_from_view * look_to_mat4(Vec3::ZERO, GAZE.normalize(), Vec3::Y);
    let contents = bytemuck::cast_slice(clip_from_relative.as_ref());
    let matrix =
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage: BufferUsages::UNIFORM });
    let mut entries = view.bind_group_entries(&world, &bindings);
    entries.push(wgpu::BindGroupEntry { binding: 0, resource: matrix.as_entire_binding() });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });

    // 3. Each frame, make two calls before the host's opaque pass and two after it.
    let mut encoder = device.create_command_encoder(&Default::default());
    renderer.update(&mut encoder, &mut world, &environment, 0.0)?;
    renderer.prepare(&mut encoder, &world, &mut view, &Prepare::new(&camera, SIZE).with_probe(false))?;
    draw_towers(&mut encoder, &pipeline, &group, &color, &depth);
    renderer.composite(&mut encoder, &world, &mut view, &Composite::new(&color, &depth, Depth::Reversed))?;
    renderer.post(&mut encoder, &mut view, &Post::new(&color, &screen))?;

    let (size, usage) = (u64::from(4 * SIZE[0] * SIZE[1]), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
    encoder.copy_texture_to_buffer(screen.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, screen.size());
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., |_| ());
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let path = std::env::args().nth(1).unwrap_or_else(|| "minimal_host.png".to_owned());
    let mut png = png::Encoder::new(std::fs::File::create(&path)?, SIZE[0], SIZE[1]);
    png.set_color(png::ColorType::Rgba);
    png.write_header()?.write_image_data(&buffer.get_mapped_range(..)?)?;
    println!("Wrote {path}");
    Ok(())
}

fn texture(device: &wgpu::Device, format: Format) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
        view_formats: &[],
    })
}

fn pipeline(device: &wgpu::Device, group: &wgpu::BindGroupLayout, wgsl: String) -> wgpu::RenderPipeline {
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(group)], ..Default::default() };
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let options =
        || wgpu::PipelineCompilationOptions { constants: &[("EYE_HEIGHT", EYE.y as f64)], ..Default::default() };
    let targets = &[Some(Format::Rgba16Float.into())];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers: &[] },
        fragment: Some(wgpu::FragmentState { module, entry_point: None, compilation_options: options(), targets }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: Format::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn draw_towers(
    encoder: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::RenderPipeline,
    group: &wgpu::BindGroup,
    color: &wgpu::Texture,
    depth: &wgpu::Texture,
) {
    let [color, depth] = &[color, depth].map(|texture| texture.create_view(&Default::default()));
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    let color = wgpu::RenderPassColorAttachment { view: color, depth_slice: None, resolve_target: None, ops };
    let depth =
        wgpu::RenderPassDepthStencilAttachment { view: depth, depth_ops: Some(Default::default()), stencil_ops: None };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        depth_stencil_attachment: Some(depth),
        ..Default::default()
    });
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, &[]);
    pass.draw(0..14, 0..180);
}
