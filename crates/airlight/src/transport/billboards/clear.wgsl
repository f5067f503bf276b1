// Empties the buckets, and those words of the tiles' masks that the last frame set.

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x == 0u {
        atomicStore(&buckets.total, 0u);
    }
    if id.x < BUCKETS {
        atomicStore(&buckets.counts[id.x], 0u);
        atomicStore(&buckets.heads[id.x], 0u);
    }
    let tile = id.x / SUMMARY_LENGTH;
    let summary = id.x % SUMMARY_LENGTH;
    if tile < sprites.tiles.x * sprites.tiles.y {
        for (var words = atomicExchange(&masks[tile * TILE_WORDS + summary], 0u); words != 0u; words &= words - 1u) {
            atomicStore(&masks[tile * TILE_WORDS + SUMMARY_LENGTH + 32u * summary + firstTrailingBit(words)], 0u);
        }
    }
}
