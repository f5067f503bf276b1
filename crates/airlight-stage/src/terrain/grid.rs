//! A rectangle of numbers that either repeats or ends at its edges.

use glam::Vec2;
use rayon::prelude::*;

/// Values in rows from north to south. Sample `(x, z)` lies at exactly those coordinates.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grid {
    pub columns: usize,
    pub rows: usize,
    /// Whether the grid tiles the plane, in which case its sides are powers of two. Otherwise its edges extend.
    pub repeats: bool,
    pub values: Vec<f32>,
}

impl Grid {
    pub fn from_fn(columns: usize, rows: usize, repeats: bool, value: impl Fn(i32, i32) -> f32 + Sync) -> Self {
        Self { columns, rows, repeats, values: tabulate(columns, rows, value) }
    }

    /// A square that repeats.
    pub fn tile(side: usize, value: impl Fn(i32, i32) -> f32 + Sync) -> Self {
        Self::from_fn(side, side, true, value)
    }

    /// Another grid of the same shape.
    pub fn with(&self, value: impl Fn(i32, i32) -> f32 + Sync) -> Self {
        Self::from_fn(self.columns, self.rows, self.repeats, value)
    }

    #[inline]
    pub fn index(&self, x: i32, z: i32) -> usize {
        let (last_x, last_z) = (self.columns as i32 - 1, self.rows as i32 - 1);
        let (x, z) = if self.repeats { (x & last_x, z & last_z) } else { (x.clamp(0, last_x), z.clamp(0, last_z)) };
        z as usize * self.columns + x as usize
    }

    #[inline]
    pub fn at(&self, x: i32, z: i32) -> f32 {
        self.values[self.index(x, z)]
    }

    /// The bilinear value between samples.
    #[inline]
    pub fn sample(&self, position: Vec2) -> f32 {
        let (x, z) = (floor(position.x), floor(position.y));
        let (u, v) = (position.x - x as f32, position.y - z as f32);
        let row = |z| lerp(self.at(x, z), self.at(x + 1, z), u);
        lerp(row(z), row(z + 1), v)
    }

    /// Change per sample, by central differences.
    #[inline]
    pub fn gradient(&self, x: i32, z: i32) -> Vec2 {
        0.5 * Vec2::new(self.at(x + 1, z) - self.at(x - 1, z), self.at(x, z + 1) - self.at(x, z - 1))
    }

    /// Smoothed by a tent whose taps lie `reach` samples apart.
    pub fn blurred(&self, reach: i32) -> Self {
        let across = self.with(|x, z| 0.5 * self.at(x, z) + 0.25 * (self.at(x - reach, z) + self.at(x + reach, z)));
        self.with(|x, z| 0.5 * across.at(x, z) + 0.25 * (across.at(x, z - reach) + across.at(x, z + reach)))
    }

    /// The lowest and highest value.
    pub fn range(&self) -> [f32; 2] {
        self.values.iter().fold([f32::MAX, f32::MIN], |[low, high], &value| [low.min(value), high.max(value)])
    }
}

/// Evaluates `value` at every sample, row by row, on all cores.
pub(crate) fn tabulate<T: Clone + Default + Send>(
    columns: usize,
    rows: usize,
    value: impl Fn(i32, i32) -> T + Sync,
) -> Vec<T> {
    let mut values = vec![T::default(); columns * rows];
    values.par_chunks_mut(columns).with_min_len(16).enumerate().for_each(|(z, row)| {
        for (x, slot) in row.iter_mut().enumerate() {
            *slot = value(x as i32, z as i32);
        }
    });
    values
}

/// `f32::floor` is a library call on baseline x86-64, which would dominate every lookup.
#[inline]
pub(crate) fn floor(value: f32) -> i32 {
    let truncated = value as i32;
    truncated - i32::from(value < truncated as f32)
}

#[inline]
pub(crate) fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// The greater of two values, rounded off where they are within `blend` of each other.
#[inline]
pub(crate) fn smooth_max(a: f32, b: f32, blend: f32) -> f32 {
    a.max(b) + (blend - (a - b).abs()).max(0.0).powi(2) / (4.0 * blend)
}

#[inline]
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
