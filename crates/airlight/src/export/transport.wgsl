// What lies between the camera and a point. Read it through the functions below.
struct AirlightTransport {
    hidden: Transport,
}

fn transport_to(offset_m: vec3f, may_be_wet: bool) -> AirlightTransport {
    var sight = sight_toward(offset_m);
    sight.clip = present_place(offset_m) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0) + frame.lens.jitter;
    let whole_m = dot(offset_m - sight.origin, sight.direction);
    var water = Soaking(NEVER, Transport(vec3f(0.0), vec3f(1.0)));
    if may_be_wet {
        water = soaking_of(sight, whole_m);
    }
    let distance_m = min(whole_m, water.air_m);
    let found = coarse_detail(sight);
    let exclusions = select(0u, EVERY_EXCLUSION, frame.local.exclusion_count > 0u);
    let transport = among_locals(coarse_transport(sight, distance_m, found), sight, distance_m, 1.0 - detail_transmittance(found, distance_m), exclusions);
    let air = hazed_surface(transport, sight, distance_m, projected_depth(sight.origin + sight.direction * distance_m));
    return AirlightTransport(Transport(air.light + air.transmittance * water.transport.light, air.transmittance * water.transport.transmittance));
}

// The position is relative to the camera, in the host's axes and units.
fn airlight_transport(position: vec3f) -> AirlightTransport {
    return transport_to(position * frame.eye.metres_per_unit, true);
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
