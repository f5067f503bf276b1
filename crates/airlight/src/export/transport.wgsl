// What lies between the camera and a point. Read it through the functions below.
struct AirlightTransport {
    hidden: Transport,
}

// The position is relative to the camera, in the host's axes and units.
fn airlight_transport(position: vec3f) -> AirlightTransport {
    let offset_m = position * frame.eye.metres_per_unit;
    var sight = sight_toward(offset_m);
    let distance_m = dot(offset_m - sight.origin, sight.direction);
    var transport: Transport;
    if frame.shadows.layered + frame.shadows.cluster_count == 0u {
        transport = clear_air(sight, distance_m, TO_SURFACE);
    } else {
        sight.clip = present_place(offset_m) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0) + frame.lens.jitter;
        let found = detail_from(read_shade(sight.clip, SHADE_SIZE.z - 1.5), read_shade(sight.clip, SHADE_SIZE.z));
        transport = behind_detail(shaded_air(sight, distance_m, TO_SURFACE), found, share_before(found, distance_m));
    }
    return AirlightTransport(hazed_surface(transport, sight, distance_m, projected_depth(offset_m)));
}

// Pre-exposed light added on the way.
fn airlight_inscatter(transport: AirlightTransport) -> vec3f {
    return transport.hidden.light;
}

// The share of the point's radiance that reaches the camera.
fn airlight_transmittance(transport: AirlightTransport) -> vec3f {
    return transport.hidden.transmittance;
}

// A surface's pre-exposed colour as the camera sees it. Apply this before multiplying by alpha.
fn airlight_apply(transport: AirlightTransport, color: vec3f) -> vec3f {
    return color * transport.hidden.transmittance + transport.hidden.light;
}
