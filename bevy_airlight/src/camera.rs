//! The camera's component.

use airlight::{Background, Quality};
use bevy::prelude::*;
use bevy::render::render_resource::TextureUsages;

/// Gives a 3D camera the [`Weather`](crate::Weather).
#[derive(Component, Reflect, Debug, Clone, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[require(Camera3d)]
#[non_exhaustive]
pub struct Airlight {
    /// How much work clouds, shafts and water may take.
    pub quality: Quality,
    /// What becomes of pixels where this camera drew nothing. `Keep` suits a `Skybox`.
    ///
    /// Without it they get the sky, unless the camera draws over the very viewport of an earlier one, as that of a
    /// first-person weapon does. Then they are left alone.
    pub background: Option<Background>,
    /// Set it at a cut, to forget earlier frames. It clears itself.
    pub reset: bool,
}

pub fn add_to(app: &mut App) {
    app.add_systems(First, clear_resets).add_systems(Last, make_depth_readable);
}

fn clear_resets(cameras: Query<&mut Airlight>) {
    cameras.into_iter().filter(|camera| camera.reset).for_each(|mut camera| camera.reset = false);
}

fn make_depth_readable(cameras: Query<&mut Camera3d, With<Airlight>>) {
    for mut camera in cameras {
        let usages = TextureUsages::from(camera.depth_texture_usages);
        if !usages.contains(TextureUsages::TEXTURE_BINDING) {
            camera.depth_texture_usages = (usages | TextureUsages::TEXTURE_BINDING).into();
        }
    }
}
