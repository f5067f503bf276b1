// Light in a cloud layer.
//
// A layer is too wide to cache. Instead each point is taken to lie in a slab whose diffuse light has a closed form
// (delta-Eddington). For a sheet the slab is the sheet. For a heap it faces the light, is as thick as the heap, and
// loses light through its sides.

// The cosine at which light meets a heap, on average.
const HEAP_INCIDENCE = 0.75;
const HEAP_GAIN = 1.0;
// How steeply light falls toward a side that is nearer than the lit face.
const SIDE_FALL = 0.9;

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
        if 2u * index <= LIGHT_STEPS {
            detail = detail_noise(layer, next, min(sharpness, 1.0));
        }
        depth += eroded_extinction(layer, layer_shape(layer, next, threshold), detail) * (to_m - from_m);
        from_m = to_m;
        to_m *= growth;
    }
    let end_m = point.height_m + rise * reach_m;
    let shadow = layers_depth(point.offset_m + light * reach_m, end_m);
    let unknown = layer.extinction * layer.coverage * layer.coverage * 0.5 * max(layer.base_m + 0.7 * layer.thickness_m - end_m, 0.0) / max(rise, 0.07);
    return depth + mix(unknown, shadow.x, shadow.y) * saturate(0.25 + 20.0 * rise) + clusters_depth(point.offset_m, NO_CLUSTER);
}

// Diffuse fluence (x) and flux away from the light (y) per unit of irradiance, in a slab that absorbs nothing.
// `front` and `back` are the transport depths to its two faces, and `beam` is the reduced beam's transmittance to here.
fn slab_light(incidence: f32, front: f32, back: f32, beam: f32, beam_per_depth: f32) -> vec2f {
    let beam_out = beam * exp(-back * beam_per_depth / incidence);
    let entering = 2.0 + 3.0 * incidence;
    let leaving = (3.0 * incidence - 2.0) * beam_out;
    let resistance = front + back + 4.0 / 3.0;
    let fluence = (entering * (back + 2.0 / 3.0) + leaving * (front + 2.0 / 3.0)) / resistance - 3.0 * incidence * beam;
    return incidence * vec2f(fluence, (entering - leaving) / (3.0 * resistance) - beam);
}

fn layer_scattering(layer: LayerUniform, point: Aloft, shape: Shape, light_depth: f32, glance: Glance) -> Scattered {
    let optics = layer.optics;
    let light = frame.lights[frame.shadows.key].direction;
    let rise = dot(light, point.up);
    let share = transport_share(optics).g;
    let per_metre = layer.extinction * share;

    // Transport depths to the cloud's top, its base and its nearest surface.
    let inside = per_metre * max(shape.depth_m + 0.5 * layer.detail_m, 0.0);
    let whole = per_metre * layer.thickness_m * reached_height(shape.strength);
    let below = 0.8 * per_metre * max(shape.above_base_m, 0.0);
    let above = max(0.8 * whole - below, inside);

    // A low light meets even a sheet's bumps from the side.
    let heaped = max(layer.heaped, saturate(1.0 - 6.0 * rise));
    let incidence = mix(max(rise, 0.1), HEAP_INCIDENCE, layer.heaped);
    let front = light_depth * share * incidence;
    let back = mix(below, 0.7 * whole, heaped);
    let beam = exp(-light_depth * (1.0 - optics.peak));
    let slab = slab_light(incidence, front, back, beam, (1.0 - optics.peak) / share);
    let sideways = pow(min((min(inside, below) + 2.0 / 3.0) / (front + 2.0 / 3.0), 1.0), SIDE_FALL);
    let leak = mix(1.0, HEAP_GAIN * sideways, heaped);
    let from_light = normalize(mix(point.up, light, 0.9 * heaped));
    let diffuse = max(slab.x + 3.0 * optics.reduced_g * slab.y * dot(glance.direction, from_light), 0.0) * leak / (4.0 * PI);

    // Sky and ground share the rest. A heap's sides see both.
    let skyward = mix((below + 2.0 / 3.0 + optics.reduced_g * dot(glance.direction, point.up)) / (above + below + 4.0 / 3.0), 0.5, 0.4 * layer.heaped);
    let scattering = 1.0 - optics.peak;
    let above_layer = overcast_at(point.offset_m, layer.base_m + layer.thickness_m);
    let key = direct_scattering(optics, glance, light_depth) + scattering * (diffuse + skyward * above_layer.diffused * max(rise, 0.0) / PI);
    let scattered = Scattered(key, scattering * skyward * above_layer.sky, scattering * (1.0 - skyward), vec3f(0.0));
    return styled(scattered, optics, glance, light_depth);
}

// Cirrus is thin enough that its own depth, taken as a sheet, is all the shadow it has.
fn cirrus_scattering(layer: LayerUniform, point: Aloft, extinction: f32, glance: Glance) -> Scattered {
    let rise = dot(frame.lights[frame.shadows.key].direction, point.up);
    let light_depth = 0.4 * extinction * layer.thickness_m / max(abs(rise), 0.2);
    let ambient = 0.5 * (1.0 - layer.optics.peak);
    return Scattered(direct_scattering(layer.optics, glance, light_depth) * (1.0 + 0.3 * light_depth), ambient, ambient, vec3f(0.0));
}
