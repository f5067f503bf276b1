@group(0) @binding(0) var<storage, read_write> orbits: array<f32>;

// A chaotic map: no compiler can shorten it, and it touches too little memory to disturb the caches.
@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var value = 0.1 + 0.8 * fract(orbits[id.x] + f32(id.x) * 0.618);
    for (var round = 0u; round < 20000u; round++) {
        value = 3.9 * value * (1.0 - value);
    }
    orbits[id.x] = value;
}
