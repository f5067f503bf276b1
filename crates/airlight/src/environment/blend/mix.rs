//! The ways from one number to another.

use std::array;

/// Light or air below this share of the greater end hardly shows.
const FAINT_SHARE: f32 = 0.05;

/// A share of the way. Its results never leave the span of their ends, so ranges hold and equal ends stay exact.
#[derive(Clone, Copy)]
pub(super) struct Mix(pub f64);

impl Mix {
    pub fn nearer<T>(self, from: T, to: T) -> T {
        if self.0 < 0.5 { from } else { to }
    }

    pub fn wide(self, from: f64, to: f64) -> f64 {
        between(from * (1.0 - self.0) + to * self.0, from, to)
    }

    pub fn linear(self, from: f32, to: f32) -> f32 {
        self.wide(from.into(), to.into()) as f32
    }

    pub fn color(self, from: [f32; 3], to: [f32; 3]) -> [f32; 3] {
        array::from_fn(|at| self.linear(from[at], to[at]))
    }

    pub fn point<const N: usize>(self, from: [f64; N], to: [f64; N]) -> [f64; N] {
        array::from_fn(|at| self.wide(from[at], to[at]))
    }

    pub fn angle(self, from: f32, to: f32) -> f32 {
        let turn = (f64::from(to) - f64::from(from) + 180.0).rem_euclid(360.0) - 180.0;
        if turn == 0.0 { from } else { (f64::from(from) + turn * self.0).rem_euclid(360.0) as f32 }
    }

    /// By ratios, for sizes that are never 0.
    pub fn ratio(self, from: f64, to: f64) -> f64 {
        between(self.wide(from.ln(), to.ln()).exp(), from, to)
    }

    pub fn length(self, from: f32, to: f32) -> f32 {
        self.ratio(from.into(), to.into()) as f32
    }

    pub fn extents<const N: usize>(self, from: [f64; N], to: [f64; N]) -> [f64; N] {
        array::from_fn(|at| self.ratio(from[at], to[at]))
    }

    /// By ratios above `faint` and linearly below it, so that 0 can be reached.
    pub fn even(self, from: f32, to: f32, faint: f64) -> f32 {
        let [start, end] = [from, to].map(|value| (f64::from(value) / faint).asinh());
        between(self.wide(start, end).sinh() * faint, from.into(), to.into()) as f32
    }

    pub fn strength(self, from: f32, to: f32) -> f32 {
        self.even(from, to, f64::from(FAINT_SHARE) * f64::from(from.max(to)))
    }

    /// One share for all channels, so that a fading colour keeps its hue.
    pub fn colored_strength(self, from: [f32; 3], to: [f32; 3]) -> [f32; 3] {
        let [start, end] = [from, to].map(|[r, g, b]| r.max(g).max(b));
        let is_level = (end - start).abs() <= 1e-3 * start.max(end);
        let share = if is_level { self.0 } else { ((self.strength(start, end) - start) / (end - start)).into() };
        Self(share).color(from, to)
    }
}

/// NaN gives the lesser end.
fn between(value: f64, one_end: f64, other_end: f64) -> f64 {
    value.max(one_end.min(other_end)).min(one_end.max(other_end))
}
