// Three numbers from 0 up to 1, by the pcg3d hash of Jarzynski and Olano (2020).
fn random3(seed: vec3u) -> vec3f {
    var v = seed * 1664525u + 1013904223u;
    v = stir(v);
    v = stir(v ^ (v >> vec3u(16u)));
    return vec3f(v >> vec3u(8u)) / 16777216.0;
}

fn stir(v: vec3u) -> vec3u {
    let x = v.x + v.y * v.z;
    let y = v.y + v.z * x;
    return vec3u(x, y, v.z + x * y);
}

// Three smooth fields from 0 to 1, with features one unit across.
fn value_noise3(p: vec3f) -> vec3f {
    let cell = bitcast<vec3u>(vec3i(floor(p)));
    let blend = smoothstep(vec3f(0.0), vec3f(1.0), fract(p));
    var sum = vec3f(0.0);
    for (var corner = 0u; corner < 8u; corner++) {
        let offset = vec3u(corner, corner >> 1u, corner >> 2u) & vec3u(1u);
        let weight = mix(1.0 - blend, blend, vec3f(offset));
        sum += random3(cell + offset) * weight.x * weight.y * weight.z;
    }
    return sum;
}
