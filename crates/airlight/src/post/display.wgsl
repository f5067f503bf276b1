// From radiance to the target's values.

const MIDDLE_GREY = 0.18;
// Rods respond most to blue-green light, and their signal is seen as a greyish blue.
const ROD_RESPONSE = vec3f(0.06, 0.55, 0.39);
const ROD_COLOR = vec3f(0.62, 1.0, 1.9);

// From cd/m² to exposed values.
fn exposure() -> f32 {
    if post.automatic == 0u {
        return post.gain;
    }
    // The eye never adapts fully: below about 100 cd/m² a scene looks dimmer, by up to three stops under starlight.
    let dimming = clamp((6.6 - adapted) / 6.5, 0.0, 3.0);
    return post.gain * MIDDLE_GREY * exp2(0.4 - adapted - dimming);
}

fn displayed(nits: vec3f) -> vec3f {
    let rods = post.night_vision * (1.0 - smoothstep(-7.0, 1.0, log2(max(luminance(nits), 1e-9))));
    var color = mix(nits, dot(nits, ROD_RESPONSE) * ROD_COLOR, rods) * exposure();
    if post.contrast != 1.0 {
        color = MIDDLE_GREY * pow(clamp(color / MIDDLE_GREY, vec3f(1e-9), vec3f(1e6)), vec3f(post.contrast));
    }
    if post.agx != 0u {
        color = agx_tone_map(color);
    }
    return saturate(mix(vec3f(luminance(color)), color, post.saturation));
}

fn srgb_from_linear(color: vec3f) -> vec3f {
    return select(1.055 * pow(max(color, vec3f(1e-4)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color < vec3f(0.0031308));
}

fn linear_from_srgb(code: vec3f) -> vec3f {
    return select(pow((code + 0.055) / 1.055, vec3f(2.4)), code / 12.92, code < vec3f(0.04045));
}

// Noise of just under one step makes the rounded value right on average, and leaves exact codes as they are.
fn dithered(code: vec3f, pixel: vec2u) -> vec3f {
    // Roberts' R2 sequence, in fixed point, spreads it evenly like blue noise; a little white noise hides its lattice.
    let even = f32((pixel.x * 3242174889u + pixel.y * 2447445414u) >> 8u) / 16777216.0;
    let noise = fract(even + 0.15 * random3(vec3u(pixel, 0u)));
    // Rounding here keeps a driver's approximate sRGB encoding from biasing the result.
    return saturate(round(code / post.dither + (noise - 0.5) * 0.96) * post.dither);
}

// Samples are averaged after tone mapping, which keeps edges against a bright sky smooth.
fn display_pixel(pixel: vec2u) -> vec4f {
    var sum = vec4f(0.0);
    for (var index = 0u; index < SAMPLES; index++) {
        let source = source_sample(pixel, index);
        sum += vec4f(displayed(source.rgb), source.a) / f32(SAMPLES);
    }
    if post.encode == 0u && post.dither == 0.0 {
        return sum;
    }
    var code = srgb_from_linear(sum.rgb);
    if post.dither > 0.0 {
        code = dithered(code, pixel);
    }
    return vec4f(select(linear_from_srgb(code), code, post.encode != 0u), sum.a);
}
