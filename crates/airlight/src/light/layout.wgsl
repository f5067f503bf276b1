// Where things are in `tables`.

const TABLES_SIZE = vec3f(f32(3u * ANGLES * TURNS), f32(HEIGHTS), f32(SUN_ANGLES + 1u));

// Diffuse light after one more scattering, per unit of scattering coefficient.
const AIR_SOURCE = 0u;
const FOG_SOURCE = 1u;
// Diffuse irradiance, by the direction of the normal.
const IRRADIANCE = 2u;

// Optical depth toward the light: of Rayleigh scattering and ozone, and of everything as the diffuse solver sees it.
const GAS_DEPTH = 0u;
const SOLVER_DEPTH = 1u;

// Nodes crowd toward the horizon, where depth changes fastest.
fn depth_share(rise: f32, horizon: f32) -> f32 {
    return sqrt(max(rise - horizon, 0.0) / (1.0 - horizon));
}

fn depth_rise(share: f32, horizon: f32) -> f32 {
    return mix(horizon, 1.0, share * share);
}
