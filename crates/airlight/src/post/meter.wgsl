// Measures the picture's brightness on a 64 x 36 lattice.
//
// A mean of logarithms lets dark ground burn out the sky, and a plain mean lets the sun darken everything. So this
// takes a mean of square roots, with highlights capped against the logarithmic mean.

const THREADS = 256u;
const EACH = 9u;
const DARKEST_NITS = 1e-6;

var<workgroup> sums: array<vec2f, THREADS>;

// The weighted mean of all threads' (weighted sum, weight).
fn mean_across(thread: u32, sum: vec2f) -> f32 {
    workgroupBarrier();
    sums[thread] = sum;
    for (var stride = THREADS / 4u; stride > 0u; stride /= 4u) {
        workgroupBarrier();
        if thread < stride {
            sums[thread] += sums[thread + stride] + sums[thread + 2u * stride] + sums[thread + 3u * stride];
        }
    }
    workgroupBarrier();
    return sums[0].x / max(sums[0].y, 1e-20);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    var samples: array<vec2f, EACH>;
    var sum = vec2f(0.0);
    for (var index = 0u; index < EACH; index++) {
        let cell = index * THREADS + thread;
        let place = (vec2f(vec2u(cell % 64u, cell / 64u)) + 0.5) / vec2f(64.0, 36.0);
        let texel = in_nits(source_texel(vec2u(place * vec2f(post.size)), 0u));
        let nits = luminance(texel.rgb);
        // Black is empty space, which says nothing of how bright the subject is. The middle counts a little more.
        let weight = f32(nits > DARKEST_NITS) * (1.0 - dot(place - 0.5, place - 0.5));
        samples[index] = vec2f(max(nits, DARKEST_NITS), weight);
        sum += vec2f(log2(samples[index].x), 1.0) * weight;
    }
    let cap = 32.0 * exp2(mean_across(thread, sum));
    sum = vec2f(0.0);
    for (var index = 0u; index < EACH; index++) {
        sum += vec2f(sqrt(min(samples[index].x, cap)), 1.0) * samples[index].y;
    }
    let root = mean_across(thread, sum);
    if thread == 0u {
        adapted = mix(adapted, log2(max(root * root, DARKEST_NITS)), post.adaptation);
    }
}
