//! Vertices and indices on the GPU.

use std::ops::Range;

use airlight_io::model::{Deformed, Primitive};
use half::f16;
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, VertexStepMode, vertex_attr_array};

/// Bytes of a vertex in each section of a buffer: its position, its normal and tangent, and its UVs and colour.
const STRIDES: [u64; 3] = [12, 16, 24];

/// One instance to draw.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Entry {
    pub instance: u32,
    pub emission: f32,
}

const fn layout(
    array_stride: u64,
    step_mode: VertexStepMode,
    attributes: &'static [wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'static>> {
    Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
}

pub(super) const ENTRY_SLOT: u32 = 4;
pub(super) const LAYOUTS: [Option<wgpu::VertexBufferLayout>; 5] = [
    layout(STRIDES[0], VertexStepMode::Vertex, &vertex_attr_array![0 => Float32x3]),
    layout(STRIDES[0], VertexStepMode::Vertex, &vertex_attr_array![1 => Float32x3]),
    layout(STRIDES[1], VertexStepMode::Vertex, &vertex_attr_array![2 => Snorm16x4, 3 => Snorm16x4]),
    layout(STRIDES[2], VertexStepMode::Vertex, &vertex_attr_array![4 => Float32x4, 5 => Float16x4]),
    layout(size_of::<Entry>() as u64, VertexStepMode::Instance, &vertex_attr_array![6 => Uint32, 7 => Float32]),
];

/// One primitive: the three sections of its vertices, and then its indices.
#[derive(Debug)]
pub(super) struct Geometry {
    pub buffer: wgpu::Buffer,
    vertices: u64,
    pub indices: u32,
}

impl Geometry {
    pub fn bytes(primitive: &Primitive) -> u64 {
        STRIDES.iter().sum::<u64>() * primitive.positions.len() as u64 + 4 * primitive.indices.len() as u64
    }

    /// `None` if there is nothing to draw.
    pub fn new(device: &wgpu::Device, primitive: &Primitive) -> Option<Self> {
        if primitive.indices.is_empty() {
            return None;
        }
        let mut bytes = Vec::with_capacity(Self::bytes(primitive) as usize);
        add_shape(&mut bytes, &primitive.positions, &primitive.normals, &primitive.tangents);
        for vertex in 0..primitive.positions.len() {
            let uvs = primitive.uvs.each_ref().map(|set| set.get(vertex).copied().unwrap_or_default());
            let color = primitive.colors.get(vertex).map_or([f16::ONE; 4], |color| color.map(f16::from_f32));
            bytes.extend(bytemuck::bytes_of(&uvs));
            bytes.extend(bytemuck::bytes_of(&color));
        }
        bytes.extend(bytemuck::cast_slice(&primitive.indices));
        let (vertices, indices) = (primitive.positions.len() as u64, primitive.indices.len() as u32);
        Some(Self { buffer: upload(device, &bytes), vertices, indices })
    }

    /// The first two sections alone.
    pub fn deformed(device: &wgpu::Device, deformed: &Deformed) -> wgpu::Buffer {
        let mut bytes = Vec::new();
        add_shape(&mut bytes, &deformed.positions, &deformed.normals, &deformed.tangents);
        upload(device, &bytes)
    }

    /// `deformed` holds this frame's vertices and the last frame's, where they are not at rest.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, deformed: [Option<&wgpu::Buffer>; 2], entries: Range<u32>) {
        let start = |section: usize| self.vertices * STRIDES[..section].iter().sum::<u64>();
        let now = deformed[0].unwrap_or(&self.buffer);
        let slots = [(now, 0), (deformed[1].unwrap_or(now), 0), (now, 1), (&self.buffer, 2)];
        for (slot, (buffer, section)) in (0..).zip(slots) {
            pass.set_vertex_buffer(slot, buffer.slice(start(section)..));
        }
        pass.set_index_buffer(self.buffer.slice(start(3)..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.indices, 0, entries);
    }
}

fn add_shape(bytes: &mut Vec<u8>, positions: &[[f32; 3]], normals: &[[f32; 3]], tangents: &[[f32; 4]]) {
    bytes.extend(bytemuck::cast_slice(positions));
    for vertex in 0..positions.len() {
        let [x, y, z] = normals.get(vertex).copied().unwrap_or_default();
        let frame = [[x, y, z, 0.0], tangents.get(vertex).copied().unwrap_or_default()];
        bytes.extend(bytemuck::bytes_of(&frame.map(|vector| vector.map(|value| (32767.0 * value) as i16))));
    }
}

fn upload(device: &wgpu::Device, contents: &[u8]) -> wgpu::Buffer {
    let usage = BufferUsages::VERTEX | BufferUsages::INDEX;
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("mesh"), contents, usage })
}
