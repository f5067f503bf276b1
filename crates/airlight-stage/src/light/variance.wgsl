// Variance shadow maps (Donnelly and Lauritzen 2006). See moments.wgsl.

@group(2) @binding(15) var moment_maps: texture_2d_array<u32>;

const FILTER_REACH_TEXELS = 1.5;
// Chebyshev's bound is cut off below this, which keeps most light from bleeding between overlapping casters.
const BLEEDING = 0.35;

fn filtered_light(index: u32, uv: vec2f, nearness: f32) -> f32 {
    let cascade = cascades.list[index];
    let place = uv * 0.5 * cascade.texels - 0.5;
    let last = vec2i(textureDimensions(moment_maps)) - 1;
    // The casters' share, and their first two moments, measured in texels from the receiver.
    var sums = vec3f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let step = vec2i(corner & 1, corner >> 1u);
        let texel = textureLoad(moment_maps, clamp(vec2i(floor(place)) + step, vec2i(0), last), index, 0);
        let shares = mix(1.0 - fract(place), fract(place), vec2f(step));
        let spread_and_cover = unpack2x16float(texel.y);
        let ahead = (bitcast<f32>(texel.x) - nearness) * cascade.span_m / cascade.texel_m;
        let second = ahead * ahead + spread_and_cover.x * spread_and_cover.x;
        sums += shares.x * shares.y * spread_and_cover.y * vec3f(1.0, ahead, second);
    }
    if sums.y <= 0.0 {
        return 1.0;
    }
    let mean = sums.y / sums.x;
    let variance = max(sums.z / sums.x - mean * mean, 0.25);
    let bound = variance / (variance + mean * mean);
    return 1.0 - sums.x * (1.0 - saturate((bound - BLEEDING) / (1.0 - BLEEDING)));
}
