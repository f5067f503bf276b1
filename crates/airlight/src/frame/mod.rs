//! The order of passes, and what each frame can skip.

mod eyes;
mod finish;
#[cfg(test)]
mod tests;

pub use eyes::{FirstEye, SHARED_TEXTURES};

use crate::environment::range::{COORDINATE, all_within, within};
use crate::frost::FrostUniform;
use crate::gpu::{Array, Buffer, HostImage, Owner, Pending, Recording, Usual, source, uniform};
use crate::light::axes::Axes;
use crate::light::bodies::{Bodies, LightUniform, NightUniform};
use crate::light::cloud_lighting::{CloudLighting, Inputs};
use crate::light::shadow::{Cascades, Shadows};
use crate::light::shelter::lattice::Shelter;
use crate::light::{diffuse, lamps, probe};
use crate::local::{Lists, Local, Things};
use crate::media::detailed::{Detailed, Seen};
use crate::media::{Medium, MediumUniform};
use crate::particles::{self, ParticlesJob};
use crate::post::Exposure;
use crate::quality::Effort;
use crate::transport::billboards::Billboards;
use crate::transport::detail::{
    self, Change, History, Plan,
    lens::{Lens, Pose},
};
use crate::transport::eye::{Eye, ORTHOGRAPHIC, PERSPECTIVE};
use crate::transport::gameplay::Gameplay;
use crate::transport::near::{self, Geometry, Near};
use crate::transport::{CompositeJob, CompositeUniform, Guide, grid, local, query, shade};
use crate::water::disturbance::rain::RainRings;
use crate::water::optics::WaterOptics;
use crate::water::uniforms::{WaterUniform, WaveCascade};
use crate::water::{self, Seas, Waters};
use crate::{Camera, Environment, Error, Occluders, Quality, Query, Water};
use bytemuck::Zeroable;
use glam::DVec3;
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
        Shadows::wgsl,
        Lens::wgsl,
        Near::wgsl,
        Shelter::wgsl,
        Local::wgsl,
        Waters::wgsl,
        RainRings::wgsl,
        FrostUniform::wgsl,
        WaterOptics::wgsl,
        WaveCascade::wgsl,
        WaterUniform::wgsl,
        frame_declaration
    ],
);

/// The largest width or height of a view.
const MAX_PIXELS: u32 = 32_768;

/// The world's copy has only its medium and axes filled in.
pub const WORLD_FRAME: Buffer = Buffer { owner: Owner::World, ..VIEW_FRAME };
pub const VIEW_FRAME: Buffer = Buffer {
    bytes: (size_of::<FrameUniform>() + Water::MAX * size_of::<WaterUniform>()) as u64,
    ..Buffer::of::<FrameUniform>("frame", Owner::View)
};

/// The waters follow the rest. Pixels read a uniform fastest, but they are too large for frames to copy and compare.
fn frame_declaration() -> String {
    FrameUniform::wgsl().replace('}', &format!("    water: array<WaterUniform, {}>,\n}}", Water::MAX))
}

uniform! {
    FrameUniform {
        medium: MediumUniform,
        axes: Axes,
        lights: Array<LightUniform, 2>,
        night: NightUniform,
        eye: Eye,
        gameplay: Gameplay,
        shadows: Shadows,
        lens: Lens,
        near: Near,
        shelter: Shelter,
        local: Local,
        waters: Waters,
        frost: FrostUniform,
    }
}

#[derive(Debug, Default)]
pub struct WorldState {
    current: Option<Updated>,
    diffuse: diffuse::Progress,
    detailed: Detailed,
    things: Things,
    seas: Seas,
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
        self.detailed.update(&mut recording, (environment, &mut self.things), time_s)?;
        self.seas.update(&mut recording, environment, time_s);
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
    /// What the smooth grid was last made from.
    grid: Option<(u64, FrameUniform)>,
    probe: probe::Freshness,
    lighting: CloudLighting,
    history: History,
    billboards: Billboards,
    near: near::State,
    composite: Option<CompositeUniform>,
    particles: particles::State,
    exposure: Exposure,
    /// For a second eye, set before each `prepare`.
    pub first_eye: Option<FirstEye>,
}

/// What the next frame needs to know of where the camera was.
#[derive(Debug)]
struct Bearings {
    pose: Pose,
    cascades: Cascades,
}

