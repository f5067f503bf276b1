//! Where the library's bindings go among Bevy's, and which of them fit.

use crate::render::State;
use airlight::HostBindings;
use airlight::wgpu29::Renderer;
use bevy::prelude::*;
use bevy::render::render_resource::{BindGroupLayoutDescriptor, BindingType, PipelineCache, ShaderStages};
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::WgpuLimits;

/// The first that Bevy does not use.
const OWN_GROUP: usize = 4;
/// That of environment maps, irradiance volumes and decals. WebGPU has only four groups, so there they give way.
pub const PROBE_GROUP: usize = 1;

/// Light, reflection and transport, the best first for an opaque material and for one that is drawn after the fog.
const PARTS: [(&str, [bool; 3]); 5] = [
    ("airlight light, reflection", [true, true, false]),
    ("airlight light", [true, false, false]),
    ("airlight light, reflection, transport", [true, true, true]),
    ("airlight light, transport", [true, false, true]),
    ("airlight transport", [false, false, true]),
];

#[derive(Resource)]
pub struct Bindings {
    pub group: usize,
    pub sets: Vec<Set>,
    most_textures: usize,
}

pub struct Set {
    pub parts: HostBindings,
    pub layout: BindGroupLayoutDescriptor,
}

impl Bindings {
    pub fn new(limits: &WgpuLimits) -> Self {
        let group = if limits.max_bind_groups as usize > OWN_GROUP { OWN_GROUP } else { PROBE_GROUP };
        let sets = PARTS.map(|(label, [light, reflection, transport])| {
            let parts = HostBindings::new(group as u32, 0).with_light(light).with_frost(light);
            let parts = parts.with_reflection(reflection).with_transport(transport);
            let entries = Renderer::layout_entries(&parts, ShaderStages::FRAGMENT);
            Set { parts, layout: BindGroupLayoutDescriptor::new(label, &entries) }
        });
        Self { group, sets: sets.into(), most_textures: limits.max_sampled_textures_per_shader_stage as usize }
    }

    /// The best set that fits beside a pipeline's other groups.
    pub fn best_beside(&self, layouts: &[BindGroupLayoutDescriptor], needs_transport: bool) -> Option<&Set> {
        let others = layouts.iter().enumerate().filter(|(group, _)| *group != self.group);
        let taken: usize = others.map(|(_, layout)| textures_in(layout)).sum();
        let fits = |set: &&Set| taken + textures_in(&set.layout) <= self.most_textures;
        self.sets.iter().filter(|set| set.parts.transport == needs_transport).find(fits)
    }
}

/// Arrays of bindings have a limit of their own.
fn textures_in(layout: &BindGroupLayoutDescriptor) -> usize {
    let single = layout
        .entries
        .iter()
        .filter(|entry| entry.visibility.contains(ShaderStages::FRAGMENT) && entry.count.is_none());
    single.filter(|entry| matches!(entry.ty, BindingType::Texture { .. })).count()
}

/// They last as long as their view.
pub fn make_bind_groups(
    state: ResMut<State>,
    bindings: Res<Bindings>,
    device: Res<RenderDevice>,
    cache: Res<PipelineCache>,
) {
    let State { world, cameras, .. } = state.into_inner();
    for camera in cameras.values_mut().filter(|camera| camera.bind_groups.is_empty()) {
        let make = |set: &Set| {
            let entries = camera.view.bind_group_entries(world, &set.parts);
            device.create_bind_group("airlight", &cache.get_bind_group_layout(&set.layout), &entries)
        };
        camera.bind_groups = bindings.sets.iter().map(make).collect();
    }
}
