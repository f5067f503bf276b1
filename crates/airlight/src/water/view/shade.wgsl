// Shades the water in each pixel. It writes what the air then carries to the eye, as `layer.wgsl` describes.

fn hint_among(corners: Corners) -> Hint {
    let nodes = nodes_at(corners);
    let distances_m = vec4f(nodes[0].distance_m, nodes[1].distance_m, nodes[2].distance_m, nodes[3].distance_m);
    let flags = vec4u(nodes[0].flags, nodes[1].flags, nodes[2].flags, nodes[3].flags);
    let least_m = min(min(distances_m.x, distances_m.y), min(distances_m.z, distances_m.w));
    let most_m = max(max(distances_m.x, distances_m.y), max(distances_m.z, distances_m.w));
    let waters = select(vec4u(0u), flags & vec4u(0xffu), distances_m == vec4f(least_m));
    let under_count = dot(flags & vec4u(NODE_UNDER), vec4u(1u)) / NODE_UNDER;
    return Hint(
        select(vec2f(0.0, NEVER), vec2f(least_m, most_m), under_count % 4u == 0u),
        dot(distances_m, corners.shares),
        max(max(waters.x, waters.y), max(waters.z, waters.w)),
        nodes[0].mask | nodes[1].mask | nodes[2].mask | nodes[3].mask,
        under_count,
    );
}

// Waves that fit between nodes this many pixels' widths apart are lower than half a pixel.
const LONGEST_GUESS = 25.0;

// Whether the nodes lie so close together on one sea that a march would find no more.
fn is_hint_enough(hint: Hint, sight: Sight) -> bool {
    let is_plain = LONE_WATER != 0u && frame.waters.immersion != AWASH && dry_spaces() == 0u && all(hint.mask == vec2u(0u)) && !sight.parallel;
    let is_ahead = hint.span_m.x > port_distance_m(sight) && hint.span_m.y < NEVER;
    return is_plain && frame.waters.steps > 0u && frame.water[0].reach_m >= TALL_WAVES_M && is_ahead && hint.span_m.y - hint.span_m.x < LONGEST_GUESS * water_footprint_m(hint.span_m.x);
}

// A passage with the ground at its edge.
struct Meeting {
    passage: Passage,
    wetness: Wetness,
    // Of the water over the host's surface.
    thickness_m: f32,
}

// Wet ground with no water on it counts as a surface just before the host's.
fn meet_water(sight: Sight, furthest_m: f32, hint: Hint) -> Meeting {
    var passage = Passage(0u, hint.under_count == 4u, first_distance_m(sight), select(NEVER, hint.likely_m, hint.likely_m < furthest_m), false);
    if !is_hint_enough(hint, sight) {
        passage = trace_water(sight, furthest_m, hint, 3u * frame.waters.steps / 2u);
    }
    let falling = max(-dot(sight.direction, frame.eye.up), 0.02);
    var thickness_m = select((furthest_m - passage.distance_m) * falling, NEVER, passage.under || furthest_m == NEVER);
    var wetness: Wetness;
    if thickness_m < SOFT_SHORE_M && furthest_m > port_distance_m(sight) {
        wetness = wetness_at(sight.origin + sight.direction * furthest_m);
        if passage.distance_m == NEVER && wetness.damp > 0.0 {
            thickness_m = wetness.thickness_m;
            // The samples of one triangle differ a little in depth.
            let distance_m = furthest_m * select(0.98, 0.99999, SAMPLES == 1u) - min(thickness_m / falling, 0.5 * furthest_m);
            passage = Passage(wetness.water, false, 0.0, distance_m, false);
        }
    }
    passage.water *= 1u - LONE_WATER;
    return Meeting(passage, wetness, thickness_m);
}

// At the shore the waves die away into a film on the wet ground. `presence` runs from 0 there to 1.
fn thinned_face(face: Face, presence: f32) -> Face {
    let normal = normalize(mix(face.up, face.normal, mix(0.12, 1.0, presence)));
    return Face(face.up, face.bulk, normal, mix(0.004, face.variance, presence), face.foam * saturate(8.0 * presence), face.hollow, face.milk * presence, face.crest * presence);
}

fn pixel_skin(meeting: Meeting, sight: Sight, face: Face, facet: Facet, dive: Dive, corners: Corners, lighting: Lighting, presence: f32) -> Skin {
    let water = meeting.passage.water;
    let point_m = sight.origin + sight.direction * meeting.passage.distance_m;
    var scene = mirrored_scene(corners, point_m, face, facet, meeting.passage.under, frame.water[water].steepness);
    if meeting.passage.under {
        return skin_from_below(water, face, facet, dive, lighting, scene);
    }
    scene.sky = pictured_sky(water, point_m, facet.mirrored);
    let skin = skin_from_above(water, face, facet, sight, lighting, scene);
    let gloss = max(max(presence, meeting.wetness.film), face.foam);
    let light = skin.light + lamps_on_skin(face, facet, sight, point_m);
    return Skin(light * gloss, mix(mix(1.0, WET_SHARE, meeting.wetness.damp), skin.through, gloss));
}

