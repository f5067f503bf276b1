//! Shrinks depth on the GPU, and picks it up whenever it has arrived.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec3};
use wgpu::BufferUsages as Usages;

use super::coverage::{Coverage, Lens};
use super::pyramid::Cell;
use crate::gpu::{self, Recorder};
use crate::viewpoint::Viewpoint;

/// Depth that is later than this many frames is dropped.
const OLDEST_FRAMES: u64 = 4;

#[derive(Debug, Default)]
pub(super) struct Readback {
    frame: u64,
    shrink: Option<Shrink>,
    /// Oldest first.
    pending: VecDeque<Pending>,
    /// A buffer that has been read, for the next capture.
    spare: Option<wgpu::Buffer>,
    /// With the frame that drew it.
    newest: Option<(u64, Arc<Coverage>)>,
}

#[derive(Debug)]
struct Pending {
    frame: u64,
    lens: Lens,
    footprints: Vec<[UVec2; 2]>,
    buffer: wgpu::Buffer,
    is_mapped: Arc<OnceLock<bool>>,
}

#[derive(Debug)]
struct Shrink {
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
    cells: Option<wgpu::Buffer>,
}

impl Readback {
    /// Starts a frame, and gives the newest depth that has arrived.
    pub fn advance(&mut self) -> Option<&Arc<Coverage>> {
        self.frame += 1;
        let arrived = self.pending.iter().rposition(|pending| pending.is_mapped.get() == Some(&true));
        if let Some(Pending { frame, lens, footprints, buffer, .. }) =
            arrived.and_then(|at| self.pending.drain(..=at).next_back())
        {
            let cells = buffer.get_mapped_range(..).ok().map(|bytes| bytemuck::pod_collect_to_vec(&bytes));
            self.newest = cells.map(|cells| (frame, Arc::new(Coverage::new(lens, cells, &footprints))));
            buffer.unmap();
            self.spare = Some(buffer);
        }
        self.newest.take_if(|(frame, _)| self.frame - *frame > OLDEST_FRAMES);
        self.newest.as_ref().map(|(_, coverage)| coverage)
    }

    pub fn capture(
        &mut self,
        recorder: &mut Recorder,
        viewpoint: &Viewpoint,
        depth: &wgpu::Texture,
        metres_per_unit: f32,
        moving: &[[Vec3; 2]],
    ) {
        let (device, lens) = (recorder.device, Lens::new(viewpoint, UVec2::new(depth.width(), depth.height())));
        let size = u64::from(lens.cells.element_product()) * size_of::<Cell>() as u64;
        let reused = |kept: Option<wgpu::Buffer>, usage| {
            let descriptor = wgpu::BufferDescriptor { label: Some("coverage"), size, usage, mapped_at_creation: false };
            kept.filter(|buffer| buffer.size() == size).unwrap_or_else(|| device.create_buffer(&descriptor))
        };
        let shrink = self.shrink.get_or_insert_with(|| Shrink::new(device));
        let cells = reused(shrink.cells.take(), Usages::STORAGE | Usages::COPY_SRC);
        let settings = [lens.cells.x, lens.cells.y, lens.cell_pixels, metres_per_unit.to_bits()];
        let (settings, depth) = (recorder.buffer(Usages::UNIFORM, &settings), gpu::layer_view(depth, 0));
        let resources =
            [settings.as_entire_binding(), wgpu::BindingResource::TextureView(&depth), cells.as_entire_binding()];
        let group = gpu::bind_group(device, &shrink.layout, &resources);
        recorder.dispatch("coverage", &shrink.pipeline, &[&group], lens.cells.to_array().map(|side| side.div_ceil(8)));

        let buffer = reused(self.spare.take(), Usages::MAP_READ | Usages::COPY_DST);
        recorder.encoder.copy_buffer_to_buffer(&cells, 0, &buffer, 0, size);
        shrink.cells = Some(cells);
        let is_mapped = Arc::new(OnceLock::new());
        let slot = is_mapped.clone();
        recorder.encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            slot.get_or_init(|| result.is_ok());
        });
        let footprints = moving.iter().filter_map(|&bounds| lens.footprint(bounds)).collect();
        if self.pending.len() as u64 == OLDEST_FRAMES {
            self.pending.pop_front();
        }
        self.pending.push_back(Pending { frame: self.frame, lens, footprints, buffer, is_mapped });
    }

    pub fn forget(&mut self) {
        self.pending.clear();
        self.newest = None;
    }
}

impl Shrink {
    fn new(device: &wgpu::Device) -> Self {
        let depth = gpu::read(wgpu::TextureSampleType::Float { filterable: false }, wgpu::TextureViewDimension::D2);
        let ty = wgpu::BufferBindingType::Storage { read_only: false };
        let cells = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let layout = gpu::layout(device, wgpu::ShaderStages::COMPUTE, &[gpu::UNIFORM, depth, cells]);
        let pipeline = gpu::compute_pipeline(device, "coverage", &[&layout], &[include_str!("shrink.wgsl")]);
        Self { layout, pipeline, cells: None }
    }
}
