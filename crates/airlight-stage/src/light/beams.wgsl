// glTF's directional lights. See beams.rs.

struct Beams {
    toward: array<vec4f, 16>,
    // Pre-exposed.
    irradiance: array<vec4f, 16>,
    count: u32,
}

@group(2) @binding(10) var<uniform> beams: Beams;

fn beam_count() -> u32 {
    return beams.count;
}

// The way toward it, and its irradiance.
fn beam(index: u32) -> mat2x3f {
    return mat2x3f(beams.toward[index].xyz, beams.irradiance[index].rgb);
}
