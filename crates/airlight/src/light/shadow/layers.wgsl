// Fills the layers' cascades. Each thread takes one slice of one ray, in all three.

const RAYS = vec2u(4u, 4u);

var<workgroup> depths: array<array<vec3f, 16>, SHADOW_SLICES>;

// Of one layer, along the part of a ray between two heights.
fn slice_depth(layer: LayerUniform, ray_m: vec2f, low_m: f32, high_m: f32) -> f32 {
    let shadows = frame.shadows;
    let from_m = max(low_m, layer.base_m);
    let step_m = (min(high_m, layer.base_m + layer.thickness_m) - from_m) / f32(renewal.steps);
    if step_m <= 0.0 {
        return 0.0;
    }
    var sum = 0.0;
    for (var index = 0u; index < renewal.steps; index++) {
        let height_m = from_m + (f32(index) + 0.5) * step_m;
        let level_m = shadows.side * ray_m.x + shadows.heading * (ray_m.y + (height_m - shadows.reference_m) * shadows.run);
        let point = aloft_over(level_m, height_m);
        sum += layer_extinction(layer, point, cloud_threshold(layer, point.ground_m), 0.0);
    }
    return sum * step_m * sqrt(1.0 + shadows.run * shadows.run);
}

@compute @workgroup_size(RAYS.x, RAYS.y, SHADOW_SLICES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let id = RAYS * vec2u(group.x, group.y * renewal.turns + renewal.turn) + local.xy;
    let slice = local.z;
    let ray = local.y * RAYS.x + local.x;
    let place = 2.0 * vec2f(id) / f32(CASCADE_TEXELS - 1u) - 1.0;
    let bounds_m = mix(vec2f(frame.shadows.base_m), vec2f(frame.shadows.top_m), vec2f(vec2u(slice, slice + 1u)) / f32(SHADOW_SLICES));
    // Cirrus and stray clouds above or below the slices goes into the nearest.
    let low_m = select(bounds_m.x, -NEVER, slice == 0u);
    let high_m = select(bounds_m.y, NEVER, slice + 1u == SHADOW_SLICES);
    var depth = vec3f(0.0);
    for (var cascade = 0u; cascade < 3u; cascade++) {
        let ray_m = frame.shadows.cascades[cascade].xy + place / frame.shadows.cascades[cascade].zw;
        var sum = 0.0;
        for (var index = 0u; index < LAYERS; index++) {
            sum += slice_depth(media.layers[index], ray_m, low_m, high_m);
        }
        depth = vec3f(depth.yz, sum);
    }
    depths[slice][ray] = depth;
    workgroupBarrier();
    for (var above = slice + 1u; above < SHADOW_SLICES; above++) {
        depth += depths[above][ray];
    }
    textureStore(field_out, vec3u(id, slice), vec4f(packed_depth(depth), 0.0));
    if slice == 0u {
        textureStore(base_shadow_out, id, vec4f(packed_depth(depth), 0.0));
        textureStore(field_out, vec3u(id, SHADOW_SLICES), vec4f(0.0));
    }
}
