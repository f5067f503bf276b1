// Shades the water in each pixel. It writes what the air then carries to the eye, as `layer.wgsl` describes.

fn hint_among(corners: Corners) -> Hint {
    var hint = Hint(vec2f(NEVER, 0.0), 0.0, 0u, vec2u(0u));
    var sides = 0u;
    for (var at = 0; at < 4; at++) {
        let node = &locals.water_nodes[corners.indices[at]];
        hint.water = select(hint.water, (*node).flags & 0xffu, (*node).distance_m < hint.span_m.x);
        hint.span_m = vec2f(min(hint.span_m.x, (*node).distance_m), max(hint.span_m.y, (*node).distance_m));
        hint.likely_m += (*node).distance_m * corners.shares[at];
        hint.mask |= (*node).mask;
        sides += (*node).flags & NODE_UNDER;
    }
    if sides % (4u * NODE_UNDER) != 0u {
        hint.span_m = vec2f(0.0, NEVER);
    }
    return hint;
}

// Of the fog and the air along a mirrored sight.
fn clarity_along(point_m: vec3f, way: vec3f, length_m: f32) -> vec3f {
    let site = site_at(point_m);
    let fog = fog_depth(Ray(site.height_m, dot(way, site.up), site.radius_m), length_m);
    return exp(-air_at(max(site.height_m, 0.0)).extinction * length_m * f32(frame.medium.planet)) * mix(1.0, exp(-fog), frame.gameplay.fog_opacity);
}

