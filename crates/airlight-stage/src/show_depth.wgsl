// Turns linear depth, where 0 is the background, into the picture of it.

struct Scale {
    metres_per_unit: f32,
    background: f32,
}

@group(0) @binding(0) var<uniform> scale: Scale;
@group(0) @binding(1) var depths: texture_2d<f32>;
@group(0) @binding(2) var result: HdrTarget;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(result)) {
        let depth_m = textureLoad(depths, id.xy, 0).x * scale.metres_per_unit;
        textureStore(result, id.xy, vec4f(vec3f(select(scale.background, min(depth_m, scale.background), depth_m > 0.0)), 1.0));
    }
}
