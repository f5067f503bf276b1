// The furthest of the host's surfaces in each gap between the local grid's rays. A workgroup takes a tile's gaps.

var<workgroup> furthest: array<atomic<u32>, TILE_RAYS * TILE_RAYS>;

@compute @workgroup_size(4u * TILE_RAYS, 2u * TILE_RAYS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let team = vec2u(4u, 2u);
    let gap = id.xy / team;
    let slot = local.y / team.y * TILE_RAYS + local.x / team.x;
    let is_first = all(local.xy % team == vec2u(0u));
    if is_first {
        atomicStore(&furthest[slot], 0u);
    }
    workgroupBarrier();
    let width = frame.eye.size / (frame.local.rays - 1.0);
    let last = vec2u(frame.eye.size) - 1u;
    let low = min(vec2u(vec2f(gap) * width), last);
    let high = min(vec2u(vec2f(gap + 1u) * width), last);
    let sight = sight_at_pixel(0.5 * vec2f(low + high + 1u));
    var found_m = 0.0;
    for (var y = low.y + local.y % team.y; y <= high.y; y += team.y) {
        for (var x = low.x + local.x % team.x; x <= high.x; x += team.x) {
            for (var sample = 0u; sample < SAMPLES; sample++) {
                let surface = surface_at(sight, vec2u(x, y), sample);
                found_m = max(found_m, select(surface.distance_m, NEVER, surface.background));
            }
        }
    }
    // Floats that are not negative sort as their bits do.
    atomicMax(&furthest[slot], bitcast<u32>(found_m));
    workgroupBarrier();
    if is_first {
        local_reach[gap.y * u32(frame.local.rays.x) + gap.x] = bitcast<f32>(atomicLoad(&furthest[slot]));
    }
}
