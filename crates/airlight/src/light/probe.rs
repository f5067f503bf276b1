//! The sky as seen from the camera, sharp and blurred, for the host's reflections.

use crate::frame::VIEW_FRAME;
use crate::gpu::{Binding, Dimension, Owner, Pass, Recording, Texture, shader, source};
use crate::transport::{self, grid::GRID};

source!(MAP = "probe_map.wgsl", [shader::MATH, crate::frame::FRAME], [sizes]);
source!(CAPTURE = "probe_capture.wgsl", [MAP, transport::SMOOTH]);
source!(FILTER = "probe_filter.wgsl", [MAP]);
source!(LOOKUP = "probe_lookup.wgsl", [MAP]);

/// Each map is twice as wide as this height.
const SHARP_HEIGHT: u32 = 128;
const ROUGH_HEIGHT: u32 = 24;
const ROUGH_LEVELS: u32 = 4;

const SHARP: Texture = Texture {
    name: "sharp_sky",
    owner: Owner::View,
    dimension: Dimension::D2,
    size: [2 * SHARP_HEIGHT, SHARP_HEIGHT, 1],
};
/// The sharp map, with the rough ones in a row below it.
pub const PROBE: Texture = Texture { name: "probe", size: [2 * SHARP_HEIGHT, SHARP_HEIGHT + ROUGH_HEIGHT, 1], ..SHARP };

fn sizes() -> String {
    shader::constants(&[("SHARP_HEIGHT", SHARP_HEIGHT), ("ROUGH_HEIGHT", ROUGH_HEIGHT), ("ROUGH_LEVELS", ROUGH_LEVELS)])
}

pub fn record(recording: &mut Recording) {
    let common = [Binding::Uniform(VIEW_FRAME), Binding::Sampler, Binding::Write(PROBE)];
    let bindings = [&common[..], &[Binding::Read(GRID), Binding::Write(SHARP)]].concat();
    recording
        .dispatch(Pass::new("probe capture", &CAPTURE, "main", &bindings), [SHARP_HEIGHT / 4, SHARP_HEIGHT / 8, 1]);
    let bindings = [&common[..], &[Binding::Read(SHARP)]].concat();
    recording.dispatch(
        Pass::new("probe filter", &FILTER, "main", &bindings),
        [ROUGH_HEIGHT / 2, ROUGH_HEIGHT, ROUGH_LEVELS],
    );
}
