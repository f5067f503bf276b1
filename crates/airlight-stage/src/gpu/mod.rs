//! Short forms of the wgpu calls that every pass makes.

pub(crate) mod group;
pub(crate) mod kernels;
pub(crate) mod twin;

use wgpu::util::DeviceExt;

use crate::timing::Timer;

/// An encoder whose passes are timed while a measurement runs.
pub(crate) struct Recorder<'a> {
    pub device: &'a wgpu::Device,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub timer: Option<&'a mut Timer>,
}

impl Recorder<'_> {
    /// A fresh buffer, because `Queue::write_buffer` would give every frame of one submission the last frame's data.
    pub fn buffer<T: bytemuck::Pod>(&self, usage: wgpu::BufferUsages, data: &[T]) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(data);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("stage"), contents, usage })
    }

    pub fn dispatch(
        &mut self,
        name: &'static str,
        pipeline: &wgpu::ComputePipeline,
        groups: &[&wgpu::BindGroup],
        [x, y]: [u32; 2],
    ) {
        let mut pass = self.compute_pass(name);
        pass.set_pipeline(pipeline);
        for (index, &group) in (0..).zip(groups) {
            pass.set_bind_group(index, group, &[]);
        }
        pass.dispatch_workgroups(x, y, 1);
    }

    pub fn compute_pass(&mut self, name: &'static str) -> wgpu::ComputePass<'_> {
        let queries = self.timer.as_mut().and_then(|timer| timer.reserve(name));
        let timestamp_writes = queries.map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes })
    }

    /// Begins a pass that clears `target`, and a reversed `z_buffer`.
    pub fn render_pass(
        &mut self,
        name: &'static str,
        target: &wgpu::TextureView,
        clear: wgpu::Color,
        z_buffer: Option<&wgpu::TextureView>,
    ) -> wgpu::RenderPass<'_> {
        self.raster_pass(
            name,
            std::slice::from_ref(target),
            clear,
            z_buffer.map(|view| (view, wgpu::LoadOp::Clear(0.0))),
        )
    }

    /// Begins a pass that clears all of `targets`.
    pub fn raster_pass(
        &mut self,
        name: &'static str,
        targets: &[wgpu::TextureView],
        clear: wgpu::Color,
        z_buffer: Option<(&wgpu::TextureView, wgpu::LoadOp<f32>)>,
    ) -> wgpu::RenderPass<'_> {
        let queries = self.timer.as_mut().and_then(|timer| timer.reserve(name));
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store };
        let color = |view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops });
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: &targets.iter().map(color).collect::<Vec<_>>(),
            depth_stencil_attachment: z_buffer.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            timestamp_writes: queries.map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            }),
            ..Default::default()
        })
    }
}

/// A 2D texture that shaders can read.
pub(crate) fn texture(
    device: &wgpu::Device,
    label: &str,
    [width, height, layers]: [u32; 3],
    mip_level_count: u32,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}

/// The texture in `slot`, which is made anew if it is missing or has another size.
pub(crate) fn keep(
    device: &wgpu::Device,
    slot: &mut Option<wgpu::Texture>,
    size: [u32; 3],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    slot.take_if(|kept| [kept.width(), kept.height(), kept.depth_or_array_layers()] != size);
    slot.get_or_insert_with(|| texture(device, "stage", size, 1, format, usage)).clone()
}

/// Fills one mip level.
pub(crate) fn upload(queue: &wgpu::Queue, texture: &wgpu::Texture, mip_level: u32, bytes: &[u8]) {
    // Bands keep each staging buffer within the default limit on buffers.
    const BAND_ROWS: usize = 1024;
    let size = texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
    let row_bytes = bytes.len() / size.height as usize;
    for (y, band) in (0..).step_by(BAND_ROWS).zip(bytes.chunks(BAND_ROWS * row_bytes)) {
        let origin = wgpu::Origin3d { x: 0, y, z: 0 };
        queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
            band,
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes as u32), rows_per_image: None },
            wgpu::Extent3d { height: (band.len() / row_bytes) as u32, ..size },
        );
    }
}

pub(crate) fn bytes<'a>(textures: impl IntoIterator<Item = &'a wgpu::Texture>) -> u64 {
    let level_bytes = |texture: &wgpu::Texture, mip| {
        texture.format().theoretical_memory_footprint(texture.size().mip_level_size(mip, texture.dimension()))
    };
    let levels = |texture| (0..wgpu::Texture::mip_level_count(texture)).map(move |mip| level_bytes(texture, mip));
    textures.into_iter().flat_map(levels).sum()
}

pub(crate) fn layer_view(texture: &wgpu::Texture, layer: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

pub(crate) fn array_view(texture: &wgpu::Texture) -> wgpu::TextureView {
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

pub(crate) fn shader(device: &wgpu::Device, label: &str, parts: &[&str]) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(parts.concat().into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

/// Bindings numbered from 0.
pub(crate) fn layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    types: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("stage"), entries: &entries })
}

pub(crate) fn bind_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: &[wgpu::BindingResource],
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("stage"), layout, entries: &entries })
}

pub(crate) fn pipeline_layout(device: &wgpu::Device, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
    let groups: Vec<_> = groups.iter().copied().map(Some).collect();
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() })
}

pub(crate) fn compute_pipeline(
    device: &wgpu::Device,
    label: &str,
    groups: &[&wgpu::BindGroupLayout],
    parts: &[&str],
) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(label),
        layout: Some(&pipeline_layout(device, groups)),
        module: &shader(device, label, parts),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

pub(crate) const UNIFORM: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};

pub(crate) fn read(
    sample_type: wgpu::TextureSampleType,
    view_dimension: wgpu::TextureViewDimension,
) -> wgpu::BindingType {
    wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

pub(crate) fn write(format: wgpu::TextureFormat) -> wgpu::BindingType {
    let (access, view_dimension) = (wgpu::StorageTextureAccess::WriteOnly, wgpu::TextureViewDimension::D2);
    wgpu::BindingType::StorageTexture { access, format, view_dimension }
}
