// A river as a ribbon of straight pieces, which meet along the perpendiculars of the curve. `river.rs` is its twin.
// Points are east, north and up from its source.

struct Ribbon {
    // From its middle. NEVER outside the river.
    distance_m: f32,
    level_m: f32,
    // Along, and to the left.
    place_m: vec2f,
    tangent: vec2f,
    speed: f32,
    // What level and place gain for each metre downstream.
    climb: f32,
    stretch: f32,
}

// `at` is the first of the piece's vectors. `slack_m` lengthens it at both ends.
fn ribbon_in(at: u32, point_m: vec3f, slack_m: f32) -> Ribbon {
    let start = mat2x4f(locals.water_points[at], locals.water_points[at + 1u]);
    let end = mat2x4f(locals.water_points[at + 2u], locals.water_points[at + 3u]);
    let past_m = dot(point_m.xy - start[0].xy, start[1].xy);
    let short_m = dot(end[0].xy - point_m.xy, end[1].xy);
    var found: Ribbon;
    found.distance_m = NEVER;
    if min(past_m, short_m) >= -slack_m {
        let middle = start + (end - start) * (past_m / max(past_m + short_m, 1e-6));
        let tangent = normalize(middle[1].xy);
        let left_m = dot(vec2f(-tangent.y, tangent.x), point_m.xy - middle[0].xy);
        let gains = vec2f(end[0].z - start[0].z, end[1].z - start[1].z) / max(distance(start[0].xy, end[0].xy), 1e-3);
        let distance_m = select(NEVER, distance(middle[0].xyz, point_m), abs(left_m) <= middle[0].w);
        found = Ribbon(distance_m, middle[0].z, vec2f(middle[1].z, left_m), tangent, middle[1].w, gains.x, gains.y);
    }
    return found;
}

fn ribbon_at(water: u32, point_m: vec3f) -> Ribbon {
    var nearest: Ribbon;
    nearest.distance_m = NEVER;
    for (var first = frame.water[water].first_point; first < frame.water[water].end_point; first += STRETCH_VECTORS) {
        let sphere = locals.water_points[first];
        if distance(sphere.xy, point_m.xy) < sphere.w {
            for (var at = first + 1u; at < first + STRETCH_VECTORS - 2u; at += 2u) {
                let found = ribbon_in(at, point_m, 0.0);
                if found.distance_m < nearest.distance_m {
                    nearest = found;
                }
            }
        }
    }
    return nearest;
}

// How far along a ray it first meets the mean surface after `from_m`, from either side. NEVER if it does not.
fn ribbon_distance_m(water: u32, origin_m: vec3f, direction: vec3f, from_m: f32) -> f32 {
    var nearest_m = NEVER;
    for (var first = frame.water[water].first_point; first < frame.water[water].end_point; first += STRETCH_VECTORS) {
        let sphere = locals.water_points[first];
        if length(cross(sphere.xyz - origin_m, direction)) < sphere.w {
            for (var at = first + 1u; at < first + STRETCH_VECTORS - 2u; at += 2u) {
                let start = locals.water_points[at];
                let chord_m = locals.water_points[at + 2u].xyz - start.xyz;
                let normal = vec3f(-chord_m.xy * chord_m.z, dot(chord_m.xy, chord_m.xy));
                let closing = dot(direction, normal);
                let distance_m = dot(start.xyz - origin_m, normal) / select(closing, 1e-12, abs(closing) < 1e-12);
                // The planes of neighbours part a little on a sloping bend, so they overlap.
                if distance_m > from_m && distance_m < nearest_m && ribbon_in(at, origin_m + direction * distance_m, 0.3 * length(chord_m)).distance_m < NEVER {
                    nearest_m = distance_m;
                }
            }
        }
    }
    return nearest_m;
}
