//! A material's pipeline for a camera with `Airlight`.

use super::bindings::{Bindings, PROBE_GROUP};
use crate::render::State;
use bevy::material::key::ErasedMaterialPipelineKey;
use bevy::material::{MaterialProperties, RenderPhaseType};
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{
    MATERIAL_BIND_GROUP_INDEX, MaterialFragmentShader, MaterialPipeline, MaterialVertexShader, MeshPipeline,
    MeshPipelineKey, ViewKeyCache, check_views_need_specialization,
};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::render::camera::DirtySpecializations;
use bevy::render::render_resource::{
    CachedRenderPipelineId, PipelineCache, RenderPipelineDescriptor, SpecializedMeshPipeline,
    SpecializedMeshPipelineError,
};
use bevy::render::view::{ExtractedView, RetainedViewEntity};
use bevy::render::{GpuResourceAppExt, Render, RenderSystems};
use bevy::shader::ShaderDefVal;
use std::sync::Arc;

/// Marks the key of a view with `Airlight`. Bevy's flags lie below it, and a mesh's topology above.
const MARK: MeshPipelineKey = MeshPipelineKey::from_bits_retain(1 << 53);
const _: () = assert!(!MeshPipelineKey::all().intersects(MARK));
/// What uses the group of the probes.
const PROBE_DEFS: [&str; 4] = ["ENVIRONMENT_MAP", "IRRADIANCE_VOLUME", "CLUSTERED_DECALS_ARE_USABLE", "LIGHT_TEXTURES"];

#[derive(Resource, Default)]
struct Pipelines(HashMap<(MeshVertexBufferLayoutRef, ErasedMaterialPipelineKey), CachedRenderPipelineId>);

pub fn add_to(render: &mut SubApp) {
    let unmark = unmark_views.in_set(RenderSystems::PrepareAssets).before(check_views_need_specialization);
    render
        .init_gpu_resource::<Pipelines>()
        .add_systems(Render, (unmark, mark_views.in_set(RenderSystems::CreateViews)));
}

/// Or Bevy would find each key changed, and specialise all meshes again in every frame.
fn unmark_views(mut keys: ResMut<ViewKeyCache>) {
    keys.values_mut().for_each(|key| key.remove(MARK));
}

fn mark_views(
    views: Query<(Entity, &ExtractedView)>,
    state: Res<State>,
    mut keys: ResMut<ViewKeyCache>,
    mut dirty: ResMut<DirtySpecializations>,
    mut marked: Local<HashSet<RetainedViewEntity>>,
) {
    let ours = views.iter().filter(|(entity, _)| state.cameras.contains_key(entity));
    let ours: HashSet<_> = ours.map(|(_, view)| view.retained_view_entity).collect();
    keys.iter_mut().filter(|(view, _)| ours.contains(*view)).for_each(|(_, key)| key.insert(MARK));
    dirty.views.extend(ours.symmetric_difference(&marked));
    *marked = ours;
}

pub fn specialize(
    world: &mut World,
    key: ErasedMaterialPipelineKey,
    vertices: &MeshVertexBufferLayoutRef,
    material: &Arc<MaterialProperties>,
) -> Result<CachedRenderPipelineId, SpecializedMeshPipelineError> {
    if !key.mesh_key.downcast::<MeshPipelineKey>().contains(MARK) {
        return bevy::pbr::base_specialize(world, key, vertices, material);
    }
    let entry = (vertices.clone(), key.clone());
    if let Some(known) = world.resource::<Pipelines>().0.get(&entry) {
        return Ok(*known);
    }
    let mut descriptor = usual_descriptor(world.resource(), key, vertices, material)?;
    add_library(&mut descriptor, world.resource(), material);
    let id = world.resource::<PipelineCache>().queue_render_pipeline(descriptor);
    world.resource_mut::<Pipelines>().0.insert(entry, id);
    Ok(id)
}

/// What Bevy would compile. It offers no way to ask for that.
fn usual_descriptor(
    meshes: &MeshPipeline,
    key: ErasedMaterialPipelineKey,
    vertices: &MeshVertexBufferLayoutRef,
    material: &MaterialProperties,
) -> Result<RenderPipelineDescriptor, SpecializedMeshPipelineError> {
    let mut descriptor = meshes.specialize(key.mesh_key.downcast(), vertices)?;
    descriptor.layout.extend(material.material_layout.clone());
    let group = ShaderDefVal::UInt("MATERIAL_BIND_GROUP".into(), MATERIAL_BIND_GROUP_INDEX as u32);
    let defs = [Some(group), material.bindless.then(|| "BINDLESS".into())];
    let vertex =
        (&mut descriptor.vertex.shader, &mut descriptor.vertex.shader_defs, material.get_shader(MaterialVertexShader));
    let fragment = descriptor.fragment.as_mut();
    let fragment =
        fragment.map(|stage| (&mut stage.shader, &mut stage.shader_defs, material.get_shader(MaterialFragmentShader)));
    for (shader, shader_defs, own) in [vertex].into_iter().chain(fragment) {
        own.inspect(|own| shader.clone_from(own));
        shader_defs.extend(defs.iter().flatten().cloned());
    }
    let pipeline = MaterialPipeline { mesh_pipeline: meshes.clone() };
    material.user_specialize.map_or(Ok(()), |specialize| specialize(&pipeline, &mut descriptor, vertices, key))?;
    Ok(descriptor)
}

fn add_library(descriptor: &mut RenderPipelineDescriptor, bindings: &Bindings, material: &MaterialProperties) {
    let follows_fog =
        matches!(material.render_phase_type, RenderPhaseType::Transparent | RenderPhaseType::Transmissive);
    let has_room = bindings.group == PROBE_GROUP || descriptor.layout.len() == bindings.group;
    let set = bindings.best_beside(&descriptor.layout, follows_fog).filter(|_| has_room);
    let Some((set, fragment)) = set.zip(descriptor.fragment.as_mut()) else {
        warn_once!("Airlight cannot light or fog a material, which leaves no room among the device's bindings");
        return;
    };
    if bindings.group == PROBE_GROUP {
        fragment.shader_defs.retain(|def| !PROBE_DEFS.into_iter().any(|name| *def == name.into()));
        descriptor.layout[PROBE_GROUP] = set.layout.clone();
    } else {
        descriptor.layout.push(set.layout.clone());
    }
    let parts = &set.parts;
    let defs = [
        ("AIRLIGHT_LIGHT", parts.light),
        ("AIRLIGHT_REFLECTION", parts.reflection),
        ("AIRLIGHT_TRANSPORT", parts.transport),
    ];
    fragment.shader_defs.extend(defs.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.into()));
}
