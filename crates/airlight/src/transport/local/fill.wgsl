// Fills the local grid. A workgroup takes a tile's rays, a few slices at a time, with a thread for each slice of each.
//
// Volumes are laid over the other media by parts, as the march lays clouds over the air: a slice adds its own light,
// dimmed by what lies before it, and keeps that foreground's light in the share that it hides.

const RAYS = TILE_RAYS * TILE_RAYS;
const BATCH = 16u;

// Two sums along each ray, for each half of a batch's work. Row 0 has the batches so far, and each other row first one
// slice and then the sum up to it.
var<workgroup> sums: array<array<array<vec4f, RAYS>, BATCH + 1u>, 2>;
// What the batches so far have added up to, in the half of the work that is not under way.
var<workgroup> set_aside: array<array<vec4f, RAYS>, 2>;
// What volumes scatter straight on, for each ray: the backdrop, blurred.
var<workgroup> backdrops: array<vec3f, RAYS>;

fn ray_reach_m(ray: vec2u) -> f32 {
    var furthest_m = 0.0;
    for (var tap = 0u; tap < 4u; tap++) {
        let gap = max(ray + vec2u(tap & 1u, tap >> 1u), vec2u(1u)) - 1u;
        furthest_m = max(furthest_m, local_reach[gap.y * u32(frame.local.rays.x) + gap.x]);
    }
    return furthest_m;
}

fn backdrop_of(sight: Sight, found: Detail) -> vec3f {
    if has_clouds() {
        return blurred_backdrop(sight) * found.transmittance + found.light;
    }
    let clear = backdrop(sight);
    return clear.light + clear.transmittance * frame.night.glow;
}

// Adds each thread's two values to those of all earlier slices of its ray.
fn summed(own: mat2x4f, ray: u32, row: u32) -> mat2x4f {
    sums[0][row + 1u][ray] = own[0];
    sums[1][row + 1u][ray] = own[1];
    workgroupBarrier();
    if row < 2u {
        var sum = sums[row][0][ray];
        for (var at = 1u; at <= BATCH; at += 4u) {
            let four = mat4x4f(sums[row][at][ray], sums[row][at + 1u][ray], sums[row][at + 2u][ray], sums[row][at + 3u][ray]);
            sums[row][at][ray] = sum + four[0];
            sums[row][at + 1u][ray] = sum + four[0] + four[1];
            sums[row][at + 2u][ray] = sum + four[0] + four[1] + four[2];
            sum = sum + four[0] + four[1] + four[2] + four[3];
            sums[row][at + 3u][ray] = sum;
        }
        sums[row][0][ray] = set_aside[row][ray];
        set_aside[row][ray] = sum;
    }
    workgroupBarrier();
    return mat2x4f(sums[0][row + 1u][ray], sums[1][row + 1u][ray]);
}

fn store_local(slab: u32, texel: vec3u, value: vec4f) {
    textureStore(local_grid_out, texel + vec3u(slab * LOCAL_WIDTH, 0u, 0u), min(made_finite(value), vec4f(HALF_MAX)));
}

