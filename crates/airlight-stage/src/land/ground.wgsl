// One patch of ground. See patches.rs.

// The share of a level's range at which its vertices begin and finish their slide.
const SLIDE = vec2f(0.84, 0.99);

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) depth_m: f32,
}

fn vertex_offset(unclamped: vec2i) -> vec3f {
    let sample = select(min(unclamped, land.size - 1), unclamped, has(REPEATS));
    return offset_of(level_offset(sample), height_at(sample));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) square: vec3i) -> Varyings {
    let level = u32(square.z);
    let within = vec2i(i32(index) % (PATCH_QUADS + 1), i32(index) / (PATCH_QUADS + 1));
    let sample = square.xy + (within << vec2u(level));
    let coarser = square.xy + ((within & vec2i(~1)) << vec2u(level));

    let remoteness = length(vec3f(level_offset(sample) * land.remoteness_per_m, land.least_remoteness));
    let slide = saturate((remoteness / f32(1u << level) - SLIDE.x) / (SLIDE.y - SLIDE.x));
    // Measured back from the coarser vertex, so that a finished slide lands on it to the last bit.
    let goal = vertex_offset(coarser);
    let start = vertex_offset(sample);
    let offset = select(goal + (1.0 - slide) * (start - goal), start, slide == 0.0);
    return Varyings(face.clip_from_offset * vec4f(offset, 1.0), dot(face.forward, offset));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec2u {
    return vec2u(bitcast<u32>(in.depth_m), 0u);
}
