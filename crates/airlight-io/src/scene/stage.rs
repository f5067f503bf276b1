//! The `[stage]` table of a scene.

use super::error::{Fault, all_within};
use serde::{Deserialize, Serialize};

/// How terrain, models and props are drawn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StageSettings {
    /// By default what suits the command.
    pub anti_aliasing: Option<AntiAliasing>,
    /// How the shadows of models and props are filtered.
    pub shadows: ShadowFilter,
    /// Texels along each side of a shadow cascade.
    pub shadow_resolution: u32,
    /// Metres from the camera at which those shadows end. By default it follows from the scene.
    pub shadow_distance: Option<f32>,
    /// Whether models and props keep sky light from surfaces and fog.
    pub occlusion: bool,
    /// What is skipped because it cannot be seen.
    pub culling: Culling,
    /// What kind of picture is made.
    pub look: Look,
}

/// A kind of picture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Look {
    /// A photograph.
    #[default]
    Photo,
    /// Pencil and wash on rough paper.
    Sketch,
}

/// How edges are smoothed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AntiAliasing {
    /// One sample at each pixel's centre.
    #[default]
    None,
    /// Jittered frames, blended along motion vectors.
    #[serde(alias = "taa")]
    Temporal,
}

/// How shadow maps are filtered.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ShadowFilter {
    /// There are none.
    Off,
    /// Percentage-closer filtering.
    #[default]
    Pcf,
    /// Variance shadow maps.
    Variance,
}

/// The kinds of culling.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Culling {
    /// What lies outside the view.
    pub frustum: bool,
    /// What fog hides.
    pub fog: bool,
    /// What other surfaces hide.
    pub occlusion: bool,
}

impl Default for StageSettings {
    fn default() -> Self {
        Self {
            anti_aliasing: None,
            shadows: ShadowFilter::default(),
            shadow_resolution: 2048,
            shadow_distance: None,
            occlusion: true,
            culling: Culling::default(),
            look: Look::default(),
        }
    }
}

impl Default for Culling {
    fn default() -> Self {
        Self::new(true, true, true)
    }
}

impl Culling {
    /// See the fields.
    pub const fn new(frustum: bool, fog: bool, occlusion: bool) -> Self {
        Self { frustum, fog, occlusion }
    }
}

impl StageSettings {
    pub(super) fn validate(&self) -> Result<(), Fault> {
        all_within(
            "stage.",
            &[
                ("shadow_resolution", &[self.shadow_resolution.into()], 256.0..=4096.0),
                ("shadow_distance", self.shadow_distance.map(f64::from).as_slice(), 1.0..=1e5),
            ],
        )
    }
}
