// Fills `view_shade`. Each thread takes the stretch that ends at its slice.

const RAYS = vec2u(4u, 2u);

// Light, direct light and transmittance up to each slice; then the first becomes each stretch's shaded light.
var<workgroup> carried: array<array<array<vec3f, 8>, SHADE_SLICES>, 3>;

@compute @workgroup_size(RAYS.x, RAYS.y, SHADE_SLICES)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let slice = local.z;
    let ray = local.y * RAYS.x + local.x;
    let sight = steady_sight(vec2f(id.xy) / vec2f(vec2u(SHADE_WIDTH, SHADE_HEIGHT) - 1u));
    let span = shaded_span(sight);
    let last = slice + 1u == SHADE_SLICES;
    let from_m = shade_distance(span, max(slice, 1u) - 1u);
    let to_m = shade_distance(span, slice);
    let course = course_of(sight);
    let air = carry(sight, select(to_m, max(to_m, course.start_m + course.path.start_m + course.path.length_m), last), TO_SURFACE);
    carried[0][slice][ray] = air.light;
    carried[1][slice][ray] = air.direct;
    carried[2][slice][ray] = air.transmittance;

    var shading = overcast_shading(sight.origin + sight.direction * (0.5 * (from_m + to_m)));
    if SHAFT_STEPS > 0u && !last {
        shading.direct = 0.0;
        for (var index = 0u; index < SHAFT_STEPS; index++) {
            let offset_m = sight.origin + sight.direction * mix(from_m, to_m, (f32(index) + 0.5) / f32(max(SHAFT_STEPS, 1u)));
            shading.direct += cloud_transmittance(offset_m, site_at(offset_m).height_m) / f32(max(SHAFT_STEPS, 1u));
        }
    }
    workgroupBarrier();
    var stretch = air.light;
    if slice > 0u {
        let opacity = carried[2][slice - 1u][ray] - air.transmittance;
        stretch = shaded_light(shading, air.light - carried[0][slice - 1u][ray], air.direct - carried[1][slice - 1u][ray], opacity);
    }
    workgroupBarrier();
    carried[0][slice][ray] = stretch;
    carried[1][slice][ray] = air.light;
    workgroupBarrier();
    // No distance at all has no share of its own, and takes the first stretch's.
    let upto = max(slice, 1u);
    var sum = vec3f(0.0);
    for (var earlier = 0u; earlier <= upto; earlier++) {
        sum += carried[0][earlier][ray];
    }
    let whole = carried[1][upto][ray];
    textureStore(view_shade_out, vec3u(id.xy, slice), vec4f(select(vec3f(1.0), clamp(sum / whole, vec3f(0.0), vec3f(64.0)), whole > vec3f(1e-30)), 0.0));
}
