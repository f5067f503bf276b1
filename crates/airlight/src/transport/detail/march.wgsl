// One front-to-back march through all detailed media, with the air and fog before, inside and behind them.
//
// It integrates the transfer equation by parts: the light that a stretch adds is dimmed by the smooth media in front
// of it, and the smooth media's own light up to there is kept in the share that the stretch hides. Stretches are
// closed when the smooth media have changed noticeably, so near and far clouds each get their own haze.
//
// Lighting a layer costs five times as much as finding it, and would hold up every other ray in a group. So the
// march only picks a few points, each standing for a share of the opacity, and all rays light theirs afterwards.

const STRETCHES = 3u;
// A pick stands for at least this fall in transmittance, unless a gap follows it.
const PICK_FALL = 0.97 / f32(PICKS);
// The march stops when less than this much of the reduced medium's light would get through.
const OPAQUE = 0.025;
// Clouds further into a layer than this have sunk into the haze or below the horizon.
const LAYER_REACH_M = 180e3;

struct Stretch {
    light: Scattered,
    // The fall in reduced transmittance, and that times distance.
    fall: f32,
    moment_m: f32,
}

struct March {
    sight: Sight,
    cosine: f32,
    jitter: f32,
    // A pixel's width at distance 0, and its growth per metre.
    footprint: vec2f,
    // True and reduced optical depth so far.
    depth: vec2f,
}

// A point of a layer that is lit on behalf of those around it.
struct Pick {
    distance_m: f32,
    layer: u32,
    // True optical depth from the eye.
    depth: f32,
    fall: f32,
}

// What one step finds.
struct Found {
    // Of bodies, times their extinction.
    light: Scattered,
    // True and reduced, per metre.
    extinction: vec2f,
    // The layers' part of the reduced extinction, and the densest of them.
    of_layers: f32,
    layer: u32,
    // The step that the media here need, and how far there is surely nothing.
    stride_m: f32,
    gap_m: f32,
    // The parts of the step that bodies leave empty before and after them, times their extinction.
    margins: vec2f,
}

fn plus(sum: Scattered, light: Scattered, weight: f32) -> Scattered {
    return Scattered(sum.key + light.key * weight, sum.sky + light.sky * weight, sum.ground + light.ground * weight, sum.cached + light.cached * weight);
}

fn extended(stretch: Stretch, light: Scattered, weight: f32, fall: f32, distance_m: f32) -> Stretch {
    return Stretch(plus(stretch.light, light, weight), stretch.fall + fall, stretch.moment_m + fall * distance_m);
}

fn footprint_at(march: March, distance_m: f32) -> f32 {
    return march.footprint.x + march.footprint.y * distance_m;
}

fn sharpness_for(layer: LayerUniform, footprint_m: f32) -> f32 {
    // Detail that is smaller than a pixel would only cost cache misses.
    let pixels = log2(max(layer.detail_m, 0.01) / footprint_m);
    return saturate(0.7 * pixels + 0.5) + saturate(0.7 * pixels - 2.1);
}

