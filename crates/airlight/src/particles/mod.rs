//! Smoke, mist, rain, snow, spray and lightning: things too small or too sharp for any grid.
//!
//! Every particle is a function of time and seed. The CPU places those of emitters and bolts in double precision and
//! sorts them, and compute places rain and spray. Compute then lights and fogs each through the functions that hosts get, and
//! one draw blends them all. Blending by tiles in compute, as billboards do, would make every pixel search tens of
//! thousands of streaks for the few that touch it.

pub mod fall;
pub mod lightning;
pub mod merge;
mod order;
pub mod puffs;
pub mod random;
mod scene;
pub mod spray;

pub use scene::Scene;

use crate::frame::{FrameUniform, VIEW_FRAME};
use crate::gpu::{
    Array, Binding, Blend, Buffer, Command, Dimension, Format, HostImage, Owner, Pass, Recording, Role, Source,
    Texture, Uniform, source, uniform,
};
use crate::light::host_shadows;
use crate::media::{self, detailed::noise};
use crate::transport::{self, CompositeJob, CompositeUniform, detail, eye};
use crate::{Depth, Environment, Error, HostBindings, Output, export};
use order::Cast;

source!(QUAD = "quad.wgsl", [eye::SIGHT], [Batch::wgsl, Quad::wgsl]);
source!(LIGHT = "light.wgsl", [export::LIGHT, export::TRANSPORT, media::PHASE]);
source!(WITH_MAPS = "with_maps.wgsl", [host_shadows::LOOKUP]);
source!(WITHOUT_MAPS = "without_maps.wgsl", []);
source!(STREAK = "streak.wgsl", [QUAD, detail::PLACE]);
source!(BILLOWS_FILL = "billows.wgsl", [noise::FIELDS]);
source!(CORNERS = "corners.wgsl", [QUAD]);
source!(DRAW = "draw.wgsl", [CORNERS, puffs::SHAPE, transport::DEPTH, export::SOFT]);
source!(WITH_EXCLUSIONS = "with_exclusions.wgsl", [media::local::exclusions::EXCLUSIONS]);
source!(WITHOUT_EXCLUSIONS = "without_exclusions.wgsl", []);

const BATCH: Buffer = Buffer::of::<Batch>("batch", Owner::View);
const SHOWER: Buffer = Buffer::of::<fall::Shower>("shower", Owner::View);
const BILLOWS: Texture =
    Texture { format: Format::Bytes, ..Texture::new("billows", Owner::View, Dimension::D3, [64; 3]) };
const GROUP: u32 = 64;

uniform! {
    Batch {
        /// Of the viewport, in what is drawn into.
        origin: [u32; 2],
        puff_count: u32,
        segment_count: u32,
        /// The projection's depth at the near plane.
        near_depth: f32,
        unused: f32,
        spare: [u32; 2],
    }
}

uniform! {
    /// What the placing passes leave for the draw: one for each particle, the furthest first.
    Quad {
        /// A puff's bounds in clip space, or a streak's two ends in pixels.
        outline: [f32; 4],
        /// The kind. Then a puff's opacity, thickness in metres and softness, or a streak's deviation in pixels and the
        /// distances of its ends in metres.
        form: [f32; 4],
        /// Only puffs have the next five. Centre and radius; up and half height.
        center: [f32; 4],
        up: [f32; 4],
        /// Its place in the noise, and how deeply that cuts.
        noise: [f32; 4],
        /// Toward its light, as long as that is one-sided; and its bulk.
        toward: [f32; 4],
        /// From its left lights to its right ones; and its detail.
        side: [f32; 4],
        /// A puff's fogged radiance at four points, with in alpha the share of that which it scatters itself. A streak
        /// has one: its premultiplied colour, summed over all pixels.
        light: Array<[f32; 4], 4>,
    }
}

impl Environment {
    pub(crate) fn has_particles(&self) -> bool {
        let has_spray = !self.waters.is_empty() && self.wakes.len() + self.splashes.len() > 0;
        has_spray || !self.emitters.is_empty() || self.precipitation.is_some() || !self.lightning.is_empty()
    }
}

#[derive(Debug)]
pub struct ParticlesJob {
    pub color: HostImage,
    pub blendable: bool,
    pub depth: HostImage,
    pub depth_kind: Depth,
    pub coverage: bool,
    pub output: Output,
}

/// What a view keeps for particles.
#[derive(Debug, Default)]
pub struct State {
    has_billows: bool,
    /// How many puffs, segments, quads and bursts the buffers hold. They never shrink, so that frames allocate nothing.
    room: [usize; 4],
}

impl State {
    /// `has_maps` says that `prepare` was given shadow maps. `inputs` is what the view's buffer for reading depth holds.
    pub fn record(
        &mut self,
        job: &ParticlesJob,
        scene: &Scene,
        has_maps: bool,
        inputs: &mut Option<CompositeUniform>,
    ) -> Result<Recording, Error> {
        let eye = &scene.frame.eye;
        let reader = job.depth_reader();
        reader.validate(eye)?;
        let depth_inputs = reader.uniform()?;
        let cast = Cast::new(scene);
        let mut recording = Recording::default();
        if cast.slots == 0 {
            return Ok(recording);
        }
        let counts = [cast.puffs.len(), cast.segments.len(), cast.slots as usize, cast.bursts.len()];
        for (room, count) in self.room.iter_mut().zip(counts) {
            *room = count.next_power_of_two().min(count.next_multiple_of(8192)).max(*room);
        }
        let batch = Batch {
            origin: if job.blendable { job.color.origin } else { [0; 2] },
            puff_count: cast.puffs.len() as u32,
            segment_count: cast.segments.len() as u32,
            near_depth: eye.is_reversed().into(),
            ..bytemuck::Zeroable::zeroed()
        };
        recording.upload(BATCH, &batch);
        if !cast.puffs.is_empty() && !std::mem::replace(&mut self.has_billows, true) {
            let fill = Pass::new("particle noise", &BILLOWS_FILL, "main", &[Binding::Write(BILLOWS)]);
            recording.dispatch(fill, BILLOWS.size.map(|texels| texels / 4));
        }
        self.place(&mut recording, &cast, has_maps);
        if inputs.replace(depth_inputs) != Some(depth_inputs) {
            recording.upload(transport::INPUTS, &depth_inputs);
        }
        self.draw(&mut recording, job, &cast, scene.frame);
        Ok(recording)
    }

