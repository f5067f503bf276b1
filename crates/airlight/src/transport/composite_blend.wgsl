// The composite in place. Coloured transmittance takes two draws, one that multiplies and one that adds. A third
// writes the sky, so that it does not matter what the host cleared to.

const REPLACE = 0u;
const MULTIPLY = 1u;

fn blend_stage(position: vec2f, index: u32) -> vec4f {
    let pixel = vec2u(position) - inputs.target_origin;
    let sight = sight_at_pixel(vec2f(pixel) + 0.5);
    let surface = surface_at(sight, pixel, index);
    let keep = inputs.background != BACKGROUND_SKY;
    if (surface.background && !keep) != (STAGE == REPLACE) {
        discard;
    }
    let transport = pixel_transport(sight, surface, keep);
    if STAGE == MULTIPLY {
        return vec4f(transport.transmittance, 1.0);
    }
    // Leave room for the brightest colour that the target may already hold.
    let room = select(vec3f(1.0), 1.0 - transport.transmittance, STAGE != REPLACE && inputs.largest > 1.0);
    return vec4f(min(transport.light, inputs.largest * room), 1.0);
}

@fragment
fn blend(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return blend_stage(position.xy, 0u);
}

@fragment
fn blend_sample(@builtin(position) position: vec4f, @builtin(sample_index) index: u32) -> @location(0) vec4f {
    return blend_stage(position.xy, index);
}
