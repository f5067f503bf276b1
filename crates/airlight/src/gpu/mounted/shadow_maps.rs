//! The texture that holds a host's shadow maps.

use super::{Image, wgpu};
use crate::light::host_shadows::HostShadows;
use crate::light::lamps::shadows::LampShadows;
use crate::{Error, ShadowMap};

/// The host's shadow maps of the [key light](crate::Environment::key_light_direction). They shadow the direct light
/// that air, fog and volumes scatter.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ShadowMaps<'a> {
    /// A 2D texture or array with `TEXTURE_BINDING`, drawn before `prepare` and kept until `composite`. It has a
    /// depth format, or a colour format whose red is the depth. Only its first mip level is used.
    pub texture: &'a wgpu::Texture,
    /// At most [`ShadowMap::MAX`], finest first. A stretch of a ray takes the first that holds it.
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
        let texels = checked_texels("shadow map", self.texture, self.maps.iter())?;
        Ok(HostShadows { maps: self.maps, distance: self.distance, texels })
    }
}

/// The host's shadow maps of some of its [lights](crate::Environment::lights). They shadow those lights in all media.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LightShadows<'a> {
    /// As [`ShadowMaps::texture`]. It may be the same one.
    pub texture: &'a wgpu::Texture,
    /// Each with the index of its light: at most 6 for one light, such as a cube's faces, and 256 in all. A point
    /// takes the first of its light's maps that holds it, and is lit if none does.
    pub maps: &'a [(usize, ShadowMap)],
}

impl<'a> LightShadows<'a> {
    /// The `maps` in `texture`.
    pub fn new(texture: &'a wgpu::Texture, maps: &'a [(usize, ShadowMap)]) -> Self {
        Self { texture, maps }
    }

    pub(super) fn check(&self) -> Result<LampShadows<'a>, Error> {
        let texels = checked_texels("light shadow", self.texture, self.maps.iter().map(|(_, map)| map))?;
        Ok(LampShadows { maps: self.maps, texels })
    }
}

fn checked_texels<'a>(
    role: &'static str,
    texture: &wgpu::Texture,
    maps: impl Iterator<Item = &'a ShadowMap>,
) -> Result<[u32; 2], Error> {
    for map in maps {
        let whole = Image::new(texture).with_layer(map.layer);
        let [origin, size] = map.viewport.unwrap_or([whole.origin, whole.size]);
        let samples = whole.with_viewport(origin, size).check_readable(role)?.samples;
        if samples > 1 {
            return Err(Error::texture(role, format!("has {samples} samples"), "give one with a single sample"));
        }
    }
    Ok([texture.width(), texture.height()])
}
