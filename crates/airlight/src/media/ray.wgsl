// Rays over a sphere. Everything is relative to the ray's own start, since at a planet's radius f32 steps by 0.5 m.

struct Ray {
    height_m: f32,
    // The cosine from the zenith.
    rise: f32,
    // From the planet's centre. A vast one makes the world flat.
    radius_m: f32,
}

fn planet_ray(height_m: f32, rise: f32) -> Ray {
    return Ray(height_m, rise, frame.medium.radius_m + height_m);
}

// The same ray, starting further along.
fn advanced(ray: Ray, distance_m: f32) -> Ray {
    let growth = distance_m * (2.0 * ray.radius_m * ray.rise + distance_m);
    let radius_m = sqrt(max(ray.radius_m * ray.radius_m + growth, 1.0));
    let rise = (ray.radius_m * ray.rise + distance_m) / radius_m;
    return Ray(ray.height_m + growth / (radius_m + ray.radius_m), rise, radius_m);
}

// The squared radius at height `to_m`, less that at `from_m`.
fn radius_growth(from_m: f32, to_m: f32) -> f32 {
    return (to_m - from_m) * (2.0 * frame.medium.radius_m + to_m + from_m);
}

fn horizon_rise(height_m: f32) -> f32 {
    return -sqrt(radius_growth(0.0, height_m)) / (frame.medium.radius_m + height_m);
}

// From below `height_m`, to where the ray climbs through it.
fn distance_up_to(ray: Ray, height_m: f32) -> f32 {
    let along = ray.radius_m * ray.rise;
    let growth = max(radius_growth(ray.height_m, height_m), 0.0);
    let root = sqrt(along * along + growth);
    return select(root - along, growth / max(root + along, 1e-9), along > 0.0);
}

// From above `height_m`, to where the ray sinks through it, for a ray that does.
fn distance_down_to(ray: Ray, height_m: f32) -> f32 {
    let along = ray.radius_m * ray.rise;
    let growth = radius_growth(height_m, ray.height_m);
    return growth / max(sqrt(max(along * along - growth, 0.0)) - along, 1e-9);
}

// The part of a ray that is in the atmosphere.
struct Path {
    // From where that part begins.
    ray: Ray,
    start_m: f32,
    length_m: f32,
    ends_on_ground: bool,
}

// `level` is the sine that goes with `rise`, given apart because from far away `rise` is -1 to within rounding.
fn atmosphere_path(height_m: f32, rise: f32, level: f32, ends_on_ground: bool) -> Path {
    let top_m = frame.medium.top_m;
    var ray = planet_ray(height_m, rise);
    var start_m = 0.0;
    if height_m > top_m {
        let top_radius_m = frame.medium.radius_m + top_m;
        let closest_m = ray.radius_m * level;
        if rise >= 0.0 || closest_m >= top_radius_m {
            return Path(planet_ray(top_m, 1.0), 0.0, 0.0, false);
        }
        let half_chord_m = sqrt((top_radius_m - closest_m) * (top_radius_m + closest_m));
        start_m = max(-ray.radius_m * rise - half_chord_m, 0.0);
        ray = planet_ray(top_m, -half_chord_m / top_radius_m);
    }
    if ends_on_ground {
        return Path(ray, start_m, distance_down_to(ray, 0.0), true);
    }
    return Path(ray, start_m, distance_up_to(ray, top_m), false);
}
