// Colour ramps by distance.

fn ramp_color(first: u32, count: u32, distance_m: f32) -> vec3f {
    if count == 0u {
        return vec3f(1.0);
    }
    var last = frame.gameplay.stops[first];
    var color = last.rgb;
    for (var index = 1u; index < count; index++) {
        let next = frame.gameplay.stops[first + index];
        color = mix(color, next.rgb, saturate((distance_m - last.a) / max(next.a - last.a, 1e-6)));
        last = next;
    }
    return color;
}

fn fog_tint(distance_m: f32) -> vec3f {
    return ramp_color(0u, frame.gameplay.fog_stops, distance_m);
}

fn haze_tint(distance_m: f32) -> vec3f {
    return ramp_color(frame.gameplay.fog_stops, frame.gameplay.haze_stops, distance_m);
}
