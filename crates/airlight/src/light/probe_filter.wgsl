// Blurs the sharp map with GGX lobes, taking view and normal to lie along the reflection (Karis 2013).

const LANES = 16u;
const SAMPLES = 128u;
const GOLDEN_ANGLE = 2.39996323;

var<workgroup> sums: array<array<vec4f, LANES>, 4>;

@compute @workgroup_size(4, 1, LANES)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let level = group.z + 1u;
    let roughness = f32(level) / f32(ROUGH_LEVELS);
    let alpha_squared = roughness * roughness * roughness * roughness;
    let axes = basis_around(probe_direction(id.xy, ROUGH_HEIGHT));
    var sum = vec4f(0.0);
    for (var index = local.z; index < SAMPLES; index += LANES) {
        // Only this share of the lobe reflects above the surface.
        let share = (f32(index) + 0.5) / (f32(SAMPLES) * (1.0 + alpha_squared));
        let cosine = 2.0 * (1.0 - share) / (1.0 + (alpha_squared - 1.0) * share) - 1.0;
        let turn = GOLDEN_ANGLE * f32(index);
        let direction = axes * vec3f(vec2f(cos(turn), sin(turn)) * complement(cosine), cosine);
        let place = probe_texel(direction, SHARP_HEIGHT) / vec2f(vec2u(2u * SHARP_HEIGHT, SHARP_HEIGHT));
        sum += textureSampleLevel(sharp_sky, clamped, place, 0.0) * cosine;
    }
    sums[local.x][local.z] = sum;
    workgroupBarrier();
    if local.z == 0u {
        for (var lane = 1u; lane < LANES; lane++) {
            sum += sums[local.x][lane];
        }
        textureStore(probe_out, rough_corner(level) + id.xy, min(sum / sum.a, vec4f(HALF_MAX)));
    }
}
