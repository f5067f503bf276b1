// Fills both tables of optical depth toward the light.

const GAS_STEPS = 48u;

// Rayleigh scattering in closed form, and ozone by quadrature over the part of the ray that is below its top.
fn gas_depth(ray: Ray) -> vec3f {
    let medium = frame.medium;
    let length_m = distance_up_to(ray, medium.top_m);
    let ozone_top_m = min(medium.ozone_center_m + medium.ozone_half_width_m, medium.top_m);
    let along = ray.radius_m * ray.rise;
    let half_chord_m = sqrt(max(along * along + radius_growth(ray.height_m, ozone_top_m), 0.0));
    let first_m = max(-along - half_chord_m, 0.0);
    let step_m = max(half_chord_m - along - first_m, 0.0) / f32(GAS_STEPS);
    var ozone = 0.0;
    for (var index = 0u; index < GAS_STEPS; index++) {
        ozone += ozone_density(advanced(ray, first_m + (f32(index) + 0.5) * step_m).height_m) * step_m;
    }
    return medium.rayleigh_scattering * layer_depth(rayleigh_layer(), ray, length_m) + medium.ozone_absorption * ozone;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let share = f32(id.y) / f32(HEIGHTS - 1u);
    let height_m = select(solver.shells[id.y].height_m, share * share * frame.medium.top_m, id.z == GAS_DEPTH);
    let ray = planet_ray(height_m, depth_rise(f32(id.x) / f32(DEPTH_RISES - 1u), horizon_rise(height_m)));
    var depth = gas_depth(ray);
    if id.z == SOLVER_DEPTH {
        let columns = particle_columns(ray);
        depth += frame.medium.aerosol_extinction * columns.x + columns.y - peak_depth(columns);
    }
    textureStore(tables_out, vec3u(id.z * DEPTH_RISES + id.x, id.y, SUN_ANGLES), vec4f(min(depth, vec3f(1e3)), 0.0));
}
