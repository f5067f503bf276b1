// Start/end haze, laid over the physical transport.

fn hazed(clear: Transport, opacity: f32, color: vec3f) -> Transport {
    return Transport(mix(clear.light, color, opacity), clear.transmittance * (1.0 - opacity));
}

fn hazed_surface(clear: Transport, sight: Sight, distance_m: f32, raw_depth: f32) -> Transport {
    if frame.gameplay.haze_opacity == 0.0 {
        return clear;
    }
    let measure = select(distance_m, raw_depth, frame.gameplay.haze_by_raw_depth != 0u);
    let opacity = frame.gameplay.haze_opacity * saturate((measure - frame.gameplay.haze_start) * frame.gameplay.haze_slope);
    var color = frame.gameplay.haze_color;
    if frame.gameplay.haze_into_sky != 0u && opacity > 0.0 {
        let sky = backdrop(sight);
        color = sky.light + sky.transmittance * frame.night.glow;
    }
    return hazed(clear, opacity, color * haze_tint(distance_m));
}

// The background is past the haze's end. Haze that fades into the sky leaves the sky itself alone, but for its tint.
fn hazed_background(clear: Transport) -> Transport {
    if frame.gameplay.haze_opacity == 0.0 {
        return clear;
    }
    let tint = haze_tint(1e30);
    if frame.gameplay.haze_into_sky != 0u {
        return Transport(clear.light * mix(vec3f(1.0), tint, frame.gameplay.haze_opacity), clear.transmittance);
    }
    return hazed(clear, frame.gameplay.haze_opacity, frame.gameplay.haze_color * tint);
}
