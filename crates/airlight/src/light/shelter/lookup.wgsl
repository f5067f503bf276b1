// Reads the shelter volumes.

// How far from the focus each volume is used, in its own voxels. The rest is room for snapping and for the lift.
const SHELTER_REACH = 0.5 * vec3f(SHELTER_NODES - 1u - SHELTER_GROWTH) - 1.0;
// Surfaces are looked up this many voxels along their normal.
const SHELTER_LIFT = 0.5;
// And this many toward the camera, so that rounding does not put the foot of a wall inside it.
const SHELTER_RETREAT = 0.05;
// Rooms are told apart this much nearer the surface, or the floor of a narrow gap would count as inside its ceiling.
const SHELTER_DROP = 0.35;
// Digital lines stray by up to a voxel, so a few that graze an open slope run into it. This gives them back.
const SHELTER_GAIN = 1.06;

struct Openness {
    sideways: vec4f,
    upright: vec4f,
}

fn is_sheltered() -> bool {
    return frame.shelter.levels[0].w > 0.0;
}

fn along_lattice(vector: vec3f) -> vec3f {
    return vector * mat3x3f(frame.shelter.axes[0].xyz, frame.shelter.axes[1].xyz, frame.shelter.axes[2].xyz);
}

// The corners of a parted cell that are in the same room as a place in it. Some of `likely` must be.
fn corners_in_sight(level: u32, cell: vec3u, first: vec4f, place: vec3f, likely: u32) -> u32 {
    let second = textureLoad(field, shelter_texel(level, PLANE_TILE + 1u, cell), 0);
    let third = textureLoad(field, shelter_texel(level, PLANE_TILE + 2u, cell), 0);
    let open = vec3u(vec3f(first.a, second.a, third.a));
    let sides = vec3u(same_side(first.xyz, place), same_side(second.xyz, place), same_side(third.xyz, place));
    let unparted = sides.x & sides.y & sides.z;
    // Planes reach beyond their triangles, so that of a roof can part a place outdoors from every likely corner. Then
    // the others are asked, and failing those, all that just one plane parts from it.
    let nearly = (sides.x & sides.y) | (sides.y & sides.z) | (sides.z & sides.x);
    let seeds = any_or(unparted & likely, any_or(corners_joined(unparted, open) & likely, any_or(nearly & likely, likely)));
    return corners_joined(seeds, open);
}

fn any_or(corners: u32, otherwise: u32) -> u32 {
    return select(otherwise, corners, corners != 0u);
}

// The corners that are on the same side of a plane as a place.
fn same_side(plane: vec3f, place: vec3f) -> u32 {
    return corners_beyond(plane, 1.0) ^ select(0xffu, 0u, dot(plane, place - 0.5) > 1.0);
}

// A place to look up, along the lattice's axes. In the air it has no normal and no lift.
struct Spot {
    point_m: vec3f,
    normal: vec3f,
    // In voxels.
    lift: vec3f,
}

// Interpolates between nodes, but never through a wall, and hardly from behind the surface. The first part
// comes from `tile`, and is left out if that is UPRIGHT_TILE.
fn level_openness(level: u32, spot: Spot, tile: u32) -> Openness {
    if level >= SHELTER_LEVELS {
        return Openness(vec4f(1.0), vec4f(1.0));
    }
    let lattice = frame.shelter.levels[level];
    let place = clamp(lattice.xyz + spot.point_m * lattice.w + spot.lift, vec3f(0.0), vec3f(SHELTER_NODES) - 1.001);
    let cell = vec3u(place);
    let within = place - floor(place);
    let first = textureLoad(field, shelter_texel(level, PLANE_TILE, cell), 0);
    var sum = Openness();
    let first_height = dot(spot.lift - within, spot.normal);
    if first.a < 0.0 && first_height + dot(min(spot.normal, vec3f(0.0)), vec3f(1.0)) >= 0.0 {
        if tile != UPRIGHT_TILE {
            sum.sideways = textureSampleLevel(field, clamped, (vec3f(shelter_texel(level, tile, cell)) + within.xzy + 0.5) / FIELD_SIZE, 0.0);
        }
        sum.upright = textureSampleLevel(field, clamped, (vec3f(shelter_texel(level, UPRIGHT_TILE, cell)) + within.xzy + 0.5) / FIELD_SIZE, 0.0);
        return sum;
    }
    var total = 0.0;
    var corners = 0xffu;
    if first.a >= 0.0 {
        let before_surface = corners_beyond(spot.normal, dot(within - spot.lift - 0.5, spot.normal) - 1e-3);
        corners = corners_in_sight(level, cell, first, within - SHELTER_DROP * spot.normal, before_surface);
    }
    for (var left = corners; left != 0u; left &= left - 1u) {
        let corner = cell_corner(firstTrailingBit(left));
        let shares = mix(1.0 - within, within, vec3f(corner)) + 1e-3;
        let weight = shares.x * shares.y * shares.z * clamp(1.0 + 8.0 * (first_height + dot(vec3f(corner), spot.normal)), 0.01, 1.0);
        if tile != UPRIGHT_TILE {
            sum.sideways += weight * textureLoad(field, shelter_texel(level, tile, cell + corner), 0);
        }
        sum.upright += weight * textureLoad(field, shelter_texel(level, UPRIGHT_TILE, cell + corner), 0);
        total += weight;
    }
    return Openness(sum.sideways / total, sum.upright / total);
}

