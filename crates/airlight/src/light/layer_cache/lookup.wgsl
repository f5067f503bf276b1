// Reads a layer's cache.

// Diffuse radiance about a point, for a key light of 1 and for a sky of 1.
struct Diffuse {
    mean: vec2f,
    // Half the difference between what travels toward the eye and away from it.
    toward_eye: vec2f,
    // Transport depth across a cell.
    depth: f32,
}

// 1 near the camera, and 0 where the layer's cache ends or it has none.
fn cache_weight(layer: LayerUniform, point: Aloft) -> f32 {
    let away = length(point.ground_m) / (layer.cell_m * f32(LAYER_CELLS / 2u));
    return select(0.0, smoothstep(0.0, 1.0, (0.97 - away) / 0.25), layer.cache_slot < CACHED_LAYERS);
}

fn cached_diffuse(layer: LayerUniform, point: Aloft, direction: vec3f) -> Diffuse {
    let axes = layer_cache_axes(layer);
    let level = ((point.ground_m * axes).xy / layer.cell_m + layer.cache_place) / f32(LAYER_CELLS);
    let slice = clamp((point.height_m - layer.base_m) / layer_cell_m(layer).z, 0.5, f32(LAYER_SLICES) - 0.5);
    let stacked = (slice + vec2f(vec2u(0u, 1u) + 2u * layer.cache_slot) * f32(LAYER_SLICES)) / f32(textureDimensions(layer_cache).z);
    let key = textureSampleLevel(layer_cache, tiling, vec3f(level, stacked.x), 0.0);
    let sky = textureSampleLevel(layer_cache, tiling, vec3f(level, stacked.y), 0.0);
    let back = -direction * axes;
    return Diffuse(vec2f(key.w, sky.w), vec2f(dot(key.xyz, back), sky.z * back.z), sky.x);
}
