//! What shaders know of the picture being drawn.

use glam::{Mat3A, UVec2};

use crate::gpu::group::Group;
use crate::gpu::twin::twin;
use crate::gpu::{self, Recorder};
use crate::viewpoint::Viewpoint;
use crate::{Frame, Output};

pub(crate) static LENS_WGSL: &str = include_str!("lens.wgsl");
/// In group 2, after the library's.
pub(crate) const BINDING: u32 = airlight::HostBindings::COUNT;

twin! {
    struct Lens in LENS_WGSL, lens_matches_its_shader {
        ray_origin: Mat3A,
        ray_step: Mat3A,
        terrain_from_view: Mat3A,
        terrain_from_host: Mat3A,
        size: UVec2,
        face_size: UVec2,
        units_per_m: f32,
        background: f32,
        output: u32,
        is_panorama: u32,
        snow: f32,
        padding: [f32; 3],
    }
}

/// One frame as its surfaces are drawn, jitter included.
pub(crate) struct Sight<'a> {
    pub frame: Frame<'a>,
    pub viewpoint: Viewpoint,
    pub lens: wgpu::Buffer,
}

impl<'a> Sight<'a> {
    pub fn new(recorder: &Recorder, frame: Frame<'a>, viewpoint: Viewpoint) -> Self {
        use Output::{Albedo, Cascades, Color, Depth, Normals, Occlusion};
        let shown =
            [Color, Depth, Normals, Albedo, Cascades, Occlusion].iter().position(|shown| *shown == frame.output);
        let lens = Lens {
            ray_origin: viewpoint.ray_origin.into(),
            ray_step: viewpoint.ray_step.into(),
            terrain_from_view: viewpoint.terrain_from_view.into(),
            terrain_from_host: viewpoint.terrain_from_host.into(),
            size: frame.size.into(),
            face_size: viewpoint.face_size.into(),
            units_per_m: frame.environment.space.metres_per_unit.recip() as f32,
            background: frame.background(),
            output: shown.map_or(0, |at| at as u32 + 1),
            is_panorama: viewpoint.is_panorama().into(),
            snow: frame.environment.frost.as_ref().map_or(0.0, |frost| frost.snow),
            padding: [0.0; 3],
        };
        Self { lens: recorder.buffer(wgpu::BufferUsages::UNIFORM, &[lens]), frame, viewpoint }
    }

    /// Group 2 of a pass that needs no light.
    pub fn lens_group(&self) -> Group<'static> {
        Group::new(wgpu::ShaderStages::COMPUTE).skip_to(BINDING).uniform(&self.lens)
    }

    /// Keeps `slot` a target to rasterise into, with a layer for each face.
    pub fn face_target(
        &self,
        device: &wgpu::Device,
        slot: &mut Option<wgpu::Texture>,
        format: wgpu::TextureFormat,
    ) -> wgpu::Texture {
        let ([width, height], faces) = (self.viewpoint.face_size, self.viewpoint.faces.len() as u32);
        gpu::keep(device, slot, [width, height, faces], format, wgpu::TextureUsages::RENDER_ATTACHMENT)
    }
}
