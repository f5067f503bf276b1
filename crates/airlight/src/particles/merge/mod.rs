//! For a colour that cannot be blended into. Particles are drawn into a layer of the library's, and the colour goes
//! out to a buffer and comes back with them, since WebGPU cannot read and write it in one pass.

use crate::gpu::{
    Binding, Buffer, Dimension, Format, HostImage, Owner, Pass, Recording, Role, Texture, shader, source, uniform,
};

source!(OVER = "over.wgsl", [], [Band::wgsl]);
source!(STORE = "store.wgsl", [], [Band::wgsl]);
source!(DRAW = "draw.wgsl", [shader::FULL_SCREEN], [Band::wgsl]);

const BAND: Buffer = Buffer::of::<Band>("band", Owner::View);
/// The buffer holds at most this many at a time.
const BAND_PIXELS: u32 = 1 << 19;

uniform! {
    Band {
        /// In the host's texture.
        origin: [u32; 2],
        size: [u32; 2],
        /// In the layer.
        first_row: u32,
        coverage: u32,
        unused: [u32; 2],
    }
}

pub fn layer(color: &HostImage) -> Texture {
    let [width, height] = color.size;
    Texture { format: Format::Drawn, ..Texture::new("particle_layer", Owner::View, Dimension::D2, [width, height, 1]) }
}

pub fn record(recording: &mut Recording, color: &HostImage, coverage: bool) {
    let ([left, top], [width, height]) = (color.origin, color.size);
    let rows = (BAND_PIXELS / width).clamp(1, height);
    let bytes = 16 * u64::from(width * rows);
    let merged = Buffer { name: "merged", owner: Owner::View, wgsl_type: "array<vec4f>", bytes };
    for first_row in (0..height).step_by(rows as usize) {
        let (origin, size) = ([left, top + first_row], [width, rows.min(height - first_row)]);
        recording.upload(BAND, &Band { origin, size, first_row, coverage: coverage.into(), unused: [0; 2] });
        let inputs = [Binding::Read(layer(color)), color.read_as(Role::Color)];
        let bindings = [&[Binding::Uniform(BAND), Binding::WriteBuffer(merged)], &inputs[..]].concat();
        let over = Pass::new("particle merge", &OVER, "main", &bindings);
        recording.dispatch(over, [width.div_ceil(16), size[1].div_ceil(8), 1]);
        let back = Pass::new("particle merge", &DRAW, "draw", &[Binding::Uniform(BAND), Binding::ReadBuffer(merged)]);
        recording.fill(&HostImage { origin, size, ..*color }, &STORE, back);
    }
}
