//! The textures that describe the land, and the bind group that every pass shares.

use glam::Vec4;
use half::f16;
use half::slice::HalfFloatSliceExt;
use wgpu::{BindingResource, TextureFormat as Format};

use super::uniform::LandUniform;
use crate::gpu::{self, Recorder};
use crate::terrain::cover::Cover;
use crate::terrain::grid::tabulate;
use crate::terrain::{Terrain, detail};

#[derive(Debug)]
pub(super) struct Maps {
    pub layout: wgpu::BindGroupLayout,
    /// In the order of `land.wgsl`.
    textures: [wgpu::TextureView; 5],
    sampler: wgpu::Sampler,
}

impl Maps {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, terrain: &Terrain, cover: Cover) -> Self {
        let size = [terrain.heights_m.columns, terrain.heights_m.rows];
        let heights = empty(device, "heights", size, 1, Format::R32Float);
        write(queue, &heights, 0, size, bytemuck::cast_slice(&terrain.heights_m.values));
        let textures = [
            heights,
            with_mips(device, queue, "shape", size, cover.shape),
            with_mips(device, queue, "growth", size, cover.growth),
            with_mips(device, queue, "crags", [detail::SIDE; 2], detail::crags()),
            with_mips(device, queue, "canopy", [detail::SIDE; 2], detail::canopy()),
        ];
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let [exact, filtered] = [false, true]
            .map(|filterable| gpu::read(wgpu::TextureSampleType::Float { filterable }, wgpu::TextureViewDimension::D2));
        let filtering = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let types = [gpu::UNIFORM, filtering, exact, filtered, filtered, filtered, filtered];
        let layout = gpu::layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE, &types);
        Self { layout, textures: textures.map(|texture| gpu::layer_view(&texture, 0)), sampler }
    }

    pub fn bind(&self, recorder: &Recorder, uniform: &LandUniform) -> wgpu::BindGroup {
        let uniform = recorder.buffer(wgpu::BufferUsages::UNIFORM, &[*uniform]);
        let mut resources = vec![uniform.as_entire_binding(), BindingResource::Sampler(&self.sampler)];
        resources.extend(self.textures.iter().map(BindingResource::TextureView));
        gpu::bind_group(recorder.device, &self.layout, &resources)
    }
}

fn empty(device: &wgpu::Device, label: &str, size: [usize; 2], mips: u32, format: Format) -> wgpu::Texture {
    gpu::texture(device, label, [size[0] as u32, size[1] as u32, 1], mips, format, wgpu::TextureUsages::COPY_DST)
}

fn with_mips(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    label: &str,
    mut size: [usize; 2],
    mut texels: Vec<Vec4>,
) -> wgpu::Texture {
    let mips = size[0].max(size[1]).ilog2() + 1;
    let texture = empty(device, label, size, mips, Format::Rgba16Float);
    for mip in 0..mips {
        let mut halves = vec![f16::ZERO; 4 * texels.len()];
        halves.convert_from_f32_slice(bytemuck::cast_slice(&texels));
        write(queue, &texture, mip, size, bytemuck::cast_slice(&halves));
        (size, texels) = halve(size, &texels);
    }
    texture
}

/// The next mip level. It spans the same area even where a side is odd, so that levels stay aligned.
fn halve([columns, rows]: [usize; 2], texels: &[Vec4]) -> ([usize; 2], Vec<Vec4>) {
    let size = [columns, rows].map(|side| (side / 2).max(1));
    let pair = |at: i32, coarse: usize, fine: usize| {
        let first = (((2 * at as usize + 1) * fine + coarse) / (2 * coarse)).saturating_sub(1);
        [first, (first + 1).min(fine - 1)]
    };
    let mean = |x, z| {
        let [left, right] = pair(x, size[0], columns);
        let [upper, lower] =
            pair(z, size[1], rows).map(|row| texels[row * columns + left] + texels[row * columns + right]);
        0.25 * (upper + lower)
    };
    (size, tabulate(size[0], size[1], mean))
}

fn write(queue: &wgpu::Queue, texture: &wgpu::Texture, mip_level: u32, [columns, rows]: [usize; 2], bytes: &[u8]) {
    // Bands keep each staging buffer within the default limit on buffers.
    const BAND_ROWS: usize = 1024;
    let row_bytes = bytes.len() / rows;
    for (y, band) in (0..).step_by(BAND_ROWS).zip(bytes.chunks(BAND_ROWS * row_bytes)) {
        queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                mip_level,
                origin: wgpu::Origin3d { x: 0, y, z: 0 },
                ..texture.as_image_copy()
            },
            band,
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes as u32), rows_per_image: None },
            wgpu::Extent3d { width: columns as u32, height: (band.len() / row_bytes) as u32, depth_or_array_layers: 1 },
        );
    }
}
