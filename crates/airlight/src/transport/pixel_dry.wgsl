// A pixel's water when there is none. `pixel_wet.wgsl` has the same function.

fn layer_along(sight: Sight) -> WaterLayer {
    return WaterLayer(vec3f(0.0), NEVER, false);
}
