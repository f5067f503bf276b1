// Finds the longest streak that reaches each tile, and whether things there move differently.

// Bounds the work for streaks that span much of a huge picture.
const FARTHEST_TILES = 24;

// Half a streak to each side, along each axis.
fn reach_of(box: vec4f) -> vec2f {
    return 0.5 * max(abs(box.xy), abs(box.zw));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let tile = vec2i(id.xy);
    let last = vec2i(textureDimensions(dilated_streaks_out)) - 1;
    if any(tile > last) {
        return;
    }
    var box = textureLoad(streak_tiles, vec2i(2 * tile.x + 1, tile.y), 0);
    let own_reach = reach_of(box);
    var longest = vec2f(0.0);
    let radius = min(i32(ceil(0.5 * longest_streak / f32(TILE))), FARTHEST_TILES);
    for (var y = max(tile.y - radius, 0); y <= min(tile.y + radius, last.y); y++) {
        for (var x = max(tile.x - radius, 0); x <= min(tile.x + radius, last.x); x++) {
            // Between the middles of their nearest pixels, less the pixel that a tap may round to.
            let gap = vec2f(abs(vec2i(x, y) - tile) * i32(TILE)) - (f32(TILE) - 0.5);
            let other = textureLoad(streak_tiles, vec2i(2 * x + 1, y), 0);
            if all(gap <= max(own_reach, reach_of(other))) {
                box = vec4f(min(box.xy, other.xy), max(box.zw, other.zw));
                let streak = textureLoad(streak_tiles, vec2i(2 * x, y), 0).xy;
                longest = select(longest, streak, dot(streak, streak) > dot(longest, longest));
            }
        }
    }
    textureStore(dilated_streaks_out, tile, vec4f(longest, f32(is_other_motion(box.zw - box.xy, longest)), 0.0));
}
