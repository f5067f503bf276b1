//! What is in the water, as `medium.wgsl` needs it.

mod fit;

use crate::Water;
use crate::gpu::{Array, shader, source, uniform};
use fit::Tint;
use glam::Vec3;
use std::f32::consts::{LOG2_E, PI};

source!(MEDIUM = "../medium.wgsl", [shader::MATH, crate::media::PHASE, crate::frame::FRAME]);

/// Red, green, blue and nothing.
type Color = [f32; 4];

uniform! {
    /// Other shaders read only the first three fields. The amounts of light are over 4 pi, and a direction is its
    /// amount times a part of its mean direction.
    WaterOptics {
        absorption: Vec3,
        g: f32,
        scattering: Vec3,
        /// Where the sky's first scattering peaks, and how it falls away.
        rim_descent: f32,
        albedo: Vec3,
        rim_sharpness: f32,
        /// Halvings a metre: of the beam and of the light about it, along the beam; of skylight and of the light of
        /// the deep, with depth.
        beam_rate: Vec3,
        rim_power: f32,
        spread_rate: Color,
        sky_rate: Color,
        deep_rate: Color,
        fresh: Color,
        fresh_sunward: Color,
        fresh_upward: Color,
        aged: Color,
        aged_sunward: Color,
        aged_upward: Color,
        /// Of the beam's rise, which scales aged light.
        aged_power: Color,
        returned: Color,
        returned_sunward: Color,
        returned_upward: Color,
        /// Returned light's growth with the beam's rise.
        returned_gain: Color,
        /// The lobe's growth with the sight's descent.
        tilt: Color,
        /// Fresh light that has scattered just once before.
        halo: Color,
        halo_tilt: Color,
        /// Below zero, mostly: little returned light comes down through Snell's window.
        overhead: Color,
        sky_aged: Color,
        sky_aged_upward: Color,
        sky_returned: Color,
        sky_returned_upward: Color,
        sky_tilt: Color,
        sky_window: Color,
        sky_floor: Color,
        /// For the irradiance of surfaces. The lists are polynomials in how far one faces up.
        lit_power: Color,
        lit_sky: Color,
        lit_aged: Array<Color, 3>,
        lit_returned: Array<Color, 3>,
    }
}

