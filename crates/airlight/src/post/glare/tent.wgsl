// Shrinks a level.

// The texel at `texel` of a level that is `ratio` times coarser than `finer`, by a tent twice that wide. Each filtered
// tap takes two texels along each axis. The edges are mirrors, which lose no light.
fn shrunk(texel: vec2u, ratio: u32) -> vec4f {
    let width = f32(ratio);
    let size = vec2f(textureDimensions(finer));
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < ratio * ratio; tap++) {
        let first = 2.0 * vec2f(vec2u(tap % ratio, tap / ratio)) + 0.5 - width;
        let second_weight = width - abs(first + 1.0);
        let weight = width - abs(first) + second_weight;
        let place = ((vec2f(texel) + 0.5) * width + first + second_weight / weight) / size;
        sum += textureSampleLevel(finer, clamped, 1.0 - abs(1.0 - abs(place)), 0.0) * (weight.x * weight.y);
    }
    return sum / (width * width * width * width);
}
