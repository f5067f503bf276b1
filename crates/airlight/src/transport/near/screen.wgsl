// Finds shadows in the depth buffer, for a host with no shadow maps. Each thread takes one of four sights around a ray
// of the near grid, and marks the slices that are shadowed.
//
// The ways to the light from all points of a sight lie on one line of the screen. A surface on that line shadows the
// point whose way it blocks, so one walk along the line serves every slice.

const SCREEN_TAPS = 48u;
// Surfaces are taken to be this deep, as a share of their distance.
const THICKNESS = 0.2;

// A bit for each of the first `count` of 64 slices.
fn first_slices(count: f32) -> vec2u {
    let bits = vec2u(clamp(vec2f(count, count - 32.0), vec2f(0.0), vec2f(32.0)));
    return select((vec2u(1u) << bits) - 1u, vec2u(0xffffffffu), bits == vec2u(32u));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let rays = vec2u(frame.near.rays);
    if any(id.xy >= 2u * rays) {
        return;
    }
    let corner = id.x % 2u + 2u * (id.y % 2u);
    let direction = steady_sight((0.5 * vec2f(id.xy) - 0.25) / (frame.near.rays - 1.0)).direction;
    let light = frame.lights[frame.shadows.key].direction;
    var shadowed = vec2u(0u);
    for (var tap = 0u; tap < SCREEN_TAPS; tap++) {
        let share = (f32(tap) + 0.125 + 0.25 * f32(corner)) / f32(SCREEN_TAPS);
        let way = mix(direction, light, share);
        let place = present_place(way);
        if any(place != saturate(place)) {
            break;
        }
        let pixel = min(vec2u(place * frame.eye.size), vec2u(frame.eye.size) - 1u);
        let surface = surface_at(sight_at_pixel(vec2f(pixel) + 0.5), pixel, 0u);
        if !surface.background {
            let left = max(1.0 - share + vec2f(-0.5, 0.5) / f32(SCREEN_TAPS), vec2f(0.0));
            let span_m = surface.distance_m * left * vec2f(1.0, 1.0 + THICKNESS) / max(length(way), 1e-3);
            shadowed |= first_slices(near_slice(span_m.y) + 2.5) & ~first_slices(near_slice(span_m.x) + 2.5);
        }
    }
    screen_shadows[4u * (id.y / 2u * rays.x + id.x / 2u) + corner] = shadowed;
}
