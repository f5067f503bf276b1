// Looks at each cell of the lattices, and makes a sprite of those that hold a cloud's surface or part of a volume.
// Every property is continuous in the density and the distance, so sprites grow and fade but never appear.

// In cells. At this radius, blobs add up to an even medium along the lattice's axes: it puts the first zero of their
// Fourier transform at the lattice's frequency.
const BLOB_RADIUS = 1.112;
const PUFF_RADIUS = 0.85;
const PUFF_BUMP = 0.16;
// A puff is gone when its cell is this far outside the cloud.
const PUFF_OUTSIDE = 0.6;

fn lattice_of(brick: u32) -> Lattice {
    var low = 0u;
    var high = sprites.lattice_count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let reached = lattices[middle].first_brick <= brick;
        low = select(low, middle, reached);
        high = select(middle, high, reached);
    }
    return lattices[low];
}

// The offset from the eye of a point of a layer's lattice.
fn layer_offset(lattice: Lattice, place_m: vec3f) -> vec3f {
    let up = frame.eye.up;
    let ground_radius_m = max(frame.eye.radius_m - frame.eye.height_m, 1.0);
    var pole = vec3f(0.0);
    pole[lattice.pole] = 1.0;
    let rise = dot(pole, up);
    var ground_m = pole.zxy * place_m.x + pole.yzx * place_m.y;
    ground_m -= pole * (dot(ground_m, up) / rise);
    ground_m -= pole * (0.5 * dot(ground_m, ground_m) / (ground_radius_m * rise));
    let height_m = media.layers[lattice.source].base_m + place_m.z;
    return ground_m * (1.0 + height_m / ground_radius_m) + up * (height_m - frame.eye.height_m);
}

// A lattice's share of its medium at a distance.
fn level_share(lattice: Lattice, distance_m: f32) -> f32 {
    let level = clamp(log2(max(distance_m, 1e-20) / sprites.cells_away), lattice.finest, lattice.coarsest);
    let share = saturate((0.5 - abs(level - log2(lattice.cell_m))) / LEVEL_BLEND + 0.5);
    if lattice.kind != LAYER_PUFF {
        return share;
    }
    return share * saturate((FAR_FADE - distance_m / sprites.far_m) / (FAR_FADE - 1.0));
}

// Blobs have a weight of (1 - r²)², and one with no density near it is left out.
fn shape_blob(sprite: ptr<function, Sprite>, cell_m: f32, share: f32) {
    let body = bodies[(*sprite).source];
    let radius_m = BLOB_RADIUS * cell_m;
    let center = to_cube(body, vec4f((*sprite).center_m, 1.0));
    let reach = radius_m * vec3f(length(body.cube_x.xyz), length(body.cube_y.xyz), length(body.cube_z.xyz));
    let nearest = max(abs(center) - reach, vec3f(0.0));
    var found = select(0.0, 1.0, all(nearest < vec3f(1.0)) && (body.round == 0u || length(nearest) < 1.0));
    if body.grid_size.x > 0.0 && found > 0.0 {
        found = 0.0;
        for (var tap = 0; tap < 27; tap++) {
            let step = vec3f(vec3i(tap % 3, tap / 3 % 3, tap / 9) - 1);
            found += body_extinction(body, (*sprite).center_m + step * (0.4 * cell_m)) * cell_m * 1e3;
        }
    }
    (*sprite).radius_m = radius_m;
    (*sprite).opacity = saturate(found);
    (*sprite).extinction = share * 105.0 / (32.0 * PI * BLOB_RADIUS * BLOB_RADIUS * BLOB_RADIUS * peakedness(*sprite));
}

