@fragment
fn draw(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return composite_pixel(vec2u(position.xy) - inputs.target_origin);
}

@fragment
fn draw_sample(@builtin(position) position: vec4f, @builtin(sample_index) index: u32) -> @location(0) vec4f {
    return composite_sample(vec2u(position.xy) - inputs.target_origin, index);
}
