//! The texture that holds a host's shadow maps.

use super::{Image, wgpu};
use crate::light::host_shadows::HostShadows;
use crate::{Error, ShadowMap};

/// The host's shadow maps of the [key light](crate::Environment::key_light_direction). They shadow the direct light
/// that air and fog scatter.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ShadowMaps<'a> {
    /// A 2D texture or array with `TEXTURE_BINDING`, drawn before `prepare`. It has a depth format, or a colour
    /// format whose red is the depth. Only its first mip level is used.
    pub texture: &'a wgpu::Texture,
    /// At most [`ShadowMap::MAX`], finest first. A point takes the first that holds it, and the next near its border.
    pub maps: &'a [ShadowMap],
    /// How far from the camera the maps serve, in the host's units. Shadows fade out over the last fifth of it.
    pub distance: f32,
}

impl<'a> ShadowMaps<'a> {
    /// The `maps` in `texture`, which serve up to `distance` from the camera.
    pub fn new(texture: &'a wgpu::Texture, maps: &'a [ShadowMap], distance: f32) -> Self {
        Self { texture, maps, distance }
    }

    pub(super) fn check(&self) -> Result<HostShadows<'a>, Error> {
        const ROLE: &str = "shadow map";
        for map in self.maps {
            let whole = Image::new(self.texture).with_layer(map.layer);
            let [origin, size] = map.viewport.unwrap_or([whole.origin, whole.size]);
            let samples = whole.with_viewport(origin, size).check_readable(ROLE)?.samples;
            if samples > 1 {
                return Err(Error::texture(ROLE, format!("has {samples} samples"), "give one with a single sample"));
            }
        }
        let texels = [self.texture.width(), self.texture.height()];
        Ok(HostShadows { maps: self.maps, distance: self.distance, texels })
    }
}
