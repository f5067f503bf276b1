// Light in a cloud layer.
//
// A layer is too wide to cache, so its diffuse light comes from optical depths about the point. A sheet is a slab,
// whose light has a closed form (delta-Eddington). In a heap, light falls off from the lit face as it leaks out of the
// sides. The coefficients are a least-squares fit to 24 path-traced views of cumulus, stratocumulus and stratus.

// A short march shadows the billows, and the shadow volume takes over from its end.
fn layer_light_depth(layer: LayerUniform, point: Aloft, threshold: f32, sharpness: f32, jitter: f32) -> f32 {
    let light = frame.lights[frame.shadows.key].direction;
    let rise = dot(light, point.up);
    // The shadow volume stops following a light that is very low, so then the march goes further.
    let low = saturate(1.5 - 15.0 * rise);
    let reach_m = min(layer.size_m * mix(0.17, 0.5, low), layer.thickness_m / max(abs(rise), 0.01));
    let growth = exp2(6.0 / f32(LIGHT_STEPS));
    var from_m = 0.0;
    var to_m = reach_m * growth / 64.0;
    var depth = 0.0;
    for (var index = 0u; index < LIGHT_STEPS; index++) {
        let along_m = mix(from_m, to_m, 0.25 + 0.5 * jitter);
        // The planet is flat enough over this distance.
        let step_m = light * along_m;
        let next = Aloft(point.offset_m + step_m, point.ground_m + step_m - point.up * (rise * along_m), point.height_m + rise * along_m, point.up, point.radius_m);
        // With no early exits, all the steps' samples can be in flight at once.
        var detail = vec4f(0.0);
        if 2u * index < LIGHT_STEPS && sharpness > 0.0 {
            detail = detail_noise(layer, next, min(sharpness, 1.0));
        }
        // Procedural regions change too slowly to matter here, but a weather map may not.
        var level = threshold;
        if layer.map_size.x > 0.0 {
            level = cloud_threshold(layer, next.ground_m);
        }
        depth += eroded_extinction(layer, layer_shape(layer, next, level), detail) * (to_m - from_m);
        from_m = to_m;
        to_m *= growth;
    }
    return depth + far_light_depth(layer, point.offset_m + light * reach_m, point.height_m + rise * reach_m, rise);
}

// Optical depth along the light's way beyond a point, for a few hundred metres.
fn depth_beyond(layer: LayerUniform, point: Aloft, light_depth: f32, unknown: f32) -> f32 {
    let light = frame.lights[frame.shadows.key].direction;
    let rise = max(dot(light, point.up), 0.01);
    let reach_m = min(0.2 * layer.size_m, (point.height_m - layer.base_m) / rise);
    let shadow = layers_depth(point.offset_m - light * reach_m, point.height_m - rise * reach_m);
    return mix(unknown, max(shadow.x - light_depth, 0.0), shadow.y * saturate(15.0 * rise));
}

// Diffuse light scattered toward the eye, per unit of irradiance, in a slab that absorbs nothing. `faces` are the
// transport depths to its lit face and its far one, and `beams` the reduced beam's transmittance to here and to there.
fn slab_light(incidence: f32, faces: vec2f, beams: vec2f, lean: f32) -> f32 {
    let entering = 2.0 + 3.0 * incidence;
    let leaving = (3.0 * incidence - 2.0) * beams.y;
    let resistance = faces.x + faces.y + 4.0 / 3.0;
    let fluence = (entering * (faces.y + 2.0 / 3.0) + leaving * (faces.x + 2.0 / 3.0)) / resistance - 3.0 * incidence * beams.x;
    let flux = (entering - leaving) / (3.0 * resistance) - beams.x;
    return incidence * max(fluence + 3.0 * flux * lean, 0.0) / (4.0 * PI);
}

// The same in a heap, from transport depths: toward the light, beyond the point, to the nearest surface, and across.
fn heap_light(front: f32, beyond: f32, inside: f32, whole: f32, beam: f32) -> f32 {
    let profile = 0.225 * exp(-0.45 * front) + 0.051 / (1.0 + 0.255 * front);
    // Only as much light comes back as there is cloud around to turn it.
    let bulk = 0.03 * whole + 0.18 * beyond + 0.06 * inside;
    return profile * bulk / (bulk + 1.0) * sqrt(1.0 + 0.43 * inside) * (1.0 - 0.16 * beam);
}

fn layer_scattering(layer: LayerUniform, point: Aloft, shape: Shape, light_depth: f32, glance: Glance) -> Scattered {
    let optics = layer.optics;
    let rise = dot(frame.lights[frame.shadows.key].direction, point.up);
    let share = transport_share(optics).g;
    let scattering = 1.0 - optics.peak;
    let lean = optics.reduced_g * dot(glance.direction, point.up);

    // All of these are transport depths.
    let per_metre = layer.extinction * share;
    let inside = per_metre * max(shape.depth_m + layer.detail_m, 0.0);
    let whole = per_metre * layer.thickness_m * reached_height(shape.strength);
    let below = per_metre * max(shape.above_base_m, 0.0);
    let front = share * light_depth;
    let beyond = share * depth_beyond(layer, point, light_depth, 0.3 * whole / share);

    let beam = exp(-light_depth * scattering);
    let incidence = max(rise, 0.1);
    let faces = vec2f(1.23 * front * incidence, 0.76 * below + 0.16 * beyond * incidence);
    let sheet = 1.155 * slab_light(incidence, faces, beam * vec2f(1.0, exp(-faces.y * scattering / (share * incidence))), lean);
    // A low light meets even a sheet's bumps from the side.
    let heaped = max(layer.heaped, saturate(1.74 - 3.48 * rise));
    let diffuse = mix(sheet, heap_light(front, beyond, min(inside, below), whole, beam), heaped);

    // Sky and ground share the rest. A heap's sides see both.
    let above = max(0.8 * (whole - below), inside);
    let skyward = mix((0.8 * below + 2.0 / 3.0 + lean) / (above + 0.8 * below + 4.0 / 3.0), 0.5, 0.4 * layer.heaped);
    let higher = overcast_at(point.offset_m, layer.base_m + layer.thickness_m);
    let key = direct_scattering(optics, glance, light_depth) + scattering * (diffuse + skyward * higher.diffused * max(rise, 0.0) / PI);
    let scattered = Scattered(key, scattering * skyward * higher.sky, scattering * (1.0 - skyward), vec3f(0.0));
    return styled(scattered, optics, glance, light_depth);
}

// Cirrus is thin enough that its own depth, taken as a sheet, is all the shadow it has.
fn cirrus_scattering(layer: LayerUniform, point: Aloft, extinction: f32, glance: Glance) -> Scattered {
    let rise = dot(frame.lights[frame.shadows.key].direction, point.up);
    let light_depth = 0.4 * extinction * layer.thickness_m / max(abs(rise), 0.2);
    let ambient = 0.5 * (1.0 - layer.optics.peak);
    return Scattered(direct_scattering(layer.optics, glance, light_depth) * (1.0 + 0.3 * light_depth), ambient, ambient, vec3f(0.0));
}
