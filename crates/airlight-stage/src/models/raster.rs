//! Issues a list's draws, with pipelines that are made on first use.

use std::collections::HashMap;

use glam::{DVec3, Mat4, Vec3, Vec4Swizzles};
use wgpu::{BufferUsages, ShaderStages, TextureFormat as Format};

use super::geometry::{ENTRY_SLOT, LAYOUTS};
use super::list::{Draw, List};
use super::shelf::Shelf;
use super::troupe::Troupe;
use crate::gpu::group::{Bound, Group, pipeline_layout};
use crate::gpu::twin::twin;
use crate::gpu::{self, Recorder};
use crate::scenery::cast::split;
use crate::targets::Z_FORMAT;

pub(super) const MATTER_FORMAT: Format = Format::Rgba32Uint;
pub(super) const VEIL_FORMAT: Format = Format::Rgba16Float;

twin! {
    pub(super) struct Face in super::MESH_WGSL, face_matches_its_shader {
        clip_from_offset: Mat4,
        forward: Vec3,
        pub radiance_per_nit: f32,
        origin_m: Vec3,
        pub mip_bias: f32,
        remainder_m: Vec3,
        padding: f32,
    }
}

impl Face {
    pub fn new(face: &crate::viewpoint::Face, origin_m: DVec3) -> Self {
        let [origin_m, remainder_m] = split(origin_m);
        Self {
            clip_from_offset: face.clip_from_offset,
            forward: face.forward,
            origin_m,
            remainder_m,
            ..bytemuck::Zeroable::zeroed()
        }
    }

    fn is_mirrored(&self) -> bool {
        let [x, y] = [0, 1].map(|row| self.clip_from_offset.row(row).xyz().normalize());
        x.cross(y).dot(self.forward) > 0.0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Shadow,
    Opaque,
    /// Over the opaque surfaces, where they show.
    Anchors,
    Blended,
}

/// One pass over a list.
pub(super) struct Job<'a> {
    pub name: &'static str,
    pub purpose: Purpose,
    pub parts: &'a [&'static str],
    /// Groups 0 and 2.
    pub land: Option<&'a Bound>,
    pub light: Option<&'a Bound>,
    pub face: Face,
    /// All are cleared.
    pub colors: &'a [wgpu::TextureView],
    pub z_buffer: wgpu::TextureView,
    pub clears_z: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    is_cut_out: bool,
    is_clockwise: bool,
    cull_mode: Option<wgpu::Face>,
}

/// Shaders by the addresses of their source's parts.
#[derive(Debug, Default)]
pub(super) struct Raster(HashMap<Vec<usize>, (wgpu::ShaderModule, HashMap<Variant, wgpu::RenderPipeline>)>);

