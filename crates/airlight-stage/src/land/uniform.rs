//! What every terrain pass knows of the land and the camera.

use airlight::Environment;
use glam::{IVec2, Vec2, Vec3};

use super::patches::Selection;
use crate::gpu::twin::twin;
use crate::terrain::waterways::sea_level_m;
use crate::viewpoint::Viewpoint;

const NO_SEA_M: f32 = -1e9;

twin! {
    pub(super) struct Land in super::LAND_WGSL, land_matches_its_shader {
        camera_m: Vec3,
        flags: u32,
        size: IVec2,
        spacing_m: Vec2,
        camera_sample: IVec2,
        camera_fraction: Vec2,
        trees_per_patch: IVec2,
        tree_reach_m: f32,
        sag_per_m: f32,
        remoteness_per_m: f32,
        least_remoteness: f32,
        pixel_m: f32,
        pixel_radians: f32,
        snow_line_m: f32,
        tree_line_m: f32,
        sea_level_m: f32,
        sea_sag_per_m: f32,
    }
}

impl Land {
    pub fn new(selection: &Selection, viewpoint: &Viewpoint, environment: &Environment) -> Self {
        let layout = selection.layout;
        Self {
            camera_m: viewpoint.position_m.as_vec3(),
            flags: layout.repeats.into(),
            size: layout.size,
            spacing_m: layout.spacing_m,
            camera_sample: selection.camera_sample,
            camera_fraction: selection.camera_fraction,
            trees_per_patch: layout.trees_per_patch,
            tree_reach_m: selection.tree_reach_m,
            sag_per_m: selection.sag_per_m,
            remoteness_per_m: selection.remoteness_per_m,
            least_remoteness: selection.least_remoteness,
            pixel_m: viewpoint.pixel_m,
            pixel_radians: viewpoint.pixel_radians,
            snow_line_m: layout.snow_line_m,
            tree_line_m: layout.tree_line_m,
            sea_level_m: sea_level_m(environment).unwrap_or(NO_SEA_M),
            sea_sag_per_m: super::sag_per_m(true, environment) - selection.sag_per_m,
        }
    }
}