@compute @workgroup_size(TILE_RAYS, TILE_RAYS, BATCH)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    // The horizon's rays meet the most, and started last they would leave most of the GPU waiting.
    let tiles = vec2u(frame.local.rays) / TILE_RAYS;
    let away = (group.y + 1u) / 2u;
    let horizon = 0.5 + 0.5 * dot(frame.eye.ray, frame.eye.up) / max(dot(frame.eye.upward, frame.eye.up), 1e-6);
    let row = (u32(clamp(horizon, 0.0, 0.999) * f32(tiles.y)) + select(away, tiles.y - away, group.y % 2u == 1u)) % tiles.y;
    let id = vec2u(group.x, row) * TILE_RAYS + local.xy;
    let ray = local.y * TILE_RAYS + local.x;
    let tile = row * tiles.x + group.x;
    if is_bin_empty(VOLUME_BINS, tile) && is_bin_empty(LAMP_BINS, tile) {
        for (var slice = local.z; slice < LOCAL_SLICES; slice += BATCH) {
            store_local(VOLUME_SLAB, vec3u(id, slice), vec4f(0.0));
            store_local(LAMP_SLAB, vec3u(id, slice), vec4f(0.0));
            store_local(MEDIUM_SLAB, vec3u(id, slice), vec4f(0.0, 1.0, 0.0, 0.0));
        }
        return;
    }
    let sight = steady_sight(vec2f(id) / (frame.local.rays - 1.0));
    let reach_m = ray_reach_m(id);
    let first_m = first_distance_m(sight);
    let found = coarse_detail(sight);
    let excluding_fog = frame.local.excluding_fog * EXCLUDING;
    if WITH_VOLUMES != 0u && local.z == 0u {
        backdrops[ray] = backdrop_of(sight, found);
    }
    if local.z < 2u {
        sums[local.z][0][ray] = vec4f(0.0);
        set_aside[local.z][ray] = vec4f(0.0);
    }

    for (var first = 0u; first < LOCAL_SLICES; first += BATCH) {
        let slice = first + local.z;
        // Slice 0 is the way to the grid's start, which holds no volume and no lamplight.
        let span = max(vec2f(select(local_bound_m(f32(slice) - 1.0), first_m, slice == 0u), local_bound_m(f32(slice))), vec2f(first_m));
        // Pixels interpolate toward one slice past their surface.
        let is_seen = local_bound_m(f32(slice) - 2.0) < reach_m && span.x < span.y;
        var gathered = Gathered();
        var optics = Optics();
        var smooth_part = Murk();
        if WITH_VOLUMES != 0u && is_seen && slice > 0u {
            gathered = gather_volumes(vec2u(bin_start(VOLUME_BINS, tile), bin_start(VOLUME_BINS, FIRST_SLICE_BIN + slice)), sight, span);
            optics = optics_of(gathered.mixture);
        }
        // Lamplight stops at the surface, so that none comes from behind a wall. Its slice is then drawn out again.
        let lit = vec2f(span.x, clamp(reach_m, mix(span.x, span.y, 0.05), span.y));
        let length_m = max(span.y - span.x, 1e-12);
        if WITH_LAMPS != 0u && is_seen {
            smooth_part = murk_plus(Murk(), smooth_murk(sight.origin + sight.direction * span.x, sight.direction, length_m), kept_share(excluding_fog, sight.origin, sight.direction, lit));
        }
        // Optical depths of volumes: true, reduced, and the sharp part without and with noise.
        let own = vec4f(gathered.mixture.amount * vec2f(1.0, 1.0 - optics.peak), gathered.sharp);
        let all_depths = summed(mat2x4f(own, vec4f(smooth_part.amount)), ray, local.z);
        let depths = all_depths[0];
        let before = max(depths.xy - own.xy, vec2f(0.0));
        let smooth_before = max(all_depths[1].x - smooth_part.amount, 0.0);

        // With their openness.
        var in_volumes = vec4f(0.0);
        let fall = exp(-before.y) * own.y * decay_mean(own.y);
        if WITH_VOLUMES != 0u && own.x > 0.0 && before.y < 12.0 {
            let filled = gathered.span_m / own.x;
            let seen_share = 0.5 * decay_mean(0.3 * own.y);
            let distance_m = mix(filled.x, filled.y, seen_share);
            let daylight = daylight_in(gathered, optics, sight, vec3u(id, slice), filled, distance_m, before.x + own.x * seen_share);
            let foreground = without_excluded_fog(coarse_transport(sight, distance_m, found), sight, distance_m, excluding_fog);
            in_volumes = fall * vec4f(daylight.light * foreground.transmittance + foreground.light, daylight.openness);
        }

        // With the marched media's part of its luminance.
        var in_others = vec4f(0.0);
        var extinction = 0.0;
        var marched = vec2f(1.0);
        if WITH_LAMPS != 0u {
            marched = vec2f(detail_transmittance(found, span.x), detail_transmittance(found, span.y));
        }
        if WITH_LAMPS != 0u && is_seen {
            var marched_part = Murk();
            if DETAILED != 0u && marched.y < marched.x {
                marched_part = murk_plus(Murk(), marched_murk(sight.origin, sight.direction, span), log(max(marched.x, 1e-4) / max(marched.y, 1e-4)));
            }
            let volume_part = optics_murk(own.x, optics);
            let murk = murk_plus(murk_plus(smooth_part, marched_part, 1.0), volume_part, 1.0);
            extinction = murk.amount / length_m;
            let through = exp(-before.x - smooth_before) * marched.x;
            if slice > 0u && span.x < reach_m && murk.amount > 0.0 && through > 1e-7 {
                let bins = vec2u(bin_start(LAMP_BINS, tile), bin_start(LAMP_BINS, FIRST_SLICE_BIN + slice));
                let light = lamplight_in(bins, sight, lit, extinction, murk_albedo(murk), murk_g(murk)) * (through / (lit.y - lit.x));
                in_volumes += vec4f(light * volume_part.scattered, 0.0);
                in_others = vec4f(light * (smooth_part.scattered + marched_part.scattered), luminance(light * marched_part.scattered));
            }
        }
        let lights = summed(mat2x4f(in_volumes, in_others), ray, local.z);
        in_volumes = lights[0];
        in_others = lights[1];

        let texel = vec3u(id, slice);
        if WITH_VOLUMES != 0u {
            let opacity = depths.xy * vec2f(decay_mean(depths.x), decay_mean(depths.y));
            let light = in_volumes.rgb + backdrops[ray] * ((opacity.x - opacity.y) * in_volumes.a / max(opacity.y, 1e-30));
            let weight = LOCAL_GAIN * max(opacity.x, min(1e3 * opacity.x, 0.004));
            store_local(VOLUME_SLAB, texel, vec4f(light / max(opacity.x, 1e-30), 1.0) * weight);
        }
        store_local(LAMP_SLAB, texel, vec4f(LOCAL_GAIN * in_others.rgb, max(depths.x - depths.w, 0.0)));
        let marched_share = in_others.a / max(luminance(in_others.rgb), 1e-30);
        store_local(MEDIUM_SLAB, texel, vec4f(MEDIUM_GAIN * extinction, (depths.w + 1e-3) / (depths.z + 1e-3), marched_share, 1.0 - marched.y));
    }
}
