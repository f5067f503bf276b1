// `ray` is a place among the grid's rays.
fn read_local(slab: u32, ray: vec2f, bound: f32) -> vec4f {
    let inside = clamp(ray, vec2f(0.001), frame.local.rays - 1.001);
    return textureSampleLevel(local_grid, clamped, (vec3f(inside.x + f32(slab * LOCAL_WIDTH), inside.y, bound) + 0.5) / LOCAL_SIZE, 0.0);
}
