// Optical depth toward the key light, from a point in or near a layer.

// Of all detailed media, from the shadow volume or, beyond it, from the layer's coverage.
fn far_light_depth(layer: LayerUniform, offset_m: vec3f, height_m: f32, rise: f32) -> f32 {
    let shadow = layers_depth(offset_m, height_m);
    let unknown = layer.extinction * layer.coverage * layer.coverage * 0.5 * max(layer.base_m + 0.7 * layer.thickness_m - height_m, 0.0) / max(rise, 0.07);
    // The shadow volume stops following a light that is very low.
    return mix(unknown, shadow.x, shadow.y) * saturate(0.25 + 20.0 * rise) + clusters_depth(offset_m, NO_CLUSTER);
}
