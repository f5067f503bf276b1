// Finds where a sight meets the waves, by marching through their heights.

// Nodes may pass by a small water, so they only guide the march through waves that reach this high.
const TALL_WAVES_M = 0.2;

// What the nodes around a pixel have found.
struct Hint {
    // The least and greatest distance of the surface, and their mean.
    span_m: vec2f,
    likely_m: f32,
    water: u32,
    // Disturbances of that water.
    mask: vec2u,
    // How many of the four are under water.
    under_count: u32,
}

// A sight as one water sees it, in powers of the distance along it.
struct Approach {
    heights: vec3f,
    place_m: vec2f,
    drift: vec2f,
    gain: f32,
}

// A river is taken to be flat about where the sight meets it.
fn approach_to(water: u32, sight: Sight, from_m: f32) -> Approach {
    let own = &frame.water[water];
    let climb = dot((*own).lift + 2.0 * (*own).curve * sight.origin, sight.direction);
    let drift = chart_place_m(water, sight.direction);
    var approach = Approach(vec3f(mean_height_m(water, sight.origin), climb, (*own).curve), chart_place_m(water, sight.origin), drift, 1.0);
    if is_river(water) {
        let origin_m = river_point_m(water, sight.origin);
        var at_m = ribbon_distance_m(water, origin_m, vec3f(drift, climb), from_m);
        if at_m == NEVER && water == nearest_water() && frame.waters.immersion == AWASH {
            at_m = from_m;
        }
        approach.gain = 0.0;
        if at_m < NEVER {
            let ribbon = ribbon_at(water, origin_m + vec3f(drift, climb) * at_m);
            let own_drift = complex_product(ribbon.tangent * vec2f(1.0, -1.0), drift);
            let own_climb = climb - ribbon.climb * own_drift.x;
            approach.heights = vec3f(origin_m.z + climb * at_m - ribbon.level_m - own_climb * at_m, own_climb, 0.0);
            approach.drift = own_drift * vec2f(ribbon.stretch, 1.0);
            approach.place_m = ribbon.place_m - approach.drift * at_m;
            approach.gain = river_gain(water, ribbon.speed) * f32(ribbon.distance_m < NEVER);
        }
    }
    return approach;
}

// Where a sight falls through a height, and where it rises through it. Both are NEVER if it stays above.
fn level_crossings_m(heights: vec3f, level_m: f32) -> vec2f {
    let above_m = heights.x - level_m;
    let room = heights.y * heights.y - 4.0 * heights.z * above_m;
    if room < 0.0 {
        return vec2f(NEVER);
    }
    let root = select(-0.5, 0.5, heights.y < 0.0) * max(abs(heights.y) + sqrt(room), 1e-9);
    let both = vec2f(above_m / root, select(sign(root) * NEVER, root / heights.z, heights.z > 0.0));
    return select(both.yx, both, heights.y < 0.0);
}

// The stretch from `from_m` on in which a sight on this side is within `reach_m` of the mean surface.
fn among_waves_m(heights: vec3f, reach_m: f32, under: bool, from_m: f32) -> vec2f {
    let top = level_crossings_m(heights, reach_m);
    let bottom = level_crossings_m(heights, -reach_m);
    let falls = heights.y < 0.0;
    let enter_m = select(select(bottom.y, from_m, bottom.y == NEVER), top.x, falls);
    if top.x == NEVER || (enter_m > from_m && under == falls) {
        return vec2f(NEVER, 0.0);
    }
    return vec2f(max(enter_m, from_m), select(top.y, bottom.x, falls && bottom.x < NEVER));
}

// Where a march ended, and whether that is on the surface.
struct Marched {
    distance_m: f32,
    is_found: bool,
}

