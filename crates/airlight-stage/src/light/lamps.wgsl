// glTF's punctual lights. See lamps.rs.

const MAX_LAMPS = 256u;
const LAMP_WORDS = MAX_LAMPS / 32u;
const LAMP_TILES = 16u;
// Nearer than this, a lamp grows no brighter.
const LAMP_RADIUS_M = 0.01;

struct Lamp {
    offset: vec3f,
    // 0 for a light with no end, and negative for a directional one.
    per_range_m: f32,
    // Pre-exposed irradiance at a metre.
    intensity: vec3f,
    cone_scale: f32,
    direction: vec3f,
    cone_shift: f32,
}

struct Lamps {
    list: array<Lamp, MAX_LAMPS>,
    // For each tile of the picture, a bit for each lamp that may reach it.
    masks: array<u32, LAMP_TILES * LAMP_TILES * LAMP_WORDS>,
    // How many of a tile's words are in use.
    words: u32,
}

@group(2) @binding(10) var<storage> lamps: Lamps;

struct LampSearch {
    tile: u32,
    next_word: u32,
    bits: u32,
    lamp: u32,
}

struct Lamplight {
    toward: vec3f,
    irradiance: vec3f,
}

fn lamp_search(uv: vec2f) -> LampSearch {
    let tile = min(vec2u(uv * f32(LAMP_TILES)), vec2u(LAMP_TILES - 1u));
    return LampSearch(tile.y * LAMP_TILES + tile.x, 0u, 0u, 0u);
}

fn next_lamp(search: ptr<function, LampSearch>) -> bool {
    while (*search).bits == 0u && (*search).next_word < lamps.words {
        (*search).bits = lamps.masks[(*search).tile * LAMP_WORDS + (*search).next_word];
        (*search).next_word++;
    }
    let bits = (*search).bits;
    (*search).lamp = 32u * ((*search).next_word - 1u) + firstTrailingBit(bits);
    (*search).bits &= bits - 1u;
    return bits != 0u;
}

// With the falloffs that KHR_lights_punctual recommends.
fn lamplight(index: u32, offset: vec3f) -> Lamplight {
    let lamp = lamps.list[index];
    if lamp.per_range_m < 0.0 {
        return Lamplight(-lamp.direction, lamp.intensity);
    }
    let distance_m = max(distance(lamp.offset, offset), LAMP_RADIUS_M);
    let toward = (lamp.offset - offset) / distance_m;
    let reach = distance_m * lamp.per_range_m;
    let cone = saturate(lamp.cone_shift - lamp.cone_scale * dot(lamp.direction, toward));
    return Lamplight(toward, lamp.intensity * (saturate(1.0 - reach * reach * reach * reach) * cone * cone / (distance_m * distance_m)));
}
