// Puts a line on the screen. It is blurred by a Gaussian that keeps its sum, so one that is thinner than a pixel is
// drawn faint and does not flicker as it moves.

const LEAST_DEVIATION_PX = 0.5;

struct Streak {
    ends_px: vec4f,
    distances_m: vec2f,
    // At its middle.
    pixels_per_m: f32,
    pixels_per_square_m: f32,
}

fn pixel_of(offset_m: vec3f) -> vec3f {
    let sight = sight_toward(offset_m);
    let place = present_place(offset_m) + frame.lens.jitter * vec2f(0.5, -0.5);
    return vec3f(place * frame.eye.size, dot(offset_m - sight.origin, sight.direction));
}

fn streak_between(from_m: vec3f, to_m: vec3f) -> Streak {
    let start = pixel_of(from_m);
    let end = pixel_of(to_m);
    let sight = sight_toward(0.5 * (from_m + to_m));
    var pixel_m = max(0.5 * (start.z + end.z) / sight.stretch * frame.eye.pixel_angle, 1e-6);
    if sight.parallel {
        pixel_m = 2.0 * length(frame.eye.upward) / frame.eye.size.y;
    }
    return Streak(vec4f(start.xy, end.xy), vec2f(start.z, end.z), 1.0 / pixel_m, sight.stretch / (pixel_m * pixel_m));
}

// Those that reach behind the eye are not, nor those across a panorama's seam.
fn is_in_view(streak: Streak, deviation_px: f32) -> bool {
    let low = min(streak.ends_px.xy, streak.ends_px.zw);
    let high = max(streak.ends_px.xy, streak.ends_px.zw);
    let reach_px = STREAK_REACH * deviation_px;
    let longest = select(100.0, 0.5, frame.eye.projection > ORTHOGRAPHIC);
    return all(high > vec2f(-reach_px)) && all(low < frame.eye.size + reach_px) && high.x - low.x < longest * frame.eye.size.x;
}

fn store_streak(slot: u32, streak: Streak, deviation_px: f32, color: vec4f) {
    quads[slot].outline = streak.ends_px;
    quads[slot].form = vec4f(STREAK, deviation_px, streak.distances_m);
    quads[slot].light[0] = made_finite(color);
}
