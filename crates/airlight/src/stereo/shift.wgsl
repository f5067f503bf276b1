// How far each of the picture's pixels moves along its row.

// NEVER for the background.
fn planar_depth_m(pixel: vec2u) -> f32 {
    // The eye's sight that is parallel to the pixel's own.
    let sight = sight_at_pixel(vec2f(pixel) + vec2f(0.5 + shifts.pixels, 0.5));
    let surface = surface_at(sight, pixel, 0u);
    return select(max(surface.distance_m / sight.stretch, 1e-6), NEVER, surface.background);
}

fn shift_of(planar_m: f32) -> f32 {
    return shifts.pixels + shifts.parallax_m / planar_m;
}
