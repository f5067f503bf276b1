//! Rays through the pixels of an image.

use glam::DVec3;

use crate::{Ray, direction};

/// How directions are laid out in an image.
#[derive(Clone, Copy, Debug)]
pub enum Projection {
    /// A pinhole with square pixels and no roll.
    Perspective {
        /// Degrees by which the view axis points up.
        pitch: f64,
        /// Vertical field of view, in degrees.
        fov: f64,
    },
    /// The whole sphere, with azimuth across and elevation down.
    Equirect,
}

/// A place and a way of looking.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// In metres.
    pub position: DVec3,
    /// Degrees clockwise from north, at the image's centre.
    pub azimuth: f64,
    /// The layout of the image.
    pub projection: Projection,
}

impl Camera {
    /// The ray through the centre of a pixel. Row 0 is the top.
    pub fn ray(&self, column: u32, row: u32, width: u32, height: u32) -> Ray {
        let across = (f64::from(column) + 0.5) / f64::from(width) - 0.5;
        let down = (f64::from(row) + 0.5) / f64::from(height) - 0.5;
        let toward = match self.projection {
            Projection::Equirect => direction(self.azimuth + 360.0 * across, -180.0 * down),
            Projection::Perspective { pitch, fov } => {
                let (forward, right) = (direction(self.azimuth, pitch), direction(self.azimuth + 90.0, 0.0));
                let aspect = f64::from(width) / f64::from(height);
                forward + (right * across * aspect + forward.cross(right) * down) * 2.0 * (0.5 * fov).to_radians().tan()
            }
        };
        Ray::new(self.position, toward)
    }
}
