// Transport through air and height fog. The fog's transmittance and the particles' phase functions are exact for
// each sight; the rest is read from the smooth grid.

struct Transport {
    // Pre-exposed.
    light: vec3f,
    transmittance: vec3f,
}

// The share of an even glow from above that a medium sends toward the eye, per unit of its opacity.
const GLOW_SCATTERED = 0.7;

fn read_grid(texel: vec2f, z: f32) -> vec4f {
    return textureSampleLevel(smooth_grid, clamped, vec3f(texel, z) / GRID_SIZE, 0.0);
}

fn read_light(texel: vec2f, index: u32, slab: u32, z: f32) -> vec3f {
    return read_grid(texel, f32(slab_start(index, slab)) + z).rgb;
}

fn grid_texel(sight: Sight, course: Course, index: u32) -> vec2f {
    let share = select(0.5 * distance(course.heading, frame.lights[index].heading), 0.5 + 0.5 * sight.clip.x, sight.parallel);
    return vec2f(node_texel(share, COLUMNS), course.row);
}

// What a sight passes through and ends on.
const TO_SURFACE = 0u;
const TO_BACKDROP = 1u;
// The host's own sky already holds its air.
const TO_HOST_SKY = 2u;

// The stretch of a course that holds fog, as a ray and a length.
struct Reach {
    ray: Ray,
    length_m: f32,
    // The same stretch, in distances along the course's path.
    from_m: f32,
    to_m: f32,
}

fn reach_of(sight: Sight, course: Course, distance_m: f32, end: u32) -> Reach {
    let path = course.path;
    var ray = course.ray;
    var to_m = select(frame.medium.endless_m, max(distance_m - course.start_m, 0.0), end == TO_SURFACE);
    var from_m = select(max(frame.eye.media_start_m * sight.stretch, 0.0), 0.0, sight.parallel);
    if frame.medium.planet != 0u {
        // Geometry may lie below the planet's ground, but there is nothing to pass through above its air.
        to_m = select(path.length_m, max(to_m - path.start_m, 0.0), end == TO_SURFACE);
        to_m = select(min(to_m, path.length_m), to_m, path.ends_on_ground);
        from_m = max(from_m - path.start_m, 0.0);
        if ray.height_m > frame.medium.top_m {
            ray = path.ray;
        } else if end != TO_SURFACE {
            ray.radius_m = path.ray.radius_m;
        }
    }
    from_m = min(from_m, to_m);
    if from_m > 0.0 {
        ray = advanced(ray, from_m);
    }
    return Reach(ray, to_m - from_m, from_m, to_m);
}

// Transport through the smooth media alone, without the ground.
struct Carried {
    light: vec3f,
    transmittance: vec3f,
    // The part of the light that was scattered straight from sun or moon.
    direct: vec3f,
    // How far the planet's ground is, for a backdrop that ends on it. Otherwise 0.
    ground_m: f32,
}

fn meets_ground(course: Course) -> bool {
    return course.path.ends_on_ground && frame.medium.planet != 0u;
}

fn ground_distance(course: Course) -> f32 {
    return course.start_m + course.path.start_m + course.path.length_m;
}

fn carry(sight: Sight, distance_m: f32, end: u32) -> Carried {
    let course = course_of(sight);
    let reach = reach_of(sight, course, distance_m, end);
    let depth = fog_depth(reach.ray, reach.length_m);
    let true_opacity = depth * decay_mean(depth);
    let fog_transmittance = mix(1.0, exp(-depth), frame.gameplay.fog_opacity);
    if frame.medium.lit == 0u {
        return Carried(vec3f(0.0), vec3f(fog_transmittance), vec3f(0.0), 0.0);
    }

    let air_z = node_texel(distance_slice(course.path, reach.to_m), SLICES);
    let header = read_grid(grid_texel(sight, course, SUN), air_z);
    let air_depth = header.rgb * (f32(end != TO_HOST_SKY) * reach.length_m / frame.axes.extinction_scale);
    let whole_depth = exp(header.a);
    let fog_share = select(1.0, sqrt(true_opacity / (whole_depth * decay_mean(whole_depth))), end == TO_SURFACE);
    let fog_z = node_texel(fog_share, SLICES);
    let fog_weight = fog_tint(select(1e30, distance_m, end == TO_SURFACE)) * (frame.gameplay.fog_opacity * true_opacity);

    var lit_depth = air_depth;
    if reach.to_m > course.path.length_m {
        // The grid ends at the ground. The air beyond is lit alike, but more fog hides it.
        let seen = mix(1.0, decay_mean(max(depth - whole_depth, 0.0)), frame.gameplay.fog_opacity);
        lit_depth *= mix(seen, 1.0, course.path.length_m / reach.to_m);
    }
    let air_weight = lit_depth * decay_mean3(lit_depth);

    var light = vec3f(0.0);
    var direct = vec3f(0.0);
    for (var index = 0u; index < frame.eye.light_count; index++) {
        let texel = grid_texel(sight, course, index);
        let cosine = dot(sight.direction, frame.lights[index].direction);
        let air = read_grid(texel, f32(slab_start(index, AIR_SMOOTH)) + air_z);
        var even = air_weight * air.rgb;
        let by_rayleigh = even * air.a;
        var peaked = air_weight * read_light(texel, index, AEROSOL_DIRECT, air_z) * cornette_shanks(frame.medium.aerosol_g, cosine);
        if true_opacity > 1e-7 {
            even += fog_weight * read_light(texel, index, FOG_SMOOTH, fog_z);
            peaked += fog_weight * read_light(texel, index, FOG_DIRECT, fog_z) * henyey_greenstein(frame.medium.fog_g, cosine);
        }
        light += (even + peaked) * (frame.lights[index].irradiance / GRID_GAIN);
        direct += (by_rayleigh + peaked) * (frame.lights[index].irradiance / GRID_GAIN);
    }
    let glowing = air_weight * fog_transmittance + fog_weight * frame.medium.fog_albedo * frame.axes.glow_reach;
    light += frame.night.glow * GLOW_SCATTERED * glowing;
    let ground_m = select(0.0, max(ground_distance(course), 1e-6), end == TO_BACKDROP && meets_ground(course));
    return Carried(light, exp(-air_depth) * fog_transmittance, direct, ground_m);
}

// `sunlit` runs from 0 in shadow to 1 in the open.
fn ground_radiance(sight: Sight, course: Course, sunlit: f32) -> vec3f {
    var radiance = frame.medium.ground_albedo * frame.night.glow * frame.axes.glow_reach;
    for (var index = 0u; index < frame.eye.light_count; index++) {
        let light = read_light(grid_texel(sight, course, index), index, GROUND, node_texel(sunlit, 2u));
        radiance += light * (frame.lights[index].irradiance / GRID_GAIN);
    }
    return radiance;
}

fn over_ground(sight: Sight, air: Transport) -> Transport {
    return Transport(air.light + air.transmittance * ground_radiance(sight, course_of(sight), 1.0), vec3f(0.0));
}

// The clear sky or the planet's ground, with the transmittance for what lies beyond the atmosphere.
fn backdrop(sight: Sight) -> Transport {
    return clear_air(sight, 0.0, TO_BACKDROP);
}

fn clear_air(sight: Sight, distance_m: f32, end: u32) -> Transport {
    let air = carry(sight, distance_m, end);
    if air.ground_m > 0.0 {
        return over_ground(sight, Transport(air.light, air.transmittance));
    }
    return Transport(air.light, air.transmittance);
}
