// Where things are in the smooth grid.
//
// Light is stored as a mean over the medium's opacity so far, which changes slowly. Each pixel multiplies that by its
// own opacity, so a coarse grid is exact for evenly lit media. Air is sliced by distance and fog by its own opacity.

const GRID_SIZE = vec3f(f32(COLUMNS), f32(ROWS), f32(SLICES + 2u * LIGHT_SLICES));

// The first slab holds the air's mean extinction, and in alpha the logarithm of the whole path's fog depth.
// Each light's slabs follow. The direct ones still lack their phase function. The air's smooth light has in alpha
// the share of it that Rayleigh scattering took straight from the light.
const AIR_SMOOTH = 0u;
const AEROSOL_DIRECT = 1u;
const FOG_SMOOTH = 2u;
const FOG_DIRECT = 3u;
// Two slices: the ground's radiance in shadow, and in the open.
const GROUND = 4u;

// Light per unit of irradiance is at most about 8, so this makes the most of half floats in twilight.
const GRID_GAIN = 8192.0;

fn slab_start(light: u32, slab: u32) -> u32 {
    return SLICES + light * LIGHT_SLICES + slab * SLICES;
}

// Slices crowd toward the camera, and toward the ground where the path ends on it.
fn slice_distance(path: Path, slice: f32) -> f32 {
    let near = slice * slice;
    let far = (1.0 - slice) * (1.0 - slice);
    return path.length_m * select(near * slice, near / (near + far), path.ends_on_ground);
}

fn distance_slice(path: Path, distance_m: f32) -> f32 {
    let share = clamp(distance_m / max(path.length_m, 1e-6), 1e-12, 1.0);
    if path.ends_on_ground {
        return sqrt(share) / (sqrt(share) + sqrt(1.0 - share));
    }
    return pow(share, 1.0 / 3.0);
}

// The upper half of the rows is sky and the lower ground. Both crowd toward the horizon, and never mix.
// `tilt` is tan(elevation / 2).
fn tilt_row(tilt: f32) -> f32 {
    let below = tilt < frame.eye.horizon;
    let share = sqrt((tilt - frame.eye.horizon) / (select(frame.eye.limb, -1.0, below) - frame.eye.horizon));
    return f32(ROWS / 2u * u32(below)) + node_texel(share, ROWS / 2u);
}

fn row_tilt(row: u32) -> f32 {
    let share = f32(row % (ROWS / 2u)) / f32(ROWS / 2u - 1u);
    return mix(frame.eye.horizon, select(frame.eye.limb, -1.0, row >= ROWS / 2u), share * share);
}

fn backdrop_height(height_m: f32) -> f32 {
    return clamp(height_m, frame.eye.lowest_m, frame.eye.highest_m);
}

// A sight's way through the smooth media.
struct Course {
    // From the sight's true start, which may be below the ground or in a flat world.
    ray: Ray,
    // How far along the sight that start is.
    start_m: f32,
    // Over the planet, from no lower than its ground.
    path: Path,
    up: vec3f,
    // The level part of the direction, as a unit vector.
    heading: vec3f,
    row: f32,
}

fn course_of(sight: Sight) -> Course {
    var site = Site(frame.eye.height_m, frame.eye.up, frame.eye.radius_m);
    var start_m = 0.0;
    if sight.parallel {
        start_m = frame.eye.media_start_m * sight.stretch;
        site = site_at(sight.origin + sight.direction * start_m);
    }
    let rise = clamp(dot(sight.direction, site.up), -1.0, 1.0);
    let across = sight.direction - site.up * rise;
    let level = length(across);
    let height_m = backdrop_height(site.height_m);
    var row = tilt_row(rise / (1.0 + level));
    var ends_on_ground = row > f32(ROWS / 2u);
    if sight.parallel {
        row = node_texel(0.5 + 0.5 * sight.clip.y, ROWS);
        ends_on_ground = rise < horizon_rise(height_m);
    }
    let path = atmosphere_path(height_m, rise, level, ends_on_ground);
    return Course(Ray(site.height_m, rise, site.radius_m), start_m, path, site.up, across / max(level, 1e-12), row);
}
