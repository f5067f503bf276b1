// Fills `gathered`: for each node, what the first two tiles will hold, in bytes and not yet smoothed. The last byte has
// a bit for the key light and one for what falls.

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= NODE_COUNT {
        return;
    }
    let node = numbered_node(id.x);
    var forward = vec3f(0.0);
    var backward = vec3f(0.0);
    var whole = vec3f(0.0);
    var sky = 0.0;
    for (var direction = 0u; direction < SKY_LINES; direction++) {
        let toward = build.lines[direction].direction;
        let clear = vec2f(clear_from(id.y, direction, node));
        let ahead = max(toward, vec3f(0.0));
        let behind = max(-toward, vec3f(0.0));
        forward += clear.x * ahead + clear.y * behind;
        backward += clear.x * behind + clear.y * ahead;
        whole += abs(toward);
        sky += select(clear.x, clear.y, toward.y < 0.0) / f32(SKY_LINES);
    }
    forward /= whole;
    backward /= whole;
    var aimed = vec2u(1u);
    if build.traces_light != 0u {
        aimed.x = clear_from(id.y, SKY_LINES, node)[build.lines[SKY_LINES].flipped];
    }
    if build.traces_fall != 0u {
        aimed.y = clear_from(id.y, SKY_LINES + 1u, node)[build.lines[SKY_LINES + 1u].flipped];
    }
    let sideways = vec4f(forward.x, backward.x, forward.z, backward.z);
    gathered[node_index(id.y, node)] = vec2u(pack4x8unorm(sideways), pack4x8unorm(vec4f(forward.y, backward.y, sky, 0.0)) | (aimed.x << 24u) | (aimed.y << 25u));
}
