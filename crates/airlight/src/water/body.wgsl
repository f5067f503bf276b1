// The mean surface of each water, and where it ends. `body.rs` is its twin.

// A point as a water's mean surface sees it.
struct Footing {
    height_m: f32,
    // Where it is among the waves.
    place_m: vec2f,
    // Times the waves.
    gain: f32,
    inside: bool,
}

fn water_count() -> u32 {
    return select(frame.waters.count, 1u, LONE_WATER != 0u);
}

fn nearest_water() -> u32 {
    return select(frame.waters.nearest, 0u, LONE_WATER != 0u);
}

fn is_river(water: u32) -> bool {
    return LONE_WATER == 0u && frame.water[water].shape == RIVER;
}

// The exclusions that remove water. `missed_spaces` is in `any.wgsl` or `view/missed.wgsl`.
fn dry_spaces() -> u32 {
    return (frame.local.excluding_water & ~missed_spaces()) * WITH_DRY_SPACES;
}

// Over a river's source, and over any other water's surface.
fn mean_height_m(water: u32, offset_m: vec3f) -> f32 {
    let own = &frame.water[water];
    return (*own).height_m + dot((*own).lift + (*own).curve * offset_m, offset_m);
}

fn water_up(water: u32, offset_m: vec3f) -> vec3f {
    return normalize(frame.water[water].lift + 2.0 * frame.water[water].curve * offset_m);
}

fn chart_place_m(water: u32, offset_m: vec3f) -> vec2f {
    return vec2f(dot(frame.water[water].east, offset_m), dot(frame.water[water].north, offset_m));
}

fn river_point_m(water: u32, offset_m: vec3f) -> vec3f {
    return vec3f(frame.water[water].eye_m + chart_place_m(water, offset_m), mean_height_m(water, offset_m));
}

fn river_gain(water: u32, speed: f32) -> f32 {
    return dot(frame.water[water].stirring, vec2f(1.0, speed * speed));
}

fn outline_holds(water: u32, place_m: vec2f) -> bool {
    let own = &frame.water[water];
    if (*own).shape != LAKE {
        return true;
    }
    var inside = false;
    var last = locals.water_points[(*own).end_point - 1u].xy - (*own).eye_m - place_m;
    for (var at = (*own).first_point; at < (*own).end_point; at++) {
        let next = locals.water_points[at].xy - (*own).eye_m - place_m;
        inside = inside != ((last.y > 0.0) != (next.y > 0.0) && (last.x * next.y > last.y * next.x) == (next.y > last.y));
        last = next;
    }
    return inside;
}

// Points more than `highest_m` over a lake or ocean count as outside it, which is quick.
fn footing_at(water: u32, offset_m: vec3f, highest_m: f32) -> Footing {
    var found = Footing(mean_height_m(water, offset_m), chart_place_m(water, offset_m), 1.0, false);
    if is_river(water) {
        let ribbon = ribbon_at(water, river_point_m(water, offset_m));
        found = Footing(found.height_m - ribbon.level_m, ribbon.place_m, river_gain(water, ribbon.speed), ribbon.distance_m < NEVER);
    } else if found.height_m <= highest_m {
        found.inside = outline_holds(water, found.place_m);
    }
    found.inside &= found.height_m <= highest_m && found.height_m > -frame.water[water].depth_m;
    return found;
}

// The width of a pixel at a distance.
fn water_footprint_m(distance_m: f32) -> f32 {
    return frame.waters.footprint.x + frame.waters.footprint.y * abs(distance_m);
}

fn tile_place(cascade: WaveCascade, place_m: vec2f) -> vec2f {
    return cascade.anchor + complex_product(cascade.turn, place_m);
}
