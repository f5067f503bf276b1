// The height of the waves over a place. `query/mod.rs` is its twin.
//
// Short waves ride on long ones: each cascade is read where the water that the longer ones have shifted came from.

// Wind waves give way to the surf in the shallows, and the long ones do not reach behind land.
fn cascade_share(cascade: WaveCascade, shore: Shore, churn: f32) -> f32 {
    let calmed = mix(cascade.least_share, 1.0, saturate(shore.depth_m * cascade.calming));
    return select(calmed * min(shore.gain, 1.0), calmed + churn, cascade.rank > 1u);
}

// Height, and shift east and north.
fn cascade_shape_m(cascade: WaveCascade, place_m: vec2f) -> vec3f {
    return textureSampleLevel(waves, tiling, tile_place(cascade, place_m), cascade.layer, 0.0).xyz;
}

// Waves much lower than a pixel are left out.
fn seen_share(cascade: WaveCascade, footprint_m: f32) -> f32 {
    return saturate(2.0 - footprint_m * cascade.fading);
}

// The height, and then the place that the water there came from.
fn waves_at(water: u32, place_m: vec2f, gain: f32, footprint_m: f32) -> vec3f {
    let shore = shore_at(water, place_m);
    var surf: Surf;
    if has_surf(water) {
        surf = surf_at(water, place_m, shore);
    }
    var found = vec3f(surf.height_m, place_m);
    for (var at = 0u; at < frame.water[water].shaping_count; at++) {
        let cascade = frame.water[water].cascades[at];
        let seen = seen_share(cascade, footprint_m);
        if seen > 0.0 {
            found += cascade_shape_m(cascade, found.yz) * vec3f(1.0, -1.0, -1.0) * (gain * seen * cascade_share(cascade, shore, surf.churn));
        }
    }
    return found;
}
