// Lights a sprite at four points, with the light that the march uses.

// The way across a sprite in which its light grows, at right angles to the sight. Shorter as it becomes uncertain.
fn sunward_across(direction: vec3f) -> vec3f {
    let bright = frame.lights[frame.shadows.key].direction + 0.25 * frame.eye.up;
    let across = bright - direction * dot(bright, direction);
    return across * inverseSqrt(dot(across, across) + 0.04);
}

// What a puff shows is its cloud just under the surface, so its points are moved there. `skin_m` is how far under.
fn on_surface(sprite: Sprite, point_m: vec3f, skin_m: f32) -> vec3f {
    let found = depth_in(cloud_of(sprite), point_m);
    let outside = saturate(length(sprite.center_m) / sprite.radius_m - 1.5);
    let to_side_m = clamp(found.depth_m - skin_m, -0.6 * sprite.radius_m, sprite.radius_m);
    let to_base_m = min(found.above_base_m - 2.0 * skin_m, 2.0 * sprite.radius_m);
    let on_base = saturate(0.5 + (to_side_m - to_base_m) / sprite.radius_m);
    let down_m = select(to_base_m * on_base, to_base_m, to_base_m < 0.0);
    return point_m + (sprite.normal * (to_side_m * (1.0 - on_base)) - frame.eye.up * down_m) * outside;
}

// Puffs form a hollow shell. One on the far side shows only through gaps in the near side, so it is lit as that is.
fn to_near_side_m(sprite: Sprite, point_m: vec3f, away: vec3f) -> f32 {
    let cloud = cloud_of(sprite);
    var back_m = sprite.radius_m;
    for (var step = 0; step < 5; step++) {
        let found = depth_in(cloud, point_m - away * back_m);
        back_m += max(1.5 * min(found.depth_m, found.above_base_m) + 0.7 * sprite.radius_m, 0.0);
    }
    return smoothstep(2.0, 4.0, back_m / sprite.radius_m) * min(back_m, max(length(point_m) - 2.0 * sprite.radius_m, 0.0));
}

// In the reduced medium of the cloud's core.
fn free_path_m(sprite: Sprite) -> f32 {
    if BODIES == 0u || sprite.kind == LAYER_PUFF {
        return peakedness(sprite) / media.layers[sprite.source].extinction;
    }
    return peakedness(sprite) / bodies[sprite.source].extinction;
}

// The nearest point of a volume, roughly, since its light is known only there.
fn in_volume(body: BodyUniform, point_m: vec3f) -> vec3f {
    let x = body.cube_x.xyz;
    let y = body.cube_y.xyz;
    let z = body.cube_z.xyz;
    let place = to_cube(body, vec4f(point_m, 1.0));
    let inside = select(clamp(place, vec3f(-0.97), vec3f(0.97)), place * min(0.97 / max(length(place), 1e-6), 1.0), body.round != 0u);
    let scale = vec3f(length(x), length(y), length(z));
    let axes = mat3x3f(x / scale.x, y / scale.y, z / scale.z);
    let edges = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    return point_m + edges * ((inside - place) / scale) / dot(axes[0], edges[0]);
}

fn cluster_of(body: u32) -> u32 {
    var cluster = 0u;
    while cluster + 1u < media.cluster_count && body >= media.clusters[cluster].end_body {
        cluster++;
    }
    return cluster;
}

// `which` is MIDDLE, SUNWARD, LEEWARD or RIM.
fn sprite_light(sprite: Sprite, which: u32) -> vec3f {
    let center_distance_m = length(sprite.center_m);
    let away = sprite.center_m / max(center_distance_m, sprite.radius_m);
    let side = f32(which == SUNWARD) - f32(which == LEEWARD);
    var point_m = sprite.center_m + sunward_across(away) * (0.55 * side * sprite.radius_m);
    // True optical depth from the eye, which takes the edge off the forward peak. Against the light, all of a puff does.
    let backlit = saturate(4.0 * dot(away, frame.lights[frame.shadows.key].direction) - 3.0);
    var depth = peakedness(sprite) * select(0.7 + backlit, 0.15, which == RIM);
    if BODIES != 0u && sprite.kind == VOLUME_BLOB {
        let body = bodies[sprite.source];
        point_m = in_volume(body, point_m);
        depth = body_depth(body, point_m, -away, length(point_m), 3u);
    } else {
        let skin_m = min(free_path_m(sprite), 0.5 * sprite.radius_m);
        point_m -= away * (sprite.radius_m * select(0.7 - 0.2 * abs(side), 0.0, which == RIM));
        point_m = on_surface(sprite, point_m, select(skin_m, 0.0, which == RIM));
        // A crisp puff's rim is lit at the edge that may be part of the cloud's outline.
        let outward = sprite.normal - away * dot(sprite.normal, away);
        let edge_m = sprite.center_m + outward * (sprite.radius_m * inverseSqrt(dot(outward, outward) + 0.1));
        let crisp = saturate(2.6 - 5.0 * sprite.softness) * saturate(center_distance_m / sprite.radius_m - 1.5);
        point_m = mix(point_m, edge_m, crisp * f32(which == RIM));
        point_m -= away * to_near_side_m(sprite, point_m, away);
    }

    let distance_m = max(length(point_m), 1e-3);
    var march = March();
    // A sprite that the camera passes through is seen all along the view, and not from where its centre lies.
    march.sight = sight_toward(point_m + frame.eye.forward * max(4.0 * sprite.radius_m - distance_m, 0.0));
    march.sight.origin = point_m - march.sight.direction * distance_m;
    march.sight.clip = present_place(march.sight.direction) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0) + frame.lens.jitter;
    march.cosine = dot(march.sight.direction, frame.lights[frame.shadows.key].direction);
    march.jitter = 0.5;
    // A point stands for the whole sprite, so the finest detail would only be noise.
    march.footprint = vec2f(4.0 * sprite.radius_m, 0.0);
    var light = Scattered();
    if LAYERS != 0u && sprite.kind == LAYER_PUFF {
        light = pick_light(march, Pick(distance_m, sprite.source, depth, 1.0));
    } else if BODIES != 0u {
        let glance = Glance(march.sight.direction, march.cosine, depth);
        light = plus(light, body_scattering(cluster_of(sprite.source), bodies[sprite.source].optics, point_m, glance), peakedness(sprite));
        light.cached += bodies[sprite.source].shaping.emission * frame.eye.pre_exposure;
    }
    return stretch_light(march.sight, Stretch(light, 1.0, distance_m));
}
