// Ground that the waves have just left: dark where it is damp, and shining where a film still lies on it.

struct Wetness {
    water: u32,
    // From 0 to 1.
    damp: f32,
    film: f32,
    // Of the surf that is painted on it when the surface is flat.
    thickness_m: f32,
}

// The depth of water over which the surface fades in at the shore.
const SOFT_SHORE_M = 0.04;
// What wet sand keeps of its brightness. A bed just under the surface keeps about as much.
const WET_SHARE = 0.56;

fn wetness_at(offset_m: vec3f) -> Wetness {
    var found: Wetness;
    for (var water = 0u; water < water_count(); water++) {
        let own = &frame.water[water];
        if (*own).own_reach_m == 0.0 {
            continue;
        }
        let footing = footing_at(water, offset_m, (*own).own_reach_m + 2.0 * SOFT_SHORE_M);
        if !footing.inside || footing.height_m < -(*own).own_reach_m - 2.0 * SOFT_SHORE_M {
            continue;
        }
        let shore = shore_at(water, footing.place_m);
        let surf = surf_at(water, footing.place_m, shore);
        let blotch = textureSampleLevel(waves, tiling, ((*own).pattern_m + footing.place_m) * (61.0 / f32(PATTERN_PERIOD_M)), 0, 0.0).y;
        let lapping_m = 0.35 * (*own).own_reach_m * footing.gain * saturate(0.1 + shore.depth_m);
        let highest_m = max(surf.highest_run_up_m, lapping_m) * (0.75 + 0.5 * blotch);
        let damp = (1.0 - smoothstep(0.75 * highest_m, highest_m + SOFT_SHORE_M, footing.height_m)) * saturate(50.0 * (*own).own_reach_m);
        if damp > found.damp {
            // Only the beach itself holds a film or a sheet, and not a hull or a post.
            let on_bed = 1.0 - smoothstep(0.1, 0.3, abs(footing.height_m + shore.depth_m));
            let dry_m = footing.height_m - surf.height_m;
            let film = (1.0 - smoothstep(0.6, 1.0, footing.height_m / surf.run_up_m)) * exp(-2.0 * max(dry_m, 0.0) / surf.run_up_m);
            found = Wetness(water, damp, on_bed * damp * (0.2 + 0.8 * film), max(-dry_m, 0.0) * on_bed * f32(frame.waters.steps == 0u));
        }
    }
    if found.damp > 0.0 && is_dry_space(offset_m) {
        return Wetness();
    }
    return found;
}
