// For shaders that must cope with any waters. Those that draw them are compiled for what there is.

const LONE_WATER = 0u;
const WITH_DRY_SPACES = 1u;

fn missed_spaces() -> u32 {
    return 0u;
}
