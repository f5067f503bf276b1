//! Runs recorded commands in the host's encoder.

use super::pipelines::{Attachment, Compute, Pipelines};
use super::resources::Resources;
use super::staging::{self, Staging};
use super::timing::Timer;
use super::{Image, transfer, wgpu};
use crate::Error;
use crate::gpu::traffic::{Footprint, Traffic};
use crate::gpu::{Binding, Blend, Command, Owner, Pass, Recording, Role, Texture, Usual, schedule};
use rustc_hash::FxHashMap;

/// A cached bind group keeps the host's textures alive, so it is dropped after this many calls without use.
const BIND_GROUP_CALLS: u64 = 24;

/// What all worlds and views of one renderer share.
#[derive(Debug)]
pub struct Engine {
    device: wgpu::Device,
    sampler: wgpu::Sampler,
    tiling_sampler: wgpu::Sampler,
    slanting_sampler: wgpu::Sampler,
    pipelines: Pipelines,
    staging: Staging,
    /// A software driver would take longer to compile more variants than it could ever save.
    specialises: bool,
    pub timer: Option<Timer>,
    pub traffic: Option<Traffic>,
}

/// The GPU side of a world or a view.
#[derive(Debug)]
pub struct Store {
    pub resources: Resources,
    bind_groups: FxHashMap<(wgpu::BindGroupLayout, Vec<Bound>), (wgpu::BindGroup, u64)>,
    calls: u64,
}

impl Store {
    pub fn new(owner: Owner) -> Self {
        Self { resources: Resources::new(owner), bind_groups: FxHashMap::default(), calls: 0 }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Bound {
    Buffer(wgpu::Buffer),
    Sampler,
    TilingSampler,
    SlantingSampler,
    Texture(wgpu::TextureView),
    Host { texture: wgpu::Texture, layer: u32 },
    HostLayers(wgpu::Texture),
}

/// Everything that one call may touch.
pub struct Call<'a> {
    pub name: &'static str,
    /// The world's in `update`, and the view's in all other calls.
    pub store: &'a mut Store,
    pub world: Option<&'a Resources>,
    pub images: &'a [(Role, &'a Image<'a>)],
}

impl Call<'_> {
    fn resources(&self, owner: Owner) -> &Resources {
        self.world.filter(|_| owner == Owner::World).unwrap_or(&self.store.resources)
    }

    fn image(&self, role: Role) -> &Image<'_> {
        self.images.iter().find(|(given, _)| *given == role).expect("passes use only the images of their call").1
    }

    fn footprint(&self, role: Role) -> Footprint {
        let Image { texture, size: [width, height], .. } = self.image(role);
        // Some depth formats cannot be copied, and so have no stated size.
        let texel = u64::from(texture.format().block_copy_size(None).unwrap_or(4));
        let layers = if matches!(role, Role::KeyMaps | Role::LampMaps) { texture.depth_or_array_layers() } else { 1 };
        [texel, texel * u64::from(width * height) * u64::from(layers * texture.sample_count())]
    }

    fn bound(&self, binding: &Binding) -> Bound {
        let host = |image: &Image| Bound::Host { texture: image.texture.clone(), layer: image.layer };
        match binding {
            Binding::Uniform(buffer) | Binding::ReadBuffer(buffer) | Binding::WriteBuffer(buffer) => {
                Bound::Buffer(self.resources(buffer.owner).buffer(buffer).clone())
            }
            Binding::Sampler => Bound::Sampler,
            Binding::TilingSampler => Bound::TilingSampler,
            Binding::SlantingSampler => Bound::SlantingSampler,
            Binding::WriteLevel(texture, level) => {
                Bound::Texture(self.resources(texture.owner).level(texture, *level).clone())
            }
            Binding::Read(texture) | Binding::Write(texture) => {
                Bound::Texture(self.resources(texture.owner).texture(texture).clone())
            }
            Binding::ReadHost { role, .. } => host(self.image(*role)),
            Binding::ShadowMaps(role) => Bound::HostLayers(self.image(*role).texture.clone()),
            Binding::WriteHost { .. } => host(self.image(Role::Target)),
        }
    }
}

impl Engine {
    pub fn new(device: &wgpu::Device, sampler: &wgpu::Sampler) -> Self {
        Self {
            device: device.clone(),
            sampler: sampler.clone(),
            tiling_sampler: linear_sampler(device, wgpu::AddressMode::Repeat, 1),
            slanting_sampler: linear_sampler(device, wgpu::AddressMode::Repeat, 8),
            pipelines: Pipelines::default(),
            staging: Staging::new(),
            specialises: device.adapter_info().device_type != wgpu::DeviceType::Cpu,
            timer: None,
            traffic: None,
        }
    }

