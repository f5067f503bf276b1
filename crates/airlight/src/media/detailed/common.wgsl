// What layers and bodies share.

fn to_noise_axes(offset_m: vec3f) -> vec3f {
    return mat3x3f(media.noise_axes[0].xyz, media.noise_axes[1].xyz, media.noise_axes[2].xyz) * offset_m;
}

// In standard deviations: r is cells, g billows, b smaller billows and a smooth. `anchor` holds the coordinates of
// the origin of `turned_m`, and the tiles per metre.
fn noise_at(anchor: vec4f, turned_m: vec3f) -> vec4f {
    return textureSampleLevel(noise, tiling, anchor.xyz + turned_m * anchor.w, 0.0) * 6.0 - 3.0;
}

// Log-normal, with a mean of 1. Wisps smaller than `blur_m` average out, and would only flicker.
fn wisps_share(shaping: Shaping, offset_m: vec3f, blur_m: f32) -> f32 {
    if shaping.noise == 0.0 {
        return 1.0;
    }
    let across = 4.0 * blur_m * shaping.wisps.w;
    let spread = 1.2 * shaping.noise * inverseSqrt(1.0 + across * across);
    return exp(spread * (dot(noise_at(shaping.wisps, to_noise_axes(offset_m)).ga, vec2f(0.4, 0.9165)) - 0.5 * spread));
}

// One grid of a stack, at a place from 0 to 1.
fn stacked_value(stack: texture_3d<f32>, first_slice: f32, size: vec3f, place: vec3f) -> f32 {
    let texel = clamp(place * size, vec3f(0.5), size - 0.5) + vec3f(0.0, 0.0, first_slice);
    return textureSampleLevel(stack, clamped, texel / vec3f(textureDimensions(stack)), 0.0).r;
}

// The light that a medium takes out of a beam for good, as a share of its extinction.
fn transport_share(optics: Optics) -> vec3f {
    return 1.0 - optics.peak - (optics.albedo - optics.peak) * optics.reduced_g;
}
