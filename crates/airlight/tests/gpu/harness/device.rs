//! The device, and a pool of worlds that are already lit.

use std::sync::{LazyLock, Mutex};

use airlight::wgpu30::{Renderer, View, World};
use airlight::{Environment, Fog, Sky};
use proptest::test_runner::{Config, RngSeed};
use wgpu30 as wgpu;

/// Has exactly WebGPU's default limits and no optional feature, so every test also shows that those suffice.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new(wgpu::Features::empty(), wgpu::Limits::defaults()));

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub renderer: Renderer,
}

impl Gpu {
    pub fn new(features: wgpu::Features, limits: wgpu::Limits) -> Self {
        let (device, queue) = Self::open(features, limits);
        Self { renderer: Renderer::new(&device).unwrap(), device, queue }
    }

    pub fn open(required_features: wgpu::Features, required_limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
            .expect("no graphics adapter; `cargo xtask test` installs a software one");
        let descriptor = wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        pollster::block_on(adapter.request_device(&descriptor)).unwrap()
    }

    /// Submits what `record` records.
    pub fn submit<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let result = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        result
    }

    /// Waits until `done`. Another test's thread may be the one that runs this one's callbacks.
    pub fn wait_until(&self, mut done: impl FnMut() -> bool) {
        while !done() {
            self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            std::thread::yield_now();
        }
    }
}

/// For property tests: seeded, so that a run is repeatable, and without shrinking, since each try may light a new world.
pub fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

/// Lends a world that is up to date with `environment`. Lighting new air or fog is slow on a software driver, so
/// worlds are kept by their media.
pub fn with_world<T>(environment: &Environment, test: impl FnOnce(&mut World) -> T) -> T {
    type Media = (Sky, Option<Fog>);
    const MOST_KEPT: usize = 16;
    static IDLE: Mutex<Vec<(Media, World)>> = Mutex::new(Vec::new());

    let mut media = (environment.sky.clone(), environment.fog.clone());
    if let Some(fog) = &mut media.1 {
        (fog.max_opacity, fog.ramp) = (1.0, Vec::new());
    }
    let kept = {
        let mut idle = IDLE.lock().unwrap();
        idle.iter().position(|(theirs, _)| *theirs == media).map(|index| idle.remove(index).1)
    };
    let mut world = kept.unwrap_or_else(|| World::new(&GPU.renderer));
    GPU.submit(|encoder| GPU.renderer.update(encoder, &mut world, environment, 0.0)).unwrap();
    let result = test(&mut world);

    let mut idle = IDLE.lock().unwrap();
    idle.insert(0, (media, world));
    idle.truncate(MOST_KEPT);
    result
}

/// Lends a world in which time may pass, and a new view. Its clouds go afterwards, so no other test sees their drift.
pub fn with_timeline<T>(environment: &Environment, test: impl FnOnce(&mut World, &mut View) -> T) -> T {
    let mut clear = environment.clone();
    (clear.cloud_layers, clear.clouds) = (Vec::new(), Vec::new());
    with_world(environment, |world| {
        let result = test(world, &mut View::new(&GPU.renderer));
        GPU.submit(|encoder| GPU.renderer.update(encoder, world, &clear, 0.0)).unwrap();
        result
    })
}
