// Sets of volumes and lamps, by tile of the screen and by distance, so that cost follows what is in view.
//
// A bin has a bit for each item, and before those a bit for each word of them that is not zero.

const VOLUME_BINS = 0u;
const LAMP_BINS = 1u;
// Lamps whose halo is too sharp for the local grid in a tile, and those that reach any slice up to one.
const HALO_BINS = 2u;
// Volumes, by tile as the key light sees them.
const SHADOW_BINS = 3u;

// Of each kind's bins, the tiles come first, then the slices, and last one that holds every item.
const FIRST_SLICE_BIN = BINS - 1u - LOCAL_SLICES;
const WHOLE_BIN = BINS - 1u;
const NO_ITEM = 0xffffffffu;

fn bin_start(kind: u32, bin: u32) -> u32 {
    return (kind * BINS + bin) * (SUMMARY_WORDS + BIN_WORDS);
}

fn both_words(bins: vec2u, word: u32) -> u32 {
    return locals.bins[bins.x + word] & locals.bins[bins.y + word];
}

// The first item from `start` on that is in both of two bins.
fn next_in(bins: vec2u, start: u32) -> u32 {
    var word = start / 32u;
    var wanted = 0xffffffffu << (start % 32u);
    while word < frame.local.bin_words {
        let bits = both_words(bins, SUMMARY_WORDS + word) & wanted;
        if bits != 0u {
            return 32u * word + firstTrailingBit(bits);
        }
        let later = both_words(bins, word / 32u) & (0xfffffffeu << (word % 32u));
        word = (word & ~31u) + min(firstTrailingBit(later), 32u);
        wanted = 0xffffffffu;
    }
    return NO_ITEM;
}

// `place` runs from 0 to 1 across the screen.
fn tile_at(place: vec2f) -> u32 {
    let ray = place * (frame.local.rays - 1.0);
    let tiles = vec2u(frame.local.rays) / TILE_RAYS;
    let tile = min(vec2u(max(ray, vec2f(0.0))) / TILE_RAYS, tiles - 1u);
    return select(WHOLE_BIN, tile.y * tiles.x + tile.x, all(ray > vec2f(-1.0)) && all(ray < frame.local.rays));
}

fn is_bin_empty(kind: u32, bin: u32) -> bool {
    var summary = locals.bins[bin_start(kind, bin)];
    for (var word = 1u; 32u * word < frame.local.bin_words; word++) {
        summary |= locals.bins[bin_start(kind, bin) + word];
    }
    return summary == 0u;
}

// Slice n is the stretch from bound n - 1 to bound n.
fn local_bound_m(bound: f32) -> f32 {
    return frame.local.start_m + frame.local.even_m * (exp2(bound / frame.local.slices_per_octave) - 1.0);
}

fn local_bound(distance_m: f32) -> f32 {
    let octaves = log2(1.0 + max(distance_m - frame.local.start_m, 0.0) / frame.local.even_m);
    return min(frame.local.slices_per_octave * octaves, f32(LOCAL_SLICES - 1u));
}
