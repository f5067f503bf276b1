//! The host's camera and the meaning of its depth buffer.

use crate::Error;
use crate::environment::range::{COORDINATE, all_within, within};
use glam::{DMat3, DVec3, Mat3, Mat4};

/// Where a view looks from. Position, rotation and projection are kept apart, so that precision does not depend on
/// the distance from the origin.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// In the host's units.
    pub position: [f64; 3],
    /// Column-major: the view's X, Y and Z axes in the world. Any scale is ignored.
    pub world_from_view: [[f32; 3]; 3],
    /// How view space maps to the picture.
    pub projection: Projection,
    /// What the host has multiplied its radiance by to keep it within half floats, 1e-12 to 1e12. All light from
    /// the library is multiplied by it too, and `post` divides it out.
    /// See [`Environment::pre_exposure`](crate::Environment::pre_exposure).
    pub pre_exposure: f32,
    /// The view depth, in the host's units, at which air and fog begin. Set it to the near plane's so that a
    /// distant top-down camera is not fogged by the air before it. Only orthographic cameras take a negative one.
    pub media_start: f32,
}

/// How view space maps to the picture.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// The column-major `clip_from_view` that the host draws with, with depth from 0 to 1: perspective or
    /// orthographic, of either handedness, and off-centre, jittered or with an oblique near plane.
    Matrix([[f32; 4]; 4]),
    /// A full panorama, with the view's -Z at its centre and +Y at its top. Its depth is always radial.
    Equirectangular,
}

/// What the values in a depth texture mean. Distances are in the host's units.
///
/// With the linear kinds the background is 0, 65504, anything from 1e10 up, or NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Depth {
    /// From the projection matrix, with 1 at the far plane, which may be infinitely far. 1 is the background.
    Standard,
    /// From the projection matrix, with 0 at the far plane, which may be infinitely far. 0 is the background.
    Reversed,
    /// Distance along the view axis.
    Linear,
    /// Distance along the pixel's ray.
    Radial,
    /// Linear depth as a share of `far`, in an `Rgba8Unorm` texture written by `airlight_pack_depth`
    /// ([`PACK_DEPTH_WGSL`](crate::PACK_DEPTH_WGSL)). All zeros and all ones are the background.
    Packed {
        /// The depth that packs to all ones.
        far: f32,
    },
    /// `log2(1 + depth) / log2(1 + far)`. 1 is the background.
    Logarithmic {
        /// The depth that gives 1.
        far: f32,
    },
}

impl Camera {
    /// A camera at `position`, turned by the column-major `world_from_view`.
    pub fn new(position: [f64; 3], world_from_view: [[f32; 3]; 3], projection: Projection) -> Self {
        Self { position, world_from_view, projection, pre_exposure: 1.0, media_start: 0.0 }
    }

    /// A camera from a host's two column-major matrices. Far from the origin prefer [`Camera::new`], whose position
    /// is double precision.
    pub fn from_matrices(view_from_world: [[f32; 4]; 4], clip_from_view: [[f32; 4]; 4]) -> Self {
        let world_from_view = Mat4::from_cols_array_2d(&view_from_world).as_dmat4().inverse();
        let rotation = DMat3::from_mat4(world_from_view).as_mat3().to_cols_array_2d();
        Self::new(world_from_view.w_axis.truncate().into(), rotation, Projection::Matrix(clip_from_view))
    }

    /// Sets [`Camera::pre_exposure`].
    #[must_use]
    pub fn with_pre_exposure(self, pre_exposure: f32) -> Self {
        Self { pre_exposure, ..self }
    }

    /// Sets [`Camera::media_start`].
    #[must_use]
    pub fn with_media_start(self, media_start: f32) -> Self {
        Self { media_start, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        all_within("camera.position", &self.position, COORDINATE)?;
        within("camera.pre_exposure", self.pre_exposure, 1e-12..=1e12)?;
        within("camera.media_start", self.media_start, -1e9..=1e9)
    }

    pub(crate) fn rotation(&self) -> Result<DMat3, Error> {
        let given = Mat3::from_cols_array_2d(&self.world_from_view).as_dmat3();
        let [x, y, z] = [given.x_axis, given.y_axis, given.z_axis].map(DVec3::normalize_or_zero);
        let rotation = DMat3::from_cols(x, y, z);
        if rotation.determinant().abs() < 0.99 {
            let value = format!("{:?}", self.world_from_view);
            return Err(Error::invalid("camera.world_from_view", value, "three perpendicular axes"));
        }
        Ok(rotation)
    }
}
