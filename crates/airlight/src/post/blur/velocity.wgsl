// How far what a pixel shows has moved since the last frame: the host's surface, water, a cloud or the sky.

// What shows through thinner volumes keeps its own motion.
const FAINT_MIST = 0.25;

struct Moved {
    // As shares of the picture.
    shares: vec2f,
    planar_m: f32,
}

fn moved_by_camera(sight: Sight, point: vec4f) -> vec2f {
    let past = place_through(mat3x4f(blur.past[0], blur.past[1], blur.past[2]), point);
    let moved = place_of_clip(sight.clip - blur.jitter) - past;
    // A point that was behind the camera has no streak that makes sense.
    return select(moved - vec2f(round(moved.x) * f32(blur.wraps), 0.0), vec2f(0.0), past.x == -1e3);
}

// The picture may have been scaled up from the depth's size.
fn motion_at(pixel: vec2u) -> Moved {
    let own = vec2u((vec2f(pixel) + 0.5) * frame.eye.size / blur.size);
    let showing = showing_without_faint(own, FAINT_MIST);
    let sight = showing.sight;
    var distance_m = min(showing.water_m, showing.surface_m);
    var point = vec4f(sight.origin + sight.direction * distance_m, 1.0);
    if distance_m == NEVER {
        point = select(vec4f(sight.direction, 0.0), vec4f(sight.origin, 1.0), sight.parallel);
    }
    // Against the sky a thin cloud is all that can be seen to move, but it must not drag the sun along.
    let cloudy = select(step(0.5, showing.opacity), smoothstep(0.02, 0.3, showing.opacity), distance_m == NEVER);
    var shares = vec2f(0.0);
    if cloudy < 1.0 {
        shares = moved_by_camera(sight, point);
        if !showing.background && showing.water_m == NEVER {
            shares = object_motion(own, shares);
        }
    }
    if cloudy > 0.0 {
        distance_m = detail_distance_m(showing.found).x;
        shares = mix(shares, moved_by_camera(sight, vec4f(sight.origin + sight.direction * distance_m - blur.drift_m, 1.0)), cloudy);
    }
    return Moved(clamp(shares, vec2f(-2.0), vec2f(2.0)), distance_m / sight.stretch);
}
