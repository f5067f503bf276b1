//! The sky as seen from the camera, sharp and blurred, for the host's reflections.

use crate::frame::VIEW_FRAME;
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