    pub fn run(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        recording: &Recording,
        mut call: Call,
    ) -> Result<(), Error> {
        let owner = call.store.resources.owner;
        let counting = self.traffic.as_ref();
        let counting = counting.map(|sum| sum.counting(recording, (call.name, owner), |role| call.footprint(role)));
        let placed = schedule::batched(&counting.as_ref().unwrap_or(recording).commands);
        let usual = if self.specialises { recording.usual } else { Usual::default() };
        let dispatched = placed.iter().filter(|(_, command)| matches!(command, Command::Dispatch { .. }));
        let dispatched: Vec<_> = dispatched.flat_map(|(_, command)| command.passes()).collect();
        let mut pipelines = self.pipelines.compute(&self.device, &dispatched, usual).into_iter();
        let uploads = placed.iter().map(|(_, command)| match command {
            Command::Upload { bytes, .. } => bytes.as_slice(),
            _ => &[],
        });
        let uploads = uploads.collect::<Vec<_>>().concat();
        let staged = (!uploads.is_empty()).then(|| self.staging.hold(&self.device, encoder, &uploads)).transpose()?;
        let mut uploaded = 0;
        let span =
            self.timer.as_mut().filter(|_| !placed.is_empty()).and_then(|timer| timer.begin_call(encoder, call.name));
        // A pass's own timestamps need a compute pass to itself.
        let joins = self.timer.as_ref().is_none_or(|timer| timer.times_calls);
        for commands in schedule::runs(&placed, joins) {
            match commands[0].1 {
                Command::Upload { buffer, offset, bytes } => {
                    call.store.resources.provide(&self.device, &Binding::Uniform(*buffer));
                    let Some(staged) = staged.as_ref().filter(|_| !bytes.is_empty()) else { continue };
                    let (target, size) = (call.store.resources.buffer(buffer), bytes.len() as u64);
                    encoder.copy_buffer_to_buffer(staged, uploaded, target, *offset, size);
                    uploaded += size;
                }
                Command::UploadPart { buffer, offset, bytes } => {
                    call.store.resources.provide(&self.device, &Binding::Uniform(*buffer));
                    let (staged, target) = (staging::once(&self.device, bytes)?, call.store.resources.buffer(buffer));
                    encoder.copy_buffer_to_buffer(&staged, 0, target, *offset, staged.size());
                }
                Command::Clear { buffer, bytes } => {
                    call.store.resources.provide(&self.device, &Binding::Uniform(*buffer));
                    encoder.clear_buffer(call.store.resources.buffer(buffer), 0, Some(*bytes));
                }
                Command::Create(texture) => call.store.resources.provide(&self.device, &Binding::Read(*texture)),
                Command::UploadGrid { texture, slice, grid } => {
                    let (target, [width, height, _]) = (call.store.resources.texture(texture).texture(), grid.size());
                    transfer::upload_slices(&self.device, encoder, target, *slice, [width, height], grid.bytes())?;
                }
                Command::UploadTexels { texture, texels } => {
                    call.store.resources.provide(&self.device, &Binding::Read(*texture));
                    let (target, size) = (
                        call.store.resources.texture(texture).texture(),
                        [0, 1].map(|axis| texture.size[axis] as usize),
                    );
                    transfer::upload_slices(&self.device, encoder, target, 0, size, bytemuck::cast_slice(texels))?;
                }
                Command::ReadBack { buffer, delivery } => {
                    transfer::read_back(&self.device, encoder, call.store.resources.buffer(buffer), delivery.clone());
                }
                Command::Dispatch { pass, .. } => {
                    self.dispatch(encoder, pass.name, commands, &mut pipelines, &mut call)
                }
                Command::Draw { draws } => self.draw(encoder, (draws, usual), None, None, &mut call),
                Command::DrawQuads { pass, blend, count, layer } => {
                    self.draw(encoder, (&[(pass.clone(), *blend)], usual), Some(*count), *layer, &mut call);
                }
            }
        }
        if let Some((timer, first)) = self.timer.as_ref().zip(span) {
            timer.stamp(encoder, first + 1);
        }
        call.store.calls += 1;
        let now = call.store.calls;
        call.store.bind_groups.retain(|_, (_, used)| now - *used <= BIND_GROUP_CALLS);
        Ok(())
    }

