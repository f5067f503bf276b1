// Where exclusions remove a medium. `mask` has a bit for each exclusion that applies to it.

fn exclusion_interval(index: u32, origin_m: vec3f, direction: vec3f) -> vec2f {
    let exclusion = locals.exclusions[index];
    let to_own = mat3x4f(exclusion.cube_x, exclusion.cube_y, exclusion.cube_z);
    let origin = vec4f(origin_m, 1.0) * to_own;
    let step = vec4f(direction, 0.0) * to_own;
    var span = outline_interval(exclusion.round != 0u, origin, step);
    for (var at = exclusion.first_plane; at < exclusion.end_plane && span.x < span.y; at++) {
        let closing = dot(locals.planes[at].xyz, step);
        let crossing_m = -dot(locals.planes[at], vec4f(origin, 1.0)) / select(closing, 1e-15, abs(closing) < 1e-15);
        span = select(vec2f(span.x, min(span.y, crossing_m)), vec2f(max(span.x, crossing_m), span.y), closing <= -1e-15);
    }
    return span;
}

// The first excluded span of a ray from `from_m` on, with those that overlap it joined. NEVER if there is none.
fn next_gap(mask: u32, origin_m: vec3f, direction: vec3f, from_m: f32) -> vec2f {
    var gap = vec2f(NEVER);
    var left = mask;
    // A span joins the gap, starts an earlier one, or waits for the gap to grow to it.
    for (var waiting = mask; waiting != 0u;) {
        let index = firstTrailingBit(waiting);
        waiting &= waiting - 1u;
        let span = max(exclusion_interval(index, origin_m, direction), vec2f(from_m));
        if span.x >= span.y || (span.x >= gap.x && span.y <= gap.y) {
            continue;
        }
        if span.y < gap.x {
            gap = span;
        } else if span.x <= gap.y {
            gap = vec2f(min(gap.x, span.x), max(gap.y, span.y));
            left &= ~(1u << index);
            waiting = left;
        }
    }
    return gap;
}

// The share of a span that no exclusion covers.
fn kept_share(mask: u32, origin_m: vec3f, direction: vec3f, span: vec2f) -> f32 {
    var lost_m = 0.0;
    for (var at_m = span.x; mask != 0u && at_m < span.y;) {
        let gap = min(next_gap(mask, origin_m, direction, at_m), span.yy);
        lost_m += gap.y - gap.x;
        at_m = gap.y;
    }
    return saturate(1.0 - lost_m / max(span.y - span.x, 1e-9));
}

fn is_excluded(mask: u32, offset_m: vec3f) -> bool {
    return next_gap(mask, offset_m, vec3f(0.0, 1.0, 0.0), 0.0).x <= 0.0;
}
