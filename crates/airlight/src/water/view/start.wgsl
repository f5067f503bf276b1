// Which side of the water a sight starts on. That is decided a little way out, as if at the dome port of a housing, so that a
// camera can be half under.

// A sight's way through one water.
struct Passage {
    water: u32,
    // Whether it is in the water from `from_m` to the surface, or from the surface on.
    under: bool,
    from_m: f32,
    // To the surface. NEVER if it meets none.
    distance_m: f32,
    // Whether it leaves through an exclusion in place of the surface.
    open: bool,
}

fn port_distance_m(sight: Sight) -> f32 {
    return max(first_distance_m(sight), select(frame.waters.port_m, -NEVER, sight.parallel));
}

// The weights of three nodes at -1, 0 and 1, for the parabola through them.
fn parabola_weights(x: f32) -> vec3f {
    return vec3f(0.5 * x * (x - 1.0), 1.0 - x * x, 0.5 * x * (x + 1.0));
}

// How far under the water a sight is at the port. A smooth fit gives a clean line where the tiles' texels would not.
fn port_depth_m(sight: Sight) -> f32 {
    if frame.waters.immersion != AWASH {
        return select(-NEVER, NEVER, frame.waters.immersion == SUNK);
    }
    let port_m = sight.direction * port_distance_m(sight);
    let place = chart_place_m(nearest_water(), port_m) / frame.waters.port_m;
    var rows: vec3f;
    for (var row = 0u; row < 3u; row++) {
        rows[row] = dot(parabola_weights(place.x), vec3f(locals.water_port[3u * row], locals.water_port[3u * row + 1u], locals.water_port[3u * row + 2u]));
    }
    return dot(parabola_weights(place.y), rows) - frame.waters.eye_height_m - dot(water_up(nearest_water(), port_m), port_m);
}

// The passage from `from_m` on, past any exclusion that the sight is in there. It has yet to meet a surface.
fn passage_from(sight: Sight, from_m: f32) -> Passage {
    var passage = Passage(nearest_water(), port_depth_m(sight) > 0.0, from_m, NEVER, false);
    var side_m = max(from_m, port_distance_m(sight));
    var is_beyond_port = sight.parallel || from_m > 0.0;
    if dry_spaces() != 0u {
        let gap = next_gap(dry_spaces(), sight.origin, sight.direction, from_m);
        if gap.x <= from_m {
            passage.from_m = gap.y;
            side_m = gap.y;
            is_beyond_port = true;
        }
    }
    if is_beyond_port {
        let found = submersion_at(sight.origin + sight.direction * side_m);
        passage.under = found.depth_m > 0.0;
        passage.water = select(passage.water, found.water, passage.under);
    }
    return passage;
}
