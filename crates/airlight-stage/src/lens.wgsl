// How pixels map to rays, and to the flat faces that are rasterised.
//
// Terrain space: metres, +X east, +Y up, +Z south. An offset is relative to the camera, in terrain space.

struct Lens {
    ray_origin: mat3x3f,
    ray_step: mat3x3f,
    terrain_from_view: mat3x3f,
    terrain_from_host: mat3x3f,
    size: vec2u,
    face_size: vec2u,
    units_per_m: f32,
    background: f32,
    output: u32,
    is_panorama: u32,
    // The environment's amount.
    snow: f32,
}

@group(2) @binding(9) var<uniform> lens: Lens;

// Values of `lens.output`, as in lens.rs. Any other needs nothing of a surface but its depth.
const SHOWS_COLOR = 1u;
const SHOWS_DEPTH = 2u;
const SHOWS_NORMALS = 3u;
const SHOWS_ALBEDO = 4u;
const SHOWS_CASCADES = 5u;
const SHOWS_OCCLUSION = 6u;
const PI = 3.14159265;

struct Ray {
    origin: vec3f,
    // For a metre of depth, which runs along the view axis, or along the ray in a panorama.
    step: vec3f,
    // The texel that shows it.
    texel: vec2u,
    face: i32,
    // Like `step`, but through that texel's centre, so that it ends on the surface that was rasterised.
    texel_step: vec3f,
    // The face's depth for a metre of the ray's.
    slant: f32,
}

fn pixel_uv(pixel: vec2u) -> vec2f {
    return (vec2f(pixel) + 0.5) / vec2f(lens.size);
}

fn panorama_ray(uv: vec2f) -> Ray {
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
    let slant = abs(turned.x);
    let face_uv = saturate(0.5 + vec2f(0.5, -0.5) * turned.yz / slant);
    let texel = min(vec2u(face_uv * vec2f(lens.face_size)), lens.face_size - 1u);
    let centred = vec3f(turned.x, ((vec2f(texel) + 0.5) / vec2f(lens.face_size) - 0.5) * vec2f(2.0, -2.0) * slant);
    let texel_step = lens.terrain_from_view * select(select(centred, centred.zxy, axis == 1), centred.yzx, axis == 2);
    return Ray(vec3f(0.0), lens.terrain_from_view * in_view, texel, 2 * axis + i32(turned.x < 0.0), texel_step, slant);
}

fn pixel_ray(pixel: vec2u) -> Ray {
    let uv = pixel_uv(pixel);
    if lens.is_panorama == 1u {
        return panorama_ray(uv);
    }
    let device = vec3f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 1.0);
    let step = lens.ray_step * device;
    return Ray(lens.ray_origin * device, step, pixel, 0, step, 1.0);
}

// The library takes positions and directions in the host's axes and units.
fn host_position(offset: vec3f) -> vec3f {
    return offset * lens.terrain_from_host * lens.units_per_m;
}

fn host_direction(direction: vec3f) -> vec3f {
    return direction * lens.terrain_from_host;
}
