//! Bevy's command for drawing a material, with the library's bind group added.

use super::bindings::Bindings;
use crate::render::State;
use bevy::core_pipeline::core_3d::{AlphaMask3d, Opaque3d, Transparent3d};
use bevy::ecs::system::{SystemParamItem, lifetimeless::SRes};
use bevy::material::MaterialProperties;
use bevy::material::labels::{DrawFunctionId, DrawFunctionLabel, InternedDrawFunctionLabel};
use bevy::pbr::{
    DrawMaterial, DrawMesh, MATERIAL_BIND_GROUP_INDEX, MainPassAlphaMaskDrawFunction, MainPassOpaqueDrawFunction,
    MainPassTransmissiveDrawFunction, MainPassTransparentDrawFunction, SetMaterialBindGroup, SetMeshBindGroup,
    SetMeshViewBindGroup, SetMeshViewBindingArrayBindGroup, Transmissive3d,
};
use bevy::prelude::*;
use bevy::render::render_phase::{
    AddRenderCommand, CachedRenderPipelinePhaseItem, DrawFunctions, RenderCommand, RenderCommandResult,
    SetItemPipeline, TrackedRenderPass,
};
use bevy::render::render_resource::PipelineCache;

type DrawInWeather = (
    SetItemPipeline,
    SetMeshViewBindGroup<0>,
    SetMeshViewBindingArrayBindGroup<1>,
    SetMeshBindGroup<2>,
    SetMaterialBindGroup<MATERIAL_BIND_GROUP_INDEX>,
    SetLibraryBindGroup,
    DrawMesh,
);

/// For each phase of the main pass: Bevy's command, and ours.
#[derive(Resource)]
pub struct Replacements([((InternedDrawFunctionLabel, DrawFunctionId), DrawFunctionId); 4]);

impl Replacements {
    pub fn applies_to(&self, material: &MaterialProperties) -> bool {
        self.0.iter().all(|(usual, _)| material.draw_functions.contains(usual))
    }

    pub fn apply(&self, material: &mut MaterialProperties) {
        for given in &mut material.draw_functions {
            given.1 = self.0.iter().find(|(usual, _)| usual == given).map_or(given.1, |(_, ours)| *ours);
        }
    }
}

pub fn add_to(render: &mut SubApp) {
    let replacements = Replacements([
        add_command::<Opaque3d>(render, MainPassOpaqueDrawFunction),
        add_command::<AlphaMask3d>(render, MainPassAlphaMaskDrawFunction),
        add_command::<Transmissive3d>(render, MainPassTransmissiveDrawFunction),
        add_command::<Transparent3d>(render, MainPassTransparentDrawFunction),
    ]);
    render.insert_resource(replacements);
}

fn add_command<P: CachedRenderPipelinePhaseItem>(
    render: &mut SubApp,
    label: impl DrawFunctionLabel,
) -> ((InternedDrawFunctionLabel, DrawFunctionId), DrawFunctionId) {
    render.add_render_command::<P, DrawInWeather>();
    let functions = render.world().resource::<DrawFunctions<P>>().read();
    ((label.intern(), functions.id::<DrawMaterial>()), functions.id::<DrawInWeather>())
}

struct SetLibraryBindGroup;

impl<P: CachedRenderPipelinePhaseItem> RenderCommand<P> for SetLibraryBindGroup {
    type Param = (Option<SRes<State>>, Option<SRes<Bindings>>, SRes<PipelineCache>);
    type ViewQuery = Entity;
    type ItemQuery = ();

    fn render<'w>(
        item: &P,
        view: Entity,
        _: Option<()>,
        (state, bindings, pipelines): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let Some((state, bindings)) = state.zip(bindings) else { return RenderCommandResult::Skip };
        let layout = pipelines.get_render_pipeline_descriptor(item.cached_pipeline()).layout.get(bindings.group);
        let Some(set) = layout.and_then(|layout| bindings.sets.iter().position(|set| set.layout.label == layout.label))
        else {
            return RenderCommandResult::Success;
        };
        let Some(group) = state.into_inner().cameras.get(&view).and_then(|camera| camera.bind_groups.get(set)) else {
            return RenderCommandResult::Skip;
        };
        pass.set_bind_group(bindings.group, group, &[]);
        RenderCommandResult::Success
    }
}
