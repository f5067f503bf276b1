//! Rays, directions and the shape of the world.

use std::f64::consts::TAU;

use glam::DVec3;

/// The unit vector at `azimuth` degrees clockwise from north and `elevation` degrees above the horizon.
pub fn direction(azimuth: f64, elevation: f64) -> DVec3 {
    let (east, north) = azimuth.to_radians().sin_cos();
    let (up, level) = elevation.to_radians().sin_cos();
    DVec3::new(east * level, up, -north * level)
}

/// A half-line in the world.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// In metres.
    pub origin: DVec3,
    /// A unit vector.
    pub direction: DVec3,
}

impl Ray {
    /// Normalises `direction`.
    pub fn new(origin: DVec3, direction: DVec3) -> Self {
        Ray { origin, direction: direction.normalize() }
    }

    /// The point `distance` metres along the ray.
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }
}

/// What height is measured from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Datum {
    Plane,
    Sphere { radius: f64 },
}

impl Datum {
    pub fn height(self, position: DVec3) -> f64 {
        match self {
            Datum::Plane => position.y,
            Datum::Sphere { radius } => (position + DVec3::Y * radius).length() - radius,
        }
    }

    pub fn up(self, position: DVec3) -> DVec3 {
        match self {
            Datum::Plane => DVec3::Y,
            Datum::Sphere { radius } => (position + DVec3::Y * radius).normalize(),
        }
    }
}

/// A random unit vector whose cosine with `axis` is `cos`.
pub(crate) fn around(axis: DVec3, cos: f64, rng: &mut fastrand::Rng) -> DVec3 {
    let (across, along) = axis.any_orthonormal_pair();
    let (sin_turn, cos_turn) = (TAU * rng.f64()).sin_cos();
    let sin = (1.0 - cos * cos).max(0.0).sqrt();
    (axis * cos + (across * cos_turn + along * sin_turn) * sin).normalize()
}
