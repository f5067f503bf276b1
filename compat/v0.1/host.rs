//! A host that lights a red wall with the exported WGSL, and has the atmosphere added.

use super::library::{Composite, Frame, Image, LightShadows, Particles, Post, Prepare, Renderer, Reproject, ShadowMaps, View, World};
use super::{bytes, texture, wgpu};
use crate::Outcome;
use airlight::{Background, Camera, Depth, Environment, Fog, HostBindings, Occluder, OccluderMesh, Occluders, Output};
use airlight::{PostSettings, Projection, Quality, QualityLevel, Query, ShadowMap, Signal, Stereo};
use std::error::Error;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

const SIZE: [u32; 2] = [64, 16];
const UNTURNED: [[f32; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
const LENS: [[f32; 4]; 4] = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 0.0, -1.0], [0.0, 0.0, 0.1, 0.0]];

pub fn run() -> Result<Outcome, Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let formats = [TextureFormat::Rgba16Float, TextureFormat::R32Float, TextureFormat::Rgba8Unorm];
    let [color, depth, screen] = formats.map(|format| texture(&device, SIZE, format, usage));

    let renderer = Renderer::new(&device)?;
    let (mut world, mut view) = (World::new(&renderer), View::new(&renderer));
    let bindings = HostBindings::new(0, 2).with_light(true).with_reflection(true).with_transport(true).with_frost(true);
    let mut entries = Renderer::layout_entries(&bindings, wgpu::ShaderStages::COMPUTE);
    entries.extend((0..2).map(|binding| {
        let (access, view_dimension) = (wgpu::StorageTextureAccess::WriteOnly, wgpu::TextureViewDimension::D2);
        let ty = wgpu::BindingType::StorageTexture { access, format: formats[binding as usize], view_dimension };
        wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
    }));
    let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
    let others = [airlight::PACK_DEPTH_WGSL, airlight::SOFT_PARTICLE_WGSL, airlight_surface::COHERENT_NOISE_WGSL, airlight_surface::ptex::FACE_SAMPLE_WGSL];
    let source = wgpu::ShaderSource::Wgsl((bindings.wgsl() + &others.concat() + include_str!("host.wgsl")).into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(layout)], ..Default::default() })),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let views = [&color, &depth].map(|texture| texture.create_view(&Default::default()));
    let mut entries = view.bind_group_entries(&world, &bindings);
    entries.extend((0..).zip(&views).map(|(binding, view)| wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::TextureView(view) }));
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });

    let mut environment = Environment::default();
    let mut fog = Fog::default();
    (fog.extinction, fog.falloff) = (0.002, 0.1);
    (environment.fog, environment.sun.azimuth) = (Some(fog), 180.0);
    let mut settings = PostSettings::default();
    (settings.ev100, settings.dither) = (Some(14.0), false);
    let (size, usage) = (u64::from(4 * SIZE[0] * SIZE[1]), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let mut answers = Vec::new();
    // The sun rises through several frames, so that what was uploaded for one must give way.
    for (time, elevation) in [(0.0, -5.0), (0.5, 10.0), (1.0, 40.0)] {
        environment.sun.elevation = elevation;
        let camera = Camera::new([0.0, 2.0, 0.0], UNTURNED, Projection::Matrix(LENS));
        let camera = camera.with_pre_exposure(environment.pre_exposure([0.0, 2.0, 0.0]));
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.update(&mut encoder, &mut world, &environment, time)?;
        renderer.prepare(&mut encoder, &world, &mut view, &Prepare::new(&camera, SIZE).with_probe(false))?;
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(1, SIZE[1], 1);
        drop(pass);
        let composite = Composite::new(&color, &depth, Depth::Linear);
        renderer.composite(&mut encoder, &world, &mut view, &composite)?;
        renderer.particles(&mut encoder, &world, &mut view, &Particles::after(&composite))?;
        renderer.post(&mut encoder, &mut view, &Post::new(&color, &screen).with_settings(settings.clone()))?;
        answers.push(renderer.query(&mut encoder, &world, &mut view, &[Query::Transmittance([0.0, 0.0, 0.0], [500.0, 0.0, 0.0])])?);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
        encoder.copy_texture_to_buffer(screen.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, screen.size());
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely())?;
    }
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(Outcome { codes: bytes(buffer), transmittance: answers[2].get().ok_or("no answer came")?[0] })
}

