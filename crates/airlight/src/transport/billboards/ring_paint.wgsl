// Paints the chosen panels by marching. Few are chosen, so four threads share each ray.

const PARTS = 4u;

var<workgroup> parts_found: array<array<vec4u, PANEL * PANEL>, PARTS>;
var<workgroup> chosen_count: u32;

fn in_front(near: Detail, far: Detail) -> Detail {
    let opacities = vec2f(1.0 - near.transmittance, near.transmittance * (1.0 - far.transmittance));
    let shares = opacities / max(opacities.x + opacities.y, 1e-9);
    let a = detail_distance_m(near);
    let b = detail_distance_m(far);
    let variance = dot(shares, vec2f(a.y * a.y, b.y * b.y)) + shares.x * shares.y * (a.x - b.x) * (a.x - b.x);
    let moments_km = vec2f(dot(shares, vec2f(a.x, b.x)), sqrt(variance)) * ((opacities.x + opacities.y) * KILOMETRES_PER_METRE);
    return Detail(near.light + far.light * near.transmittance, near.transmittance * far.transmittance, moments_km, 0.0);
}

// From where a sight is first within any layer beyond `from_m`, to where it has left them all.
fn layers_span(sight: Sight, from_m: f32) -> vec2f {
    let start = aloft_at(sight.direction * from_m);
    var span_m = vec2f(NEVER, 0.0);
    for (var index = 0u; index < media.layer_count; index++) {
        let layer = media.layers[index];
        let enter_m = from_m + distance_to_layer(layer, start, sight.direction);
        if enter_m < 1e10 {
            let point = aloft_at(sight.direction * enter_m);
            let along = point.radius_m * dot(sight.direction, point.up);
            let climbs_m = layer.base_m + vec2f(0.0, layer.thickness_m) - point.height_m;
            let growths = climbs_m * (2.0 * point.radius_m + climbs_m);
            let squares = along * along + growths;
            let roots = sqrt(max(squares, vec2f(0.0)));
            let up_m = select(roots.y - along, growths.y / (roots.y + along), along > 0.0);
            let leave_m = select(up_m, -growths.x / (roots.x - along), along < 0.0 && squares.x > 0.0);
            span_m = vec2f(min(span_m.x, enter_m), max(span_m.y, enter_m + leave_m));
        }
    }
    return vec2f(span_m.x, min(span_m.y, span_m.x + LAYER_REACH_M));
}

// Cirrus has no sprites. `march_detail` draws it beyond `end_m`, and this in the same few steps before.
fn near_cirrus(sight: Sight, start_m: f32, end_m: f32, footprint: vec2f, jitter: f32) -> Detail {
    var march = March();
    march.sight = sight;
    march.cosine = dot(sight.direction, frame.lights[frame.shadows.key].direction);
    march.jitter = jitter;
    march.footprint = footprint;
    var found = NO_DETAIL;
    for (var index = 0u; index < media.layer_count; index++) {
        let layer = media.layers[index];
        let enter_m = start_m + distance_to_layer(layer, aloft_at(sight.direction * start_m), sight.direction);
        if layer.fibrous == 0.0 || enter_m >= end_m {
            continue;
        }
        let rise = dot(sight.direction, site_at(sight.direction * enter_m).up);
        let step_m = min(layer.thickness_m / max(abs(rise), 1e-3), end_m - enter_m) / 3.0;
        var sums = vec2f(0.0);
        var densest = vec2f(0.0);
        for (var step = 0.0; step < 3.0; step += 1.0) {
            let distance_m = enter_m + (step + jitter) * step_m;
            let point = aloft_at(sight.direction * distance_m);
            let depth = layer_extinction(layer, point, cloud_threshold(layer, point.ground_m), 0.0) * step_m;
            sums += depth * vec2f(1.0, distance_m);
            densest = select(densest, vec2f(depth, distance_m), depth > densest.x);
        }
        if sums.x > 1e-6 {
            let through = exp(-sums.x * vec2f(1.0, 1.0 - layer.optics.peak));
            let fall = max(1.0 - through.y, 1e-9);
            let mean_m = sums.y / sums.x;
            let scattered = pick_light(march, Pick(densest.y, index, 0.3 * sums.x, fall));
            let light = stretch_light(sight, extended(Stretch(), scattered, fall, fall, mean_m));
            let moments_km = vec2f(mean_m, 0.7 * step_m) * ((1.0 - through.x) * KILOMETRES_PER_METRE);
            found = in_front(found, Detail(light + (through.y - through.x) * blurred_backdrop(sight), through.x, moments_km, 0.0));
        }
    }
    return found;
}

fn paint_part(texel: vec2u, name: vec2u, paintings: u32, part: u32) -> Detail {
    // As in the view's march.
    let seed = name.x * 3242174889u + name.y * 2447445414u + paintings * 2654435769u;
    let jitter = f32(seed >> 8u) / 16777216.0;
    var sight = sight_toward(ring_direction(vec2f(texel) + 0.5));
    sight.clip = present_place(sight.direction) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0) + frame.lens.jitter;
    let course = course_of(sight);
    let start_m = max(frame.eye.media_start_m * sight.stretch, 0.0);
    let end_m = select(NEVER, ground_distance(course), meets_ground(course));
    let footprint = vec2f(0.0, min(ring.texel_angle, 3e-3));
    var found = NO_DETAIL;
    if part == 0u {
        found = near_cirrus(sight, start_m, min(ring.far_m, end_m), footprint, jitter);
    }
    var span_m = layers_span(sight, max(start_m, ring.far_m));
    span_m.y = min(span_m.y, end_m);
    // Steps grow with distance, and so do the parts. A short span needs only one.
    let first_m = span_m.x + 1e3;
    let growth = max(pow((span_m.y + 1e3) / first_m, 1.0 / f32(PARTS)), 1.5);
    let from_m = first_m * pow(growth, f32(part)) - 1e3;
    if span_m.x < span_m.y && from_m < span_m.y {
        found = in_front(found, march_between(sight, from_m, min((from_m + 1e3) * growth - 1e3, span_m.y), footprint, jitter));
    }
    return found;
}

@compute @workgroup_size(PANEL, PANEL, PARTS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_id) local: vec3u) {
    if all(local == vec3u(0u)) {
        chosen_count = atomicLoad(&chosen.count);
    }
    let count = workgroupUniformLoad(&chosen_count);
    let own = local.y * PANEL + local.x;
    for (var index = group.x; index < count; index += groups.x) {
        let place = vec2u(chosen.panels[index] & 0xffffu, chosen.panels[index] >> 16u);
        let panel = panels[slot_of(place)];
        let texel = place * PANEL + local.xy;
        parts_found[local.z][own] = packed_texel(paint_part(texel, panel.name * PANEL + local.xy, panel.paintings, local.z));
        workgroupBarrier();
        if local.z == 0u {
            var found = NO_DETAIL;
            for (var part = 0u; part < PARTS; part++) {
                found = in_front(found, unpacked_texel(parts_found[part][own]));
            }
            if panel.weight > 1.0 {
                found = mixed_detail(unpacked_texel(impostors[texel_index(texel)]), found, 1.0 / panel.weight);
            }
            impostors[texel_index(texel)] = packed_texel(found);
        }
        workgroupBarrier();
    }
}
