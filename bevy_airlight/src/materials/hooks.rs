//! Puts the library's WGSL into Bevy's own lighting functions, which standard and extended materials all call.

use super::bindings::Bindings;
use airlight::HostBindings;
use bevy::asset::uuid_handle;
use bevy::prelude::*;

const EXPORTED: Handle<Shader> = uuid_handle!("6f0f3f0c-51a3-4c0b-9d0e-7b1c2f6a8e41");
const PBR_FUNCTIONS: &str = "embedded://bevy_pbr/render/pbr_functions.wgsl";
const HOOKS: &str = include_str!("hooks.wgsl");

/// `hooks.wgsl` wraps the first two functions under their own names, and stands between Bevy and the other two.
const RENAMINGS: [(&str, &str); 4] = [
    ("fn apply_pbr_lighting(", "fn light_without_airlight("),
    ("fn main_pass_post_lighting_processing(", "fn finish_without_airlight("),
    ("lighting::directional_light(", "directional_light_with_airlight("),
    ("ambient::ambient_light(", "ambient_light_with_airlight("),
];

pub fn add_to(app: &mut App, bindings: &Bindings) {
    let exported = HostBindings::new(bindings.group as u32, 0).with_frost(true).wgsl();
    let exported = Shader::from_wgsl(format!("#define_import_path bevy_airlight::exported\n{exported}"), file!());
    app.world_mut().resource_mut::<Assets<Shader>>().insert(&EXPORTED, exported).expect("a UUID handle is never stale");
    let functions = app.world().resource::<AssetServer>().load::<Shader>(PBR_FUNCTIONS);
    // Before its changes are announced, so that no pipeline is compiled from the plain one.
    let system = move |mut shaders: ResMut<Assets<Shader>>, mut is_done: Local<bool>| {
        let Some(shader) = shaders.get(&functions).filter(|_| !*is_done) else { return };
        *is_done = true;
        match with_hooks(shader) {
            Some(hooked) => shaders.insert(&functions, hooked).expect("the handle is held"),
            None => warn!("Airlight cannot light or fog materials, since Bevy's `pbr_functions` is not that of 0.19"),
        }
    };
    app.add_systems(PostUpdate, system.before(bevy::asset::AssetEventSystems));
}

fn with_hooks(shader: &Shader) -> Option<Shader> {
    let rename = |text: String, (from, to)| text.contains(from).then(|| text.replace(from, to));
    let text = RENAMINGS.into_iter().try_fold(shader.source.as_str().to_owned(), rename)? + HOOKS;
    Some(Shader::from_wgsl_with_defs(text, shader.path.clone(), shader.shader_defs.clone()))
}
