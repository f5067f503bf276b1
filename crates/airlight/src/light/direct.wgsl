// Direct light through air and height fog.

fn tabled_depth(table: u32, height: f32, rise: f32, horizon: f32) -> vec3f {
    let x = f32(table * DEPTH_RISES) + node_texel(depth_share(rise, horizon), DEPTH_RISES);
    return textureSampleLevel(tables, clamped, vec3f(vec2f(x, node_texel(height, HEIGHTS)) / TABLES_SIZE.xy, 1.0), 0.0).rgb;
}

// The share of a light's disc that is above the horizon.
fn risen_share(rise: f32, horizon: f32, angular_radius: f32) -> f32 {
    return saturate(0.5 + 0.5 * (rise - horizon) / angular_radius);
}

// Particles lie in layers too thin for a table, and have a closed form. A point below the ground is lit as one on it.
fn direct_transmittance(height_m: f32, light_rise: f32, angular_radius: f32) -> vec3f {
    let height = max(height_m, 0.0);
    let horizon = horizon_rise(height);
    let risen = risen_share(light_rise, horizon, angular_radius);
    if risen <= 0.0 {
        return vec3f(0.0);
    }
    let rise = max(light_rise, horizon);
    let path = atmosphere_path(height, rise, complement(rise), false);
    let gas_height = sqrt(path.ray.height_m / frame.medium.top_m);
    let gas = tabled_depth(GAS_DEPTH, gas_height, path.ray.rise, horizon_rise(path.ray.height_m));
    let aerosol = frame.medium.aerosol_extinction * layer_depth(aerosol_layer(), path.ray, path.length_m);
    return risen * exp(-gas - aerosol - fog_depth(path.ray, path.length_m));
}
