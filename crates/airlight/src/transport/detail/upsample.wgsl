// The clouds at one of the host's pixels.
fn detail_at(sight: Sight, with_depth: bool) -> Detail {
    let place = place_of_clip(sight.clip - frame.lens.jitter);
    let light = textureSampleLevel(cloud_light, clamped, place, 0.0);
    if !with_depth || light.a >= 1.0 {
        return detail_from(light, vec4f(0.0));
    }
    return detail_from(light, textureSampleLevel(cloud_depth, clamped, place, 0.0));
}
