//! Gives every material the library's light, weather and fog, with no change to the user's assets.
//!
//! Bevy has no place for a plugin's bindings of a view. So each material gets this module's pipeline and draw command in
//! place of Bevy's, and `bevy_pbr::pbr_functions` gets hooks. All are as before for a camera without `Airlight`.

mod bindings;
mod draw;
mod hooks;
mod pipeline;

use bevy::pbr::PreparedMaterial;
use bevy::prelude::*;
use bevy::render::erased_render_asset::ErasedRenderAssets;
use bevy::render::settings::WgpuLimits;
use bevy::render::{Render, RenderApp, RenderSystems};
use bindings::Bindings;
use draw::Replacements;
use std::sync::Arc;

pub fn add_to(app: &mut App, limits: &WgpuLimits) {
    let bindings = Bindings::new(limits);
    hooks::add_to(app, &bindings);
    let render = app.sub_app_mut(RenderApp);
    draw::add_to(render);
    pipeline::add_to(render);
    render.insert_resource(bindings).add_systems(
        Render,
        (adopt.in_set(RenderSystems::CreateViews), bindings::make_bind_groups.in_set(RenderSystems::PrepareBindGroups)),
    );
}

/// It runs between the making of a material and its first use, while nothing else holds its properties.
fn adopt(mut materials: ResMut<ErasedRenderAssets<PreparedMaterial>>, replacements: Res<Replacements>) {
    for (_, material) in materials.iter_mut() {
        if replacements.applies_to(&material.properties)
            && let Some(properties) = Arc::get_mut(&mut material.properties)
        {
            replacements.apply(properties);
            properties.base_specialize = Some(pipeline::specialize);
        }
    }
}
