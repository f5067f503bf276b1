//! Where the layers' cascades lie. They hold still among the drifting clouds until the camera has come some way, so
//! that their rays can be renewed a few at a time.

use super::CASCADE_TEXELS;
use glam::{DVec2, DVec3};

pub const FINEST_TEXEL_M: f64 = 56.0;
const GROWTH: f64 = 4.0;
/// How many of the finest texels the camera may be from the middle: one of the next cascade's.
const SLACK_TEXELS: f64 = GROWTH;

/// The rays toward the light, as the camera sees them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shear {
    /// The camera's place among the drifting clouds.
    pub eye_m: DVec3,
    /// Level: across the light's heading, and along it.
    pub axes: [DVec3; 2],
    /// Metres along the heading for each metre of climb.
    pub run: f64,
    /// The height at which a ray's coordinates are its plain offset from the camera.
    pub reference_m: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cascades {
    /// Each middle ray passes over one of these points, at the height of `pivot_m`.
    middles_m: [DVec3; 3],
    pivot_m: f64,
    /// Of the finest, across and along.
    texel_m: DVec2,
}

impl Cascades {
    /// `last` if it still serves. Otherwise cascades about the camera, whole texels away from it.
    pub fn follow(last: Option<&Self>, shear: &Shear, texel_m: DVec2, pivot_m: f64) -> Self {
        let last = last.filter(|last| last.texel_m == texel_m);
        if let Some(last) = last.filter(|last| (last.offset_m(0, shear) / texel_m).abs().max_element() < SLACK_TEXELS) {
            return *last;
        }
        let lattice = last.copied().unwrap_or(Self { middles_m: [DVec3::ZERO; 3], pivot_m: 0.0, texel_m });
        let middles_m = [0, 1, 2].map(|index| {
            let (offset_m, texel_m) = (lattice.offset_m(index, shear), lattice.texel_m(index));
            let offset_m = offset_m - (offset_m / texel_m).round() * texel_m;
            let along_m = offset_m.y - (shear.reference_m - pivot_m) * shear.run;
            shear.eye_m + shear.axes[0] * offset_m.x + shear.axes[1] * along_m
        });
        Self { middles_m, pivot_m, texel_m }
    }

    fn texel_m(&self, index: usize) -> DVec2 {
        self.texel_m * GROWTH.powi(index as i32)
    }

    fn offset_m(&self, index: usize, shear: &Shear) -> DVec2 {
        let level_m = DVec2::from(shear.axes.map(|axis| axis.dot(self.middles_m[index] - shear.eye_m)));
        level_m + DVec2::Y * (shear.reference_m - self.pivot_m) * shear.run
    }

    /// For each: its middle across and along the light's heading, and one over each half width.
    pub fn uniform(&self, shear: &Shear) -> [[f32; 4]; 3] {
        [0, 1, 2].map(|index| {
            let (middle, scale) =
                (self.offset_m(index, shear), 2.0 / self.texel_m(index) / f64::from(CASCADE_TEXELS - 1));
            [middle.x, middle.y, scale.x, scale.y].map(|value| value as f32)
        })
    }
}
