//! Averages random samples over threads, repeatably.

use fastrand::Rng;
use rayon::prelude::*;

use crate::Rgb;

/// Samples that share one generator and one thread.
const BATCH: u32 = 512;

/// How hard to trace.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// Paths for each estimate; at least one is traced.
    pub samples: u32,
    /// The same seed gives the same result.
    pub seed: u64,
    /// Leave out light that has scattered more often than this. A bounce off the ground counts.
    pub max_order: Option<u32>,
}

impl Sampling {
    /// All orders of scattering, with seed 0.
    pub fn new(samples: u32) -> Self {
        Sampling { samples, seed: 0, max_order: None }
    }

    /// Single scattering. It has no noise in air and fog, so one sample is taken.
    pub fn single_scattering() -> Self {
        Sampling { max_order: Some(1), ..Sampling::new(1) }
    }

    /// The same settings with an independent seed, one for each `index`.
    pub fn stream(self, index: u64) -> Self {
        let scrambled = Rng::with_seed(self.seed).u64(..) ^ index;
        Sampling { seed: Rng::with_seed(scrambled).u64(..), ..self }
    }

    /// The mean of `sample`, which is given a number stratified over 0 to 1 and a generator.
    pub(crate) fn average(self, sample: impl Fn(f64, &mut Rng) -> Rgb + Sync) -> Estimate {
        let count = self.samples.max(1);
        let batch_sums = |batch: u32| {
            let mut rng = Rng::with_seed(self.stream(batch.into()).seed);
            (batch * BATCH..count).take(BATCH as usize).fold((Rgb::ZERO, 0.0), |(sum, squares), index| {
                let value = sample((f64::from(index) + rng.f64()) / f64::from(count), &mut rng);
                (sum + value, squares + value.element_sum().powi(2))
            })
        };
        // Summing in a fixed order keeps the last bits independent of the threads.
        let batches: Vec<_> = (0..count.div_ceil(BATCH)).into_par_iter().map(batch_sums).collect();
        let count = f64::from(count);
        let mean = batches.iter().map(|batch| batch.0).sum::<Rgb>() / count;
        let variance = batches.iter().map(|batch| batch.1).sum::<f64>() / count - mean.element_sum().powi(2);
        Estimate { mean, standard_error: (variance.max(0.0) / count).sqrt() }
    }
}

/// A traced quantity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// The result.
    pub mean: Rgb,
    /// The standard error of the sum of the three channels.
    pub standard_error: f64,
}

impl Estimate {
    /// With `share` of an independent estimate added. The error takes the greatest share for every colour.
    pub(crate) fn plus(self, other: Estimate, share: Rgb) -> Estimate {
        let standard_error = self.standard_error.hypot(other.standard_error * share.max_element());
        Estimate { mean: self.mean + other.mean * share, standard_error }
    }
}

/// A random optical depth to the next stop.
pub(crate) fn free_path(rng: &mut Rng) -> f64 {
    -(1.0 - rng.f64()).ln()
}
