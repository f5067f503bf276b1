// Packs linear view depth into four bytes, most significant in red. `far` and beyond are the background.
fn airlight_pack_depth(depth: f32, far: f32) -> vec4f {
    // 4294967040 is the largest f32 below 2^32. Zero is kept for a cleared texture.
    let fixed = max(u32(clamp(depth / far * 4294967296.0, 0.0, 4294967040.0)), 1u);
    return unpack4x8unorm(select(fixed, 0xffffffffu, depth >= far)).wzyx;
}
