//! Motion blur, by repeated passes of up to 8 taps (Sousa 2008).
//!
//! A streak is a short box convolved with ever wider combs, so three passes act as 512 taps. The short ones come first,
//! and keep to one surface. Only the last lays surfaces over each other, and only in the tiles whose motions differ
//! (McGuire and others 2012).

use super::{INPUT, MotionBlur, PostJob, PostUniform, SETTINGS};
use crate::frame::FrameUniform;
use crate::gpu::{
    Array, Binding, Buffer, Command, Dimension, Encoding, Format, Owner, Pass, Recording, Role, Texture, shader,
    source, uniform,
};
use crate::transport::detail::lens::Lens;
use crate::transport::eye::EQUIRECTANGULAR;
use crate::transport::showing::{self, Showing};
use glam::{Vec2, Vec3};

source!(LAYOUT = "layout.wgsl", [], [BlurUniform::wgsl, || shader::constants(&[("TILE", TILE), ("TAPS", TAPS)])]);
source!(VELOCITY = "velocity.wgsl", [LAYOUT, showing::SHOWING]);
source!(WITH_OBJECTS = "with_objects.wgsl", []);
source!(WITHOUT_OBJECTS = "without_objects.wgsl", []);
source!(MOTION = "motion.wgsl", [VELOCITY], [PostUniform::wgsl]);
source!(STREAKS = "streaks.wgsl", [VELOCITY, INPUT]);
source!(DILATE = "dilate.wgsl", [LAYOUT]);
source!(BLURRED = "picture.wgsl", [INPUT, LAYOUT]);
source!(TAPPING = "tapping.wgsl", [LAYOUT]);
source!(SHORT = "short.wgsl", [TAPPING]);
source!(LONG = "long.wgsl", [TAPPING]);
source!(FILTERED = "filtered.wgsl", []);
source!(UNFILTERED = "unfiltered.wgsl", []);

const TILE: u32 = 16;
const TAPS: u32 = 8;
/// Pixels for each thread of a short pass.
const SHORT_ROWS: u32 = 8;
const SETUP: Buffer = Buffer::of::<BlurUniform>("blur", Owner::View);
/// The length in pixels of the picture's longest streak.
const LONGEST: Buffer = Buffer::of::<f32>("longest_streak", Owner::View);

uniform! {
    BlurUniform {
        /// `past`, `drift_m` and `jitter` are as in `Lens`.
        past: Array<[f32; 4], 3>,
        drift_m: Vec3,
        sharp_within_m: f32,
        jitter: Vec2,
        size: Vec2,
        motion_origin: [u32; 2],
        /// The share of a frame for which the shutter is open.
        shutter: f32,
        most_pixels: f32,
        /// Whether the picture's sides meet.
        wraps: u32,
        spare: u32,
        unused: Vec2,
    }
}

/// How camera and clouds have moved since the frame before.
#[derive(Debug, Clone, Copy)]
pub struct Movement {
    pub lens: Lens,
    /// From the camera to the nearest cloud that may drift.
    pub clouds_m: f32,
}

impl Movement {
    fn is_visible(&self, frame: &FrameUniform, shutter: f32) -> bool {
        let drift_pixels = self.lens.drift_m.length() * shutter / (self.clouds_m.max(1.0) * frame.eye.pixel_angle);
        !self.lens.is_still() || drift_pixels > 0.2
    }
}

/// Uploads the uniform, and gives a pass that can call `motion_at`.
fn moving(recording: &mut Recording, job: &PostJob, blur: &MotionBlur, showing: &Showing, lens: &Lens) -> Pass {
    let size = Vec2::from(job.source.size.map(|side| side as f32));
    let uniform = BlurUniform {
        past: lens.past,
        drift_m: lens.drift_m,
        sharp_within_m: blur.sharp_within,
        jitter: lens.jitter,
        size,
        motion_origin: job.motion.map_or([0; 2], |motion| motion.origin),
        shutter: blur.shutter_angle / 360.0,
        most_pixels: blur.longest * size.y,
        wraps: (showing.frame.eye.projection == EQUIRECTANGULAR).into(),
        ..bytemuck::Zeroable::zeroed()
    };
    recording.upload(SETUP, &uniform);
    let mut pass = showing.bound(Pass::new("", &VELOCITY, "main", &[Binding::Uniform(SETUP)]));
    pass.bindings.extend(job.motion.map(|motion| motion.read_as(Role::Motion)));
    pass.parts.push(if job.motion.is_some() { &WITH_OBJECTS } else { &WITHOUT_OBJECTS });
    pass
}

