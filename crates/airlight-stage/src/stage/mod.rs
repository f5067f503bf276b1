//! A view of a scene, and what it keeps from frame to frame.

mod record;

use airlight::wgpu30::{Post, Renderer, View, World};
use airlight::{Depth, Environment};

use crate::cull::Culler;
use crate::gpu::kernels::Kernels;
use crate::land::{Land, Survey};
use crate::light::occluders::Nearby;
use crate::light::shadows::Shadows;
use crate::models::Models;
use crate::targets::Targets;
use crate::temporal::Temporal;
use crate::timing::Timer;
use crate::{Error, Frame, Scenery, Statistics, Terrain, Timings};

/// One view of one scene. Like the library it only records: every encoder must be submitted, in order.
#[derive(Debug)]
pub struct Stage {
    device: wgpu::Device,
    renderer: Renderer,
    world: World,
    view: View,
    land: Option<Land>,
    models: Models,
    shadows: Shadows,
    nearby: Nearby,
    culler: Culler,
    temporal: Temporal,
    kernels: Kernels,
    targets: Option<Targets>,
    motion: Option<wgpu::Texture>,
    statistics: Statistics,
    timer: Option<Timer>,
    forgets_drift: bool,
    /// If the last frame was a sketch, what it held for one lux.
    sketch_exposure: Option<f32>,
    /// What automatic exposure needs in the last frame, so that snow is white and not grey.
    snow_stops: f32,
}

impl Stage {
    /// A stage with nothing on it but the sky.
    pub fn new(device: &wgpu::Device) -> Result<Self, Error> {
        let renderer = Renderer::new(device)?;
        let (world, view) = (World::new(&renderer), View::new(&renderer));
        Ok(Self {
            device: device.clone(),
            renderer,
            world,
            view,
            land: None,
            models: Models::default(),
            shadows: Shadows::new(device),
            nearby: Nearby::default(),
            culler: Culler::default(),
            temporal: Temporal::default(),
            kernels: Kernels::default(),
            targets: None,
            motion: None,
            statistics: Statistics::default(),
            timer: None,
            forgets_drift: false,
            sketch_exposure: None,
            snow_stops: 0.0,
        })
    }

    /// Replaces terrain, models and props. Only what differs from the last scenery is uploaded, through `queue`, so
    /// this may be called on every frame. If it fails, the stage stays as it was.
    pub fn set_scenery(&mut self, queue: &wgpu::Queue, scenery: &Scenery) -> Result<(), Error> {
        let wanted = scenery.terrain().zip(scenery.survey());
        let keeps_land = match (&self.land, wanted) {
            (Some(land), Some((_, survey))) => land.is_of(survey),
            (land, wanted) => land.is_none() && wanted.is_none(),
        };
        let land =
            wanted.filter(|_| !keeps_land).map(|(terrain, survey)| Land::new(&self.device, queue, terrain, survey));
        let land = land.transpose()?;
        if self.models.set(&self.device, queue, scenery)? || !keeps_land {
            self.forget_surfaces();
        }
        if !keeps_land {
            self.land = land;
        }
        if let Some((land, (_, survey))) = self.land.as_mut().zip(wanted) {
            land.clear(queue, survey, scenery.cleared.as_ref());
        }
        Ok(())
    }

    /// Replaces or removes the terrain alone. This derives its maps on the CPU, and uploads them through `queue`.
    pub fn set_terrain(&mut self, queue: &wgpu::Queue, terrain: Option<&Terrain>) -> Result<(), Error> {
        self.land =
            terrain.map(|terrain| Land::new(&self.device, queue, terrain, &Survey::new(terrain))).transpose()?;
        self.models.floating.site = Default::default();
        self.forget_surfaces();
        Ok(())
    }

    /// Records a frame, and returns the texture that will hold it. The next frame may overwrite that texture.
    ///
    /// It can be sampled, and copied from and to. If the frame is refused, still submit the encoder or call
    /// [`reset`](Self::reset).
    pub fn render(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame) -> Result<wgpu::Texture, Error> {
        frame.validate(self.device.limits().max_texture_dimension_2d)?;
        frame.environment.validate()?;

        let mut targets = self.targets.take().filter(|targets| targets.suit(frame)).unwrap_or_else(|| {
            self.temporal.forget();
            Targets::new(&self.device, frame)
        });
        let (device, mut timer) = (self.device.clone(), self.timer.take());
        let mut recorder = crate::gpu::Recorder { device: &device, encoder, timer: timer.as_mut() };
        let result = self.record(&mut recorder, frame, &mut targets);
        (self.targets, self.timer) = (Some(targets), timer);
        result
    }

    /// Whether more frames like the last would no longer improve the picture.
    pub fn is_settled(&self) -> bool {
        self.view.is_settled() && self.temporal.is_settled()
    }

