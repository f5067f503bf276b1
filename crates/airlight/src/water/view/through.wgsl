// Transport through the water and its surface, for opaque pixels and transparents alike.

const BOTTOMLESS_M = 1e6;

// A sight's course in the water.
struct Dive {
    // On the sight, where it starts.
    from_m: f32,
    depth_m: f32,
    // Metres of water for each metre of the sight, and metres deeper for each of those.
    scale: f32,
    descent: f32,
    // With the direction toward the refracted light.
    cosine: f32,
    light: WaterLight,
}

// The host drew its bed along the straight sight, but light comes from that depth by the steeper, refracted way.
// `bulk` and `normal` are those of a `Face`.
fn dive_of(passage: Passage, sight: Sight, lighting: Lighting, up: vec3f, bulk: vec3f, normal: vec3f) -> Dive {
    let toward = frame.lights[frame.shadows.key].direction;
    var dive: Dive;
    var way = sight.direction;
    if passage.under {
        dive.from_m = passage.from_m;
        dive.scale = 1.0;
        dive.descent = -dot(way, up);
        let start_m = sight.origin + sight.direction * passage.from_m;
        // A river's level is known at the camera.
        let level_m = select(0.0, frame.water[passage.water].height_m - frame.waters.eye_height_m, passage.water == nearest_water() && is_river(passage.water));
        dive.depth_m = max(level_m - mean_height_m(passage.water, start_m), 0.0);
        if passage.distance_m < NEVER {
            dive.depth_m = max(dive.depth_m, -dive.descent * (passage.distance_m - passage.from_m));
        }
    } else {
        way = -toward_refracted(-sight.direction, normal);
        dive.from_m = passage.distance_m;
        dive.descent = max(-dot(way, up), 0.3);
        let falls = vec2f(-dot(sight.direction, up), -dot(sight.direction, bulk));
        dive.scale = max(max(falls.x, falls.y), 0.005) / complement(complement(falls.y) / WATER_INDEX);
    }
    dive.cosine = dot(way, toward_refracted(toward, up));
    // Light that scatters comes from all around, so a shadow on the surface takes only part of it.
    dive.light = admitted(lighting.sun * mix(lighting.unshadowed, 1.0, 0.3), dot(toward, up), lighting.sky);
    return dive;
}

// The water alone up to `end_m`. What exclusions take out of it is taken off its end.
fn within_water(water: u32, dive: Dive, sight: Sight, end_m: f32, rays: vec4f) -> Transport {
    let way_m = clamp(end_m - dive.from_m, 0.0, BOTTOMLESS_M);
    var length_m = way_m * dive.scale;
    if dry_spaces() != 0u {
        length_m *= kept_share(dry_spaces(), sight.origin, sight.direction, dive.from_m + vec2f(0.0, way_m));
    }
    let optics = frame.water[water].optics;
    let glow = water_glow(optics, dive.light, dive.depth_m, dive.descent, dive.cosine, length_m);
    let gain = ray_gain(rays, way_m / ray_unit_m(optics, dive.cosine));
    return Transport(glow.beam * gain + glow.rest * mix(1.0, gain, 0.35), exp(-(optics.absorption + optics.scattering) * length_m));
}

// From where the air ends, up to `end_m`.
fn through_water(passage: Passage, dive: Dive, skin: Skin, sight: Sight, end_m: f32, rays: vec4f) -> Transport {
    let body = within_water(passage.water, dive, sight, select(end_m, min(end_m, passage.distance_m), passage.under), rays);
    if !passage.under {
        return Transport(skin.light + skin.through * body.light, skin.through * body.transmittance);
    }
    if end_m <= passage.distance_m {
        return body;
    }
    return Transport(body.light + body.transmittance * skin.light, body.transmittance * skin.through);
}
