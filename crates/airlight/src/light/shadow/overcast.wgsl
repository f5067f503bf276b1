// What the layers let through on average over a few kilometres: the soft light below them.
//
// Each ray of the widest cascade is taken as a slab in Eddington's approximation.

const TAPS = 5u;

var<workgroup> sums: array<array<vec4f, 16>, TAPS>;

// Each thread sums one row of a texel's taps.
@compute @workgroup_size(4, 4, TAPS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let rise = inverseSqrt(1.0 + frame.shadows.run * frame.shadows.run);
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < TAPS; tap++) {
        let offset = vec2f(vec2u(tap, id.z)) - f32(TAPS / 2u);
        let place = vec2f(id.xy) / f32(OVERCAST_TEXELS - 1u) + offset * 2.0 / f32(CASCADE_TEXELS);
        let texel = vec2i(saturate(place) * f32(CASCADE_TEXELS - 1u));
        let slant = unpacked_depth(textureLoad(base_shadow, texel, 0).b);
        let reduced = exp(-slant * frame.shadows.diffusivity * (2.0 - frame.shadows.diffusivity));
        let resistance = 4.0 + 3.0 * slant * rise * frame.shadows.diffusivity;
        let sunlight = (2.0 + 3.0 * rise + (2.0 - 3.0 * rise) * reduced) / resistance;
        sum += vec4f(exp(-slant), sunlight, 4.0 / resistance, 1.0) * exp(-0.2 * dot(offset, offset));
    }
    sums[id.z][thread % 16u] = sum;
    workgroupBarrier();
    if id.z > 0u {
        return;
    }
    for (var row = 1u; row < TAPS; row++) {
        sum += sums[row][thread];
    }
    let mean = sum.xyz / sum.w;
    // Light goes back and forth between ground and cloud base.
    let bounces = 1.0 / (1.0 - luminance(frame.medium.ground_albedo) * f32(frame.medium.planet) * (1.0 - mean.z) * 0.99);
    textureStore(field_out, vec3u(id.xy, OVERCAST_SLICE), vec4f(mean.x, max(mean.y * bounces - mean.x, 0.0), mean.z * bounces, 0.0));
}
