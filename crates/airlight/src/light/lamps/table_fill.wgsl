// Surveys the medium around each lamp. A workgroup takes one lamp, and each thread one direction.

const WAYS = TABLE_SIDE * TABLE_SIDE;
// Diffuse light acts as if a medium went on for this much transport depth past its end (Milne's problem).
const EXTRAPOLATION = 0.71;

// The volumes within the lamp's range.
var<workgroup> within_range: array<atomic<u32>, BIN_WORDS>;
// Each thread's part of: the medium by the lamp, and the depth to the eye. Then the optical depth out to the range,
// and one over the transport depth.
var<workgroup> near_lamp: array<Murk, WAYS>;
var<workgroup> depths: array<vec3f, WAYS>;

fn marched_extinction(offset_m: vec3f) -> f32 {
    var sum = 0.0;
    for (var index = 0u; index < media.layer_count; index++) {
        let point = aloft_at(offset_m);
        sum += layer_extinction(media.layers[index], point, cloud_threshold(media.layers[index], point.ground_m), 0.0);
    }
    for (var index = 0u; index < media.cluster_count; index++) {
        for (var member = media.clusters[index].first_body; member < media.clusters[index].end_marched; member++) {
            sum += body_extinction_anywhere(bodies[member], offset_m);
        }
    }
    return sum;
}

// The first `length_m` of a ray, without the volumes that have no grid.
fn murk_along(origin_m: vec3f, direction: vec3f, length_m: f32, with_marched: bool) -> Murk {
    let span = vec2f(0.0, length_m);
    var murk = murk_plus(Murk(), smooth_murk(origin_m, direction, length_m), kept_share(frame.local.excluding_fog * EXCLUDING, origin_m, direction, span));
    if DETAILED != 0u && with_marched {
        var depth = 0.0;
        for (var sample = 0.25; sample < 1.0; sample += 0.5) {
            depth += 0.5 * length_m * marched_extinction(origin_m + direction * (sample * length_m));
        }
        depth *= kept_share(frame.local.excluding_clouds * EXCLUDING, origin_m, direction, span);
        murk = murk_plus(murk, marched_murk(origin_m, direction, span), depth);
    }
    return murk;
}

fn volume_murk(index: u32, crossing: Crossing, origin_m: vec3f, direction: vec3f) -> Murk {
    return optics_murk(kept_depth(index, crossing, origin_m, direction, EVERY_EXCLUSION * EXCLUDING), locals.volumes[index].optics);
}

@compute @workgroup_size(TABLE_SIDE, TABLE_SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) node: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = group.x;
    let lamp_m = locals.lamps[index].offset_m;
    let range_m = locals.lamps[index].range_m;
    let words = (frame.local.volume_count + 31u) / 32u;
    for (var word = lane; word < words; word += WAYS) {
        atomicStore(&within_range[word], 0u);
    }
    workgroupBarrier();

    // Most of a halo is scattered within a few of its radii, on the eye's side.
    let sight = sight_toward(lamp_m);
    let to_eye_m = max(dot(lamp_m - sight.origin, sight.direction) - frame.eye.media_start_m * sight.stretch, 1e-3);
    let near_m = min(2.0 * locals.lamps[index].halo_m + 1e-3, to_eye_m);
    var near = Murk();
    var eye_depth = 0.0;
    for (var volume = lane; volume < frame.local.volume_count; volume += WAYS) {
        if distance(locals.volumes[volume].center_m, lamp_m) < range_m + locals.volumes[volume].radius_m {
            atomicOr(&within_range[volume / 32u], 1u << (volume % 32u));
        }
        let crossing = crossing_of(volume, lamp_m, -sight.direction, vec2f(0.0, to_eye_m));
        let murk = volume_murk(volume, crossing, lamp_m, -sight.direction);
        eye_depth += murk.amount;
        // A lamp in the clear takes the colour and lobe of what it shines through.
        near = murk_plus(near, murk, max(saturate((near_m - crossing.span.x) / max(crossing.span.y - crossing.span.x, 1e-6)), 1e-3));
    }
    workgroupBarrier();

    let direction = table_direction(node.xy);
    let site = site_at(lamp_m);
    let rise = dot(direction, site.up);
    let grounded = frame.medium.planet != 0u && rise < 0.0 && site.height_m > 0.0;
    let ground_m = select(NEVER, site.height_m / max(-rise, 1e-6), grounded);
    var reached: array<f32, TABLE_RADII>;
    var whole = Murk();
    var escaping = Murk();
    // The last step is thread 0's and thread 1's look toward the eye.
    for (var step = 0u; step < TABLE_RADII + u32(lane < 2u); step++) {
        let from_m = select(table_radius_m(range_m, step - 1u), 0.0, step == 0u || step == TABLE_RADII);
        let length_m = select(table_radius_m(range_m, step) - from_m, select(near_m, to_eye_m, lane == 0u), step == TABLE_RADII);
        let way = select(direction, -sight.direction, step == TABLE_RADII);
        let murk = murk_along(lamp_m + way * from_m, way, length_m, step < TABLE_RADII || lane == 1u);
        if step < TABLE_RADII {
            whole = murk_plus(whole, murk, 1.0);
            escaping = murk_plus(escaping, murk, saturate((ground_m - from_m) / length_m));
            reached[step] = whole.amount;
        } else {
            eye_depth += murk.amount * f32(lane == 0u);
            near = murk_plus(near, murk, f32(lane == 1u));
        }
    }
    for (var word = 0u; word < words; word++) {
        for (var bits = atomicLoad(&within_range[word]); bits != 0u; bits &= bits - 1u) {
            let volume = 32u * word + firstTrailingBit(bits);
            let crossing = crossing_of(volume, lamp_m, direction, vec2f(0.0, range_m));
            if crossing.span.x < crossing.span.y {
                let murk = volume_murk(volume, crossing, lamp_m, direction);
                escaping = murk_plus(escaping, murk, 1.0);
                for (var step = 0u; step < TABLE_RADII; step++) {
                    reached[step] += murk.amount * saturate((table_radius_m(range_m, step) - crossing.span.x) / (crossing.span.y - crossing.span.x));
                }
            }
        }
    }
    near_lamp[lane] = near;
    depths[lane] = vec3f(eye_depth, escaping.amount / f32(WAYS), 1.0 / (f32(WAYS) * (escaping.amount - escaping.forward + EXTRAPOLATION)));
    workgroupBarrier();

    var sums = vec3f(0.0);
    for (var other = 0u; other < WAYS; other++) {
        sums += depths[other];
    }
    for (var step = 0u; step < TABLE_RADII; step++) {
        let extinction = min(EXTINCTION_GAIN * reached[step] / table_radius_m(range_m, step), HALF_MAX);
        textureStore(lamp_table_out, vec3u(table_corner(index) + node.xy, step), vec4f(extinction, sums.z, 0.0, 0.0));
    }
    if lane == 0u {
        for (var other = 1u; other < WAYS; other++) {
            near = murk_plus(near, near_lamp[other], 1.0);
        }
        locals.lamps[index].eye_depth = sums.x;
        locals.lamps[index].whole_depth = sums.y;
        locals.lamps[index].extinction = near.amount / near_m;
        locals.lamps[index].albedo = murk_albedo(near);
        locals.lamps[index].g = murk_g(near);
    }
}
