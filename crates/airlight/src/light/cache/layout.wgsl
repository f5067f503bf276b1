// A cluster's cache has one empty cell all round it.

fn cell_size_m(cluster: ClusterUniform) -> vec3f {
    return 2.0 * cluster.half_size_m / f32(CACHE_CELLS - 2u);
}

// In cells from the cache's corner.
fn cache_place(cluster: ClusterUniform, offset_m: vec3f) -> vec3f {
    return (offset_m - cluster.center_m) / cell_size_m(cluster) + 0.5 * f32(CACHE_CELLS);
}

fn cache_offset_m(cluster: ClusterUniform, place: vec3f) -> vec3f {
    return cluster.center_m + (place - 0.5 * f32(CACHE_CELLS)) * cell_size_m(cluster);
}

// The pre-exposed radiance that is 1 in the cache. It does not depend on exposure, and keeps night within half floats.
fn cache_unit() -> f32 {
    return max(luminance(frame.lights[frame.shadows.key].irradiance) / 1024.0 + luminance(frame.night.glow), 1e-30);
}
