// Air and height fog: the media that vary only with height.

fn rayleigh_layer() -> Layer {
    return Layer(0.0, frame.medium.rayleigh_falloff);
}

fn aerosol_layer() -> Layer {
    return Layer(0.0, frame.medium.aerosol_falloff);
}

// Its density is its extinction per metre.
fn fog_layer() -> Layer {
    return Layer(frame.medium.fog_log_density, frame.medium.fog_falloff);
}

fn ozone_density(height_m: f32) -> f32 {
    return max(1.0 - abs(height_m - frame.medium.ozone_center_m) / frame.medium.ozone_half_width_m, 0.0);
}

// Coefficients per metre.
struct Air {
    rayleigh: vec3f,
    aerosol: vec3f,
    extinction: vec3f,
}

fn air_at(height_m: f32) -> Air {
    let rayleigh = frame.medium.rayleigh_scattering * layer_density(rayleigh_layer(), height_m);
    let aerosol = layer_density(aerosol_layer(), height_m);
    let ozone = frame.medium.ozone_absorption * ozone_density(height_m);
    return Air(rayleigh, frame.medium.aerosol_scattering * aerosol, rayleigh + frame.medium.aerosol_extinction * aerosol + ozone);
}

fn fog_depth(ray: Ray, distance_m: f32) -> f32 {
    if frame.medium.foggy == 0u {
        return 0.0;
    }
    return layer_depth(fog_layer(), ray, distance_m);
}

// The aerosol's density (x) and the fog's extinction (y), integrated from the ray's start out to space.
fn particle_columns(ray: Ray) -> vec2f {
    let path = atmosphere_path(ray.height_m, ray.rise, complement(ray.rise), false);
    return vec2f(layer_depth(aerosol_layer(), path.ray, path.length_m), fog_depth(path.ray, path.length_m));
}
