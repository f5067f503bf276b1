// Light on a surface that may be under water.

// An open boat is lit as in the air, and a submarine as the water around it.
fn lighting_submersion(offset_m: vec3f) -> Submersion {
    var found = submersion_at(offset_m);
    if found.depth_m > 0.0 && dry_spaces() != 0u {
        let gap = next_gap(dry_spaces(), offset_m, water_up(found.water, offset_m), 0.0);
        found.depth_m *= f32(gap.x > 0.0 || gap.y < found.depth_m);
    }
    return found;
}

// The share of a light that the water lets down to a point. Hosts light their surfaces from its direction in the air,
// so this is the share that is right for level ground.
fn water_transmittance_to(index: u32, offset_m: vec3f) -> vec3f {
    let found = lighting_submersion(offset_m);
    if found.depth_m <= 0.0 {
        return vec3f(1.0);
    }
    let up = water_up(found.water, offset_m);
    let toward = toward_refracted(frame.lights[index].direction, up);
    let rise = max(dot(toward, up), 0.5);
    let path_m = found.depth_m / rise;
    let run_m = chart_place_m(found.water, toward * path_m);
    let blur_m = 3.0 * water_footprint_m(length(offset_m));
    let focus = caustic_gain(found.water, chart_place_m(found.water, offset_m) + run_m, found.footing.place_m + run_m, path_m, blur_m);
    let entering = 1.0 - reflectance(saturate(dot(frame.lights[index].direction, up)), WATER_INDEX) * saturate(10.0 * found.depth_m);
    return water_beam_share(frame.water[found.water].optics, rise, found.depth_m) * (entering * focus);
}

// The share of a lamp's light that the water between them lets reach a point. Scattered light still arrives.
fn water_transmittance_from(lamp_m: vec3f, offset_m: vec3f) -> vec3f {
    let found = submersion_at(offset_m);
    if found.depth_m <= 0.0 || is_dry_space(offset_m) {
        return vec3f(1.0);
    }
    let rise_m = dot(lamp_m - offset_m, water_up(found.water, offset_m));
    let length_m = distance(lamp_m, offset_m) * found.depth_m / max(rise_m, found.depth_m);
    return exp(-frame.water[found.water].optics.absorption * length_m);
}

fn submerged_irradiance(offset_m: vec3f, normal: vec3f) -> vec3f {
    let found = lighting_submersion(offset_m);
    let up = select(normal, water_up(found.water, offset_m), found.depth_m > 0.0);
    let surface_m = offset_m + up * found.depth_m;
    // The first hand's breadth of water eases from the one light to the other.
    let wet = saturate(10.0 * found.depth_m);
    let sky = overcast_irradiance(surface_m, select(normal, normalize(mix(normal, up, wet) + 1e-4 * up), wet > 0.0));
    if found.depth_m <= 0.0 {
        return sky;
    }
    let key = frame.lights[frame.shadows.key];
    let light = admitted(key.irradiance * shadowed_transmittance(frame.shadows.key, surface_m), dot(key.direction, up), sky);
    return mix(sky, water_diffuse_irradiance(frame.water[found.water].optics, light, found.depth_m, dot(normal, up)), wet);
}