// Volumes give way to each other by distance from the focus, so nothing pops when one of them moves on.
fn openness_at(spot: Spot, tile: u32) -> Openness {
    let focus_m = vec3f(frame.shelter.axes[0].w, frame.shelter.axes[1].w, frame.shelter.axes[2].w);
    let away = abs(spot.point_m - focus_m) * frame.shelter.levels[0].w / SHELTER_REACH;
    let scale = clamp(log2(max(max(away.x, away.y), max(away.z, 0.1))) / log2(f32(SHELTER_GROWTH)) + 1.0, 0.0, f32(SHELTER_LEVELS));
    let fade = smoothstep(0.65, 1.0, fract(scale));
    var sum = Openness();
    for (var next = 0u; next <= u32(fade > 0.0); next++) {
        let found = level_openness(u32(scale) + next, spot, tile);
        let weight = SHELTER_GAIN * select(1.0 - fade, fade, next == 1u);
        sum = Openness(sum.sideways + weight * found.sideways, sum.upright + weight * found.upright);
    }
    return sum;
}

// The even part of each pair of lobes goes with the normal's square and the odd part with the normal itself. That is
// exact along the axes, and above a plane of any tilt.
fn open_about(open: Openness, normal: vec3f) -> f32 {
    let forward = vec3f(open.sideways.x, open.upright.x, open.sideways.z);
    let backward = vec3f(open.sideways.y, open.upright.y, open.sideways.w);
    return saturate(0.5 * (dot(forward + backward, normal * normal) + dot(forward - backward, normal)));
}

fn surface_spot(offset_m: vec3f, world_normal: vec3f) -> Spot {
    let normal = along_lattice(world_normal);
    let seen = select(offset_m / max(length(offset_m), 1e-9), frame.eye.forward, frame.eye.projection == ORTHOGRAPHIC);
    return Spot(along_lattice(offset_m), normal, SHELTER_LIFT * normal - SHELTER_RETREAT * along_lattice(seen));
}

// For a surface: the share of snow and rain that reaches it, and how far it is in the open air.
fn weather_openness(offset_m: vec3f, world_normal: vec3f) -> vec2f {
    if !is_sheltered() {
        return vec2f(1.0);
    }
    var spot = surface_spot(offset_m, world_normal);
    let retreat = (spot.lift - SHELTER_LIFT * spot.normal) * (1.3 / SHELTER_RETREAT);
    var open = vec2f(0.0);
    var shut = 1.0;
    // A gap that is finer than a voxel counts as shut. Then the air before it is asked, which the camera sees through.
    for (var attempt = 0; attempt < 3 && shut > 0.0; attempt++) {
        let found = openness_at(spot, FALL_TILE);
        open = max(open, shut * vec2f(found.sideways.x, found.upright.z));
        shut *= 1.0 - smoothstep(0.05, 0.25, found.upright.z);
        spot.lift += retreat;
    }
    // Smoothing has spread the edge of a roof's shadow over three voxels.
    return smoothstep(vec2f(0.05, 0.0), vec2f(0.8, 0.35), open);
}

// For a surface: its ambient occlusion, and the share of the light from sky and ground that reaches it.
fn surface_openness(offset_m: vec3f, world_normal: vec3f) -> vec2f {
    if !is_sheltered() {
        return vec2f(1.0);
    }
    let spot = surface_spot(offset_m, world_normal);
    let normal = spot.normal;
    let open = openness_at(spot, SIDEWAYS_TILE);
    let direct = open_about(open, normal);
    // What blocks the view down is ground, and that is as bright as the most open side lets it be.
    let lean = open.sideways.xz - open.sideways.yw;
    let ground = saturate(0.5 * dot(open.sideways, vec4f(1.0)) + length(lean)) * saturate(1.0 - open.upright.y);
    return vec2f(direct, saturate(direct + ground * (0.5 - 0.5 * normal.y)));
}

// For air and fog: the shares of diffuse and of direct light that reach them.
fn air_openness(offset_m: vec3f) -> vec2f {
    return saturate(openness_at(Spot(along_lattice(offset_m), vec3f(0.0), vec3f(0.0)), UPRIGHT_TILE).upright.zw);
}
