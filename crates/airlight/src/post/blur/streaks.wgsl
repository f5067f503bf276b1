// Writes each pixel's streak with the logarithm of its depth, and for each tile its longest streak and the box round all.
// It copies the picture too, since the host's own cannot be filtered.

const THREADS = 64u;

struct Extent {
    longest: vec2f,
    low: vec2f,
    high: vec2f,
}

var<workgroup> extents: array<Extent, THREADS>;

fn joined(a: Extent, b: Extent) -> Extent {
    let is_longer = dot(b.longest, b.longest) > dot(a.longest, a.longest);
    return Extent(select(a.longest, b.longest, is_longer), min(a.low, b.low), max(a.high, b.high));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    var extent = Extent(vec2f(0.0), vec2f(HALF_MAX), vec2f(-HALF_MAX));
    for (var row = thread / TILE; row < TILE; row += THREADS / TILE) {
        // Threads past the picture's edge repeat it, since a branch would keep the rows' loads from overlapping.
        let pixel = min(tile.xy * TILE + vec2u(thread % TILE, row), vec2u(blur.size) - 1u);
        let color = picture_mean(pixel);
        let moved = motion_at(pixel);
        textureStore(streaked_out, pixel, color);
        var streak = moved.shares * blur.size * blur.shutter * f32(blur.sharp_within_m == 0.0 || moved.planar_m >= blur.sharp_within_m);
        streak *= min(blur.most_pixels / max(length(streak), 1e-6), 1.0);
        textureStore(streaks_out, pixel, vec4f(streak, sign(moved.planar_m) * log2(1.0 + 100.0 * abs(moved.planar_m)), 0.0));
        extent = joined(extent, Extent(streak, streak, streak));
    }
    extents[thread] = extent;
    for (var stride = THREADS / 2u; stride > 0u; stride /= 2u) {
        workgroupBarrier();
        if thread < stride {
            extent = joined(extent, extents[thread + stride]);
            extents[thread] = extent;
        }
    }
    if thread == 0u {
        textureStore(streak_tiles_out, vec2u(2u * tile.x, tile.y), vec4f(extent.longest, 0.0, 0.0));
        textureStore(streak_tiles_out, vec2u(2u * tile.x + 1u, tile.y), vec4f(extent.low, extent.high));
        // Positive floats sort as their bits do.
        atomicMax(&longest_streak, bitcast<u32>(length(extent.longest)));
    }
}
