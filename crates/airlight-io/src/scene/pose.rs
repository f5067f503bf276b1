//! A camera's place and bearing, as angles and as a matrix.

use airlight::Space;
use glam::{DMat3, DMat4, DVec3, DVec4, Vec3};

pub(super) struct Pose {
    pub position: [f64; 3],
    pub azimuth_deg: f64,
    pub pitch_deg: f64,
    pub roll_deg: f64,
}

impl Pose {
    /// From the rows of a `world_from_view` whose camera looks along its -Z. Scale and shear are dropped.
    pub fn from_rows(rows: [[f64; 4]; 4], space: &Space) -> Result<Self, &'static str> {
        let matrix = DMat4::from_cols_array_2d(&rows).transpose();
        if !matrix.is_finite() || !matrix.row(3).abs_diff_eq(DVec4::W, 1e-4) {
            return Err("must be four rows of numbers, the last [0, 0, 0, 1]; if the position is there, transpose it");
        }
        let axes = level_from_world(space) * DMat3::from_mat4(matrix);
        let [right, up, back] = [axes.x_axis, axes.y_axis, axes.z_axis].map(DVec3::normalize_or_zero);
        if right.cross(up).dot(back) < 0.5 {
            return Err("must be a rotation, but it mirrors or flattens the view");
        }
        let azimuth_deg = f64::atan2(-back.x, back.z).to_degrees();
        let pitch_deg = f64::atan2(-back.y, back.x.hypot(back.z)).to_degrees();
        // Measured from the azimuth that was found, so the two agree even when looking straight down.
        let unrolled = level_from_view(azimuth_deg, pitch_deg, 0.0);
        let roll_deg = f64::atan2(-right.dot(unrolled.y_axis), right.dot(unrolled.x_axis)).to_degrees();
        Ok(Self { position: matrix.w_axis.truncate().into(), azimuth_deg, pitch_deg, roll_deg })
    }

    pub fn world_from_view(&self, space: &Space) -> DMat3 {
        level_from_world(space).transpose() * level_from_view(self.azimuth_deg, self.pitch_deg, self.roll_deg)
    }
}

/// Level space is east, up and south, whichever axis is the world's up.
pub(super) fn level_from_world(space: &Space) -> DMat3 {
    let axis = |azimuth, elevation| Vec3::from(space.direction(azimuth, elevation)).round().as_dvec3();
    DMat3::from_cols(axis(90.0, 0.0), axis(0.0, 90.0), axis(180.0, 0.0)).transpose()
}

pub(super) fn level_from_view(azimuth_deg: f64, pitch_deg: f64, roll_deg: f64) -> DMat3 {
    DMat3::from_rotation_y(-azimuth_deg.to_radians())
        * DMat3::from_rotation_x(pitch_deg.to_radians())
        * DMat3::from_rotation_z(-roll_deg.to_radians())
}
