// Where shading puts a surface's light and its depth.

@group(1) @binding(0) var opaque_target: HdrTarget;
@group(1) @binding(1) var depth_target: texture_storage_2d<r32float, write>;

fn store_surface(pixel: vec2u, color: vec3f, depth_m: f32) {
    let shows_depth = lens.output == SHOWS_DEPTH && depth_m > 0.0;
    let shown = select(color, vec3f(min(depth_m, lens.background)), shows_depth);
    textureStore(opaque_target, pixel, vec4f(min(shown, vec3f(LARGEST_RADIANCE)), 1.0));
    textureStore(depth_target, pixel, vec4f(depth_m * lens.units_per_m));
}

fn shows_a_property() -> bool {
    return lens.output >= SHOWS_NORMALS;
}

// The picture of one of a surface's properties.
fn property(offset: vec3f, albedo: vec3f, normal: vec3f, geometric_normal: vec3f) -> vec3f {
    switch lens.output {
        case SHOWS_NORMALS: {
            return 0.5 + 0.5 * host_direction(normal);
        }
        case SHOWS_ALBEDO: {
            return albedo;
        }
        case SHOWS_CASCADES: {
            return cascade_color(offset, geometric_normal);
        }
        default: {
            return vec3f(ambient_occlusion(offset, geometric_normal));
        }
    }
}
