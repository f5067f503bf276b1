// Fills the near grid. A workgroup takes four rays; each thread takes the stretch that ends at its slice.

const RAYS = 4u;
// Sums along a ray are taken within blocks of this many slices, and then over the blocks.
const BLOCK = 8u;

// Light, direct light and transmittance up to each slice. Then the first two become each stretch's light with and
// without the host's geometry.
var<workgroup> carried: array<array<array<vec3f, RAYS>, NEAR_SLICES>, 3>;

@compute @workgroup_size(2, 2, NEAR_SLICES)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let slice = local.z;
    let ray = local.y * 2u + local.x;
    let sight = steady_sight(vec2f(id.xy) / (frame.near.rays - 1.0));
    let air = carry(sight, near_bound_m(f32(slice + 1u)), TO_SURFACE);
    carried[0][slice][ray] = air.light;
    carried[1][slice][ray] = air.direct;
    carried[2][slice][ray] = air.transmittance;

    let middle_m = sight.origin + sight.direction * near_bound_m(f32(slice) + 0.5);
    var shading = Shading(1.0, 1.0, vec3f(0.0));
    if CLOUDY != 0u {
        shading = overcast_shading(middle_m);
        shading.direct = cloud_transmittance(middle_m, site_at(middle_m).height_m);
    }
    // Of diffuse and of direct light.
    var left = vec2f(1.0, mapped_light(vec2f(id.xy), slice));
    if SHELTERED != 0u {
        left *= air_openness(middle_m);
    }
    workgroupBarrier();
    var before = Carried(vec3f(0.0), vec3f(1.0), vec3f(0.0), 0.0);
    if slice > 0u {
        before = Carried(carried[0][slice - 1u][ray], carried[2][slice - 1u][ray], carried[1][slice - 1u][ray], 0.0);
    }
    let light = max(air.light - before.light, vec3f(0.0));
    let direct = clamp(air.direct - before.direct, vec3f(0.0), light);
    let opacity = max(before.transmittance - air.transmittance, vec3f(0.0));
    let sheltered = Shading(shading.direct * left.y, shading.diffuse * left.x, shading.glow * left.x);
    var kept = shaded_light(sheltered, light, direct, opacity);
    var whole = shaded_light(shading, light, direct, opacity);
    workgroupBarrier();
    carried[0][slice][ray] = kept;
    carried[1][slice][ray] = whole;
    workgroupBarrier();
    let block = slice / BLOCK;
    for (var earlier = block * BLOCK; earlier < slice; earlier++) {
        kept += carried[0][earlier][ray];
        whole += carried[1][earlier][ray];
    }
    if slice % BLOCK == BLOCK - 1u {
        carried[2][block][ray] = kept;
        carried[2][BLOCK + block][ray] = whole;
    }
    workgroupBarrier();
    for (var earlier = 0u; earlier < block; earlier++) {
        kept += carried[2][earlier][ray];
        whole += carried[2][BLOCK + earlier][ray];
    }
    let share = select(vec3f(left.x), kept / whole, whole > vec3f(1e-30));
    textureStore(view_shade_out, vec3u(id.x + SHADE_WIDTH, id.y, slice), vec4f(share, 0.0));
}
