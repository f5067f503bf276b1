// Where things are in `lamp_table`. Red is the mean extinction from a lamp out to a place, which is exact in even fog
// however coarse the table. Green says how soon its diffuse light escapes, per unit of transport depth. Blue is the
// optical depth out to its range.

// Keeps the air's extinction within half floats.
const EXTINCTION_GAIN = 256.0;
const RADII_PER_OCTAVE = 1.25;

fn table_corner(index: u32) -> vec2u {
    return vec2u(index % TABLE_COLUMNS, index / TABLE_COLUMNS) * TABLE_SIDE;
}

fn table_radius_m(range_m: f32, node: u32) -> f32 {
    return range_m * exp2((f32(node) - f32(TABLE_RADII - 1u)) / RADII_PER_OCTAVE);
}

// Folds the corners of an octahedral map, which hold the lower half, and unfolds them.
fn folded(place: vec2f) -> vec2f {
    return (1.0 - abs(place.yx)) * select(vec2f(-1.0), vec2f(1.0), place >= vec2f(0.0));
}

// Nodes lie on the map's borders too, so filtering leaves no seam.
fn table_direction(node: vec2u) -> vec3f {
    let place = 2.0 * vec2f(node) / f32(TABLE_SIDE - 1u) - 1.0;
    let height = 1.0 - abs(place.x) - abs(place.y);
    let level = select(place, folded(place), height < 0.0);
    return normalize(vec3f(level.x, height, level.y));
}

fn table_texel(index: u32, away_m: vec3f, distance_m: f32) -> vec3f {
    let level = away_m.xz / max(dot(abs(away_m), vec3f(1.0)), 1e-12);
    let place = 0.5 + 0.5 * select(level, folded(level), away_m.y < 0.0);
    let radius = f32(TABLE_RADII) - 0.5 + RADII_PER_OCTAVE * log2(distance_m / locals.lamps[index].range_m);
    return vec3f(vec2f(table_corner(index)) + vec2f(node_texel(place.x, TABLE_SIDE), node_texel(place.y, TABLE_SIDE)), radius);
}
