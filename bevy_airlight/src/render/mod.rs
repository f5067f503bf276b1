//! The library's state in the render world, and its passes among Bevy's.

mod passes;
mod shadows;

use crate::{Airlight, CurrentWeather, shelter::Shelters, weather::Complaint};
use airlight::wgpu29::{Renderer, View, World};
use airlight::{Environment, Occluder};
use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::schedule::{Core3d, Core3dSystems};
use bevy::ecs::entity::EntityHashMap;
use bevy::pbr::main_transmissive_pass_3d;
use bevy::prelude::*;
use bevy::render::render_resource::BindGroup;
use bevy::render::renderer::RenderDevice;
use bevy::render::sync_world::RenderEntity;
use bevy::render::{Extract, RenderApp, RenderStartup};
use std::sync::Arc;

#[derive(Resource)]
pub struct State {
    renderer: Renderer,
    pub world: World,
    /// By the camera's entity in the render world.
    pub cameras: EntityHashMap<CameraState>,
    frame: FrameState,
}

#[derive(Default)]
struct FrameState {
    environment: Arc<Environment>,
    time_s: f64,
    /// Bevy's point and spot lights, each with its place in the environment's list.
    lamps: Vec<(Entity, usize)>,
    occluders: Arc<[Occluder]>,
    is_updated: bool,
}

pub struct CameraState {
    pub view: View,
    /// For materials, one for each of their sets of bindings.
    pub bind_groups: Vec<BindGroup>,
    settings: Airlight,
    is_prepared: bool,
    /// Of `prepare`, `composite` and `particles`.
    complaints: [Complaint; 3],
}

pub fn add_to(app: &mut App) {
    let render = app.sub_app_mut(RenderApp);
    render.add_systems(RenderStartup, start).add_systems(ExtractSchedule, extract.run_if(resource_exists::<State>));
    let in_main_pass = (
        passes::prepare.before(main_opaque_pass_3d),
        passes::composite.after(main_opaque_pass_3d).before(main_transmissive_pass_3d).before(main_transparent_pass_3d),
    );
    let particles = (
        passes::particles::<false>.after(Core3dSystems::MainPass).before(Core3dSystems::EarlyPostProcess),
        passes::particles::<true>.after(Core3dSystems::EarlyPostProcess).before(Core3dSystems::PostProcess),
    );
    render.add_systems(Core3d, (in_main_pass.in_set(Core3dSystems::MainPass), particles));
}

/// Bevy runs it again on a new device, after the old one was lost.
fn start(mut commands: Commands, device: Res<RenderDevice>) -> Result {
    let renderer = Renderer::new(device.wgpu_device())?;
    commands.insert_resource(State { world: World::new(&renderer), renderer, cameras: default(), frame: default() });
    Ok(())
}

fn extract(
    mut state: ResMut<State>,
    weather: Extract<Res<CurrentWeather>>,
    shelters: Extract<Res<Shelters>>,
    time: Extract<Res<Time>>,
    cameras: Extract<Query<(RenderEntity, &Airlight)>>,
    twins: Extract<Query<RenderEntity>>,
) {
    let first_lamp = weather.lights.len() - weather.lamps.len();
    let lamps = weather.lamps.iter().zip(first_lamp..).filter_map(|(lamp, at)| Some((twins.get(*lamp).ok()?, at)));
    state.frame = FrameState {
        environment: weather.environment.clone(),
        time_s: time.elapsed_secs_f64(),
        lamps: lamps.collect(),
        occluders: shelters.0.clone(),
        is_updated: false,
    };
    let mut earlier = std::mem::take(&mut state.cameras);
    for (entity, settings) in &cameras {
        let mut camera = earlier.remove(&entity).unwrap_or_else(|| CameraState {
            view: View::new(&state.renderer),
            bind_groups: Vec::new(),
            settings: default(),
            is_prepared: false,
            complaints: default(),
        });
        if settings.reset {
            camera.view.reset();
        }
        (camera.settings, camera.is_prepared) = (settings.clone(), false);
        state.cameras.insert(entity, camera);
    }
}
