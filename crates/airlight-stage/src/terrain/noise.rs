//! Seeded gradient noise that tiles the unit square.

use glam::Vec2;

use super::grid::{floor, lerp};

/// One of many independent noise fields.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Noise(u32);

impl Noise {
    pub fn new(seed: u64) -> Self {
        Self(mix(mix(seed as u32) ^ (seed >> 32) as u32))
    }

    /// A field unrelated to this one.
    pub fn fork(self, label: u32) -> Self {
        Self(mix(self.0.wrapping_add(label.wrapping_mul(0x9e37_79b9)) ^ 0x5bd1_e995))
    }

    #[inline]
    fn bits(self, x: i32, z: i32) -> u32 {
        mix(self.0 ^ (x as u32).wrapping_mul(0x8da6_b343) ^ (z as u32).wrapping_mul(0xd816_3841))
    }

    /// Uncorrelated values from 0 to 1.
    #[inline]
    pub fn white(self, x: i32, z: i32) -> f32 {
        (self.bits(x, z) >> 8) as f32 / (1 << 24) as f32
    }

    /// Perlin's noise, from about -1 to 1, with `cells` (a power of two) across the unit square.
    #[inline]
    pub fn smooth(self, position: Vec2, cells: i32) -> f32 {
        // The shift keeps the zeros of different fields from lining up.
        let shift = Vec2::new((self.0 & 0xff) as f32, (self.0 >> 8 & 0xff) as f32) / 256.0;
        let lattice = position * cells as f32 + shift;
        let (x, z) = (floor(lattice.x), floor(lattice.y));
        let within = lattice - Vec2::new(x as f32, z as f32);
        let corner = |i: i32, j: i32| {
            let bits = self.bits((x + i) & (cells - 1), (z + j) & (cells - 1));
            let gradient = Vec2::new(f32::from(bits as i16), f32::from((bits >> 16) as i16)) / 16384.0;
            gradient.dot(within - Vec2::new(i as f32, j as f32))
        };
        let ease = within * within * (3.0 - 2.0 * within);
        lerp(lerp(corner(0, 0), corner(1, 0), ease.x), lerp(corner(0, 1), corner(1, 1), ease.x), ease.y)
    }

    /// Octaves from `cells` upward, each `gain` times as strong as the last.
    pub fn fractal(self, position: Vec2, cells: i32, octaves: u32, gain: f32) -> f32 {
        (0..octaves).rev().fold(0.0, |finer, octave| self.fork(octave).smooth(position, cells << octave) + gain * finer)
    }

    /// As [`Self::fractal`], folded into sharp crests (after Musgrave's ridged fractal).
    pub fn ridged(self, position: Vec2, cells: i32, octaves: u32, gain: f32) -> f32 {
        let crest = |octave| 0.5 - 2.0 * self.fork(octave).smooth(position, cells << octave).abs();
        (0..octaves).rev().fold(0.0, |finer, octave| crest(octave) + gain * finer)
    }

    /// A smooth displacement.
    pub fn warp(self, position: Vec2, cells: i32) -> Vec2 {
        Vec2::new(self.fork(101).smooth(position, cells), self.fork(102).smooth(position, cells))
    }
}

/// Chris Wellons's `lowbias32` integer hash (public domain).
#[inline]
fn mix(mut bits: u32) -> u32 {
    bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    bits ^ bits >> 16
}
