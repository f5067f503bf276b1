//! The sky as seen from the camera, sharp and blurred, for the host's reflections.

use crate::frame::{FrameUniform, VIEW_FRAME};
use crate::gpu::{Binding, Dimension, Owner, Pass, Recording, Texture, shader, source};
use crate::media::detailed::Seen;
use crate::transport::{self, detail, grid::GRID, shade};

source!(MAP = "probe_map.wgsl", [shader::MATH, crate::frame::FRAME], [sizes]);
source!(STORE = "probe_store.wgsl", [MAP, transport::SMOOTH]);
source!(CAPTURE = "probe_capture.wgsl", [STORE]);
source!(CLOUDY = "probe_cloudy.wgsl", [STORE, detail::MARCH, shade::MODEL]);
source!(FILTER = "probe_filter.wgsl", [MAP]);
source!(LOOKUP = "probe_lookup.wgsl", [MAP]);

/// Each map is twice as wide as this height.
const SHARP_HEIGHT: u32 = 128;
const ROUGH_HEIGHT: u32 = 24;
const ROUGH_LEVELS: u32 = 4;

const SHARP: Texture = Texture::new("sharp_sky", Owner::View, Dimension::D2, [2 * SHARP_HEIGHT, SHARP_HEIGHT, 1]);
/// The sharp map, with the rough ones in a row below it.
pub const PROBE: Texture =
    Texture::new("probe", Owner::View, Dimension::D2, [2 * SHARP_HEIGHT, SHARP_HEIGHT + ROUGH_HEIGHT, 1]);

fn sizes() -> String {
    shader::constants(&[("SHARP_HEIGHT", SHARP_HEIGHT), ("ROUGH_HEIGHT", ROUGH_HEIGHT), ("ROUGH_LEVELS", ROUGH_LEVELS)])
}

/// While light and clouds change slowly, a probe that must be marched serves this many frames.
const FRAMES_KEPT: u32 = 4;

/// What a view's probe was made from.
#[derive(Debug, Default)]
pub struct Freshness {
    /// The world's edition, and the frame without what the probe does not depend on.
    made_from: Option<(u64, FrameUniform)>,
    /// Frames since then, and the greatest change that the clouds have been through.
    age: u32,
    relit: detail::Change,
    /// Whether this frame wanted a newer one than it got.
    pub is_behind: bool,
}

impl Freshness {
    /// For every frame, whether or not it wants the probe.
    pub fn advance(&mut self, relit: detail::Change) {
        (self.age, self.relit) = (self.age.saturating_add(1), self.relit.max(relit));
        self.is_behind = false;
    }

    /// Whether to make it now. It `may_lag` while the light in clouds goes on changing slowly.
    pub fn renews(&mut self, now: (u64, FrameUniform), may_lag: bool) -> bool {
        let is_near = |(_, then): &(u64, FrameUniform)| {
            let lights = then.lights.0.iter().zip(&now.1.lights.0).all(|(then, now)| {
                let brightness = 0.01 * now.irradiance.max_element();
                then.direction.abs_diff_eq(now.direction, 0.003)
                    && then.irradiance.abs_diff_eq(now.irradiance, brightness)
            });
            let height_m = now.1.eye.height_m;
            lights && then.medium == now.1.medium && (then.eye.height_m - height_m).abs() < 1.0 + 0.02 * height_m.abs()
        };
        let lags = may_lag && self.age < FRAMES_KEPT && self.relit <= detail::Change::Gradual;
        let is_same = self.relit == detail::Change::None && self.made_from == Some(now);
        let renews = !(is_same || (lags && self.made_from.as_ref().is_some_and(is_near)));
        self.is_behind = !is_same;
        if renews {
            *self = Self { made_from: Some(now), ..Self::default() };
        }
        renews
    }
}

pub fn record(recording: &mut Recording, clouds: Option<(&detail::Plan, &Seen)>) {
    let common = [Binding::Uniform(VIEW_FRAME), Binding::Sampler, Binding::Write(PROBE)];
    let capture = match clouds {
        Some((plan, seen)) => {
            let pass = Pass::new("cloud probe", &CLOUDY, "main", &[Binding::Write(PROBE), Binding::Write(SHARP)]);
            plan.marching(pass, seen, plan.effort.steps / 2)
        }
        None => Pass::new(
            "probe capture",
            &CAPTURE,
            "main",
            &[&common[..], &[Binding::Read(GRID), Binding::Write(SHARP)]].concat(),
        ),
    };
    recording.dispatch(capture, [SHARP_HEIGHT / 4, SHARP_HEIGHT / 8, 1]);
    let bindings = [&common[..], &[Binding::Read(SHARP)]].concat();
    recording.dispatch(
        Pass::new("probe filter", &FILTER, "main", &bindings),
        [ROUGH_HEIGHT / 2, ROUGH_HEIGHT, ROUGH_LEVELS],
    );
}