#[derive(Debug)]
struct Prepared {
    frame: FrameUniform,
    bearings: Bearings,
    position: [f64; 3],
    seen: Seen,
    lists: Lists,
    water: water::Seen,
    effort: Effort,
    usual: Usual,
    /// Whether the host gave shadow maps of the key light.
    is_shadowed: bool,
    /// None when there are no detailed media.
    plan: Option<Plan>,
    /// How the light in those changed.
    relit: Change,
    is_composited: bool,
    /// The clouds' drift, in metres a second.
    wind: DVec3,
    time_s: f64,
    lux_per_unit: f32,
}

impl ViewState {
    pub fn prepare(
        &mut self,
        state: &WorldState,
        camera: &Camera,
        size: [u32; 2],
        probe: bool,
        quality: &Quality,
        geometry: Geometry,
    ) -> Result<Recording, Error> {
        let world = state.current.as_ref().ok_or(Error::OutOfOrder { call: "prepare", first: "update" })?;
        camera.validate()?;
        quality.validate()?;
        all_within("size", &size, 1..=MAX_PIXELS)?;
        let Updated { environment, medium, .. } = world;
        let seen = state.detailed.seen_from(environment, medium, camera.position);
        let last = self.current.as_ref();
        let (first, bearings) = (self.first_eye.as_ref(), last.map(|last| &last.bearings));
        let (frame, bearings) = FrameUniform::new((world, &state.detailed), &seen, camera, size, bearings, first)?;
        first.map_or(Ok(()), |first| first.check(camera, &frame.eye))?;
        let lit_from = first.map_or(camera.position, |first| first.position);
        let occluders = geometry.occluders.map(|given| Occluders { focus: given.focus.or(Some(lit_from)), ..*given });
        let geometry = Geometry { occluders: occluders.as_ref(), ..geometry };
        // Only the near and local grids depend on the host's geometry and on what is local, so all else is planned from
        // a frame without them.
        let (mut effort, eye_m) = (quality.effort(), environment.space.metres_from_origin(camera.position));
        let frost = FrostUniform::new(environment, eye_m, world.time_s);
        let skyward = frost.map(|frost| frame.eye.up + frost.lean);
        let (near_plan, near_frame) = geometry.plan(&frame, &environment.space, camera.position, quality, skyward)?;
        let media = (environment, &state.detailed.bodies);
        let (local, lists) =
            state.things.seen_from(media, &frame, camera.position, geometry.lamp_shadows, effort.ray_gap)?;
        let mapped_m = environment.space.metres_from_origin(lit_from);
        let (waters, water) = state.seas.seen_from(&frame.eye, [eye_m, mapped_m], effort.water_steps);
        let has_sunk_lamps = lists.lamp_offsets_m().any(|offset_m| water.may_cover(offset_m)).into();
        let waters = Waters { has_sunk_lamps, ..waters };
        let frost = frost.unwrap_or_else(Zeroable::zeroed);
        let (whole, is_shadowed) = (FrameUniform { local, waters, frost, ..near_frame }, near_plan.has_maps());
        let usual = frame.usual(environment);
        let mut recording = Recording { usual, ..Recording::default() };
        let changed = last.is_none_or(|last| last.frame != whole);
        if changed {
            recording.upload(VIEW_FRAME, &whole);
        }
        let is_stirred = waters.count > 0 && last.is_none_or(|last| last.frame.waters != waters || last.water != water);
        if waters.count > 0 {
            state.seas.disturbances.upload(&mut recording, &state.seas.bodies, eye_m);
        }
        if is_stirred {
            water.upload(&mut recording, last.map(|last| &last.water));
        }
        seen.upload(&mut recording, last.map(|last| &last.seen));
        if changed || last.is_none_or(|last| last.lists != lists || last.seen != seen) {
            lists.record(&mut recording, last.map(|last| &last.lists));
            if local.lamp_count > 0 {
                lamps::record_table(&mut recording, local.lamp_count, &seen, local.is_excluding());
            }
        }

        // Billboards are chosen by their distance from an eye, which parallel sights do not have.
        effort.billboards &= frame.eye.projection != ORTHOGRAPHIC;
        let (plan, light_change);
        if state.detailed.is_empty() {
            let own = if self.lighting.is_lit() { Change::Cut } else { Change::None };
            (plan, light_change) = (None, first.map_or(own, |first| first.relit));
            (self.lighting, self.history, self.billboards) = Default::default();
        } else {
            let inputs = Inputs { frame: frame.shadow_inputs(), seen: seen.clone(), effort, edition: world.edition };
            let light = || self.lighting.update(&mut recording, inputs, &state.detailed.bodies, bearings.cascades);
            light_change = first.map_or_else(light, |first| first.relit);
            let change = if frame.lens.is_still() { light_change } else { light_change.max(Change::Gradual) };
            let free_path_m = medium.extinction(f64::from(frame.eye.height_m).max(0.0)).max_element().recip();
            let mut planned = self.history.plan(&frame.eye, effort, (0.2 * free_path_m).min(2000.0) as f32, change);
            recording.upload(detail::UNIFORM, &planned.uniform);
            let (space, still) = (&environment.space, change == Change::None);
            let eyes_m: Vec<_> = state.detailed.drifts_m(space).map(|drift_m| eye_m - drift_m).collect();
            planned.billboards = self.billboards.plan(&mut recording, &frame, (&seen, &eyes_m), &planned, still);
            planned.excluding = local.is_excluding();
            plan = Some(planned);
        }

        let relit = light_change != Change::None;
        let mut fill_grid = |recording: &mut Recording, parallel| {
            let inputs = Some((world.edition, frame.grid_inputs(parallel)));
            if medium.lit && first.is_none() && std::mem::replace(&mut self.grid, inputs) != inputs {
                grid::record(recording, frame.eye.light_count, parallel);
            }
        };
        self.probe.advance(light_change);
        let may_lag = plan.is_some() && light_change == Change::Gradual;
        let wants_probe = (probe || waters.count > 0) && first.is_none();
        if wants_probe && self.probe.renews((world.edition, frame.probe_inputs()), may_lag) {
            fill_grid(&mut recording, false);
            probe::record(&mut recording, plan.as_ref().map(|plan| (plan, &seen)));
        }
        fill_grid(&mut recording, frame.eye.projection == ORTHOGRAPHIC);
        if plan.is_some() && (relit || !frame.lens.is_still()) {
            shade::record(&mut recording, effort.shaft_steps);
        }
        // Whether the first eye has built its shelter anew is not known here.
        let (near_plan, is_stale) =
            if first.is_some() { (near_plan.without_shelter(), true) } else { (near_plan, relit) };
        self.near.record(&mut recording, near_plan, (&near_frame, world.edition), effort.shaft_steps, is_stale);
        // Last, since it writes a texture and a buffer that all the others read.
        if is_stirred {
            water.record(&mut recording, &whole, first.is_some());
        }
        let (position, time_s, lux_per_unit) = (camera.position, world.time_s, environment.space.lux_per_unit);
        self.current = Some(Prepared {
            frame: whole,
            bearings,
            position,
            seen,
            lists,
            water,
            effort,
            usual,
            is_shadowed,
            plan,
            relit: light_change,
            is_composited: false,
            wind: state.detailed.drift_velocity(&environment.space),
            time_s,
            lux_per_unit,
        });
        Ok(recording)
    }

