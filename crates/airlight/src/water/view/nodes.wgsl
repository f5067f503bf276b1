// Reads the nodes: a coarse grid of sights with all that changes slowly over the screen.

// Sun or moon, and the sky, over the water.
struct Lighting {
    // On a surface that faces it, before the host's shadows.
    sun: vec3f,
    unshadowed: f32,
    // On a level surface.
    sky: vec3f,
    // The mean of what caustics and shadows leave of the beam, up to each of RAY_KNOTS.
    rays: vec4f,
}

// What the surface adds to a sight, and its share of what lies beyond.
struct Skin {
    light: vec3f,
    through: f32,
}

// In units of `ray_unit_m`.
const RAY_KNOTS = vec4f(0.08, 0.22, 0.5, 1.1);
const NODE_UNDER = 0x100u;
const NODE_OPEN = 0x200u;

// The four nodes about a place on the screen.
struct Corners {
    indices: vec4u,
    shares: vec4f,
}

fn corners_about(clip: vec2f) -> Corners {
    let place = saturate(place_of_clip(clip)) * (frame.waters.nodes - 1.0);
    let corner = min(floor(place), frame.waters.nodes - 2.0);
    let across = u32(frame.waters.nodes.x);
    let share = place - corner;
    let shares = vec4f(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4f(vec2f(1.0 - share.y), share.yy);
    return Corners(u32(corner.y) * across + u32(corner.x) + vec4u(0u, 1u, across, across + 1u), shares);
}

// Loops over the four are written out, since indexing a vector by a variable may send it through memory.
fn nodes_at(corners: Corners) -> array<WaterNode, 4> {
    let at = corners.indices;
    return array(locals.water_nodes[at.x], locals.water_nodes[at.y], locals.water_nodes[at.z], locals.water_nodes[at.w]);
}

// Nodes on the other side of the waterline do not count.
fn on_side(corners: Corners, under: bool) -> Corners {
    let nodes = nodes_at(corners);
    let sides = vec4u(nodes[0].flags, nodes[1].flags, nodes[2].flags, nodes[3].flags) & vec4u(NODE_UNDER);
    let shares = (corners.shares + 1e-4) * select(vec4f(1e-6), vec4f(1.0), sides == vec4u(NODE_UNDER * u32(under)));
    return Corners(corners.indices, shares / dot(shares, vec4f(1.0)));
}

fn halves(words: vec2u) -> vec4f {
    return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
}

fn lighting_among(corners: Corners) -> Lighting {
    let nodes = nodes_at(corners);
    let sun = mat4x4f(halves(nodes[0].light.xy), halves(nodes[1].light.xy), halves(nodes[2].light.xy), halves(nodes[3].light.xy)) * corners.shares;
    let sky = mat4x4f(halves(nodes[0].light.zw), halves(nodes[1].light.zw), halves(nodes[2].light.zw), halves(nodes[3].light.zw)) * corners.shares;
    let rays = mat4x4f(halves(nodes[0].rays), halves(nodes[1].rays), halves(nodes[2].rays), halves(nodes[3].rays)) * corners.shares;
    return Lighting(sun.rgb, sun.a, sky.rgb, rays);
}

// About how far one can see.
fn sighting_m(optics: WaterOptics) -> f32 {
    return 1.0 / max(optics.absorption.g + optics.scattering.g, 0.07);
}

// The unit of RAY_KNOTS along a sight. Knots lie on cylinders about the light's direction, so that all sights along
// one ray sample it alike, and it shows as a streak and not as blotches.
fn ray_unit_m(optics: WaterOptics, cosine: f32) -> f32 {
    return sighting_m(optics) / max(complement(cosine), 0.3);
}

fn ray_gain(rays: vec4f, sighted: f32) -> f32 {
    let shares = saturate((sighted - RAY_KNOTS.xyz) / (RAY_KNOTS.yzw - RAY_KNOTS.xyz));
    return rays.x + dot(shares, rays.yzw - rays.xyz);
}
