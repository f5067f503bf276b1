// Fills `cuts`: for each node, what crosses its edges toward +x, +y and +z.
//
// Each thread takes a triangle. One that covers many lines of the lattice is left for the whole group to share.

const FEW_LINES = 48.0;

var<workgroup> large: array<u32, GROUP>;
var<workgroup> large_count: atomic<u32>;

struct Triangle {
    a: vec3f,
    b: vec3f,
    c: vec3f,
    level: u32,
}

fn vertex_of(instance: Instance, corner: u32) -> vec3f {
    let at = instance.positions + 3u * mesh_words[instance.indices + corner];
    let position = bitcast<vec3f>(vec3u(mesh_words[at], mesh_words[at + 1u], mesh_words[at + 2u]));
    return vec4f(position, 1.0) * mat3x4f(instance.rows[0], instance.rows[1], instance.rows[2]);
}

fn numbered_triangle(number: u32) -> Triangle {
    var low = 0u;
    var high = build.instance_count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let before = instances[middle].first_triangle <= number;
        low = select(low, middle, before);
        high = select(middle, high, before);
    }
    let instance = instances[low];
    let first = 3u * (number - instance.first_triangle);
    return Triangle(vertex_of(instance, first), vertex_of(instance, first + 1u), vertex_of(instance, first + 2u), instance.level);
}

// Triangles are grown by this many voxels, so that rounding opens no crack between them.
fn slack_of(triangle: Triangle) -> f32 {
    let far = max(max(abs(triangle.a), abs(triangle.b)), abs(triangle.c));
    return min(5e-4 + 3e-7 * max(far.x, max(far.y, far.z)), 0.25);
}

// The first node within a triangle's bounds, and how many follow along each axis.
fn nodes_under(triangle: Triangle) -> mat2x3f {
    let low = max(min(min(triangle.a, triangle.b), triangle.c) - slack_of(triangle), vec3f(0.0));
    let high = min(max(max(triangle.a, triangle.b), triangle.c) + slack_of(triangle), vec3f(LAST_NODE));
    return mat2x3f(ceil(low), max(floor(high) - ceil(low) + 1.0, vec3f(0.0)) * f32(all(low <= high)));
}

// How far a point is to the left of a line, times that line's length, with the slack added.
fn left_of(start: vec2f, end: vec2f, point: vec2f, facing: f32, slack: f32) -> f32 {
    let along = end - start;
    return facing * (along.x * (point.y - start.y) - along.y * (point.x - start.x)) + slack * (abs(along.x) + abs(along.y));
}

// Takes every `spacing`th of the lines along each axis.
fn cut_lines(triangle: Triangle, first: u32, spacing: u32) {
    let under = nodes_under(triangle);
    let slack = slack_of(triangle);
    for (var axis = 0u; axis < 3u; axis++) {
        // From here on x runs along the lines.
        let turn = 3u - axis;
        let a = from_axis(triangle.a, turn);
        let b = from_axis(triangle.b, turn);
        let c = from_axis(triangle.c, turn);
        let normal = cross(b - a, c - a);
        let area = abs(normal.x) + abs(normal.y) + abs(normal.z);
        let facing = sign(normal.x);
        let corner = from_axis(under[0], turn).yz;
        let count = vec2u(from_axis(under[1], turn).yz) * u32(abs(normal.x) > 1e-5 * area);
        for (var number = first; number < count.x * count.y; number += spacing) {
            let point = corner + vec2f(vec2u(number % count.x, number / count.x));
            let sides = vec3f(left_of(a.yz, b.yz, point, facing, slack), left_of(b.yz, c.yz, point, facing, slack), left_of(c.yz, a.yz, point, facing, slack));
            if any(sides < vec3f(0.0)) {
                continue;
            }
            let crossing = clamp(a.x - dot(normal.yz, point - a.yz) / normal.x, min(a.x, min(b.x, c.x)), max(a.x, max(b.x, c.x)));
            // A node that rounding could put on either side is cut off from both.
            for (var edge = floor(crossing - slack); edge <= crossing + slack && abs(edge) < 1e3; edge += 1.0) {
                let node = vec3i(from_axis(vec3f(edge, point), axis));
                if is_node(node) {
                    atomicMax(&cuts[3u * node_index(triangle.level, node) + axis], packed_cut(area, crossing - edge, normal.yz * facing / area));
                }
            }
        }
    }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        atomicStore(&large_count, 0u);
    }
    workgroupBarrier();
    // Neighbours in a mesh are alike in size, so each group takes from all over the list.
    let groups = (build.triangle_count + GROUP - 1u) / GROUP;
    let own = group.y * ROW_GROUPS + group.x;
    let number = (lane / 8u * groups + own) * 8u + lane % 8u;
    if own < groups && number < build.triangle_count {
        let triangle = numbered_triangle(number);
        let count = nodes_under(triangle)[1];
        let lines = dot(count, count.yzx);
        if lines > FEW_LINES {
            large[atomicAdd(&large_count, 1u)] = number;
        } else if lines > 0.0 {
            cut_lines(triangle, 0u, 1u);
        }
    }
    workgroupBarrier();
    let shared_count = atomicLoad(&large_count);
    for (var index = 0u; index < shared_count; index++) {
        cut_lines(numbered_triangle(large[index]), lane, GROUP);
    }
}
