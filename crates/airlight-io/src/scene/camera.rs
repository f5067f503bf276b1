//! The `[camera]` table of a scene.

use super::{
    error::{Fault, all_within},
    pose::{Pose, level_from_world},
};
use airlight::{Camera, Projection, Space};
use glam::{DMat4, DVec2, DVec3, DVec4};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

const DEFAULT_FOV_DEG: f64 = 60.0;
const EYE_HEIGHT_M: f64 = 2.0;
const NEAR_M: f64 = 0.05;
const ORTHOGRAPHIC_FAR_M: f64 = 1e6;

/// A camera, by angles or as a 3D package describes it. A file's `transform` has become position and angles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CameraSettings {
    /// How the view maps to the picture.
    pub projection: CameraProjection,
    /// In the scene's axes and units. By default 2 m above the origin.
    pub position: Option<[f64; 3]>,
    /// Degrees clockwise from north.
    pub azimuth: f64,
    /// Degrees above the horizon.
    pub pitch: f64,
    /// Degrees by which the camera's right side dips.
    pub roll: f64,
    /// The vertical field of view in degrees; 60 unless `focal_length` is given.
    pub fov: Option<f64>,
    /// In millimetres.
    pub focal_length: Option<f64>,
    /// In millimetres.
    pub sensor_width: f64,
    /// In millimetres.
    pub sensor_height: f64,
    /// Which side of the picture the sensor, `shift` and `ortho_scale` refer to.
    pub sensor_fit: SensorFit,
    /// Moves the frame right and up, in lengths of the fitted side.
    pub shift: [f64; 2],
    /// The length of the fitted side of an orthographic view, in the scene's units.
    pub ortho_scale: f64,
    /// The depth at which air and fog begin, in the scene's units.
    pub media_start: f64,
    /// A panorama is level unless a transform says otherwise.
    #[serde(skip)]
    pub(super) tilts_panorama: bool,
}

/// How a scene's camera maps the view to the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CameraProjection {
    /// A pinhole.
    Perspective,
    /// Parallel rays.
    Orthographic,
    /// A full panorama.
    Equirect,
}

/// Which side of the picture the sensor spans, as in Blender.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SensorFit {
    /// The sensor's width spans the picture's longer side.
    #[serde(alias = "AUTO")]
    Auto,
    /// Its width spans the picture's width.
    #[serde(alias = "HORIZONTAL")]
    Horizontal,
    /// Its height spans the picture's height.
    #[serde(alias = "VERTICAL")]
    Vertical,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self {
            projection: CameraProjection::Perspective,
            position: None,
            azimuth: 0.0,
            pitch: 0.0,
            roll: 0.0,
            fov: None,
            focal_length: None,
            sensor_width: 36.0,
            sensor_height: 24.0,
            sensor_fit: SensorFit::Auto,
            shift: [0.0; 2],
            ortho_scale: 100.0,
            media_start: 0.0,
            tilts_panorama: false,
        }
    }
}

impl CameraSettings {
    /// The library's camera for a picture whose width over its height is `aspect`. Its depth is reversed: from 5 cm
    /// to infinity in perspective, and from 0 to 1000 km in an orthographic view.
    pub fn camera(&self, space: &Space, aspect: f64) -> Camera {
        let is_panorama = self.projection == CameraProjection::Equirect;
        let eye = || DVec3::from(space.origin) + level_from_world(space).row(1) * EYE_HEIGHT_M / space.metres_per_unit;
        let pose = Pose {
            position: self.position.unwrap_or_else(|| eye().into()),
            azimuth_deg: self.azimuth,
            pitch_deg: if is_panorama && !self.tilts_panorama { 0.0 } else { self.pitch },
            roll_deg: self.roll,
        };
        let projection = match is_panorama {
            true => Projection::Equirectangular,
            false => {
                Projection::Matrix(self.clip_from_view(aspect, space.metres_per_unit).as_mat4().to_cols_array_2d())
            }
        };
        let world_from_view = pose.world_from_view(space).as_mat3().to_cols_array_2d();
        Camera::new(pose.position, world_from_view, projection).with_media_start(self.media_start as f32)
    }

    fn clip_from_view(&self, aspect: f64, metres_per_unit: f64) -> DMat4 {
        let (fits_width, sensor_mm) = match self.sensor_fit {
            SensorFit::Auto => (aspect >= 1.0, self.sensor_width),
            SensorFit::Horizontal => (true, self.sensor_width),
            SensorFit::Vertical => (false, self.sensor_height),
        };
        // The frame's sides, in lengths of the fitted one.
        let frame = if fits_width { DVec2::new(1.0, 1.0 / aspect) } else { DVec2::new(aspect, 1.0) };
        let is_orthographic = self.projection == CameraProjection::Orthographic;
        // In perspective, at a depth of 1.
        let fitted_side = match self.focal_length {
            _ if is_orthographic => self.ortho_scale,
            Some(focal_mm) => sensor_mm / focal_mm,
            None => 2.0 * (self.fov.unwrap_or(DEFAULT_FOV_DEG).to_radians() / 2.0).tan() / frame.y,
        };
        let (scale, centre) = (2.0 / (frame * fitted_side), 2.0 * DVec2::from(self.shift) / frame);
        let (z_axis, w_axis) = match is_orthographic {
            true => (DVec4::Z * metres_per_unit / ORTHOGRAPHIC_FAR_M, DVec4::new(-centre.x, -centre.y, 1.0, 1.0)),
            false => (DVec4::new(centre.x, centre.y, 0.0, -1.0), DVec4::Z * NEAR_M / metres_per_unit),
        };
        DMat4::from_cols(DVec4::X * scale.x, DVec4::Y * scale.y, z_axis, w_axis)
    }

    pub(super) fn validate(&self) -> Result<(), Fault> {
        let nearest_start = if self.projection == CameraProjection::Orthographic { -1e9 } else { 0.0 };
        let ranges: [(&str, &[f64], RangeInclusive<f64>); 11] = [
            ("position", &self.position.unwrap_or_default(), -1e12..=1e12),
            ("azimuth", &[self.azimuth], -1e6..=1e6),
            ("pitch", &[self.pitch], -90.0..=90.0),
            ("roll", &[self.roll], -1e6..=1e6),
            ("fov", self.fov.as_slice(), 0.01..=179.0),
            ("focal_length", self.focal_length.as_slice(), 0.1..=1e5),
            ("sensor_width", &[self.sensor_width], 0.1..=1e3),
            ("sensor_height", &[self.sensor_height], 0.1..=1e3),
            ("shift", &self.shift, -10.0..=10.0),
            ("ortho_scale", &[self.ortho_scale], 1e-3..=1e9),
            ("media_start", &[self.media_start], nearest_start..=1e9),
        ];
        all_within("camera.", &ranges)
    }
}
