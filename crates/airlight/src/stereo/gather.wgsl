// Reads the picture, or its depth, through the items.

fn mean_color(pixel: vec2u) -> vec4f {
    var sum = vec4f(0.0);
    for (var index = 0u; index < SAMPLES; index++) {
        sum += made_finite(load_color(inputs.color_origin + pixel, index)) / f32(SAMPLES);
    }
    return sum;
}

fn target_origin() -> vec2u {
    return select(inputs.target_origin, shifts.depth_target_origin, IS_DEPTH != 0u);
}

fn gathered(pixel: vec2u) -> vec4f {
    let item = textureLoad(items, pixel, 0);
    let column = 256.0 * item.x + item.y;
    let own = vec2u(u32(column), pixel.y);
    if IS_DEPTH != 0u {
        let planar_m = planar_depth_m(own);
        return vec4f(vec3f(select(planar_m / frame.eye.metres_per_unit, 0.0, planar_m == NEVER)), 1.0);
    }
    let color = mix(mean_color(own), mean_color(vec2u(u32(column + sign(item.z)), pixel.y)), abs(item.z));
    return clamp(color, vec4f(-inputs.largest), vec4f(inputs.largest));
}

@fragment
fn draw(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return gathered(vec2u(position.xy) - target_origin());
}