// `haste` lengthens steps. With `search` they are longer still.
fn meet_layers(march: March, distance_m: f32, haste: f32, search: bool, found: ptr<function, Found>) {
    let point = aloft_at(march.sight.origin + march.sight.direction * distance_m);
    let footprint_m = footprint_at(march, distance_m);
    for (var index = 0u; index < LAYERS; index++) {
        let layer = media.layers[index];
        if LAYERS > 2u && index >= media.layer_count {
            break;
        }
        let crossing_m = layer.thickness_m / max(abs(dot(march.sight.direction, point.up)), 0.03);
        var stride_m = haste * min(max(0.8 * layer.detail_m + 0.15 * layer.edge_m, 1.5 * footprint_m), crossing_m / 12.0);
        stride_m = select(stride_m, crossing_m / 3.0, layer.fibrous > 0.0);
        if abs(point.height_m - layer.base_m - 0.5 * layer.thickness_m) > 0.5 * layer.thickness_m {
            // Stop just inside, by a random part of a step.
            let ahead_m = distance_to_layer(layer, point, march.sight.direction);
            (*found).gap_m = min((*found).gap_m, ahead_m + min(1e-4 * ahead_m, 0.1 * stride_m) + stride_m * march.jitter + 0.01);
            continue;
        }
        let threshold = cloud_threshold(layer, point.ground_m);
        var extinction: f32;
        var clear_m = stride_m;
        if layer.fibrous > 0.0 {
            extinction = cirrus_extinction(layer, point, threshold);
        } else {
            let shape = layer_shape(layer, point, threshold);
            extinction = shape_extinction(layer, point, shape, sharpness_for(layer, footprint_m));
            let searching_m = max(3.0 * stride_m, min(6.0 * haste * footprint_m, 0.3 * crossing_m));
            clear_m = max(min(-0.9 * (shape.depth_m + layer.detail_m), layer.skip_m), select(stride_m, searching_m, search));
        }
        (*found).gap_m = min((*found).gap_m, clear_m);
        if extinction > 0.0 {
            let reduced = extinction * (1.0 - layer.optics.peak);
            (*found).stride_m = min((*found).stride_m, stride_m);
            (*found).layer = select((*found).layer, index, reduced > (*found).of_layers);
            (*found).of_layers += reduced;
            (*found).extinction += vec2f(extinction, reduced);
        }
    }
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

// The longest step from here that neither outruns a body's detail nor passes the start of one.
fn body_stride(march: March, distance_m: f32, haste: f32) -> f32 {
    var stride_m = NEVER;
    for (var index = 0u; index < media.cluster_count; index++) {
        let cluster = media.clusters[index];
        let bounds = cluster_interval(cluster, march.sight.origin, march.sight.direction);
        if bounds.x >= bounds.y || bounds.y <= distance_m {
            continue;
        }
        for (var member = cluster.first_body; member < cluster.end_body; member++) {
            let span = body_interval(bodies[member], march.sight.origin, march.sight.direction);
            let own_m = bodies[member].stride_m * haste;
            if span.x < span.y && span.y > distance_m {
                stride_m = min(stride_m, max(span.x - distance_m, 0.0) + own_m);
            }
        }
    }
    return stride_m;
}

// Each body counts for the part of the step that it fills, so hard edges are exact.
fn meet_bodies(march: March, distance_m: f32, length_m: f32, found: ptr<function, Found>) {
    let start_m = march.sight.origin + march.sight.direction * distance_m;
    for (var index = 0u; index < media.cluster_count; index++) {
        let cluster = media.clusters[index];
        let bounds = cluster_interval(cluster, start_m, march.sight.direction);
        if max(bounds.x, 0.0) >= min(bounds.y, length_m) {
            continue;
        }
        var mixture = Mixture();
        var moment_m = 0.0;
        for (var member = cluster.first_body; member < cluster.end_body; member++) {
            let body = bodies[member];
            let span = clamp(body_interval(body, start_m, march.sight.direction), vec2f(0.0), vec2f(length_m));
            if span.x < span.y {
                let along_m = mix(span.x, span.y, 0.1 + 0.8 * march.jitter);
                let extinction = body_extinction(body, start_m + march.sight.direction * along_m) * (span.y - span.x) / length_m;
                mixture = mixed_in(mixture, body.optics, extinction);
                moment_m += extinction * along_m;
                (*found).margins += extinction * vec2f(span.x, length_m - span.y);
            }
        }
        if mixture.amount > 0.0 {
            let optics = optics_of(mixture);
            let offset_m = start_m + march.sight.direction * (moment_m / mixture.amount);
            let glance = Glance(march.sight.direction, march.cosine, march.depth.x);
            (*found).light = plus((*found).light, body_scattering(index, optics, offset_m, glance), mixture.amount);
            (*found).extinction += mixture.amount * vec2f(1.0, 1.0 - optics.peak);
        }
    }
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

// `limit_m` is where the host's geometry ends the ray, or NEVER.
fn march_detail(sight: Sight, limit_m: f32, footprint: vec2f, jitter: f32) -> Detail {
    return march_between(sight, -NEVER, limit_m, footprint, jitter);
}

// The same for the media beyond `from_m` alone.
fn march_between(sight: Sight, from_m: f32, limit_m: f32, footprint: vec2f, jitter: f32) -> Detail {
    var march = March(sight, dot(sight.direction, frame.lights[frame.shadows.key].direction), jitter, footprint, vec2f(0.0));
    let course = course_of(sight);
    let grounded = limit_m >= NEVER && course.path.ends_on_ground && frame.medium.planet != 0u;
    let end_m = min(select(limit_m, course.start_m + course.path.start_m + course.path.length_m, grounded), 1e10);
    var distance_m = max(select(max(frame.eye.media_start_m * sight.stretch, 0.0), course.start_m, sight.parallel), from_m);

    var stretches: array<Stretch, STRETCHES>;
    var closed = 0u;
    var stretch = Stretch();
    var stretch_end_m = 0.0;
    var picks: array<Pick, PICKS>;
    var picked = 0u;
    var pick = Pick();
    var chance = jitter;
    // Of the true medium: the first two moments of where light is stopped, about the first hit.
    var first_m = 0.0;
    var moments = vec2f(0.0);
    // Empty space is crossed in long steps. On a hit the march backs up to here, and goes on in short ones.
    var last_clear_m = distance_m;
    var careful_until_m = distance_m;
    // While a hit is bisected: where it was, and the least step toward it.
    var hit_m = vec2f(NEVER, 0.0);
    var layers_from_m = NEVER;
    let budget = STEPS + 192u * BODIES;
    for (var count = 0u; count < budget && distance_m < end_m; count++) {
        // Steps lengthen deep in a cloud, where little is seen, and as they run out.
        let spent = f32(count) / f32(budget);
        let haste = detail.stride * (1.0 + 0.8 * march.depth.y) * (1.0 + 24.0 * spent * spent * spent * spent);
        var found = Found(Scattered(), vec2f(0.0), 0.0, 0u, NEVER, NEVER, vec2f(0.0));
        let search = distance_m > careful_until_m;
        if LAYERS != 0u && distance_m < layers_from_m + LAYER_REACH_M {
            meet_layers(march, distance_m, haste, search, &found);
            layers_from_m = min(layers_from_m, distance_m + found.gap_m);
        }
        if search && found.of_layers > 0.0 && media.layers[found.layer].fibrous == 0.0 {
            // The distance field is rough, so a long step may end deep inside.
            if distance_m - last_clear_m > 6.0 * found.stride_m {
                hit_m = vec2f(distance_m, 2.0 * found.stride_m);
                distance_m = 0.5 * (last_clear_m + distance_m);
                continue;
            }
            hit_m.x = NEVER;
            careful_until_m = distance_m + found.stride_m;
            distance_m = min(distance_m, max(last_clear_m + found.stride_m * jitter, distance_m - found.stride_m * (2.5 + jitter)));
            continue;
        }
        var length_m = min(min(found.stride_m, found.gap_m), end_m - distance_m);
        if distance_m < hit_m.x {
            length_m = min(length_m, 0.5 * (hit_m.x - distance_m) + hit_m.y);
        }
        if BODIES != 0u {
            length_m = min(length_m, body_stride(march, distance_m, haste));
            meet_bodies(march, distance_m, length_m, &found);
        }
        last_clear_m = distance_m;
        if found.extinction.x > 0.0 {
            let depth = found.extinction * length_m;
            let before = exp(-march.depth);
            let falls = before * depth * vec2f(decay_mean(depth.x), decay_mean(depth.y));
            let margins_m = found.margins / found.extinction.x;
            let width_m = (length_m - margins_m.x - margins_m.y) * decay_mean(0.3 * depth.x);
            let middle_m = distance_m + margins_m.x + 0.5 * width_m;
            if march.depth.x == 0.0 {
                first_m = middle_m;
            }
            let layers_fall = falls.y * found.of_layers / found.extinction.y;
            if LAYERS != 0u && layers_fall > 0.0 {
                let parted = pick.fall > 0.02 && distance_m > stretch_limit(pick.distance_m);
                if picked + 1u < PICKS && (pick.fall > PICK_FALL || parted) {
                    picks[picked] = pick;
                    picked++;
                    pick.fall = 0.0;
                    chance = fract(jitter + 0.618 * f32(picked));
                }
                // Reservoir sampling, with one random number stretched to serve again.
                let share = layers_fall / (pick.fall + layers_fall);
                if chance < share {
                    pick = Pick(distance_m, found.layer, march.depth.x + 0.5 * depth.x * decay_mean(0.3 * depth.y), pick.fall);
                }
                chance = min(select((chance - share) / max(1.0 - share, 1e-6), chance / share, chance < share), 0.9999);
                pick.fall += layers_fall;
            }
            if BODIES != 0u && found.extinction.y > found.of_layers {
                if stretch.fall == 0.0 || (middle_m > stretch_end_m && closed + 1u < STRETCHES) {
                    stretches[closed] = stretch;
                    closed += u32(stretch.fall > 0.0);
                    stretch = Stretch();
                    stretch_end_m = stretch_limit(middle_m);
                }
                stretch = extended(stretch, found.light, falls.y / found.extinction.y, falls.y - layers_fall, middle_m);
            }
            moments += falls.x * (vec2f(1.0, middle_m - first_m) * (middle_m - first_m) + vec2f(0.0, width_m * width_m / 12.0));
            march.depth += depth;
            last_clear_m += length_m;
            careful_until_m = max(careful_until_m, distance_m + 2.5 * length_m);
            if exp(-march.depth.y) < OPAQUE {
                break;
            }
        }
        distance_m += max(length_m, 1e-6 * abs(distance_m));
    }
    // A little short, so that rounding leaves the surface behind its limit.
    let per_limit_km = select(1.003 / max(limit_m * KILOMETRES_PER_METRE, 1e-4), 0.0, limit_m >= NEVER);
    if march.depth.x <= 1e-6 {
        return Detail(vec3f(0.0), 1.0, vec2f(0.0), per_limit_km);
    }

    var light = vec3f(0.0);
    if BODIES != 0u && stretch.fall > 0.0 {
        stretches[closed] = stretch;
        for (var index = 0u; index <= closed; index++) {
            light += stretch_light(sight, stretches[index]);
        }
    }
    if LAYERS != 0u && pick.fall > 0.0 {
        picks[picked] = pick;
        stretch = Stretch();
        for (var index = 0u; index <= picked; index++) {
            pick = picks[index];
            stretch = extended(stretch, pick_light(march, pick), pick.fall, pick.fall, pick.distance_m);
            if index == picked || picks[min(index + 1u, picked)].distance_m > stretch_limit(stretch.moment_m / stretch.fall) {
                light += stretch_light(sight, stretch);
                stretch = Stretch();
            }
        }
    }
    var through = exp(-march.depth);
    if through.y < OPAQUE {
        light /= 1.0 - through.y;
        through = vec2f(0.0);
    } else {
        // What the reduced medium lets through and the true one does not is the background, blurred.
        light += (through.y - through.x) * blurred_backdrop(sight);
    }
    let opacity = max(1.0 - through.x, 1e-9);
    let mean = moments / opacity;
    let spread_m = sqrt(max(mean.y - mean.x * mean.x, 0.0));
    return Detail(min(light, vec3f(HALF_MAX)), through.x, vec2f(first_m + mean.x, spread_m) * (opacity * KILOMETRES_PER_METRE), per_limit_km);
}
