// How deep in water a point lies, for any shader that has `field`.
//
// The waves of the water nearest the camera are known there, from nested maps about it. Others count as flat.

struct Submersion {
    water: u32,
    // Under the waves. Zero or less out of the water.
    depth_m: f32,
    footing: Footing,
}

fn read_nearby_level(level: u32, place_m: vec2f) -> vec4f {
    let map = frame.waters.maps[level];
    let texel = clamp((place_m + map.xy) * map.z + 0.5 * f32(CASCADE_TEXELS), vec2f(0.5), vec2f(f32(CASCADE_TEXELS) - 0.5));
    return textureSampleLevel(field, clamped, vec3f(texel, f32(WATER_SLICE + level) + 0.5) / FIELD_SIZE, 0.0);
}

// Height, the shift of the water there, and how much it focuses light for each metre below.
fn nearby_waves(place_m: vec2f) -> vec4f {
    let reach = max(abs(place_m.x), abs(place_m.y)) * frame.waters.maps[0].z / (0.49 * f32(CASCADE_TEXELS));
    let level = max(log2(reach) / log2(f32(WATER_MAP_GROWTH)) + 1.0, 0.0);
    if level >= f32(WATER_MAPS) {
        return vec4f(0.0);
    }
    var found = read_nearby_level(u32(level), place_m);
    let fade = saturate(5.0 * fract(level) - 4.0);
    if fade > 0.0 {
        found = mix(found, read_nearby_level(u32(level) + 1u, place_m) * f32(u32(level) + 1u < WATER_MAPS), fade);
    }
    return found;
}

fn submersion_at(offset_m: vec3f) -> Submersion {
    var found: Submersion;
    for (var water = 0u; water < water_count(); water++) {
        let footing = footing_at(water, offset_m, frame.water[water].reach_m);
        if footing.inside {
            var depth_m = -footing.height_m;
            if water == nearest_water() {
                depth_m += nearby_waves(chart_place_m(water, offset_m)).x;
            }
            // Of waters that overlap, the one whose surface is next above.
            if depth_m > 0.0 && (found.depth_m == 0.0 || depth_m < found.depth_m) {
                found = Submersion(water, depth_m, footing);
            }
        }
    }
    return found;
}

fn is_dry_space(offset_m: vec3f) -> bool {
    return dry_spaces() != 0u && is_excluded(dry_spaces(), offset_m);
}

// Zero in the air, and within an exclusion.
fn water_depth_m(offset_m: vec3f) -> f32 {
    let depth_m = submersion_at(offset_m).depth_m;
    if depth_m > 0.0 && is_dry_space(offset_m) {
        return 0.0;
    }
    return depth_m;
}
