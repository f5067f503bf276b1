//! The terms of `medium.wgsl`, as polynomials in a colour's albedo and g.
//!
//! They are least-squares fits of the logarithm of the light to discrete-ordinate solutions under a Fresnel surface.
//! `docs/accuracy.md` gives the cases and the errors.
#![allow(clippy::approx_constant, reason = "some factors lie near pi by chance")]

/// The factors of [`Tint::terms`].
type Fit = [f32; 9];

pub const SPREAD_RATE: Fit = [0.146, -0.103, -0.717, -0.283, -0.785, -0.015, -1.348, -0.314, 0.131];
pub const FRESH: Fit = [-4.645, 0.373, -0.894, -4.836, -2.915, 1.965, 2.987, -1.314, 3.806];
pub const FRESH_SUNWARD: Fit = [0.549, -0.498, -0.475, 0.232, 0.104, 0.06, -0.121, 0.367, 0.142];
pub const FRESH_UPWARD: Fit = [-0.451, -0.062, 0.433, -0.023, 0.612, -0.414, 0.066, -0.195, -0.006];
pub const AGED: Fit = [1.428, -0.562, -0.668, 0.031, -0.068, -0.013, 0.588, 0.318, -0.269];
pub const AGED_SUNWARD: Fit = [0.281, -0.237, 0.159, -0.286, 0.315, 0.035, 0.099, -0.028, -0.179];
pub const AGED_UPWARD: Fit = [0.151, 0.254, -0.022, -0.077, -0.06, 0.046, -0.1, -0.021, 0.109];
pub const AGED_POWER: Fit = [0.941, 0.428, -0.211, -0.238, 0.061, 0.083, 0.167, 0.175, -0.255];
pub const RETURNED: Fit = [1.223, -1.495, 0.328, -0.123, -0.352, 0.434, 1.062, -0.081, 0.338];
pub const RETURNED_SUNWARD: Fit = [0.097, 0.171, 0.194, 0.003, -0.091, -0.055, -0.252, 0.066, 0.035];
pub const RETURNED_UPWARD: Fit = [0.091, -0.112, -0.265, -0.228, -0.055, 0.155, 0.206, -0.209, 0.061];
pub const RETURNED_GAIN: Fit = [0.475, -0.327, -0.14, -0.091, -0.415, -0.019, -0.102, 0.06, 0.077];
pub const TILT: Fit = [0.112, -0.211, -0.478, -0.377, -0.172, 0.278, 0.064, -0.308, 0.039];
pub const HALO: Fit = [2.99, 0.892, -1.807, -1.396, -1.622, 1.572, 1.148, -0.926, 0.582];
pub const HALO_TILT: Fit = [-0.796, 0.925, 1.394, 1.349, -1.513, 0.716, -0.712, -0.839, 0.306];
pub const OVERHEAD: Fit = [-0.822, 0.08, -0.385, 0.158, 0.064, -0.012, -0.21, 0.37, 0.095];

pub const SKY_RATE: Fit = [-0.431, 2.029, 0.212, -0.094, -1.602, 0.11, -1.247, -1.994, 0.857];
pub const SKY_AGED: Fit = [0.927, -0.968, -0.31, 0.59, 0.063, -0.131, 0.388, 0.064, -0.525];
pub const SKY_AGED_UPWARD: Fit = [-0.763, 0.169, 0.392, -1.541, 1.391, 0.371, 0.658, -0.488, -0.377];
pub const SKY_RETURNED: Fit = [2.25, -2.101, 1.177, -1.619, 0.234, 0.56, 0.568, -0.348, 0.297];
pub const SKY_RETURNED_UPWARD: Fit = [-2.696, 1.203, -2.632, -2.458, 5.179, -0.304, 1.721, -0.364, -0.735];
pub const SKY_TILT: Fit = [0.238, -0.659, -0.543, -0.584, 0.256, 0.141, 0.595, -0.193, -0.105];
pub const SKY_WINDOW: Fit = [-0.653, 1.056, 1.03, 0.274, -0.335, -0.149, -0.252, -0.37, 0.25];
pub const SKY_FLOOR: Fit = [3.437, -5.748, 4.438, 1.903, -5.227, 0.543, -1.609, 3.875, 0.941];
pub const RIM_SHIFT: Fit = [0.827, 0.0, -1.23, 0.0, 0.0, 0.288, 0.0, 0.0, 0.0];
pub const RIM_WIDTH: Fit = [-0.067, 0.0, 0.037, 0.0, 0.0, 1.558, 0.0, 0.0, 0.0];
pub const RIM_POWER: Fit = [-0.046, 0.0, 0.313, 0.0, 0.0, 0.615, 0.0, 0.0, 0.0];

