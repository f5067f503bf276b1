// Fills the nodes: where each one's sight meets the water, the light there, god rays, and what the surface mirrors.

// A faithful mean of the caustics is fainter than rays look in photographs, whose cameras add contrast.
const RAY_CONTRAST = 2.2;

fn packed_halves(values: vec4f) -> vec2u {
    let kept = min(values, vec4f(HALF_MAX));
    return vec2u(pack2x16float(kept.xy), pack2x16float(kept.zw));
}

// Gives the means up to each of RAY_KNOTS. All sights take the same steps, which leaves no noise.
fn god_rays(passage: Passage, sight: Sight, bundle: Bundle, dive: Dive, up: vec3f) -> vec4f {
    let water = passage.water;
    let sighting = sighting_m(frame.water[water].optics);
    let unit_m = ray_unit_m(frame.water[water].optics, dive.cosine);
    let start_m = sight.origin + sight.direction * passage.from_m;
    let run = chart_place_m(water, toward_refracted(frame.lights[frame.shadows.key].direction, up));
    let among_waves_m = footing_at(water, start_m, -NEVER).place_m - chart_place_m(water, start_m);
    let steps = max(frame.waters.steps, 4u);
    var means: vec4f;
    var sum = vec2f(0.0, 1e-12);
    for (var knot = 0u; knot < 4u; knot++) {
        let first_m = select(RAY_KNOTS[max(knot, 1u) - 1u], 0.0, knot == 0u) * unit_m;
        let step_m = (RAY_KNOTS[knot] * unit_m - first_m) / f32(steps);
        let unshadowed = mapped_light(bundle, knot, passage.from_m + first_m + vec2f(0.0, step_m * f32(steps)));
        for (var step = 0.5; step < f32(steps); step += 1.0) {
            let at_m = first_m + step * step_m;
            let path_m = max(dive.depth_m + dive.descent * at_m, 0.0) / dive.light.rise;
            let entry_m = chart_place_m(water, start_m + sight.direction * at_m) + run * path_m;
            let gain = caustic_gain(water, entry_m, entry_m + among_waves_m, path_m, 0.25 * step_m * sighting / unit_m);
            sum += vec2f(unshadowed * mix(1.0, gain, RAY_CONTRAST), 1.0) * (step_m * exp(-(at_m + path_m - dive.depth_m) / sighting) * saturate(path_m));
        }
        means[knot] = (sum.x + 1e-12) / sum.y;
    }
    return max(means, vec4f(0.0));
}

// Where a sight is lit from: the surface that it meets, or else that over or under the middle of its way.
fn lit_point_m(passage: Passage, sight: Sight) -> vec3f {
    var distance_m = min(passage.distance_m, select(1e4 + 1e3 * abs(frame.waters.eye_height_m), passage.from_m + 8.0, passage.under));
    if passage.distance_m == NEVER && !passage.under {
        distance_m = min(distance_m, abs(frame.waters.eye_height_m) / max(abs(dot(sight.direction, frame.eye.up)), 1e-3));
    }
    let point_m = sight.origin + sight.direction * distance_m;
    if passage.distance_m == distance_m || is_river(passage.water) {
        return point_m;
    }
    return point_m - water_up(passage.water, point_m) * clamp(mean_height_m(passage.water, point_m), -1e4, 1e4);
}

@compute @workgroup_size(8, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2f(id.xy) >= frame.waters.nodes) {
        return;
    }
    let last = frame.waters.nodes - 1.0;
    let sight = sight_through(vec2f(id.xy) / last * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0));
    drop_missed_spaces(sight);
    let bundle = bundle_of(sight, id.xy, last);
    var passage = trace_water(sight, NEVER, Hint(vec2f(0.0, NEVER), 0.0, 0u, vec2u(0u), 0u), 5u * frame.waters.steps);
    passage.water *= 1u - LONE_WATER;
    let water = passage.water;
    let point_m = lit_point_m(passage, sight);
    let up = water_up(water, point_m);
    let key = frame.shadows.key;
    var lighting = Lighting(frame.lights[key].irradiance * shadowed_transmittance(key, point_m), 1.0, overcast_irradiance(point_m, up), vec4f(1.0));

    var skin = Skin(vec3f(0.0), 1.0);
    var mask = vec2u(0u);
    var mirror_m = NEVER;
    let dive = dive_of(passage, sight, lighting, up, up, up);
    // From the air only a few sights get in, through a hull, and all the others would wait for them.
    if passage.under && (frame.waters.immersion != DRY || sight.parallel) {
        lighting.rays = god_rays(passage, sight, bundle, dive, up);
    }
    if passage.distance_m < NEVER && !passage.open {
        // As far as the next nodes' surfaces may lie.
        let gap_m = 1.5 * water_footprint_m(passage.distance_m) * frame.eye.size.y / last.y;
        let ends_m = passage.distance_m + vec2f(-1.0, 1.0) * min((gap_m + frame.water[water].reach_m) / max(abs(dot(sight.direction, up)), 1e-3), abs(passage.distance_m));
        mask = disturbances_along(water, chart_place_m(water, sight.origin + sight.direction * ends_m.x), chart_place_m(water, sight.origin + sight.direction * ends_m.y), gap_m);
        let face = face_at(water, sight, passage.distance_m, NEVER, mask);
        let facet = facet_of(face, sight, passage.under);
        if passage.under {
            skin = skin_from_below(water, face, facet, dive, lighting, Mirrored());
        } else {
            lighting.unshadowed = mapped_light(bundle, 0u, vec2f(passage.distance_m));
            skin = skin_from_above(water, face, facet, sight, lighting, Mirrored());
        }
        let out = face.up * select(1.0, -1.0, passage.under);
        mirror_m = march_mirrored_m(sight.origin + sight.direction * passage.distance_m, reflect(sight.direction, out), out, 2u * frame.waters.steps);
    }
    let flags = water | (NODE_UNDER * u32(passage.under)) | (NODE_OPEN * u32(passage.open)) | pack2x16float(vec2f(0.0, min(passage.from_m, HALF_MAX)));
    let light = vec4u(packed_halves(vec4f(lighting.sun, lighting.unshadowed)), packed_halves(vec4f(lighting.sky, mirror_m)));
    locals.water_nodes[id.y * u32(frame.waters.nodes.x) + id.x] = WaterNode(passage.distance_m, flags, mask, light, packed_halves(lighting.rays), packed_halves(vec4f(skin.light, skin.through)));
}
