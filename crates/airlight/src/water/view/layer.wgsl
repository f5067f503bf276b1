// The water layer has a texel for each pixel, or at `low` for each two by two.
// Its colour is the output, as it is where the air ends, for all samples
// that lie beyond that. Its alpha is that distance, or for an eye in the water the distance to the surface, marked.

struct WaterLayer {
    value: vec3f,
    // NEVER where there is no water, or for a sunk eye no surface.
    distance_m: f32,
    is_sunk: bool,
}

// Parallel sights may start behind the camera, so the mark is not the sign but the last bit.
fn packed_layer(layer: WaterLayer) -> vec4f {
    return vec4f(layer.value, bitcast<f32>((bitcast<u32>(layer.distance_m + 1e-30) & ~1u) | u32(layer.is_sunk)));
}

fn unpacked_layer(texel: vec4f) -> WaterLayer {
    return WaterLayer(texel.rgb, select(texel.a, NEVER, texel.a > 0.9 * NEVER), (bitcast<u32>(texel.a) & 1u) != 0u);
}

fn is_under_layer(layer: WaterLayer, surface: Surface) -> bool {
    return layer.is_sunk || layer.distance_m < select(surface.distance_m, NEVER, surface.background);
}