    fn quads(&self) -> Buffer {
        let bytes = (size_of::<Quad>() * self.room[2]) as u64;
        Buffer { name: "quads", owner: Owner::View, wgsl_type: "array<Quad>", bytes }
    }

    fn place(&self, recording: &mut Recording, cast: &Cast, has_maps: bool) {
        let shared = HostBindings::new(0, 0).with_reflection(false).bindings().into_iter().map(|(_, binding)| binding);
        let shared: Vec<_> = shared.chain([Binding::Uniform(BATCH), Binding::WriteBuffer(self.quads())]).collect();
        let unlit =
            |name, source: &'static Source, own| Pass::new(name, source, "main", &[&shared[..], &[own]].concat());
        let lit = |name, source, own| {
            let mut pass = unlit(name, source, own);
            pass.variant = Some(if has_maps { &WITH_MAPS } else { &WITHOUT_MAPS });
            if has_maps {
                pass.bindings.extend([Binding::Uniform(host_shadows::UNIFORM), Binding::ShadowMaps(Role::KeyMaps)]);
            }
            pass
        };
        let groups = |count: usize| [(count as u32).div_ceil(GROUP), 1, 1];
        if !cast.puffs.is_empty() {
            let list = upload_padded(recording, ["puffs", "array<Puff>"], &cast.puffs, self.room[0]);
            recording.dispatch(lit("particle puffs", &puffs::PLACE, list), groups(cast.puffs.len()));
        }
        if !cast.segments.is_empty() {
            let list = upload_padded(recording, ["segments", "array<Segment>"], &cast.segments, self.room[1]);
            recording.dispatch(unlit("particle bolts", &lightning::PLACE, list), groups(cast.segments.len()));
        }
        if let Some(most) = cast.bursts.iter().map(|burst| burst.count).max() {
            let list = upload_padded(recording, ["bursts", "array<Burst>"], &cast.bursts, self.room[3]);
            let groups = [most.div_ceil(GROUP), cast.bursts.len() as u32, 1];
            recording.dispatch(lit("particle spray", &spray::PLACE, list), groups);
        }
        if let Some(shower) = &cast.shower {
            recording.upload(SHOWER, shower);
            let most = shower.shells.0.iter().map(|shell| shell.count).max().unwrap_or(0);
            let pass = lit("particle drops", &fall::PLACE, Binding::Uniform(SHOWER));
            recording.dispatch(pass, [most.div_ceil(GROUP), fall::SHELLS as u32, 1]);
        }
    }

    fn draw(&self, recording: &mut Recording, job: &ParticlesJob, cast: &Cast, frame: &FrameUniform) {
        let (count, excluding) = (cast.slots, frame.local.excluding_particles != 0 && !cast.puffs.is_empty());
        let billows = if self.has_billows { BILLOWS } else { Texture { size: [1; 3], ..BILLOWS } };
        let mut bindings = [VIEW_FRAME, transport::INPUTS, BATCH].map(Binding::Uniform).to_vec();
        bindings.extend([Binding::ReadBuffer(self.quads()), Binding::TilingSampler, Binding::Read(billows)]);
        bindings.push(job.depth.read_as(Role::Depth));
        bindings.extend(excluding.then_some(Binding::ReadBuffer(crate::local::LOCALS)));
        let entry = if job.color.samples > 1 { "draw_sample" } else { "draw" };
        let pass = Pass::new("particles", &DRAW, entry, &bindings).with("DEPTH_SAMPLES", job.depth.samples);
        let pass = Pass { variant: Some(if excluding { &WITH_EXCLUSIONS } else { &WITHOUT_EXCLUSIONS }), ..pass };
        let pass = transport::with_water(pass, frame);
        let layer = (!job.blendable).then(|| merge::layer(&job.color));
        let blend = if job.coverage || layer.is_some() { Blend::Cover } else { Blend::Over };
        recording.commands.push(Command::DrawQuads { pass, blend, count, layer });
        if layer.is_some() {
            merge::record(recording, &job.color, job.coverage);
        }
    }
}

/// Uploads are always as large as the buffer, so that the same staging memory serves every frame.
fn upload_padded<T: Uniform>(
    recording: &mut Recording,
    [name, wgsl_type]: [&'static str; 2],
    items: &[T],
    room: usize,
) -> Binding {
    let mut padded = items.to_vec();
    padded.resize(room, T::zeroed());
    let buffer = Buffer::list(name, wgsl_type, Owner::View, &padded);
    recording.upload_list(buffer, &padded);
    Binding::ReadBuffer(buffer)
}

impl ParticlesJob {
    /// The composite that would read the same depth, whose checks and uniform serve here too.
    fn depth_reader(&self) -> CompositeJob {
        let Self { color: target, depth, depth_kind, coverage, output, .. } = *self;
        // A colour that has been resolved goes with a depth of any samples.
        let color = if target.samples > 1 { target } else { HostImage { samples: depth.samples, ..target } };
        CompositeJob { coverage, output, ..CompositeJob::reading(color, depth, depth_kind, target) }
    }
}
