// Reads the sky probe.

fn probe_level(direction: vec3f, level: u32) -> vec3f {
    var texel = probe_texel(direction, select(ROUGH_HEIGHT, SHARP_HEIGHT, level == 0u));
    if level > 0u {
        texel += vec2f(rough_corner(level));
    }
    return textureSampleLevel(probe, clamped, texel / vec2f(textureDimensions(probe)), 0.0).rgb;
}

fn probe_radiance(direction: vec3f, roughness: f32) -> vec3f {
    let place = saturate(roughness) * f32(ROUGH_LEVELS);
    let level = min(u32(place), ROUGH_LEVELS - 1u);
    return mix(probe_level(direction, level), probe_level(direction, level + 1u), place - f32(level));
}