    fn prepared(&self, call: &'static str) -> Result<&Prepared, Error> {
        self.current.as_ref().ok_or(Error::OutOfOrder { call, first: "prepare" })
    }

    pub fn has_water(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.frame.waters.count > 0)
    }

    pub fn is_settled(&self) -> bool {
        self.current.as_ref().is_some_and(|current| {
            current.plan.is_none()
                || (self.first_eye.as_ref().map_or(self.lighting.is_settled(), |first| first.is_settled)
                    && self.history.is_settled()
                    && !self.probe.is_behind
                    && self.billboards.is_settled())
        })
    }

    pub fn composite(&mut self, job: &CompositeJob) -> Result<Recording, Error> {
        let current = self.current.as_mut().ok_or(Error::OutOfOrder { call: "composite", first: "prepare" })?;
        let Prepared { frame, lists, seen, water, effort, is_shadowed, plan, .. } = &*current;
        let drawing = local::Drawing { frame, lists, seen, effort: *effort, is_shadowed: *is_shadowed };
        let recording = job.record(drawing, plan.as_ref(), water, &mut self.composite)?;
        current.is_composited = true;
        Ok(Recording { usual: Usual { picture: job.is_usual(), ..current.usual }, ..recording })
    }

    pub fn guide(&self, job: &CompositeJob, guide: Guide, target: &HostImage) -> Result<Recording, Error> {
        let Prepared { frame, plan, .. } = self.prepared("composite")?;
        job.record_guide(guide, target, frame, plan.as_ref())
    }

    pub fn particles(&mut self, state: &WorldState, job: &ParticlesJob) -> Result<Recording, Error> {
        let world = state.current.as_ref().ok_or(Error::OutOfOrder { call: "particles", first: "update" })?;
        let Prepared { frame, position, time_s, is_shadowed, usual, .. } =
            self.current.as_ref().ok_or(Error::OutOfOrder { call: "particles", first: "prepare" })?;
        let scene = particles::Scene {
            environment: &world.environment,
            disturbances: &state.seas.disturbances,
            time_s: *time_s,
            frame,
            position: *position,
        };
        Ok(Recording { usual: *usual, ..self.particles.record(job, &scene, *is_shadowed, &mut self.composite)? })
    }

    pub fn query(&self, state: &WorldState, queries: &[Query]) -> Result<(Recording, Pending<Vec<f32>>), Error> {
        let world = state.current.as_ref().ok_or(Error::OutOfOrder { call: "query", first: "update" })?;
        let current = self.prepared("query")?;
        query::record(queries, &world.environment, current.position, &current.seen)
    }
}

