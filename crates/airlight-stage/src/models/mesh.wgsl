// Places the vertices of one instance of a mesh.

struct Face {
    clip_from_offset: mat4x4f,
    forward: vec3f,
    // Pre-exposed radiance for one candela per square metre.
    radiance_per_nit: f32,
    // Offsets are measured from the sum of these two.
    origin_m: vec3f,
    mip_bias: f32,
    remainder_m: vec3f,
}

struct Instance {
    axes: mat3x4f,
    remainder_m: vec3f,
    tint: u32,
}

@group(1) @binding(0) var<uniform> face: Face;
@group(1) @binding(1) var<storage> instances: array<Instance>;
@group(1) @binding(2) var<storage> last_instances: array<Instance>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) last_position: vec3f,
    @location(2) normal: vec4f,
    @location(3) tangent: vec4f,
    @location(4) uvs: vec4f,
    @location(5) color: vec4f,
    @location(6) instance: u32,
    @location(7) emission: f32,
}

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    // To where this point was in the last frame.
    @location(5) shift_m: vec3f,
    @location(6) @interpolate(flat) emission: f32,
}

fn axes_of(instance: Instance) -> mat3x3f {
    return mat3x3f(instance.axes[0].xyz, instance.axes[1].xyz, instance.axes[2].xyz);
}

fn placed(instance: Instance, position: vec3f) -> vec3f {
    let greater_m = vec3f(instance.axes[0].w, instance.axes[1].w, instance.axes[2].w) - face.origin_m;
    // The bound keeps compilers from regrouping the sum, which would lose the remainders.
    return max(greater_m, vec3f(-1e30)) + (instance.remainder_m - face.remainder_m) + axes_of(instance) * position;
}

fn unit_or(vector: vec3f, fallback: vec3f) -> vec3f {
    let squared = dot(vector, vector);
    return select(fallback, vector * inverseSqrt(max(squared, 1e-30)), squared > 1e-30);
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let instance = instances[in.instance];
    let offset = placed(instance, in.position);
    let scaled = axes_of(instance);
    let largest = max(max(abs(scaled[0]), abs(scaled[1])), abs(scaled[2]));
    let axes = scaled * (1.0 / max(max(largest.x, largest.y), max(largest.z, 1e-30)));
    // Unlike the inverse, the cofactors exist for a mesh that is squashed flat.
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let hand = select(1.0, -1.0, dot(cofactors[0], axes[0]) < 0.0);
    let tint = vec3f((vec3u(instance.tint) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 256.0;

    var out: Varyings;
    out.clip = face.clip_from_offset * vec4f(offset, 1.0);
    out.offset = offset;
    out.normal = unit_or(hand * (cofactors * in.normal.xyz), vec3f(0.0, 1.0, 0.0));
    out.tangent = vec4f(unit_or(axes * in.tangent.xyz, vec3f(0.0)), hand * in.tangent.w);
    out.uvs = in.uvs;
    out.color = in.color * vec4f(tint, 1.0);
    out.shift_m = placed(last_instances[in.instance], in.last_position) - offset;
    out.emission = in.emission * face.radiance_per_nit;
    return out;
}
