// Blends each pixel's sprites front to back, with the impostors in their place among them.

// A pixel is done when what lies behind could change it by less than this.
const HIDDEN = 0.02;
// Sprites this near each other in distance, as a share of their radius, mix instead of hiding one another.
const MIXING = 0.15;

struct Blend {
    light: vec3f,
    // Reduced transmittance, and true optical depth.
    through: f32,
    depth: f32,
    // The light and opacity of the last sprites, fading with the distance since. The next one takes up to half of
    // that opacity for itself, so that two sprites look the same just before and just after they change places.
    recent: vec4f,
    recent_m: f32,
    // Opacity, and the first two moments of where light is stopped, about the first hit.
    first_m: f32,
    moments: vec3f,
}

fn stop_light(blend: ptr<function, Blend>, opacity: f32, depth: f32, distance_m: f32, spread_m: f32) {
    if (*blend).depth == 0.0 {
        (*blend).first_m = distance_m;
    }
    let beyond_m = distance_m - (*blend).first_m;
    let fall = exp(-(*blend).depth) * depth * decay_mean(depth);
    (*blend).moments += fall * vec3f(1.0, beyond_m, beyond_m * beyond_m + spread_m * spread_m);
    (*blend).depth += depth;
    (*blend).through *= 1.0 - opacity;
}

fn add_fragment(blend: ptr<function, Blend>, fragment: Fragment, light: vec3f) {
    let own = vec4f(light, 1.0);
    let taken = 0.5 * fragment.opacity * ((*blend).recent.a * own - (*blend).recent);
    let added = own * ((*blend).through * fragment.opacity) + taken;
    (*blend).light += added.rgb;
    (*blend).recent += added;
    stop_light(blend, fragment.opacity, fragment.depth, fragment.distance_m, fragment.length_m / sqrt(12.0));
}

// The share of an impostor that lies before the host's surfaces.
fn add_impostor(blend: ptr<function, Blend>, far: Detail, limit_m: f32) {
    let share = select(share_before(far, limit_m), 1.0, limit_m >= NEVER);
    let opacity = (1.0 - far.transmittance) * share;
    let place_m = detail_distance_m(far);
    if opacity > 0.0 {
        (*blend).light += far.light * (share * (*blend).through);
        stop_light(blend, opacity, -log(max(1.0 - opacity, 1e-9)), min(place_m.x, limit_m), place_m.y * share);
    }
}

// The furthest surface under a pixel and its neighbours.
fn limit_at(texel: vec2u) -> f32 {
    var furthest = vec4f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let place = vec2f(texel + vec2u(corner & 1u, corner >> 1u)) / vec2f(detail.size);
        furthest = max(furthest, textureGather(0, reach, clamped, place));
    }
    let furthest_km = max(max(furthest.x, furthest.y), max(furthest.z, furthest.w));
    return select(furthest_km * 1.002 / KILOMETRES_PER_METRE, NEVER, furthest_km >= HALF_MAX);
}

// Here `buckets` are plain words, of which the first is the total.
fn summaries_in_use() -> u32 {
    return (min(buckets[0], MAX_SPRITES) + 1023u) / 1024u;
}

fn is_bare(texel: vec2u) -> bool {
    let start = mask_start(texel / sprites.tile_pixels);
    var words = 0u;
    for (var summary = summaries_in_use(); summary > 0u; summary--) {
        words |= masks[start + summary - 1u];
    }
    return words == 0u;
}

