// Motion vectors as a picture.

@group(0) @binding(0) var motions: texture_2d<f32>;
@group(0) @binding(1) var result: HdrTarget;

const PIXELS_PER_UNIT = 32.0;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(result);
    if all(id.xy < size) {
        let pixels = textureLoad(motions, id.xy, 0).xy * vec2f(size);
        textureStore(result, id.xy, vec4f(saturate(0.5 + pixels / PIXELS_PER_UNIT), 0.5, 1.0));
    }
}
