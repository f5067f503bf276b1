// Air, fog and clouds up to any point, from what every shader can reach: the clouds come from their coarse copy.

// The share of a water cloud's extinction that does not go straight on: one less g squared.
const REDUCED_SHARE = 0.28;

fn has_clouds() -> bool {
    return frame.shadows.layered + frame.shadows.cluster_count > 0u;
}

fn coarse_detail(sight: Sight) -> Detail {
    if !has_clouds() {
        return NO_DETAIL;
    }
    return detail_from(read_shade(sight.clip, f32(SHADE_SLICES) + 0.5), read_shade(sight.clip, f32(SHADE_SLICES) + 1.5));
}

fn detail_transmittance(found: Detail, distance_m: f32) -> f32 {
    if found.transmittance >= 1.0 {
        return 1.0;
    }
    return mix(1.0, found.transmittance, share_before(found, distance_m));
}

fn coarse_transport(sight: Sight, distance_m: f32, found: Detail) -> Transport {
    let near_m = min(distance_m, near_end_m());
    let near_shaded = frame.near.length_m > 0.0;
    var air: Transport;
    var near: vec3f;
    // A loop, so that the code is there once.
    for (var turn = 0u; turn <= u32(near_shaded && distance_m > near_m); turn++) {
        let end_m = select(distance_m, near_m, turn == 1u);
        let carried = carry(sight, end_m, TO_SURFACE);
        near = carried.light;
        if has_clouds() {
            near *= cloud_shade(sight, end_m);
        }
        if turn == 0u {
            air = Transport(near, carried.transmittance);
        } else {
            near = near_part(air.light, near, distance_m);
        }
    }
    if found.transmittance < 1.0 {
        let through = detail_transmittance(found, distance_m);
        // The cloud's own light comes from deeper than the air's, since much of what a cloud stops goes straight on.
        let of_air = min(air.light * (1.0 - found.transmittance), found.light);
        let light = of_air * share_before(found, distance_m) + (found.light - of_air) * thinned_share_before(found, distance_m, REDUCED_SHARE);
        air = Transport(air.light * through + light, air.transmittance * through);
    }
    if near_shaded {
        air.light = max(air.light - near * near_loss(sight, near_m) * unhidden_before(found, near_m), vec3f(0.0));
    }
    return air;
}
