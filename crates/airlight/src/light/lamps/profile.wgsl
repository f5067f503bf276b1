// How a lamp's light varies with direction and distance. `away_m` is an offset from the lamp.

// Linear between stops, which hold their place in alpha.
fn stops_color(first: u32, count: u32, place: f32) -> vec3f {
    var last = locals.stops[first];
    var color = last.rgb;
    for (var at = first + 1u; at < first + count; at++) {
        let next = locals.stops[at];
        color = mix(color, next.rgb, saturate((place - last.a) / max(next.a - last.a, 1e-6)));
        last = next;
    }
    return color;
}

// `place` runs from -1 to 1, with y up.
fn cookie_color(cookie: u32, place: vec2f) -> vec3f {
    let texel = (place * vec2f(0.5, -0.5) + 0.5) * f32(COOKIE_SIDE) - 0.5;
    var color = vec3f(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let step = vec2f(vec2u(tap & 1u, tap >> 1u));
        let corner = vec2u(clamp(floor(texel) + step, vec2f(0.0), vec2f(f32(COOKIE_SIDE - 1u))));
        let root = unpack4x8unorm(locals.cookies[((cookie - 1u) * COOKIE_SIDE + corner.y) * COOKIE_SIDE + corner.x]).rgb;
        let weight = mix(1.0 - fract(texel), fract(texel), step);
        color += root * root * (weight.x * weight.y);
    }
    return color;
}

fn is_spot(index: u32) -> bool {
    return locals.lamps[index].rim > -1.0;
}

// Right, up and along the beam. A light that shines all round keeps the host's axes.
fn in_lamp_axes(index: u32, away_m: vec3f) -> vec3f {
    let right = locals.lamps[index].right;
    let axis = locals.lamps[index].axis;
    return select(away_m, away_m * mat3x3f(right, cross(right, axis), axis), is_spot(index));
}

// The fade toward its range is glTF's.
fn tint_along(index: u32, distance_m: f32) -> vec3f {
    let reach = distance_m / locals.lamps[index].range_m;
    var tint = vec3f(saturate(1.0 - (reach * reach) * (reach * reach)));
    if locals.lamps[index].stops_along > 0u {
        tint *= stops_color(locals.lamps[index].first_stop, locals.lamps[index].stops_along, distance_m);
    }
    return tint;
}

fn tint_across(index: u32, away_m: vec3f) -> vec3f {
    if !is_spot(index) {
        return vec3f(1.0);
    }
    let lamp = &locals.lamps[index];
    let cosine = dot(away_m, (*lamp).axis) * inverseSqrt(max(dot(away_m, away_m), 1e-20));
    let inside = saturate((cosine - (*lamp).rim) * (*lamp).fade);
    var tint = vec3f(inside * inside);
    if inside > 0.0 && (*lamp).stops_across + (*lamp).cookie > 0u {
        let own_m = in_lamp_axes(index, away_m);
        if (*lamp).stops_across > 0u {
            tint *= stops_color((*lamp).first_stop + (*lamp).stops_along, (*lamp).stops_across, atan2(length(own_m.xy), own_m.z));
        }
        if (*lamp).cookie > 0u {
            tint *= cookie_color((*lamp).cookie, own_m.xy * (*lamp).rim / max(own_m.z * complement((*lamp).rim), 1e-12));
        }
    }
    return tint;
}

// Light that fog scatters still arrives, so only absorption dims it.
fn lamp_irradiance_at(light: u32, offset_m: vec3f) -> vec3f {
    let lamp = &locals.lamps[light];
    let away_m = offset_m - (*lamp).offset_m;
    let squared = max(dot(away_m, away_m) + (*lamp).radius_m * (*lamp).radius_m, 1e-4);
    let absorbed = max(1.0 - (*lamp).albedo, vec3f(0.0)) * min((*lamp).extinction * sqrt(squared), (*lamp).whole_depth);
    return (*lamp).intensity * tint_along(light, sqrt(squared)) * tint_across(light, away_m) * exp(-absorbed) / squared;
}