impl WaterOptics {
    pub fn new(water: &Water) -> Self {
        let (absorption, scattering, g) = water.optics();
        let tints = [0, 1, 2].map(|color| Tint::new(absorption[color], scattering[color], g));
        let each = |of: &dyn Fn(&Tint) -> f32| [of(&tints[0]), of(&tints[1]), of(&tints[2]), 0.0];
        let rate = |of: &dyn Fn(&Tint) -> f32| each(&|tint| of(tint) * tint.extinction * LOG2_E);
        let signed = |fit| each(&|tint| tint.at(fit));
        let positive = |fit| each(&|tint| tint.at(fit).exp());
        let back = |tint: &Tint| tint.albedo * (1.0 - g);

        let sphere = 4.0 * PI;
        let aged = |tint: &Tint| tint.albedo * tint.at(fit::AGED).exp() / sphere;
        let returned = |tint: &Tint| back(tint) * tint.at(fit::RETURNED).exp() / sphere;
        let sky_aged = |tint: &Tint| tint.at(fit::SKY_AGED).exp() / sphere;
        let sky_returned = |tint: &Tint| back(tint) * tint.at(fit::SKY_RETURNED).exp() / sphere;
        Self {
            absorption: absorption.into(),
            g,
            scattering: scattering.into(),
            rim_descent: -0.85 - 0.1 * tints[0].at(fit::RIM_SHIFT),
            albedo: Vec3::from_slice(&each(&|tint| tint.albedo)),
            rim_sharpness: (-tints[0].at(fit::RIM_WIDTH)).exp() / (1.0 - g),
            beam_rate: Vec3::from_slice(&rate(&|_| 1.0)),
            rim_power: tints[0].at(fit::RIM_POWER).exp(),
            spread_rate: rate(&|tint| tint.deep + (1.0 - tint.deep) * tint.share(fit::SPREAD_RATE)),
            sky_rate: rate(&|tint| tint.deep + (1.2 - tint.deep) * tint.at(fit::SKY_RATE).exp()),
            deep_rate: rate(&|tint| tint.deep),
            fresh: each(&|tint| tint.at(fit::FRESH).exp() / sphere),
            fresh_sunward: each(&|tint| g * tint.at(fit::FRESH_SUNWARD) / sphere),
            fresh_upward: each(&|tint| g * tint.at(fit::FRESH_UPWARD) / sphere),
            aged: each(&aged),
            aged_sunward: each(&|tint| aged(tint) * g * tint.at(fit::AGED_SUNWARD)),
            aged_upward: each(&|tint| aged(tint) * tint.at(fit::AGED_UPWARD)),
            aged_power: positive(fit::AGED_POWER),
            returned: each(&returned),
            returned_sunward: each(&|tint| returned(tint) * g * tint.at(fit::RETURNED_SUNWARD)),
            returned_upward: each(&|tint| returned(tint) * tint.at(fit::RETURNED_UPWARD)),
            returned_gain: signed(fit::RETURNED_GAIN),
            tilt: signed(fit::TILT),
            halo: signed(fit::HALO),
            halo_tilt: signed(fit::HALO_TILT),
            overhead: each(&|tint| 0.1 * sphere * returned(tint) * tint.at(fit::OVERHEAD)),
            sky_aged: each(&sky_aged),
            sky_aged_upward: each(&|tint| sky_aged(tint) * tint.share(fit::SKY_AGED_UPWARD)),
            sky_returned: each(&sky_returned),
            sky_returned_upward: each(&|tint| sky_returned(tint) * tint.share(fit::SKY_RETURNED_UPWARD)),
            sky_tilt: signed(fit::SKY_TILT),
            sky_window: each(&|tint| 0.3 * tint.at(fit::SKY_WINDOW).exp()),
            sky_floor: each(&|tint| 0.02 * (1.0 - g) * tint.at(fit::SKY_FLOOR)),
            lit_power: positive(fit::LIT_POWER),
            lit_sky: positive(fit::LIT_SKY),
            lit_aged: Array([
                each(&|tint| back(tint) * tint.at(fit::LIT_AGED_BELOW).exp()),
                each(&|tint| tint.at(fit::LIT_AGED_ABOVE).exp() + tint.at(fit::LIT_AGED_ASIDE)),
                each(&|tint| -tint.at(fit::LIT_AGED_ASIDE)),
            ]),
            lit_returned: Array([
                each(&|tint| back(tint) * tint.at(fit::LIT_RETURNED_BELOW).exp()),
                each(&|tint| back(tint) * tint.at(fit::LIT_RETURNED_SLOPE)),
                each(&|tint| back(tint) * tint.at(fit::LIT_RETURNED_CURVE)),
            ]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_light_of_the_deep_fades_as_transport_theory_says() {
        // Without a forward lobe, albedo = k / artanh(k) (Case and Zweifel 1967).
        for deep in [0.1_f32, 0.5, 0.9] {
            let albedo = deep / deep.atanh();
            assert!((Tint::new(1.0 - albedo, albedo, 0.0).deep - deep).abs() < 1e-4);
        }
        // With little absorption it diffuses.
        assert!((Tint::new(1e-4, 1.0, 0.8).deep / (3e-4_f32 * 0.2).sqrt() - 1.0).abs() < 0.01);
    }

    #[test]
    fn every_valid_water_has_finite_terms_and_rates_in_order() {
        const AMOUNTS: [f32; 7] = [0.0, 1e-40, 1e-4, 0.03, 0.4, 5.0, 100.0];
        for (absorption, scattering) in AMOUNTS.into_iter().flat_map(|first| AMOUNTS.map(|second| (first, second))) {
            for g in [0.0, 0.5, 0.8, 0.95] {
                let (absorption, scattering) = (Some([absorption; 3]), Some([scattering; 3]));
                let optics = WaterOptics::new(&Water { absorption, scattering, g: Some(g), ..Water::default() });
                assert!(bytemuck::cast_slice(&[optics]).iter().all(|value: &f32| value.is_finite()), "{optics:?}");
                assert!([optics.deep_rate[0], optics.spread_rate[0], optics.beam_rate.x].is_sorted(), "{optics:?}");
                assert!(optics.deep_rate[0] <= optics.sky_rate[0] && optics.returned_gain[0] < 2.9, "{optics:?}");
            }
        }
    }
}