    /// What was drawn and culled when surfaces were last drawn.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// The last frame's opaque [`Depth::Linear`], in the host's units.
    pub fn depth(&self) -> Option<&wgpu::Texture> {
        self.targets.as_ref().map(|targets| &targets.depth)
    }

    /// The last frame's motion vectors, as [`Post::motion`] takes them. Only temporal anti-aliasing and
    /// [`Output::Motion`](crate::Output::Motion) make them.
    pub fn motion(&self) -> Option<&wgpu::Texture> {
        self.motion.as_ref()
    }

    /// Runs the library's `post` on a frame's result, or on an average of several. Where `post` has no depth or no motion,
    /// it gets the last frame's. A sketch is shown as it was drawn, with no exposure, tone mapping or glare.
    pub fn post(&mut self, encoder: &mut wgpu::CommandEncoder, post: Post) -> Result<(), Error> {
        let mut post: Post = post;
        post.depth = post.depth.or(self.targets.as_ref().map(|targets| ((&targets.depth).into(), Depth::Linear)));
        post.motion = post.motion.or(self.motion.as_ref().map(Into::into));
        if post.settings.ev100.is_none() && post.settings.compensation.abs() < 18.0 {
            post.settings.compensation += self.snow_stops;
        }
        self.sketch_exposure.into_iter().for_each(|exposure| crate::sketch::show_plainly(&mut post.settings, exposure));
        Ok(self.renderer.post(encoder, &mut self.view, &post)?)
    }

    /// Forgets all earlier frames, so that the next is a cold start. The scenery stays.
    pub fn reset(&mut self) {
        self.world.reset();
        self.cut();
    }

    /// Makes the next frame a cold start, provided that its sky and fog are those of the last: their light is kept,
    /// as are noise and grids.
    pub fn cut(&mut self) {
        self.forget_drift();
        self.view.reset();
        self.land.iter_mut().for_each(Land::reset);
        self.models.cut();
        self.shadows.reset();
        self.temporal.forget();
        self.forget_surfaces();
    }

    /// Makes the next frame place its clouds as a cold start would, but keeps all history.
    pub fn forget_drift(&mut self) {
        self.forgets_drift = true;
    }

    fn forget_surfaces(&mut self) {
        self.targets.iter_mut().for_each(|targets| targets.drawn_for = None);
        self.culler.forget();
        self.temporal.disturb();
    }

    /// The environment of `frame` as the library gets it, with the lamps of the scenery.
    pub fn lit_environment(&self, frame: &Frame) -> Result<Environment, Error> {
        let viewpoint = crate::viewpoint::Viewpoint::new(frame, self.device.limits().max_texture_dimension_2d)?;
        let environment = self.models.floating.environment(frame.environment);
        Ok(crate::light::lamps::Lamps::gather(&environment, &viewpoint, self.models.lamps()).environment.into_owned())
    }

    /// The library's renderer, for its own measurements.
    pub fn renderer(&self) -> &Renderer {
        &self.renderer
    }

    /// Times every pass until [`finish_timing`](Self::finish_timing). Needs `Features::TIMESTAMP_QUERY`.
    pub fn start_timing(&mut self, queue: &wgpu::Queue) -> Result<(), Error> {
        self.renderer.start_timing(queue)?;
        self.timer = Some(Timer::new(&self.device, queue));
        Ok(())
    }

    /// Ends a measurement. Its times arrive after `encoder` has run.
    pub fn finish_timing(&mut self, encoder: &mut wgpu::CommandEncoder) -> Timings {
        Timings::new(self.renderer.finish_timing(encoder), self.timer.take(), &self.device, encoder)
    }

    /// The GPU memory of the stage's own targets, shadow maps and scenery.
    pub fn gpu_bytes(&self) -> u64 {
        let targets = self.targets.as_ref().map_or(0, Targets::gpu_bytes) + self.temporal.gpu_bytes();
        targets + self.land.as_ref().map_or(0, Land::gpu_bytes) + self.models.gpu_bytes() + self.shadows.gpu_bytes()
    }

    /// The GPU memory that the library holds for this stage.
    pub fn library_gpu_bytes(&self) -> u64 {
        self.world.gpu_bytes() + self.view.gpu_bytes()
    }
}

/// `environment` without the clouds that drift and evolve. An `update` with it makes a world forget how far they had
/// come, and nothing else.
pub fn without_drift(environment: &Environment) -> Environment {
    let mut still = environment.clone();
    // Rain follows the layers, and its veil is part of the air.
    still.precipitation = still.precipitation.map(|falling| falling.explicit(&environment.cloud_layers));
    still.cloud_layers.clear();
    still.clouds.clear();
    still
}
