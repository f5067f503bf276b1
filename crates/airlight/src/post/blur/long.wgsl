// Blurs along the whole streak.

// Where surfaces overlap, their outlines have had no short blur, and need closer taps.
const MOST_MIXED_TAPS = 48.0;
// In the streaks' logarithmic depth.
const NEARER = 0.02;

fn is_in_front(other: vec3f, own: vec3f) -> bool {
    return other.z < own.z - NEARER && is_other_motion(other.xy - own.xy, own.xy);
}

// Taps along a streak, a pixel apart if there are enough.
struct Comb {
    way: vec2f,
    taps: f32,
    spacing: f32,
    first: f32,
}

fn comb_along(pixel: vec2u, streak: vec2f) -> Comb {
    let pixels = length(streak);
    // An odd count, so that they fall on pixels.
    let taps = min(2.0 * ceil(0.5 * pixels - 0.5) + 1.0, MOST_MIXED_TAPS);
    let spacing = max(pixels / taps, 1.0);
    // Wider gaps would show as steps, so each pixel shifts its taps by Roberts' R2 sequence.
    let phase = mix(0.5, fract(dot(vec2f(pixel % 256u), vec2f(0.75487767, 0.56984029))), saturate(2.0 * spacing - 2.0));
    return Comb(streak / max(pixels, 1e-6), taps, spacing, tap_share(0.0, taps, phase) * taps * spacing);
}

// What a tap that is `along` from a pixel gets of that pixel's light, if it is spread evenly over a streak.
fn swept_share(comb: Comb, along: f32, streak: vec2f) -> f32 {
    let swept = max(abs(dot(streak, comb.way)), 1.0);
    return saturate((0.5 * swept - abs(along)) / comb.spacing + 0.5) * comb.spacing / swept;
}

// The pixel's own surface, and what its motion uncovers. What lies in front is left out.
fn own_layer(pixel: vec2u, own: vec3f) -> vec4f {
    let comb = comb_along(pixel, own.xy);
    // If all else is hidden, the pixel stands for itself.
    var cover = 0x1p-20f;
    var sum = textureLoad(blurred, pixel, 0) * cover;
    for (var tap = 0.0; tap < comb.taps && comb.taps > 1.0; tap += 1.0) {
        let along = comb.first + tap * comb.spacing;
        let at = pixel_at(round(tap_place(pixel, comb.way * along)));
        if !is_in_front(textureLoad(streaks, at, 0).xyz, own) {
            let share = swept_share(comb, along, own.xy);
            sum += textureLoad(blurred, at, 0) * share;
            cover += share;
        }
    }
    return sum / cover;
}

// Lays over `behind` what sweeps across in front of it.
fn under_passers(pixel: vec2u, own: vec3f, longest: vec2f, behind: vec4f) -> vec4f {
    let comb = comb_along(pixel, longest);
    var sum = vec4f(0.0);
    var cover = 0.0;
    for (var tap = 0.0; tap < comb.taps; tap += 1.0) {
        let along = comb.first + tap * comb.spacing;
        let at = pixel_at(round(tap_place(pixel, comb.way * along)));
        let other = textureLoad(streaks, at, 0).xyz;
        let share = swept_share(comb, along, other.xy);
        if share > 0.0 && is_in_front(other, own) {
            sum += textureLoad(blurred, at, 0) * share;
            cover += share;
        }
    }
    return sum / max(cover, 1.0) + behind * saturate(1.0 - cover);
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2f(id.xy) >= blur.size) || longest_streak <= LEAST_STREAK {
        return;
    }
    let own = textureLoad(streaks, id.xy, 0).xyz;
    let tile = tile_of(id.xy);
    if tile.z == 0.0 {
        // The extra tap lets a blur of under a pixel fade in.
        textureStore(streaked_out, id.xy, even_blur(id.xy, own.xy, min(ceil(length(own.xy) + 1.0 - LEAST_STREAK), f32(TAPS))));
    } else {
        textureStore(streaked_out, id.xy, under_passers(id.xy, own, tile.xy, own_layer(id.xy, own)));
    }
}
