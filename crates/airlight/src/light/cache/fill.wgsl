// Takes the media and the direct light into the cache's cells.

const LIGHT_SAMPLES = 40u;

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.z / CACHE_CELLS;
    let cluster = media.clusters[index];
    let size_m = cell_size_m(cluster);
    let center_m = cache_offset_m(cluster, vec3f(id % CACHE_CELLS) + 0.5);
    let light = frame.lights[frame.shadows.key];

    var inside = Mixture();
    var toward_light = Mixture();
    for (var member = cluster.first_body; member < cluster.end_body; member++) {
        let body = bodies[member];
        var mean = 0.0;
        for (var line = 0u; line < 4u; line++) {
            let start_m = center_m + size_m * vec3f(0.5 * f32(line & 1u) - 0.25, -0.5, 0.5 * f32(line >> 1u) - 0.25);
            mean += body_depth(body, start_m, vec3f(0.0, 1.0, 0.0), size_m.y, 2u) / (4.0 * size_m.y);
        }
        inside = mixed_in(inside, body.optics, mean);
        toward_light = mixed_in(toward_light, body.optics, body_depth(body, center_m, light.direction, NEVER, LIGHT_SAMPLES));
    }
    let optics = optics_of(inside);
    // True and reduced.
    let depth = toward_light.amount * vec2f(1.0, 1.0 - optics_of(toward_light).peak);
    let others = layers_depth(center_m, site_at(center_m).height_m).x + clusters_depth(center_m, index);

    // The beam's mean over the cell, from where it enters.
    let across = inside.amount * (1.0 - optics.peak) / length(light.direction / size_m);
    let beam = exp(-max(depth.y - 0.5 * across, 0.0) - others) * decay_mean(across);
    let irradiance = light.irradiance * light_transmittance(frame.shadows.key, center_m) * beam / cache_unit();

    let cell = &cells[cell_index(id)];
    (*cell).transport = inside.amount * transport_share(optics);
    (*cell).light_depth = depth.x + others;
    (*cell).absorption = inside.amount * (1.0 - optics.albedo);
    (*cell).forward = optics.reduced_g;
    (*cell).source = inside.amount * (optics.albedo - optics.peak) * irradiance / (4.0 * PI);
    if RESTART != 0u {
        (*cell).axes = array<vec4f, 3>();
    }
}
