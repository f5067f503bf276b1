//! What the world is like: plain data with defaults and ranges.

/// Declares a settings struct, with each field's default beside the field.
macro_rules! settings {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty = $default:expr,)* }) => {
        $crate::environment::reflect_default!();
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
        #[cfg_attr(feature = "schemars1", derive(schemars::JsonSchema))]
        #[cfg_attr(feature = "bevy_reflect019", derive(bevy_reflect::Reflect), reflect(Clone, Default))]
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[$doc])*
                #[doc = concat!("\n\nDefault: `", stringify!($default), "`.")]
                pub $field: $type,
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

/// Declares a setting that is one of a few words. The first is the default.
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $(#[$first_doc:meta])* $first:ident, $($(#[$doc:meta])* $variant:ident,)* }) => {
        $crate::environment::reflect_default!();
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
        #[cfg_attr(feature = "schemars1", derive(schemars::JsonSchema))]
        #[cfg_attr(feature = "bevy_reflect019", derive(bevy_reflect::Reflect), reflect(Clone, Default))]
        #[non_exhaustive]
        pub enum $name {
            $(#[$first_doc])*
            #[default]
            $first,
            $($(#[$doc])* $variant,)*
        }
    };
}

/// Inspectors need a default to add an entry. Its derive takes no path, and only a glob may be imported many times.
macro_rules! reflect_default {
    () => {
        #[cfg(feature = "bevy_reflect019")]
        #[allow(unused_imports)]
        use bevy_reflect::std_traits::*;
    };
}

pub(crate) use {choice, reflect_default, settings};

mod appearance;
mod blend;
mod cloud;
mod cloud_layer;
mod cookie;
mod disturbance;
mod emitter;
mod exclusion;
mod fog;
mod frost;
mod grid;
mod lamp;
mod light_shader;
mod lightning;
mod lights;
pub(crate) mod pose;
mod precipitation;
pub(crate) mod range;
mod shore;
mod sky;
mod space;
mod volume;
mod water;

pub use appearance::Appearance;
pub use cloud::{Cloud, CloudPart, PartShape};
pub use cloud_layer::{CloudKind, CloudLayer, CloudLook, WeatherMap};
pub use cookie::Cookie;
pub use disturbance::{Splash, Wake};
pub(crate) use emitter::Flow;
pub use emitter::{Emitter, EmitterKind};
pub use exclusion::Exclusion;
pub use fog::{Fog, Haze, HazeMeasure, RampStop};
pub use frost::Frost;
pub use grid::Grid;
pub use lamp::{BeamStop, Light, Spot};
pub use light_shader::LightShader;
pub use lightning::Lightning;
pub use lights::{Moon, Stars, Sun};
pub use precipitation::Precipitation;
pub use shore::{Bed, HeightMap, Swell};
pub use sky::{Aerosol, Ozone, Rayleigh, Sky};
pub(crate) use space::Place;
pub use space::{Space, UpAxis, WorldShape};
pub use volume::{Volume, VolumeShape};
pub use water::{RiverPoint, Water, WaterKind};

use crate::{Almanac, Error};

settings! {
    /// Everything that the library draws. The default is a clear day on Earth.
    ///
    /// Positions are in the host's axes and units (see [`Space`]). Heights, sizes and coefficients are in metres
    /// whatever those units are, and angles are in degrees.
    Environment {
        /// How the host's coordinates sit on the planet.
        space: Space = Space::default(),
        /// The planet and its air.
        sky: Sky = Sky::default(),
        /// The sun.
        sun: Sun = Sun::default(),
        /// The moon.
        moon: Option<Moon> = None,
        /// The stars and the glow of the night sky.
        stars: Option<Stars> = None,
        /// Height fog.
        fog: Option<Fog> = None,
        /// Plain start/end fog for gameplay.
        haze: Option<Haze> = None,
        /// At most [`CloudLayer::MAX`].
        #[cfg_attr(feature = "serde", serde(rename = "cloud_layer"))]
        cloud_layers: Vec<CloudLayer> = Vec::new(),
        /// At most [`Cloud::MAX`].
        #[cfg_attr(feature = "serde", serde(rename = "cloud"))]
        clouds: Vec<Cloud> = Vec::new(),
        /// At most [`Volume::MAX`].
        #[cfg_attr(feature = "serde", serde(rename = "volume"))]
        volumes: Vec<Volume> = Vec::new(),
        /// At most [`Exclusion::MAX`].
        #[cfg_attr(feature = "serde", serde(rename = "exclusion"))]
        exclusions: Vec<Exclusion> = Vec::new(),
        /// Point, spot and strip lights. At most [`Light::MAX`].
        #[cfg_attr(feature = "serde", serde(rename = "light"))]
        lights: Vec<Light> = Vec::new(),
        /// Smoke and mist. At most [`Emitter::MAX`].
        #[cfg_attr(feature = "serde", serde(rename = "emitter"))]
        emitters: Vec<Emitter> = Vec::new(),
        /// Rain and snow.
        precipitation: Option<Precipitation> = None,
        /// Snow, frost and water on surfaces.
        frost: Option<Frost> = None,
        /// At most [`Lightning::MAX`].
        lightning: Vec<Lightning> = Vec::new(),
        /// Oceans, lakes and rivers. At most [`Water::MAX`].
        #[cfg_attr(feature = "serde", serde(rename = "water"))]
        waters: Vec<Water> = Vec::new(),
        /// At most [`Wake::MAX`].
        #[cfg_attr(feature = "serde", serde(rename = "wake"))]
        wakes: Vec<Wake> = Vec::new(),
        /// At most [`Splash::MAX`].
        #[cfg_attr(feature = "serde", serde(rename = "splash"))]
        splashes: Vec<Splash> = Vec::new(),
        /// Artistic controls on the light in clouds and volumes.
        cloud_look: CloudLook = CloudLook::default(),
    }
}

impl Environment {
    /// Checks every setting against its range. `update` does this too.
    pub fn validate(&self) -> Result<(), Error> {
        self.space.validate()?;
        self.sky.validate()?;
        self.sun.validate()?;
        self.moon.as_ref().map_or(Ok(()), Moon::validate)?;
        self.stars.as_ref().map_or(Ok(()), Stars::validate)?;
        self.fog.as_ref().map_or(Ok(()), Fog::validate)?;
        self.haze.as_ref().map_or(Ok(()), Haze::validate)?;
        range::at_most("cloud_layer", self.cloud_layers.len(), CloudLayer::MAX)?;
        range::at_most("cloud", self.clouds.len(), Cloud::MAX)?;
        range::at_most("volume", self.volumes.len(), Volume::MAX)?;
        self.cloud_layers.iter().enumerate().try_for_each(|(index, layer)| layer.validate(index))?;
        self.clouds.iter().enumerate().try_for_each(|(index, cloud)| cloud.validate(index))?;
        self.volumes.iter().enumerate().try_for_each(|(index, volume)| volume.validate(index))?;
        range::at_most("volume with a grid", self.volume_grids().count(), Volume::MAX_WITH_GRIDS)?;
        Exclusion::validate_all(&self.exclusions, &self.volumes)?;
        Light::validate_all(&self.lights)?;
        Emitter::validate_all(&self.emitters)?;
        self.precipitation.as_ref().map_or(Ok(()), Precipitation::validate)?;
        self.frost.as_ref().map_or(Ok(()), Frost::validate)?;
        Lightning::validate_all(&self.lightning)?;
        Water::validate_all(&self.waters)?;
        Wake::validate_all(&self.wakes)?;
        Splash::validate_all(&self.splashes)?;
        self.cloud_look.validate()
    }

    pub(crate) fn volume_grids(&self) -> impl Iterator<Item = &Grid> {
        self.volumes.iter().filter_map(|volume| volume.grid.as_ref())
    }

    pub(crate) fn weather_images(&self) -> impl Iterator<Item = &Grid> {
        self.cloud_layers.iter().filter_map(|layer| layer.weather_map.as_ref()?.image.as_ref())
    }

    /// Places the sun, and the moon and stars if there are any, as they stand at a date and place.
    pub fn set_almanac(&mut self, almanac: &Almanac) {
        self.sun.azimuth = almanac.sun_azimuth as f32;
        self.sun.elevation = almanac.sun_elevation as f32;
        if let Some(moon) = &mut self.moon {
            moon.azimuth = almanac.moon_azimuth as f32;
            moon.elevation = almanac.moon_elevation as f32;
            moon.phase_angle = Some(almanac.moon_phase_angle as f32);
            moon.angular_diameter = almanac.moon_angular_diameter as f32;
        }
        if let Some(stars) = &mut self.stars {
            stars.latitude = almanac.latitude as f32;
            stars.sidereal_angle = almanac.sidereal_angle as f32;
        }
    }
}
