// `without_objects.wgsl` has the same function.

fn object_motion(pixel: vec2u, by_camera: vec2f) -> vec2f {
    return made_finite(load_motion(blur.motion_origin + pixel, 0u)).xy;
}
