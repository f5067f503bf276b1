// Finds what each pixel sees in the visibility buffer, and lights it.

@group(1) @binding(2) var visibility: texture_2d_array<u32>;
@group(1) @binding(3) var opaque_target: OpaqueTarget;
@group(1) @binding(4) var depth_target: texture_storage_2d<r32float, write>;

struct Hit {
    // Along the view axis, or along the ray in a panorama. 0 where nothing was drawn.
    depth_m: f32,
    tag: u32,
    offset: vec3f,
    direction: vec3f,
}

fn flat_hit(pixel: vec2u, uv: vec2f) -> Hit {
    let seen = textureLoad(visibility, pixel, 0, 0);
    let depth_m = bitcast<f32>(seen.x);
    let device = vec3f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 1.0);
    let step = land.ray_step * device;
    return Hit(depth_m, seen.y, land.ray_origin * device + depth_m * step, normalize(step));
}

fn panorama_hit(uv: vec2f) -> Hit {
    let azimuth = 2.0 * PI * (uv.x - 0.5);
    let elevation = PI * (0.5 - uv.y);
    let in_view = vec3f(sin(azimuth) * cos(elevation), sin(elevation), -cos(azimuth) * cos(elevation));

    // Each face's forward, right and up are the view's axes in turn.
    var axis = 0;
    var turned = in_view;
    if abs(in_view.y) > abs(turned.x) {
        axis = 1;
        turned = in_view.yzx;
    }
    if abs(in_view.z) > abs(turned.x) {
        axis = 2;
        turned = in_view.zxy;
    }
    let size = textureDimensions(visibility);
    let face_uv = saturate(0.5 + vec2f(0.5, -0.5) * turned.yz / abs(turned.x));
    let seen = textureLoad(visibility, min(vec2u(face_uv * vec2f(size)), size - 1u), 2 * axis + i32(turned.x < 0.0), 0);
    let distance_m = bitcast<f32>(seen.x) / abs(turned.x);
    let direction = land.terrain_from_view * in_view;
    return Hit(distance_m, seen.y, distance_m * direction, direction);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(depth_target);
    if any(id.xy >= size) {
        return;
    }
    let uv = (vec2f(id.xy) + 0.5) / vec2f(size);
    var hit: Hit;
    if has(PANORAMA) {
        hit = panorama_hit(uv);
    } else {
        hit = flat_hit(id.xy, uv);
    }

    var color = vec3f(land.background);
    if hit.depth_m > 0.0 && has(WANTS_DEPTH) {
        color = vec3f(min(hit.depth_m, land.background));
    } else if hit.depth_m > 0.0 && has(WANTS_COLOR) {
        color = radiance(surface_at(hit.offset, hit.direction, hit.tag), hit.offset, hit.direction);
    }
    textureStore(opaque_target, id.xy, vec4f(min(color, vec3f(LARGEST_RADIANCE)), 1.0));
    textureStore(depth_target, id.xy, vec4f(hit.depth_m * land.units_per_m));
}