/// Writes the motion itself to the target.
pub fn record_motion(recording: &mut Recording, job: &PostJob, showing: &Showing, movement: &Movement) {
    let moving = moving(recording, job, &MotionBlur::default(), showing, &movement.lens);
    let mut pass = Pass { entry: "draw", ..moving.extended("motion", &super::DRAW, &[Binding::Uniform(SETTINGS)]) };
    pass.parts.push(&MOTION);
    recording.fill(&job.target, &super::STORE, pass);
}

/// Gives a pass like `sharp` whose `picture_at` is blurred, or `None` if nothing can have moved.
pub fn record(
    recording: &mut Recording,
    job: &PostJob,
    blur: &MotionBlur,
    sharp: &Pass,
    showing: &Showing,
    movement: &Movement,
) -> Option<Pass> {
    let is_moving = job.motion.is_some() || movement.is_visible(showing.frame, blur.shutter_angle / 360.0);
    if !is_moving || blur.shutter_angle * blur.longest == 0.0 {
        return None;
    }
    let [width, height] = job.source.size;
    let [across, down] = job.source.size.map(|side| side.div_ceil(TILE));
    let texture = |name, size| Texture::new(name, Owner::View, Dimension::D2, size);
    let (streaks, tiles) = (texture("streaks", [width, height, 1]), texture("streak_tiles", [2 * across, down, 1]));
    let dilated = texture("dilated_streaks", [across, down, 1]);

    // Single precision is kept for a host that has it.
    let is_full = matches!(job.source.encoding, Encoding::Float { largest } if largest > 1e5);
    let format = if is_full { Format::Full } else { Format::Half };
    let picture = |id, name| Texture { name, format, ..texture(id, [width, height, 1]) };

    let mut first =
        moving(recording, job, blur, showing, &movement.lens).extended("blur streaks", &STREAKS, &sharp.bindings);
    recording.commands.push(Command::Clear { buffer: LONGEST, bytes: LONGEST.bytes });
    first.bindings.push(Binding::WriteBuffer(Buffer { wgsl_type: "atomic<u32>", ..LONGEST }));
    first.bindings.extend([streaks, tiles, picture("half_blurred", "streaked")].map(Binding::Write));
    first.parts.extend(&sharp.parts);
    recording.dispatch(first.with("SAMPLES", job.source.samples), [across, down, 1]);
    let common = [Binding::Uniform(SETUP), Binding::ReadBuffer(LONGEST)];
    let bindings = [&common[..], &[Binding::Read(tiles), Binding::Write(dilated)]].concat();
    recording.dispatch(Pass::new("blur tiles", &DILATE, "main", &bindings), [across.div_ceil(8), down.div_ceil(8), 1]);

    let pass = |name, source, from, to| {
        let reads = [streaks, dilated, picture(from, "blurred")].map(Binding::Read);
        let own = [Binding::TilingSampler, Binding::Write(picture(to, "streaked"))];
        let parts = vec![if is_full { &UNFILTERED } else { &FILTERED }];
        Pass { parts, ..Pass::new(name, source, "main", &[&common[..], &reads, &own].concat()) }
    };
    // Both short passes run or neither does, so the last always reads the same texture.
    for (from, to, divisor) in [("half_blurred", "blurred", TAPS * TAPS), ("blurred", "half_blurred", TAPS)] {
        let short = pass("blur short", &SHORT, from, to).with("DIVISOR", divisor).with("SHORT_ROWS", SHORT_ROWS);
        recording.dispatch(short, [width.div_ceil(16), height.div_ceil(8 * SHORT_ROWS), 1]);
    }
    recording
        .dispatch(pass("blur long", &LONG, "half_blurred", "blurred"), [width.div_ceil(16), height.div_ceil(8), 1]);
    let own = [&common[..], &[Binding::Read(picture("blurred", "blurred"))]].concat();
    Some(Pass { parts: vec![&BLURRED], ..sharp.extended("", &INPUT, &own) })
}
