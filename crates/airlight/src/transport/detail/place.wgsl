// Places on the screen without the host's jitter, so that history stays sharp and grids hold still.

fn steady_sight(place: vec2f) -> Sight {
    return sight_through(place * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0) + frame.lens.jitter);
}

fn place_of_clip(clip: vec2f) -> vec2f {
    return clip * vec2f(0.5, -0.5) + 0.5;
}

// Where a point (w = 1) or a direction (w = 0) falls on a picture, from 0 to 1. `rows` give clip x, y and w, or a
// panorama's right, up and forward.
fn place_through(rows: mat3x4f, point: vec4f) -> vec2f {
    let clip = point * rows;
    if frame.eye.projection <= ORTHOGRAPHIC {
        return select(vec2f(-1e3), place_of_clip(clip.xy / max(clip.z, 1e-12)), clip.z > 0.0);
    }
    return place_of_clip(vec2f(atan2(clip.x, clip.z + 1e-20) / PI, atan2(clip.y, length(clip.xz)) * 2.0 / PI));
}

fn present_place(offset_m: vec3f) -> vec2f {
    let rows = frame.lens.present;
    return place_through(mat3x4f(rows[0], rows[1], rows[2]), vec4f(offset_m, 1.0));
}
