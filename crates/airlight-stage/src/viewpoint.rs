//! The library's camera, restated in terrain space for the rasteriser.
//!
//! An *offset* is a position relative to the camera, in metres along the terrain's axes.

use airlight::{Projection, Space, UpAxis};
use glam::{DVec3, Mat2, Mat3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::{Error, Frame};

const NEAR_M: f32 = 0.05;
/// An orthographic z-buffer is linear, so it cannot reach to infinity.
const ORTHOGRAPHIC_FAR_M: f32 = 2.0e6;

#[derive(Debug)]
pub(crate) struct Viewpoint {
    pub position_m: DVec3,
    pub terrain_from_host: Mat3,
    pub terrain_from_view: Mat3,
    /// One, or six for a panorama: along the view's +X, -X, +Y, -Y, +Z and -Z.
    pub faces: Vec<Face>,
    pub face_size: [u32; 2],
    /// A pixel is `pixel_m + pixel_radians * distance` wide.
    pub pixel_m: f32,
    pub pixel_radians: f32,
    /// These map `(x, y, 1)` in normalized device coordinates to a ray's origin, and to its step for a metre of depth.
    pub ray_origin: Mat3,
    pub ray_step: Mat3,
}

/// One flat picture to rasterise.
#[derive(Debug)]
pub(crate) struct Face {
    /// With reversed depth.
    pub clip_from_offset: Mat4,
    pub forward: Vec3,
}

pub(crate) fn terrain_from_host(space: &Space) -> Mat3 {
    if space.up == UpAxis::Z { Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y) } else { Mat3::IDENTITY }
}

/// A place in the host's axes and units, in terrain space: metres east, up and south of the origin.
pub fn terrain_position(space: &Space, position: [f64; 3]) -> DVec3 {
    terrain_from_host(space).as_dmat3() * ((DVec3::from(position) - DVec3::from(space.origin)) * space.metres_per_unit)
}

/// A place in terrain space, in the host's axes and units.
pub fn host_position(space: &Space, position_m: DVec3) -> [f64; 3] {
    let from_origin_m = terrain_from_host(space).transpose().as_dmat3() * position_m;
    (DVec3::from(space.origin) + from_origin_m / space.metres_per_unit).into()
}

impl Viewpoint {
    pub fn new(frame: &Frame, longest_side: u32) -> Result<Self, Error> {
        let (camera, space) = (frame.camera, &frame.environment.space);
        let terrain_from_host = terrain_from_host(space);
        let [x, y, z] = camera.world_from_view.map(|axis| Vec3::from(axis).normalize());
        let viewpoint = Self {
            position_m: terrain_position(space, camera.position),
            terrain_from_host,
            terrain_from_view: terrain_from_host * Mat3::from_cols(x, y, z),
            faces: Vec::new(),
            face_size: frame.size,
            pixel_m: 0.0,
            pixel_radians: 0.0,
            ray_origin: Mat3::ZERO,
            ray_step: Mat3::ZERO,
        };
        match &camera.projection {
            Projection::Matrix(matrix) => {
                let units_from_metres = Mat4::from_scale(Vec3::splat(space.metres_per_unit.recip() as f32));
                viewpoint.flat(Mat4::from_cols_array_2d(matrix) * units_from_metres)
            }
            Projection::Equirectangular => Ok(viewpoint.panorama(longest_side)),
            _ => Err(Error::Projection),
        }
    }

    pub fn is_panorama(&self) -> bool {
        self.faces.len() > 1
    }

    pub fn is_orthographic(&self) -> bool {
        self.pixel_radians == 0.0
    }

    fn flat(mut self, clip_from_view: Mat4) -> Result<Self, Error> {
        let w = clip_from_view.row(3);
        let perspective = w.z != 0.0;
        let scale = if perspective { w.z.abs() } else { w.w };
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_view.row(row) / scale);
        let view_from_clip = Mat2::from_cols(x.xy(), y.xy()).transpose();
        if !view_from_clip.determinant().is_normal() || w.xy() != Vec2::ZERO {
            return Err(Error::Projection);
        }
        let view_from_clip = view_from_clip.inverse();
        let forward_z = if perspective { w.z } else { -1.0 };

        let across = |clip: Vec2, z: f32| self.terrain_from_view * (view_from_clip * clip).extend(z);
        let (right, up) = (across(Vec2::X, 0.0), across(Vec2::Y, 0.0));
        let spread = w.z * forward_z;
        self.ray_origin = Mat3::from_cols(right * w.w, up * w.w, across(-Vec2::new(x.w, y.w), 0.0));
        self.ray_step =
            Mat3::from_cols(right * spread, up * spread, across(-forward_z * Vec2::new(x.z, y.z), forward_z));
        let pixel = 2.0 * (right.length() / self.face_size[0] as f32).min(up.length() / self.face_size[1] as f32);
        (self.pixel_m, self.pixel_radians) = if perspective { (0.0, pixel) } else { (pixel, 0.0) };

        let z = if perspective { NEAR_M * Vec4::W } else { Vec4::W + Vec4::Z / ORTHOGRAPHIC_FAR_M };
        self.faces = vec![self.face([x, y, z, w], forward_z * Vec3::Z)];
        Ok(self)
    }

    fn panorama(mut self, longest_side: u32) -> Self {
        // At this size a face's coarsest pixels, in its middle, match the panorama's.
        let around = self.face_size[0].max(2 * self.face_size[1]) as f32;
        let side = ((around / std::f32::consts::PI).ceil() as u32).clamp(16, longest_side);
        self.face_size = [side; 2];
        self.pixel_radians = 2.0 / side as f32;
        let face = |index: usize| {
            let [forward, right, up] = [0, 1, 2].map(|turn| Vec3::AXES[(index / 2 + turn) % 3]);
            let forward = forward * [1.0, -1.0][index % 2];
            self.face([right.extend(0.0), up.extend(0.0), NEAR_M * Vec4::W, forward.extend(0.0)], forward)
        };
        self.faces = (0..6).map(face).collect();
        self
    }

    fn face(&self, [x, y, z, w]: [Vec4; 4], forward_in_view: Vec3) -> Face {
        Face {
            clip_from_offset: Mat4::from_cols(x, y, z, w).transpose()
                * Mat4::from_mat3(self.terrain_from_view.inverse()),
            forward: self.terrain_from_view * forward_in_view,
        }
    }
}

impl Face {
    /// The four sides and the near plane, facing inward.
    pub fn planes(&self) -> [Vec4; 5] {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| self.clip_from_offset.row(row));
        [w - x, w + x, w - y, w + y, w - z]
    }

    /// Whether a box of offsets may show.
    pub fn may_see(&self, low: Vec3, high: Vec3) -> bool {
        let innermost = |plane: Vec4| Vec3::select(plane.xyz().cmpgt(Vec3::ZERO), high, low).extend(1.0);
        self.planes().into_iter().all(|plane| plane.dot(innermost(plane)) >= 0.0)
    }
}
