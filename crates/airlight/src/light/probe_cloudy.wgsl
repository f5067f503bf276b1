// The sharp probe map among clouds or volumes. It has no shafts: the air is shaded evenly, as it is at the camera.

const PROBE_FOOTPRINT = vec2f(0.0, 0.008);

fn shaded_air(sight: Sight, distance_m: f32, end: u32) -> Transport {
    let air = carry(sight, distance_m, end);
    // Only the air below the clouds is shaded.
    let below_m = max(frame.shadows.top_m - frame.eye.height_m, 0.0) / max(dot(sight.direction, frame.eye.up), 0.03);
    let near = carry(sight, select(below_m, min(below_m, distance_m), end == TO_SURFACE), TO_SURFACE);
    let shaded = shaded_light(overcast_shading(vec3f(0.0)), near.light, near.direct, 1.0 - near.transmittance);
    return Transport(air.light * (1.0 + (shaded - near.light) / max(max(air.light, near.light), vec3f(1e-30))), air.transmittance);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let sight = sight_from_eye(probe_direction(id.xy, SHARP_HEIGHT));
    store_sharp(id.xy, behind_detail(shaded_backdrop(sight), march_detail(sight, NEVER, PROBE_FOOTPRINT, 0.5), 1.0));
}
