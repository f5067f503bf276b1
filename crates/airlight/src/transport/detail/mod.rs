//! Draws the detailed media into a pair of textures smaller than the view, which `composite` lays over the picture.

pub mod lens;

use super::{DEPTH, SMOOTH, billboards, shade};
use crate::frame::VIEW_FRAME;
use crate::gpu::{Binding, Buffer, Dimension, Owner, Pass, Recording, Texture, shader, source, uniform};
use crate::light::{self, cache, layer_cache, shadow};
use crate::media::detailed::Seen;
use crate::quality::Effort;
use crate::transport::eye::{Eye, ORTHOGRAPHIC};
use glam::{UVec2, Vec2};

source!(DETAIL = "detail.wgsl", [SMOOTH], [DetailUniform::wgsl]);
source!(PLACE = "place.wgsl", [super::eye::SIGHT]);
source!(LENS = "lens.wgsl", [DETAIL, PLACE]);
source!(UPSAMPLE = "upsample.wgsl", [LENS]);
source!(STEPS = "steps.wgsl", [DETAIL, light::IN_LAYERS, light::IN_BODIES]);
source!(UNEXCLUDED = "unexcluded.wgsl", []);
source!(STRETCHES = "stretches.wgsl", [STEPS, light::OVERCAST, shade::GROUND]);
source!(MARCH = "march.wgsl", [STRETCHES]);
source!(VIEW_MARCH = "view_march.wgsl", [MARCH, LENS, shade::LOOKUP]);
source!(REACH = "reach.wgsl", [DEPTH, DETAIL]);
source!(
    HISTORY = "history.wgsl",
    [LENS],
    [|| shader::constants(&[("HISTORY_STILL", STILL), ("HISTORY_MOVING", MOVING)])]
);
source!(COPY = "copy.wgsl", [shade::LAYOUT, DETAIL]);

pub const UNIFORM: Buffer = Buffer::of::<DetailUniform>("detail", Owner::View);
const STILL: u32 = 1;
const MOVING: u32 = 2;
/// Marches of each pixel after which a still picture is as good as it gets.
const VISITS_TO_SETTLE: u32 = 8;
/// Diagonal first, so that two frames already cover both axes.
const TURNS: [[u32; 2]; 4] = [[0, 0], [1, 1], [1, 0], [0, 1]];

uniform! {
    DetailUniform {
        /// Of the cloud textures, and of the part of their pixels that is marched each frame.
        size: [u32; 2],
        marched_size: [u32; 2],
        /// Marched pixels are `spacing` apart, starting at `turn`.
        turn: [u32; 2],
        spacing: u32,
        /// How often each pixel has been marched.
        visit: u32,
        /// A cloud pixel's width in metres at the camera, and its growth per metre.
        footprint: Vec2,
        stride: f32,
        /// The distance over which the smooth media change little.
        stretch_m: f32,
        /// 0 for none.
        history: u32,
        /// The weight of a pixel's new march against its history.
        fresh_share: f32,
        /// In marched pixels, at the middle of the view.
        horizon_row: u32,
        /// 1 if light and weather change little from frame to frame, and else 0.
        steadiness: f32,
    }
}

/// How the clouds in view differ from the last frame's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Change {
    #[default]
    None,
    Gradual,
    Sudden,
    /// Nothing of the last frame is of use.
    Cut,
}

/// What a view remembers of its clouds.
#[derive(Debug, Default)]
pub struct History {
    /// The size and spacing that the textures were last drawn with.
    drawn: Option<([u32; 2], u32)>,
    frames: u32,
    /// Frames since anything changed.
    still_frames: u32,
}

/// One frame's drawing.
#[derive(Debug, Clone)]
pub struct Plan {
    pub uniform: DetailUniform,
    pub effort: Effort,
    /// Takes the place of the march.
    pub billboards: Option<billboards::Drawing>,
    /// Whether exclusions cut into the march.
    pub excluding: bool,
    parity: usize,
}

impl History {
    pub fn plan(&mut self, eye: &Eye, effort: Effort, stretch_m: f32, change: Change) -> Plan {
        let still = change == Change::None;
        let size = eye.size.as_uvec2().to_array().map(|pixels| pixels.div_ceil(effort.cloud_pixel));
        let spacing = if effort.flight || effort.billboards { 1 } else { 2 };
        let kept = self.drawn.replace((size, spacing)) == Some((size, spacing)) && change != Change::Cut;
        self.frames = if kept { self.frames.wrapping_add(1) } else { 0 };
        self.still_frames = if kept && still { self.still_frames.saturating_add(1) } else { 0 };
        // A still that follows motion starts by outweighing its history, and ends as a slow mean.
        let visits = (self.still_frames / 4 + 1).min(4 * VISITS_TO_SETTLE);
        let width_m = 2.0 * eye.upward.length() / size[1] as f32;
        let horizon = 0.5 + 0.5 * eye.ray.dot(eye.up) / eye.upward.dot(eye.up);
        let uniform = DetailUniform {
            size,
            marched_size: size.map(|pixels| pixels.div_ceil(spacing)),
            turn: if spacing == 1 { [0; 2] } else { TURNS[self.frames as usize % 4] },
            spacing,
            visit: if spacing == 1 { 0 } else { self.frames / 4 },
            // Clouds keep their shapes in a thumbnail.
            footprint: if eye.projection == ORTHOGRAPHIC {
                Vec2::X * width_m
            } else {
                Vec2::Y * (eye.pixel_angle * eye.size.y / size[1].max(270) as f32).min(3e-3)
            },
            stride: effort.stride,
            stretch_m,
            history: if !kept {
                0
            } else if still {
                STILL
            } else {
                MOVING
            },
            fresh_share: match change {
                Change::None => (visits as f32).recip(),
                Change::Gradual => 0.25,
                Change::Sudden | Change::Cut => 0.6,
            },
            horizon_row: (horizon.clamp(0.0, 0.999) * (size[1] / spacing) as f32) as u32,
            steadiness: f32::from(change < Change::Sudden),
        };
        Plan { uniform, effort, billboards: None, excluding: false, parity: self.frames as usize % 2 }
    }