fn mirrored_scene(corners: Corners, point_m: vec3f, face: Face, facet: Facet, under: bool) -> Mirrored {
    var at_m = HALF_MAX;
    for (var at = 0; at < 4; at++) {
        at_m = min(at_m, unpack2x16float(locals.water_nodes[corners.indices[at]].light.w).y);
    }
    let out = face.up * select(1.0, -1.0, under);
    var best: Pictured;
    var found: Mirrored;
    // Distances go by their share of the way across the screen, in which the secant method works well.
    let scale_m = length(point_m) + 1.0;
    var last = vec2f(0.0);
    for (var attempt = 0u; attempt < min(frame.waters.steps, 4u) && found.share < 0.95; attempt++) {
        let seen = pictured_toward(point_m + facet.mirrored * at_m, 0u);
        let apart_m = seen.offset_m - point_m;
        if seen.background || seen.share <= 0.0 {
            break;
        }
        let along_m = dot(apart_m, facet.mirrored);
        // Something in front of the water hides what is wanted, which is likely to lie far behind it.
        let places = vec2f(at_m, select(HALF_MAX, along_m, along_m > 0.0));
        let shares = places / (places + scale_m);
        let now = vec2f(shares.x, shares.y - shares.x);
        let next = clamp(select(shares.y, now.x - now.y * (now.x - last.x) / (now.y - last.y), now.y * last.y < 0.0), 0.0, 0.9999);
        at_m = scale_m * next / (1.0 - next);
        last = now;
        let astray = length(apart_m - facet.mirrored * along_m) / max(along_m, 1e-6);
        let share = seen.share * saturate(2.0 - astray / (0.02 + 0.35 * dot(facet.mirrored, out))) * f32(dot(apart_m, out) > -0.02 * along_m);
        if share > found.share {
            best = seen;
            found = Mirrored(vec3f(0.0), along_m, share, vec4f(0.0));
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

// One of the host's samples, or with a coverage the part of it that is not covered.
struct Backing {
    color: vec3f,
    end_m: f32,
    share: f32,
}

fn backing_at(sight: Sight, pixel: vec2u, layer: u32) -> Backing {
    let surface = surface_at(sight, pixel, layer % SAMPLES);
    let color = made_finite(load_color(inputs.color_origin + pixel, layer % SAMPLES));
    let covered = select(1.0, saturate(color.a), inputs.coverage != 0u);
    if layer >= SAMPLES || surface.background {
        return Backing(vec3f(0.0), NEVER, select(covered, 1.0 - covered, layer >= SAMPLES));
    }
    return Backing(color.rgb / max(covered, 1e-6), surface.distance_m, covered);
}

// What the waves bend a sight onto. Nothing that is on the near side of the water is taken.
fn refracted_backing(own: Backing, passage: Passage, dive: Dive, face: Face, sight: Sight, layer: u32) -> Backing {
    let point_m = sight.origin + sight.direction * passage.distance_m;
    let beyond = face.up * select(-1.0, 1.0, passage.under);
    let path_m = min((own.end_m - passage.distance_m) * dive.scale, 2.5);
    let shift_m = (face.bulk - face.normal) * (path_m * 0.3);
    let seen = pictured_toward(sight.origin + sight.direction * own.end_m + shift_m, layer);
    let past_m = dot(seen.offset_m - point_m, beyond);
    if seen.background || past_m <= 0.0 || dot(seen.offset_m - point_m, sight.direction) <= 0.0 || is_dry_space(seen.offset_m) {
        return own;
    }
    let color = made_finite(load_color(inputs.color_origin + seen.pixel, layer));
    if inputs.coverage != 0u && color.a < 1.0 {
        return own;
    }
    return Backing(color.rgb, dot(seen.offset_m - sight.origin, sight.direction), own.share);
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2f(id.xy) >= frame.eye.size) {
        return;
    }
    let sight = sight_at_pixel(vec2f(id.xy) + 0.5);
    let layers = SAMPLES << inputs.coverage;
    var furthest_m = -NEVER;
    for (var layer = 0u; layer < layers; layer++) {
        let backing = backing_at(sight, id.xy, layer);
        furthest_m = select(furthest_m, max(furthest_m, backing.end_m), backing.share > 0.0);
    }
    var corners = corners_about(sight.clip);
    let hint = hint_among(corners);
    var passage = trace_water(sight, furthest_m, hint, 3u * frame.waters.steps / 2u);
    var wetness = Wetness(passage.water, 0.0, 0.0, 0.0);
    let falling = max(-dot(sight.direction, frame.eye.up), 0.02);
    if !passage.under && furthest_m < NEVER && furthest_m > port_distance_m(sight) && (furthest_m - passage.distance_m) * falling < SOFT_SHORE_M {
        wetness = wetness_at(sight.origin + sight.direction * furthest_m);
        if passage.distance_m == NEVER && wetness.damp > 0.0 {
            passage = Passage(wetness.water, false, 0.0, furthest_m * select(0.98, 0.99999, SAMPLES == 1u) - min(wetness.thickness_m / falling, 0.5 * furthest_m), false);
        }
    }
    let start_m = select(passage.distance_m, passage.from_m, passage.under);
    if start_m >= furthest_m {
        textureStore(water_layer_out, id.xy, packed_layer(WaterLayer(vec3f(0.0), NEVER, false)));
        return;
    }

    passage.water *= 1u - LONE_WATER;
    let water = passage.water;
    let point_m = sight.origin + sight.direction * min(passage.distance_m, select(NEVER, start_m, passage.under && passage.distance_m == NEVER));
    if frame.waters.immersion != DRY || dry_spaces() != 0u {
        corners = on_side(corners, passage.under);
    }
    let lighting = lighting_among(corners);
    let up = water_up(water, point_m);
    var face = Face(up, up, up, 0.0, 0.0, 0.0, 0.0);
    let has_skin = passage.distance_m < NEVER && !passage.open;
    var thickness_m = select((furthest_m - passage.distance_m) * falling, NEVER, passage.under);
    if wetness.damp > 0.0 && SAMPLES > 1u {
        thickness_m = min(thickness_m, wetness.thickness_m);
    }
    if has_skin {
        face = face_at(water, sight, passage.distance_m, thickness_m, select(vec2u(0u), hint.mask, water == hint.water));
    }
    // The water fades into the wet ground.
    let presence = smoothstep(0.0, SOFT_SHORE_M, thickness_m);
    face = Face(face.up, face.bulk, normalize(mix(mix(face.up, face.normal, 0.12), face.normal, presence)), mix(0.004, face.variance, presence), face.foam * saturate(8.0 * presence), face.milk * presence, face.crest * presence);
    let dive = dive_of(passage, sight, lighting, face.up, face.bulk, face.normal);
    let facet = facet_of(face, sight, passage.under);
    var skin = Skin(vec3f(0.0), 1.0);
    if has_skin {
        var scene = mirrored_scene(corners, point_m, face, facet, passage.under);
        if passage.under {
            skin = skin_from_below(water, face, facet, dive, lighting, scene);
        } else {
            scene.sky = pictured_sky(water, point_m, facet.mirrored);
            skin = skin_from_above(water, face, facet, sight, lighting, scene);
            skin.light += lamps_on_skin(face, facet, sight, point_m);
            let gloss = max(max(presence, wetness.film), face.foam);
            skin = Skin(skin.light * gloss, mix(mix(1.0, WET_SHARE, wetness.damp), skin.through, gloss));
        }
    }
    var sky = vec3f(0.0);
    if passage.under && passage.distance_m < NEVER && skin.through > 0.0 {
        sky = sky_through(face, facet, sight, lighting, select(WATER_INDEX, 1.0, passage.open));
    }

    var sum = vec4f(0.0);
    for (var layer = 0u; layer < layers; layer++) {
        var backing = backing_at(sight, id.xy, layer);
        if backing.end_m > start_m && backing.share > 0.0 {
            if has_skin && backing.end_m > passage.distance_m && backing.end_m < NEVER && any(face.normal != face.bulk) {
                backing = refracted_backing(backing, passage, dive, face, sight, layer);
            }
            var transport = through_water(passage, dive, skin, sight, backing.end_m, lighting.rays);
            let in_water_m = vec2f(start_m, min(select(backing.end_m, min(backing.end_m, passage.distance_m), passage.under), BOTTOMLESS_M));
            transport.light += lamps_in_water(water, sight, in_water_m) * select(skin.through, 1.0, passage.under);
            if backing.end_m == NEVER {
                transport.light += transport.transmittance * sky;
            }
            sum += vec4f(output_of(transport, backing.color), 1.0) * backing.share;
        }
    }
    // The meniscus on the port.
    let from_line = port_depth_m(sight) / (frame.waters.port_m * max(1.2 * frame.waters.footprint.y, 0.003));
    let value = sum.rgb / max(sum.a, 1e-6) * (1.0 - 0.6 * saturate(1.0 - 0.5 * abs(from_line)));
    let is_sunk = passage.under && passage.from_m == first_distance_m(sight);
    textureStore(water_layer_out, id.xy, packed_layer(WaterLayer(made_finite(vec4f(value, 0.0)).rgb, select(start_m, passage.distance_m, is_sunk), is_sunk)));
}
