//! Phase functions, per steradian. `cos` is 1 for light that carries straight on.

use std::f64::consts::PI;

use fastrand::Rng;

/// A mix of two Henyey-Greenstein lobes.
#[derive(Clone, Copy, Debug)]
pub struct Phase {
    /// Asymmetry of the main lobe.
    pub g: f64,
    /// Asymmetry of the second lobe.
    pub second_g: f64,
    /// The second lobe's share of the scattered light, 0 to 1.
    pub second_share: f64,
}

impl Phase {
    /// One lobe.
    pub fn new(g: f64) -> Self {
        Phase { g, second_g: 0.0, second_share: 0.0 }
    }

    /// The share of light per steradian that is turned by the angle whose cosine is `cos`.
    pub fn value(&self, cos: f64) -> f64 {
        (1.0 - self.second_share) * henyey_greenstein(self.g, cos)
            + self.second_share * henyey_greenstein(self.second_g, cos)
    }

    pub(crate) fn sample(&self, rng: &mut Rng) -> f64 {
        sample_henyey_greenstein(if rng.f64() < self.second_share { self.second_g } else { self.g }, rng)
    }
}

/// Henyey and Greenstein (1941).
pub(crate) fn henyey_greenstein(g: f64, cos: f64) -> f64 {
    let base = 1.0 + g * g - 2.0 * g * cos;
    (1.0 - g * g) / (4.0 * PI * base * base.sqrt())
}

pub(crate) fn sample_henyey_greenstein(g: f64, rng: &mut Rng) -> f64 {
    let uniform = 2.0 * rng.f64() - 1.0;
    if g.abs() < 1e-6 {
        return uniform;
    }
    let root = (1.0 - g * g) / (1.0 + g * uniform);
    ((1.0 + g * g - root * root) / (2.0 * g)).clamp(-1.0, 1.0)
}

/// Cornette and Shanks (1992). At `g` = 0 it is Rayleigh's phase function.
pub(crate) fn cornette_shanks(g: f64, cos: f64) -> f64 {
    henyey_greenstein(g, cos) * 1.5 * (1.0 + cos * cos) / (2.0 + g * g)
}

pub(crate) fn sample_cornette_shanks(g: f64, rng: &mut Rng) -> f64 {
    loop {
        let cos = sample_henyey_greenstein(g, rng);
        if 2.0 * rng.f64() < 1.0 + cos * cos {
            return cos;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The function integrates to one, and the sampler fills each band of angles as the function says.
    fn check(value: impl Fn(f64) -> f64, sample: impl Fn(&mut Rng) -> f64) {
        const BANDS: usize = 10;
        const STEPS: usize = 200_000;
        let (mut expected, mut drawn) = ([0.0; BANDS], [0.0; BANDS]);
        let band = |cos: f64| (((cos + 1.0) / 2.0 * BANDS as f64) as usize).min(BANDS - 1);
        let mut rng = Rng::with_seed(1);
        for step in 0..STEPS {
            let cos = 2.0 * (step as f64 + 0.5) / STEPS as f64 - 1.0;
            expected[band(cos)] += 4.0 * PI * value(cos) / STEPS as f64;
            drawn[band(sample(&mut rng))] += 1.0 / STEPS as f64;
        }
        assert!((expected.iter().sum::<f64>() - 1.0).abs() < 1e-5, "{expected:?}");
        assert!(expected.iter().zip(drawn).all(|(e, d)| (e - d).abs() < 0.004), "{expected:?} {drawn:?}");
    }

    #[test]
    fn phase_functions_are_normalised_and_sampled_as_they_are_valued() {
        for g in [-0.4, 0.0, 0.3, 0.85] {
            check(|cos| cornette_shanks(g, cos), |rng| sample_cornette_shanks(g, rng));
            for phase in [Phase::new(g), Phase { g, second_g: -0.3, second_share: 0.25 }] {
                check(|cos| phase.value(cos), |rng| phase.sample(rng));
            }
        }
    }
}
