// Coefficients are per metre.
struct Cell {
    // The extinction that stops diffuse light's progress.
    transport: vec3f,
    light_depth: f32,
    absorption: vec3f,
    // The mean cosine of the direct light that is scattered here.
    forward: f32,
    // That light, per steradian.
    source: vec3f,
    // For each axis: the mean of the radiances both ways, and half their difference in luminance.
    axes: array<vec4f, 3>,
}

// Clusters are stacked along z.
fn cell_index(cell: vec3u) -> u32 {
    return (cell.z * CACHE_CELLS + cell.y) * CACHE_CELLS + cell.x;
}
