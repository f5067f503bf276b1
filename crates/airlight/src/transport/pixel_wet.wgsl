// A pixel's water. `pixel_dry.wgsl` has the same function.

fn layer_along(sight: Sight) -> WaterLayer {
    return unpacked_layer(textureLoad(water_layer, vec2u((sight.clip * vec2f(0.5, -0.5) + 0.5) * frame.eye.size) >> vec2u(frame.waters.texel_pixels - 1u), 0));
}
