// A point near the camera, as the planet sees it.
struct Site {
    height_m: f32,
    up: vec3f,
    radius_m: f32,
}

fn site_at(offset_m: vec3f) -> Site {
    let from_centre = frame.eye.up * frame.eye.radius_m + offset_m;
    let radius_m = max(length(from_centre), 1.0);
    // The difference of squared radii has none of the cancellation that the difference of radii has.
    let growth = 2.0 * frame.eye.radius_m * dot(offset_m, frame.eye.up) + dot(offset_m, offset_m);
    return Site(frame.eye.height_m + growth / (radius_m + frame.eye.radius_m), from_centre / radius_m, radius_m);
}
