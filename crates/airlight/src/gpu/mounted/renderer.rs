//! The frame calls: each checks its inputs, has `frame` plan the passes, and runs them.

use super::engine::{Call, Engine, linear_sampler};
use super::pipelines::layout_entry;
use super::timing::Timer;
use super::{Composite, Frame, Image, LightShadows, Particles, Post, Prepare, ShadowMaps, Timings, View, World, wgpu};
use crate::gpu::traffic::Traffic;
use crate::gpu::{Pending, Recording, Role};
use crate::media::detailed::noise;
use crate::transport::near::Geometry;
use crate::transport::{CompositeJob, Guide};
use crate::{Environment, Error, HostBindings, Noise, Query};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The pipelines for one device, compiled on first use. One renderer serves any number of worlds and views.
///
/// A frame is [`update`](Self::update) once, then for each view [`prepare`](Self::prepare), the host's opaque pass,
/// [`composite`](Self::composite), the host's transparents, [`particles`](Self::particles), and
/// optionally [`post`](Self::post).
/// [`render`](Self::render) does it all in one call. Every encoder must be submitted, in the order of the calls.
#[derive(Debug)]
pub struct Renderer {
    pub(super) device: wgpu::Device,
    pub(super) sampler: wgpu::Sampler,
    engine: Mutex<Engine>,
}

impl Renderer {
    /// Needs compute shaders within WebGPU's default limits, and no optional feature.
    pub fn new(device: &wgpu::Device) -> Result<Self, Error> {
        let limits = device.limits();
        let needs = [
            ("max_compute_invocations_per_workgroup", limits.max_compute_invocations_per_workgroup, 256),
            ("max_compute_workgroup_storage_size", limits.max_compute_workgroup_storage_size, 16_000),
            ("max_storage_textures_per_shader_stage", limits.max_storage_textures_per_shader_stage, 4),
            ("max_storage_buffers_per_shader_stage", limits.max_storage_buffers_per_shader_stage, 8),
            ("max_uniform_buffer_binding_size", limits.max_uniform_buffer_binding_size.min(1 << 16) as u32, 32_768),
            ("max_texture_dimension_3d", limits.max_texture_dimension_3d, 2048),
        ];
        if let Some((limit, has, needs)) = needs.into_iter().find(|(_, has, needs)| has < needs) {
            let missing = format!("a `{limit}` of {needs} (it has {has}); request `wgpu::Limits::default()`");
            return Err(Error::Unsupported { missing });
        }
        let sampler = linear_sampler(device, wgpu::AddressMode::ClampToEdge, 1);
        Ok(Self { device: device.clone(), engine: Mutex::new(Engine::new(device, &sampler)), sampler })
    }

    /// Brings `world` up to date with `environment` at `time` seconds. Records only what has changed.
    pub fn update(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        world: &mut World,
        environment: &Environment,
        time: f64,
    ) -> Result<(), Error> {
        let recording = world.state.update(environment, time)?;
        let call = Call { name: "update", store: &mut world.store, world: None, images: &[] };
        self.engine().run(encoder, &recording, call)
    }

    /// Readies `view` for this frame's camera. It needs no depth, and afterwards the host's shaders can use the
    /// exported WGSL.
    pub fn prepare(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        view: &mut View,
        prepare: &Prepare,
    ) -> Result<(), Error> {
        let Prepare { camera, size, probe, quality, shadow_maps, light_shadows, occluders } = prepare;
        let geometry = Geometry {
            shadows: shadow_maps.as_ref().map(ShadowMaps::check).transpose()?,
            lamp_shadows: light_shadows.as_ref().map(LightShadows::check).transpose()?,
            occluders: occluders.as_ref(),
        };
        view.borrow_light()?;
        let recording = view.state.prepare(&world.state, camera, *size, *probe, quality, geometry)?;
        let key_maps = shadow_maps.as_ref().map(|maps| (Role::KeyMaps, maps.texture.clone()));
        let lamp_maps = light_shadows.as_ref().map(|maps| (Role::LampMaps, maps.texture.clone()));
        view.maps = key_maps.into_iter().chain(lamp_maps).collect();
        self.run("prepare", encoder, &recording, Some(world), view, &[])?;
        view.lend_light();
        Ok(())
    }