// A puff is sunk into its cloud until it just touches the surface, and shrunk if it then comes out at the back.
fn shape_puff(sprite: ptr<function, Sprite>, cell_m: f32, share: f32, chance: f32) {
    let place_m = (*sprite).center_m;
    let cloud = cloud_of(*sprite);
    let here = depth_in(cloud, place_m);
    var width_m = 0.0;
    var extinction = 0.0;
    var anchor = vec4f(0.0);
    if LAYERS != 0u && cloud.layered {
        let layer = media.layers[cloud.source];
        width_m = layer.thickness_m;
        extinction = layer.extinction;
        anchor = layer.billows;
    } else if BODIES != 0u {
        let body = bodies[cloud.source];
        width_m = inverseSqrt(dot(body.cube_x.xyz, body.cube_x.xyz) + dot(body.cube_y.xyz, body.cube_y.xyz) + dot(body.cube_z.xyz, body.cube_z.xyz)) * 2.0;
        extinction = body.extinction;
        anchor = body.billows;
    }
    extinction /= peakedness(*sprite);
    // Only from nearby, or in a thin medium, is anything seen of a cloud's inside.
    let thick = smoothstep(2.0, 6.0, extinction * width_m);
    let buried = saturate(2.0 * min(here.depth_m, here.above_base_m) / cell_m - 2.4) * saturate(length(place_m) / cell_m - 3.0) * thick;
    if here.depth_m < -PUFF_OUTSIDE * cell_m || here.above_base_m < -0.5 * cell_m || buried >= 1.0 {
        return;
    }
    var slope = vec3f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let step = vec3f(vec3u(corner, corner >> 1u, corner ^ (corner >> 1u)) & vec3u(1u)) - 0.5;
        slope -= step * depth_in(cloud, place_m + step * (0.7 * cell_m)).depth_m / (0.7 * cell_m);
    }
    let normal = slope / max(length(slope), 0.3);
    let grown = smoothstep(-PUFF_OUTSIDE * cell_m, 0.1 * cell_m, here.depth_m);
    var solid_m = PUFF_RADIUS * cell_m * mix(0.8, 1.1, chance) * grown;
    let center_m = place_m - normal * max(solid_m - here.depth_m / max(length(slope), 1.0), 0.0);
    let there = depth_in(cloud, center_m);
    solid_m = min(solid_m, max(there.depth_m, here.depth_m) * 1.5 + 0.15 * cell_m);

    (*sprite).center_m = center_m;
    (*sprite).bump_m = PUFF_BUMP * cell_m;
    (*sprite).radius_m = solid_m + BUMP_REACH * PUFF_BUMP * cell_m;
    (*sprite).normal = normal;
    (*sprite).above_base_m = there.above_base_m;
    (*sprite).softness = mix(0.6, 0.22, here.firmness * saturate(2.0 * solid_m / cell_m));
    // Whole multiples of an anchor drift and evolve with it.
    (*sprite).grain = anchor * max(round(1.0 / (3.2 * cell_m * anchor.w)), 1.0);
    // About three puffs overlap. A thick cloud's must hide what is buried behind them, yet stay soft.
    (*sprite).extinction = mix(extinction * 0.33 * share, clamp(0.5 * extinction, 0.9 / cell_m, 1.8 / cell_m), thick);
    (*sprite).opacity = mix(1.0, share * (2.0 - share), thick) * (1.0 - buried) * smoothstep(0.0, 0.6 * cell_m, solid_m) * saturate(1.0 + 2.0 * here.above_base_m / cell_m);
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let lattice = lattice_of(group.y * BRICKS_ACROSS + group.x);
    let brick = group.y * BRICKS_ACROSS + group.x - lattice.first_brick;
    if brick >= lattice.brick_count {
        return;
    }
    let row = brick / lattice.bricks.x;
    let cell = 4u * vec3u(brick % lattice.bricks.x, row % lattice.bricks.y, row / lattice.bricks.y) + local;
    let chance = random3(cell + vec3u(lattice.first_column, lattice.first_slice));
    let blob = BODIES != 0u && lattice.kind == VOLUME_BLOB;
    var sprite = Sprite();
    sprite.kind = lattice.kind;
    sprite.source = lattice.source;
    sprite.center_m = lattice.corner_m + (vec3f(cell) + (chance - 0.5) * select(0.5, 0.0, blob)) * lattice.cell_m;
    if LAYERS != 0u && lattice.kind == LAYER_PUFF {
        sprite.center_m = layer_offset(lattice, sprite.center_m);
    }
    let share = level_share(lattice, length(sprite.center_m));
    if share <= 0.0 || !is_in_view(sprite.center_m, 2.5 * lattice.cell_m) {
        return;
    }
    if blob {
        shape_blob(&sprite, lattice.cell_m, share);
    } else {
        shape_puff(&sprite, lattice.cell_m, share, fract(chance.x * 97.0));
    }
    if !(sprite.opacity > 0.004 && sprite.radius_m > 0.0 && is_in_view(sprite.center_m, sprite.radius_m)) {
        return;
    }
    let index = atomicAdd(&buckets.total, 1u);
    if index < MAX_SPRITES {
        sprite.distance_m = length(sprite.center_m) - 0.5 * sprite.radius_m;
        let bucket = bucket_of(sprite.distance_m);
        atomicAdd(&buckets.counts[bucket], 1u);
        sprite.next = atomicExchange(&buckets.heads[bucket], index + 1u);
        spawned[index] = sprite;
    }
}
