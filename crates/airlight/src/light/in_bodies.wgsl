// Light in a cluster of bodies.

// Detail finer than the cache is shadowed by a short march toward the light.
fn cluster_light_depth(index: u32, offset_m: vec3f) -> f32 {
    let cluster = media.clusters[index];
    let light = frame.lights[frame.shadows.key].direction;
    let reach_m = 2.0 / length(light / cell_size_m(cluster));
    return cluster_depth(cluster, offset_m, light, reach_m, LIGHT_STEPS) + cached_depth(index, offset_m + light * reach_m);
}

fn body_scattering(index: u32, optics: Optics, offset_m: vec3f, glance: Glance) -> Scattered {
    let light_depth = cluster_light_depth(index, offset_m);
    let diffuse = (optics.albedo - optics.peak) * cached_radiance(index, offset_m, glance.direction, optics.reduced_g);
    return styled(Scattered(direct_scattering(optics, glance, light_depth), 0.0, 0.0, diffuse), optics, glance, light_depth);
}
