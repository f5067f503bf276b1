// Shapes each particle, and fades it into the host's depth and the water.

const OUTPUT_TRANSMITTANCE = 1u;
// Tiles of noise from a puff's centre to its side.
const NOISE_SCALE = 0.27;
// A streak fades into geometry over this share of its distance.
const STREAK_THICKNESS = 0.01;

struct Shaded {
    // Premultiplied.
    color: vec4f,
    distance_m: f32,
    thickness_m: f32,
}

fn billow_at(in: Fragment, place: vec3f) -> f32 {
    // Sheets are flatter than their wisps are.
    let upright = in.up.xyz * dot(place, in.up.xyz) * (pow(in.up.w / in.center.w, 0.6) - 1.0);
    let texel = textureSampleLevel(billows, tiling, in.noise.xyz + NOISE_SCALE * (place + upright), 0.0);
    // Young smoke has round heads, and all else is wispy.
    return mix(0.5, mix(texel.g, texel.a, saturate(2.0 * in.form.w - 1.1)), in.side.w);
}

fn shade_puff(in: Fragment, sight: Sight) -> Shaded {
    let start = to_ball(sight.origin - in.center.xyz, in.center.w, in.up);
    let way = to_ball(sight.direction, in.center.w, in.up);
    let half_depth_m = inverseSqrt(dot(way, way));
    let ahead = way * half_depth_m;
    let nearest = start - ahead * dot(start, ahead);
    let fullness = saturate(1.0 - dot(nearest, nearest));
    // Noise is taken from nearer the front, so that billows wrap round the ball.
    let front = nearest - 0.6 * sqrt(fullness) * ahead;
    let billow = billow_at(in, front);
    let body = fullness - in.noise.w * saturate(1.5 - 2.4 * billow);
    let alpha = in.form.y * smoothstep(0.0, 1.0, body / in.form.w);

    let across = vec2f(dot(nearest, in.side.xyz), dot(nearest, cross(in.side.xyz, ahead)));
    let share = smoothstep(-1.4 * LIT_SPAN, 1.4 * LIT_SPAN, across);
    let light = mix(mix(in.light, in.light_right, share.x), mix(in.light_above, in.light_above_right, share.x), share.y);
    // The side toward the light is brighter, and so is a billow with nothing before it.
    let relief = 0.9 * dot(nearest, in.toward.xyz) + 3.0 * in.noise.w * (billow - billow_at(in, front + 0.2 * in.toward.xyz));
    let color = light.rgb * (1.0 + light.a * in.toward.w * clamp(relief, -1.0, 1.0));
    return Shaded(vec4f(color, 1.0) * alpha, -dot(start, ahead) * half_depth_m, select(half_depth_m, in.form.z, in.form.z > 0.0));
}

// The integral of the standard Gaussian, to 0.0002 (Page 1977).
fn gaussian_below(x: vec2f) -> vec2f {
    let near = clamp(x, vec2f(-5.0), vec2f(5.0));
    return 1.0 / (1.0 + exp(-1.59577 * near * (1.0 + 0.044715 * near * near)));
}

fn shade_streak(in: Fragment, pixel: vec2f) -> Shaded {
    let axis = streak_axis(in.outline);
    let apart = pixel - in.outline.xy;
    let along = dot(apart, axis.xy);
    let deviation_px = in.form.y;
    let across = dot(apart, vec2f(-axis.y, axis.x)) / deviation_px;
    // Both end at zero, or a bright streak would show its quad.
    let tail = exp(-0.5 * STREAK_REACH * STREAK_REACH);
    let profile = max(exp(-0.5 * across * across) - tail, 0.0) / (deviation_px * (sqrt(2.0 * PI) - 2.0 * STREAK_REACH * tail));
    let beyond = max(-along, along - axis.z) / deviation_px;
    let ends = gaussian_below(vec2f(along, along - axis.z) / deviation_px);
    let color = in.light * (profile * max(ends.x - ends.y, 0.0) / axis.z * saturate(2.0 * (STREAK_REACH - beyond)));
    let distance_m = mix(in.form.z, in.form.w, saturate(along / axis.z));
    return Shaded(color / max(color.a, 1.0), distance_m, STREAK_THICKNESS * abs(distance_m));
}

fn near_plane_m(sight: Sight) -> f32 {
    let offset = batch.near_depth - dot(frame.eye.depth_plane, vec3f(sight.clip, 1.0));
    let planar_m = select(max(frame.eye.depth_slope / offset, 0.0), offset / frame.eye.depth_slope, sight.parallel);
    return select(0.0, planar_m * sight.stretch, is_finite(planar_m) && frame.eye.projection <= ORTHOGRAPHIC);
}

// Averaged over `count` samples of the depth.
fn particle_color(in: Fragment, first: u32, count: u32) -> vec4f {
    let pixel = vec2u(in.position.xy) - batch.origin;
    let sight = sight_at_pixel(vec2f(pixel) + 0.5);
    var shaded: Shaded;
    if in.form.x == PUFF {
        shaded = shade_puff(in, sight);
        shaded.color *= f32(!is_cut_away(sight.origin + sight.direction * shaded.distance_m));
    } else {
        shaded = shade_streak(in, vec2f(pixel) + 0.5);
    }
    let water = layer_along(sight);
    let air_m = select(water.distance_m, -NEVER, water.is_sunk);
    var fade = 0.0;
    for (var index = first; index < first + count; index++) {
        let surface = surface_at(sight, pixel, index);
        let scene_m = min(select(surface.distance_m, NEVER, surface.background), air_m);
        fade += airlight_soft_fade(scene_m, shaded.distance_m, near_plane_m(sight), shaded.thickness_m) / f32(count);
    }
    let color = shaded.color * fade;
    if all(color <= vec4f(0.0)) {
        discard;
    }
    if inputs.output == OUTPUT_TRANSMITTANCE {
        return vec4f(0.0, 0.0, 0.0, color.a);
    }
    // Light that would overflow half floats hides as much as makes room for it.
    let light = min(color.rgb, vec3f(0.5 * HALF_MAX));
    return vec4f(light, max(color.a, 1.1 * max(light.r, max(light.g, light.b)) / HALF_MAX));
}

@fragment
fn draw(in: Fragment) -> @location(0) vec4f {
    return particle_color(in, 0u, DEPTH_SAMPLES);
}

@fragment
fn draw_sample(in: Fragment, @builtin(sample_index) index: u32) -> @location(0) vec4f {
    return particle_color(in, index, 1u);
}
