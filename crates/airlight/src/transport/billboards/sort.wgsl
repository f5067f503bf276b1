// Gives each sprite its place in order of distance, its light, and its bit in the tiles that it touches. Four threads
// share a sprite: each lights one point and takes a quarter of the tiles.

fn rank_of(index: u32) -> u32 {
    let distance_m = spawned[index].distance_m;
    let bucket = bucket_of(distance_m);
    var rank = buckets.starts[bucket];
    for (var next = atomicLoad(&buckets.heads[bucket]); next != 0u; next = spawned[next - 1u].next) {
        let other_m = spawned[next - 1u].distance_m;
        rank += u32(other_m < distance_m || (other_m == distance_m && next <= index));
    }
    return rank;
}

fn mark_tiles(bounds: vec4f, rank: u32, lane: u32) {
    let scale = vec2f(detail.size) / f32(sprites.tile_pixels);
    let low = min(vec2u(saturate(bounds.xy) * scale), sprites.tiles - 1u);
    let size = min(vec2u(saturate(bounds.zw) * scale), sprites.tiles - 1u) + 1u - low;
    for (var index = lane; index < size.x * size.y; index += 4u) {
        let start = mask_start(low + vec2u(index % size.x, index / size.x));
        atomicOr(&masks[start + SUMMARY_LENGTH + rank / 32u], 1u << (rank % 32u));
        atomicOr(&masks[start + rank / 1024u], 1u << (rank / 32u % 32u));
    }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.x / 4u;
    let lane = id.x % 4u;
    if index >= atomicLoad(&buckets.total) {
        return;
    }
    let sprite = spawned[index];
    let rank = rank_of(index);
    if lane == 0u {
        sorted[rank].sprite = sprite;
    }
    sorted[rank].light[lane] = made_finite(vec4f(sprite_light(sprite, lane), 0.0));

    let bounds = ball_bounds(sprite.center_m, sprite.radius_m);
    if all(bounds.xy <= bounds.zw) {
        mark_tiles(bounds, rank, lane);
        // A panorama's sides meet.
        let wrap = f32(bounds.x < 0.0) - f32(bounds.z > 1.0);
        if wrap != 0.0 {
            mark_tiles(bounds + vec4f(wrap, 0.0, wrap, 0.0), rank, lane);
        }
    }
}
