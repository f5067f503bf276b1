//! Shorthand for wgpu's descriptors.

use std::sync::mpsc;

use glam::Vec4;
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu30 as wgpu;

use super::GPU;

pub const STORAGE: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Storage { read_only: false },
    has_dynamic_offset: false,
    min_binding_size: None,
};

pub fn compute_entry(binding: u32, ty: wgpu::BindingType) -> wgpu::BindGroupLayoutEntry {
    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
}

pub fn group_layout(entries: &[wgpu::BindGroupLayoutEntry]) -> wgpu::BindGroupLayout {
    GPU.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

pub fn pipeline_layout(bind_group_layouts: &[Option<&wgpu::BindGroupLayout>]) -> wgpu::PipelineLayout {
    GPU.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts,
        immediate_size: 0,
    })
}

pub fn module(wgsl: String) -> wgpu::ShaderModule {
    GPU.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(wgsl.into()),
    })
}

pub fn storage(values: &[[f32; 4]]) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
    GPU.device.create_buffer_init(&BufferInitDescriptor { label: None, contents: bytemuck::cast_slice(values), usage })
}

pub fn bind(layout: &wgpu::BindGroupLayout, entries: &[wgpu::BindGroupEntry]) -> wgpu::BindGroup {
    GPU.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}

pub fn compute_pipeline(wgsl: String, layout: Option<&wgpu::PipelineLayout>) -> wgpu::ComputePipeline {
    GPU.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout,
        module: &module(wgsl),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

pub fn download(source: &wgpu::Buffer) -> Vec<Vec4> {
    let (size, usage) = (source.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let buffer =
        GPU.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    GPU.submit(|encoder| encoder.copy_buffer_to_buffer(source, 0, &buffer, 0, size));
    let (sender, receiver) = mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    GPU.wait_until(|| receiver.try_recv().map(Result::unwrap).is_ok());
    let bytes = buffer.get_mapped_range(..).unwrap();
    bytes.chunks_exact(16).map(|texel| Vec4::from_array(bytemuck::pod_read_unaligned(texel))).collect()
}
