// Sums the levels into one glow.

// A cubic B-spline from four filtered taps (Sigg and Hadwiger 2005). A linear filter would show the texels as diamonds.
fn smoothed(level: texture_2d<f32>, place: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(level));
    let past = fract(place * size - 0.5);
    let short = 1.0 - past;
    let first = short * short * short / 6.0;
    let last = past * past * past / 6.0;
    let before = first + 2.0 / 3.0 - past * past + 3.0 * last;
    let places = place.xyxy + vec4f(-past - first / before, short + last / (1.0 - before)) / size.xyxy;
    let upper = mix(textureSampleLevel(level, clamped, places.zy, 0.0), textureSampleLevel(level, clamped, places.xy, 0.0), before.x);
    let lower = mix(textureSampleLevel(level, clamped, places.zw, 0.0), textureSampleLevel(level, clamped, places.xw, 0.0), before.x);
    return mix(lower, upper, before.y);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(glow_out));
    if any(place > vec2f(1.0)) {
        return;
    }
    // The veil stands for all wider levels.
    let weights = pow(vec4f(post.bloom_growth), vec4f(1.0, 2.0, 3.0, 4.0)) * vec4f(1.0, 1.0, 1.0, 2.5);
    let wider = mat4x4f(smoothed(glow2, place), smoothed(glow3, place), smoothed(glow4, place), smoothed(veil, place));
    textureStore(glow_out, id.xy, (smoothed(glow1, place) + wider * weights) / (1.0 + dot(weights, vec4f(1.0))));
}