    /// Puts the air, fog and water in front of the host's opaque picture, and the sky behind it.
    pub fn composite(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        view: &mut View,
        composite: &Composite,
    ) -> Result<(), Error> {
        let mut guides = Vec::new();
        let Composite { motion, reactive, water_depth, .. } = composite;
        for (guide, image) in [(Guide::Motion, motion), (Guide::Reactive, reactive), (Guide::WaterDepth, water_depth)] {
            let Some(image) = image else { continue };
            guides.push((guide, image, image.check_guide(guide.name(), &composite.depth)?));
        }
        let job = self.composite_job(composite)?;
        if view.state.has_water() && composite.resolved.is_none() {
            composite.color.check_readable("color")?;
        }
        let recording = view.state.composite(&job)?;
        let target = composite.target.as_ref().unwrap_or(&composite.color);
        let (color, depth) = (&composite.color, &composite.depth);
        let resolved = composite.resolved.as_ref().unwrap_or(color);
        let images = [(Role::Color, color), (Role::Resolved, resolved), (Role::Depth, depth), (Role::Target, target)];
        self.run("composite", encoder, &recording, Some(world), view, &images)?;
        for (guide, image, described) in guides {
            let recording = view.state.guide(&job, guide, &described)?;
            self.run(
                "composite",
                encoder,
                &recording,
                Some(world),
                view,
                &[(Role::Depth, &composite.depth), (Role::Target, image)],
            )?;
        }
        Ok(())
    }

    /// Asks about the fog and clouds of `world` as `view` was last prepared for it. The answers come in the same order,
    /// a frame or two later. They are most precise within 100 km of the view's camera.
    pub fn query(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        view: &mut View,
        queries: &[Query],
    ) -> Result<Pending<Vec<f32>>, Error> {
        let (recording, answers) = view.state.query(&world.state, queries)?;
        self.run("query", encoder, &recording, Some(world), view, &[])?;
        Ok(answers)
    }

    /// Makes the noise that clouds are shaped with, for use elsewhere.
    pub fn bake_noise(&self, encoder: &mut wgpu::CommandEncoder, world: &mut World) -> Pending<Noise> {
        let mut recording = Recording::default();
        let noise = noise::bake(&mut recording);
        // On a failed device the noise never arrives.
        let _ = self.engine().run(
            encoder,
            &recording,
            Call { name: "bake", store: &mut world.store, world: None, images: &[] },
        );
        noise
    }

    /// Calls `update`, `prepare`, `composite`, `particles` and, if the frame has a target for it, `post`. It suits a host that
    /// does not use the exported WGSL, and leaves the sky probe out. If one call is refused, those before it stay
    /// recorded.
    pub fn render(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        world: &mut World,
        view: &mut View,
        frame: &Frame,
    ) -> Result<(), Error> {
        let composite = &frame.composite;
        composite.depth.check_readable("depth")?;
        self.update(encoder, world, frame.environment, frame.time)?;
        let prepare = Prepare::new(frame.camera, composite.depth.size).with_probe(false);
        let prepare = Prepare {
            shadow_maps: frame.shadow_maps.clone(),
            light_shadows: frame.light_shadows.clone(),
            occluders: frame.occluders.clone(),
            ..prepare
        };
        self.prepare(encoder, world, view, &prepare.with_quality(frame.quality.clone()))?;
        self.composite(encoder, world, view, composite)?;
        if frame.environment.has_particles() {
            self.particles(encoder, world, view, &Particles::after(composite))?;
        }
        let Some(target) = frame.post_target.clone() else { return Ok(()) };
        let source = composite.target.as_ref().unwrap_or(&composite.color).clone();
        let post = Post::new(source, target).with_settings(frame.post_settings.clone());
        let post = post.with_signal(frame.post_signal).with_depth(composite.depth.clone(), composite.depth_kind);
        self.post(encoder, view, &Post { motion: composite.motion.clone(), ..post.with_coverage(composite.coverage) })
    }

