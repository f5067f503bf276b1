//! Seeded random numbers, by Steele, Lea and Flood's SplitMix64.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::terrain::noise::Noise;

#[derive(Clone, Copy, Debug)]
pub(super) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Self(seed).bits())
    }

    /// A sequence unrelated to this one, which it does not advance.
    pub fn fork(self, label: u64) -> Self {
        Self::new(self.0 ^ Self(label).bits())
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    pub fn noise(&mut self) -> Noise {
        Noise::new(self.bits())
    }

    /// From 0 up to 1.
    pub fn share(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.share() as f32
    }

    /// From `-reach` to `reach`.
    pub fn within(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    pub fn chance(&mut self, likelihood: f32) -> bool {
        self.share() < likelihood.into()
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.share() * count as f64) as usize
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn angle(&mut self) -> f32 {
        self.between(0.0, TAU)
    }

    pub fn direction(&mut self) -> Vec3 {
        let y = self.within(1.0);
        heading(self.angle()) * (1.0 - y * y).sqrt() + Vec3::Y * y
    }
}

/// A level direction.
pub(super) fn heading(angle: f32) -> Vec3 {
    Vec3::new(angle.cos(), 0.0, angle.sin())
}
