//! Converts between an EXR's primaries and Rec. 709, in which Airlight works.

use crate::ReadError;
use exr::{math::Vec2, meta::attribute::Chromaticities};
use glam::{DMat3, DVec3, Mat3};

const REC_709: Chromaticities = Chromaticities {
    red: Vec2(0.64, 0.33),
    green: Vec2(0.30, 0.60),
    blue: Vec2(0.15, 0.06),
    white: Vec2(0.3127, 0.3290),
};

/// The Bradford matrix, in which a change of white is a gain on each axis.
const CONE_FROM_XYZ: DMat3 =
    DMat3::from_cols_array(&[0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296]);

/// The matrix that takes the file's colours to Rec. 709 and its white to D65; `None` if they are there already.
pub(super) fn rec709_from_file(file: Option<Chromaticities>) -> Result<Option<Mat3>, ReadError> {
    let Some(file) = file.filter(|file| *file != REC_709) else { return Ok(None) };
    let matrix = adapted_cone_from_rgb(REC_709).inverse() * adapted_cone_from_rgb(file);
    if !matrix.is_finite() || matrix.determinant().abs() < 1e-6 {
        return Err(ReadError::Unsupported("its chromaticities do not span a colour space".into()));
    }
    Ok(Some(matrix.as_mat3()))
}

/// Cone responses, scaled so that the space's white gives ones.
fn adapted_cone_from_rgb(space: Chromaticities) -> DMat3 {
    let xyz = |Vec2(x, y): Vec2<f32>| DVec3::new(x.into(), y.into(), 1.0 - f64::from(x) - f64::from(y));
    let directions = DMat3::from_cols(xyz(space.red), xyz(space.green), xyz(space.blue));
    let white = xyz(space.white);
    let xyz_from_rgb = directions * DMat3::from_diagonal(directions.inverse() * white);
    DMat3::from_diagonal((CONE_FROM_XYZ * white).recip()) * CONE_FROM_XYZ * xyz_from_rgb
}
