// What a pixel's facet mirrors of the host's picture, starting from its nodes' guess.

// Of the fog and the air along a mirrored sight.
fn clarity_along(point_m: vec3f, way: vec3f, length_m: f32) -> vec3f {
    let site = site_at(point_m);
    let fog = fog_depth(Ray(site.height_m, dot(way, site.up), site.radius_m), length_m);
    return exp(-air_at(max(site.height_m, 0.0)).extinction * length_m * f32(frame.medium.planet)) * mix(1.0, exp(-fog), frame.gameplay.fog_opacity);
}

fn mirrored_scene(corners: Corners, point_m: vec3f, face: Face, facet: Facet, under: bool, steepness: f32) -> Mirrored {
    let nodes = nodes_at(corners);
    // Positive halves sort as their bits do.
    var at_m = unpack2x16float(min(min(nodes[0].light.w, nodes[1].light.w), min(nodes[2].light.w, nodes[3].light.w))).y;
    let out = face.up * select(1.0, -1.0, under);
    var best: Pictured;
    var found: Mirrored;
    // Distances go by their share of the way across the screen, in which the secant method works well.
    let scale_m = length(point_m) + 1.0;
    // What stands in the water is mirrored right up to its foot.
    let touching_m = 0.04 * scale_m;
    var last = vec2f(0.0);
    // Waves break the image up, which hides what more attempts would mend.
    let attempts = min(frame.waters.steps, select(4u, 2u, steepness > 2.0 * CALM_STEEPNESS && face.variance > 0.005));
    for (var attempt = 0u; attempt < attempts && found.share < 0.95; attempt++) {
        let seen = pictured_toward(point_m + facet.mirrored * at_m, 0u);
        let apart_m = seen.offset_m - point_m;
        if seen.background || seen.share <= 0.0 {
            break;
        }
        let along_m = dot(apart_m, facet.mirrored);
        // Something in front of the water hides what is wanted, which is likely to lie far behind it.
        let places = vec2f(at_m, select(HALF_MAX, max(along_m, 0.0), along_m > -0.25 * touching_m));
        let shares = places / (places + scale_m);
        let now = vec2f(shares.x, shares.y - shares.x);
        let next = clamp(select(shares.y, now.x - now.y * (now.x - last.x) / (now.y - last.y), now.y * last.y < 0.0), 0.0, 0.9999);
        at_m = scale_m * next / (1.0 - next);
        last = now;
        let astray = length(apart_m - facet.mirrored * along_m) / max(along_m, touching_m);
        let share = seen.share * saturate(2.0 - astray / (0.02 + 0.35 * dot(facet.mirrored, out))) * f32(dot(apart_m, out) > -0.02 * along_m);
        if share > found.share {
            best = seen;
            found = Mirrored(vec3f(0.0), max(along_m, 0.0), share, vec4f(0.0));
        }
    }
    if found.share > 0.0 {
        // Rough water mirrors much else as well.
        found.share *= 1.0 - 0.5 * saturate(12.0 * sqrt(face.variance) - 0.3);
        found.color = max(made_finite(load_color(inputs.color_origin + best.pixel, 0u)).rgb, vec3f(0.0));
        if !under {
            found.color = mix(probe_level(facet.mirrored, 0u), found.color, clarity_along(point_m, facet.mirrored, found.distance_m));
        }
    }
    return found;
}
