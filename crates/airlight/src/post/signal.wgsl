// From the display's linear light to the target's values.

// In the order of `Signal`.
const SC_RGB = 1u;
const PQ = 2u;
const ANAGLYPH = 3u;
const RADIANCE = 4u;

const SC_RGB_NITS = 80.0;
// The rows of ITU-R BT.2087's matrix.
const REC_2020_ROWS = mat3x3f(0.627404, 0.329283, 0.043313, 0.069097, 0.919540, 0.011363, 0.016391, 0.088013, 0.895596);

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
    return saturate(round(code / post.step + (noise - 0.5) * post.dither) * post.step);
}

// SMPTE ST 2084.
fn pq_from_nits(nits: vec3f) -> vec3f {
    let powered = pow(max(nits / 10000.0, vec3f(1e-30)), vec3f(2610.0 / 16384.0));
    return pow((107.0 + 2413.0 * powered) / (128.0 + 2392.0 * powered), vec3f(2523.0 / 32.0));
}

// Eric Dubois's least-squares rows for red and cyan glasses (2009).
fn anaglyph_of(left: vec3f, right: vec3f) -> vec3f {
    let seen_left = left * mat3x3f(0.437, 0.449, 0.164, -0.062, -0.062, -0.024, -0.048, -0.050, -0.017);
    return saturate(seen_left + right * mat3x3f(-0.011, -0.032, -0.007, 0.377, 0.761, 0.009, -0.026, -0.093, 1.234));
}

fn encoded(color: vec3f, pixel: vec2u) -> vec3f {
    if SIGNAL == SC_RGB {
        return color * (post.white_nits / SC_RGB_NITS);
    }
    if SIGNAL != PQ && post.step == 0.0 {
        return color;
    }
    var code = select(srgb_from_linear(color), pq_from_nits(color * post.white_nits * REC_2020_ROWS), SIGNAL == PQ);
    if post.step > 0.0 {
        code = dithered(code, pixel);
    }
    if SIGNAL == PQ || post.encode != 0u {
        return code;
    }
    return linear_from_srgb(code);
}
