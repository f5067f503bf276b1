// The host's own shader: rows of towers on a plain. Airlight's WGSL is joined to it and lights them.

// The camera's rotation and projection. Positions are relative to the camera.
@group(0) @binding(0) var<uniform> clip_from_relative: mat4x4f;
override EYE_HEIGHT: f32;

// Instance 0 is the ground and the rest are towers. Each is a cube, drawn as a strip of 14 vertices.
fn corner(vertex: u32, instance: u32) -> vec3f {
    let unit = vec3f((vec3u(0x287au, 0x02afu, 0x31e3u) >> vec3u(vertex)) & vec3u(1u));
    if instance == 0u {
        return (unit - vec3f(0.5, 1.0, 0.5)) * vec3f(40000.0, 10.0, 40000.0);
    }
    let cell = vec2f(f32(instance % 12u) - 5.5, -1.5 - f32(instance / 12u));
    let random = fract(f32(instance * instance) * vec3f(0.618, 0.377, 0.271));
    let place = (cell + 0.6 * random.xz - 0.3) * 380.0;
    return vec3f(place.x, 0.0, place.y) + unit * vec3f(60.0, 40.0 + 260.0 * random.y * random.y, 60.0);
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let relative = corner(vertex, instance) - vec3f(0.0, EYE_HEIGHT, 0.0);
    return Varyings(clip_from_relative * vec4f(relative, 1.0), relative);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let normal = normalize(cross(dpdy(in.relative), dpdx(in.relative)));
    let sun = airlight_sunlight(in.relative) * max(dot(normal, airlight_sun_direction()), 0.0);
    let albedo = vec3f(0.3, 0.28, 0.25);
    return vec4f(albedo / 3.14159 * (sun + airlight_sky_irradiance(in.relative, normal)), 1.0);
}
