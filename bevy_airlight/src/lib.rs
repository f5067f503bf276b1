//! [Airlight](airlight)'s sky, fog, clouds, light shafts, water and weather for Bevy 0.19.
//!
//! Add the [`AirlightPlugin`], give a camera an [`Airlight`], and set the [`Weather`]:
//!
//! ```no_run
//! use bevy::{camera::Hdr, prelude::*};
//! use bevy_airlight::{Airlight, AirlightPlugin, Weather, airlight::Fog};
//!
//! fn set_up(mut commands: Commands, mut weather: ResMut<Weather>) {
//!     commands.spawn((Airlight::default(), Hdr, Transform::from_xyz(0.0, 2.0, 0.0)));
//!     commands.spawn((DirectionalLight::default(), Transform::default().looking_to(vec3(1.0, -0.3, 1.0), Vec3::Y)));
//!     weather.fog = Some(Fog::from_visibility(1500.0, 0.01));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, AirlightPlugin::default())).add_systems(Startup, set_up).run();
//! ```
//!
//! Programs keep working with later releases for the same version of Bevy.

mod camera;
mod lights;
mod materials;
mod placed;
mod render;
#[cfg(feature = "scene_files")]
mod scene_files;
mod shelter;
mod weather;

pub use airlight;
pub use camera::Airlight;
pub use lights::{FollowsSky, NotInFog};
pub use placed::{AirlightEmitter, AirlightExclusion, AirlightVolume, AirlightWater};
#[cfg(feature = "scene_files")]
pub use scene_files::{WeatherFile, WeatherSource};
pub use shelter::Shelter;
pub use weather::{CurrentWeather, Weather};

use bevy::prelude::*;
use bevy::render::{RenderApp, renderer::RenderDevice};

/// Draws the [`Weather`] for every camera with an [`Airlight`]. Add it after `DefaultPlugins`.
///
/// Without compute shaders, as on WebGL2, it warns and draws nothing. Without a renderer, as on a server, it still keeps
/// the [`CurrentWeather`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct AirlightPlugin;

impl Plugin for AirlightPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((weather::plugin, lights::plugin, placed::plugin));
        app.register_type::<Airlight>().register_type::<Shelter>();
        #[cfg(feature = "scene_files")]
        app.add_plugins(scene_files::plugin);
    }

    fn finish(&self, app: &mut App) {
        let Some(device) = app.get_sub_app(RenderApp).and_then(|render| render.world().get_resource::<RenderDevice>())
        else {
            return;
        };
        let limits = device.limits();
        // Making a renderer is the library's check of a device, and costs only its samplers.
        if let Err(error) = airlight::wgpu29::Renderer::new(device.wgpu_device()) {
            warn!("Airlight is off. It needs WebGPU or its like, so WebGL2 will not do: {error}");
            return;
        }
        camera::add_to(app);
        shelter::add_to(app);
        render::add_to(app);
        materials::add_to(app, &limits);
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../../compat/v0.1/bevy.md")]
struct Compat;
