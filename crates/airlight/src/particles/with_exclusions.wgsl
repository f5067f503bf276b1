// Puffs are large, so exclusions cut them pixel by pixel. `without_exclusions.wgsl` has the same function.

fn is_cut_away(offset_m: vec3f) -> bool {
    return is_excluded(frame.local.excluding_particles, offset_m);
}
