// The water before a point, from the nodes.

struct Soaking {
    // Where the air ends. NEVER if the point is dry.
    air_m: f32,
    transport: Transport,
}

fn soaking_of(sight: Sight, distance_m: f32) -> Soaking {
    let dry = Soaking(NEVER, Transport(vec3f(0.0), vec3f(1.0)));
    if water_count() == 0u {
        return dry;
    }
    var passage = passage_from(sight, first_distance_m(sight));
    var corners = corners_about(sight.clip);
    var nearest = 0;
    for (var at = 1; at < 4; at++) {
        nearest = select(nearest, at, corners.shares[at] > corners.shares[nearest]);
    }
    // Only a node knows of a sight that gets into the water through an exclusion further on.
    let flags = locals.water_nodes[corners.indices[nearest]].flags;
    if !passage.under && (flags & NODE_UNDER) != 0u && unpack2x16float(flags).y > 1.01 * passage.from_m {
        passage = Passage(flags & 0xffu, true, unpack2x16float(flags).y, NEVER, false);
    }
    corners = on_side(corners, passage.under);
    // One over the distance is even across a plane in perspective.
    var nearness = vec2f(0.0);
    var skin = vec4f(0.0);
    for (var at = 0; at < 4; at++) {
        let node = &locals.water_nodes[corners.indices[at]];
        if (*node).distance_m < NEVER {
            nearness += vec2f(select(1.0 / (*node).distance_m, (*node).distance_m, sight.parallel), 1.0) * corners.shares[at];
            skin += halves((*node).skin) * corners.shares[at];
            passage.water = select((*node).flags & 0xffu, passage.water, passage.under);
        }
    }
    if nearness.y > 0.5 {
        passage.distance_m = select(nearness.y / nearness.x, nearness.x / nearness.y, sight.parallel);
        skin /= nearness.y;
    }
    let air_m = select(passage.distance_m, passage.from_m, passage.under);
    if air_m >= distance_m {
        return dry;
    }
    let lighting = lighting_among(corners);
    let up = water_up(passage.water, sight.origin + sight.direction * air_m);
    let dive = dive_of(passage, sight, lighting, up, up, up);
    return Soaking(air_m, through_water(passage, dive, Skin(skin.rgb, skin.a), sight, distance_m, lighting.rays));
}
