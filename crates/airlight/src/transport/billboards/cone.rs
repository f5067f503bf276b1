//! A cone that holds all of a view's sights.

use crate::transport::eye::{Eye, PERSPECTIVE};
use glam::{DVec3, UVec2};
use std::f64::consts::PI;

#[derive(Debug, Clone, Copy)]
pub struct Cone {
    pub axis: DVec3,
    pub half_angle: f64,
    /// Of a cloud pixel.
    pub pixel_angle: f64,
}

impl Cone {
    /// `size` is in cloud pixels.
    pub fn new(eye: &Eye, size: UVec2) -> Self {
        let [ray, across, upward] = [eye.ray, eye.across, eye.upward].map(|vector| vector.as_dvec3());
        let axis = ray.normalize();
        let pixel_angle = f64::from(eye.pixel_angle * eye.size.y) / f64::from(size.y);
        if eye.projection != PERSPECTIVE {
            return Self { axis, half_angle: PI, pixel_angle };
        }
        let corners = [across + upward, across - upward, upward - across, -across - upward];
        let angles = corners.map(|aside| axis.cross(ray + aside).length().atan2(axis.dot(ray + aside)));
        Self { axis, half_angle: angles.into_iter().fold(0.0, f64::max), pixel_angle }
    }

    pub fn solid_angle(&self) -> f64 {
        4.0 * PI * (0.5 * self.half_angle).sin().powi(2)
    }

    /// The least and greatest product of `vector` with a point of the cone that is within `radius` of its tip.
    pub fn extent(&self, vector: DVec3, radius: f64) -> [f64; 2] {
        [-1.0, 1.0].map(|sign| {
            let angle = self.axis.dot(sign * vector.normalize_or_zero()).clamp(-1.0, 1.0).acos();
            sign * radius * vector.length() * (angle - self.half_angle).max(0.0).cos().max(0.0)
        })
    }
}
