//! Rasterises ground and trees into the visibility buffer: for each pixel, the bits of its depth and a tag.

use glam::{Mat4, Vec4};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat as Format};

use super::LAND_WGSL;
use super::patches::{Patch, Selection};
use crate::gpu::{self, Recorder};
use crate::lens::Sight;
use crate::targets::Z_FORMAT;
use crate::terrain::bounds::PATCH_QUADS;

const VISIBILITY_FORMAT: Format = Format::Rg32Uint;
const PATCH_INDICES: u32 = (6 * PATCH_QUADS * PATCH_QUADS) as u32;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct FaceUniform {
    clip_from_offset: Mat4,
    forward: Vec4,
}

#[derive(Debug)]
pub(super) struct Raster {
    face_layout: wgpu::BindGroupLayout,
    ground: wgpu::RenderPipeline,
    trees: wgpu::RenderPipeline,
    patch_indices: wgpu::Buffer,
    pub visibility: Option<wgpu::Texture>,
}

impl Raster {
    pub fn new(device: &wgpu::Device, maps: &wgpu::BindGroupLayout) -> Self {
        let face_layout = gpu::layout(device, wgpu::ShaderStages::VERTEX, &[gpu::UNIFORM]);
        let layout = gpu::pipeline_layout(device, &[maps, &face_layout]);
        let pipeline = |label, source| {
            let module = gpu::shader(device, label, &[LAND_WGSL, include_str!("face.wgsl"), source]);
            pipeline(device, label, &layout, &module)
        };
        let stride = PATCH_QUADS as u16 + 1;
        let corners = (0..stride - 1).flat_map(|z| (0..stride - 1).map(move |x| z * stride + x));
        let indices: Vec<u16> =
            corners.flat_map(|at| [0, stride, stride + 1, 0, stride + 1, 1].map(|step| at + step)).collect();
        Self {
            ground: pipeline("ground", include_str!("ground.wgsl")),
            trees: pipeline("trees", include_str!("trees.wgsl")),
            patch_indices: device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("patch"),
                contents: bytemuck::cast_slice(&indices),
                usage: BufferUsages::INDEX,
            }),
            face_layout,
            visibility: None,
        }
    }

    pub fn draw(
        &mut self,
        recorder: &mut Recorder,
        maps: &wgpu::BindGroup,
        selection: &Selection,
        sight: &Sight,
        z_buffer: &wgpu::Texture,
    ) -> wgpu::Texture {
        let visibility = sight.face_target(recorder.device, &mut self.visibility, VISIBILITY_FORMAT);
        let tree_vertices = 3 * selection.layout.trees_per_patch.element_product() as u32;
        for (layer, face) in (0..).zip(&sight.viewpoint.faces) {
            let uniform = FaceUniform { clip_from_offset: face.clip_from_offset, forward: face.forward.extend(0.0) };
            let uniform = recorder.buffer(BufferUsages::UNIFORM, &[uniform]);
            let face_group = gpu::bind_group(recorder.device, &self.face_layout, &[uniform.as_entire_binding()]);
            let mut patches = selection.ground(face);
            let ground = 0..patches.len() as u32;
            patches.extend(selection.forest(face));
            let forest = ground.end..patches.len() as u32;
            let instances = recorder.buffer(BufferUsages::VERTEX, &patches);

            let target = gpu::layer_view(&visibility, layer);
            let z_buffer = gpu::layer_view(z_buffer, layer % z_buffer.depth_or_array_layers());
            let mut pass = recorder.render_pass("terrain raster", &target, wgpu::Color::TRANSPARENT, Some(&z_buffer));
            if patches.is_empty() {
                continue;
            }
            pass.set_bind_group(0, maps, &[]);
            pass.set_bind_group(1, &face_group, &[]);
            pass.set_vertex_buffer(0, instances.slice(..));
            pass.set_index_buffer(self.patch_indices.slice(..), wgpu::IndexFormat::Uint16);
            pass.set_pipeline(&self.ground);
            pass.draw_indexed(0..PATCH_INDICES, 0, ground);
            pass.set_pipeline(&self.trees);
            pass.draw(0..tree_vertices, forest);
        }
        visibility
    }
}

/// Nothing is culled by winding: cameras may be mirrored, and land seen from below should still hide the sky.
fn pipeline(
    device: &wgpu::Device,
    label: &str,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
) -> wgpu::RenderPipeline {
    let patches = wgpu::VertexBufferLayout {
        array_stride: size_of::<Patch>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Sint32x3],
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(label),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(patches)],
        },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: Z_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(VISIBILITY_FORMAT.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
