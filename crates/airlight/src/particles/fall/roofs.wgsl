// Follows a drop back toward the sky through the shelter volumes. How open a place is would not do: a narrow street
// sees less sky than the floor of a bus shelter.

// The corners of a cell that are at its top.
const UPPER_CORNERS = 0xccu;

fn open_edges_of(level: u32, cell: vec3u, first: vec4f) -> vec3u {
    let second = textureLoad(field, shelter_texel(level, PLANE_TILE + 1u, cell), 0);
    let third = textureLoad(field, shelter_texel(level, PLANE_TILE + 2u, cell), 0);
    return vec3u(vec3f(first.a, second.a, third.a));
}

// A node that is on the same side of all walls as a place.
fn node_beside(level: u32, place: vec3f) -> vec3f {
    let cell = vec3u(place);
    let first = textureLoad(field, shelter_texel(level, PLANE_TILE, cell), 0);
    if first.a < 0.0 {
        return round(place);
    }
    let corners = corners_in_sight(level, cell, first, fract(place), 0xffu);
    return vec3f(cell + cell_corner(firstTrailingBit(any_or(corners & UPPER_CORNERS, corners))));
}

fn corner_bit(corner: vec3f) -> u32 {
    return 1u << u32(dot(corner, vec3f(1.0, 2.0, 4.0)));
}

// The nodes are neighbours.
fn is_parted(level: u32, node: vec3f, next: vec3f) -> bool {
    let cell = min(node, next);
    let first = textureLoad(field, shelter_texel(level, PLANE_TILE, vec3u(cell)), 0);
    if first.a < 0.0 {
        return false;
    }
    return (corners_joined(corner_bit(node - cell), open_edges_of(level, vec3u(cell), first)) & corner_bit(next - cell)) == 0u;
}

fn is_in_lattice(place: vec3f) -> bool {
    return all(place >= vec3f(0.0)) && all(place <= vec3f(SHELTER_NODES - 2u));
}

fn is_under_roof(offset_m: vec3f, skyward: vec3f) -> bool {
    if !is_sheltered() {
        return false;
    }
    let way = along_lattice(skyward);
    let stride = way / max(max(abs(way.x), abs(way.y)), max(abs(way.z), 1e-9));
    var point_m = along_lattice(offset_m);
    for (var level = 0u; level < SHELTER_LEVELS; level++) {
        let lattice = frame.shelter.levels[level];
        let place = lattice.xyz + point_m * lattice.w;
        if !is_in_lattice(place) {
            continue;
        }
        let start = node_beside(level, place);
        var node = start;
        for (var step = 1u; step < SHELTER_WIDE; step++) {
            let next = start + round(stride * f32(step));
            if !is_in_lattice(next) {
                break;
            }
            if is_parted(level, node, next) {
                return true;
            }
            node = next;
        }
        point_m = (node - lattice.xyz) / lattice.w;
    }
    return false;
}
