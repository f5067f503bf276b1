//! Splits a particle phase function into a forward peak and a smooth rest.
//!
//! The diffuse solver has 256 directions, too few for the peak. So it counts light scattered into the peak as not
//! scattered at all, and thins the medium to match (the delta-M idea of Wiscombe 1977).

use crate::gpu::uniform;
use std::f64::consts::PI;

/// Rounds off the peak within about 14 degrees. `phase.wgsl` agrees.
const SOFTENING: f64 = 0.06;
/// The mean cosine of the narrow lobe that stands for the peak in `resolve.wgsl`.
const LOBE_COSINE: f64 = 33.0 / 34.0;

uniform! {
    SplitPhase {
        g: f32,
        /// 1 for Cornette-Shanks and 0 for Henyey-Greenstein.
        dipole: f32,
        /// Makes the smooth rest integrate to one.
        normalization: f32,
        /// The rest's share of scattering, such that the mean cosine is kept if the peak has no width.
        kept: f32,
        /// The same, if the peak is the narrow lobe.
        kept_beside_lobe: f32,
        /// The rest's mean cosine.
        smooth_g: f32,
        /// One less the peak's mean cosine.
        peak_spread: f32,
        unused: f32,
    }
}

impl SplitPhase {
    pub fn henyey_greenstein(g: f64) -> Self {
        Self::new(g, 0.0)
    }

    pub fn cornette_shanks(g: f64) -> Self {
        Self::new(g, 1.0)
    }

    fn new(g: f64, dipole: f64) -> Self {
        let [whole, whole_moment] = moments(g, dipole, 0.0);
        let [rest, rest_moment] = moments(g, dipole, SOFTENING);
        let (mean, smooth_g) = (whole_moment / whole, rest_moment / rest);
        let peak_cosine = (whole_moment - rest_moment) / (whole - rest);
        let lobe = LOBE_COSINE.max(mean);
        Self {
            g: g as f32,
            dipole: dipole as f32,
            normalization: rest.recip() as f32,
            kept: ((1.0 - mean) / (1.0 - smooth_g)).min(1.0) as f32,
            kept_beside_lobe: ((lobe - mean) / (lobe - smooth_g)).clamp((1.0 - mean) / 2.0, 1.0) as f32,
            smooth_g: smooth_g as f32,
            peak_spread: (1.0 - peak_cosine).clamp(0.004, 0.1) as f32,
            unused: 0.0,
        }
    }
}

/// The integrals over the sphere of the unnormalized phase function, and of that times the cosine.
fn moments(g: f64, dipole: f64, softening: f64) -> [f64; 2] {
    const STEPS: u32 = 256;
    (0..STEPS).fold([0.0; 2], |[sum, moment], step| {
        // Steps in angle are finest at both poles, where peaks are.
        let share = (f64::from(step) + 0.5) / f64::from(STEPS);
        let (sine, cosine) = (PI * share * share * (3.0 - 2.0 * share)).sin_cos();
        let solid_angle = 2.0 * PI * sine * PI * 6.0 * share * (1.0 - share) / f64::from(STEPS);
        let base = (1.0 + g * g - 2.0 * g * cosine).hypot(softening);
        let value = (1.0 + dipole * cosine * cosine) / (base * base.sqrt()) * solid_angle;
        [sum + value, moment + value * cosine]
    })
}
