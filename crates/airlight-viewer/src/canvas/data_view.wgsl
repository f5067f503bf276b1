// Shows outputs that are not light, with no exposure.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var display: texture_storage_2d<rgba8unorm, write>;

const BACKGROUND_M = 1e9;

// Linear values from 0 to 1.
@compute @workgroup_size(8, 8)
fn values(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(display)) {
        return;
    }
    let value = saturate(textureLoad(source, id.xy, 0).rgb);
    let code = select(1.055 * pow(value, vec3(1.0 / 2.4)) - 0.055, 12.92 * value, value <= vec3(0.0031308));
    textureStore(display, id.xy, vec4(code, 1.0));
}

// From white at 1 m to dark blue at 100 km, with a step at each power of ten.
@compute @workgroup_size(8, 8)
fn depth(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(display)) {
        return;
    }
    let depth_m = textureLoad(source, id.xy, 0).r;
    let decades = log2(max(depth_m, 1e-3)) / log2(10.0);
    let nearness = 1.0 - 0.9 * saturate(decades / 5.0);
    let code = pow(vec3(nearness), vec3(1.3, 1.0, 0.7)) * (1.0 - 0.25 * fract(decades));
    textureStore(display, id.xy, vec4(select(code, vec3(0.0), depth_m > BACKGROUND_M), 1.0));
}
