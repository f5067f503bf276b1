// Frozen drops under a glaze, and hoarfrost.

const HOARFROST_ALBEDO = vec3f(0.74, 0.79, 0.85);

// At most one drop in each cell of a lattice, so no neighbour is searched. It gives the drop's slope, and its cover.
fn drop_at(lodging: Lodging, octave: i32, shift: f32, chance: f32) -> vec4f {
    let scale = ldexp(1.0, octave);
    let place = GRAIN_SKEW * lodging.place_m * scale + shift;
    let luck = random3(grain_cell(place, octave));
    let radius = 0.24 + 0.2 * fract(37.0 * luck.x);
    var apart = lodging.from_place * ((fract(place) - mix(vec3f(radius), vec3f(1.0 - radius), luck)) * GRAIN_SKEW) / 3.0;
    // Only its place along the surface counts, or most would be cut to specks. On a wall it has run, and is narrower.
    let above = dot(apart, lodging.plain_normal);
    apart -= lodging.plain_normal * above;
    let sideways = cross(lodging.up, lodging.plain_normal);
    apart += sideways * (0.5 * dot(apart, sideways));
    let outward = apart / sqrt(max(radius * radius - above * above, 1e-6));
    let blur = 3.0 * scale * lodging.pixel_m / radius;
    let cover = saturate((1.0 - length(outward)) / (0.1 + blur) + 0.3) * saturate(1.6 - blur) * saturate(20.0 * (chance - fract(59.0 * luck.y)));
    return vec4f(-1.3 * outward / max(length(outward), 1.0), 1.0) * cover;
}

fn with_droplets(coat: Coat, lodging: Lodging, grains: Grains) -> Coat {
    let amount = frame.frost.droplets * lodging.exposure;
    // Two layers, of which noise chooses the one that shows, hide each other's lattice.
    let choice = smoothstep(-0.35, 0.35, grains.lumps.value);
    let large = drop_at(lodging, 4, 0.0, amount * (0.3 + 0.7 * choice));
    let drop = large + drop_at(lodging, 5, 0.37, amount * (1.0 - 0.6 * choice)) * (1.0 - large.w);
    let glaze = saturate(amount * (1.3 + grains.drifts.value + 0.5 * grains.lumps.value));
    // Air in the ice turns a drop's rim white.
    let rim = saturate(dot(drop.xyz, drop.xyz));
    var icy = covered(coat, HOARFROST_ALBEDO, 0.3, 0.03 * glaze + 0.05 * drop.w + 0.2 * rim);
    icy.color *= 1.0 - 0.2 * glaze * (1.0 - icy.metallic);
    // Drops too small to be seen roughen the glaze.
    icy.roughness = mix(icy.roughness, mix(0.32, 0.12, grains.crumbs.shown), max(0.85 * glaze, drop.w));
    let smoothed = normalize(mix(coat.normal, lodging.plain_normal, max(0.4 * glaze, 0.8 * drop.w)));
    icy.normal = tilted(smoothed, drop.xyz + glaze * (0.06 * grains.crumbs.slope + 0.04 * grains.lumps.slope));
    return icy;
}

// It grows on what sees the sky and sticks out, in feathery ridges, and looks thickest at a glancing view.
fn with_hoarfrost(coat: Coat, lodging: Lodging, grains: Grains) -> Coat {
    let amount = frame.frost.hoarfrost * lodging.airing;
    let ferns = (0.35 - abs(grains.crumbs.value)) * grains.crumbs.shown;
    let patches = 0.25 * grains.drifts.value + 0.25 * grains.lumps.value + 0.5 * lodging.relief;
    let growth = amount * max(0.5 + 0.35 * dot(coat.normal, lodging.up) + patches + 0.6 * ferns + 0.45 * grains.powder.value, 0.0);
    let thickness = growth * (0.35 + growth) / (0.3 + 0.7 * abs(dot(lodging.plain_normal, lodging.view)));
    let cover = 1.0 - exp(-0.6 * thickness);
    var frosted = covered(coat, HOARFROST_ALBEDO, 0.6, cover);
    frosted.roughness = mix(frosted.roughness, 0.6, saturate(2.0 * cover));
    frosted.normal = tilted(coat.normal, cover * 0.3 * grains.powder.slope);
    frosted.crystals = saturate(2.5 * cover);
    return frosted;
}
