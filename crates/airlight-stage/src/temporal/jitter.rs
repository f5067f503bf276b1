//! Cameras that are less than a pixel apart, whose pictures average to smooth edges.

use std::f32::consts::{PI, TAU};

use airlight::{Camera, Projection};
use glam::{EulerRot, Mat3, Mat4, UVec2, Vec3};

/// `count` cameras that cover a pixel of a picture of `size` evenly, for [`Surfaces::Jittered`](crate::Surfaces).
/// Their mean is `camera`, so a lone one is `camera` itself.
pub fn jittered_cameras(camera: &Camera, size: [u32; 2], count: u32) -> Vec<Camera> {
    offsets(count).into_iter().map(|offset| shifted(camera, size, offset)).collect()
}

pub(super) fn shifted(camera: &Camera, size: [u32; 2], offset: Vec3) -> Camera {
    let pixels = UVec2::from(size).as_vec2();
    let (mut camera, share) = (camera.clone(), offset.truncate() / pixels);
    if let Projection::Matrix(matrix) = &mut camera.projection {
        let shift = Mat4::from_translation((2.0 * share).extend(0.0));
        *matrix = (shift * Mat4::from_cols_array_2d(matrix)).to_cols_array_2d();
    } else {
        // A panorama cannot be shifted upward. Tilts about two level axes come to the same at every azimuth.
        let turn = Mat3::from_euler(EulerRot::YXZ, TAU * share.x, PI * share.y, PI * offset.z / pixels.y);
        camera.world_from_view = (Mat3::from_cols_array_2d(&camera.world_from_view) * turn).to_cols_array_2d();
    }
    camera
}

/// Hammersley points in pixels, centred on zero.
pub(super) fn offsets(count: u32) -> Vec<Vec3> {
    let point = |index| Vec3::new(index as f32 / count as f32, radical_inverse(index, 2), radical_inverse(index, 3));
    let centre = (0..count).map(point).sum::<Vec3>() / count as f32;
    (0..count).map(|index| point(index) - centre).collect()
}

fn radical_inverse(index: u32, base: u32) -> f32 {
    if index == 0 { 0.0 } else { ((index % base) as f32 + radical_inverse(index / base, base)) / base as f32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_are_centred_and_reach_every_quarter_of_the_pixel() {
        assert_eq!(offsets(1), [Vec3::ZERO]);
        for count in 4..=64 {
            let points = offsets(count);
            assert!(points.iter().sum::<Vec3>().length() < 1e-4);
            for quarter in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
                assert!(points.iter().any(|point| point.truncate().signum() == quarter.into()), "{count}");
            }
        }
    }
}
