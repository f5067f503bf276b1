// The swell, and the surf that it and the wind sea become on a bed. `train.rs` is its twin.
//
// One line of crests runs from deep water up the beach. The bed's map says how late and how high it arrives. It breaks
// where its height passes 0.78 of the depth (McCowan 1894), and its profile is that of Abreu and others (2010), which
// runs from a sine through a peak to a sawtooth.

struct Shore {
    depth_m: f32,
    delay_s: f32,
    gain: f32,
    least_depth_m: f32,
}

struct Surf {
    height_m: f32,
    // Its rise for each cycle.
    rate_m: f32,
    // Since the last crest passed, from 0 to 1.
    cycle: f32,
    amplitude_m: f32,
    // Both from 0 to 1.
    steepness: f32,
    breaking: f32,
    // What a breaking crest adds to the share of the short waves, which makes it ragged.
    churn: f32,
    // How high this crest runs up a beach, and how high the greatest do.
    run_up_m: f32,
    highest_run_up_m: f32,
}

fn has_surf(water: u32) -> bool {
    return frame.water[water].swell_m + frame.water[water].wind_m > 0.0;
}

fn shore_at(water: u32, place_m: vec2f) -> Shore {
    let mapping = frame.water[water].bed;
    if mapping.x == 0.0 {
        return Shore(200.0, 0.0, 1.0, 200.0);
    }
    let texel = textureSampleLevel(shore_map, clamped, place_m * mapping.xy + mapping.zw, 0.0);
    return Shore(texel.x, texel.y, texel.z, texel.w);
}

fn surf_at(water: u32, place_m: vec2f, shore: Shore) -> Surf {
    let own = &frame.water[water];
    let phases = fract(vec4f(place_m, 1.0, -shore.delay_s) * mat4x4f((*own).train[0], (*own).train[1], (*own).train[2], (*own).train[3]));
    let sways = -sin(TAU * phases.yzw - PI);
    let deep = saturate(shore.depth_m * (*own).calming);
    let usual_m = sqrt((*own).swell_m * (*own).swell_m + (*own).wind_m * (*own).wind_m * (1.0 - deep * deep));
    let offshore_m = usual_m * (1.0 + 0.3 * sways.x + 0.25 * sways.y);
    let arriving_m = offshore_m * shore.gain;
    let swash_m = 0.5 * offshore_m * min(shore.gain, 1.0) + 1e-4;
    let limit_m = 0.39 * max(shore.least_depth_m, 0.0) + swash_m;
    let load = arriving_m / limit_m;
    let amplitude_m = min(arriving_m, limit_m * (1.0 - 0.3 * smoothstep(1.0, 1.8, load)));
    let steepness = min(min(arriving_m, limit_m) / (0.39 * max(shore.depth_m, 0.0) + swash_m), 1.0);

    let peak = 0.965 * steepness * (2.0 - steepness);
    let lean = 0.92 * smoothstep(0.5, 1.0, steepness);
    let flat = complement(peak);
    let upright = complement(lean);
    let cycle = fract(phases.x + 0.07 * sways.y + 0.14 * sways.z);
    let turn = -unit_at(cycle - 0.5);
    let crowding = 1.0 / (1.0 - peak * turn.x);
    let profile = flat * (lean * turn.y + upright * (turn.x - peak / (1.0 + flat))) * crowding;
    let rate = TAU * (flat * (lean * turn.x - upright * turn.y) - profile * peak * turn.y) * crowding;
    // On the beach it is a sheet that follows the ground.
    let thinning = 0.5 + 0.5 * saturate(0.5 * shore.depth_m / swash_m);
    let height_m = (amplitude_m * profile + 0.3 * swash_m * steepness) * thinning + 0.5 * clamp(-shore.depth_m, 0.0, 2.0 * swash_m);
    let breaking = smoothstep(0.85, 1.15, load) * smoothstep(0.6, 0.95, steepness);
    let churn = breaking * min(9.0 * amplitude_m, 4.0) * thinning * saturate(5.0 * (1.0 - peak) * crowding);
    return Surf(height_m, amplitude_m * rate * thinning, cycle, amplitude_m, steepness, breaking, churn, 1.2 * swash_m, 0.9 * usual_m * min(shore.gain, 1.0));
}
