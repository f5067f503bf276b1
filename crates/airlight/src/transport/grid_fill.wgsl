// Fills the smooth grid. A workgroup takes four rays; each thread takes the step that ends at its slice.

const RAYS = 4u;
const AIR_SUBSTEPS = 2u;
const LAST_SLICE = f32(SLICES - 1u);
// After the four slabs of light.
const AIR_DEPTH = 4u;
const RAYLEIGH_DIRECT = 5u;

var<workgroup> sums: array<array<array<vec3f, RAYS>, SLICES>, 6>;

// A path, and how one light stands to it.
struct Lit {
    path: Path,
    light_rise: f32,
    cosine: f32,
    angle: f32,
    angular_radius: f32,
}

fn lit_path(column: u32, row: u32, index: u32) -> Lit {
    let light = frame.lights[index];
    let share = f32(column) / f32(COLUMNS - 1u);
    var path: Path;
    var light_rise = light.rise;
    var cosine: f32;
    var height_m = backdrop_height(frame.eye.height_m);
    if PARALLEL != 0u {
        let sight = sight_through(2.0 * vec2f(share, f32(row) / f32(ROWS - 1u)) - 1.0);
        let course = course_of(sight);
        path = course.path;
        light_rise = dot(light.direction, course.up);
        cosine = dot(light.direction, sight.direction);
        height_m = backdrop_height(course.ray.height_m);
    } else {
        let tilt = row_tilt(row);
        let rise = 2.0 * tilt / (1.0 + tilt * tilt);
        let level = (1.0 - tilt) * (1.0 + tilt) / (1.0 + tilt * tilt);
        path = atmosphere_path(height_m, rise, level, row >= ROWS / 2u);
        cosine = rise * light.rise + level * light.level * (1.0 - 2.0 * share * share);
    }
    if path.start_m > 0.0 {
        light_rise = ((frame.medium.radius_m + height_m) * light_rise + path.start_m * cosine) / path.ray.radius_m;
    }
    return Lit(path, light_rise, cosine, angle_share(cosine), light.angular_radius);
}

// The light at a point of the path.
struct Arriving {
    height_m: f32,
    light_rise: f32,
    direct: vec3f,
    place: DiffusePlace,
}

fn arriving_at(lit: Lit, distance_m: f32) -> Arriving {
    let ray = advanced(lit.path.ray, distance_m);
    let height_m = max(ray.height_m, 0.0);
    let light_rise = clamp((lit.path.ray.radius_m * lit.light_rise + distance_m * lit.cosine) / ray.radius_m, -1.0, 1.0);
    let direct = direct_transmittance(height_m, light_rise, lit.angular_radius);
    return Arriving(height_m, light_rise, direct, diffuse_place(height_m, ray.rise, light_rise, lit.cosine, lit.angle));
}

// Light is as seen from the step's start through the air, and from the camera through the fog.
struct AirStep {
    smooth_light: vec3f,
    aerosol_light: vec3f,
    // A part of `smooth_light`.
    rayleigh_light: vec3f,
    depth: vec3f,
}

fn air_step(lit: Lit, slice: u32) -> AirStep {
    var sum = AirStep();
    var from_m = slice_distance(lit.path, f32(slice - 1u) / LAST_SLICE);
    var fog_before = fog_depth(lit.path.ray, from_m);
    for (var part = 1u; part <= AIR_SUBSTEPS; part++) {
        let to_m = slice_distance(lit.path, (f32(slice - 1u) + f32(part) / f32(AIR_SUBSTEPS)) / LAST_SLICE);
        let light = arriving_at(lit, 0.5 * (from_m + to_m));
        let air = air_at(light.height_m);
        let depth = air.extinction * (to_m - from_m);
        let fog_after = fog_depth(lit.path.ray, to_m);
        let through_fog = mix(1.0, exp(-fog_before) * decay_mean(max(fog_after - fog_before, 0.0)), frame.gameplay.fog_opacity);
        let weight = exp(-sum.depth) * decay_mean3(depth) * ((to_m - from_m) * through_fog);
        let diffuse = (air.rayleigh + air.aerosol) * diffuse_light(AIR_SOURCE, light.place);
        let rayleigh = air.rayleigh * light.direct * rayleigh_phase(lit.cosine);
        sum.smooth_light += weight * (diffuse + rayleigh);
        sum.rayleigh_light += weight * rayleigh;
        sum.aerosol_light += weight * air.aerosol * light.direct;
        sum.depth += depth;
        from_m = to_m;
        fog_before = fog_after;
    }
    return sum;
}

// The place, from 0 to 1 along the slices of the air, where the fog's opacity is `share` of the whole path's.
fn fog_place(path: Path, whole_depth: f32, share: f32) -> f32 {
    let opacity = share * whole_depth * decay_mean(whole_depth);
    let wanted = select(-log(1.0 - opacity), opacity * (1.0 + 0.5 * opacity), opacity < 0.01);
    var low = vec2f(0.0);
    var high = vec2f(1.0, whole_depth);
    for (var halving = 0; halving < 10; halving++) {
        let middle = 0.5 * (low.x + high.x);
        let found = vec2f(middle, fog_depth(path.ray, slice_distance(path, middle)));
        low = select(low, found, found.y < wanted);
        high = select(found, high, found.y < wanted);
    }
    return mix(low.x, high.x, saturate((wanted - low.y) / max(high.y - low.y, 1e-30)));
}

