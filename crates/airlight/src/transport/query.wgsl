// Answers gameplay queries from the media themselves, with all their detail.

const DENSITY = 0u;
const SEGMENT = 1u;
const LANES = 64u;
const SAMPLES_PER_LANE = 8u;

var<workgroup> sums: array<f32, LANES>;

fn layer_extinction_at(layer: LayerUniform, offset_m: vec3f) -> f32 {
    let point = aloft_at(offset_m);
    return layer_extinction(layer, point, cloud_threshold(layer, point.ground_m), 1.0) * f32(!is_excluded(frame.local.excluding_clouds, offset_m));
}

// One lane's part of the optical depth of the layers and bodies along a ray.
fn lane_depth(lane: u32, origin_m: vec3f, direction: vec3f, length_m: f32) -> f32 {
    var depth = 0.0;
    for (var index = 0u; index < media.layer_count; index++) {
        let layer = media.layers[index];
        // From where the ray meets the layer to where it leaves for good, through the top or into the ground.
        let from_m = min(distance_to_layer(layer, aloft_at(origin_m), direction), length_m);
        let entry = aloft_at(origin_m + direction * from_m);
        let along = entry.radius_m * dot(direction, entry.up);
        let growth = 2.0 * entry.radius_m * max(layer.base_m + layer.thickness_m - entry.height_m, 0.0);
        let root = sqrt(along * along + growth);
        let span_m = min(select(root - along, growth / max(root + along, 1e-9), along > 0.0), length_m - from_m);
        let step_m = min(span_m, 500e3) / f32(LANES * SAMPLES_PER_LANE);
        for (var sample = lane; sample < LANES * SAMPLES_PER_LANE; sample += LANES) {
            depth += layer_extinction_at(layer, origin_m + direction * (from_m + (f32(sample) + 0.5) * step_m)) * step_m;
        }
    }
    for (var cluster = 0u; cluster < media.cluster_count; cluster++) {
        for (var member = media.clusters[cluster].first_body; member < media.clusters[cluster].end_marched; member++) {
            let body = bodies[member];
            let part = lane_part(lane, clamp(body_interval(body, origin_m, direction), vec2f(0.0), vec2f(length_m)));
            let kept = kept_share(body.shaping.excluded_by, origin_m, direction, part);
            depth += kept * body_depth(body, origin_m + direction * part.x, direction, part.y - part.x, SAMPLES_PER_LANE);
        }
    }
    for (var index = 0u; index < frame.local.volume_count; index++) {
        var crossing = crossing_of(index, origin_m, direction, vec2f(0.0, length_m));
        if crossing.span.x < crossing.span.y {
            crossing.span = lane_part(lane, crossing.span);
            let wisps = wisps_share(locals.volumes[index].shaping, origin_m + direction * dot(crossing.span, vec2f(0.5)), 0.0);
            depth += wisps * kept_depth(index, crossing, origin_m, direction, EVERY_EXCLUSION);
        }
    }
    return depth;
}

fn lane_part(lane: u32, span: vec2f) -> vec2f {
    return span.x + max(span.y - span.x, 0.0) * vec2f(vec2u(lane, lane + 1u)) / f32(LANES);
}

// The optical depth of height fog that exclusions take from a query's ray.
fn excluded_fog(query: QueryUniform, ray: Ray) -> f32 {
    var depth = 0.0;
    for (var at_m = 0.0; at_m < query.length_m;) {
        let gap = min(next_gap(frame.local.excluding_fog, query.origin_m, query.direction, at_m), vec2f(query.length_m));
        if gap.x < gap.y {
            depth += fog_depth(advanced(ray, gap.x), gap.y - gap.x);
        }
        at_m = gap.y;
    }
    return depth;
}

fn density_at(offset_m: vec3f) -> f32 {
    var sum = layer_density(fog_layer(), site_at(offset_m).height_m) * f32(frame.medium.foggy != 0u && !is_excluded(frame.local.excluding_fog, offset_m));
    for (var index = 0u; index < media.layer_count; index++) {
        sum += layer_extinction_at(media.layers[index], offset_m);
    }
    for (var cluster = 0u; cluster < media.cluster_count; cluster++) {
        for (var member = media.clusters[cluster].first_body; member < media.clusters[cluster].end_marched; member++) {
            sum += body_extinction_anywhere(bodies[member], offset_m) * f32(!is_excluded(bodies[member].shaping.excluded_by, offset_m));
        }
    }
    for (var index = 0u; index < frame.local.volume_count; index++) {
        let volume = locals.volumes[index];
        let crossing = crossing_of(index, offset_m, vec3f(0.0, 1.0, 0.0), vec2f(0.0, NEVER));
        if crossing.span.x <= 0.0 && crossing.span.y > 0.0 && !is_excluded(volume.shaping.excluded_by, offset_m) {
            sum += volume.extinction * shaped_share(volume.shaping, volume.round != 0u, crossing.origin) * wisps_share(volume.shaping, offset_m, 0.0);
        }
    }
    return sum;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let query = queries[group.x];
    sums[lane] = 0.0;
    if query.kind != DENSITY {
        sums[lane] = lane_depth(lane, query.origin_m, query.direction, query.length_m);
    }
    workgroupBarrier();
    if lane != 0u {
        return;
    }
    var depth = 0.0;
    for (var index = 0u; index < LANES; index++) {
        depth += sums[index];
    }
    let site = site_at(query.origin_m);
    let ray = Ray(site.height_m, dot(query.direction, site.up), site.radius_m);
    if query.kind == DENSITY {
        answers[group.x] = density_at(query.origin_m);
    } else if query.kind == SEGMENT {
        answers[group.x] = exp(-depth) * mix(1.0, exp(-max(fog_depth(ray, query.length_m) - excluded_fog(query, ray), 0.0)), frame.gameplay.fog_opacity);
    } else {
        let height_m = max(site.height_m, 0.0);
        let risen = select(1.0, risen_share(ray.rise, horizon_rise(height_m), frame.lights[SUN].angular_radius), frame.medium.planet != 0u);
        let fog = select(fog_depth(ray, frame.medium.endless_m), particle_columns(planet_ray(height_m, ray.rise)).y, frame.medium.planet != 0u);
        answers[group.x] = exp(-depth - max(fog - excluded_fog(query, ray), 0.0)) * risen;
    }
}
