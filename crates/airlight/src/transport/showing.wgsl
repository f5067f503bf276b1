// What a pixel shows after the composite: the host's surface, water, a cloud or the sky.

struct Showing {
    sight: Sight,
    background: bool,
    // Of the clouds in front of the pixel's surface.
    opacity: f32,
    found: Detail,
    // To the host's surface and to a surface of water that shows, or NEVER.
    surface_m: f32,
    water_m: f32,
}

// As the local grid has them.
fn are_volumes_fainter(sight: Sight, distance_m: f32, opacity: f32) -> bool {
    let ray = place_of_clip(sight.clip - frame.lens.jitter) * (frame.local.rays - 1.0);
    return opacity > 0.0 && read_local(VOLUME_SLAB, ray, local_bound(distance_m)).a < LOCAL_GAIN * opacity;
}

fn showing_at(pixel: vec2u) -> Showing {
    return showing_without_faint(pixel, 0.0);
}

// Volumes that are less opaque than `least` may be left out, which saves working them out.
fn showing_without_faint(pixel: vec2u, least: f32) -> Showing {
    let sight = sight_at_pixel(vec2f(pixel) + 0.5);
    var surface = surface_at(sight, pixel, 0u);
    let surface_m = select(surface.distance_m, NEVER, surface.background);
    let water = layer_along(sight);
    // Wet ground keeps the host's values.
    let water_m = select(NEVER, water.distance_m, water.distance_m < surface_m * (1.0 - 2e-5));
    if water.is_sunk {
        return Showing(sight, surface.background, 0.0, NO_DETAIL, surface_m, water_m);
    }
    if water_m < NEVER {
        surface = Surface(water_m, 0.0, false);
    }
    var found = NO_DETAIL;
    if CLOUDY != 0u {
        found = detail_at(sight, true);
    }
    var through = found.transmittance;
    if through < 1.0 && !surface.background {
        through = mix(1.0, through, share_before(found, surface.distance_m));
    }
    // Volumes count as one more cloud, at the depth where each stops light.
    var volumes = vec2f(0.0);
    if frame.local.volume_count > 0u && !are_volumes_fainter(sight, select(surface.distance_m, 1e10, surface.background), least) {
        let bins = vec2u(bin_start(VOLUME_BINS, tile_at(place_of_clip(sight.clip - frame.lens.jitter))));
        for (var index = next_in(bins, 0u); index != NO_ITEM; index = next_in(bins, index + 1u)) {
            let crossing = crossing_of(index, sight.origin, sight.direction, vec2f(0.0, select(surface.distance_m, NEVER, surface.background)));
            let depth = kept_depth(index, crossing, sight.origin, sight.direction, EVERY_EXCLUSION);
            volumes += depth * vec2f(1.0, mix(crossing.span.x, crossing.span.y, 0.5 * decay_mean(0.3 * depth)));
        }
    }
    let opacity = 1.0 - through * exp(-volumes.x);
    if volumes.x > 0.0 {
        let weights = vec2f(1.0 - through, volumes.x * decay_mean(volumes.x));
        let distance_m = dot(weights, vec2f(detail_distance_m(found).x, volumes.y / volumes.x)) / (weights.x + weights.y);
        found = Detail(vec3f(0.0), 1.0 - opacity, vec2f(distance_m * opacity * KILOMETRES_PER_METRE, 0.0), 0.0);
    }
    return Showing(sight, surface.background, opacity, found, surface_m, water_m);
}
