// What a sprite shows to one sight.

struct Pixel {
    direction: vec3f,
    // The part of the sight that is drawn.
    span_m: vec2f,
    // See `sunward_across`.
    sunward: vec3f,
    // The direction and the above, in the noise's axes.
    turned: vec3f,
    turned_sunward: vec3f,
}

struct Fragment {
    opacity: f32,
    // True optical depth.
    depth: f32,
    distance_m: f32,
    length_m: f32,
    // From -1 on the leeward side to 1 on the sunward.
    side: f32,
    // How much of its light is the rim's.
    rim: f32,
    // Keeps bumps in sight where the light is even.
    gain: f32,
}

fn within(span_m: vec2f, bounds_m: vec2f) -> vec2f {
    return vec2f(max(span_m.x, bounds_m.x), min(span_m.y, bounds_m.y));
}

// `aside_m` runs from the sprite's centre to the nearest point of the sight, which is `along_m` from the eye.
fn blob_fragment(sprite: Sprite, pixel: Pixel, along_m: f32, aside_m: vec3f) -> Fragment {
    let body = bodies[sprite.source];
    let room = 1.0 - dot(aside_m, aside_m) / (sprite.radius_m * sprite.radius_m);
    let chord_m = along_m + vec2f(-1.0, 1.0) * (sprite.radius_m * sqrt(max(room, 0.0)));
    let span_m = within(within(chord_m, pixel.span_m), body_interval(body, vec3f(0.0), pixel.direction));
    if span_m.x >= span_m.y {
        return Fragment();
    }
    let ends = (span_m - along_m) / sprite.radius_m;
    let squares = ends * ends;
    let integrals = ends * (room * room + squares * (0.2 * squares - 2.0 / 3.0 * room));
    let distance_m = 0.5 * (span_m.x + span_m.y);
    let weight_m = max(integrals.y - integrals.x, 0.0) * sprite.radius_m * sprite.opacity;
    let depth = sprite.extinction * weight_m * body_extinction(body, pixel.direction * distance_m);
    let side = dot(aside_m, pixel.sunward) / (0.55 * sprite.radius_m);
    let length_m = 0.6 * (span_m.y - span_m.x);
    return Fragment(depth * decay_mean(depth), depth * peakedness(sprite), distance_m, length_m, side, 0.0, 1.0);
}

// The part of a sight that is above a plane `drop_m` below the eye.
fn above_plane(rise: f32, drop_m: f32) -> vec2f {
    let crossing_m = -drop_m / select(rise, 1e-6, abs(rise) < 1e-6);
    return select(vec2f(crossing_m, NEVER), vec2f(-NEVER, crossing_m), rise <= -1e-6);
}

// The texture is the clouds' own noise, read where the sight meets the puff. It sets the radius there, and its slope
// toward the light shades the bumps.
fn puff_fragment(sprite: Sprite, pixel: Pixel, along_m: f32, aside_m: vec3f) -> Fragment {
    let miss_m = length(aside_m);
    let rise = dot(pixel.direction, frame.eye.up);
    let drop_m = sprite.above_base_m - dot(sprite.center_m, frame.eye.up);
    let half_m = sprite.radius_m * complement(miss_m / sprite.radius_m);
    let outer_m = within(within(along_m + vec2f(-half_m, half_m), pixel.span_m), above_plane(rise, drop_m + 0.15 * sprite.radius_m));
    if outer_m.x >= outer_m.y {
        return Fragment();
    }
    let to_face_m = clamp(along_m - 0.55 * half_m, outer_m.x, outer_m.y);
    let face_m = pixel.turned * to_face_m;
    let grain = noise_at(sprite.grain, face_m);
    let bump = mix(0.7 * grain.g + 0.6 * grain.b, grain.a - 0.6 * grain.b, sprite.softness);
    let solid_m = sprite.radius_m + sprite.bump_m * min(bump + 2.0 * sprite.softness - BUMP_REACH, 0.0);
    if miss_m >= solid_m {
        return Fragment();
    }
    let chord_m = along_m + vec2f(-1.0, 1.0) * (solid_m * complement(miss_m / solid_m));
    let span_m = within(within(chord_m, pixel.span_m), above_plane(rise, drop_m + 0.05 * sprite.radius_m * grain.a));
    let length_m = max(span_m.y - span_m.x, 0.0);
    let edge = smoothstep(0.0, 1.0, (solid_m - miss_m) / (sprite.softness * sprite.radius_m + detail.footprint.y * abs(along_m)));
    let depth = sprite.extinction * length_m * sqrt(edge);
    let opacity = depth * decay_mean(depth) * edge * sprite.opacity;

    let ahead = noise_at(sprite.grain, face_m + pixel.turned_sunward * (0.025 / sprite.grain.w));
    // From inside, one bump would fill the view and make it flicker.
    let relief = (grain.g - ahead.g) * saturate(0.5 * to_face_m / sprite.radius_m - 0.5);
    let side = dot(aside_m, pixel.sunward) / (0.55 * sprite.radius_m) + 0.6 * relief;
    let reached_m = length_m * decay_mean(0.3 * depth);
    let true_depth = -log(max(1.0 - opacity, 1e-4)) * peakedness(sprite);
    return Fragment(opacity, true_depth, span_m.x + 0.5 * reached_m, reached_m, side, exp(-1.5 * depth), 1.0 + 0.07 * relief * (1.0 - sprite.softness));
}

fn fragment_light(light: array<vec4f, 4>, fragment: Fragment) -> vec3f {
    // A parabola through the three points, which flattens out beyond them.
    let side = fragment.side * inverseSqrt(0.7 + 0.3 * fragment.side * fragment.side);
    let bend = min(side * side, abs(side));
    let core = light[MIDDLE] * (1.0 - bend) + 0.5 * (light[SUNWARD] * (bend + side) + light[LEEWARD] * (bend - side));
    let least = min(light[MIDDLE], min(light[SUNWARD], light[LEEWARD]));
    return mix(max(core, 0.9 * least), light[RIM], fragment.rim).rgb * fragment.gain;
}
