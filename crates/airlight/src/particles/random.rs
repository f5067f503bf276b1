//! Random numbers that depend on their keys alone.

use glam::DVec3;

/// Steele, Lea and Flood's SplitMix64.
#[derive(Debug, Clone)]
pub struct Random(u64);

impl Random {
    pub fn new(keys: &[u64]) -> Self {
        keys.iter().fold(Self(0), |mut random, key| Self(random.bits() ^ key))
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// From 0 up to 1.
    pub fn share(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.share()
    }

    /// From -1 to 1 along each axis.
    pub fn in_cube(&mut self) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.between(-1.0, 1.0)))
    }
}
