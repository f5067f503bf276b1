//! The camera without its jitter, this frame and the last.

use crate::gpu::{Array, uniform};
use crate::transport::eye::{EQUIRECTANGULAR, Eye, PERSPECTIVE};
use glam::{DVec3, Vec2, Vec3, Vec4};

/// A projection whose centre moves less than this many pixels is taken to be jittered.
const JITTER_PIXELS: f32 = 1.5;

uniform! {
    Lens {
        /// Rows of the map from an offset from this frame's camera to clip x, y and w.
        present: Array<[f32; 4], 3>,
        past: Array<[f32; 4], 3>,
        /// How far the clouds have drifted since the last frame.
        drift_m: Vec3,
        /// This frame's pre-exposure over the last frame's.
        exposure_change: f32,
        /// The host's clip coordinates less the steady ones.
        jitter: Vec2,
        unused: Vec2,
    }
}

/// What the next frame needs of this one.
#[derive(Debug, Clone, PartialEq)]
pub struct Pose {
    rows: [Vec4; 3],
    center: Vec2,
    eye_m: DVec3,
    drift_m: DVec3,
    pre_exposure: f32,
}

impl Lens {
    /// `eye_m` and `drift_m` are in metres from the origin, so shifting the origin with the camera changes nothing.
    pub fn new(eye: &Eye, eye_m: DVec3, drift_m: DVec3, last: Option<&Pose>) -> (Self, Pose) {
        let (x, y) = (Vec4::from(eye.clip_x), Vec4::from(eye.clip_y));
        let (rows, center) = match eye.projection {
            EQUIRECTANGULAR => ([eye.across, eye.upward, eye.ray].map(|axis| axis.extend(0.0)), Vec2::ZERO),
            PERSPECTIVE => (
                [x, y, eye.forward.extend(0.0)],
                Vec2::new(x.truncate().dot(eye.forward), y.truncate().dot(eye.forward)),
            ),
            _ => ([x, y, Vec4::W], Vec2::new(x.w, y.w)),
        };
        let near = |steady: &Vec2| ((center - *steady) * eye.size / 2.0).abs().max_element() < JITTER_PIXELS;
        let steady = last.map(|last| last.center).filter(near).unwrap_or(center);
        let jitter = center - steady;
        let rows = [rows[0] - rows[2] * jitter.x, rows[1] - rows[2] * jitter.y, rows[2]];
        let pose = Pose { rows, center: steady, eye_m, drift_m, pre_exposure: eye.pre_exposure };
        let last = last.unwrap_or(&pose);
        let moved_m = (eye_m - last.eye_m).as_vec3();
        let lens = Self {
            present: Array(rows.map(Vec4::into)),
            past: Array(last.rows.map(|row| row.with_w(row.w + row.truncate().dot(moved_m)).into())),
            drift_m: (drift_m - last.drift_m).as_vec3(),
            exposure_change: eye.pre_exposure / last.pre_exposure,
            jitter,
            unused: Vec2::ZERO,
        };
        (lens, pose)
    }

    /// Whether the picture has stayed where it was, to within rounding.
    pub fn is_still(&self) -> bool {
        let same =
            |(a, b): (&[f32; 4], &[f32; 4])| Vec4::from(*a).abs_diff_eq(Vec4::from(*b), 1e-5 * Vec4::from(*a).length());
        self.present.0.iter().zip(&self.past.0).all(same)
    }
}
