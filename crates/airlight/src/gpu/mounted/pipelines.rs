//! Compiles each pass the first time that it is used.

use super::resources::texture_format;
use super::wgpu;
use crate::gpu::{Binding, Blend, Dimension, Format, Pass, Source, Usual};
use rustc_hash::FxHashMap;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Attachment {
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    pub blend: Blend,
    /// Whether the pass places its own vertices, or covers the viewport.
    pub quads: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Key {
    sources: Vec<usize>,
    authored: Option<std::sync::Arc<str>>,
    entry: &'static str,
    constants: Vec<(&'static str, u32)>,
    bindings: Vec<wgpu::BindingType>,
    usual: Usual,
    attachment: Option<Attachment>,
}

impl Key {
    fn new(pass: &Pass, usual: Usual, attachment: Option<Attachment>) -> Self {
        let sources = [pass.source].into_iter().chain(pass.variant).chain(pass.parts.iter().copied());
        Self {
            sources: sources.map(|source| std::ptr::from_ref::<Source>(source).addr()).collect(),
            authored: pass.authored.clone(),
            entry: pass.entry,
            constants: pass.constants.clone(),
            bindings: pass.bindings.iter().map(binding_type).collect(),
            usual,
            attachment,
        }
    }
}

pub type Compute = (wgpu::ComputePipeline, wgpu::BindGroupLayout);

#[derive(Debug, Default)]
pub struct Pipelines {
    compute: FxHashMap<Key, Compute>,
    render: FxHashMap<Key, (wgpu::RenderPipeline, wgpu::BindGroupLayout)>,
}

impl Pipelines {
    /// One for each of `passes`.
    pub fn compute(&mut self, device: &wgpu::Device, passes: &[&Pass], usual: Usual) -> Vec<Compute> {
        let (mut found, mut missing) = (Vec::with_capacity(passes.len()), FxHashMap::default());
        for pass in passes {
            let key = Key::new(pass, usual, None);
            match self.compute.get(&key) {
                Some(pipeline) => found.push(pipeline.clone()),
                None => _ = missing.insert(key, *pass),
            }
        }
        if missing.is_empty() {
            return found;
        }
        self.compute.extend(side_by_side(missing, |(key, pass)| (key, compute_pipeline(device, pass, usual))));
        self.compute(device, passes, usual)
    }

    pub fn render(
        &mut self,
        device: &wgpu::Device,
        (pass, usual): (&Pass, Usual),
        attachment: Attachment,
    ) -> &(wgpu::RenderPipeline, wgpu::BindGroupLayout) {
        self.render.entry(Key::new(pass, usual, Some(attachment.clone()))).or_insert_with(|| {
            let (vertex, stages) = match attachment.quads {
                true => ("corner", wgpu::ShaderStages::VERTEX_FRAGMENT),
                false => ("cover", wgpu::ShaderStages::FRAGMENT),
            };
            let (module, bindings, layout) = compile(device, pass, usual, stages);
            let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(pass.name),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: wgpu::MultisampleState { count: attachment.samples, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(pass.entry),
                    compilation_options: Default::default(),
                    targets: &[Some(color_target(&attachment))],
                }),
                multiview_mask: None,
                cache: None,
            });
            (pipeline, bindings)
        })
    }
}

/// Drivers take seconds over the larger shaders.
#[cfg(not(target_family = "wasm"))]
fn side_by_side<T: Send, U: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> U + Sync) -> Vec<U> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = items.into_iter().map(|item| scope.spawn(|| work(item))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

/// The browser has threads of its own for it.
#[cfg(target_family = "wasm")]
fn side_by_side<T, U>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> U) -> Vec<U> {
    items.into_iter().map(work).collect()
}

fn compute_pipeline(device: &wgpu::Device, pass: &Pass, usual: Usual) -> Compute {
    let (module, bindings, layout) = compile(device, pass, usual, wgpu::ShaderStages::COMPUTE);
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(pass.name),
        layout: Some(&layout),
        module: &module,
        entry_point: Some(pass.entry),
        // Every shader writes its workgroup memory before reading it.
        compilation_options: wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        },
        cache: None,
    });
    (pipeline, bindings)
}

