// All wakes and splashes together. Places are metres east and north of the camera.

fn is_circle_near(middle_m: vec2f, radius_m: f32, from_m: vec2f, to_m: vec2f) -> bool {
    let way_m = to_m - from_m;
    let share = saturate(dot(middle_m - from_m, way_m) / max(dot(way_m, way_m), 1e-12));
    return distance(from_m + way_m * share, middle_m) < radius_m;
}

// A bit for each piece of a wake in x, and each splash in y, that may come within `margin_m` of a stretch of ground.
fn disturbances_along(water: u32, from_m: vec2f, to_m: vec2f, margin_m: f32) -> vec2u {
    var mask = vec2u(0u);
    for (var index = 0u; index < disturbances.piece_count; index++) {
        let piece = disturbances.pieces[index];
        let hull_m = disturbances.hulls[piece.hull].place_m;
        if piece.water != water || !is_circle_near(hull_m + piece.middle_m, piece.radius_m + margin_m, from_m, to_m) {
            continue;
        }
        var is_near = piece.bobbing_reach_m > 0.0 && is_circle_near(hull_m, piece.bobbing_reach_m + margin_m, from_m, to_m);
        for (var node = piece.first_node + 1u; node < piece.end_node && !is_near; node++) {
            is_near = is_leg_near(track_nodes[node - 1u], track_nodes[node], mat2x2f(from_m - hull_m, to_m - hull_m), margin_m);
        }
        mask.x |= u32(is_near) << index;
    }
    for (var index = 0u; index < disturbances.impact_count; index++) {
        let impact = disturbances.impacts[index];
        mask.y |= u32(impact.water == water && is_circle_near(impact.place_m, impact.reach_m + margin_m, from_m, to_m)) << index;
    }
    return mask;
}

fn ripples_at(mask: vec2u, place_m: vec2f, footprint_m: f32) -> Ripple {
    var sum = Ripple();
    var limit_m = 0.0;
    for (var bits = mask.x; bits != 0u; bits &= bits - 1u) {
        let piece = disturbances.pieces[firstTrailingBit(bits)];
        sum = ripple_sum(sum, piece_at(piece, place_m, footprint_m));
        limit_m = disturbances.hulls[piece.hull].limit_m;
    }
    for (var bits = mask.y; bits != 0u; bits &= bits - 1u) {
        let impact = disturbances.impacts[firstTrailingBit(bits)];
        sum = ripple_sum(sum, impact_at(impact, place_m, footprint_m));
        limit_m = impact.limit_m;
    }
    sum.height_m = clamp(sum.height_m, -limit_m, limit_m);
    return sum;
}

// Compilers drop what only slopes and foam need.
fn disturbed_height_m(mask: vec2u, place_m: vec2f, footprint_m: f32) -> f32 {
    return ripples_at(mask, place_m, footprint_m).height_m;
}

// The slope east and north, the cover of foam, and the variance of the slopes that were left out.
fn disturbed_at(mask: vec2u, place_m: vec2f, footprint_m: f32) -> vec4f {
    let sum = ripples_at(mask, place_m, footprint_m);
    return vec4f(sum.slope, sum.foam, sum.variance);
}