    /// The entries to add to the host's bind group layout for the WGSL of `bindings`.
    pub fn layout_entries(bindings: &HostBindings, visibility: wgpu::ShaderStages) -> Vec<wgpu::BindGroupLayoutEntry> {
        bindings.bindings().iter().map(|(index, binding)| layout_entry(*index, binding, visibility)).collect()
    }

    /// Times every pass from now until [`finish_timing`](Self::finish_timing). Needs `Features::TIMESTAMP_QUERY`.
    ///
    /// Passes that would overlap then run one after another, so their sum is not the cost of a frame.
    pub fn start_timing(&self, queue: &wgpu::Queue) -> Result<(), Error> {
        self.start_timer(queue, false)
    }

    /// As [`start_timing`](Self::start_timing), but times each call as a whole, with its uploads and barriers, and with
    /// its passes overlapping as they usually do.
    pub fn start_timing_calls(&self, queue: &wgpu::Queue) -> Result<(), Error> {
        self.start_timer(queue, true)
    }

    fn start_timer(&self, queue: &wgpu::Queue, times_calls: bool) -> Result<(), Error> {
        if !self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(Error::Unsupported { missing: "`Features::TIMESTAMP_QUERY`".to_owned() });
        }
        self.engine().timer = Some(Timer::new(&self.device, queue, times_calls));
        Ok(())
    }

    /// Ends a measurement. Its times arrive after `encoder` has run.
    pub fn finish_timing(&self, encoder: &mut wgpu::CommandEncoder) -> Timings {
        Timer::finish(self.engine().timer.take(), &self.device, encoder)
    }

    /// Counts the samples and bytes of every pass from now until [`stop_counting`](Self::stop_counting). That compiles
    /// each shader again, and makes it far slower.
    pub fn start_counting(&self) -> Traffic {
        self.engine().traffic.insert(Traffic::default()).clone()
    }

    /// Goes back to the usual shaders.
    pub fn stop_counting(&self) {
        self.engine().traffic = None;
    }

    fn composite_job(&self, composite: &Composite) -> Result<CompositeJob, Error> {
        let Composite { color, depth, depth_kind, background, coverage, output, .. } = composite;
        depth.check_holds(*depth_kind)?;
        let (color, target) = match &composite.target {
            Some(target) => (color.check_readable("color")?, Some(target.check_writable("target", &[color, depth])?)),
            None => (color.check_blendable(depth, self.device.features())?, None),
        };
        Ok(CompositeJob {
            color,
            resolved: composite.resolved.as_ref().map(|image| image.check_readable("resolved")).transpose()?,
            depth: depth.check_readable("depth")?,
            target,
            depth_kind: *depth_kind,
            background: *background,
            coverage: *coverage,
            output: *output,
        })
    }

    pub(super) fn run(
        &self,
        name: &'static str,
        encoder: &mut wgpu::CommandEncoder,
        recording: &Recording,
        world: Option<&World>,
        view: &mut View,
        images: &[(Role, &Image)],
    ) -> Result<(), Error> {
        let world = world.map(|world| &world.store.resources);
        let maps: Vec<_> = view.maps.iter().map(|(role, texture)| (*role, Image::new(texture))).collect();
        let images: Vec<_> = images.iter().copied().chain(maps.iter().map(|(role, image)| (*role, image))).collect();
        self.engine().run(encoder, recording, Call { name, store: &mut view.store, world, images: &images })
    }

    fn engine(&self) -> MutexGuard<'_, Engine> {
        self.engine.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
