// Snow lies where a surface faces its fall, and first in hollows.

// As in `environment/frost.rs`.
const SNOW_ALBEDO = vec3f(0.84, 0.86, 0.89);
const SNOW_ROUGHNESS = 0.8;

fn with_snow(coat: Coat, lodging: Lodging, grains: Grains) -> Coat {
    let amount = frame.frost.snow * lodging.exposure;
    let facing = normalize(mix(lodging.plain_normal, coat.normal, 0.85 - 0.35 * amount));
    // Wind plasters walls, but scours no level ground bare.
    let rise = dot(facing, lodging.up) + 0.6 * dot(facing, frame.frost.lean);
    let weights = vec4f(0.15, 0.11, 0.07, 0.05);
    let noise = dot(weights, vec4f(grains.drifts.value, grains.lumps.value, grains.crumbs.value, grains.powder.value));
    let depth = rise - mix(1.25, 0.32, amount) + noise - 0.45 * lodging.relief;
    // What a pixel cannot show of the edge makes it soft.
    let softness = 0.025 + 0.7 * length(weights * (1.0 - vec4f(grains.drifts.shown, grains.lumps.shown, grains.crumbs.shown, grains.powder.shown)));
    let holds = saturate(8.0 * amount) * smoothstep(-0.2, -0.02, dot(lodging.plain_normal, lodging.up));
    let solid = smoothstep(-softness, softness + 0.03, depth) * holds;
    let dust = smoothstep(-0.2, 0.05, depth) * saturate(0.22 + 0.9 * grains.powder.value + 0.3 * grains.crumbs.value) * holds;
    let cover = mix(dust, 1.0, solid);

    // It buries the bumps under it as it deepens, and has a rounded edge of its own.
    let buried = normalize(mix(coat.normal, lodging.plain_normal, saturate(0.55 + 2.0 * depth)));
    let rim = 1.0 - smoothstep(0.0, 0.2, depth);
    let slope = 0.2 * grains.drifts.slope + (0.085 + 0.25 * rim) * grains.lumps.slope + (0.09 + 0.25 * rim) * grains.crumbs.slope + 0.1 * grains.powder.slope;
    // Hollows see less sky, which is all that shows its shape in the shade.
    let shade = 1.0 + 0.06 * grains.drifts.value + 0.035 * grains.lumps.value + 0.025 * grains.crumbs.value;
    var snowy = covered(coat, SNOW_ALBEDO * shade, SNOW_ROUGHNESS, cover);
    snowy.normal = normalize(mix(coat.normal, tilted(buried, slope), solid));
    snowy.crystals = mix(coat.crystals, 1.0, cover);
    return snowy;
}
