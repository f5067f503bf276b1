// The density of volumes and placed clouds.

const SPHERE = 0u;
const BOX = 1u;
const TORUS = 2u;

fn cluster_interval(cluster: ClusterUniform, origin_m: vec3f, direction: vec3f) -> vec2f {
    return cube_interval((origin_m - cluster.center_m) / cluster.half_size_m, direction / cluster.half_size_m);
}

fn to_cube(body: BodyUniform, vector: vec4f) -> vec3f {
    return vector * mat3x4f(body.cube_x, body.cube_y, body.cube_z);
}

fn body_interval(body: BodyUniform, origin_m: vec3f, direction: vec3f) -> vec2f {
    return outline_interval(body.round != 0u, to_cube(body, vec4f(origin_m, 1.0)), to_cube(body, vec4f(direction, 0.0)));
}

// Signed distances after Quilez. The axes run from the shortest extent to the longest.
fn part_distance(part: PartUniform, offset_m: vec3f) -> f32 {
    let p = vec4f(offset_m, 1.0) * mat3x4f(part.local_x, part.local_y, part.local_z);
    let size = part.half_size_m;
    if part.shape == SPHERE {
        let scaled = length(p / size) + 1e-6;
        return max((scaled - 1.0) * scaled / (length(p / (size * size)) + 1e-6 / size.x), -size.x);
    }
    if part.shape == BOX {
        let outside = abs(p) - size;
        return length(max(outside, vec3f(0.0))) + min(max(outside.x, max(outside.y, outside.z)), 0.0);
    }
    if part.shape == TORUS {
        let ring = max(size.yz - size.x, vec2f(1e-3 * size.x));
        let around = length(p.yz);
        return length(vec2f(p.x, around - (around + 1e-6) / (length(p.yz / ring) + 1e-6 / ring.x))) - size.x;
    }
    return length(vec3f(p.xy, max(abs(p.z) - size.z + size.x, 0.0))) - size.x;
}

fn parts_distance(body: BodyUniform, offset_m: vec3f) -> f32 {
    var distance_m = NEVER;
    for (var index = 0u; index < body.part_count; index++) {
        let next_m = part_distance(parts[body.first_part + index], offset_m);
        let melt = saturate(1.0 - abs(next_m - distance_m) / body.smoothing_m);
        distance_m = min(distance_m, next_m) - 0.25 * body.smoothing_m * melt * melt;
    }
    return distance_m;
}

fn cloud_share(body: BodyUniform, offset_m: vec3f) -> f32 {
    let distance_m = parts_distance(body, offset_m);
    if distance_m > 3.0 * body.billow_m {
        return 0.0;
    }
    let turned_m = to_noise_axes(offset_m);
    let bulge = noise_at(body.billows, turned_m).g + 0.3 * noise_at(body.detail, turned_m).g;
    return saturate((body.billow_m * bulge - distance_m) / body.edge_m);
}

// At a point that is within the body's interval.
fn body_extinction(body: BodyUniform, offset_m: vec3f) -> f32 {
    if body.part_count > 0u {
        return body.extinction * cloud_share(body, offset_m);
    }
    let place = to_cube(body, vec4f(offset_m, 1.0));
    var share = shaped_share(body.shaping, body.round != 0u, place) * wisps_share(body.shaping, offset_m, 0.0);
    if body.grid_size.x > 0.0 {
        share *= stacked_value(volume_grids, body.grid_slice, body.grid_size, 0.5 + 0.5 * place);
    }
    return body.extinction * share;
}

fn body_extinction_anywhere(body: BodyUniform, offset_m: vec3f) -> f32 {
    let span = body_interval(body, offset_m, vec3f(0.0, 1.0, 0.0));
    if span.x > 0.0 || span.y <= 0.0 {
        return 0.0;
    }
    return body_extinction(body, offset_m);
}

// Optical depth along the first `length_m` of a ray, by `samples` midpoints. Edges are exact.
fn body_depth(body: BodyUniform, origin_m: vec3f, direction: vec3f, length_m: f32, samples: u32) -> f32 {
    let span = clamp(body_interval(body, origin_m, direction), vec2f(0.0), vec2f(length_m));
    if span.x >= span.y {
        return 0.0;
    }
    let count = select(1u, samples, body.part_count > 0u || body.grid_size.x > 0.0 || body.shaping.edge.x > 0.0 || body.shaping.falloff.w < 0.0);
    let step_m = (span.y - span.x) / f32(count);
    var depth = 0.0;
    for (var index = 0u; index < count; index++) {
        depth += body_extinction(body, origin_m + direction * (span.x + (f32(index) + 0.5) * step_m)) * step_m;
    }
    return depth;
}

fn cluster_depth(cluster: ClusterUniform, origin_m: vec3f, direction: vec3f, length_m: f32, samples: u32) -> f32 {
    var depth = 0.0;
    for (var index = cluster.first_body; index < cluster.end_body; index++) {
        depth += body_depth(bodies[index], origin_m, direction, length_m, samples);
    }
    return depth;
}
