// A grid's ray, with the gaps to its neighbours.
struct Bundle {
    ray: vec2u,
    origin_m: vec3f,
    direction: vec3f,
    // To the right and downward. Parallel rays differ in their origins, and all others in their directions.
    across: vec3f,
    down: vec3f,
    parallel: bool,
}

// `last` is the grid's last ray.
fn bundle_of(sight: Sight, ray: vec2u, last: vec2f) -> Bundle {
    let right = steady_sight((vec2f(ray) + vec2f(1.0, 0.0)) / last);
    let below = steady_sight((vec2f(ray) + vec2f(0.0, 1.0)) / last);
    let across = right.origin - sight.origin + (right.direction - sight.direction);
    let down = below.origin - sight.origin + (below.direction - sight.direction);
    return Bundle(ray, sight.origin, sight.direction, across, down, sight.parallel);
}
