//! Turns the host's camera into rays, in metres from the camera and in the host's axes.

use crate::environment::Place;
use crate::gpu::{shader, source, uniform};
use crate::media::{self, Medium};
use crate::{Camera, Environment, Error, Projection};
use glam::{DMat3, DMat4, DVec3, DVec4, Mat4, Vec2, Vec3};
use std::f64::consts::PI;

source!(SITE = "site.wgsl", [media::RAY]);
source!(
    SIGHT = "sight.wgsl",
    [SITE],
    [|| shader::constants(&[("PERSPECTIVE", PERSPECTIVE), ("ORTHOGRAPHIC", ORTHOGRAPHIC)])]
);

pub const PERSPECTIVE: u32 = 0;
pub const ORTHOGRAPHIC: u32 = 1;
pub const EQUIRECTANGULAR: u32 = 2;
/// A radius at which the world is flat.
const FLAT_RADIUS_M: f64 = 1e15;
/// The backdrop is seen from at least this high, as a share of the atmosphere's height.
const LOWEST_SHARE: f64 = 1e-6;

uniform! {
    Eye {
        /// With clip coordinates x and y, a perspective ray is `ray + x across + y upward`, one metre deep.
        /// An orthographic one is `ray`, and starts at `centre + x across + y upward`.
        across: Vec3,
        metres_per_unit: f32,
        upward: Vec3,
        projection: u32,
        ray: Vec3,
        height_m: f32,
        centre: Vec3,
        radius_m: f32,
        up: Vec3,
        media_start_m: f32,
        north: Vec3,
        /// The angular width of a pixel in the middle of the view.
        pixel_angle: f32,
        forward: Vec3,
        light_count: u32,
        /// Clip depth is this dotted with (x, y, 1), plus `depth_slope` times planar depth or over it.
        depth_plane: Vec3,
        depth_slope: f32,
        /// Rows of the matrix from an offset in metres to clip space.
        clip_x: [f32; 4],
        clip_y: [f32; 4],
        clip_z: [f32; 4],
        size: Vec2,
        /// The heights between which the backdrop is seen from.
        lowest_m: f32,
        highest_m: f32,
        /// `tan(elevation / 2)` of the horizon and of the highest ray that meets any air.
        horizon: f32,
        limb: f32,
        pre_exposure: f32,
        unused: f32,
    }
}

impl Eye {
    pub fn new(
        camera: &Camera,
        size: [u32; 2],
        environment: &Environment,
        medium: &Medium,
        place: Place,
    ) -> Result<Self, Error> {
        let Environment { space, sky, .. } = environment;
        let height_m = place.height_m - medium.floor_m;
        let lowest_m = medium.top_m * LOWEST_SHARE;
        let highest_m = if medium.planet { f64::from(f32::MAX) } else { medium.top_m * 0.99 };
        let radius_m = medium.radius_m + height_m.clamp(lowest_m, highest_m);
        let grazing = |sphere_m: f64| (-(sphere_m / radius_m).acos() / 2.0).tan() as f32;
        let top_radius_m = medium.radius_m + medium.top_m;
        let eye = Self {
            metres_per_unit: space.metres_per_unit as f32,
            height_m: height_m as f32,
            radius_m: if space.is_round(sky) { (medium.radius_m + height_m).max(1.0) } else { FLAT_RADIUS_M } as f32,
            up: place.up.as_vec3(),
            north: space.north().reject_from_normalized(place.up).normalize_or(DVec3::X).as_vec3(),
            media_start_m: (f64::from(camera.media_start) * space.metres_per_unit) as f32,
            size: Vec2::from(size.map(|pixels| pixels as f32)),
            lowest_m: lowest_m as f32,
            highest_m: highest_m as f32,
            horizon: grazing(medium.radius_m),
            limb: if radius_m > top_radius_m { grazing(top_radius_m) } else { 1.0 },
            pre_exposure: camera.pre_exposure,
            ..bytemuck::Zeroable::zeroed()
        };
        eye.turned_by(camera, space.metres_per_unit)
    }

    /// This eye with the rotation and projection of another camera.
    pub fn looking(&self, camera: &Camera) -> Result<Self, Error> {
        self.turned_by(camera, self.metres_per_unit.into())
    }

    fn turned_by(self, camera: &Camera, metres_per_unit: f64) -> Result<Self, Error> {
        let rotation = camera.rotation()?;
        let Projection::Matrix(matrix) = &camera.projection else {
            let [across, upward, ray] = [rotation.x_axis, rotation.y_axis, -rotation.z_axis].map(|axis| axis.as_vec3());
            let pixel_angle = (PI / f64::from(self.size.y)) as f32;
            return Ok(Self { projection: EQUIRECTANGULAR, across, upward, ray, forward: ray, pixel_angle, ..self });
        };
        let offset_scale = DMat4::from_scale(DVec3::splat(metres_per_unit.recip()));
        let clip_from_offset = Mat4::from_cols_array_2d(matrix).as_dmat4() * offset_scale;
        self.projected(clip_from_offset, rotation).ok_or_else(|| {
            let expected = "a finite perspective or orthographic matrix, column-major, with no view transform in it";
            Error::invalid("camera.projection", format!("{matrix:?}"), expected)
        })
    }

    fn projected(self, clip_from_view: DMat4, world_from_view: DMat3) -> Option<Self> {
        let w = clip_from_view.row(3);
        let perspective = w.truncate() != DVec3::ZERO;
        // Scaled so that clip w is planar depth in metres, or 1.
        let scale = if perspective { w.truncate().length() } else { w.w };
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_view.row(row) / scale);
        let forward = if perspective { w.truncate() } else { DVec3::NEG_Z };
        let view_from_clip = DMat3::from_cols(x.truncate(), y.truncate(), forward).transpose().inverse();
        let off_origin = perspective && DVec3::new(x.w, y.w, w.w).length() > 1e-6;
        if !view_from_clip.is_finite() || !clip_from_view.is_finite() || off_origin {
            return None;
        }
        let DMat3 { x_axis: across, y_axis: upward, z_axis: ray } = view_from_clip;
        let centre = if perspective { DVec3::ZERO } else { -across * x.w - upward * y.w };
        let depth = |vector: DVec3| z.truncate().dot(vector);
        let [at_centre, slope] = if perspective { [depth(ray), z.w] } else { [depth(centre) + z.w, depth(ray)] };
        let turned = |vector: DVec3| (world_from_view * vector).as_vec3();
        let row = |row: DVec4| turned(row.truncate()).extend(row.w as f32).into();
        Some(Self {
            projection: if perspective { PERSPECTIVE } else { ORTHOGRAPHIC },
            across: turned(across),
            upward: turned(upward),
            ray: turned(ray),
            centre: turned(centre),
            forward: turned(forward),
            depth_plane: DVec3::new(depth(across), depth(upward), at_centre).as_vec3(),
            depth_slope: slope as f32,
            clip_x: row(x),
            clip_y: row(y),
            clip_z: row(z),
            pixel_angle: if perspective { 2.0 * upward.length() as f32 / self.size.y } else { 1e-3 },
            ..self
        })
    }

    /// The planar depth of a perspective view's near plane.
    pub fn near_m(&self) -> f32 {
        (self.depth_slope / (f32::from(self.is_reversed()) - self.depth_plane.z)).max(0.0)
    }

    /// Whether clip depth falls with distance.
    pub fn is_reversed(&self) -> bool {
        (self.depth_slope > 0.0) == (self.projection == PERSPECTIVE)
    }
}
