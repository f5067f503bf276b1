// For a frame in which no exclusion can cut a puff. `with_exclusions.wgsl` has the same function.

fn is_cut_away(offset_m: vec3f) -> bool {
    return false;
}
