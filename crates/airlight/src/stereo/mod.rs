//! Two eyes: their cameras, and one picture moved to each.

pub mod reproject;

use crate::environment::range::within;
use crate::{Camera, Error, Projection};
use glam::{DVec3, Mat4};

/// Two eyes with parallel axes, whose pictures are shifted to agree at one depth. Lengths are in the host's units.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Stereo {
    /// From one eye to the other, 0 to 1e9. A person's is 0.064 m.
    pub baseline: f32,
    /// The depth that seems to lie in the screen, from 1e-6. A headset's is infinite.
    pub convergence: f32,
}

impl Stereo {
    /// Eyes `baseline` apart that agree at the depth `convergence`.
    pub fn new(baseline: f32, convergence: f32) -> Self {
        Self { baseline, convergence }
    }

    /// The left eye and the right, on either side of a perspective `camera`.
    pub fn cameras(&self, camera: &Camera) -> Result<[Camera; 2], Error> {
        within("stereo.baseline", self.baseline, 0.0..=1e9)?;
        within("stereo.convergence", self.convergence, 1e-6..=f32::INFINITY)?;
        let rows = match &camera.projection {
            Projection::Matrix(matrix) => Mat4::from_cols_array_2d(matrix).transpose(),
            Projection::Equirectangular => Mat4::IDENTITY,
        };
        let clip_w_per_depth = rows.w_axis.truncate().length();
        if clip_w_per_depth == 0.0 {
            return Err(Error::invalid("camera.projection", "without perspective", "perspective for stereo"));
        }
        let x_axis = camera.rotation()?.x_axis;
        Ok([-0.5, 0.5].map(|side: f32| {
            let aside = side * self.baseline * rows.x_axis.x.signum();
            let shift = rows.x_axis.x * aside / (self.convergence * clip_w_per_depth);
            let shifted = Mat4 { x_axis: rows.x_axis + rows.w_axis * shift, ..rows };
            Camera {
                position: (DVec3::from(camera.position) + x_axis * f64::from(aside)).into(),
                projection: Projection::Matrix(shifted.transpose().to_cols_array_2d()),
                ..camera.clone()
            }
        }))
    }
}