fn blend_sprites(sight: Sight, texel: vec2u, span_m: vec2f, far: Detail) -> Blend {
    let sunward = sunward_across(sight.direction);
    let pixel = Pixel(sight.direction, span_m, sunward, to_noise_axes(sight.direction), to_noise_axes(sunward));
    var blend = Blend();
    blend.through = 1.0;
    var far_m = select(detail_distance_m(far).x, NEVER, far.transmittance >= 1.0);
    // The layers' last sprites overlap the impostors, and hide where those were cut off.
    far_m *= 1.0 + (FAR_FADE - 1.0) * saturate(4.0 * far_m / max(sprites.far_m, 1.0) - 3.0);

    let start = mask_start(texel / sprites.tile_pixels);
    let summaries = summaries_in_use();
    var summary = 0u;
    var words = 0u;
    var word = 0u;
    var bits = 0u;
    loop {
        while words == 0u && bits == 0u && summary < summaries {
            words = masks[start + summary];
            summary++;
        }
        if bits == 0u {
            if words == 0u {
                break;
            }
            word = 32u * (summary - 1u) + firstTrailingBit(words);
            words &= words - 1u;
            bits = masks[start + SUMMARY_LENGTH + word];
        }
        let rank = 32u * word + firstTrailingBit(bits);
        bits &= bits - 1u;

        let center_m = sorted[rank].sprite.center_m;
        let radius_m = sorted[rank].sprite.radius_m;
        let along_m = dot(center_m, sight.direction);
        let aside_m = sight.direction * along_m - center_m;
        if dot(aside_m, aside_m) >= radius_m * radius_m {
            continue;
        }
        let sprite = sorted[rank].sprite;
        if sprite.distance_m > far_m {
            add_impostor(&blend, far, span_m.y);
            far_m = NEVER;
        }
        blend.recent *= exp(min(blend.recent_m - sprite.distance_m, 0.0) / (MIXING * radius_m));
        blend.recent_m = sprite.distance_m;
        if blend.through + 0.5 * blend.recent.a < HIDDEN || sprite.distance_m > 2.0 * span_m.y + 4.0 * radius_m {
            break;
        }
        var fragment: Fragment;
        if BODIES != 0u && sprite.kind == VOLUME_BLOB {
            fragment = blob_fragment(sprite, pixel, along_m, aside_m);
        } else {
            fragment = puff_fragment(sprite, pixel, along_m, aside_m);
        }
        if fragment.opacity > 0.0 {
            add_fragment(&blend, fragment, fragment_light(sorted[rank].light, fragment));
        }
    }
    if far_m < NEVER {
        add_impostor(&blend, far, span_m.y);
    }
    return blend;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= detail.size) {
        return;
    }
    let sight = steady_sight((vec2f(id.xy) + 0.5) / vec2f(detail.size));
    var far = NO_DETAIL;
    if LAYERS != 0u {
        far = impostor_toward(sight.direction);
    }
    if far.transmittance >= 1.0 && is_bare(id.xy) {
        textureStore(cloud_light_out, id.xy, vec4f(0.0, 0.0, 0.0, 1.0));
        textureStore(cloud_depth_out, id.xy, vec4f(0.0));
        return;
    }
    var span_m = vec2f(past_exclusion(sight, max(frame.eye.media_start_m * sight.stretch, 0.0)), limit_at(id.xy));
    let course = course_of(sight);
    if span_m.y >= NEVER && meets_ground(course) {
        span_m.y = ground_distance(course);
    }
    let blend = blend_sprites(sight, id.xy, span_m, far);

    var light = blend.light;
    var through = vec2f(exp(-blend.depth), blend.through);
    // Closing the last gap by degrees keeps the sun's disc from shining through, and leaves no contour.
    let open = saturate(through.y / HIDDEN - 1.0);
    light *= 1.0 + through.y * (1.0 - open) / max(1.0 - through.y, 0.5);
    through *= open;
    // As in the march, what only the reduced medium lets through is the background, blurred.
    if through.y - through.x > 1e-3 {
        light += (through.y - through.x) * blurred_backdrop(sight);
    } else {
        through.x = through.y;
    }
    let mean_m = blend.moments.yz / max(blend.moments.x, 1e-9);
    let place_m = vec2f(blend.first_m + mean_m.x, sqrt(max(mean_m.y - mean_m.x * mean_m.x, 0.0)));
    let moments_km = place_m * ((1.0 - through.x) * KILOMETRES_PER_METRE);
    textureStore(cloud_light_out, id.xy, clamp(made_finite(vec4f(light, through.x)), vec4f(0.0), vec4f(HALF_MAX)));
    textureStore(cloud_depth_out, id.xy, min(made_finite(vec4f(moments_km, 0.0, 0.0)), vec4f(HALF_MAX)));
}
