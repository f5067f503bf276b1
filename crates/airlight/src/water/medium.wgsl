// Light in uniform, bottomless water under a level surface.
//
// What the water scatters toward the eye is a sum of terms that each fall exponentially with depth, so any sight has a
// closed form. Sunlight's first scattering is exact. The rest is told apart by its history: *fresh* light has just left
// the beam and lies round it, *aged* light has forgotten the sun and fades as all deep light does, and *returned* light
// has come back from below, or been mirrored down again. Together they make one Henyey-Greenstein lobe, which widens
// and turns to the vertical as its mix changes. `optics/fit.rs` has their amounts and directions.

struct WaterLight {
    // Irradiance on a plane that faces the refracted beam, just below the surface.
    sun: vec3f,
    // That beam's cosine from the vertical.
    rise: f32,
    // Downward diffuse irradiance there.
    sky: vec3f,
}

struct Glow {
    // The part that god rays modulate.
    beam: vec3f,
    rest: vec3f,
}

struct WaterSight {
    depth_m: f32,
    // How much deeper its end is.
    drop_m: f32,
    // Its optical depth, in halvings, and that of scattering alone.
    halvings: vec3f,
    scattered: vec3f,
}

// The cosine of the critical angle.
const LEAST_RISE = 0.6612;

// What a sight gathers from a source that is 1 at the surface, and halves `rate` times a metre of depth.
fn water_gathered(sight: WaterSight, rate: vec3f) -> vec3f {
    let fall = sight.halvings + rate * sight.drop_m;
    // The floor costs 0.2% of a very short sight, and is cheaper than the series in `decay_mean3`.
    let span = max(abs(fall), vec3f(0.006));
    return sight.scattered * exp2(max(-fall, vec3f(0.0)) - rate * sight.depth_m) * (1.0 - exp2(-span)) / span;
}

// Henyey and Greenstein's lobe times 4 pi, from the square of its mean direction and that direction's part along the sight.
fn water_lobe(square: vec3f, along: vec3f) -> vec3f {
    let root = inverseSqrt(max(1.0 + square - 2.0 * along, vec3f(0.01)));
    return max(1.0 - square, vec3f(0.1)) * root * root * root;
}

// Sunlight that has scattered before. `beam` and `deep` are what the sight gathers at those two rates.
fn water_sun_glow(optics: WaterOptics, sight: WaterSight, beam: vec3f, deep: vec3f, rise: f32, descent: f32, cosine: f32) -> vec3f {
    let spread = water_gathered(sight, optics.spread_rate.rgb / rise);
    let fresh = max(spread - beam, vec3f(0.0));
    let aged = max(deep - spread, vec3f(0.0)) * exp2(optics.aged_power.rgb * log2(rise));
    let returned = spread * (1.0 + optics.returned_gain.rgb * (rise - 1.0));
    let amount = fresh * optics.fresh.rgb + aged * optics.aged.rgb + returned * optics.returned.rgb;
    let share = 1.0 / max(amount, vec3f(1e-20));
    let sunward = share * (fresh * optics.fresh_sunward.rgb + aged * optics.aged_sunward.rgb + returned * optics.returned_sunward.rgb);
    let upward = share * (fresh * optics.fresh_upward.rgb + aged * optics.aged_upward.rgb + returned * optics.returned_upward.rgb);
    let lobe = water_lobe(sunward * sunward + upward * (upward + 2.0 * rise * sunward), sunward * cosine - upward * descent);
    let halo = fresh * (optics.halo.rgb + optics.halo_tilt.rgb * descent) * henyey_greenstein(optics.g * optics.g, cosine);
    let overhead = returned * optics.overhead.rgb * max(-descent, 0.0);
    return max(amount * lobe * (1.0 + optics.tilt.rgb * descent) + halo + overhead, vec3f(0.0));
}

// Skylight comes down through Snell's window, so its first scattering lies round the window's rim.
fn water_sky_glow(optics: WaterOptics, sight: WaterSight, deep: vec3f, descent: f32) -> vec3f {
    let direct = water_gathered(sight, optics.sky_rate.rgb);
    let aged = max(deep - direct, vec3f(0.0));
    let amount = aged * optics.sky_aged.rgb + direct * optics.sky_returned.rgb;
    let upward = (aged * optics.sky_aged_upward.rgb + direct * optics.sky_returned_upward.rgb) / max(amount, vec3f(1e-20));
    let off_rim = (descent - optics.rim_descent) * optics.rim_sharpness;
    let window = optics.sky_window.rgb * pow(1.0 + off_rim * off_rim, -optics.rim_power) + optics.sky_floor.rgb;
    let lobe = water_lobe(upward * upward, -upward * descent);
    return max(amount * lobe * (1.0 + optics.sky_tilt.rgb * descent) + direct * window, vec3f(0.0));
}

// The light added along a sight that starts at `depth_m` and goes `descent` metres deeper for each of its own. `cosine`
// is the sight's with the direction toward the refracted sun. A sight that would leave the water is lit as one that
// ends at the surface, since it runs on inside a wave.
fn water_glow(optics: WaterOptics, light: WaterLight, depth_m: f32, descent: f32, cosine: f32, length_m: f32) -> Glow {
    let start_m = max(depth_m, 0.0);
    let scattered = optics.scattering * (length_m / log(2.0));
    let sight = WaterSight(start_m, max(descent * length_m, -start_m), optics.beam_rate * length_m, scattered);
    let rise = clamp(light.rise, LEAST_RISE, 1.0);
    let beam = water_gathered(sight, optics.beam_rate / rise);
    let deep = water_gathered(sight, optics.deep_rate.rgb);
    let of_sun = water_sun_glow(optics, sight, beam, deep, rise, descent, cosine);
    let of_sky = water_sky_glow(optics, sight, deep, descent);
    return Glow(light.sun * beam * henyey_greenstein(optics.g, cosine), light.sun * of_sun + light.sky * of_sky);
}

// The share of the sun's beam that still comes from about its direction.
fn water_beam_share(optics: WaterOptics, rise: f32, depth_m: f32) -> vec3f {
    return exp2(-optics.spread_rate.rgb * (max(depth_m, 0.0) / clamp(rise, LEAST_RISE, 1.0)));
}

// All other light on a surface whose normal has this upward part, whichever way it faces the sun.
fn water_diffuse_irradiance(optics: WaterOptics, light: WaterLight, depth_m: f32, normal_rise: f32) -> vec3f {
    let rise = clamp(light.rise, LEAST_RISE, 1.0);
    let beam = water_beam_share(optics, rise, depth_m);
    let direct = exp2(-optics.sky_rate.rgb * max(depth_m, 0.0));
    let deep = exp2(-optics.deep_rate.rgb * max(depth_m, 0.0));
    let aged_sun = light.sun * (deep - beam) * optics.albedo * exp2(optics.lit_power.rgb * log2(rise));
    let aged = aged_sun + light.sky * (deep - direct) * optics.lit_sky.rgb;
    let returned = light.sun * beam * rise + light.sky * direct;
    let up = 0.5 + 0.5 * normal_rise;
    let of_aged = optics.lit_aged[0].rgb + up * up * (optics.lit_aged[1].rgb + up * optics.lit_aged[2].rgb);
    let of_returned = optics.lit_returned[0].rgb + up * (optics.lit_returned[1].rgb + up * optics.lit_returned[2].rgb);
    // How much of Snell's window the surface sees.
    let window = max(normal_rise + 0.72, 0.0) / 1.72;
    return max(aged * of_aged + returned * of_returned + light.sky * direct * window * window, vec3f(0.0));
}
