// A density of exp(log_density - falloff * height), integrated in closed form along a ray over a sphere.
//
// Where the ray is nearly straight against the layer, this is the flat formula (Wenzel 2006) along the chord, with a
// correction for the sag. Elsewhere height is a parabola in distance, so the integral is a difference of error
// functions: Chapman's function for a large planet.

struct Layer {
    log_density: f32,
    falloff: f32,
}

fn layer_log_density(layer: Layer, height_m: f32) -> f32 {
    return min(layer.log_density - layer.falloff * height_m, 16.0);
}

fn layer_density(layer: Layer, height_m: f32) -> f32 {
    return exp(layer_log_density(layer, height_m));
}

// exp(x^2) erfc(x) for x >= 0: a least-squares fit, within 4e-5 of the value.
fn scaled_erfc(x: f32) -> f32 {
    let t = 1.0 / (1.0 + 0.5 * x);
    let tail = 0.11127739 + t * (0.27412384 + t * (-0.2671861 + t * 0.060890454));
    return t * (0.28210513 + t * (0.28141392 + t * (0.25735441 + t * tail)));
}

// From the ray's start out to space, on whichever side climbs.
fn layer_column(layer: Layer, ray: Ray) -> f32 {
    let steepness = sqrt(0.5 * layer.falloff * ray.radius_m);
    return layer_density(layer, ray.height_m) * sqrt(PI) * steepness / layer.falloff * scaled_erfc(abs(ray.rise) * steepness);
}

fn layer_depth(layer: Layer, ray: Ray, distance_m: f32) -> f32 {
    let end = advanced(ray, distance_m);
    let level_squared = max(1.0 - ray.rise * ray.rise, 0.0);
    let sag = layer.falloff * distance_m * distance_m * level_squared / (2.0 * ray.radius_m);
    let densest = layer_log_density(layer, min(ray.height_m, end.height_m));
    let fall = densest - layer_log_density(layer, max(ray.height_m, end.height_m));
    if sag < 0.02 {
        return distance_m * exp(densest) * decay_mean(fall) * (1.0 + sag * inverseSqrt(36.0 + fall * fall));
    }
    var depth = sign(ray.rise + 1e-20) * layer_column(layer, ray) - sign(end.rise + 1e-20) * layer_column(layer, end);
    if ray.rise < 0.0 && end.rise >= 0.0 {
        let drop_m = ray.radius_m * ray.rise * ray.rise / (1.0 + sqrt(level_squared));
        depth += 2.0 * layer_column(layer, Ray(ray.height_m - drop_m, 0.0, ray.radius_m - drop_m));
    }
    // Where density is capped the columns cancel, but no point is thinner than the higher end.
    return max(depth, distance_m * exp(densest - fall));
}
