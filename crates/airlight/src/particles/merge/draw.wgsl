@fragment
fn draw(@builtin(position) position: vec4f) -> @location(0) vec4f {
    // Rows above the band wrap round to large numbers.
    let pixel = vec2u(position.xy) - band.origin;
    if any(pixel >= band.size) {
        discard;
    }
    return merged[pixel.y * band.size.x + pixel.x];
}
