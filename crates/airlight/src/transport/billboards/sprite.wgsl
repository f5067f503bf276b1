// What the sprites' passes share.
//
// A sprite is a ball, and each sight is tested against it. It so faces every pixel without turning, and the camera
// may pass through it. A puff is a lump of a cloud's surface. A blob is a soft weight on a volume's own density.

struct Sprite {
    center_m: vec3f,
    radius_m: f32,
    // The noise anchor of a puff's texture.
    grain: vec4f,
    // Out of the cloud.
    normal: vec3f,
    // A layer's puffs are cut off flat this far below their centres.
    above_base_m: f32,
    // Of the reduced medium, per metre; for a blob, per unit of its volume's extinction.
    extinction: f32,
    // How far one standard deviation of a puff's texture moves its surface.
    bump_m: f32,
    // The most that it hides, as it comes and goes.
    opacity: f32,
    // The share of a puff's radius over which it thins out.
    softness: f32,
    kind: u32,
    source: u32,
    // What it is sorted by.
    distance_m: f32,
    // One more than the index of the next sprite in its bucket, or 0.
    next: u32,
}

// A puff's ball has room for this many of its bumps.
const BUMP_REACH = 2.0;

// Where a sprite is lit.
const MIDDLE = 0u;
const SUNWARD = 1u;
const LEEWARD = 2u;
const RIM = 3u;

struct LitSprite {
    sprite: Sprite,
    // Per unit of opacity, with the air in front.
    light: array<vec4f, 4>,
}

// Sprites are sorted by counting them into narrow ranges of distance, and comparing only those that share one.
struct Buckets {
    total: atomic<u32>,
    counts: array<atomic<u32>, BUCKETS>,
    // Like `Sprite.next`.
    heads: array<atomic<u32>, BUCKETS>,
    // How many sprites nearer buckets hold.
    starts: array<u32, BUCKETS>,
}

fn bucket_of(distance_m: f32) -> u32 {
    return u32(clamp((log2(max(distance_m, 1e-20)) - sprites.first_octave) * sprites.buckets_per_octave, 0.0, f32(BUCKETS - 1u)));
}

// A tile's mask has a bit for each sprite, in order of distance, so no tile can overflow or needs a sort of its own.
// The first words say which of the rest are not zero.
const SUMMARY_LENGTH = 32u;

fn mask_start(tile: vec2u) -> u32 {
    return (tile.y * sprites.tiles.x + tile.x) * TILE_WORDS;
}
