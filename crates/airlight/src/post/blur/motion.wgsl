// Motion in place of the picture. `../display.wgsl` has the same function.

fn display_pixel(pixel: vec2u) -> vec4f {
    return vec4f(motion_at(pixel).shares, 0.0, 1.0);
}
