//! The textures and buffers that one world or view owns, made on first use.

use super::{TEXTURE, wgpu};
use crate::gpu::{Binding, Buffer, Dimension, Format, Owner, Texture};
use rustc_hash::FxHashMap;

#[derive(Debug)]
pub struct Resources {
    pub owner: Owner,
    /// Each with a view of the whole, and then one of each mip level if it has several.
    textures: FxHashMap<&'static str, (Texture, Vec<wgpu::TextureView>)>,
    buffers: FxHashMap<&'static str, wgpu::Buffer>,
}

impl Resources {
    pub fn new(owner: Owner) -> Self {
        Self { owner, textures: FxHashMap::default(), buffers: FxHashMap::default() }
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
            Binding::Read(texture) | Binding::Write(texture) | Binding::WriteLevel(texture, _)
                if texture.owner == self.owner
                    && self
                        .textures
                        .get(texture.id)
                        .is_none_or(|(made, _)| (made.size, made.format) != (texture.size, texture.format)) =>
            {
                self.textures.insert(texture.id, (texture, create_texture(device, &texture)));
            }
            _ => {}
        }
    }

    /// New handles to those of the textures that exist, and to one buffer.
    pub fn part(&self, texture_ids: &[&'static str], buffer_name: &'static str) -> Self {
        let textures = texture_ids.iter().filter_map(|id| Some((*id, self.textures.get(id)?.clone()))).collect();
        Self {
            owner: self.owner,
            textures,
            buffers: FxHashMap::from_iter([(buffer_name, self.buffers[buffer_name].clone())]),
        }
    }

    /// Takes all that `other` has in place of its own.
    pub fn adopt(&mut self, other: &Self) {
        self.textures.extend(other.textures.clone());
        self.buffers.extend(other.buffers.clone());
    }

    pub fn buffer(&self, buffer: &Buffer) -> &wgpu::Buffer {
        &self.buffers[buffer.name]
    }

    pub fn texture(&self, texture: &Texture) -> &wgpu::TextureView {
        &self.textures[texture.id].1[0]
    }

    pub fn level(&self, texture: &Texture, level: u32) -> &wgpu::TextureView {
        &self.textures[texture.id].1[1 + level as usize]
    }

    pub fn bytes(&self) -> u64 {
        let textures = self.textures.values().map(|(texture, _)| texture.bytes());
        textures.chain(self.buffers.values().map(wgpu::Buffer::size)).sum()
    }
}

pub fn texture_format(format: Format) -> wgpu::TextureFormat {
    match format {
        Format::Half | Format::Drawn => wgpu::TextureFormat::Rgba16Float,
        Format::Bytes => wgpu::TextureFormat::Rgba8Unorm,
        Format::HalfRed => wgpu::TextureFormat::R16Float,
        Format::Full => wgpu::TextureFormat::Rgba32Float,
    }
}

fn create_buffer(device: &wgpu::Device, buffer: &Buffer) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(buffer.name),
        size: buffer.bytes,
        usage: wgpu::BufferUsages::UNIFORM
            | wgpu::BufferUsages::STORAGE
            | wgpu::BufferUsages::COPY_DST
            | wgpu::BufferUsages::COPY_SRC,
        mapped_at_creation: false,
    })
}

fn create_texture(device: &wgpu::Device, texture: &Texture) -> Vec<wgpu::TextureView> {
    let [width, height, depth_or_array_layers] = texture.size;
    let written = match texture.format {
        Format::HalfRed => wgpu::TextureUsages::COPY_DST,
        Format::Drawn => wgpu::TextureUsages::RENDER_ATTACHMENT,
        _ => wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_DST,
    };
    let descriptor = wgpu::TextureDescriptor {
        label: Some(texture.id),
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: texture.levels,
        dimension: match texture.dimension {
            Dimension::D2 | Dimension::Layers => wgpu::TextureDimension::D2,
            Dimension::D3 => wgpu::TextureDimension::D3,
        },
        format: texture_format(texture.format),
        usage: wgpu::TextureUsages::TEXTURE_BINDING | written,
        ..TEXTURE
    };
    let made = device.create_texture(&descriptor);
    let dimension = (texture.dimension == Dimension::Layers).then_some(wgpu::TextureViewDimension::D2Array);
    let view = |base_mip_level, mip_level_count| {
        made.create_view(&wgpu::TextureViewDescriptor {
            dimension,
            base_mip_level,
            mip_level_count,
            ..Default::default()
        })
    };
    let levels = (0..texture.levels).filter(|_| texture.levels > 1).map(|level| view(level, Some(1)));
    [view(0, None)].into_iter().chain(levels).collect()
}