fn march_waves(water: u32, sight: Sight, approach: Approach, side: f32, span_m: vec2f, hint: Hint, steps: u32) -> Marched {
    let own = &frame.water[water];
    let bound = abs(approach.heights.y) + (0.05 + 1.3 * (*own).steepness * approach.gain + 0.12 * f32((*own).bed.x != 0.0)) * length(approach.drift);
    // Nodes that lie on one slope have no crest between them, so long steps are safe.
    let width_m = hint.span_m.y - hint.span_m.x;
    let is_even = width_m * abs(approach.heights.y) < 2.0 * water_footprint_m(hint.span_m.x) * frame.eye.size.y / frame.waters.nodes.y;
    let stride_m = select(0.0, min(0.5 * width_m, 0.1 * hint.span_m.x), width_m < NEVER * 0.5);
    var at_m = clamp(select(hint.span_m.x, hint.likely_m, is_even && stride_m > 0.0), span_m.x, span_m.y);
    // Late steps grow by a share of the way gone, so that they always get to the end.
    let near_m = abs(at_m) + 1.0 - at_m;
    let hurry = 7.0 * log((clamp(hint.span_m.y, at_m, span_m.y) + near_m) / (at_m + near_m)) / f32(steps);
    // The distance and the gap: at the last step, the last before the surface and the last beyond it.
    var last = vec2f(0.0);
    var before = vec2f(NEVER);
    var beyond = vec2f(NEVER);
    for (var step = 0u; step < steps; step++) {
        let footprint_m = water_footprint_m(at_m);
        var height_m = waves_at(water, approach.place_m + approach.drift * at_m, approach.gain, footprint_m).x;
        if any(hint.mask != vec2u(0u)) {
            height_m += disturbed_height_m(hint.mask, chart_place_m(water, sight.origin + sight.direction * at_m), footprint_m);
        }
        let now = vec2f(at_m, side * (approach.heights.x + (approach.heights.y + approach.heights.z * at_m) * at_m - height_m));
        let is_first = step == 0u || now.x == last.x;
        let trend = max(select((last.y - now.y) / (now.x - last.x), abs(approach.heights.y), is_first), 1e-4);
        let closing = max(trend, 0.4 * bound);
        // On an even slope the last stretch can be guessed from one sample, but a bow wave is too steep for that.
        let first_share = select(select(1.0, 8.0, is_even && stride_m > 0.0), 0.05, any(hint.mask != vec2u(0u)));
        if abs(now.y) < (0.5 * footprint_m + 5e-4) * select(1.0, first_share, is_first) {
            return Marched(max(at_m + now.y / closing, span_m.x), true);
        }
        if now.y > 0.0 {
            before = now;
        } else if at_m > span_m.x {
            beyond = now;
        } else {
            return Marched(at_m, true);
        }
        if before.x < NEVER && beyond.x < NEVER {
            at_m = mix(before.x, beyond.x, clamp(before.y / (before.y - beyond.y), 0.08, 0.92));
        } else if at_m >= span_m.y && now.y > 0.0 {
            break;
        } else {
            let late = f32((step + 1u) * (step + 1u)) / f32(steps * steps);
            let step_m = max(abs(now.y) / select(closing, bound, is_first), min(abs(now.y) / trend, stride_m));
            at_m = clamp(at_m + sign(now.y) * max(step_m, (at_m + near_m) * hurry * late * late * late), span_m.x, span_m.y);
        }
        last = now;
    }
    return Marched(at_m, beyond.x < NEVER);
}

// NEVER if the sight does not meet this water's surface before `limit_m`.
fn surface_distance_m(water: u32, sight: Sight, under: bool, from_m: f32, limit_m: f32, given: Hint, steps: u32) -> f32 {
    let own = &frame.water[water];
    let approach = approach_to(water, sight, from_m);
    var hint = given;
    let stirred_m = among_waves_m(approach.heights, (*own).reach_m, under, from_m);
    if approach.gain == 0.0 || stirred_m.x > min(stirred_m.y, limit_m) {
        return NEVER;
    }
    if (*own).reach_m < TALL_WAVES_M || is_river(water) {
        hint.span_m = vec2f(0.0, NEVER);
    }
    if IS_NODE != 0u {
        let ends_m = min(stirred_m, vec2f(1e5));
        hint.mask = disturbances_along(water, chart_place_m(water, sight.origin + sight.direction * ends_m.x), chart_place_m(water, sight.origin + sight.direction * ends_m.y), 0.0);
    } else if water != hint.water {
        hint.mask = vec2u(0u);
    }
    let reach_m = select((*own).reach_m, (*own).own_reach_m, all(hint.mask == vec2u(0u))) * f32(steps > 0u);
    // Beyond this the waves are lower than a pixel.
    let flat_m = (reach_m - frame.waters.footprint.x) / max(frame.waters.footprint.y, 1e-9);
    let whole_m = among_waves_m(approach.heights, reach_m, under, from_m);
    let span_m = vec2f(whole_m.x, min(whole_m.y, min(limit_m, flat_m)));

    var marched = Marched(from_m, false);
    if span_m.x < span_m.y && hint.span_m.x < NEVER {
        marched = march_waves(water, sight, approach, select(1.0, -1.0, under), span_m, hint, steps);
    }
    var found_m = marched.distance_m;
    if !marched.is_found {
        let is_bound_to = under != (approach.heights.y < 0.0) && whole_m.x <= whole_m.y;
        found_m = select(NEVER, max(min(level_crossings_m(approach.heights, 0.0)[u32(under)], hint.span_m.y), found_m), is_bound_to);
    }
    return select(NEVER, found_m, found_m < limit_m && outline_holds(water, approach.place_m + approach.drift * found_m));
}

// The sight's first passage through any water before `limit_m`.
fn trace_water(sight: Sight, limit_m: f32, hint: Hint, steps: u32) -> Passage {
    var passage: Passage;
    var from_m = first_distance_m(sight);
    // Where the surface lies within an exclusion, the sight starts afresh beyond that.
    for (var attempt = 0; attempt < 3; attempt++) {
        passage = passage_from(sight, from_m);
        let start_m = max(passage.from_m, port_distance_m(sight));
        let end = select(water_count(), passage.water + 1u, passage.under);
        for (var water = select(0u, passage.water, passage.under); water < end; water++) {
            let distance_m = surface_distance_m(water, sight, passage.under, start_m, min(limit_m, passage.distance_m), hint, steps);
            if distance_m < NEVER {
                passage.distance_m = distance_m;
                passage.water = water;
            }
        }
        if dry_spaces() == 0u || passage.distance_m == NEVER {
            break;
        }
        passage.open = next_gap(dry_spaces(), sight.origin, sight.direction, passage.distance_m).x <= passage.distance_m;
        if passage.under || !passage.open {
            break;
        }
        from_m = passage.distance_m;
        passage.distance_m = NEVER;
    }
    return passage;
}
