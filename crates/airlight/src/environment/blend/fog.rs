//! Blends height fog and haze.

use super::{mix::Mix, parts::Part};
use crate::environment::{Fog, Haze, HazeMeasure, RampStop};

/// Fog thinner than this, per metre, hardly shows.
const FAINT_FOG: f64 = 5e-5;

impl Mix {
    /// Stop by stop. The shorter ramp repeats its last stop, and no ramp is a white one.
    fn ramp(self, from: &[RampStop], to: &[RampStop]) -> Vec<RampStop> {
        let stop = |ramp: &[RampStop], other: &[RampStop], at: usize| {
            ramp.get(at).or(ramp.last()).cloned().unwrap_or_else(|| RampStop::new(other[at].distance, [1.0; 3]))
        };
        let blended = (0..from.len().max(to.len())).map(|at| {
            let (start, end) = (stop(from, to, at), stop(to, from, at));
            RampStop::new(self.linear(start.distance, end.distance), self.color(start.color, end.color))
        });
        blended.collect()
    }
}

impl Part for Fog {
    fn unseen(&self) -> Self {
        Self { extinction: 0.0, ..self.clone() }
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        // Weighting the bases by falloff blends the density by ratios at every height. A plain mean of a high, gentle
        // fog and a low, steep one would be far denser at the ground than either.
        let falloff = mix.wide(self.falloff.into(), other.falloff.into());
        let by_falloff = if falloff > 0.0 { Mix(mix.0 * f64::from(other.falloff) / falloff) } else { mix };
        Self {
            extinction: mix.even(self.extinction, other.extinction, FAINT_FOG),
            base: by_falloff.linear(self.base, other.base),
            falloff: falloff as f32,
            albedo: mix.color(self.albedo, other.albedo),
            g: mix.linear(self.g, other.g),
            max_opacity: mix.linear(self.max_opacity, other.max_opacity),
            ramp: mix.ramp(&self.ramp, &other.ramp),
        }
    }
}

impl Part for Haze {
    fn unseen(&self) -> Self {
        Self { max_opacity: 0.0, ..self.clone() }
    }

    fn pairs_with(&self, other: &Self) -> bool {
        let sort = |haze: &Self| (haze.measure, haze.color.is_some(), haze.start < haze.end);
        sort(self) == sort(other)
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        let along = |from, to| match self.measure {
            HazeMeasure::Distance => mix.even(from, to, 1.0),
            HazeMeasure::RawDepth => mix.linear(from, to),
        };
        let (start, end) = (along(self.start, other.start), along(self.end, other.end));
        // Rounding can close a span that is a hair wide.
        let nearer = mix.nearer(self, other);
        let (start, end) = if start == end { (nearer.start, nearer.end) } else { (start, end) };
        Self {
            start,
            end,
            color: self.color.zip(other.color).map(|(from, to)| mix.colored_strength(from, to)),
            max_opacity: mix.linear(self.max_opacity, other.max_opacity),
            ramp: mix.ramp(&self.ramp, &other.ramp),
            ..nearer.clone()
        }
    }
}
