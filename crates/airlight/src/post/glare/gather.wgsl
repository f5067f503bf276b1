// Fills the finest level with the mean of the picture over each texel.

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(coarser_out);
    if any(id.xy >= size) {
        return;
    }
    // In whole numbers, of which a pixel is `size` wide and a texel `post.size`.
    let low = id.xy * post.size;
    let high = low + post.size;
    var sum = vec3f(0.0);
    for (var y = low.y / size.y; y * size.y < high.y; y++) {
        for (var x = low.x / size.x; x * size.x < high.x; x++) {
            let corner = vec2u(x, y) * size;
            let covered = vec2f(min(corner + size, high) - max(corner, low));
            sum += blooming(picture_mean(vec2u(x, y)).rgb) * (covered.x * covered.y);
        }
    }
    textureStore(coarser_out, id.xy, vec4f(min(sum * (GLOW_SCALE / (f32(post.size.x) * f32(post.size.y))), vec3f(HALF_MAX)), 0.0));
}
