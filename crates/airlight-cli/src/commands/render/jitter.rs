//! Cameras that are less than a pixel apart, whose pictures average to smooth edges.

use crate::size::Size;
use airlight::{Camera, Projection};
use glam::{EulerRot, Mat3, Mat4, Vec2, Vec3};
use std::f32::consts::{PI, TAU};

/// `count` cameras that cover a pixel evenly and whose mean is `camera`. A lone one is `camera` itself.
pub fn cameras(camera: &Camera, size: Size, count: u32) -> impl Iterator<Item = Camera> {
    let pixels = Vec2::from(size.0.map(|side| side as f32));
    offsets(count).into_iter().map(move |offset| {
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
    })
}

/// Hammersley points in pixels, centred on zero.
fn offsets(count: u32) -> Vec<Vec3> {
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
                assert!(points.iter().any(|point| point.truncate().signum() == Vec2::from(quarter)), "{count}");
            }
        }
    }
}
