// Where what a sight shows was in the last frame: a cloud, which drifts, or else the sky.
fn past_place(sight: Sight, found: Detail) -> vec2f {
    var point = vec4f(sight.direction, 0.0);
    if found.transmittance < 0.998 {
        point = vec4f(sight.origin + sight.direction * detail_distance_m(found).x - frame.lens.drift_m, 1.0);
    } else if sight.parallel {
        point = vec4f(sight.origin, 1.0);
    }
    let rows = frame.lens.past;
    return place_through(mat3x4f(rows[0], rows[1], rows[2]), point);
}
