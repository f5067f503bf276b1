// Fills the bins. A workgroup takes one bin of one kind.

const LANES = 64u;
// A tile takes in this many more rays on each side, for the rays that stand in for a volume's rim.
const TILE_MARGIN = 1.5;

var<workgroup> words: array<atomic<u32>, SUMMARY_WORDS + BIN_WORDS>;

// The rays through a tile: `origin_m + x across + y down` if they are parallel, and otherwise the same of `way`, for x
// and y from -1 to 1.
struct Beam {
    origin_m: vec3f,
    way: vec3f,
    across: vec3f,
    down: vec3f,
    parallel: bool,
}

fn shadow_beam(bin: u32) -> Beam {
    let x = frame.local.shadow_x;
    let y = frame.local.shadow_y;
    let place = (vec2f(vec2u(bin % SHADOW_TILES, bin / SHADOW_TILES)) + 0.5) / f32(SHADOW_TILES);
    let axes_m = mat2x3f(x.xyz / dot(x.xyz, x.xyz), y.xyz / dot(y.xyz, y.xyz));
    let half = 0.51 / f32(SHADOW_TILES);
    return Beam(axes_m * (place - vec2f(x.w, y.w)), frame.lights[frame.shadows.key].direction, axes_m[0] * half, axes_m[1] * half, true);
}

fn screen_beam(bin: u32, margin: f32) -> Beam {
    let tiles = u32(frame.local.rays.x) / TILE_RAYS;
    let sight = steady_sight((vec2f(vec2u(bin % tiles, bin / tiles)) + 0.5) * f32(TILE_RAYS) / (frame.local.rays - 1.0));
    let half = (f32(TILE_RAYS) + 2.0 * margin) / (frame.local.rays - 1.0);
    if frame.eye.projection > ORTHOGRAPHIC {
        // A panorama's tile lies within this angle of its middle.
        let axes = basis_around(sight.direction) * tan(min(length(half * vec2f(PI, 0.5 * PI)), 1.57));
        return Beam(sight.origin, sight.direction, axes[0], axes[1], false);
    }
    return Beam(sight.origin, sight.direction * sight.stretch, frame.eye.across * half.x, frame.eye.upward * half.y, sight.parallel);
}

// The unit normal of the side that `outward` leads to, with its offset. It faces out.
fn beam_side(beam: Beam, outward: vec3f, along: vec3f) -> vec4f {
    var normal = normalize(cross(beam.way + outward * f32(!beam.parallel), along));
    normal *= sign(dot(normal, outward));
    return vec4f(normal, -dot(normal, beam.origin_m + outward * f32(beam.parallel)));
}

// An item's centre and the half edges of its cube.
fn is_within(sides: mat4x4f, center_m: vec3f, half_edges_m: mat3x3f, is_round: bool) -> bool {
    let x = vec4f(half_edges_m[0], 0.0) * sides;
    let y = vec4f(half_edges_m[1], 0.0) * sides;
    let z = vec4f(half_edges_m[2], 0.0) * sides;
    let reach_m = select(abs(x) + abs(y) + abs(z), sqrt(x * x + y * y + z * z), is_round);
    return all(vec4f(center_m, 1.0) * sides <= 1.001 * reach_m);
}

fn half_edges_of(index: u32) -> mat3x3f {
    let x = locals.volumes[index].cube_x.xyz;
    let y = locals.volumes[index].cube_y.xyz;
    let z = locals.volumes[index].cube_z.xyz;
    return mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * (1.0 / dot(x, cross(y, z)));
}

fn belongs(kind: u32, bin: u32, sides: mat4x4f, index: u32) -> bool {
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
        if kind == HALO_BINS {
            return bin == WHOLE_BIN || middle_m - 1.001 * locals.lamps[index].range_m <= local_bound_m(slice);
        }
        let reach_m = 1.001 * sphere.w + 2.0 * (frame.local.cell.x + frame.local.cell.y * middle_m);
        return bin == WHOLE_BIN || (middle_m + reach_m >= local_bound_m(slice - 1.0) && middle_m - reach_m <= local_bound_m(slice));
    }
    let in_sphere = all(vec4f(sphere.xyz, 1.0) * sides <= vec4f(1.001 * sphere.w));
    if of_lamps || !in_sphere {
        return in_sphere;
    }
    let is_cached = kind == SHADOW_BINS && locals.volumes[index].cached > 0.0;
    return !is_cached && is_within(sides, sphere.xyz, half_edges_of(index), locals.volumes[index].round != 0u);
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
        var beam: Beam;
        if kind == SHADOW_BINS {
            beam = shadow_beam(bin);
        } else {
            beam = screen_beam(bin, select(TILE_MARGIN, 0.0, kind == HALO_BINS));
        }
        let sides = mat4x4f(beam_side(beam, beam.across, beam.down), beam_side(beam, -beam.across, beam.down), beam_side(beam, beam.down, beam.across), beam_side(beam, -beam.down, beam.across));
        for (var index = lane; index < count; index += LANES) {
            if belongs(kind, bin, sides, index) {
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
