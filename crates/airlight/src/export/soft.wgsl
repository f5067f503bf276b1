// The share of a particle's alpha that is left where it nears the opaque scene or the near plane. All four are linear
// and in the same unit: depths along the view axis, or distances along the ray. Scale premultiplied colour by it too.
fn airlight_soft_fade(scene: f32, particle: f32, near: f32, thickness: f32) -> f32 {
    let room = saturate(vec2f(scene - particle, particle - near) / max(thickness, 1e-20));
    return room.x * room.y;
}

// Depth along the view axis from a value of the depth buffer: standard or reversed, perspective or orthographic. The
// background of an infinite projection is at 1e20.
fn airlight_linear_depth(depth: f32, clip_from_view: mat4x4f) -> f32 {
    let above = abs(clip_from_view[3].z - depth * clip_from_view[3].w);
    return above / max(abs(depth * clip_from_view[2].w - clip_from_view[2].z), 1e-20 * above + 1e-37);
}

// Depth along the view axis from a texel of `airlight_pack_depth`. The background is at 1e20.
fn airlight_unpack_depth(texel: vec4f, far: f32) -> f32 {
    let fixed = pack4x8unorm(texel.wzyx);
    return select(f32(fixed) / 4294967296.0 * far, 1e20, fixed == 0u || fixed == 0xffffffffu);
}
