// Motion vectors: a point's place in this frame less its place in the last, without jitter, as shares of the picture.

struct Poses {
    // Each takes an offset from this frame's camera: to clip space, or for a panorama to view space.
    now: mat4x4f,
    last: mat4x4f,
    has_models: u32,
}

@group(1) @binding(0) var<uniform> poses: Poses;
@group(1) @binding(1) var depths: texture_2d<f32>;
@group(1) @binding(2) var second_layer: texture_2d_array<u32>;
@group(1) @binding(3) var motion_target: texture_storage_2d<rgba16float, write>;

// Stands for a place that the last frame could not see.
const OUT_OF_SIGHT = vec2f(-2.0);

fn picture_uv(seen: vec4f) -> vec2f {
    if lens.is_panorama == 1u {
        return 0.5 + vec2f(atan2(seen.x, -seen.z) / (2.0 * PI), -atan2(seen.y, length(seen.xz)) / PI);
    }
    return select(OUT_OF_SIGHT, 0.5 + vec2f(0.5, -0.5) * seen.xy / seen.w, seen.w > 0.0);
}

fn motion_at(pixel: vec2u) -> vec2f {
    let ray = pixel_ray(pixel);
    let depth_m = textureLoad(depths, pixel, 0).x / lens.units_per_m;
    let is_orthographic = lens.is_panorama == 0u && poses.now[3].w != 0.0;
    if depth_m == 0.0 && is_orthographic {
        return vec2f(0.0);
    }
    let point = select(vec4f(ray.step, 0.0), vec4f(ray.origin + depth_m * ray.step, 1.0), depth_m > 0.0);
    var shift = vec4f(0.0);
    if poses.has_models == 1u {
        shift = vec4f(unpack_shift_m(textureLoad(second_layer, ray.texel, ray.face, 0)), 0.0);
    }
    let motion = picture_uv(poses.now * point) - picture_uv(poses.last * (point + shift));
    return clamp(motion - vec2f(round(motion.x) * f32(lens.is_panorama), 0.0), vec2f(-4.0), vec2f(4.0));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < lens.size) {
        textureStore(motion_target, id.xy, vec4f(motion_at(id.xy), 0.0, 0.0));
    }
}
