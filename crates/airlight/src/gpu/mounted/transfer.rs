//! Moves large data to and from the GPU through the host's encoder.

use super::{mapped_range, staging, wgpu};
use crate::Error;
use crate::gpu::Delivery;

/// Each staging buffer stays well below the default limit on a buffer's size.
const STAGING_BYTES: usize = 32 << 20;

pub fn upload_slices(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    texture: &wgpu::Texture,
    first_slice: u32,
    [width, height]: [usize; 2],
    texels: &[u8],
) -> Result<(), Error> {
    let row_bytes = texture.format().block_copy_size(None).unwrap_or(1) as usize * width;
    let pitch = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    let slices = (STAGING_BYTES / (pitch * height)).max(1);
    for (index, bytes) in texels.chunks(slices * height * row_bytes).enumerate() {
        let mut padded = vec![0; bytes.len() / row_bytes * pitch];
        padded
            .chunks_mut(pitch)
            .zip(bytes.chunks(row_bytes))
            .for_each(|(to, row)| to[..row_bytes].copy_from_slice(row));
        let buffer = staging::once(device, &padded)?;
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(pitch as u32),
            rows_per_image: Some(height as u32),
        };
        let origin = wgpu::Origin3d { x: 0, y: 0, z: first_slice + (index * slices) as u32 };
        let depth_or_array_layers = (bytes.len() / (height * row_bytes)) as u32;
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers },
        );
    }
    Ok(())
}

pub fn read_back(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer, delivery: Delivery) {
    let readable = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("read back"),
        size: buffer.size(),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    encoder.copy_buffer_to_buffer(buffer, 0, &readable, 0, buffer.size());
    let mapped = readable.clone();
    encoder.map_buffer_on_submit(&readable, wgpu::MapMode::Read, .., move |outcome| {
        if let Some(bytes) = outcome.ok().and_then(|()| mapped_range(&mapped)) {
            delivery.0(&bytes);
        }
    });
}
