//! The twin of `Land` in `land.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Mat3A, Vec2, Vec3};

use super::patches::{Layout, Selection};
use crate::viewpoint::Viewpoint;
use crate::{Frame, Output};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct LandUniform {
    ray_origin: Mat3A,
    ray_step: Mat3A,
    terrain_from_view: Mat3A,
    terrain_from_host: Mat3A,
    camera_m: Vec3,
    units_per_m: f32,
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
    background: f32,
    flags: u32,
}

impl LandUniform {
    pub fn new(layout: &Layout, selection: &Selection, frame: &Frame, viewpoint: &Viewpoint) -> Self {
        let flags =
            [layout.repeats, viewpoint.is_panorama(), frame.output == Output::Color, frame.output == Output::Depth];
        Self {
            ray_origin: viewpoint.ray_origin.into(),
            ray_step: viewpoint.ray_step.into(),
            terrain_from_view: viewpoint.terrain_from_view.into(),
            terrain_from_host: viewpoint.terrain_from_host.into(),
            camera_m: viewpoint.position_m.as_vec3(),
            units_per_m: frame.environment.space.metres_per_unit.recip() as f32,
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
            background: frame.background(),
            flags: (0..).zip(flags).map(|(bit, set)| u32::from(set) << bit).sum(),
        }
    }
}

#[cfg(test)]
mod tests {
    use wgpu::naga;

    use super::LandUniform;

    macro_rules! offsets {
        ($($field:ident),*) => { [$((stringify!($field), std::mem::offset_of!(LandUniform, $field))),*] };
    }

    #[test]
    fn the_shader_sees_every_field_where_rust_puts_it() {
        let module = naga::front::wgsl::parse_str(crate::land::LAND_WGSL).unwrap();
        let (_, land) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Land")).unwrap();
        let naga::TypeInner::Struct { members, span } = &land.inner else { panic!("`Land` is not a struct") };
        let in_wgsl: Vec<_> =
            members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
        let in_rust = offsets! {
            ray_origin, ray_step, terrain_from_view, terrain_from_host, camera_m, units_per_m, size, spacing_m,
            camera_sample, camera_fraction, trees_per_patch, tree_reach_m, sag_per_m, remoteness_per_m,
            least_remoteness, pixel_m, pixel_radians, snow_line_m, tree_line_m, background, flags
        };
        assert_eq!(in_wgsl, in_rust);
        assert_eq!(*span as usize, size_of::<LandUniform>());
    }
}
