// Drops the exclusions that a sight stays clear of. Most sights pass nowhere near a hull, and one test saves them several.

var<private> missed_bits: u32;

fn missed_spaces() -> u32 {
    return missed_bits;
}

// Waves bend a sight by less than a metre.
fn drop_missed_spaces(sight: Sight) {
    for (var left = dry_spaces(); left != 0u; left &= left - 1u) {
        let own = &locals.exclusions[firstTrailingBit(left)];
        let to_own = mat3x4f((*own).cube_x, (*own).cube_y, (*own).cube_z);
        let widened = 1.0 / (1.0 + vec3f(length(to_own[0].xyz), length(to_own[1].xyz), length(to_own[2].xyz)));
        let step = vec4f(sight.direction, 0.0) * to_own * widened;
        let aside = cross(vec4f(sight.origin, 1.0) * to_own * widened, step);
        missed_bits |= u32(dot(aside, aside) > 3.0 * dot(step, step)) << firstTrailingBit(left);
    }
}
