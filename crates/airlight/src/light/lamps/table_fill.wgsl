// Surveys the medium around each lamp. A workgroup takes one lamp, and each thread four distances in one direction.

const WAYS = TABLE_SIDE * TABLE_SIDE;
const PARTS = TABLE_RADII / 4u;
const LANES = WAYS * PARTS;
// Diffuse light acts as if a medium went on for this much transport depth past its end (Milne's problem).
const EXTRAPOLATION = 0.71;

// The volumes within the lamp's range.
var<workgroup> within_range: array<atomic<u32>, BIN_WORDS>;
// The marched media in each thread's part of its direction.
var<workgroup> marched_parts: array<f32, LANES>;
// Each thread's share of: the scattering and extinction by the lamp; and its forward part, the optical depth to the
// eye, the mean of those out to the range, and the mean of one over the transport depths.
var<workgroup> shares: array<mat2x4f, LANES>;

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

fn kept_smooth_murk(origin_m: vec3f, direction: vec3f, length_m: f32) -> Murk {
    let kept = kept_share(frame.local.excluding_fog * EXCLUDING, origin_m, direction, vec2f(0.0, length_m));
    return murk_plus(Murk(), smooth_murk(origin_m, direction, length_m), kept);
}

fn marched_depth(origin_m: vec3f, direction: vec3f, span: vec2f) -> f32 {
    var sum = 0.0;
    for (var share = 0.25; share < 1.0; share += 0.5) {
        sum += marched_extinction(origin_m + direction * mix(span.x, span.y, share));
    }
    return 0.5 * sum * (span.y - span.x) * kept_share(frame.local.excluding_clouds * EXCLUDING, origin_m, direction, span);
}

fn volume_murk(index: u32, crossing: Crossing, origin_m: vec3f, direction: vec3f) -> Murk {
    return optics_murk(kept_depth(index, crossing, origin_m, direction, EVERY_EXCLUSION * EXCLUDING), locals.volumes[index].optics);
}

// One lane's share of the medium by the lamp and, in `eye_depth`, of the optical depth to the eye.
fn look_toward_eye(index: u32, lane: u32, eye_depth: ptr<function, f32>) -> Murk {
    let lamp_m = locals.lamps[index].offset_m;
    let sight = sight_toward(lamp_m);
    let to_eye_m = max(dot(lamp_m - sight.origin, sight.direction) - frame.eye.media_start_m * sight.stretch, 1e-3);
    // Most of a halo is scattered within a few of its radii, on the eye's side.
    let near_m = min(2.0 * locals.lamps[index].halo_m + 1e-3, to_eye_m);
    var near = Murk();
    for (var volume = lane; volume < frame.local.volume_count; volume += LANES) {
        if distance(locals.volumes[volume].center_m, lamp_m) < locals.lamps[index].range_m + locals.volumes[volume].radius_m {
            atomicOr(&within_range[volume / 32u], 1u << (volume % 32u));
        }
        let crossing = crossing_of(volume, lamp_m, -sight.direction, vec2f(0.0, to_eye_m));
        let murk = volume_murk(volume, crossing, lamp_m, -sight.direction);
        *eye_depth += murk.amount;
        // A lamp in the clear takes the colour and lobe of what it shines through.
        near = murk_plus(near, murk, max(saturate((near_m - crossing.span.x) / max(crossing.span.y - crossing.span.x, 1e-6)), 1e-3));
    }
    if lane < 2u {
        let murk = kept_smooth_murk(lamp_m, -sight.direction, select(near_m, to_eye_m, lane == 0u));
        *eye_depth += murk.amount * f32(lane == 0u);
        near = murk_plus(near, murk, f32(lane == 1u));
    } else if DETAILED != 0u && lane == LANES - 1u {
        let span = vec2f(0.0, near_m);
        near = murk_plus(near, marched_murk(lamp_m, -sight.direction, span), marched_depth(lamp_m, -sight.direction, span));
    }
    return murk_plus(Murk(), near, 1.0 / near_m);
}

