// A point that the weather may settle on, and the material that it leaves there. Directions are in the host's axes.

struct Lodging {
    offset_m: vec3f,
    // In the patterns, which may move with an object.
    place_m: vec3f,
    from_place: mat3x3f,
    // Without bumps.
    plain_normal: vec3f,
    // What was up when the weather settled.
    up: vec3f,
    // Of the material's relief: -0.5 in its joints and 0.5 on its tops.
    relief: f32,
    view: vec3f,
    // Between the long and the short side of the pixel on the surface.
    pixel_m: f32,
    // From 0 to 1: how much of what falls gets here, and of the open air.
    exposure: f32,
    airing: f32,
}

struct Coat {
    color: vec3f,
    metallic: f32,
    normal: vec3f,
    roughness: f32,
    // The shares of the surface that are hidden by the layer, and that sparkle.
    hidden: f32,
    crystals: f32,
}

// The two last values of a `Lodging`.
fn exposure_at(offset_m: vec3f, normal: vec3f) -> vec2f {
    if water_depth_m(offset_m) > 0.0 || (frame.local.excluding_particles != 0u && is_excluded(frame.local.excluding_particles, offset_m)) {
        return vec2f(0.0);
    }
    return weather_openness(offset_m, normal);
}

// `slope` is the gradient of a height above the surface.
fn tilted(normal: vec3f, slope: vec3f) -> vec3f {
    return normalize(normal - (slope - normal * dot(slope, normal)));
}

fn covered(coat: Coat, color: vec3f, roughness: f32, share: f32) -> Coat {
    return Coat(mix(coat.color, color, share), coat.metallic * (1.0 - share), coat.normal, mix(coat.roughness, roughness, share), mix(coat.hidden, 1.0, share), coat.crystals);
}
