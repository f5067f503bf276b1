//! The ring of impostors: the far layers, kept by longitude and latitude in panels that are repainted in turn.
//!
//! Panels are fixed in direction, so turning the camera costs only those that come into view. Memory holds a window
//! of them about the view, and a panel that leaves on one side gives its slot to one that enters on the other.

use super::cone::Cone;
use super::wear::{COUNTS_PER_UNIT, Wear};
use super::{VIEW, storage};
use crate::frame::FrameUniform;
use crate::gpu::{Binding, Buffer, Owner, Pass, Recording, shader, source, uniform};
use crate::media::detailed::Seen;
use crate::transport::detail::{self, Plan};
use crate::transport::{eye::Eye, shade};
use glam::{DVec2, DVec3, UVec2, Vec2, Vec3};
use std::f64::consts::{PI, TAU};
use std::sync::atomic::{AtomicU32, Ordering};

source!(LAYOUT = "ring_layout.wgsl", [detail::DETAIL], [RingUniform::wgsl, sizes]);
source!(LOOKUP = "ring_lookup.wgsl", [LAYOUT]);
source!(CHOOSE = "ring_choose.wgsl", [LAYOUT, VIEW, crate::media::detailed::LAYERS]);
source!(PAINT = "ring_paint.wgsl", [LAYOUT, detail::MARCH, shade::LOOKUP]);

const UNIFORM: Buffer = Buffer::of::<RingUniform>("ring", Owner::View);
/// A panel's side in texels.
const PANEL: u32 = 8;
/// Of `Panel` and of a texel, in `ring_layout.wgsl`.
const PANEL_BYTES: u32 = 32;
const TEXEL_BYTES: u32 = 16;
const MOST_PANELS: f64 = 40_000.0;
/// How far from the ring's equator the view may turn before the ring is tilted to follow it.
const MOST_TILT: f64 = 0.6;
/// Frames between a panel's turns, while the picture changes and while it settles.
const MOVING_TURNS: u32 = 16;
const SETTLING_TURNS: u32 = 4;
const FRAMES_TO_SETTLE: u32 = 8 * SETTLING_TURNS;
/// The most steps in each of the four parts of a texel's ray.
const STEPS: u32 = 24;
/// When every panel is chosen, a workgroup paints this many. Usually it has one or none.
const PANELS_PER_PAINTER: u32 = 8;

uniform! {
    RingUniform {
        /// Longitude is 0 along `ahead`, and grows toward `aside`.
        ahead: Vec3,
        texel_angle: f32,
        aside: Vec3,
        /// Nearer than this, sprites draw all layers but cirrus.
        far_m: f32,
        pole: Vec3,
        /// Tells this ring's panels from those that an earlier one left in memory.
        edition: u32,
        /// The longitude and latitude of the window's corner, and the name and slot of the panel there.
        corner: Vec2,
        first_panel: [u32; 2],
        first_slot: [u32; 2],
        panels: [u32; 2],
        /// See `Wear`.
        travel: u32,
        change: u32,
        frame: u32,
        /// Frames between a panel's turns, or 0 when it needs no more.
        turns: u32,
    }
}

fn sizes() -> String {
    shader::constants(&[("PANEL", PANEL), ("COUNTS_PER_UNIT", COUNTS_PER_UNIT)])
}

#[derive(Debug)]
pub struct Ring {
    /// At longitude 0, at a quarter turn, and at the pole.
    axes: [DVec3; 3],
    texel_angle: f64,
    /// The widest view that the window has room for.
    half_angle: f64,
    panels: UVec2,
    /// Whether the window goes all the way round.
    whole: bool,
    /// The view's, with its whole turns.
    longitude: f64,
    edition: u32,
    wear: Wear,
    frames: u32,
    still_frames: u32,
}

/// One frame's work on the ring.
#[derive(Debug, Clone)]
pub struct Painting {
    panels: UVec2,
}

/// The angle of a texel that matches a cloud pixel, as far as memory and single precision allow.
fn wanted_texel_angle(cone: &Cone) -> f64 {
    let window = (3.0 * cone.half_angle).min(TAU) * (2.2 * cone.half_angle).min(PI);
    cone.pixel_angle.max((window / MOST_PANELS).sqrt() / f64::from(PANEL)).clamp(2e-5, 0.04)
}

impl Ring {
    pub fn new(eye: &Eye, cone: &Cone) -> Self {
        static EDITIONS: AtomicU32 = AtomicU32::new(1);
        let around = (TAU / (wanted_texel_angle(cone) * f64::from(PANEL))).ceil();
        let panel_angle = TAU / around;
        let half_angle = 1.05 * cone.half_angle;
        let reach = half_angle + 2.0 * panel_angle;
        let whole = reach + MOST_TILT > 0.47 * PI;
        let span = DVec2::new(2.0 * (reach.sin() / MOST_TILT.cos()).min(1.0).asin(), 2.0 * reach) / panel_angle;
        let rows = span.y.ceil().min((around / 2.0).ceil() + 2.0);
        let up = eye.up.as_dvec3();
        let level = whole || cone.axis.dot(up).abs() < (0.9 * MOST_TILT).sin();
        let pole = if level { up } else { up.reject_from(cone.axis) };
        let pole = pole.try_normalize().unwrap_or_else(|| cone.axis.any_orthonormal_vector());
        let ahead = pole.any_orthonormal_vector();
        Self {
            axes: [ahead, pole.cross(ahead), pole],
            texel_angle: panel_angle / f64::from(PANEL),
            half_angle,
            panels: DVec2::new(if whole { around } else { span.x.ceil() }, rows).as_uvec2(),
            whole,
            longitude: 0.0,
            edition: EDITIONS.fetch_add(1, Ordering::Relaxed),
            wear: Wear::default(),
            frames: 0,
            still_frames: 0,
        }
    }

