// The composite for a target other than the host's colour.

fn composite_sample(pixel: vec2u, index: u32) -> vec4f {
    let sight = sight_at_pixel(vec2f(pixel) + 0.5);
    let surface = surface_at(sight, pixel, index);
    var color = made_finite(load_color(inputs.color_origin + pixel, index));
    let keep = inputs.background != BACKGROUND_SKY;
    // Colour that covers part of a background pixel is geometry of unknown depth, which is fogged like a kept sky.
    let kept = keep || inputs.coverage != 0u;
    var transport = pixel_transport(sight, surface, kept);
    if surface.background && !kept {
        color = vec4f(0.0, 0.0, 0.0, color.a);
    }
    if inputs.coverage != 0u && color.a < 1.0 {
        let covered = saturate(color.a);
        let behind = pixel_transport(sight, Surface(0.0, 0.0, true), keep);
        let opaque_sky = !keep && frame.medium.planet != 0u;
        transport.light = mix(behind.light, transport.light, covered);
        color.a = mix(select(1.0 - luminance(behind.transmittance), 1.0, opaque_sky), 1.0, covered);
    }
    let result = output_of(transport, color.rgb);
    return vec4f(clamp(result, vec3f(-inputs.largest), vec3f(inputs.largest)), color.a);
}

// A multisampled picture is fogged sample by sample, and then resolved.
fn composite_pixel(pixel: vec2u) -> vec4f {
    var sum = vec4f(0.0);
    for (var index = 0u; index < SAMPLES; index++) {
        sum += composite_sample(pixel, index) / f32(SAMPLES);
    }
    return sum;
}
