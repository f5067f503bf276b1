// Fills the bins. A workgroup takes one bin of one kind.

const LANES = 64u;
// A tile takes in this many more rays on each side, for jitter and for the rays that stand in for a volume's rim.
const TILE_MARGIN = 2.0;

var<workgroup> words: array<atomic<u32>, SUMMARY_WORDS + BIN_WORDS>;

// The rays through a tile's corners, in turn, and last that through its middle.
struct Beam {
    origins: array<vec3f, 5>,
    directions: array<vec3f, 5>,
    // Of a cone that holds it: the radius at the origin, and the cosine and sine of the half angle.
    radius_m: f32,
    opening: vec2f,
    flat_sided: bool,
}

fn corner_share(corner: u32) -> vec2f {
    return select(vec2f(vec2u(corner + 1u, corner) / 2u % 2u), vec2f(0.5), corner == 4u);
}

fn beam_of(kind: u32, bin: u32) -> Beam {
    var beam = Beam();
    let across = u32(frame.local.rays.x) / TILE_RAYS;
    for (var corner = 0u; corner < 5u; corner++) {
        if kind == SHADOW_BINS {
            let x = frame.local.shadow_x;
            let y = frame.local.shadow_y;
            let place = (vec2f(vec2u(bin % SHADOW_TILES, bin / SHADOW_TILES)) + 1.02 * corner_share(corner) - 0.01) / f32(SHADOW_TILES);
            beam.origins[corner] = x.xyz * ((place.x - x.w) / dot(x.xyz, x.xyz)) + y.xyz * ((place.y - y.w) / dot(y.xyz, y.xyz));
            beam.directions[corner] = frame.lights[frame.shadows.key].direction;
        } else {
            let ray = vec2f(vec2u(bin % across, bin / across) * TILE_RAYS) - TILE_MARGIN + corner_share(corner) * (f32(TILE_RAYS) + 2.0 * TILE_MARGIN);
            let sight = steady_sight(ray / (frame.local.rays - 1.0));
            beam.origins[corner] = sight.origin;
            beam.directions[corner] = sight.direction;
        }
    }
    var chord = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        beam.radius_m = max(beam.radius_m, distance(beam.origins[corner], beam.origins[4]));
        chord = max(chord, distance(beam.directions[corner], beam.directions[4]));
    }
    beam.flat_sided = kind == SHADOW_BINS || frame.eye.projection <= ORTHOGRAPHIC;
    // A panorama's tiles bulge past their corners.
    let angle = min(2.0 * asin(min(0.5 * chord, 1.0)) * select(1.3, 1.0, beam.flat_sided), PI);
    beam.opening = select(vec2f(cos(angle), sin(angle)), vec2f(1.0, angle), angle < 0.01);
    return beam;
}

fn beam_meets_sphere(beam: Beam, center_m: vec3f, radius_m: f32) -> bool {
    let apart = center_m - beam.origins[4];
    let along = dot(apart, beam.directions[4]);
    let aside = length(apart - beam.directions[4] * along);
    let behind = beam.radius_m == 0.0 && along * beam.opening.x + aside * beam.opening.y < 0.0;
    return select(aside * beam.opening.x - along * beam.opening.y, length(apart), behind) <= radius_m + beam.radius_m;
}

// Whether no side of the beam has all of a volume outside it. The sides are taken into the volume's cube.
fn beam_meets_volume(beam: Beam, index: u32) -> bool {
    let to_own = mat3x4f(locals.volumes[index].cube_x, locals.volumes[index].cube_y, locals.volumes[index].cube_z);
    var meets = true;
    for (var corner = 0u; corner < 4u; corner++) {
        let next = (corner + 1u) % 4u;
        let along_side = beam.origins[next] - beam.origins[corner] + (beam.directions[next] - beam.directions[corner]);
        let to_middle = beam.origins[4] - beam.origins[corner] + (beam.directions[4] - beam.directions[corner]);
        var inward = cross(normalize(vec4f(beam.directions[corner], 0.0) * to_own), normalize(vec4f(along_side, 0.0) * to_own));
        inward *= sign(dot(inward, vec4f(to_middle, 0.0) * to_own));
        let reach = select(dot(abs(inward), vec3f(1.0)), length(inward), locals.volumes[index].round != 0u);
        meets &= dot(inward, vec4f(beam.origins[corner], 1.0) * to_own) <= 1.001 * reach + 1e-6;
    }
    return meets;
}

fn belongs(kind: u32, bin: u32, beam: Beam, index: u32) -> bool {
    let of_lamps = kind == LAMP_BINS || kind == HALO_BINS;
    var sphere: vec4f;
    if of_lamps {
        let lamp = &locals.lamps[index];
        sphere = vec4f((*lamp).offset_m, select((*lamp).range_m, (*lamp).halo_m, kind == HALO_BINS));
    } else {
        sphere = vec4f(locals.volumes[index].center_m, locals.volumes[index].radius_m);
    }
    if kind != SHADOW_BINS && bin >= FIRST_SLICE_BIN {
        let middle_m = select(length(sphere.xyz), dot(sphere.xyz - frame.eye.centre, normalize(frame.eye.ray)), frame.eye.projection == ORTHOGRAPHIC);
        let slice = f32(bin - FIRST_SLICE_BIN);
        let reach_m = 1.001 * sphere.w + 2.0 * (frame.local.cell.x + frame.local.cell.y * middle_m);
        return bin == WHOLE_BIN || (middle_m + reach_m >= local_bound_m(slice - 1.0) && middle_m - reach_m <= local_bound_m(slice));
    }
    if (kind == SHADOW_BINS && locals.volumes[index].cached > 0.0) || !beam_meets_sphere(beam, sphere.xyz, sphere.w) {
        return false;
    }
    return of_lamps || !beam.flat_sided || beam_meets_volume(beam, index);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let bin = group.x;
    let kind = group.y;
    let tiles = vec2u(frame.local.rays) / TILE_RAYS;
    let count = select(frame.local.volume_count, frame.local.lamp_count, kind == LAMP_BINS || kind == HALO_BINS);
    if count == 0u || (kind != SHADOW_BINS && bin >= tiles.x * tiles.y && bin < FIRST_SLICE_BIN) {
        return;
    }
    let used = SUMMARY_WORDS + frame.local.bin_words;
    for (var word = lane; word < used; word += LANES) {
        atomicStore(&words[word], 0u);
    }
    workgroupBarrier();
    if lane < count {
        let beam = beam_of(kind, bin);
        for (var index = lane; index < count; index += LANES) {
            if belongs(kind, bin, beam, index) {
                atomicOr(&words[SUMMARY_WORDS + index / 32u], 1u << (index % 32u));
                atomicOr(&words[index / 1024u], 1u << (index / 32u % 32u));
            }
        }
    }
    workgroupBarrier();
    for (var word = lane; word < used; word += LANES) {
        locals.bins[bin_start(kind, bin) + word] = atomicLoad(&words[word]);
    }
}
