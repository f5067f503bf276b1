// Lines of sight, in metres from the camera and in the host's axes.

struct Sight {
    // Where distances are measured from.
    origin: vec3f,
    direction: vec3f,
    // Metres along it for each metre of planar depth.
    stretch: f32,
    // Orthographic sights differ by where they start, and all others by direction.
    parallel: bool,
    clip: vec2f,
}

fn sight_from_eye(direction: vec3f) -> Sight {
    return Sight(vec3f(0.0), direction, 1.0, false, vec2f(0.0));
}

fn sight_through(clip: vec2f) -> Sight {
    let aside = frame.eye.across * clip.x + frame.eye.upward * clip.y;
    if frame.eye.projection == PERSPECTIVE {
        let ray = frame.eye.ray + aside;
        let stretch = length(ray);
        return Sight(vec3f(0.0), ray / stretch, stretch, false, clip);
    }
    if frame.eye.projection == ORTHOGRAPHIC {
        return Sight(frame.eye.centre + aside, normalize(frame.eye.ray), length(frame.eye.ray), true, clip);
    }
    let angles = clip * vec2f(PI, 0.5 * PI);
    let level = frame.eye.ray * cos(angles.x) + frame.eye.across * sin(angles.x);
    return Sight(vec3f(0.0), normalize(level * cos(angles.y) + frame.eye.upward * sin(angles.y)), 1.0, false, clip);
}

// `pixel` counts from the viewport's top left corner.
fn sight_at_pixel(pixel: vec2f) -> Sight {
    return sight_through(pixel / frame.eye.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0));
}

fn sight_toward(offset_m: vec3f) -> Sight {
    if frame.eye.projection == ORTHOGRAPHIC {
        let point = vec4f(offset_m, 1.0);
        return sight_through(vec2f(dot(frame.eye.clip_x, point), dot(frame.eye.clip_y, point)));
    }
    var sight = sight_from_eye(normalize(offset_m + 1e-9 * frame.eye.forward));
    if frame.eye.projection == PERSPECTIVE {
        sight.stretch = 1.0 / max(dot(sight.direction, frame.eye.forward), 0.01);
    }
    return sight;
}

// The depth that the projection gives a point.
fn projected_depth(offset_m: vec3f) -> f32 {
    let w = select(1.0, max(dot(offset_m, frame.eye.forward), 1e-9), frame.eye.projection == PERSPECTIVE);
    return dot(frame.eye.clip_z, vec4f(offset_m, 1.0)) / w;
}
