// Finds the host's surfaces along a mirrored sight. Nodes march for a first guess, which each pixel refines.

// A point of the host's picture.
struct Pictured {
    pixel: vec2u,
    offset_m: vec3f,
    background: bool,
    // Falls from 1 to 0 at the edge of the screen.
    share: f32,
}

fn pictured_toward(offset_m: vec3f, index: u32) -> Pictured {
    let place = present_place(offset_m) + frame.lens.jitter * vec2f(0.5, -0.5);
    let pixel = vec2u(clamp(place * frame.eye.size, vec2f(0.0), frame.eye.size - 1.0));
    let sight = sight_at_pixel(vec2f(pixel) + 0.5);
    let surface = surface_at(sight, pixel, index);
    // What is just off the side of the screen is much like what is at it.
    let room = min(place, 1.0 - place) * vec2f(8.0, 12.0) + vec2f(1.0, 0.0);
    return Pictured(pixel, sight.origin + sight.direction * surface.distance_m, surface.background, saturate(min(room.x, room.y)));
}

// `out` is the surface's normal on the sight's side. NEVER if there is nothing.
fn march_mirrored_m(point_m: vec3f, way: vec3f, out: vec3f, steps: u32) -> f32 {
    let scale_m = length(point_m) + 1.0;
    var last_m = 0.0;
    for (var step = 1u; step <= steps; step++) {
        // Even steps in this share would be even on the screen.
        let share = pow(f32(step) / (f32(steps) + 0.2), 1.6);
        let at_m = scale_m * share / (1.0 - share);
        let seen = pictured_toward(point_m + way * at_m, 0u);
        let along_m = dot(seen.offset_m - point_m, way);
        if seen.share <= 0.0 {
            break;
        }
        if !seen.background && along_m < at_m && along_m > 0.5 * last_m && dot(seen.offset_m - point_m, out) > 0.0 {
            return max(along_m, 0.5 * (last_m + min(at_m, 2.0 * last_m)));
        }
        last_m = at_m;
    }
    return NEVER;
}
