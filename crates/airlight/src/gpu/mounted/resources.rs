//! The textures and buffers that one world or view owns, made on first use.

use super::wgpu;
use crate::gpu::{Binding, Buffer, Dimension, Owner, Texture};
use std::collections::HashMap;

#[derive(Debug)]
pub struct Resources {
    owner: Owner,
    textures: HashMap<&'static str, (Texture, wgpu::TextureView)>,
    buffers: HashMap<&'static str, wgpu::Buffer>,
}

impl Resources {
    pub fn new(owner: Owner) -> Self {
        Self { owner, textures: HashMap::new(), buffers: HashMap::new() }
    }

    /// Makes what `binding` names, if it belongs here and is missing or of another size.
    pub fn provide(&mut self, device: &wgpu::Device, binding: &Binding) {
        match *binding {
            Binding::Uniform(buffer) | Binding::ReadBuffer(buffer) | Binding::WriteBuffer(buffer)
                if buffer.owner == self.owner
                    && self.buffers.get(buffer.name).is_none_or(|made| made.size() != buffer.bytes) =>
            {
                self.buffers.insert(buffer.name, create_buffer(device, &buffer));
            }
            Binding::Read(texture) | Binding::Write(texture)
                if texture.owner == self.owner
                    && self.textures.get(texture.name).is_none_or(|(made, _)| *made != texture) =>
            {
                self.textures.insert(texture.name, (texture, create_texture(device, &texture)));
            }
            _ => {}
        }
    }

    pub fn buffer(&self, buffer: &Buffer) -> &wgpu::Buffer {
        &self.buffers[buffer.name]
    }

    pub fn texture(&self, texture: &Texture) -> &wgpu::TextureView {
        &self.textures[texture.name].1
    }

    pub fn bytes(&self) -> u64 {
        let texels = |texture: &Texture| texture.size.map(u64::from).iter().product::<u64>();
        let textures = self.textures.values().map(|(texture, _)| texels(texture) * 8);
        textures.chain(self.buffers.values().map(wgpu::Buffer::size)).sum()
    }
}

fn create_buffer(device: &wgpu::Device, buffer: &Buffer) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(buffer.name),
        size: buffer.bytes,
        usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

fn create_texture(device: &wgpu::Device, texture: &Texture) -> wgpu::TextureView {
    let [width, height, depth_or_array_layers] = texture.size;
    let descriptor = wgpu::TextureDescriptor {
        label: Some(texture.name),
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: match texture.dimension {
            Dimension::D2 => wgpu::TextureDimension::D2,
            Dimension::D3 => wgpu::TextureDimension::D3,
        },
        format: wgpu::TextureFormat::Rgba16Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::STORAGE_BINDING,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}
