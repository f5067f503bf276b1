//! Blends any two environments without a pop.
//!
//! Interpolating every number is not enough. Densities and lights span orders of magnitude, so a straight line spends
//! nearly all its length looking like the greater end; and a pattern's seed or scale has no value in between, so such
//! items are cross-faded.

mod clouds;
mod disturbance;
mod fog;
mod frost;
mod local;
mod mix;
mod outline;
mod particles;
mod parts;
mod sky;
mod water;

use super::{Cloud, CloudLayer, CloudLook, Environment, Grid, Lightning, Splash, Volume, Wake};
use mix::Mix;

impl Environment {
    /// The weather `share` of the way from this environment (0) to `other` (1). The ends are exact, a share outside
    /// them is clamped, and the blend of two valid environments is valid.
    ///
    /// - Angles take the short way. Densities and brightness change by ratios, so that the change looks even.
    /// - Fog, haze, precipitation, frost, moon and stars that only one side has fade in or out.
    /// - Layers, clouds, volumes, lights and emitters pair up by `name`, and in order where names are alike or empty. A pair whose
    ///   pattern is the same (kind, size, seed, shapes and grid) morphs. All others fade: layers by coverage, the rest
    ///   by extinction. Where both sides do not fit the limits at once, some leave before others arrive.
    /// - Waters, wakes and splashes pair up likewise: an ocean with an ocean, a lake with a lake, and a river with one of
    ///   as many points. A water with no partner drains, and is gone at the end. Waves of another seed, or on another
    ///   bed, change half way in a lull, and a swell of another period or direction dies down before the next rises.
    /// - Switches have no value in between, and change half way: the discs, exclusions, `sky.multiple_scattering`, `space.up` and
    ///   `space.shape`. Toward a sky that is not `enabled` the air thins and the planet darkens, and is gone at the end.
    ///
    /// ```
    /// use airlight::{Environment, Fog};
    /// let (clear, mut foggy) = (Environment::default(), Environment::default());
    /// foggy.fog = Some(Fog::from_visibility(200.0, 0.01));
    /// assert!(clear.blend(&foggy, 0.25).fog.unwrap().extinction < 0.001);
    /// ```
    #[must_use]
    pub fn blend(&self, other: &Self, share: f32) -> Self {
        if share >= 1.0 {
            return other.clone();
        }
        if share <= 0.0 || share.is_nan() {
            return self.clone();
        }
        let mix = Mix(share.into());
        let maps_overflow = Grid::stack("cloud_layer", self.weather_images().chain(other.weather_images())).is_err();
        let grids = || self.volume_grids().chain(other.volume_grids());
        let grids_overflow = Grid::stack("volume", grids()).is_err() || grids().count() > Volume::MAX_WITH_GRIDS;
        let volumes = mix.list(&self.volumes, &other.volumes, Volume::MAX, grids_overflow);
        let space = mix.space(&self.space, &other.space);
        Self {
            sky: mix.sky(&self.sky, &other.sky),
            sun: mix.sun(&self.sun, &other.sun),
            moon: mix.moon(self, other),
            stars: mix.optional(&self.stars, &other.stars),
            fog: mix.optional(&self.fog, &other.fog),
            haze: mix.optional(&self.haze, &other.haze),
            cloud_layers: mix.list(&self.cloud_layers, &other.cloud_layers, CloudLayer::MAX, maps_overflow),
            clouds: mix.list(&self.clouds, &other.clouds, Cloud::MAX, false),
            exclusions: mix.exclusions(&self.exclusions, &other.exclusions, &volumes),
            volumes,
            lights: mix.lights(&self.lights, &other.lights),
            emitters: mix.emitters(&self.emitters, &other.emitters),
            precipitation: mix.precipitation(self, other),
            frost: mix.optional(&self.frost, &other.frost),
            lightning: mix.list(&self.lightning, &other.lightning, Lightning::MAX, false),
            waters: mix.waters(&self.waters, &other.waters, &space),
            space,
            wakes: mix.list(&self.wakes, &other.wakes, Wake::MAX, false),
            splashes: mix.list(&self.splashes, &other.splashes, Splash::MAX, false),
            cloud_look: CloudLook {
                powder: mix.linear(self.cloud_look.powder, other.cloud_look.powder),
                octaves: mix.linear(self.cloud_look.octaves, other.cloud_look.octaves),
            },
        }
    }
}
