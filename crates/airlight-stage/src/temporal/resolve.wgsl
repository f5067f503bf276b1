// Temporal anti-aliasing: blends a jittered frame into its history, which follows the motion vectors and is clipped
// to the colours around each pixel (after Karis 2014 and Salvi 2016).

struct Blend {
    // This frame's share.
    weight: f32,
    // From the last frame's pre-exposure to this one's.
    history_gain: f32,
}

@group(0) @binding(0) var<uniform> blend: Blend;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var depths: texture_2d<f32>;
@group(0) @binding(3) var motions: texture_2d<f32>;
@group(0) @binding(4) var history: texture_2d<f32>;
@group(0) @binding(5) var smoothly: sampler;
@group(0) @binding(6) var next_history: texture_storage_2d<rgba16float, write>;
@group(0) @binding(7) var result: HdrTarget;

const LARGEST_HALF = 65504.0;
// How many standard deviations history may stray, at rest and in motion.
const LEEWAY = vec2f(2.5, 1.1);
// History blurs each time that it is read between its pixels, so the present then counts for at least this.
const MOVING_WEIGHT = 0.2;

// YCoCg of a colour that is compressed toward 1, so that one glint does not outweigh its neighbours.
fn encoded(radiance: vec3f) -> vec3f {
    let color = clamp(radiance, vec3f(0.0), vec3f(LARGEST_HALF));
    let compressed = color / (1.0 + max(color.r, max(color.g, color.b)));
    return compressed * mat3x3f(0.25, 0.5, 0.25, 0.5, 0.0, -0.5, -0.25, 0.5, -0.25);
}

fn decoded(code: vec3f) -> vec3f {
    let compressed = max(mat3x3f(1.0, 1.0, 1.0, 1.0, 0.0, -1.0, -1.0, 1.0, -1.0) * code, vec3f(0.0));
    return compressed / max(1.0 - max(compressed.r, max(compressed.g, compressed.b)), 1.0 / LARGEST_HALF);
}

fn history_texel(place: vec2f) -> vec3f {
    return textureSampleLevel(history, smoothly, place / vec2f(textureDimensions(history)), 0.0).rgb;
}

// Catmull-Rom without its corners, in five bilinear samples.
fn history_at(place: vec2f) -> vec3f {
    let corner = floor(place - 0.5) + 0.5;
    let t = place - corner;
    let before = -0.5 * t * (1.0 - t) * (1.0 - t);
    let after = -0.5 * t * t * (1.0 - t);
    let inner = 1.0 - before - after;
    let middle = corner + t * (0.5 + t * (2.0 - 1.5 * t)) / inner;
    var sum = vec4f(history_texel(middle), 1.0) * inner.x * inner.y;
    sum += vec4f(history_texel(vec2f(corner.x - 1.0, middle.y)), 1.0) * before.x * inner.y;
    sum += vec4f(history_texel(vec2f(corner.x + 2.0, middle.y)), 1.0) * after.x * inner.y;
    sum += vec4f(history_texel(vec2f(middle.x, corner.y - 1.0)), 1.0) * inner.x * before.y;
    sum += vec4f(history_texel(vec2f(middle.x, corner.y + 2.0)), 1.0) * inner.x * after.y;
    return sum.rgb / sum.a;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(result);
    if any(id.xy >= size) {
        return;
    }
    let center = textureLoad(picture, id.xy, 0);
    let present = encoded(center.rgb);
    var sum = vec3f(0.0);
    var squares = vec3f(0.0);
    var least = vec3f(0.0);
    var most = vec3f(0.0);
    // An edge moves with the nearer of its two sides.
    var nearest = vec2i(id.xy);
    var nearest_depth = 3e38;
    for (var tap = 0; tap < 9; tap++) {
        let pixel = clamp(vec2i(id.xy) + vec2i(tap % 3, tap / 3) - 1, vec2i(0), vec2i(size) - 1);
        let change = encoded(textureLoad(picture, pixel, 0).rgb) - present;
        sum += change;
        squares += change * change;
        least = min(least, change);
        most = max(most, change);
        let depth = textureLoad(depths, pixel, 0).x;
        if depth > 0.0 && depth < nearest_depth {
            nearest = pixel;
            nearest_depth = depth;
        }
    }
    let motion = textureLoad(motions, nearest, 0).xy * vec2f(size);
    let place = vec2f(id.xy) + 0.5 - motion;
    var color = center.rgb;
    if blend.weight < 1.0 && all(place >= vec2f(0.0)) && all(place <= vec2f(size)) {
        let mean = sum / 9.0;
        let leeway = sqrt(max(squares / 9.0 - mean * mean, vec3f(0.0))) * mix(LEEWAY.x, LEEWAY.y, saturate(length(motion)));
        let past = encoded(blend.history_gain * history_at(place)) - present;
        let kept = clamp(clamp(past, mean - leeway, mean + leeway), least, most);
        let between = abs(motion - round(motion));
        let weight = max(blend.weight, MOVING_WEIGHT * saturate(4.0 * max(between.x, between.y)));
        color = decoded(present + (1.0 - weight) * kept);
    }
    textureStore(next_history, id.xy, vec4f(min(color, vec3f(LARGEST_HALF)), 1.0));
    textureStore(result, id.xy, vec4f(min(color, vec3f(LARGEST_RADIANCE)), center.a));
}
