// A probe map is a panorama whose rows crowd toward the horizon. Its first and last columns repeat, so a clamping
// sampler filters across the seam.

fn probe_axes() -> mat3x3f {
    return mat3x3f(frame.eye.north, cross(frame.eye.north, frame.eye.up), frame.eye.up);
}

fn probe_direction(texel: vec2u, height: u32) -> vec3f {
    let place = 2.0 * vec2f(texel) / vec2f(vec2u(2u * height, height) - 1u) - 1.0;
    let elevation = 0.5 * PI * place.y * abs(place.y);
    return probe_axes() * vec3f(vec2f(cos(PI * place.x), sin(PI * place.x)) * cos(elevation), sin(elevation));
}

fn probe_texel(direction: vec3f, height: u32) -> vec2f {
    let local = direction * probe_axes();
    let elevation = asin(clamp(local.z, -1.0, 1.0)) * 2.0 / PI;
    let place = 0.5 + 0.5 * vec2f(atan2(local.y, local.x + 1e-9) / PI, sign(elevation) * sqrt(abs(elevation)));
    return vec2f(node_texel(place.x, 2u * height), node_texel(place.y, height));
}

// Where the map for a roughness of `level / ROUGH_LEVELS` starts.
fn rough_corner(level: u32) -> vec2u {
    return vec2u((level - 1u) * 2u * ROUGH_HEIGHT, SHARP_HEIGHT);
}