impl FrameUniform {
    fn new(
        (world, detailed): (&Updated, &Detailed),
        seen: &Seen,
        camera: &Camera,
        size: [u32; 2],
        last: Option<&Bearings>,
        first: Option<&FirstEye>,
    ) -> Result<(Self, Bearings), Error> {
        let Updated { environment, medium, axes, .. } = world;
        let space = &environment.space;
        let place = space.place(&environment.sky, camera.position);
        let bodies = Bodies::new(environment);
        let lights = [bodies.sun, bodies.moon];
        let pre_exposure = f64::from(camera.pre_exposure);
        let eye = Eye {
            light_count: bodies.count(environment, place),
            ..Eye::new(camera, size, environment, medium, place)?
        };
        let (eye_m, drift_m) = (space.metres_from_origin(camera.position), detailed.drift_m(space));
        let (lens, pose) = Lens::new(&eye, eye_m, drift_m, last.map(|last| &last.pose));
        let key = bodies.key(environment, place);
        let light = (key, lights[key as usize].direction);
        let cascades = [last.map(|last| &last.cascades), first.map(|first| &first.cascades)];
        let (shadows, cascades) = Shadows::new(seen, &eye, light, eye_m - drift_m, cascades);
        let frame = Self {
            medium: medium.uniform(),
            axes: *axes,
            lights: Array(lights.map(|body| body.uniform(place.up, pre_exposure))),
            night: bodies.night_uniform(environment, place, pre_exposure),
            eye,
            gameplay: Gameplay::new(environment, pre_exposure),
            shadows: Shadows { glow: medium.multiple_scattering.into(), ..shadows },
            lens,
            ..Zeroable::zeroed()
        };
        Ok((frame, Bearings { pose, cascades }))
    }

    fn usual(&self, environment: &Environment) -> Usual {
        Usual {
            lens: self.eye.projection == PERSPECTIVE && self.eye.media_start_m == 0.0,
            planet: environment.sky.enabled,
            physical: environment.haze.is_none() && self.gameplay.fog_stops == 0,
            moonless: environment.moon.is_none(),
            picture: false,
        }
    }

    /// Without the parts that light in clouds does not depend on: where the camera looks.
    fn shadow_inputs(&self) -> Self {
        Self { eye: self.probe_inputs().eye, lens: Zeroable::zeroed(), ..*self }
    }

    /// Without the parts that the smooth grid does not depend on.
    fn grid_inputs(&self, parallel: bool) -> Self {
        if parallel {
            return Self { shadows: Zeroable::zeroed(), lens: Zeroable::zeroed(), ..*self };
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
        Self {
            eye: Eye { height_m, light_count, up, north, media_start_m, ..Zeroable::zeroed() },
            night,
            shadows: Zeroable::zeroed(),
            lens: Zeroable::zeroed(),
            ..*self
        }
    }
}
