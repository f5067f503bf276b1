// Lays the blended surfaces over the picture.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var veils: texture_2d_array<f32>;
@group(1) @binding(2) var result: HdrTarget;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= lens.size) {
        return;
    }
    let ray = pixel_ray(id.xy);
    let veil = min(textureLoad(veils, ray.texel, ray.face, 0), vec4f(65504.0));
    let behind = textureLoad(picture, id.xy, 0);
    textureStore(result, id.xy, vec4f(min(veil.rgb + (1.0 - veil.a) * behind.rgb, vec3f(LARGEST_RADIANCE)), behind.a));
}