@compute @workgroup_size(TABLE_SIDE, TABLE_SIDE, PARTS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) node: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = group.x;
    let lamp_m = locals.lamps[index].offset_m;
    let range_m = locals.lamps[index].range_m;
    let words = (frame.local.volume_count + 31u) / 32u;
    if lane < words {
        atomicStore(&within_range[lane], 0u);
    }
    workgroupBarrier();
    var eye_depth = 0.0;
    let near = look_toward_eye(index, lane, &eye_depth);

    let direction = table_direction(node.xy);
    let radii_m = table_radius_m(range_m, 4u * node.z) * exp2(vec4f(0.0, 1.0, 2.0, 3.0) / RADII_PER_OCTAVE);
    var depths = vec4f(0.0);
    var marched = 0.0;
    var from_m = select(table_radius_m(range_m, 4u * node.z - 1u), 0.0, node.z == 0u);
    for (var step = 0u; step < 4u; step++) {
        if DETAILED != 0u {
            marched += marched_depth(lamp_m, direction, vec2f(from_m, radii_m[step]));
            from_m = radii_m[step];
        }
        depths = vec4f(depths.yzw, marched + kept_smooth_murk(lamp_m, direction, radii_m[step]).amount);
    }
    marched_parts[lane] = marched;
    workgroupBarrier();
    for (var part = 0u; part < node.z; part++) {
        depths += marched_parts[part * WAYS + lane % WAYS];
        marched += marched_parts[part * WAYS + lane % WAYS];
    }

    // The last part of each direction has all of it.
    var whole = Murk();
    if node.z + 1u == PARTS {
        let site = site_at(lamp_m);
        let rise = dot(direction, site.up);
        let grounded = frame.medium.planet != 0u && rise < 0.0 && site.height_m > 0.0;
        whole = kept_smooth_murk(lamp_m, direction, min(range_m, select(NEVER, site.height_m / max(-rise, 1e-6), grounded)));
        if DETAILED != 0u {
            whole = murk_plus(whole, marched_murk(lamp_m, direction, vec2f(0.0, range_m)), marched);
        }
    }
    for (var word = 0u; word < words; word++) {
        for (var bits = atomicLoad(&within_range[word]); bits != 0u; bits &= bits - 1u) {
            let volume = 32u * word + firstTrailingBit(bits);
            let crossing = crossing_of(volume, lamp_m, direction, vec2f(0.0, radii_m.w));
            if crossing.span.x < crossing.span.y {
                let length_m = crossing.span.y - crossing.span.x;
                let kept = kept_share(locals.volumes[volume].shaping.excluded_by * EXCLUDING, lamp_m, direction, crossing.span);
                let depth = locals.volumes[volume].extinction * length_m * kept * dot(gauss_shares(volume, crossing), vec2f(0.5));
                whole = murk_plus(whole, optics_murk(depth, locals.volumes[volume].optics), 1.0);
                depths += depth * saturate((radii_m - crossing.span.x) / length_m);
            }
        }
    }
    let outward = vec2f(whole.amount, 1.0 / (whole.amount - whole.forward + EXTRAPOLATION)) * (f32(node.z + 1u == PARTS) / f32(WAYS));
    shares[lane] = mat2x4f(vec4f(near.scattered, near.amount), vec4f(near.forward, eye_depth, outward));
    workgroupBarrier();
    let way_depth = min(f32(WAYS) * shares[LANES - WAYS + lane % WAYS][1].z, HALF_MAX);
    for (var count = LANES / 4u; count > 0u; count /= 4u) {
        workgroupBarrier();
        if lane < count {
            shares[lane] += shares[lane + count] + shares[lane + 2u * count] + shares[lane + 3u * count];
        }
    }
    workgroupBarrier();

    let sums = shares[0];
    let extinctions = min(EXTINCTION_GAIN * depths / radii_m, vec4f(HALF_MAX));
    for (var step = 0u; step < 4u; step++) {
        textureStore(lamp_table_out, vec3u(table_corner(index) + node.xy, 4u * node.z + step), vec4f(extinctions[step], sums[1].w, way_depth, 0.0));
    }
    if lane == 0u {
        let around = Murk(sums[0].w, sums[0].xyz, sums[1].x);
        locals.lamps[index].eye_depth = sums[1].y;
        locals.lamps[index].whole_depth = sums[1].z;
        locals.lamps[index].extinction = around.amount;
        locals.lamps[index].albedo = murk_albedo(around);
        locals.lamps[index].g = murk_g(around);
    }
}
