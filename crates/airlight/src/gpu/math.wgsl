const PI = 3.14159265358979;
const HALF_MAX = 65504.0;
// Further than anything.
const NEVER = 1e20;

// The mean of exp(-x s) for s from 0 to 1, without the cancellation near x = 0.
fn decay_mean(x: f32) -> f32 {
    return select((1.0 - exp(-x)) / max(x, 0.03), 1.0 - x * (0.5 - x / 6.0), x < 0.03);
}

fn decay_mean3(x: vec3f) -> vec3f {
    return select((1.0 - exp(-x)) / max(x, vec3f(0.03)), 1.0 - x * (0.5 - x / 6.0), x < vec3f(0.03));
}

// The sine that goes with a cosine, or the reverse.
fn complement(x: f32) -> f32 {
    return sqrt(max(1.0 - x * x, 0.0));
}

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// Tests the bits, since compilers may assume that floats are never NaN.
fn is_finite(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7f800000u) != 0x7f800000u;
}

// NaN becomes 0, and infinities the largest half float of their sign.
fn made_finite(x: vec4f) -> vec4f {
    let bits = bitcast<vec4u>(x);
    let size = bits & vec4u(0x7fffffffu);
    let largest = bitcast<vec4f>((bits & vec4u(0x80000000u)) | vec4u(0x477fe000u));
    return select(select(x, largest, size == vec4u(0x7f800000u)), vec4f(0.0), size > vec4u(0x7f800000u));
}

// The texel coordinate at `share` of the way from the first to the last of `count` nodes. The inset keeps rounding
// from mixing in a neighbouring region of an atlas.
fn node_texel(share: f32, count: u32) -> f32 {
    return 0.5 + clamp(share * f32(count - 1u), 0.001, f32(count - 1u) - 0.001);
}

// Two unit vectors at right angles to each other and to `axis`, which is the third column (Duff et al. 2017).
fn basis_around(axis: vec3f) -> mat3x3f {
    let side = select(-1.0, 1.0, axis.z >= 0.0);
    let a = -1.0 / (side + axis.z);
    let b = axis.x * axis.y * a;
    return mat3x3f(
        vec3f(1.0 + side * axis.x * axis.x * a, side * b, -side * axis.x),
        vec3f(b, side + axis.y * axis.y * a, -axis.y),
        axis,
    );
}
