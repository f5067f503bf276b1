// Halves a level. Four filtered taps weigh its texels 1, 3, 3, 1 along each axis.

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2f(textureDimensions(coarser_out));
    if any(vec2f(id.xy) >= size) {
        return;
    }
    let places = (vec2f(id.xy).xyxy + vec4f(0.125, 0.125, 0.875, 0.875)) / size.xyxy;
    let upper = textureSampleLevel(finer, clamped, places.xy, 0.0) + textureSampleLevel(finer, clamped, places.zy, 0.0);
    let lower = textureSampleLevel(finer, clamped, places.xw, 0.0) + textureSampleLevel(finer, clamped, places.zw, 0.0);
    textureStore(coarser_out, id.xy, 0.25 * (upper + lower));
}