    pub fn is_settled(&self) -> bool {
        self.drawn.is_some_and(|(_, spacing)| spacing == 1) || self.still_frames + 1 >= 4 * VISITS_TO_SETTLE
    }
}

/// Light with transmittance, and the moments of distance.
fn pair(ids: [&'static str; 2], names: [&'static str; 2], [width, height]: [u32; 2]) -> [Texture; 2] {
    [0, 1].map(|index| Texture {
        name: names[index],
        ..Texture::new(ids[index], Owner::View, Dimension::D2, [width, height, 1])
    })
}

fn groups(size: [u32; 2], group: [u32; 2]) -> [u32; 3] {
    ((UVec2::from(size) + UVec2::from(group) - 1) / UVec2::from(group)).extend(1).into()
}

impl Plan {
    fn clouds(&self, parity: usize, names: [&'static str; 2]) -> [Texture; 2] {
        pair([["even_light", "even_depth"], ["odd_light", "odd_depth"]][parity], names, self.uniform.size)
    }

    /// This frame's clouds.
    pub fn result(&self) -> [Texture; 2] {
        self.clouds(self.parity, ["cloud_light", "cloud_depth"])
    }

    /// A pass that calls `march_detail`, with at most `steps` through the layers.
    pub fn marching(&self, mut pass: Pass, seen: &Seen, steps: u32) -> Pass {
        let lighting =
            [light::TABLES, shadow::FIELD, cache::texture(seen), layer_cache::texture(seen), super::grid::GRID];
        let lighting = lighting.map(Binding::Read);
        pass.bindings = seen.bindings(&[&lighting[..], &[Binding::Uniform(UNIFORM)], &pass.bindings].concat());
        pass.bindings.extend(self.excluding.then_some(Binding::ReadBuffer(crate::local::LOCALS)));
        pass.parts.push(if self.excluding { &crate::media::local::exclusions::EXCLUSIONS } else { &UNEXCLUDED });
        pass.with("LAYERS", seen.layer_slots())
            .with("BODIES", seen.marched_bodies().next().is_some())
            .with("EXCLUDING", self.excluding)
            .with("STEPS", steps)
            .with("PICKS", self.effort.picks)
            .with("LIGHT_STEPS", self.effort.light_steps)
    }

    /// `depth` holds the bindings that `depth.wgsl` reads.
    pub fn record(&self, recording: &mut Recording, seen: &Seen, depth: [Binding; 2], samples: u32) {
        let DetailUniform { size, marched_size, spacing, .. } = self.uniform;
        let common = [
            Binding::Uniform(VIEW_FRAME),
            Binding::Uniform(UNIFORM),
            Binding::Sampler,
            Binding::Read(super::grid::GRID),
        ];
        let reach = Texture::new("reach", Owner::View, Dimension::D2, [marched_size[0], marched_size[1], 1]);
        let pass = Pass::new("cloud reach", &REACH, "main", &[&common[..], &depth, &[Binding::Write(reach)]].concat());
        recording.dispatch(pass.with("SAMPLES", samples), groups(marched_size, [8, 8]));

        let names = ["marched_light", "marched_depth"];
        let marched = if spacing == 1 { self.clouds(self.parity, names) } else { pair(names, names, marched_size) };
        let bindings =
            [&marched.map(Binding::Write)[..], &[Binding::Read(reach), Binding::Read(shade::SHADE)]].concat();
        let pass = self.marching(Pass::new("cloud march", &VIEW_MARCH, "main", &bindings), seen, self.effort.steps);
        match &self.billboards {
            Some(billboards) => billboards.record(recording, self, seen, reach),
            None => recording.dispatch(pass, groups(marched_size, [8, 4])),
        }

        if spacing > 1 {
            let past = self.clouds(1 - self.parity, ["past_light", "past_depth"]).map(Binding::Read);
            let bindings =
                [&common[..], &marched.map(Binding::Read), &past, &self.result().map(Binding::Write)].concat();
            recording.dispatch(Pass::new("cloud history", &HISTORY, "main", &bindings), groups(size, [16, 8]));
        }
        let bindings = [&common[..], &self.result().map(Binding::Read), &[Binding::Write(shade::SHADE)]].concat();
        recording.dispatch(Pass::new("cloud copy", &COPY, "main", &bindings), groups(shade::SIZE, [8, 8]));
    }
}