pub const LIT_POWER: Fit = [0.318, 1.052, 0.025, 0.164, -0.52, 0.458, -0.487, 0.512, 0.03];
pub const LIT_SKY: Fit = [-0.521, -0.699, -0.014, 0.827, 0.437, -0.281, 0.401, -0.271, -0.614];
pub const LIT_AGED_BELOW: Fit = [0.374, -1.028, 0.386, -0.044, -0.258, 0.518, 0.759, 0.117, 0.043];
pub const LIT_AGED_ABOVE: Fit = [0.453, 1.151, 0.183, -0.497, -0.519, 0.143, -0.418, -0.314, 0.055];
pub const LIT_AGED_ASIDE: Fit = [0.8, 0.173, -0.737, 3.402, -0.667, 0.183, 1.138, -0.626, -3.372];
pub const LIT_RETURNED_BELOW: Fit = [-0.046, -1.845, 0.498, 0.008, -0.059, 0.147, 0.907, -0.356, 0.087];
pub const LIT_RETURNED_SLOPE: Fit = [0.392, 0.523, -0.306, 0.495, 0.677, -0.501, 0.075, 0.315, 0.1];
pub const LIT_RETURNED_CURVE: Fit = [0.967, -0.86, -1.278, -3.174, 3.142, -0.433, 1.78, -2.498, 0.149];

/// One colour of a water.
pub struct Tint {
    /// Per metre.
    pub extinction: f32,
    pub albedo: f32,
    /// How fast the light of the deep fades with depth, as a share of the extinction.
    pub deep: f32,
    terms: [f32; 9],
}

impl Tint {
    pub fn new(absorption: f32, scattering: f32, g: f32) -> Self {
        let extinction = absorption + scattering;
        let albedo = if scattering > 0.0 { scattering / extinction } else { 0.0 };
        // Each runs from -1 to 1 over the cases. The first is van de Hulst's similarity parameter.
        let fitted = albedo.clamp(0.01, 0.997);
        let dark = 2.0 * ((1.0 - fitted) / (1.0 - fitted * g)).sqrt() - 1.0;
        let (peak, white) = (2.0 * (1.0 - (1.0 - g).sqrt()) / 0.78 - 1.0, 2.0 * fitted - 1.0);
        let terms = [1.0, dark, peak, white, dark * peak, peak * peak, white * peak, dark * dark, white * white];
        Self { extinction, albedo, deep: asymptotic_rate(albedo, g), terms }
    }

    pub fn at(&self, fit: Fit) -> f32 {
        self.terms.iter().zip(fit).map(|(term, factor)| term * factor).sum()
    }

    /// For a fit of something from 0 to 1.
    pub fn share(&self, fit: Fit) -> f32 {
        1.0 / (1.0 + (-self.at(fit)).exp())
    }
}

/// The least eigenvalue of the transfer equation. In Legendre moments that is a tridiagonal system, whose pivots are
/// all positive below it.
fn asymptotic_rate(albedo: f32, g: f32) -> f32 {
    let is_below = |rate: f32| {
        let (mut pivot, mut moment) = (1.0 - albedo, albedo);
        (1..32_u8).map(f32::from).all(|order| {
            moment *= g;
            pivot = (2.0 * order + 1.0) * (1.0 - moment) - (order * rate).powi(2) / pivot;
            pivot > 0.0
        })
    };
    let halves = std::iter::successors(Some(0.5), |step| Some(0.5 * step)).take(18);
    halves.fold(0.0, |rate, step| if is_below(rate + step) { rate + step } else { rate })
}
