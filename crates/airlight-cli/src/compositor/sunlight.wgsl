// The direct light at each of a plate's surfaces.

@group(0) @binding(0) var positions: texture_2d<f32>;
@group(0) @binding(1) var light_out: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(positions)) {
        return;
    }
    let position = textureLoad(positions, id.xy, 0);
    let light = airlight_sunlight(position.xyz) + airlight_moonlight(position.xyz);
    textureStore(light_out, id.xy, vec4f(position.w * (light.r + light.g + light.b)));
}
