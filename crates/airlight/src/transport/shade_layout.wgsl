// Where things are in `view_shade`. Slices span the part of a sight that is below whatever casts shadows, and the
// last takes in all the rest.

// That part's start and length. They must change smoothly from sight to sight, even across the horizon.
fn shaded_span(sight: Sight) -> vec2f {
    var site = Site(frame.eye.height_m, frame.eye.up, frame.eye.radius_m);
    var start_m = 0.0;
    if sight.parallel {
        start_m = frame.eye.media_start_m;
        site = site_at(sight.origin + sight.direction * start_m);
    }
    let rise = dot(sight.direction, site.up);
    let highest_m = frame.shadows.highest_m;
    if site.height_m > highest_m {
        start_m += min(distance_down_to(Ray(site.height_m, min(rise, -0.01), site.radius_m), highest_m), 1e9);
    }
    return vec2f(start_m, max(max(highest_m, highest_m - site.height_m), 50.0) / (abs(rise) + 0.05));
}

fn shade_distance(span: vec2f, slice: u32) -> f32 {
    let share = f32(slice) / f32(SHADE_SLICES - 2u);
    return span.x + span.y * share * share;
}

fn shade_slice(span: vec2f, distance_m: f32) -> f32 {
    return sqrt(max(distance_m - span.x, 0.0) / span.y) * f32(SHADE_SLICES - 2u) / f32(SHADE_SLICES - 1u);
}
