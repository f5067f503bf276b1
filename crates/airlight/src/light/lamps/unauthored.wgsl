// For lights with no WGSL of their own. `authored_wgsl` in `mod.rs` makes the same function.
fn authored_tint(slot: u32, position: vec3f) -> vec3f {
    return vec3f(1.0);
}
