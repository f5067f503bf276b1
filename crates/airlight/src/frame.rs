//! The order of passes, and what each frame can skip.

use crate::environment::range::{COORDINATE, all_within, within};
use crate::gpu::{Array, Buffer, Owner, Recording, source, uniform};
use crate::light::axes::Axes;
use crate::light::bodies::{Bodies, LightUniform, NightUniform};
use crate::light::{diffuse, probe};
use crate::media::{Medium, MediumUniform};
use crate::post::{Exposure, PostJob};
use crate::transport::eye::{Eye, ORTHOGRAPHIC};
use crate::transport::gameplay::Gameplay;
use crate::transport::{CompositeJob, CompositeUniform, grid};
use crate::{Camera, Environment, Error};
use bytemuck::Zeroable;
use std::sync::atomic::{AtomicU64, Ordering};

source!(
    FRAME = "frame.wgsl",
    [],
    [
        MediumUniform::wgsl,
        Axes::wgsl,
        LightUniform::wgsl,
        NightUniform::wgsl,
        Eye::wgsl,
        Gameplay::wgsl,
        FrameUniform::wgsl
    ],
);

/// The largest width or height of a view.
const MAX_PIXELS: u32 = 32_768;

/// The world's copy has only its medium and axes filled in.
pub const WORLD_FRAME: Buffer = Buffer::of::<FrameUniform>("frame", Owner::World);
pub const VIEW_FRAME: Buffer = Buffer::of::<FrameUniform>("frame", Owner::View);

uniform! {
    FrameUniform {
        medium: MediumUniform,
        axes: Axes,
        lights: Array<LightUniform, 2>,
        night: NightUniform,
        eye: Eye,
        gameplay: Gameplay,
    }
}

#[derive(Debug, Default)]
pub struct WorldState {
    current: Option<Updated>,
    diffuse: diffuse::Progress,
}

#[derive(Debug)]
struct Updated {
    environment: Environment,
    time_s: f64,
    medium: Medium,
    axes: Axes,
    /// Names the tables' contents. No two worlds share one, so a view may move between worlds.
    edition: u64,
}

impl WorldState {
    pub fn update(&mut self, environment: &Environment, time_s: f64) -> Result<Recording, Error> {
        static EDITIONS: AtomicU64 = AtomicU64::new(0);
        environment.validate()?;
        within("time", time_s, COORDINATE)?;
        let medium = Medium::new(environment);
        let axes = Axes::new(&medium);
        let mut recording = Recording::default();
        if self.current.as_ref().is_none_or(|last| last.medium != medium) {
            recording.upload(WORLD_FRAME, &FrameUniform { medium: medium.uniform(), axes, ..Zeroable::zeroed() });
        }
        let changed = self.diffuse.update(&mut recording, &medium, &axes);
        let unchanged = self.current.as_ref().filter(|_| !changed).map(|last| last.edition);
        let edition = unchanged.unwrap_or_else(|| EDITIONS.fetch_add(1, Ordering::Relaxed));
        self.current = Some(Updated { environment: environment.clone(), time_s, medium, axes, edition });
        Ok(recording)
    }
}

#[derive(Debug, Default)]
pub struct ViewState {
    current: Option<Prepared>,
    /// What the smooth grid and the probe were last made from.
    grid: Option<(u64, FrameUniform)>,
    probe: Option<(u64, FrameUniform)>,
    composite: Option<CompositeUniform>,
    exposure: Exposure,
}

#[derive(Debug)]
struct Prepared {
    frame: FrameUniform,
    time_s: f64,
    lux_per_unit: f32,
}

impl ViewState {
    pub fn prepare(
        &mut self,
        world: &WorldState,
        camera: &Camera,
        size: [u32; 2],
        probe: bool,
    ) -> Result<Recording, Error> {
        let world = world.current.as_ref().ok_or(Error::OutOfOrder { call: "prepare", first: "update" })?;
        camera.validate()?;
        all_within("size", &size, 1..=MAX_PIXELS)?;
        let frame = FrameUniform::new(world, camera, size)?;
        let mut recording = Recording::default();
        if self.current.as_ref().is_none_or(|last| last.frame != frame) {
            recording.upload(VIEW_FRAME, &frame);
        }
        self.current =
            Some(Prepared { frame, time_s: world.time_s, lux_per_unit: world.environment.space.lux_per_unit });

        let renews = |made_from: &mut Option<_>, inputs| {
            made_from.replace((world.edition, inputs)) != Some((world.edition, inputs))
        };
        let mut fill_grid = |recording: &mut Recording, parallel| {
            if world.medium.lit && renews(&mut self.grid, frame.grid_inputs(parallel)) {
                grid::record(recording, frame.eye.light_count, parallel);
            }
        };
        if probe && renews(&mut self.probe, frame.probe_inputs()) {
            fill_grid(&mut recording, false);
            probe::record(&mut recording);
        }
        fill_grid(&mut recording, frame.eye.projection == ORTHOGRAPHIC);
        Ok(recording)
    }

    pub fn composite(&mut self, job: &CompositeJob) -> Result<Recording, Error> {
        let current = self.current.as_ref().ok_or(Error::OutOfOrder { call: "composite", first: "prepare" })?;
        job.record(&current.frame.eye, &mut self.composite)
    }

    pub fn post(&mut self, job: &PostJob) -> Result<Recording, Error> {
        let current = self.current.as_ref().ok_or(Error::OutOfOrder { call: "post", first: "prepare" })?;
        job.record(&mut self.exposure, current.time_s, current.lux_per_unit / current.frame.eye.pre_exposure)
    }
}

impl FrameUniform {
    fn new(world: &Updated, camera: &Camera, size: [u32; 2]) -> Result<Self, Error> {
        let Updated { environment, medium, axes, .. } = world;
        let place = environment.space.place(&environment.sky, camera.position);
        let bodies = Bodies::new(environment);
        let pre_exposure = f64::from(camera.pre_exposure);
        Ok(Self {
            medium: medium.uniform(),
            axes: *axes,
            lights: Array([bodies.sun, bodies.moon].map(|body| body.uniform(place.up, pre_exposure))),
            night: bodies.night_uniform(environment, place, pre_exposure),
            eye: Eye {
                light_count: bodies.count(environment, place),
                ..Eye::new(camera, size, environment, medium, place)?
            },
            gameplay: Gameplay::new(environment, pre_exposure),
        })
    }

    /// Without the parts that the smooth grid does not depend on.
    fn grid_inputs(&self, parallel: bool) -> Self {
        if parallel {
            return *self;
        }
        let mut inputs = Self::zeroed();
        (inputs.eye.height_m, inputs.eye.light_count) = (self.eye.height_m, self.eye.light_count);
        inputs.gameplay.fog_opacity = self.gameplay.fog_opacity;
        for (kept, light) in inputs.lights.0.iter_mut().zip(&self.lights.0).take(self.eye.light_count as usize) {
            (kept.rise, kept.angular_radius) = (light.rise, light.angular_radius);
        }
        inputs
    }

    /// Without the parts that the probe does not depend on.
    fn probe_inputs(&self) -> Self {
        let Eye { height_m, light_count, up, north, media_start_m, .. } = self.eye;
        let night = NightUniform { glow: self.night.glow, ..Zeroable::zeroed() };
        Self { eye: Eye { height_m, light_count, up, north, media_start_m, ..Zeroable::zeroed() }, night, ..*self }
    }
}

#[cfg(test)]
#[path = "frame_tests.rs"]
mod tests;