/// It only has to compile.
#[expect(dead_code)]
fn every_other_call(
    (renderer, world, view): (&Renderer, &mut World, &mut View),
    (queue, encoder, texture): (&wgpu::Queue, &mut wgpu::CommandEncoder, &wgpu::Texture),
) -> Result<(), airlight::Error> {
    let (environment, camera) = (Environment::default(), Camera::from_matrices(LENS, LENS).with_media_start(1.0));
    let maps = [ShadowMap::new(LENS, Depth::Standard).with_layer(1).with_viewport([0; 2], SIZE).with_origin([0.0; 3]).with_bias(0.0)];
    let (lamp_maps, mesh) = ([(0, maps[0].clone())], OccluderMesh::new(&[[0.0; 3]], &[0; 3])?);
    let list = [Occluder::mesh(&mesh, [0.0; 3], UNTURNED), Occluder::cuboid([0.0; 3], UNTURNED)];
    let (maps, lamp_maps) = (ShadowMaps::new(texture, &maps, 100.0), LightShadows::new(texture, &lamp_maps));
    let occluders = Occluders::new(&list).with_voxel_size(0.5).with_focus([0.0; 3]);
    let image = Image::new(texture).with_layer(0).with_viewport([0; 2], SIZE);
    let composite = Composite::new(image, texture, Depth::Packed { far: 1.0 }).with_target(texture).with_resolved(texture);
    let composite = composite.with_background(Background::Leave).with_coverage(true).with_output(Output::Inscatter);
    let frame = Frame::new(&environment, &camera, composite.with_motion(texture).with_reactive(texture).with_water_depth(texture));
    let frame = frame.with_time(1.0).with_quality(Quality::new(QualityLevel::Low)).with_post(texture).with_post_signal(Signal::Pq);
    let frame = frame.with_shadow_maps(maps.clone()).with_light_shadows(lamp_maps.clone()).with_occluders(occluders.clone());
    renderer.start_timing(queue)?;
    renderer.render(encoder, world, view, &frame.with_post_settings(PostSettings::default()))?;

    let [_, right] = Stereo::new(0.064, 5.0).cameras(&camera)?;
    let prepare = Prepare::new(&right, SIZE).with_quality(Quality::default()).with_shadow_maps(maps);
    let eye = &mut View::beside(renderer, view);
    renderer.prepare(encoder, world, eye, &prepare.with_light_shadows(lamp_maps).with_occluders(occluders))?;
    renderer.reproject(encoder, eye, &Reproject::new(&camera, [texture; 2], Depth::Reversed, [texture; 2]))?;
    let particles = Particles::new(texture, texture, Depth::Radial).with_coverage(false).with_output(Output::Transmittance);
    renderer.particles(encoder, world, eye, &particles)?;
    let post = Post::new(texture, texture).with_signal(Signal::ScRgb).with_depth(texture, Depth::Logarithmic { far: 1.0 });
    renderer.post(encoder, eye, &post.with_motion(texture).with_coverage(false))?;

    renderer.start_timing_calls(queue)?;
    let _: Option<(&str, &str, u64)> = renderer.start_counting().passes().first().map(|pass| (pass.call, pass.name, pass.samples + pass.bytes));
    renderer.stop_counting();
    let _: airlight::Error = airlight::Error::DeviceFailed;
    let timings = renderer.finish_timing(encoder);
    let _: Option<(&str, &str, f64)> = timings.passes().and_then(<[_]>::first).map(|pass| (pass.call, pass.name, pass.start_ms + pass.duration_ms));
    let _: Option<&airlight::Noise> = renderer.bake_noise(encoder, world).get();
    let _: (bool, u64, u32) = (view.is_settled(), view.gpu_bytes() + world.gpu_bytes(), HostBindings::COUNT);
    let _: String = HostBindings::new(3, 100).with_sampler("mine").wgsl();
    world.reset();
    view.reset();
    Ok(())
}
