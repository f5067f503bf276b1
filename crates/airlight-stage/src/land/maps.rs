//! The textures that describe the land, and the bind group that every pass shares.

use glam::Vec4;
use half::f16;
use half::slice::HalfFloatSliceExt;
use wgpu::{BindingResource, TextureFormat as Format};

use crate::gpu;
use crate::terrain::cover::Cover;
use crate::terrain::grid::tabulate;
use crate::terrain::{Terrain, detail};

#[derive(Debug)]
pub(super) struct Maps {
    pub layout: wgpu::BindGroupLayout,
    /// In the order of `land.wgsl`.
    pub textures: [wgpu::Texture; 5],
    pub sampler: wgpu::Sampler,
}

/// The filtered maps on the CPU, each with its size and its mip levels.
pub(super) struct Chart([([usize; 2], Vec<Vec<f16>>); 4]);

impl Chart {
    pub fn new(terrain: &Terrain, cover: Cover) -> Self {
        let (land, tile) = ([terrain.heights_m.columns, terrain.heights_m.rows], [detail::SIDE; 2]);
        let maps = [(land, cover.shape), (land, cover.growth), (tile, detail::crags()), (tile, detail::canopy())];
        Self(maps.map(|(size, texels)| (size, levels(size, texels))))
    }
}

impl std::fmt::Debug for Chart {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Chart").finish_non_exhaustive()
    }
}

impl Maps {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, terrain: &Terrain, chart: &Chart) -> Self {
        let size = [terrain.heights_m.columns, terrain.heights_m.rows];
        let heights = empty(device, "heights", size, 1, Format::R32Float);
        gpu::upload(queue, &heights, 0, bytemuck::cast_slice(&terrain.heights_m.values));
        let [shape, growth, crags, canopy] = chart.0.each_ref().map(|(size, levels)| {
            let texture = empty(device, "land", *size, levels.len() as u32, Format::Rgba16Float);
            (0..).zip(levels).for_each(|(mip, level)| gpu::upload(queue, &texture, mip, bytemuck::cast_slice(level)));
            texture
        });
        let textures = [heights, shape, growth, crags, canopy];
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
        Self { layout, textures, sampler }
    }

    /// Changes only the finest level, since props are lost from sight where the next is used.
    pub fn clear_forest(&self, queue: &wgpu::Queue, chart: &Chart, cleared: &[bool]) {
        let [_, (_, growth), ..] = &chart.0;
        let mut growth = growth[0].clone();
        growth
            .iter_mut()
            .step_by(4)
            .zip(cleared)
            .filter(|(_, cleared)| **cleared)
            .for_each(|(forest, _)| *forest = f16::ZERO);
        gpu::upload(queue, &self.textures[2], 0, bytemuck::cast_slice(&growth));
    }

    pub fn bind(&self, device: &wgpu::Device, uniform: &wgpu::Buffer) -> wgpu::BindGroup {
        let views = self.textures.each_ref().map(|texture| gpu::layer_view(texture, 0));
        let mut resources = vec![uniform.as_entire_binding(), BindingResource::Sampler(&self.sampler)];
        resources.extend(views.iter().map(BindingResource::TextureView));
        gpu::bind_group(device, &self.layout, &resources)
    }
}

fn empty(device: &wgpu::Device, label: &str, size: [usize; 2], mips: u32, format: Format) -> wgpu::Texture {
    gpu::texture(device, label, [size[0] as u32, size[1] as u32, 1], mips, format, wgpu::TextureUsages::COPY_DST)
}

fn levels(mut size: [usize; 2], mut texels: Vec<Vec4>) -> Vec<Vec<f16>> {
    let mips = 0..=size[0].max(size[1]).ilog2();
    let next = |_| {
        let mut halves = vec![f16::ZERO; 4 * texels.len()];
        halves.convert_from_f32_slice(bytemuck::cast_slice(&texels));
        (size, texels) = halve(size, &texels);
        halves
    };
    mips.map(next).collect()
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
