// Fills each cluster's part of the shadow volume, from the light's side of its sphere to the far one.

const SAMPLES_PER_SLICE = 8u;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let sphere = frame.shadows.spheres[id.z];
    let axes = cluster_axes();
    let place = 2.0 * vec2f(id.xy) / f32(CLUSTER_TEXELS - 1u) - 1.0;
    let step_m = 2.0 * sphere.w / f32(SHADOW_SLICES);
    var depth = 0.0;
    for (var step = 0u; step <= SHADOW_SLICES; step++) {
        let texel = vec3u(id.z * CLUSTER_TEXELS + id.x, CASCADE_TEXELS + id.y, SHADOW_SLICES - step);
        textureStore(field_out, texel, vec4f(packed_depth(vec3f(depth)), 0.0));
        let start_m = sphere.xyz + axes * vec3f(place * sphere.w, sphere.w - f32(step) * step_m);
        depth += cluster_depth(media.clusters[id.z], start_m, -axes[2], step_m, SAMPLES_PER_SLICE);
    }
}
