// The axes of the diffuse tables, each from 0 to 1. `axes.rs` places the nodes with the same formulas.

// Part of the axis follows the air, and part the fog's optical depth, crowding toward its top and the ground.
fn height_share(height_m: f32) -> f32 {
    let axes = frame.axes;
    let height = clamp(height_m, 0.0, frame.medium.top_m);
    var share = axes.air_weight * log(1.0 + height / axes.knee_m);
    if frame.medium.foggy != 0u {
        let span_m = frame.medium.top_m - height;
        let column = layer_density(fog_layer(), height) * span_m * decay_mean(frame.medium.fog_falloff * span_m);
        let above = min(column, axes.fog_depth);
        share += axes.fog_weight * log((axes.fog_depth + 0.08) / (above + 0.08) * sqrt(1.0 + axes.fog_depth - above));
    }
    return share;
}

// Crowds toward sunset. Below 0 it is night.
fn sun_share(sun_rise: f32) -> f32 {
    let x = 20.0 * sun_rise / (1.0 + complement(sun_rise)) + 0.3;
    return sign(x) * log(abs(x) + sqrt(x * x + 1.0)) * frame.axes.sun_scale + frame.axes.sun_offset;
}

// Directions are an angle from the light and a turn about it, so that its glow stays put between sun angles.
fn angle_share(light_cosine: f32) -> f32 {
    return pow(max(acos(clamp(light_cosine, -1.0, 1.0)) / PI, 1e-6), 0.7);
}

// 0 below the light and 1 above it. Linear in the turn's cosine, like the flux that diffusion carries.
fn turn_share(rise: f32, sun_rise: f32, light_cosine: f32) -> f32 {
    let sines = sqrt(max((1.0 - light_cosine * light_cosine) * (1.0 - sun_rise * sun_rise), 1e-12));
    return saturate(0.5 + 0.5 * (rise - light_cosine * sun_rise) / sines);
}

// A texel holds a colour and the base-2 logarithm of its scale. That spans noon to night in half floats, and
// interpolates twilight's exponential fall.
fn unscaled(texel: vec4f, sun: f32) -> vec3f {
    return texel.rgb * exp2(texel.a + 64.0 * min(sun, 0.0));
}

fn scaled(color: vec3f, typical: f32) -> vec4f {
    // Sixteenths are exact in a half float.
    let exponent = round(16.0 * log2(max(typical, 1e-18))) / 16.0;
    return vec4f(min(color * exp2(-exponent), vec3f(HALF_MAX)), exponent);
}
