// Finds which of the picture's pixels each of the eye's shows. An item is a depth above a column, so the least is nearest.

const THREADS = 256u;
// Items beyond each end of the stretch, from which its holes can be filled.
const MARGIN = 512u;
const ITEMS = STRETCH + 2u * MARGIN;
const COLUMN_BITS = 15u;
const NO_ITEM = 0xffffffffu;

var<workgroup> row_items: array<atomic<u32>, ITEMS>;

fn shift_at(column: f32, row: u32) -> f32 {
    return shift_of(planar_depth_m(vec2u(u32(clamp(column, 0.0, frame.eye.size.x - 1.0)), row)));
}

// Whether a column of the picture shows the surface that moves by `shift`.
fn moves_by(column: f32, row: u32, shift: f32) -> bool {
    return column >= 0.0 && column < frame.eye.size.x && abs(shift_at(column, row) - shift) <= 1.0;
}

// The item nearest to a slot in one direction, and how many slots off it is.
fn next_item(slot: u32, step: i32) -> vec2u {
    var found = vec2u(NO_ITEM, 0u);
    while found.x == NO_ITEM && found.y < MARGIN {
        found.y++;
        found.x = atomicLoad(&row_items[i32(slot) + step * i32(found.y)]);
    }
    return found;
}

fn column_of(item: u32) -> f32 {
    return f32(item & ((1u << COLUMN_BITS) - 1u));
}

// What the camera could not see is most like the farther side of the hole.
fn hole_filling(slot: u32, pixel: vec2u) -> f32 {
    let left = next_item(slot, -1);
    let right = next_item(slot, 1);
    if min(left.x, right.x) == NO_ITEM {
        return f32(pixel.x);
    }
    let is_left = right.x == NO_ITEM || (left.x != NO_ITEM && left.x > right.x);
    let edge = column_of(select(right.x, left.x, is_left));
    let shift = shift_at(edge, pixel.y);
    // A crack in a surface that has been stretched.
    if moves_by(round(f32(pixel.x) - shift), pixel.y, shift) {
        return f32(pixel.x) - shift;
    }
    // A mirror image has texture, where a repeated pixel would be a smear.
    let mirrored = edge + select(f32(right.y), -f32(left.y), is_left);
    return select(edge, mirrored, moves_by(mirrored, pixel.y, shift));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let width = u32(frame.eye.size.x);
    let first = f32(group.x * STRETCH) - f32(MARGIN);
    for (var slot = thread; slot < ITEMS; slot += THREADS) {
        atomicStore(&row_items[slot], NO_ITEM);
    }
    workgroupBarrier();
    for (var column = thread; column < width; column += THREADS) {
        let planar_m = planar_depth_m(vec2u(column, group.y));
        let slot = floor(f32(column) + shift_of(planar_m) + 0.5) - first;
        if slot >= 0.0 && slot < f32(ITEMS) {
            atomicMin(&row_items[u32(slot)], ((bitcast<u32>(planar_m) >> (COLUMN_BITS - 1u)) << COLUMN_BITS) | column);
        }
    }
    workgroupBarrier();
    for (var at = thread; at < STRETCH && group.x * STRETCH + at < width; at += THREADS) {
        let pixel = vec2u(group.x * STRETCH + at, group.y);
        let item = atomicLoad(&row_items[MARGIN + at]);
        var column = column_of(item);
        var place = f32(pixel.x) - shift_at(column, pixel.y);
        if item == NO_ITEM {
            place = hole_filling(MARGIN + at, pixel);
            column = round(place);
        }
        // A filter across an outline would blend what is at two depths.
        let past = (place - column) * f32(moves_by(column + sign(place - column), pixel.y, shift_at(column, pixel.y)));
        textureStore(items_out, pixel, vec4f(floor(column / 256.0), column % 256.0, past, 0.0));
    }
}
