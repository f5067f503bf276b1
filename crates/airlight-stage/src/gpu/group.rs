//! A bind group and its layout, described once. wgpu shares layouts that are equal, so none needs to be kept.

use wgpu::{BindingResource, BindingType, ShaderStages, TextureSampleType, TextureViewDimension};

pub(crate) const FILTERED: TextureSampleType = TextureSampleType::Float { filterable: true };
pub(crate) const EXACT: TextureSampleType = TextureSampleType::Float { filterable: false };

/// Each resource takes the next binding number.
pub(crate) struct Group<'a> {
    visibility: ShaderStages,
    next: u32,
    layout: Vec<wgpu::BindGroupLayoutEntry>,
    resources: Vec<Resource<'a>>,
}

enum Resource<'a> {
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Lent(BindingResource<'a>),
}

#[derive(Debug, Clone)]
pub(crate) struct Bound {
    pub layout: wgpu::BindGroupLayout,
    pub group: wgpu::BindGroup,
}

impl<'a> Group<'a> {
    pub fn new(visibility: ShaderStages) -> Self {
        Self { visibility, next: 0, layout: Vec::new(), resources: Vec::new() }
    }

    pub fn skip_to(self, next: u32) -> Self {
        Self { next, ..self }
    }

    pub fn uniform(self, buffer: &wgpu::Buffer) -> Self {
        self.add(super::UNIFORM, Resource::Buffer(buffer.clone()))
    }

    pub fn storage(self, buffer: &wgpu::Buffer) -> Self {
        let ty = wgpu::BufferBindingType::Storage { read_only: true };
        let ty = BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        self.add(ty, Resource::Buffer(buffer.clone()))
    }

    pub fn texture(self, kind: TextureSampleType, texture: &wgpu::Texture) -> Self {
        self.view(kind, &super::layer_view(texture, 0))
    }

    pub fn view(self, kind: TextureSampleType, view: &wgpu::TextureView) -> Self {
        self.add(super::read(kind, TextureViewDimension::D2), Resource::View(view.clone()))
    }

    pub fn array(self, kind: TextureSampleType, texture: &wgpu::Texture) -> Self {
        self.add(super::read(kind, TextureViewDimension::D2Array), Resource::View(super::array_view(texture)))
    }

    /// One layer, to be written by compute.
    pub fn target(self, texture: &wgpu::Texture, layer: u32) -> Self {
        self.add(super::write(texture.format()), Resource::View(super::layer_view(texture, layer)))
    }

    pub fn sampler(self, kind: wgpu::SamplerBindingType, sampler: &'a wgpu::Sampler) -> Self {
        self.add(BindingType::Sampler(kind), Resource::Lent(BindingResource::Sampler(sampler)))
    }

    /// Entries that have their own numbers, in the same order as their layout.
    pub fn lent(mut self, layout: Vec<wgpu::BindGroupLayoutEntry>, entries: Vec<wgpu::BindGroupEntry<'a>>) -> Self {
        self.layout.extend(layout);
        self.resources.extend(entries.into_iter().map(|entry| Resource::Lent(entry.resource)));
        self
    }

    pub fn bind(self, device: &wgpu::Device) -> Bound {
        let label = Some("stage");
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &self.layout });
        let resources = self.resources.iter().map(|resource| match resource {
            Resource::Buffer(buffer) => buffer.as_entire_binding(),
            Resource::View(view) => BindingResource::TextureView(view),
            Resource::Lent(resource) => resource.clone(),
        });
        let entries = self.layout.iter().zip(resources);
        let entries: Vec<_> =
            entries.map(|(entry, resource)| wgpu::BindGroupEntry { binding: entry.binding, resource }).collect();
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout: &layout, entries: &entries });
        Bound { layout, group }
    }

    fn add(mut self, ty: BindingType, resource: Resource<'a>) -> Self {
        self.layout.push(wgpu::BindGroupLayoutEntry {
            binding: self.next,
            visibility: self.visibility,
            ty,
            count: None,
        });
        self.resources.push(resource);
        self.next += 1;
        self
    }
}

pub(crate) fn pipeline_layout(device: &wgpu::Device, groups: &[Option<&Bound>]) -> wgpu::PipelineLayout {
    let layouts: Vec<_> = groups.iter().map(|bound| bound.map(|bound| &bound.layout)).collect();
    device
        .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts: &layouts, ..Default::default() })
}
