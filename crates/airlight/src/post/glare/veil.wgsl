// Makes the coarsest level, and spreads it over the whole picture as the cube of the distance. Without this tail the glow of
// something as bright as the sun would end at a rim.
//
// Each pair of texels trades the same share both ways, which keeps the sum and leaves a flat colour flat.

const THREADS = 256u;

var<workgroup> gains: array<vec4f, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) texel: vec3u, @builtin(local_invocation_index) thread: u32) {
    let size = textureDimensions(coarser_out);
    let own = shrunk(texel.xy, 2u);
    var gain = vec4f(0.0);
    for (var at = thread; at < size.x * size.y; at += THREADS) {
        let other = vec2u(at % size.x, at / size.x);
        let apart = vec2f(other) - vec2f(texel.xy);
        let nearness = inverseSqrt(1.0 + dot(apart, apart));
        gain += (shrunk(other, 2u) - own) * (nearness * nearness * nearness / (2.0 * PI));
    }
    for (var stride = THREADS / 4u; stride > 0u; stride /= 4u) {
        gains[thread] = gain;
        workgroupBarrier();
        if thread < stride {
            gain += gains[thread + stride] + gains[thread + 2u * stride] + gains[thread + 3u * stride];
        }
        workgroupBarrier();
    }
    if thread == 0u {
        textureStore(coarser_out, texel.xy, own + gain);
    }
}
