//! The rays through a picture's pixels.

use crate::{args::DepthKind, size::Size};
use airlight::{Camera, Projection};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4Swizzles};
use std::f32::consts::{FRAC_PI_2, PI};

/// In view space and the scene's units.
struct Ray {
    origin: Vec3,
    /// One unit of planar depth long. A panorama has no view axis, so there it is one unit long.
    step: Vec3,
}

fn rays(camera: &Camera, size: Size) -> impl Iterator<Item = Ray> {
    let [width, height] = size.as_usize();
    (0..width * height).map(move |at| {
        let pixel = Vec2::new((at % width) as f32, (at / width) as f32) + 0.5;
        let ndc = pixel * Vec2::new(2.0 / width as f32, -2.0 / height as f32) + Vec2::new(-1.0, 1.0);
        let Projection::Matrix(matrix) = &camera.projection else {
            let ((right, ahead), (up, level)) = ((PI * ndc.x).sin_cos(), (FRAC_PI_2 * ndc.y).sin_cos());
            return Ray { origin: Vec3::ZERO, step: Vec3::new(right * level, up, -ahead * level) };
        };
        let clip_from_view = Mat4::from_cols_array_2d(matrix);
        let scale = Vec2::new(clip_from_view.x_axis.x, clip_from_view.y_axis.y);
        match clip_from_view.z_axis.w == 0.0 {
            true => Ray { origin: ((ndc - clip_from_view.w_axis.xy()) / scale).extend(0.0), step: Vec3::NEG_Z },
            false => Ray { origin: Vec3::ZERO, step: ((ndc + clip_from_view.z_axis.xy()) / scale).extend(-1.0) },
        }
    })
}

impl Ray {
    fn planar(&self, depth: f32, kind: DepthKind) -> f32 {
        if kind == DepthKind::Radial { depth / self.step.length() } else { depth }
    }
}

/// Depth along the view axis. A panorama's stays radial.
pub fn planar_depth(camera: &Camera, size: Size, depth: &[f32], kind: DepthKind) -> Vec<f32> {
    rays(camera, size).zip(depth).map(|(ray, depth)| ray.planar(*depth, kind)).collect()
}

/// Where each pixel's surface is from the camera, in the scene's axes and the unit of `depth`. The background has no place.
pub fn positions(camera: &Camera, size: Size, depth: &[f32], kind: DepthKind) -> impl Iterator<Item = Option<Vec3>> {
    let world_from_view = Mat3::from_cols_array_2d(&camera.world_from_view);
    rays(camera, size).zip(depth).map(move |(ray, depth)| {
        depth.is_finite().then(|| world_from_view * (ray.origin + ray.step * ray.planar(*depth, kind)))
    })
}
