@fragment
fn draw(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return display_pixel(vec2u(position.xy) - post.target_origin);
}
