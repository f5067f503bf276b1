// Lights what the march has met, and carries that light to the eye.

struct Stretch {
    light: Scattered,
    // The fall in reduced transmittance, and that times distance.
    fall: f32,
    moment_m: f32,
}

// A point of a layer that is lit on behalf of those around it.
struct Pick {
    distance_m: f32,
    layer: u32,
    // True optical depth from the eye.
    depth: f32,
    fall: f32,
}

fn extended(stretch: Stretch, light: Scattered, weight: f32, fall: f32, distance_m: f32) -> Stretch {
    return Stretch(plus(stretch.light, light, weight), stretch.fall + fall, stretch.moment_m + fall * distance_m);
}

// Per unit of reduced extinction.
fn pick_light(march: March, pick: Pick) -> Scattered {
    let layer = media.layers[select(pick.layer, 0u, LAYERS == 1u)];
    let point = aloft_at(march.sight.origin + march.sight.direction * pick.distance_m);
    let threshold = cloud_threshold(layer, point.ground_m);
    let glance = Glance(march.sight.direction, march.cosine, pick.depth);
    var light: Scattered;
    if layer.fibrous > 0.0 {
        light = cirrus_scattering(layer, point, cirrus_extinction(layer, point, threshold), glance);
    } else {
        let sharpness = sharpness_for(layer, footprint_at(march, pick.distance_m));
        // A silver lining hangs on the exact depth toward the light. Each count is a constant, so that its loop unrolls.
        var light_depth: f32;
        if march.cosine > mix(0.6, 0.85, march.jitter) {
            light_depth = layer_light_depth(layer, point, threshold, sharpness, march.jitter, LIGHT_STEPS + 3u);
        } else {
            light_depth = layer_light_depth(layer, point, threshold, sharpness, march.jitter, LIGHT_STEPS);
        }
        light = layer_scattering(layer, point, layer_shape(layer, point, threshold), light_depth, glance);
    }
    return plus(Scattered(), light, 1.0 / (1.0 - layer.optics.peak));
}

// A stretch's light at the eye, with the smooth media's light in front of it.
fn stretch_light(sight: Sight, stretch: Stretch) -> vec3f {
    let distance_m = stretch.moment_m / stretch.fall;
    let offset_m = sight.origin + sight.direction * distance_m;
    let key = frame.lights[frame.shadows.key].irradiance * light_transmittance(frame.shadows.key, offset_m);
    var light = stretch.light.key * key + stretch.light.cached;
    if LAYERS != 0u {
        let up = site_at(offset_m).up;
        let ground = stretch.light.ground * ground_share(overcast_at(offset_m, -NEVER));
        light += (stretch.light.sky * diffuse_irradiance(offset_m, up) + ground * diffuse_irradiance(offset_m, -up)) / PI;
    }
    let air = shaded_air(sight, distance_m, TO_SURFACE);
    return light * air.transmittance + air.light * stretch.fall;
}

// How far a stretch that starts here may go.
fn stretch_limit(start_m: f32) -> f32 {
    return start_m + 0.2 * abs(start_m) + detail.stretch_m;
}