fn accumulate(quantity: u32, ray: u32) {
    var sum = vec3f(0.0);
    for (var slice = 0u; slice < SLICES; slice++) {
        sum += sums[quantity][slice][ray];
        sums[quantity][slice][ray] = sum;
    }
}

fn store_light(texel: vec2u, z: u32, light: vec3f) {
    textureStore(smooth_grid_out, vec3u(texel, z), vec4f(min(light * GRID_GAIN, vec3f(HALF_MAX)), 0.0));
}

fn store_ground(texel: vec2u, index: u32, lit: Lit, sunlit: u32) {
    let light = arriving_at(lit, lit.path.length_m);
    let place = diffuse_place(0.0, 1.0, light.light_rise, light.light_rise, angle_share(light.light_rise));
    let direct = direct_transmittance(0.0, light.light_rise, lit.angular_radius) * max(light.light_rise, 0.0);
    let irradiance = diffuse_light(IRRADIANCE, place) + direct * f32(sunlit);
    store_light(texel, slab_start(index, GROUND) + sunlit, frame.medium.ground_albedo / PI * irradiance);
}

@compute @workgroup_size(RAYS, 1, SLICES)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let index = group.z;
    let ray = local.x;
    let slice = local.z;
    // A mean over no distance is taken from the first step.
    let step = max(slice, 1u);
    let counted = f32(slice > 0u);
    let lit = lit_path(id.x, id.y, index);

    let air = air_step(lit, step);
    sums[AIR_DEPTH][slice][ray] = air.depth * counted;
    workgroupBarrier();
    if slice == 0u {
        accumulate(AIR_DEPTH, ray);
    }
    workgroupBarrier();
    let air_before = exp(-sums[AIR_DEPTH][step - 1u][ray]) * counted;
    sums[AIR_SMOOTH][slice][ray] = air.smooth_light * air_before;
    sums[AEROSOL_DIRECT][slice][ray] = air.aerosol_light * air_before;
    sums[RAYLEIGH_DIRECT][slice][ray] = air.rayleigh_light * air_before;

    let whole_fog_depth = fog_depth(lit.path.ray, lit.path.length_m);
    let fog_shares = vec2f(vec2u(step - 1u, step) * vec2u(step - 1u, step)) / (LAST_SLICE * LAST_SLICE);
    let foggy = frame.medium.foggy != 0u;
    if foggy {
        let place = fog_place(lit.path, whole_fog_depth, 0.5 * (fog_shares.x + fog_shares.y));
        let light = arriving_at(lit, slice_distance(lit.path, place));
        let before = min(u32(place * LAST_SLICE), SLICES - 2u);
        let air_depth = mix(sums[AIR_DEPTH][before][ray], sums[AIR_DEPTH][before + 1u][ray], place * LAST_SLICE - f32(before));
        let weight = frame.medium.fog_albedo * exp(-air_depth) * ((fog_shares.y - fog_shares.x) * counted);
        sums[FOG_SMOOTH][slice][ray] = weight * diffuse_light(FOG_SOURCE, light.place);
        sums[FOG_DIRECT][slice][ray] = weight * light.direct;
    }
    workgroupBarrier();
    if slice < select(FOG_SMOOTH, AIR_DEPTH, foggy) || slice == RAYLEIGH_DIRECT {
        accumulate(slice, ray);
    } else if slice >= SLICES - 2u {
        store_ground(id.xy, index, lit, slice - (SLICES - 2u));
    }
    workgroupBarrier();

    let depth = sums[AIR_DEPTH][step][ray];
    let opacity = max(depth * decay_mean3(depth), vec3f(1e-30));
    let direct_share = luminance(sums[RAYLEIGH_DIRECT][step][ray]) / max(luminance(sums[AIR_SMOOTH][step][ray]), 1e-30);
    let smooth_light = min(sums[AIR_SMOOTH][step][ray] / opacity * GRID_GAIN, vec3f(HALF_MAX));
    textureStore(smooth_grid_out, vec3u(id.xy, slab_start(index, AIR_SMOOTH) + slice), vec4f(smooth_light, direct_share));
    store_light(id.xy, slab_start(index, AEROSOL_DIRECT) + slice, sums[AEROSOL_DIRECT][step][ray] / opacity);
    if foggy {
        store_light(id.xy, slab_start(index, FOG_SMOOTH) + slice, sums[FOG_SMOOTH][step][ray] / fog_shares.y);
        store_light(id.xy, slab_start(index, FOG_DIRECT) + slice, sums[FOG_DIRECT][step][ray] / fog_shares.y);
    }
    if index == SUN {
        let extinction = depth * frame.axes.extinction_scale / max(slice_distance(lit.path, f32(step) / LAST_SLICE), 1e-12);
        textureStore(smooth_grid_out, vec3u(id.xy, slice), vec4f(extinction, log(clamp(whole_fog_depth, 1e-13, 1e4))));
    }
}
