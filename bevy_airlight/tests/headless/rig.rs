//! A Bevy app that is stepped by hand. The tests share one, since a software driver is slow to compile its shaders.

use bevy::app::PluginsState;
use bevy::camera::{Exposure, Hdr, RenderTarget};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::{DirectionalLightShadowMap, PointLightShadowMap};
use bevy::prelude::*;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{CachedPipelineState, PipelineCache, PollType, TextureFormat, TextureUsages};
use bevy::render::settings::{WgpuLimits, WgpuSettings, WgpuSettingsPriority};
use bevy::render::{RenderApp, RenderPlugin, renderer::RenderDevice};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy_airlight::airlight::Fog;
use bevy_airlight::{Airlight, AirlightPlugin, Weather};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, LazyLock, Mutex, mpsc};

pub const SIZE: UVec2 = UVec2::new(32, 24);
pub const LUX: f32 = 100_000.0;
pub const EV100: f32 = 15.0;

#[derive(Component)]
struct Prop;

pub struct Rig {
    pub app: App,
    target: Handle<Image>,
}

/// Runs a test in an empty scene, on a device with WebGPU's default limits and no optional feature.
pub fn on_webgpu(test: impl FnOnce(&mut Rig) + Send + 'static) {
    type Job = Box<dyn FnOnce(&mut Rig) + Send>;
    static JOBS: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
        let (sender, jobs) = mpsc::channel::<Job>();
        std::thread::spawn(move || {
            let mut rig = Rig::new(Some(WgpuLimits::defaults()));
            jobs.into_iter().for_each(|job| job(&mut rig));
        });
        sender
    });
    let (done, outcome) = mpsc::channel();
    let job = move |rig: &mut Rig| {
        rig.clear();
        done.send(catch_unwind(AssertUnwindSafe(|| test(rig)))).unwrap();
    };
    JOBS.send(Box::new(job)).expect("no graphics adapter");
    outcome.recv().expect("no graphics adapter").unwrap_or_else(|panic| resume_unwind(panic));
}

impl Rig {
    /// Without limits it takes all that the adapter has.
    pub fn new(limits: Option<WgpuLimits>) -> Self {
        let settings = limits.map_or_else(WgpuSettings::default, |limits| WgpuSettings {
            priority: WgpuSettingsPriority::WebGPU,
            features: default(),
            limits,
            ..default()
        });
        let render =
            RenderPlugin { render_creation: settings.into(), synchronous_pipeline_compilation: true, ..default() };
        let window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        let mut app = App::new();
        app.add_plugins((
            DefaultPlugins
                .set(window)
                .set(render)
                .disable::<bevy::winit::WinitPlugin>()
                .disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>(),
            AirlightPlugin::default(),
        ));
        app.insert_resource(GlobalAmbientLight::NONE).insert_resource(ClearColor(Color::BLACK));
        app.insert_resource(DirectionalLightShadowMap { size: 256 }).insert_resource(PointLightShadowMap { size: 64 });
        app.insert_resource(TimeUpdateStrategy::ManualDuration(default()));
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        let mut image = Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba16Float, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        Self { app, target }
    }

    fn clear(&mut self) {
        let world = self.app.world_mut();
        let props: Vec<_> = world.query_filtered::<Entity, With<Prop>>().iter(world).collect();
        props.into_iter().for_each(|prop| world.try_despawn(prop).unwrap_or_default());
        world.insert_resource(Weather::default());
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn((bundle, Prop)).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn weather(&mut self) -> Mut<'_, Weather> {
        self.app.world_mut().resource_mut()
    }

    pub fn add_fog(&mut self) {
        self.weather().fog = Some(Fog::from_visibility(60.0, 0.1));
    }

    /// 2 m up, with no anti-aliasing or tone mapping.
    pub fn camera(&mut self, gaze: Vec3) -> Entity {
        let plain = (Hdr, Msaa::Off, Tonemapping::None, DebandDither::Disabled, Exposure { ev100: EV100 });
        let pose = Transform::from_xyz(0.0, 2.0, 0.0).looking_to(gaze, Vec3::Y);
        self.spawn((Airlight::default(), RenderTarget::Image(self.target.clone().into()), plain, pose))
    }

    pub fn sun(&mut self, toward: Vec3) -> Entity {
        self.spawn((
            DirectionalLight { illuminance: LUX, ..default() },
            Transform::default().looking_to(-toward, Vec3::Y),
        ))
    }

    pub fn block(&mut self, center: Vec3, size: Vec3, material: StandardMaterial) -> Entity {
        let mesh = self.app.world_mut().resource_mut::<Assets<Mesh>>().add(Cuboid::from_length(1.0));
        let material = self.app.world_mut().resource_mut::<Assets<StandardMaterial>>().add(material);
        self.spawn((Mesh3d(mesh), MeshMaterial3d(material), Transform::from_translation(center).with_scale(size)))
    }

    fn frame(&mut self) {
        self.app.update();
        assert!(self.app.should_exit().is_none(), "the GPU reported an error");
        self.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
    }

    /// Bevy silently skips what has no pipeline yet, so this waits for all of them.
    pub fn picture(&mut self) -> Picture {
        let mut quiet_frames = 0;
        let is_ready = (0..200).any(|_| {
            self.frame();
            let cache = self.app.sub_app(RenderApp).world().resource::<PipelineCache>();
            let is_compiled = cache.pipelines().all(|pipeline| matches!(pipeline.state, CachedPipelineState::Ok(_)));
            quiet_frames = if is_compiled { quiet_frames + 1 } else { 0 };
            quiet_frames == 3
        });
        assert!(is_ready, "a pipeline did not compile");
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let (reader, filled) = (self.spawn(Readback::texture(self.target.clone())), bytes.clone());
        self.entity(reader).observe(move |read: On<ReadbackComplete>| filled.lock().unwrap().clone_from(&read.data));
        while bytes.lock().unwrap().is_empty() {
            self.frame();
        }
        self.entity(reader).despawn();
        let halves: Vec<_> =
            bytes.lock().unwrap().as_chunks().0.iter().map(|pair| half::f16::from_le_bytes(*pair).to_f32()).collect();
        let pixels: Vec<_> = halves.chunks(4).map(Vec3::from_slice).collect();
        assert!(pixels.iter().all(|pixel| pixel.is_finite()));
        Picture(pixels)
    }
}

pub fn matte(color: impl Into<Color>) -> StandardMaterial {
    StandardMaterial { base_color: color.into(), perceptual_roughness: 1.0, reflectance: 0.0, ..default() }
}

/// What a pixel holds for each candela per square metre.
pub fn exposure() -> f32 {
    Exposure { ev100: EV100 }.exposure()
}

pub struct Picture(pub Vec<Vec3>);

impl Picture {
    pub fn at(&self, x: u32, y: u32) -> Vec3 {
        self.0[(y * SIZE.x + x) as usize]
    }

    pub fn middle(&self) -> Vec3 {
        self.at(SIZE.x / 2, SIZE.y / 2)
    }
}

#[track_caller]
pub fn assert_close(found: Vec3, expected: Vec3, share: f32) {
    assert!((found - expected).abs().cmple(share * expected + 1e-4).all(), "{found} is not {expected}");
}