// The mean of the output over the samples that lie beyond `start_m`.
fn shade_water(pixel: vec2u, sight: Sight, meeting: Meeting, start_m: f32, hint: Hint) -> vec3f {
    let passage = meeting.passage;
    let up = water_up(passage.water, sight.origin + sight.direction * start_m);
    let has_skin = passage.distance_m < NEVER && !passage.open;
    let presence = smoothstep(0.0, SOFT_SHORE_M, meeting.thickness_m);
    var face = Face(up, up, up, 0.0, 0.0, 0.0, 0.0, 0.0);
    if has_skin {
        let mask = select(vec2u(0u), hint.mask, passage.water == hint.water);
        face = thinned_face(face_at(passage.water, sight, passage.distance_m, meeting.thickness_m, mask), presence);
    }
    var corners = corners_about(sight.clip);
    if hint.under_count != 4u * u32(passage.under) {
        corners = on_side(corners, passage.under);
    }
    let lighting = lighting_among(corners);
    let dive = dive_of(passage, sight, lighting, face.up, face.bulk, face.normal);
    var skin = Skin(vec3f(0.0), 1.0);
    var sky = vec3f(0.0);
    if passage.distance_m < NEVER {
        let facet = facet_of(face, sight, passage.under);
        if has_skin {
            skin = pixel_skin(meeting, sight, face, facet, dive, corners, lighting, presence);
        }
        if passage.under && skin.through > 0.0 {
            sky = sky_through(face, facet, sight, lighting, select(WATER_INDEX, 1.0, passage.open));
        }
    }

    var sum = vec4f(0.0);
    for (var layer = 0u; layer < backing_count(); layer++) {
        var backing = backing_at(sight, pixel, layer);
        if backing.end_m > start_m && backing.share > 0.0 {
            if has_skin && backing.end_m > passage.distance_m && backing.end_m < NEVER && skin.through > 0.0 && any(face.normal != face.bulk) {
                backing = refracted_backing(backing, passage, dive, face, sight, layer);
            }
            var transport = through_water(passage, dive, skin, sight, backing.end_m, lighting.rays);
            let end_m = min(backing.end_m, select(start_m + BOTTOMLESS_M, min(passage.distance_m, BOTTOMLESS_M), passage.under));
            transport.light += lamps_in_water(passage.water, sight, vec2f(start_m, end_m)) * select(skin.through, 1.0, passage.under);
            if backing.end_m == NEVER {
                transport.light += transport.transmittance * sky;
            }
            sum += vec4f(output_of(transport, backing.color), 1.0) * backing.share;
        }
    }
    return sum.rgb / max(sum.a, 1e-6);
}

// The dark line where the water clings to the port.
fn meniscus_share(sight: Sight) -> f32 {
    let from_line = port_depth_m(sight) / (frame.waters.port_m * max(1.2 * frame.waters.footprint.y, 0.003));
    return 1.0 - 0.6 * saturate(1.0 - 0.5 * abs(from_line));
}

fn water_layer_at(pixel: vec2u, sight: Sight, furthest_m: f32) -> WaterLayer {
    drop_missed_spaces(sight);
    let hint = hint_among(corners_about(sight.clip));
    let meeting = meet_water(sight, furthest_m, hint);
    let passage = meeting.passage;
    let start_m = select(passage.distance_m, passage.from_m, passage.under);
    if start_m >= furthest_m {
        return WaterLayer(vec3f(0.0), NEVER, false);
    }
    let value = shade_water(pixel, sight, meeting, start_m, hint);
    let is_sunk = passage.under && passage.from_m == first_distance_m(sight);
    return WaterLayer(made_finite(vec4f(value * meniscus_share(sight), 0.0)).rgb, select(start_m, passage.distance_m, is_sunk), is_sunk);
}

// The sky, and land out of the waves' reach, need no more work.
fn stays_above_waters(sight: Sight, furthest_m: f32) -> bool {
    var is_above = frame.waters.immersion == DRY && !sight.parallel;
    for (var water = 0u; water < water_count(); water++) {
        let own = &frame.water[water];
        let climb = dot((*own).lift, sight.direction);
        let lowest_m = clamp(-0.5 * climb / max((*own).curve, 1e-20), 0.0, min(furthest_m, 1e12));
        is_above &= !is_river(water) && (*own).height_m + (climb + (*own).curve * lowest_m) * lowest_m > (*own).reach_m + 2.0 * SOFT_SHORE_M;
    }
    return is_above;
}

fn furthest_at_m(sight: Sight, pixel: vec2u) -> f32 {
    var furthest_m = -NEVER;
    for (var layer = 0u; layer < backing_count(); layer++) {
        let backing = backing_at(sight, pixel, layer);
        furthest_m = select(furthest_m, max(furthest_m, backing.end_m), backing.share > 0.0);
    }
    return furthest_m;
}

// A texel of four pixels is shaded for the furthest, so that what stands before the water keeps its outline.
fn pixel_for(texel: vec2u) -> vec2u {
    var pixel = texel;
    var furthest_m = -NEVER;
    for (var corner = 0u; corner < 4u * (frame.waters.texel_pixels - 1u); corner++) {
        let own = min(2u * texel + vec2u(corner & 1u, corner >> 1u), vec2u(frame.eye.size) - 1u);
        let own_m = furthest_at_m(sight_at_pixel(vec2f(2u * texel) + 1.0), own);
        pixel = select(pixel, own, own_m >= furthest_m);
        furthest_m = max(furthest_m, own_m);
    }
    return pixel;
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2f(id.xy * frame.waters.texel_pixels) >= frame.eye.size) {
        return;
    }
    let pixel = pixel_for(id.xy);
    let sight = sight_at_pixel(vec2f(pixel) + 0.5);
    let furthest_m = furthest_at_m(sight, pixel);
    var layer = WaterLayer(vec3f(0.0), NEVER, false);
    if !stays_above_waters(sight, furthest_m) {
        layer = water_layer_at(pixel, sight, furthest_m);
    }
    if frame.waters.texel_pixels > 1u && layer.distance_m < NEVER {
        // As near as its nearest pixel meets the surface, or shallows would cover only every other row.
        layer.distance_m /= 1.0 + min(1.5 * frame.eye.pixel_angle / max(abs(dot(sight.direction, frame.eye.up)), 1e-6), 0.1);
    }
    textureStore(water_layer_out, id.xy, packed_layer(layer));
}
