// Sums up the depth buffer in square cells. Nearness is one over depth in metres, and 0 for the background.

struct Shrink {
    cells: vec2u,
    cell_pixels: u32,
    metres_per_unit: f32,
}

struct Cell {
    nearest: f32,
    farthest: f32,
    // The largest step in nearness between neighbours: a gap may open there once the camera moves.
    crack: f32,
}

@group(0) @binding(0) var<uniform> shrink: Shrink;
@group(0) @binding(1) var depth: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> cells: array<Cell>;

fn nearness(pixel: vec2i) -> f32 {
    let found = textureLoad(depth, clamp(pixel, vec2i(0), vec2i(textureDimensions(depth)) - 1), 0).r;
    return select(0.0, 1.0 / (found * shrink.metres_per_unit), found > 0.0);
}

fn excess(change: f32, before: f32, after: f32) -> f32 {
    return abs(change - clamp(change, min(before, after), max(before, after)));
}

// Nearness changes evenly over a plane, and at a crease by something between the changes on either side. Anything
// else is a step. The outer pair of changes catches two steps in a row.
fn scanned(so_far: Cell, first: vec2i, step: vec2i) -> Cell {
    var cell = so_far;
    var behind = vec3f(nearness(first - 2 * step), nearness(first - step), nearness(first));
    var ahead = vec3f(nearness(first + step), nearness(first + 2 * step), 0.0);
    for (var index = 0; index < i32(shrink.cell_pixels); index++) {
        ahead.z = nearness(first + (index + 3) * step);
        let change = ahead.x - behind.z;
        let inner = excess(change, behind.z - behind.y, ahead.y - ahead.x);
        let outer = excess(change, behind.y - behind.x, ahead.z - ahead.y);
        cell = Cell(max(cell.nearest, behind.z), min(cell.farthest, behind.z), max(cell.crack, max(inner, outer)));
        behind = vec3f(behind.yz, ahead.x);
        ahead = ahead.yzz;
    }
    return cell;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= shrink.cells) {
        return;
    }
    let corner = vec2i(id.xy * shrink.cell_pixels);
    var cell = Cell(0.0, 1e30, 0.0);
    for (var line = 0; line < i32(shrink.cell_pixels); line++) {
        cell = scanned(cell, corner + vec2i(0, line), vec2i(1, 0));
        cell = scanned(cell, corner + vec2i(line, 0), vec2i(0, 1));
    }
    cells[id.y * shrink.cells.x + id.x] = cell;
}
