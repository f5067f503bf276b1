// Fills the near grid. A workgroup takes a square of rays, and each thread a few slices of one of them.
//
// The light that each stretch would get in the open, or under clouds, changes slowly from ray to ray, so it is worked
// out at the square's corners alone. Only the host's shadows are looked up on every ray.

const RAYS = NEAR_SIDE * NEAR_SIDE;
const RUNS = 16u;
const RUN_SLICES = NEAR_SLICES / RUNS;

// At each corner, up to each slice: diffuse light with the green transmittance, and direct light without the fog's phase
// function. They then become each stretch's own. Last, each ray's and run's light with and without the host's geometry.
var<workgroup> lights: array<array<vec4f, 4>, NEAR_SLICES>;
var<workgroup> directs: array<array<vec4f, 4>, NEAR_SLICES>;
var<workgroup> run_sums: array<array<array<f32, RAYS>, RUNS>, 6>;

fn fog_phase(sight: Sight) -> f32 {
    return henyey_greenstein(frame.medium.fog_g * f32(frame.medium.foggy), dot(sight.direction, frame.lights[frame.shadows.key].direction));
}

// One stretch's diffuse and direct light at a corner, from the sums up to its ends.
fn open_stretch(sight: Sight, slice: u32, corner: u32) -> mat2x4f {
    var before = mat2x4f(vec4f(0.0, 0.0, 0.0, 1.0), vec4f(0.0));
    if slice > 0u {
        before = mat2x4f(lights[slice - 1u][corner], directs[slice - 1u][corner]);
    }
    var shading = Shading(1.0, 1.0, vec3f(0.0));
    if CLOUDY != 0u {
        let middle_m = sight.origin + sight.direction * (0.5 * (near_bound_m(f32(slice)) + near_bound_m(f32(slice + 1u))));
        shading = overcast_shading(middle_m);
        shading.direct = cloud_transmittance(middle_m, site_at(middle_m).height_m);
    }
    let gained = lights[slice][corner] - before[0];
    let diffuse = max(gained.rgb, vec3f(0.0)) * shading.diffuse + max(-gained.a, 0.0) * shading.glow;
    return mat2x4f(vec4f(diffuse, 0.0), max(directs[slice][corner] - before[1], vec4f(0.0)) * shading.direct);
}

// A stretch's light with the host's geometry and without it, and the share of diffuse light that is left.
struct Stretch {
    kept: vec3f,
    whole: vec3f,
    left: f32,
}

fn stretch_at(bundle: Bundle, slice: u32, weights: vec4f, phase: f32) -> Stretch {
    let span = vec2f(near_bound_m(f32(slice)), near_bound_m(f32(slice + 1u)));
    let middle_m = bundle.origin_m + bundle.direction * (0.5 * (span.x + span.y));
    // Of diffuse and of direct light.
    var left = vec2f(1.0, mapped_light(bundle, slice, span));
    if SHELTERED != 0u {
        left *= air_openness(middle_m);
    }
    let direct = (mat4x4f(directs[slice][0], directs[slice][1], directs[slice][2], directs[slice][3]) * weights).rgb * phase;
    let diffuse = (mat4x4f(lights[slice][0], lights[slice][1], lights[slice][2], lights[slice][3]) * weights).rgb;
    return Stretch(direct * left.y + diffuse * left.x, direct + diffuse, left.x);
}

fn store_share(texel: vec3u, sum: Stretch, earlier: Stretch) {
    let whole = earlier.whole + sum.whole;
    let share = select(vec3f(sum.left), (earlier.kept + sum.kept) / whole, whole > vec3f(1e-30));
    textureStore(view_shade_out, texel + vec3u(SHADE_WIDTH, 0u, 0u), vec4f(share, 0.0));
}

@compute @workgroup_size(NEAR_SIDE, NEAR_SIDE, RUNS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u, @builtin(local_invocation_index) lane: u32) {
    let last = frame.near.rays - 1.0;
    let corner = vec2u(lane & 1u, (lane >> 1u) & 1u);
    let corner_sight = steady_sight(vec2f(id.xy - local.xy + corner * NEAR_SIDE) / last);
    let air = carry(corner_sight, near_bound_m(f32(lane / 4u + 1u)), TO_SURFACE);
    lights[lane / 4u][lane % 4u] = vec4f(air.light - air.direct, air.transmittance.g);
    directs[lane / 4u][lane % 4u] = vec4f(air.direct / fog_phase(corner_sight), 0.0);
    workgroupBarrier();
    let open = open_stretch(corner_sight, lane / 4u, lane % 4u);
    workgroupBarrier();
    lights[lane / 4u][lane % 4u] = open[0];
    directs[lane / 4u][lane % 4u] = open[1];
    workgroupBarrier();

    let sight = steady_sight(vec2f(id.xy) / last);
    let bundle = bundle_of(sight, id.xy, last);
    let along = vec2f(local.xy) / f32(NEAR_SIDE);
    let weights = vec4f(1.0 - along.x, along.x, 1.0 - along.x, along.x) * vec4f(vec2f(1.0 - along.y), vec2f(along.y));
    let phase = fog_phase(sight);
    let first = local.z * RUN_SLICES;
    // The run's sums up to each of its slices. They are shifted, since an index would push them out of registers.
    var sums = array(Stretch(), Stretch(), Stretch(), Stretch());
    for (var slice = first; slice < first + RUN_SLICES; slice++) {
        let own = stretch_at(bundle, slice, weights, phase);
        sums = array(sums[1], sums[2], sums[3], Stretch(sums[3].kept + own.kept, sums[3].whole + own.whole, own.left));
    }
    let ray = lane % RAYS;
    run_sums[0][local.z][ray] = sums[3].kept.r;
    run_sums[1][local.z][ray] = sums[3].kept.g;
    run_sums[2][local.z][ray] = sums[3].kept.b;
    run_sums[3][local.z][ray] = sums[3].whole.r;
    run_sums[4][local.z][ray] = sums[3].whole.g;
    run_sums[5][local.z][ray] = sums[3].whole.b;
    workgroupBarrier();
    var earlier = Stretch();
    for (var run = 0u; run < local.z; run++) {
        earlier.kept += vec3f(run_sums[0][run][ray], run_sums[1][run][ray], run_sums[2][run][ray]);
        earlier.whole += vec3f(run_sums[3][run][ray], run_sums[4][run][ray], run_sums[5][run][ray]);
    }
    store_share(vec3u(id.xy, first), sums[0], earlier);
    store_share(vec3u(id.xy, first + 1u), sums[1], earlier);
    store_share(vec3u(id.xy, first + 2u), sums[2], earlier);
    store_share(vec3u(id.xy, first + 3u), sums[3], earlier);
}