    fn suits(&self, cone: &Cone) -> bool {
        (0.75..1.25).contains(&(self.texel_angle / wanted_texel_angle(cone)))
            && cone.half_angle <= self.half_angle
            && (self.whole || cone.axis.dot(self.axes[2]).abs() <= MOST_TILT.sin())
    }

    pub fn plan(
        &mut self,
        recording: &mut Recording,
        frame: &FrameUniform,
        cone: &Cone,
        seen: &Seen,
        (far_m, still): (f32, bool),
    ) -> Painting {
        if !self.suits(cone) {
            *self = Self::new(&frame.eye, cone);
        }
        self.wear.advance(frame, seen, far_m);
        self.still_frames = if still && self.frames > 0 { self.still_frames.saturating_add(1) } else { 0 };
        self.frames = self.frames.wrapping_add(1);

        let [zero, quarter, pole] = self.axes;
        if !self.whole {
            let turned = cone.axis.dot(quarter).atan2(cone.axis.dot(zero)) - self.longitude;
            self.longitude += turned - TAU * (turned / TAU).round();
        }
        let panel_angle = self.texel_angle * f64::from(PANEL);
        let half_window = self.panels.as_dvec2() / 2.0;
        let highest = (0.5 * PI / panel_angle + 1.0 - half_window.y).max(0.0);
        let latitude = (cone.axis.dot(pole).clamp(-1.0, 1.0).asin() / panel_angle).clamp(-highest, highest);
        let first = (DVec2::new(self.longitude / panel_angle, latitude) - half_window).round();
        // Longitudes are measured from the window's middle, where single precision is enough for a telescope.
        let (sine, cosine) = ((first.x + half_window.x) * panel_angle).sin_cos();
        let uniform = RingUniform {
            ahead: (zero * cosine + quarter * sine).as_vec3(),
            texel_angle: self.texel_angle as f32,
            aside: (quarter * cosine - zero * sine).as_vec3(),
            far_m,
            pole: pole.as_vec3(),
            edition: self.edition,
            corner: (DVec2::new(-half_window.x, first.y) * panel_angle).as_vec2(),
            first_panel: first.as_i64vec2().as_uvec2().into(),
            first_slot: first.rem_euclid(self.panels.as_dvec2()).as_uvec2().into(),
            panels: self.panels.into(),
            travel: self.wear.travel,
            change: self.wear.change,
            frame: self.frames,
            turns: match self.still_frames {
                0 => MOVING_TURNS,
                1..=FRAMES_TO_SETTLE => SETTLING_TURNS,
                _ => 0,
            },
        };
        recording.upload(UNIFORM, &uniform);
        Painting { panels: self.panels }
    }

    pub fn is_settled(&self) -> bool {
        self.still_frames >= FRAMES_TO_SETTLE
    }
}

impl Painting {
    fn texels(panels: UVec2) -> Buffer {
        storage("impostors", "array<vec4u>", panels.element_product() * PANEL * PANEL * TEXEL_BYTES)
    }

    /// What `ring_lookup.wgsl` reads. Without a ring there must still be something to bind.
    pub fn bindings(painting: Option<&Self>) -> [Binding; 2] {
        let panels = painting.map_or(UVec2::ONE, |painting| painting.panels);
        [Binding::Uniform(UNIFORM), Binding::ReadBuffer(Self::texels(panels))]
    }

    pub fn record(&self, recording: &mut Recording, plan: &Plan, seen: &Seen) {
        let panels = storage("panels", "array<Panel>", self.panels.element_product() * PANEL_BYTES);
        let chosen = storage("chosen", "Chosen", 4 * (1 + self.panels.element_product()));
        recording.upload(chosen, &0_u32);
        let bindings = [&[Binding::Uniform(UNIFORM)][..], &[panels, chosen].map(Binding::WriteBuffer)].concat();
        let pass = plan.marching(Pass::new("cloud impostor choice", &CHOOSE, "main", &bindings), seen, 0);
        recording.dispatch(pass, ((self.panels + 7) / 8).extend(1).into());

        let bindings =
            [&bindings[..], &[Binding::WriteBuffer(Self::texels(self.panels)), Binding::Read(shade::SHADE)]].concat();
        let mut pass = plan.marching(Pass::new("cloud impostors", &PAINT, "main", &bindings), seen, STEPS);
        // Bodies are sprites at any distance.
        pass.constants.retain(|(name, _)| *name != "BODIES");
        recording
            .dispatch(pass.with("BODIES", false), [self.panels.element_product().div_ceil(PANELS_PER_PAINTER), 1, 1]);
    }
}
