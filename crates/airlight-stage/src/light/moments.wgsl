// Blurs a cascade into moments, at half its size.
//
// A texel holds the bits of the casters' mean depth, and as two half floats their standard deviation in texels and
// the share that they cover. A raw second moment would lose that deviation to rounding, and counting empty texels as
// far casters would wear thin shadows away.

@group(0) @binding(0) var depths: texture_depth_2d;
@group(0) @binding(1) var<uniform> texels_per_depth: vec4f;
@group(0) @binding(2) var moments: texture_storage_2d<rg32uint, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(moments)) {
        return;
    }
    let last = vec2i(textureDimensions(depths)) - 1;
    var cover = 0.0;
    var mean = 0.0;
    var squares = 0.0;
    for (var tap = 0; tap < 16; tap++) {
        let step = vec2i(tap & 3, tap >> 2u) - 1;
        let depth = textureLoad(depths, clamp(2 * vec2i(id.xy) + step, vec2i(0), last), 0);
        let weights = 0.5 - 0.25 * abs(vec2f(step) - 0.5);
        if depth > 0.0 {
            let weight = weights.x * weights.y;
            let surprise = depth - mean;
            cover += weight;
            mean += surprise * (weight / cover);
            squares += weight * surprise * (depth - mean);
        }
    }
    let spread = sqrt(max(squares, 0.0) / max(cover, 1e-6)) * texels_per_depth.x;
    textureStore(moments, id.xy, vec4u(bitcast<u32>(mean), pack2x16float(vec2f(min(spread, 65504.0), cover)), 0u, 0u));
}
