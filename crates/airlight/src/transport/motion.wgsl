// Motion vectors and a reactive mask, for the host's TAA or upscaler. Other pixels keep the host's values.

struct Showing {
    sight: Sight,
    background: bool,
    // Of the clouds in front of the pixel's surface.
    opacity: f32,
    found: Detail,
}

fn showing_at(position: vec2f) -> Showing {
    let pixel = vec2u(position) - guides.target_origin;
    let sight = sight_at_pixel(vec2f(pixel) + 0.5);
    let surface = surface_at(sight, pixel, 0u);
    var found = NO_DETAIL;
    if CLOUDY != 0u {
        found = detail_at(sight, true);
    }
    let share = select(share_before(found, surface.distance_m), 1.0, surface.background);
    let through = mix(1.0, found.transmittance, share);
    // Volumes count as one more cloud, at the depth where each stops light.
    var volumes = vec2f(0.0);
    if frame.local.volume_count > 0u {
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
    return Showing(sight, surface.background, opacity, found);
}

@fragment
fn motion(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let showing = showing_at(position.xy);
    if !showing.background && showing.opacity < 0.5 {
        discard;
    }
    let moved = place_of_clip(showing.sight.clip - frame.lens.jitter) - past_place(showing.sight, showing.found);
    return vec4f(clamp(moved, vec2f(-2.0), vec2f(2.0)), 0.0, 1.0);
}

// One vector cannot describe a cloud and what shows through it, so history is least trusted where both count.
@fragment
fn reactive(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let showing = showing_at(position.xy);
    if !showing.background && showing.opacity < 0.01 {
        discard;
    }
    return vec4f(vec3f(showing.opacity * (2.2 - 2.0 * showing.opacity)), 1.0);
}
