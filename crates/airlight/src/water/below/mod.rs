//! What hosts' shaders need of the waves, in slices of the shadow volume's texture: their heights about the camera,
//! and the caustics that they cast.

use super::waves::HEIGHT;
use crate::frame::VIEW_FRAME;
use crate::gpu::{Binding, Buffer, Command, Owner, Pass, Recording, shader, source};
use crate::light::shadow::{self, FIELD};
use crate::local::LOCALS;

source!(NEARBY = "nearby.wgsl", [HEIGHT, GATHER]);
source!(GATHER = "gathered.wgsl", [CAUSTICS, super::ANY]);
source!(FOCUS = "focus.wgsl", [GATHER]);
source!(CAUSTICS = "caustics.wgsl", [super::DEPTH, super::FRESNEL], [sizes]);
source!(LIGHT = "light.wgsl", [CAUSTICS, crate::light::OVERCAST, super::ANY]);

/// The nested maps of heights. Each is [`MAP_GROWTH`] times as wide as the last.
pub const MAPS: u32 = 3;
pub const MAP_GROWTH: u32 = 5;
pub const FINEST_TEXEL_M: f64 = 0.25;
/// The maps, and then the caustics.
pub const SLICES: u32 = MAPS + 1;

const SIDE: u32 = FIELD.size[0];
/// The last row and column repeat the first, so that a clamping sampler can tile them.
const CAUSTIC_CELLS: u32 = SIDE - 1;
const GATHERED: Buffer = Buffer {
    name: "gathered_light",
    owner: Owner::View,
    wgsl_type: "array<atomic<u32>>",
    bytes: 16 * (CAUSTIC_CELLS * CAUSTIC_CELLS) as u64,
};

pub fn map_sizes() -> String {
    shader::constants(&[("WATER_SLICE", shadow::WATER_SLICE), ("WATER_MAPS", MAPS), ("WATER_MAP_GROWTH", MAP_GROWTH)])
}

fn sizes() -> String {
    shader::constants(&[("CAUSTIC_CELLS", CAUSTIC_CELLS)])
}

/// `waves` holds the bindings that `height.wgsl` reads. If another view has made the maps, only the heights about
/// this one's lens are wanted.
pub fn record(recording: &mut Recording, waves: &[Binding], has_caustics: bool, lens_only: bool) {
    let common = [&[Binding::Uniform(VIEW_FRAME), Binding::WriteBuffer(GATHERED)], waves].concat();
    let focuses = has_caustics && !lens_only;
    if focuses {
        recording.commands.push(Command::Clear { buffer: GATHERED, bytes: GATHERED.bytes });
        let unused = vec![Binding::ReadBuffer(LOCALS), Binding::Read(FIELD)];
        recording
            .dispatch(Pass { unused, ..Pass::new("water photons", &FOCUS, "main", &common) }, [SIDE / 8, SIDE / 8, 1]);
    }
    let bindings = [&common[..], &[Binding::WriteBuffer(LOCALS), Binding::Write(FIELD)]].concat();
    let pass = Pass { unused: vec![Binding::Read(FIELD)], ..Pass::new("water nearby", &NEARBY, "main", &bindings) };
    let groups = if lens_only { [2, 1, 1] } else { [SIDE / 8, SIDE / 8 + 1, MAPS + u32::from(focuses)] };
    recording.dispatch(pass.with("LENS_ONLY", lens_only), groups);
}