    fn dispatch(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        name: &'static str,
        commands: &[(u32, &Command)],
        pipelines: &mut impl Iterator<Item = Compute>,
        call: &mut Call,
    ) {
        let queries = self.timer.as_mut().and_then(|timer| timer.begin_pass(call.name, name));
        let timestamp_writes = queries.as_ref().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(*first),
            end_of_pass_write_index: Some(first + 1),
        });
        let mut compute =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes });
        for ((_, command), (pipeline, layout)) in commands.iter().zip(pipelines) {
            let Command::Dispatch { pass, groups: [x, y, z] } = command else { continue };
            compute.set_pipeline(&pipeline);
            compute.set_bind_group(0, &self.bind_group(pass, layout, call), &[]);
            compute.dispatch_workgroups(*x, *y, *z);
        }
    }

    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (draws, usual): (&[(Pass, Blend)], Usual),
        quads: Option<u32>,
        layer: Option<Texture>,
        call: &mut Call,
    ) {
        let name = draws[0].0.name;
        let queries = self.timer.as_mut().and_then(|timer| timer.begin_pass(call.name, name));
        let layer = layer.map(|layer| {
            call.store.resources.provide(&self.device, &Binding::Read(layer));
            call.store.resources.texture(&layer).texture().clone()
        });
        let target = layer.as_ref().map_or_else(|| call.image(Role::Target).clone(), Image::new);
        let load = if layer.is_some() { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { wgpu::LoadOp::Load };
        let (format, samples) = (target.texture.format(), target.texture.sample_count());
        let mut render = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.view(),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            timestamp_writes: queries.as_ref().map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(*first),
                end_of_pass_write_index: Some(first + 1),
            }),
            ..Default::default()
        });
        let ([x, y], [width, height]) = (target.origin, target.size);
        render.set_scissor_rect(x, y, width, height);
        if quads.is_some() {
            render.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        }
        for (pass, blend) in draws {
            let attachment = Attachment { format, samples, blend: *blend, quads: quads.is_some() };
            let (pipeline, layout) = self.pipelines.render(&self.device, (pass, usual), attachment).clone();
            render.set_pipeline(&pipeline);
            render.set_bind_group(0, &self.bind_group(pass, layout, call), &[]);
            render.draw(0..quads.map_or(3, |count| 6 * count), 0..1);
        }
    }

    fn bind_group(&self, pass: &Pass, layout: wgpu::BindGroupLayout, call: &mut Call) -> wgpu::BindGroup {
        pass.bindings.iter().for_each(|binding| call.store.resources.provide(&self.device, binding));
        let bound = pass.bindings.iter().map(|binding| call.bound(binding)).collect();
        let (group, used) = call.store.bind_groups.entry((layout, bound)).or_insert_with_key(|(layout, bound)| {
            let views: Vec<_> = bound.iter().map(host_view).collect();
            let entries = (0..).zip(bound.iter().zip(&views)).map(|(binding, (bound, view))| {
                let resource = match (bound, view) {
                    (Bound::Buffer(buffer), _) => buffer.as_entire_binding(),
                    (Bound::Texture(view), _) | (_, Some(view)) => wgpu::BindingResource::TextureView(view),
                    (Bound::TilingSampler, _) => wgpu::BindingResource::Sampler(&self.tiling_sampler),
                    (Bound::SlantingSampler, _) => wgpu::BindingResource::Sampler(&self.slanting_sampler),
                    _ => wgpu::BindingResource::Sampler(&self.sampler),
                };
                wgpu::BindGroupEntry { binding, resource }
            });
            let entries: Vec<_> = entries.collect();
            (
                self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: Some(pass.name),
                    layout,
                    entries: &entries,
                }),
                0,
            )
        });
        *used = call.store.calls;
        group.clone()
    }
}

pub fn linear_sampler(device: &wgpu::Device, address_mode: wgpu::AddressMode, anisotropy_clamp: u16) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("airlight"),
        address_mode_u: address_mode,
        address_mode_v: address_mode,
        address_mode_w: address_mode,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: if anisotropy_clamp > 1 {
            wgpu::MipmapFilterMode::Linear
        } else {
            wgpu::MipmapFilterMode::Nearest
        },
        anisotropy_clamp,
        ..Default::default()
    })
}

fn host_view(bound: &Bound) -> Option<wgpu::TextureView> {
    match bound {
        Bound::Host { texture, layer } => Some(Image::new(texture).with_layer(*layer).view()),
        Bound::HostLayers(texture) => Some(Image::new(texture).array_view()),
        _ => None,
    }
}
