//! The frame that particles are placed in, and what of it the camera sees.

use crate::Environment;
use crate::frame::FrameUniform;
use crate::transport::eye::{EQUIRECTANGULAR, PERSPECTIVE};
use crate::water::disturbance::Disturbances;
use glam::{DMat3, DVec3, DVec4, Vec3, Vec4};
use std::f64::consts::{FRAC_PI_2, PI};

#[derive(Debug, Clone, Copy)]
pub struct Scene<'a> {
    pub environment: &'a Environment,
    pub disturbances: &'a Disturbances,
    pub time_s: f64,
    pub frame: &'a FrameUniform,
    /// The camera's, in the host's axes and units.
    pub position: [f64; 3],
}

/// The columns are east, north and up at a position, in the host's axes.
pub fn local_axes(environment: &Environment, position: [f64; 3]) -> DMat3 {
    let up = environment.space.place(&environment.sky, position).up;
    let north = environment.space.north().reject_from_normalized(up).try_normalize();
    let north = north.unwrap_or_else(|| up.any_orthonormal_vector());
    DMat3::from_cols(north.cross(up), north, up)
}

/// East, north and up, in metres a second.
pub fn wind(speed: f32, from_azimuth: f32) -> DVec3 {
    let (east, north) = f64::from(from_azimuth).to_radians().sin_cos();
    DVec3::new(east, north, 0.0) * -f64::from(speed)
}

/// A ball that is flattened along `up`, in metres from the camera.
#[derive(Debug, Clone, Copy)]
pub struct Spheroid {
    pub center_m: DVec3,
    pub up: DVec3,
    pub radius_m: f64,
    pub half_height_m: f64,
}

impl Spheroid {
    /// The camera's distance from the centre, where the surface is at 1.
    pub fn radii_to_eye(&self) -> f64 {
        let upright_m = self.center_m.dot(self.up);
        (self.center_m / self.radius_m + self.up * upright_m * (1.0 / self.half_height_m - 1.0 / self.radius_m))
            .length()
    }

    /// The value of a plane's equation at the centre, and in xyz its gradient over the unit ball.
    fn plane(&self, plane: DVec4) -> DVec4 {
        let normal = plane.truncate();
        let gradient = normal * self.radius_m + self.up * normal.dot(self.up) * (self.half_height_m - self.radius_m);
        gradient.extend(normal.dot(self.center_m) + plane.w)
    }
}

impl Scene<'_> {
    pub fn offset_m(&self, position: [f64; 3]) -> DVec3 {
        (DVec3::from(position) - DVec3::from(self.position)) * self.environment.space.metres_per_unit
    }

    /// What particles are sorted by. It does not change as a camera with an eye turns.
    pub fn distance_m(&self, offset_m: Vec3) -> f32 {
        if self.has_eye() { offset_m.length() } else { offset_m.dot(self.frame.eye.forward) }
    }

    /// The height of a pixel there.
    pub fn pixel_m(&self, offset_m: DVec3) -> f64 {
        let eye = &self.frame.eye;
        let parallel_m = 2.0 * eye.upward.length() / eye.size.y;
        if self.has_eye() { offset_m.length() * f64::from(eye.pixel_angle) } else { parallel_m.into() }
    }

    pub fn has_eye(&self) -> bool {
        matches!(self.frame.eye.projection, PERSPECTIVE | EQUIRECTANGULAR)
    }

    /// Left, bottom, right and top in clip space, unless it is out of view.
    pub fn bounds(&self, body: &Spheroid) -> Option<[f32; 4]> {
        let eye = &self.frame.eye;
        let [[left, right], [bottom, top]] = if eye.projection == EQUIRECTANGULAR {
            self.panorama_spans(body)
        } else {
            let w = body.plane(if self.has_eye() { eye.forward.as_dvec3().extend(0.0) } else { DVec4::W });
            let [x, y] = [eye.clip_x, eye.clip_y].map(|row| body.plane(Vec4::from(row).as_dvec4()));
            if [w, w - x, w + x, w - y, w + y].iter().any(|side| side.w < -side.truncate().length()) {
                return None;
            }
            [x, y].map(|row| tangent_span(row, w))
        };
        Some([left, bottom, right, top].map(|edge| edge.clamp(-1.0, 1.0) as f32))
    }

    /// One that lies across the seam or a pole takes the whole width.
    fn panorama_spans(&self, body: &Spheroid) -> [[f64; 2]; 2] {
        let eye = &self.frame.eye;
        let [x, y, z] = [eye.across, eye.upward, eye.ray].map(|axis| axis.as_dvec3().dot(body.center_m));
        let radius_m = body.radius_m.max(body.half_height_m);
        let half_angle = |away_m: f64| if away_m > radius_m { (radius_m / away_m).asin() } else { 2.0 * PI };
        let (azimuth, elevation) = (x.atan2(z), y.atan2(x.hypot(z)));
        let (wide, tall) = (half_angle(x.hypot(z)), half_angle(body.center_m.length()));
        let across = if azimuth.abs() + wide > PI { [-PI, PI] } else { [azimuth - wide, azimuth + wide] };
        [across.map(|angle| angle / PI), [elevation - tall, elevation + tall].map(|angle| angle / FRAC_PI_2)]
    }
}

/// The two values of `row / w` whose planes touch the unit ball. One that reaches behind the eye has no bounds.
fn tangent_span(row: DVec4, w: DVec4) -> [f64; 2] {
    let product = |a: DVec4, b: DVec4| a.w * b.w - a.truncate().dot(b.truncate());
    let (square, middle) = (product(w, w), product(row, w));
    if square <= 0.0 {
        return [-1.0, 1.0];
    }
    let half = (middle * middle - square * product(row, row)).max(0.0).sqrt();
    [(middle - half) / square, (middle + half) / square]
}
