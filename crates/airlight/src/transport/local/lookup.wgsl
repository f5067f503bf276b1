// Lays volumes and lamplight over the other media, for one pixel or point.

const HALO_SAMPLES = 4.0;

// Three taps round off the corners that one would leave along the edge of a beam.
fn read_local_smoothly(slab: u32, ray: vec2f, bound: f32) -> vec4f {
    return (read_local(slab, ray + vec2f(0.41, 0.11), bound) + read_local(slab, ray - vec2f(0.11, 0.41), bound) + read_local(slab, ray + vec2f(-0.3, 0.3), bound)) / 3.0;
}

fn sharp_depth(tile: u32, sight: Sight, span: vec2f, exclusions: u32) -> vec3f {
    let bins = vec2u(bin_start(VOLUME_BINS, tile));
    var depth = vec3f(0.0);
    for (var index = next_in(bins, 0u); index < frame.local.sharp_count && locals.volumes[index].nearest_m < span.y; index = next_in(bins, index + 1u)) {
        let crossing = crossing_of(index, sight.origin, sight.direction, span);
        depth += locals.volumes[index].tint * (locals.volumes[index].sharp * kept_depth(index, crossing, sight.origin, sight.direction, exclusions));
    }
    return depth;
}

// The middles of haloes, where the grid is too coarse. Such a ray runs close by the line from the eye to the lamp, so
// light is dimmed as on that line, and by the little more that its detour adds.
fn halo_light(tile: u32, sight: Sight, ray: vec2f, span: vec2f) -> vec3f {
    let bins = vec2u(bin_start(HALO_BINS, tile), bin_start(HALO_BINS, FIRST_SLICE_BIN + u32(ceil(local_bound(span.y)))));
    var sum = vec3f(0.0);
    for (var index = next_in(bins, 0u); index != NO_ITEM; index = next_in(bins, index + 1u)) {
        let lamp = &locals.lamps[index];
        let passing = passing_of(index, sight);
        if passing.halo <= 0.0 {
            continue;
        }
        let beam = in_beam(index, passing, sight.direction, clamp(span - passing.nearest_m, passing.span.xx, passing.span.yy));
        if beam.x >= beam.y {
            continue;
        }
        let sweep = sweep_over(passing, beam, (*lamp).g);
        let count = HALO_SAMPLES * select(1.0, 3.0, is_patterned(index));
        var light = vec3f(0.0);
        for (var at = 0.5; at < count; at += 1.0) {
            let sample = sweep_sample(passing, sweep, at / count);
            let extinction = read_local(MEDIUM_SLAB, ray, max(local_bound(passing.nearest_m + sample.past_m) + 0.5, 1.0)).r;
            let through = exp(-(*lamp).extinction * (sample.distance_m + sample.past_m));
            light += beam_tint(index, passing, sight.direction, sample) * (sample.weight * extinction * through * henyey_greenstein((*lamp).g, sample.cosine));
        }
        let through = exp(-(*lamp).eye_depth) * detail_transmittance(coarse_detail(sight), passing.nearest_m);
        sum += light * (*lamp).intensity * (*lamp).albedo * ((*lamp).fog_gain * passing.halo * through / count);
    }
    return sum / MEDIUM_GAIN;
}

// `marched_opacity` is that of the clouds before the point. `exclusions` are as for `kept_depth`.
fn among_locals(open: Transport, sight: Sight, distance_m: f32, marched_opacity: f32, exclusions: u32) -> Transport {
    var transport = open;
    if exclusions != 0u {
        transport = without_excluded(open, sight, distance_m);
    }
    if frame.local.bin_words == 0u {
        return transport;
    }
    let place = place_of_clip(sight.clip - frame.lens.jitter);
    let tile = tile_at(place);
    let has_volumes = !is_bin_empty(VOLUME_BINS, tile);
    let has_lamps = !is_bin_empty(LAMP_BINS, tile);
    if !has_volumes && !has_lamps {
        return transport;
    }
    let ray = place * (frame.local.rays - 1.0);
    let bound = local_bound(distance_m);
    let span = vec2f(first_distance_m(sight), max(distance_m, first_distance_m(sight)));
    let lamps = read_local_smoothly(LAMP_SLAB, ray, bound);
    if has_volumes {
        var depth = sharp_depth(tile, sight, span, exclusions);
        if any(depth > vec3f(0.0)) {
            depth *= read_local(MEDIUM_SLAB, ray, bound).g;
        }
        depth += lamps.a;
        if any(depth > vec3f(0.0)) {
            let light = read_local(VOLUME_SLAB, ray, bound);
            let through = exp(-depth);
            transport.light = transport.light * through + light.rgb / max(light.a, 1e-9) * depth * decay_mean3(depth);
            transport.transmittance *= through;
        }
    }
    if has_lamps {
        var outline = 1.0;
        if has_clouds() {
            // Lamplight in clouds takes their sharper outline.
            let medium = read_local(MEDIUM_SLAB, ray, bound);
            outline = mix(1.0, min(marched_opacity / max(medium.a, 1e-3), 3.0), saturate(medium.b));
        }
        transport.light += lamps.rgb * (outline / LOCAL_GAIN) + halo_light(tile, sight, ray, span);
    }
    return transport;
}
