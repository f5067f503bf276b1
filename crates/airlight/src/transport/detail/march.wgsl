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
    distance_m = past_exclusion(sight, distance_m);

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
        }
        if EXCLUDING != 0u && found.of_layers > 0.0 {
            let kept = kept_share(frame.local.excluding_clouds, sight.origin, sight.direction, distance_m + vec2f(0.0, length_m));
            found.extinction *= kept;
            found.of_layers *= kept;
        }
        if BODIES != 0u {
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
