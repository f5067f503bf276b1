// Takes the clouds and the direct light into the cells: all of them, or one of each two by two by two.
//
// Direct light is spent within a fraction of a cell, so a cell's share is what a few short rays lose across it.

// True, reduced and transport extinction of all thick layers, and scattering times its mean cosine.
fn thick_extinction(level_m: vec3f, height_m: f32, thresholds: ptr<function, array<f32, LAYERS>>) -> vec4f {
    let point = aloft_over(level_m, height_m);
    var sum = vec4f(0.0);
    for (var index = 0u; index < LAYERS; index++) {
        let layer = media.layers[index];
        if layer.fibrous == 0.0 {
            let reduced = 1.0 - layer.optics.peak;
            let shares = vec4f(1.0, reduced, transport_share(layer.optics).g, reduced * layer.optics.reduced_g);
            sum += shares * layer_extinction(layer, point, threshold_near(layer, point, (*thresholds)[index]), 0.0);
        }
    }
    return sum;
}

fn fill_cell(slot: u32, cell: vec3u) {
    let layer = media.layers[media.cached_layers[slot].x];
    let size_m = layer_cell_m(layer);
    let around = f32(LAYER_CELLS) * (fract((vec2f(cell.xy) + 0.5 - layer.cache_place) / f32(LAYER_CELLS) + 0.5) - 0.5);
    let center_m = vec3f(around, f32(cell.z) + 0.5) * size_m + vec3f(0.0, 0.0, layer.base_m);
    let axes = layer_cache_axes(layer);
    let level = mat2x3f(axes[0], axes[1]);
    let center = aloft_over(level * center_m.xy, center_m.z);
    var thresholds: array<f32, LAYERS>;
    for (var index = 0u; index < LAYERS; index++) {
        thresholds[index] = cloud_threshold(media.layers[index], center.ground_m);
    }
    let key = frame.lights[frame.shadows.key].direction;
    let light = vec3f(key * level, dot(key, center.up));
    let step_m = 0.5 / length(light / size_m);
    // The shadow volume's slices are long under a low light.
    let longest = select(5.0, 9.0, light.z < 0.4);

    var mean = vec4f(0.0);
    var scattered = 0.0;
    for (var ray = 0u; ray < 4u; ray++) {
        // The corners of a tetrahedron.
        let middle_m = center_m + size_m * (0.5 * vec3f(vec3u(ray, ray >> 1u, ray ^ (ray >> 1u)) & vec3u(1u)) - 0.25);
        var within = vec4f(0.0);
        for (var half = -0.5; half < 1.0; half += 1.0) {
            let place_m = middle_m + light * (half * step_m);
            within += thick_extinction(level * place_m.xy, place_m.z, &thresholds);
        }
        if within.x <= 0.0 {
            continue;
        }
        var depth = 0.0;
        var reach_m = step_m;
        for (var steps = 1.0; steps < longest; steps *= 2.0) {
            let place_m = middle_m + light * (reach_m + 0.5 * steps * step_m);
            depth += thick_extinction(level * place_m.xy, place_m.z, &thresholds).x * steps * step_m;
            reach_m += steps * step_m;
        }
        let end_m = middle_m + light * reach_m;
        depth += far_light_depth(layer, aloft_over(level * end_m.xy, end_m.z).offset_m, end_m.z, light.z);
        mean += within / 8.0;
        scattered += exp(-depth * within.y / within.x) * (1.0 - exp(-within.y * step_m)) / (8.0 * step_m);
    }
    store_cell(slot, cell, CELL_MEDIUM, vec4f(vec2f(mean.z, scattered / (4.0 * PI)) * layer.cell_m, mean.w / max(mean.y, 1e-20), 0.0));
}

@compute @workgroup_size(8, 4, 2)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let whole = turn.corner == 8u;
    let slices = select(LAYER_SLICES / 2u, LAYER_SLICES, whole);
    let slot = id.z / slices;
    var cell = vec3u(id.xy, id.z % slices);
    if whole {
        for (var axis = 0u; axis < 3u; axis++) {
            store_cell(slot, cell, axis, vec4f(0.0, (f32(cell.z) + 0.5) / f32(LAYER_SLICES), 0.0, 0.0));
        }
    } else {
        cell = 2u * cell + ((vec3u(turn.corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
    }
    fill_cell(slot, cell);
}
