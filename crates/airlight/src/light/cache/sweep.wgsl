// Solves every line of cells along one axis.
//
// With `mean` the mean of the radiances both ways and `flow` half their difference, a line is an electrical ladder:
// transport depth resists the flow, and scattering into the other axes drains it. All that lies on one side of a point
// acts on it as `flow = current - conductance * mean`, which stays finite through vacuum.

// Each step goes past its answer by this factor, which settles thick media several times sooner.
const OVERSHOOT = 1.6;

struct Side {
    conductance: vec3f,
    current: vec3f,
}

// The same side, seen through a resistance and a push toward the observer.
fn through(side: Side, resistance: vec3f, push: vec3f) -> Side {
    let share = 1.0 / (1.0 + side.conductance * resistance);
    return Side(side.conductance * share, (side.current + side.conductance * push) * share);
}

// A cell's drain and feed, and the resistance and push of each of its halves.
struct Rung {
    own: Side,
    resistance: vec3f,
    push: vec3f,
}

fn rung_of(index: u32, axis: u32, length_m: f32) -> Rung {
    let transport = cells[index].transport;
    let source = cells[index].source;
    let third = (transport - cells[index].absorption) / 3.0;
    let others = cells[index].axes[(axis + 1u) % 3u].rgb + cells[index].axes[(axis + 2u) % 3u].rgb;
    let travel = -frame.lights[frame.shadows.key].direction[axis];
    return Rung(
        Side((transport - third) * length_m, (third * others + source) * length_m),
        0.5 * transport * length_m,
        1.5 * cells[index].forward * travel * source * length_m,
    );
}

fn past(side: Side, rung: Rung, push: vec3f) -> Side {
    return through(Side(side.conductance + rung.own.conductance, side.current + rung.own.current), rung.resistance, push);
}

fn sweep(axis: u32, first: vec3u, cluster_index: u32) {
    let cluster = media.clusters[cluster_index];
    let length_m = cell_size_m(cluster)[axis];
    let step = vec3u(vec3u(axis) == vec3u(0u, 1u, 2u));
    let start = first + vec3u(0u, 0u, cluster_index * CACHE_CELLS);
    let middle_m = cache_offset_m(cluster, vec3f(first) + 0.5 + 0.5 * f32(CACHE_CELLS - 1u) * vec3f(step));

    var before: array<Side, CACHE_CELLS>;
    var side = Side(vec3f(1.0), overcast_irradiance(middle_m, -vec3f(step)) / (PI * cache_unit()));
    for (var along = 0u; along < CACHE_CELLS; along++) {
        let rung = rung_of(cell_index(start + step * along), axis, length_m);
        before[along] = through(side, rung.resistance, rung.push);
        side = past(before[along], rung, rung.push);
    }
    side = Side(vec3f(1.0), overcast_irradiance(middle_m, vec3f(step)) / (PI * cache_unit()));
    for (var left = CACHE_CELLS; left > 0u; left--) {
        let index = cell_index(start + step * (left - 1u));
        let rung = rung_of(index, axis, length_m);
        let low = before[left - 1u];
        let high = through(side, rung.resistance, -rung.push);
        let mean = (low.current + high.current + rung.own.current) / (low.conductance + high.conductance + rung.own.conductance);
        let flow = 0.5 * (low.current - high.current - (low.conductance - high.conductance) * mean);
        cells[index].axes[axis] = vec4f(mix(cells[index].axes[axis].rgb, mean, OVERSHOOT), luminance(flow));
        side = past(high, rung, -rung.push);
    }
}

@compute @workgroup_size(8, 4)
fn along_x(@builtin(global_invocation_id) id: vec3u) {
    sweep(0u, vec3u(0u, id.xy), id.z);
}

@compute @workgroup_size(8, 4)
fn along_y(@builtin(global_invocation_id) id: vec3u) {
    sweep(1u, vec3u(id.x, 0u, id.y), id.z);
}

@compute @workgroup_size(8, 4)
fn along_z(@builtin(global_invocation_id) id: vec3u) {
    sweep(2u, vec3u(id.xy, 0u), id.z);
}
