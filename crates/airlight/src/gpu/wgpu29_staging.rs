//! The part of wgpu 30's `StagingBelt` that the engine uses. Version 29's must be told when the host has submitted.

use super::wgpu;
use std::sync::mpsc::{Receiver, Sender, channel};

#[derive(Debug)]
pub struct StagingBelt {
    device: wgpu::Device,
    chunk_bytes: u64,
    /// Mapped, each with the bytes that are taken.
    open: Vec<(wgpu::Buffer, u64)>,
    returning: (Sender<wgpu::Buffer>, Receiver<wgpu::Buffer>),
}

impl StagingBelt {
    pub fn new(device: wgpu::Device, chunk_bytes: u64) -> Self {
        Self { device, chunk_bytes, open: Vec::new(), returning: channel() }
    }

    pub fn write_buffer(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        offset: u64,
        size: wgpu::BufferSize,
    ) -> wgpu::BufferViewMut {
        let size = size.get();
        self.open.extend(self.returning.1.try_iter().map(|chunk| (chunk, 0)));
        let at = self.open.iter().position(|(chunk, taken)| taken + size <= chunk.size()).unwrap_or_else(|| {
            let chunk = self.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("staging"),
                size: size.max(self.chunk_bytes).next_power_of_two(),
                usage: wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: true,
            });
            self.open.push((chunk, 0));
            self.open.len() - 1
        });
        let (chunk, taken) = &mut self.open[at];
        let start = std::mem::replace(taken, (*taken + size).next_multiple_of(wgpu::MAP_ALIGNMENT));
        encoder.copy_buffer_to_buffer(chunk, start, target, offset, size);
        chunk.get_mapped_range_mut(start..start + size)
    }

    pub fn finish_and_recall_on_submit(&mut self, encoder: &wgpu::CommandEncoder) {
        for (chunk, _) in self.open.extract_if(.., |(_, taken)| *taken > 0) {
            chunk.unmap();
            let (back, mapped) = (self.returning.0.clone(), chunk.clone());
            encoder.map_buffer_on_submit(&chunk, wgpu::MapMode::Write, .., move |outcome| {
                // The renderer may be gone by then.
                let _ = outcome.map(|()| back.send(mapped));
            });
        }
    }
}
