//! Long runs, and devices that fail. Each test has a device of its own, whose memory no other touches.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use airlight::wgpu30::{Composite, Frame, View, World};
use airlight::{CloudKind, Depth, Environment, Error, Light, Quality, QualityLevel, Volume, Water};
use wgpu30::{self as wgpu, TextureFormat as Format};

use crate::harness::{Gpu, fog, perspective, texture_on, vacuum, with_layer};

/// A host with blank pictures.
struct Host {
    gpu: Gpu,
    world: World,
    view: View,
    /// Colour, depth, target and screen.
    textures: [wgpu::Texture; 4],
}

fn textures(gpu: &Gpu, size: [u32; 2]) -> [wgpu::Texture; 4] {
    [Format::Rgba16Float, Format::R32Float, Format::Rgba16Float, Format::Rgba8Unorm]
        .map(|format| texture_on(gpu, size, format))
}

impl Host {
    fn new() -> Self {
        let gpu = Gpu::new(wgpu::Features::empty(), wgpu::Limits::defaults());
        let (world, view) = (World::new(&gpu.renderer), View::new(&gpu.renderer));
        Self { textures: textures(&gpu, [8, 8]), world, view, gpu }
    }

    fn record(
        &mut self,
        environment: &Environment,
        level: QualityLevel,
        index: u32,
    ) -> Result<wgpu::CommandEncoder, Error> {
        let ([color, depth, target, screen], time_s) = (&self.textures, f64::from(index) / 60.0);
        let camera = perspective(6.0, 5.0 * time_s, 0.0, 60.0);
        let frame = Frame::new(environment, &camera, Composite::new(color, depth, Depth::Linear).with_target(target));
        let mut frame = frame.with_time(time_s).with_quality(Quality::new(level)).with_post(screen);
        if !environment.waters.is_empty() {
            (frame.post_settings.motion_blur, frame.post_settings.bloom) =
                (Some(Default::default()), Some(Default::default()));
        }
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.gpu.renderer.render(&mut encoder, &mut self.world, &mut self.view, &frame)?;
        Ok(encoder)
    }

    fn run(&self, encoder: wgpu::CommandEncoder) {
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    fn draw(&mut self, environment: &Environment, level: QualityLevel, index: u32) {
        let encoder = self.record(environment, level, index).unwrap();
        self.run(encoder);
    }

    /// The count of allocations and their bytes. Metal keeps no list, so there it is what the library says that it holds.
    fn memory(&self) -> (usize, u64) {
        let report = self.gpu.device.generate_allocator_report();
        let own = (0, self.world.gpu_bytes() + self.view.gpu_bytes());
        report.map_or(own, |report| (report.allocations.len(), report.total_allocated_bytes))
    }

    fn first_pixel(&self) -> [f32; 4] {
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer = self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 8,
            usage,
            mapped_at_creation: false,
        });
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let into = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() };
        encoder.copy_texture_to_buffer(self.textures[2].as_image_copy(), into, Default::default());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        self.run(encoder);
        bytemuck::pod_read_unaligned::<[half::f16; 4]>(&buffer.get_mapped_range(..).unwrap()).map(f32::from)
    }
}

/// Fog that no light enters, which is quick to draw.
fn murk(share: f32) -> Environment {
    let mut environment = vacuum(10.0 + 30.0 * share);
    environment.fog = Some(fog(0.01 + 0.01 * share, 0.0));
    environment
}

/// Clouds, a volume, a lamp and the sea, with sun and wind as they are a `share` of the way through a change.
fn weather(share: f32) -> Environment {
    let mut environment = with_layer(vacuum(20.0 + share), CloudKind::Cumulus, 0.4);
    let mut sea = Water::default();
    (sea.wind_speed, sea.wind_direction) = (6.0 + 0.3 * share, 20.0 * share);
    environment.cloud_layers[0].wind_speed = 10.0 + share;
    (environment.waters, environment.volumes) = (vec![sea], vec![Volume::default()]);
    environment.volumes[0].extinction = 1e-3;
    environment.lights = vec![Light::new([share.into(), 3.0, -10.0], [1.0; 3])];
    environment
}

#[test]
fn memory_stays_flat_through_ten_thousand_frames_of_resizing_and_changing_weather() {
    const LAP: u32 = 1000;
    let mut host = Host::new();
    // A software driver takes a tenth of a second for a frame of weather, so it gets few of them.
    let is_software = host.gpu.device.adapter_info().device_type == wgpu::DeviceType::Cpu;
    let (weather_frames, scale) = if is_software { (3, 1) } else { (LAP - 100, 40) };
    let mut after_laps = Vec::new();
    for index in 0..10 * LAP {
        let (within, is_weather) = (index % LAP, index % LAP < weather_frames);
        if within % 25 == 0 || within < 3 {
            host.textures = textures(&host.gpu, [1 + scale * (within * 7 % 31), 1 + scale * (within * 3 % 17)]);
        }
        let level = if !is_software && within / 60 % 3 == 1 { QualityLevel::Low } else { QualityLevel::High };
        let share = within as f32 / LAP as f32;
        host.draw(&if is_weather { weather(share) } else { murk(share) }, level, index);
        if within + 1 == weather_frames {
            assert!(host.first_pixel().iter().all(|value| value.is_finite() && *value >= 0.0), "frame {index}");
        }
        if within + 1 == LAP {
            after_laps.push(host.memory());
        }
    }
    // The impostors' ring is a panel wider or narrower by where the camera looks.
    let (count, bytes) = after_laps[1];
    assert!(after_laps[2..].iter().all(|now| now.0 == count && now.1.abs_diff(bytes) < bytes / 100), "{after_laps:?}");

    // Under a moving sun, a changing wind and a turning camera, recording a frame allocates nothing.
    for index in 0..24 {
        let before = host.memory();
        let encoder = host.record(&weather(index as f32 / 100.0), QualityLevel::High, 10 * LAP + index).unwrap();
        assert!(index < 8 || host.memory() == before, "frame {index}: {before:?} became {:?}", host.memory());
        host.run(encoder);
    }
}

#[test]
fn a_lost_device_is_reported_and_the_host_can_start_again() {
    let mut environment = murk(0.0);
    environment.haze = Some(Default::default());
    environment.haze.iter_mut().for_each(|haze| haze.color = Some([0.5; 3]));
    let mut host = Host::new();
    host.draw(&environment, QualityLevel::High, 0);
    let (before, is_lost) = (host.first_pixel(), Arc::new(AtomicBool::new(false)));
    assert!(before[0] > 0.1);
    let flag = is_lost.clone();
    host.gpu.device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
    host.gpu.device.on_uncaptured_error(Arc::new(drop));
    host.gpu.device.destroy();
    let _ = host.gpu.device.poll(wgpu::PollType::wait_indefinitely());
    assert!(is_lost.load(Ordering::Relaxed));
    // With staging memory from before the loss, and then with none.
    for index in 1..8 {
        assert_eq!(host.record(&weather(index as f32), QualityLevel::High, index).err(), Some(Error::DeviceFailed));
    }

    let mut host = Host::new();
    host.draw(&environment, QualityLevel::High, 0);
    assert_eq!(host.first_pixel(), before);
}
