// Water darkens what soaks it up, shines on all, and stands in level hollows.

fn with_water(coat: Coat, lodging: Lodging, grains: Grains) -> Coat {
    let rise = dot(lodging.plain_normal, lodging.up);
    // Walls get what the wind brings and what runs down them, and undersides nothing.
    let reached = saturate(0.55 + rise + dot(lodging.plain_normal, frame.frost.lean) + 0.3 * grains.drifts.value) * smoothstep(-0.5, -0.1, rise);
    let amount = frame.frost.wet * lodging.exposure * reached;
    let ground = 0.5 + 0.42 * grains.drifts.value + 0.07 * grains.lumps.value + 0.015 * grains.crumbs.value + 0.6 * lodging.relief;
    let damp = saturate(amount * (3.2 - 2.4 * min(ground, 0.9)));
    let depth = mix(-0.1, 0.42, smoothstep(0.25, 1.0, amount)) - ground;
    let softness = 0.015 + 0.15 * (1.0 - grains.drifts.shown) + 0.03 * (1.0 - grains.lumps.shown);
    let level = smoothstep(0.985, 0.998, dot(lodging.plain_normal, frame.eye.up)) * saturate(10.0 * amount - 3.0);
    let puddle = smoothstep(-softness, softness, depth) * level;

    // Rough things are mostly porous. Light that the film turns back into them is absorbed twice, which deepens their hue.
    let soaked = damp * smoothstep(0.2, 0.7, coat.roughness) * (1.0 - coat.metallic);
    var wet = coat;
    wet.color *= mix(vec3f(1.0), 0.4 + 0.45 * coat.color, soaked) * (1.0 - 0.3 * puddle);
    let film = damp * saturate(0.45 + 0.5 * amount + 0.6 * smoothstep(-0.2, 0.0, depth) * level);
    wet.roughness = min(coat.roughness, mix(coat.roughness, 0.2, film));
    wet.normal = normalize(mix(coat.normal, lodging.plain_normal, 0.25 * film));
    if puddle > 0.0 {
        let axes = mat2x3f(cross(frame.eye.north, frame.eye.up), frame.eye.north);
        let rings = rain_dimples(frame.frost.rain, lodging.offset_m * axes, lodging.pixel_m);
        wet.normal = normalize(mix(wet.normal, tilted(frame.eye.up, axes * rings.xy), puddle));
        wet.roughness = mix(wet.roughness, 0.03 + sqrt(rings.z), puddle);
    }
    return wet;
}
