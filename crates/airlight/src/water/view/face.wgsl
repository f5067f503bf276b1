// What the surface is like where a sight meets it: its slope, its roughness and its foam.

struct Face {
    // Of the mean surface, of that with the surf, and of that with all waves that a pixel can tell apart.
    up: vec3f,
    bulk: vec3f,
    normal: vec3f,
    // Of the slopes within the pixel.
    variance: f32,
    // From 0 to 1: foam, how deep a hollow of it this is, bubbles under it, and how much of a thin crest this is.
    foam: f32,
    hollow: f32,
    milk: f32,
    crest: f32,
}

// Adds the swell or the surf, and gives its own slope and how much of a crest it is.
fn add_surf(water: u32, place_m: vec2f, shore: Shore, surf: Surf, imprint: Imprint, sum: ptr<function, Ruffle>) -> vec3f {
    let own = &frame.water[water];
    var wave = (*own).train[0].xy;
    var slope = vec2f(0.0);
    if (*own).bed.x != 0.0 {
        // Over a whole texel, since the map's own slope jumps from one to the next.
        let step_m = 0.5 / ((*own).bed.xy * vec2f(textureDimensions(shore_map)));
        let ahead = array(shore_at(water, place_m + vec2f(step_m.x, -step_m.y)), shore_at(water, place_m + vec2f(-step_m.x, step_m.y)), shore_at(water, place_m - step_m));
        wave -= (*own).train[0].w * (vec2f(ahead[0].delay_s, ahead[1].delay_s) - ahead[2].delay_s) / (2.0 * step_m);
        slope = (ahead[2].depth_m - vec2f(ahead[0].depth_m, ahead[1].depth_m)) * (0.25 * f32(shore.depth_m < 0.0) / step_m);
    }
    let blur = abs(dot(wave, imprint.along_m)) + abs(dot(wave, imprint.across_m));
    let sharp = saturate(1.3 - 4.0 * blur);
    let steepest = TAU * surf.amplitude_m * length(wave);
    slope += wave * (surf.rate_m * sharp);
    (*sum).variance += 0.5 * min(steepest * steepest, 0.02) * (1.0 - sharp * sharp);

    if surf.breaking > 0.0 {
        (*sum).cover += breaker_cover(water, place_m, surf, *sum, imprint, blur);
        (*sum).variance += 0.01 * surf.breaking;
    }
    // The water runs in behind each crest, and back.
    (*sum).home_m += normalize(wave + 1e-9) * (14.0 * surf.steepness * min(surf.amplitude_m, 0.4) * surf.cycle * (1.0 - surf.cycle));
    let crest = saturate(surf.height_m / max(surf.amplitude_m, 0.2)) * surf.steepness * surf.steepness * saturate(2.0 * surf.amplitude_m);
    return vec3f(slope, crest * sharp);
}

// Waves that face the eye hide those that do not, so a pixel is shorter on them than on a plane.
fn imprint_stretch(water: u32, sight: Sight, up: vec3f) -> f32 {
    return 1.0 / (abs(dot(sight.direction, up)) + 0.01 + 0.25 * frame.water[water].steepness);
}

// Wakes, splashes and rain, as `disturbed_at` gives them.
fn stirring_at(water: u32, sight: Sight, distance_m: f32, mask: vec2u) -> vec4f {
    var sum = vec4f(0.0, 0.0, 0.0, disturbances.rain.variance);
    if disturbances.rain.layers > 0.0 || any(mask != vec2u(0u)) {
        let point_m = sight.origin + sight.direction * distance_m;
        let size_m = water_footprint_m(distance_m) * sqrt(imprint_stretch(water, sight, water_up(water, point_m)));
        sum = disturbed_at(mask, chart_place_m(water, point_m), size_m);
        let rain = rain_dimples(disturbances.rain, chart_place_m(water, point_m), size_m);
        sum += vec4f(rain.xy, 0.0, rain.z);
    }
    return sum;
}

// `thickness_m` is that of the water over the host's surface.
fn face_at(water: u32, sight: Sight, distance_m: f32, thickness_m: f32, mask: vec2u) -> Face {
    // First, while few values are held: its long code would otherwise cost every pixel registers.
    let stirred = stirring_at(water, sight, distance_m, mask);
    let own = &frame.water[water];
    let point_m = sight.origin + sight.direction * distance_m;
    var up = water_up(water, point_m);
    let east = normalize((*own).east - up * dot((*own).east, up));
    var axes = mat2x3f(east, cross(up, east));
    var place_m = chart_place_m(water, point_m);
    var gain = 1.0;
    var rapids = 0.0;
    if is_river(water) {
        let ribbon = ribbon_at(water, river_point_m(water, point_m));
        axes = mat2x3f(axes * ribbon.tangent, axes * vec2f(-ribbon.tangent.y, ribbon.tangent.x));
        up = normalize(up - axes[0] * ribbon.climb);
        place_m = ribbon.place_m;
        gain = river_gain(water, ribbon.speed);
        rapids = smoothstep(1.2, 5.0, ribbon.speed - 12.0 * ribbon.climb);
    }
    let width_m = water_footprint_m(distance_m);
    let heading = normalize(sight.direction * axes + vec2f(1e-9, 0.0));
    let length_m = width_m * imprint_stretch(water, sight, up);
    let imprint = Imprint(vec2f(-heading.y, heading.x) * width_m, heading * length_m, width_m, length_m, sqrt(width_m * length_m));

    let shore = shore_at(water, place_m);
    var train: Surf;
    if has_surf(water) {
        train = surf_at(water, place_m, shore);
    }
    var sum = wind_waves(water, place_m, shore, train.churn, gain, imprint);
    sum.cover = whitecap_cover(water, sum.gathering, imprint);
    var surf = vec3f(0.0);
    if has_surf(water) {
        surf = add_surf(water, place_m, shore, train, imprint, &sum);
    }
    // Lively water froths where it laps on something.
    let lapping = saturate(1.5 * (*own).own_reach_m * gain - 0.15 + rapids) * 0.55 * saturate(1.0 - thickness_m / (0.07 + 0.15 * rapids));
    // A sheet that drains off a beach leaves its foam behind.
    let draining = train.breaking * smoothstep(0.15, 0.4, train.cycle) * (1.0 - smoothstep(0.93, 0.98, train.cycle));
    var cover = sum.cover * mix(1.0, saturate(0.2 + 10.0 * thickness_m), draining) + (stirred.z + lapping * (1.0 - 0.6 * draining)) * (*own).foam;
    if rapids > 0.0 {
        cover += (*own).foam * rapids * saturate(2.2 * pattern_at(water, place_m, vec2f(120.0, 330.0), imprint).y - 0.6 + 0.12 * sum.gathering.x);
    }
    var foam = vec4f(0.0);
    if cover > 0.002 {
        foam = foam_in(water, sum.home_m, cover, imprint, is_river(water));
    }
    let bulk = up - axes * surf.xy;
    let normal = normalize(bulk - axes * (sum.slope + foam.yz) - (*own).east * stirred.x - (*own).north * stirred.y);
    let crest = max(surf.z, saturate(2.0 * sum.height_m / max((*own).own_reach_m, 0.5)) * saturate(0.3 + 0.25 * sum.gathering.x));
    return Face(up, normalize(bulk), normal, sum.variance + stirred.w + 0.03 * foam.x, foam.x, foam.w, saturate(cover), crest);
}
