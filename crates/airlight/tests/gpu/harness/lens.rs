//! Cameras, and their rays as worked out without the library.

use airlight::{Camera, Projection};
use airlight_reference::{Ray, direction};
use glam::camera::rh::proj::directx;
use glam::{DMat3, DVec3, Mat3, Mat4};

/// A level camera's rotation in a Y-up world, from degrees.
pub fn look(azimuth: f64, pitch: f64) -> Mat3 {
    let (right, forward) = (direction(azimuth + 90.0, 0.0), direction(azimuth, pitch));
    DMat3::from_cols(right, right.cross(forward), -forward).as_mat3()
}

/// A camera `height` metres above the origin.
pub fn camera(height: f64, rotation: Mat3, clip_from_view: Mat4) -> Camera {
    Camera::new([0.0, height, 0.0], rotation.to_cols_array_2d(), Projection::Matrix(clip_from_view.to_cols_array_2d()))
}

/// A square view of `fov` degrees with reversed, infinite depth.
pub fn perspective(height: f64, azimuth: f64, pitch: f64, fov: f32) -> Camera {
    camera(height, look(azimuth, pitch), directx::perspective_infinite_reverse(fov.to_radians(), 1.0, 0.1))
}

pub fn panorama(height: f64) -> Camera {
    Camera::new([0.0, height, 0.0], Mat3::IDENTITY.to_cols_array_2d(), Projection::Equirectangular)
}

/// The ray through a pixel's centre, from where its view depth is zero.
pub fn pixel_ray(camera: &Camera, size: [u32; 2], x: u32, y: u32) -> Ray {
    let across = 2.0 * (f64::from(x) + 0.5) / f64::from(size[0]) - 1.0;
    let up = 1.0 - 2.0 * (f64::from(y) + 0.5) / f64::from(size[1]);
    let (origin, toward) = match &camera.projection {
        Projection::Matrix(clip_from_view) => {
            let view_from_clip = Mat4::from_cols_array_2d(clip_from_view).as_dmat4().inverse();
            let [a, b] = [0.25, 0.75].map(|depth| view_from_clip.project_point3(DVec3::new(across, up, depth)));
            let toward = (b - a) * (b.z.abs() - a.z.abs()).signum();
            (a - toward * (a.z / toward.z), toward)
        }
        _ => (DVec3::ZERO, direction(180.0 * across, 90.0 * up)),
    };
    let world_from_view = Mat3::from_cols_array_2d(&camera.world_from_view).as_dmat3();
    Ray::new(DVec3::from(camera.position) + world_from_view * origin, world_from_view * toward)
}
