// What one step of the march meets in layers and bodies, and how long the step may be.

struct March {
    sight: Sight,
    cosine: f32,
    jitter: f32,
    // A pixel's width at distance 0, and its growth per metre.
    footprint: vec2f,
    // True and reduced optical depth so far.
    depth: vec2f,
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

// Where a sight leaves the exclusion of all marched media that it starts in.
fn past_exclusion(sight: Sight, from_m: f32) -> f32 {
    let gap = next_gap((frame.local.excluding_clouds & frame.local.excluding_volumes) * EXCLUDING, sight.origin, sight.direction, from_m);
    return select(from_m, gap.y, gap.x <= from_m);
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
        for (var member = cluster.first_body; member < cluster.end_marched; member++) {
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
        for (var member = cluster.first_body; member < cluster.end_marched; member++) {
            let body = bodies[member];
            let span = clamp(body_interval(body, start_m, march.sight.direction), vec2f(0.0), vec2f(length_m));
            if span.x < span.y {
                let along_m = mix(span.x, span.y, 0.1 + 0.8 * march.jitter);
                let kept = kept_share(body.shaping.excluded_by * EXCLUDING, start_m, march.sight.direction, span);
                let extinction = body_extinction(body, start_m + march.sight.direction * along_m) * kept * (span.y - span.x) / length_m;
                (*found).light.cached += body.shaping.emission * (extinction * (1.0 - body.optics.peak) * frame.eye.pre_exposure);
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
