// Light in a cloud layer.
//
// Near the camera diffuse light comes from the layer's cache. Further off it comes from optical depths about the point:
// a sheet is a slab, whose light has a closed form (delta-Eddington), and in a heap light falls off from the lit face
// as it leaks out of the sides. The coefficients are a fit to path-traced views of all kinds of layer.

// A short march shadows the billows, and the shadow volume takes over from its end.
fn layer_light_depth(layer: LayerUniform, point: Aloft, threshold: f32, sharpness: f32, jitter: f32, steps: u32) -> f32 {
    let light = frame.lights[frame.shadows.key].direction;
    let rise = dot(light, point.up);
    // The shadow volume stops following a light that is very low, so then the march goes further.
    let low = saturate(1.5 - 15.0 * rise);
    let reach_m = min(layer.size_m * mix(0.17, 0.5, low), layer.thickness_m / max(abs(rise), 0.01));
    let growth = exp2(6.0 / f32(steps));
    var from_m = 0.0;
    var to_m = reach_m * growth / 64.0;
    var depth = 0.0;
    for (var index = 0u; index < steps; index++) {
        let along_m = mix(from_m, to_m, 0.25 + 0.5 * jitter);
        // The planet is flat enough over this distance.
        let step_m = light * along_m;
        let next = Aloft(point.offset_m + step_m, point.ground_m + step_m - point.up * (rise * along_m), point.height_m + rise * along_m, point.up, point.radius_m);
        // With no early exits, all the steps' samples can be in flight at once.
        var detail = vec4f(0.0);
        if index + 2u < steps && sharpness > 0.0 {
            detail = detail_noise(layer, next, min(sharpness, 1.0));
        }
        depth += eroded_extinction(layer, layer_shape(layer, next, threshold_near(layer, next, threshold)), detail) * (to_m - from_m);
        from_m = to_m;
        to_m *= growth;
    }
    return depth + far_light_depth(layer, point.offset_m + light * reach_m, point.height_m + rise * reach_m, rise);
}

// Transport depths from a point: to the light, the eye, the cloud's side and its base, and from base to top.
struct Depths {
    front: f32,
    seen: f32,
    inside: f32,
    below: f32,
    whole: f32,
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

// Diffuse light scattered toward the eye, for a key light of 1 and for a sky of 1.
fn distant_diffuse(layer: LayerUniform, point: Aloft, depths: Depths, direction: vec3f) -> vec2f {
    let rise = dot(frame.lights[frame.shadows.key].direction, point.up);
    let lean = layer.optics.reduced_g * dot(direction, point.up);
    let incidence = max(rise, 0.1);
    let beams = exp(-vec2f(depths.front, depths.front + depths.below / incidence) / (1.0 - layer.optics.reduced_g));
    let sheet = 1.41 * slab_light(incidence, vec2f(2.1 * depths.front * incidence, depths.below), beams, lean);

    let inside = min(depths.inside, depths.below);
    let profile = 0.364 * exp(-0.94 * depths.front) + 0.278 / (1.0 + 0.18 * depths.front);
    // Only as much light comes back as there is cloud around to turn it.
    let bulk = 0.006 * depths.whole + 0.025 * inside + 0.072 * depths.seen;
    let heap = profile * bulk / (bulk + 1.0) * sqrt(1.0 + 1.7 * inside + 1.1 * depths.seen);
    // A low light meets even a sheet's bumps from the side.
    let key = mix(sheet, heap, max(layer.heaped, saturate(2.0 - 4.0 * rise)));

    // A heap's sides see both sky and ground.
    let above = max(0.8 * (depths.whole - depths.below), depths.inside);
    let skyward = (0.8 * depths.below + 2.0 / 3.0 + lean) / (above + 0.8 * depths.below + 4.0 / 3.0);
    return vec2f(key, mix(skyward, 0.5, 0.4 * layer.heaped));
}

// The same from the cache. A cell holds the mean over many free paths, but light drains toward the true surface
// and gathers just under the lit one, which is what draws the billows.
fn nearby_diffuse(layer: LayerUniform, point: Aloft, depths: Depths, glance: Glance) -> vec2f {
    let cached = cached_diffuse(layer, point, glance.direction);
    let sunk = min(0.2 * depths.inside + 0.85 * depths.seen, 8.0);
    let cell_depth = layer.cell_m * layer.extinction * transport_share(layer.optics).g;
    var kept = (0.134 + 0.22 * exp(-0.046 * depths.front)) * (1.0 + sunk) / ((1.0 + 0.054 * sunk) * (1.0 + 0.095 * cell_depth));
    // A sheet's cells take in too much of a grazing light.
    kept *= mix(1.16 - 0.64 * exp(-4.0 * max(dot(frame.lights[frame.shadows.key].direction, point.up), 0.1)), 1.0, layer.heaped);
    // They also hold light back from its base. In a heap, billows that stand out get more than the creases between them.
    kept *= mix(1.43 - 0.94 * height_in_layer(layer, point), 0.47 + 0.74 * exp(-0.5 * depths.inside), layer.heaped);
    // Light that has only just come in still leans forward.
    let gain = 0.175 + 0.138 * layer.heaped + 0.23 * max(glance.cosine, 0.0);
    let gathered = gain * exp(-1.13 * depths.front) * cached.depth / (cached.depth + 3.7);
    let key = max(cached.mean.x + 0.68 * cached.toward_eye.x, 0.0) * kept + gathered;
    return vec2f(key, saturate(cached.mean.y + layer.optics.reduced_g * cached.toward_eye.y));
}

fn layer_scattering(layer: LayerUniform, point: Aloft, shape: Shape, light_depth: f32, glance: Glance) -> Scattered {
    let optics = layer.optics;
    let rise = dot(frame.lights[frame.shadows.key].direction, point.up);
    let share = transport_share(optics).g;
    let scattering = 1.0 - optics.peak;
    let lengths_m = vec3f(shape.depth_m + layer.detail_m, shape.above_base_m, layer.thickness_m * reached_height(shape.strength));
    let around = layer.extinction * share * max(lengths_m, vec3f(0.0));
    let depths = Depths(share * light_depth, share * glance.depth, around.x, around.y, around.z);

    let nearness = cache_weight(layer, point);
    var diffused = vec2f(0.0);
    if nearness > 0.0 {
        diffused = nearness * nearby_diffuse(layer, point, depths, glance);
    }
    if nearness < 1.0 {
        diffused += (1.0 - nearness) * distant_diffuse(layer, point, depths, glance.direction);
    }
    // What does not come from the sky comes from the ground.
    let skyward = diffused.y;
    let higher = overcast_under(point.offset_m, layer.cover_above);
    let key = direct_scattering(optics, glance, light_depth) + scattering * (diffused.x + skyward * higher.diffused * max(rise, 0.0) / PI);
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