impl Raster {
    pub fn draw(&mut self, recorder: &mut Recorder, job: &Job, list: &List, troupes: &[&Troupe], shelf: &Shelf) {
        let device = recorder.device;
        let face = recorder.buffer(BufferUsages::UNIFORM, &[job.face]);
        let entries = recorder.buffer(BufferUsages::VERTEX, &list.entries);
        let load = if job.clears_z { wgpu::LoadOp::Clear(0.0) } else { wgpu::LoadOp::Load };
        let mut pass =
            recorder.raster_pass(job.name, job.colors, wgpu::Color::TRANSPARENT, Some((&job.z_buffer, load)));
        let draws = if job.purpose == Purpose::Blended { &list.blended } else { &list.opaque };
        if draws.is_empty() {
            return;
        }
        let key = job.parts.iter().map(|part| part.as_ptr().addr()).collect();
        let (module, pipelines) =
            self.0.entry(key).or_insert_with(|| (gpu::shader(device, job.name, job.parts), HashMap::new()));
        let is_anchoring = job.purpose == Purpose::Anchors;
        let bind = |troupe: &&Troupe| {
            let group = Group::new(ShaderStages::VERTEX_FRAGMENT).uniform(&face).storage(&troupe.now.instances);
            group.storage(&troupe.other(is_anchoring).unwrap_or(&troupe.now).instances).bind(device)
        };
        let own: Vec<_> = troupes.iter().map(bind).collect();
        pass.set_bind_group(0, job.land.map(|bound| &bound.group), &[]);
        pass.set_bind_group(2, job.light.map(|bound| &bound.group), &[]);
        pass.set_vertex_buffer(ENTRY_SLOT, entries.slice(..));

        for draw in draws.iter().filter(|draw| !is_anchoring || troupes[draw.troupe].other(true).is_some()) {
            let troupe = troupes[draw.troupe];
            let shape = &troupe.cast.shapes[draw.shape as usize];
            let stock = shelf.get(&shape.asset);
            let Some(geometry) = &stock.geometry[shape.mesh][draw.primitive] else { continue };
            let material = stock.asset.model.meshes[shape.mesh].primitives[draw.primitive].material;
            let groups = [job.land, Some(&own[draw.troupe]), job.light, Some(&stock.materials[material])];
            pass.set_bind_group(1, &own[draw.troupe].group, &[]);
            pass.set_bind_group(3, &stock.materials[material].group, &[]);
            let deformed = [Some(&troupe.now), troupe.other(is_anchoring)]
                .map(|at| at?.deformed.get(&(draw.shape, draw.primitive)));
            for variant in variants(job, draw, stock.asset.model.materials[material].double_sided) {
                let create = || pipeline(device, job, module, &pipeline_layout(device, &groups), variant);
                pass.set_pipeline(pipelines.entry(variant).or_insert_with(create));
                geometry.draw(&mut pass, deformed, draw.entries.clone());
            }
        }
    }
}

/// Both sides of everything cast shadows. A blended thing's far side goes before its near one.
fn variants(job: &Job, draw: &Draw, is_double_sided: bool) -> impl Iterator<Item = Variant> {
    let cull_modes: &[_] = match (job.purpose, is_double_sided) {
        (Purpose::Shadow, _) | (Purpose::Opaque | Purpose::Anchors, true) => &[None],
        (Purpose::Blended, true) => &[Some(wgpu::Face::Front), Some(wgpu::Face::Back)],
        (_, false) => &[Some(wgpu::Face::Back)],
    };
    let is_clockwise = job.purpose != Purpose::Shadow && draw.is_mirrored != job.face.is_mirrored();
    let is_cut_out = draw.is_cut_out && job.purpose != Purpose::Anchors;
    cull_modes.iter().map(move |&cull_mode| Variant { is_cut_out, is_clockwise, cull_mode })
}

fn pipeline(
    device: &wgpu::Device,
    job: &Job,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    variant: Variant,
) -> wgpu::RenderPipeline {
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let targets = match job.purpose {
        Purpose::Shadow => Vec::new(),
        Purpose::Opaque | Purpose::Anchors => vec![Some(MATTER_FORMAT.into()); 2],
        Purpose::Blended => vec![Some(wgpu::ColorTargetState { blend, ..VEIL_FORMAT.into() })],
    };
    let entry_point = Some(if variant.is_cut_out { "cut_out" } else { "whole" });
    let fragment =
        wgpu::FragmentState { module, entry_point, compilation_options: Default::default(), targets: &targets };
    let is_anchoring = job.purpose == Purpose::Anchors;
    let front_face = if variant.is_clockwise { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(job.name),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(if is_anchoring { "anchored" } else { "vertex" }),
            compilation_options: Default::default(),
            buffers: &LAYOUTS,
        },
        primitive: wgpu::PrimitiveState { front_face, cull_mode: variant.cull_mode, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: Z_FORMAT,
            depth_write_enabled: Some(job.purpose != Purpose::Blended && !is_anchoring),
            depth_compare: Some(if is_anchoring {
                wgpu::CompareFunction::Equal
            } else {
                wgpu::CompareFunction::GreaterEqual
            }),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: (variant.is_cut_out || !targets.is_empty()).then_some(fragment),
        multiview_mask: None,
        cache: None,
    })
}
