// The probe's clouds are too blurred for calm water, so it mirrors those on the screen where it can.
// `without_clouds.wgsl` has the same function.

// With the share in which to take it.
fn pictured_sky(water: u32, point_m: vec3f, way: vec3f) -> vec4f {
    let calm = saturate(2.0 - frame.water[water].steepness / CALM_STEEPNESS);
    if calm <= 0.0 {
        return vec4f(0.0);
    }
    let seen = pictured_toward(point_m + 1e7 * way, 0u);
    if !seen.background || seen.share <= 0.0 {
        return vec4f(0.0);
    }
    let sight = sight_at_pixel(vec2f(seen.pixel) + 0.5);
    let sky = with_detail(sight_air(sight, 0.0, TO_BACKDROP), sight, Surface(0.0, 0.0, true));
    return vec4f(sky.light + sky.transmittance * frame.night.glow, calm * seen.share);
}
