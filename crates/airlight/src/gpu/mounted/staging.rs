//! Mapped memory for uploads, which is used again once the GPU has read it. wgpu's own belt panics on a lost device.

use super::{mapped_range_mut, wgpu};
use crate::Error;
use std::sync::mpsc::{Receiver, Sender, channel};

const LEAST_CHUNK_BYTES: u64 = 16 << 10;

#[derive(Debug)]
pub struct Staging {
    free: Vec<wgpu::Buffer>,
    returning: (Sender<wgpu::Buffer>, Receiver<wgpu::Buffer>),
}

fn create(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
    let usage = wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC;
    device.create_buffer(&wgpu::BufferDescriptor { label: Some("staging"), size, usage, mapped_at_creation: true })
}

fn fill(buffer: &wgpu::Buffer, bytes: &[u8]) -> Result<(), Error> {
    mapped_range_mut(buffer, bytes.len() as u64).ok_or(Error::DeviceFailed)?.copy_from_slice(bytes);
    buffer.unmap();
    Ok(())
}

/// For large data, which should not swell the staging memory for good.
pub fn once(device: &wgpu::Device, bytes: &[u8]) -> Result<wgpu::Buffer, Error> {
    let buffer = create(device, bytes.len() as u64);
    fill(&buffer, bytes).map(|()| buffer)
}

impl Staging {
    pub fn new() -> Self {
        Self { free: Vec::new(), returning: channel() }
    }

    /// A buffer that starts with `bytes`, until `encoder` has run.
    pub fn hold(
        &mut self,
        device: &wgpu::Device,
        encoder: &wgpu::CommandEncoder,
        bytes: &[u8],
    ) -> Result<wgpu::Buffer, Error> {
        let size = (bytes.len() as u64).max(LEAST_CHUNK_BYTES).next_power_of_two();
        self.free.extend(self.returning.1.try_iter());
        let chunk = self.free.iter().position(|chunk| chunk.size() == size).map(|at| self.free.swap_remove(at));
        let chunk = chunk.unwrap_or_else(|| create(device, size));
        fill(&chunk, bytes)?;
        let (back, mapped) = (self.returning.0.clone(), chunk.clone());
        encoder.map_buffer_on_submit(&chunk, wgpu::MapMode::Write, .., move |outcome| {
            // The renderer may be gone by then.
            let _ = outcome.map(|()| back.send(mapped));
        });
        Ok(chunk)
    }
}
