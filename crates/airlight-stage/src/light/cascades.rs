//! Fits shadow cascades to a view, so that they hold still as it moves (after Valient 2008).
//!
//! Each cascade is the square around a sphere, whose size does not depend on where the camera looks. Its centre moves
//! in whole texels of a lattice that is fixed to the world, so a caster always covers the same texels.

use airlight_io::model::Bounds;
use glam::{DMat3, DVec3, Mat3, Mat4, Vec3, Vec4};

use crate::viewpoint::{Face, Viewpoint};

pub(super) const MAX_CASCADES: usize = 4;
/// Each cascade reaches this many times as far as the one before.
const GROWTH: f64 = 4.0;
/// Room for snapping, and for the border over which cascades blend.
const MARGIN: f64 = 1.1;
/// How far shadows reach by default, from small scenes to large ones.
const DISTANCES_M: [f64; 2] = [256.0, 1024.0];
/// Casters are looked for this far toward the light.
const CASTER_REACH_M: f64 = 4096.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Cascade {
    /// Its Z points toward the light.
    pub terrain_from_light: DMat3,
    pub center_m: DVec3,
    pub radius_m: f32,
    /// From the far plane to the centre, and to the near plane.
    pub behind_m: f32,
    pub span_m: f32,
}

#[derive(Debug, Default)]
pub(super) struct Fit {
    /// Finest first.
    pub cascades: Vec<Cascade>,
    /// From the camera to where shadows have faded.
    pub distance_m: f64,
}

impl Fit {
    /// For casters within `bounds_m`, and maps of `texels` a side.
    pub fn new(
        view: &Viewpoint,
        toward_light: DVec3,
        bounds_m: [DVec3; 2],
        texels: u32,
        distance_m: Option<f32>,
    ) -> Self {
        let z = toward_light.normalize();
        let x = DVec3::Y.cross(z).normalize_or(DVec3::X);
        let terrain_from_light = DMat3::from_cols(x, z.cross(x), z);
        let [low, high] = bounds_m;
        let whole = (low.midpoint(high), 0.5 * low.distance(high));
        let top_m = (z * low).max(z * high).element_sum();
        let cascade = |(center_m, radius_m): (DVec3, f64)| {
            let radius_m = round_up(MARGIN * radius_m.max(1e-4), 2f64.powf(0.25)) as f32;
            // Two texels, since variance maps have half as many.
            let (reach_m, step_m) = (f64::from(radius_m), 4.0 * f64::from(radius_m) / f64::from(texels));
            let steps_m = DVec3::new(step_m, step_m, reach_m);
            let center_m = (terrain_from_light.transpose() * center_m / steps_m).round() * steps_m;
            let ahead_m = round_up((top_m - center_m.z).min(CASTER_REACH_M).max(2.0 * reach_m), 2.0);
            let (center_m, span_m) = (terrain_from_light * center_m, (ahead_m + 2.0 * reach_m) as f32);
            Cascade { terrain_from_light, center_m, radius_m, behind_m: 2.0 * radius_m, span_m }
        };

        let (ends_m, distance_m) = slices(view, bounds_m, distance_m.map(f64::from));
        let mut cascades = Vec::new();
        for slice in ends_m.windows(2) {
            let sphere = sphere_around(view, [slice[0], slice[1]]);
            // One that holds every caster is finer than this slice's, and makes the rest needless.
            let is_last = whole.1 <= sphere.1;
            cascades.push(cascade(if is_last { whole } else { sphere }));
            if is_last {
                break;
            }
        }
        Self { cascades, distance_m }
    }
}

/// The depths at which slices of the view begin and end, and the distance that shadows reach.
fn slices(view: &Viewpoint, [low, high]: [DVec3; 2], given_m: Option<f64>) -> ([f64; MAX_CASCADES + 1], f64) {
    let [low, high] = [low, high].map(|corner| corner - view.position_m);
    if view.is_orthographic() {
        // All is seen at one scale, so the slices are even, and start where the scenery does.
        let corners = Bounds { min: low.as_vec3().into(), max: high.as_vec3().into() }.corners().map(Vec3::from);
        let depths_m = corners.map(|corner| f64::from(corner.dot(view.faces[0].forward)));
        let near_m = depths_m.into_iter().fold(f64::MAX, f64::min).max(0.0);
        let far_m = depths_m.into_iter().fold(near_m, f64::max).min(given_m.unwrap_or(f64::MAX));
        let step_m = round_up((far_m - near_m).max(1.0), 2.0) / MAX_CASCADES as f64;
        let farthest_m = corners.into_iter().map(Vec3::length).fold(0.0, f32::max);
        let distance_m = given_m.unwrap_or(round_up(2.0 * f64::from(farthest_m), 2.0).max(DISTANCES_M[0]));
        return (std::array::from_fn(|end| near_m + step_m * end as f64), distance_m);
    }
    let nearest_m = low.max(-high).max(DVec3::ZERO).length();
    let wanted_m = (2.0 * low.distance(high)).clamp(DISTANCES_M[0], DISTANCES_M[1]).max(GROWTH * nearest_m);
    let distance_m = given_m.unwrap_or(round_up(wanted_m, GROWTH));
    let end_m = |end: usize| if end == 0 { 0.0 } else { distance_m / GROWTH.powi((MAX_CASCADES - end) as i32) };
    (std::array::from_fn(end_m), distance_m)
}

/// The centre and radius of a sphere around what the view sees between two depths.
fn sphere_around(view: &Viewpoint, depths_m: [f64; 2]) -> (DVec3, f64) {
    let all_round = (view.position_m, depths_m[1]);
    if view.is_panorama() {
        return all_round;
    }
    let point =
        |x, y, depth_m: f64| (view.ray_origin.as_dmat3() + view.ray_step.as_dmat3() * depth_m) * DVec3::new(x, y, 1.0);
    let corners = |depth_m| [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(|[x, y]| point(x, y, depth_m));
    let farthest_m =
        |from: DVec3, depth_m| corners(depth_m).map(|corner| corner.distance(from)).into_iter().fold(0.0, f64::max);
    let [near, far] = depths_m.map(|depth_m| depth_m.powi(2) + farthest_m(point(0.0, 0.0, depth_m), depth_m).powi(2));
    let center = point(0.0, 0.0, (0.5 * (far - near) / (depths_m[1] - depths_m[0])).min(depths_m[1]));
    let radius_m = farthest_m(center, depths_m[0]).max(farthest_m(center, depths_m[1]));
    // A very wide lens is better served like a panorama.
    if !view.is_orthographic() && radius_m > 2.0 * depths_m[1] {
        all_round
    } else {
        (view.position_m + center, radius_m)
    }
}

/// To a power of `base`, so that rounding errors and small changes leave it alone.
fn round_up(value: f64, base: f64) -> f64 {
    base.powf((value.log(base) - 1e-3).ceil())
}

impl Cascade {
    /// For offsets from its centre.
    pub fn face(&self) -> Face {
        let scale = Vec3::new(self.radius_m, self.radius_m, self.span_m).recip();
        let linear = Mat3::from_diagonal(scale) * self.terrain_from_light.transpose().as_mat3();
        let w_axis = Vec4::new(0.0, 0.0, self.behind_m / self.span_m, 1.0);
        let mut clip_from_offset = Mat4::from_mat3(linear);
        clip_from_offset.w_axis = w_axis;
        Face { clip_from_offset, forward: -self.terrain_from_light.z_axis.as_vec3() }
    }
}