fn color_target(attachment: &Attachment) -> wgpu::ColorTargetState {
    use wgpu::BlendFactor::{One, OneMinusSrcAlpha, Src, Zero};
    let (src_factor, dst_factor) = match attachment.blend {
        Blend::Replace => return attachment.format.into(),
        Blend::ReplaceColor => (One, Zero),
        Blend::Multiply => (Zero, Src),
        Blend::Add => (One, One),
        Blend::Over => (One, OneMinusSrcAlpha),
        Blend::Cover => {
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            return wgpu::ColorTargetState { blend, ..attachment.format.into() };
        }
    };
    let color = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    let blend = Some(wgpu::BlendState { color, alpha: wgpu::BlendComponent::REPLACE });
    // Blending would let NaN through from a target that was never cleared.
    let blend = blend.filter(|_| attachment.blend != Blend::ReplaceColor);
    wgpu::ColorTargetState { format: attachment.format, blend, write_mask: wgpu::ColorWrites::COLOR }
}

/// wgpu counts the turns of every loop, which keeps drivers from unrolling them and costs a fifth of the sky's time.
/// Only a user's own WGSL needs that, and software drivers: lavapipe 26 can crash on the water's loops without it.
#[expect(unsafe_code)]
fn shader_module(device: &wgpu::Device, pass: &Pass, usual: Usual) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(pass.wgsl(usual).into());
    let force_loop_bounding = pass.authored.is_some() || device.adapter_info().device_type == wgpu::DeviceType::Cpu;
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding, ..Default::default() };
    // SAFETY: the library's loops end, since they count to a limit or use up a list. All other checks stay on.
    unsafe {
        device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label: Some(pass.name), source }, checks)
    }
}

fn compile(
    device: &wgpu::Device,
    pass: &Pass,
    usual: Usual,
    visibility: wgpu::ShaderStages,
) -> (wgpu::ShaderModule, wgpu::BindGroupLayout, wgpu::PipelineLayout) {
    let label = Some(pass.name);
    let module = shader_module(device, pass, usual);
    let entries: Vec<_> =
        (0..).zip(&pass.bindings).map(|(at, binding)| layout_entry(at, binding, visibility)).collect();
    let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts: &[Some(&bindings)],
        immediate_size: 0,
    });
    (module, bindings, layout)
}

pub fn layout_entry(index: u32, binding: &Binding, visibility: wgpu::ShaderStages) -> wgpu::BindGroupLayoutEntry {
    wgpu::BindGroupLayoutEntry { binding: index, visibility, ty: binding_type(binding), count: None }
}

fn binding_type(binding: &Binding) -> wgpu::BindingType {
    let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let view_dimension = |dimension| match dimension {
        Dimension::D2 => wgpu::TextureViewDimension::D2,
        Dimension::D3 => wgpu::TextureViewDimension::D3,
        Dimension::Layers => wgpu::TextureViewDimension::D2Array,
    };
    let sampled = |dimension, filterable, multisampled| wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable },
        view_dimension: view_dimension(dimension),
        multisampled,
    };
    let storage = |dimension, format| wgpu::BindingType::StorageTexture {
        access: wgpu::StorageTextureAccess::WriteOnly,
        format,
        view_dimension: view_dimension(dimension),
    };
    match *binding {
        Binding::Uniform(_) => buffer(wgpu::BufferBindingType::Uniform),
        Binding::ReadBuffer(_) => buffer(wgpu::BufferBindingType::Storage { read_only: true }),
        Binding::WriteBuffer(_) => buffer(wgpu::BufferBindingType::Storage { read_only: false }),
        Binding::Sampler | Binding::TilingSampler | Binding::SlantingSampler => {
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)
        }
        Binding::Read(texture) => sampled(texture.dimension, texture.format != Format::Full, false),
        Binding::Write(texture) | Binding::WriteLevel(texture, _) => {
            storage(texture.dimension, texture_format(texture.format))
        }
        Binding::ReadHost { multisampled, .. } => sampled(Dimension::D2, false, multisampled),
        Binding::ShadowMaps(_) => wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        },
        Binding::WriteHost { format: "rgba32float" } => storage(Dimension::D2, wgpu::TextureFormat::Rgba32Float),
        Binding::WriteHost { format: "rgba8unorm" } => storage(Dimension::D2, wgpu::TextureFormat::Rgba8Unorm),
        Binding::WriteHost { format: "r32float" } => storage(Dimension::D2, wgpu::TextureFormat::R32Float),
        Binding::WriteHost { .. } => storage(Dimension::D2, wgpu::TextureFormat::Rgba16Float),
    }
}
