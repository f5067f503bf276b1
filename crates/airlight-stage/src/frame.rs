//! What one frame shows.

use airlight::{Camera, Environment, Quality};
use airlight_io::{AntiAliasing, StageSettings};

use crate::Error;

/// Arguments of [`Stage::render`](crate::Stage::render).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The air, the clouds and the lights. Its `space` also places the scenery.
    pub environment: &'a Environment,
    /// This frame's camera. The stage chooses its own near and far planes, and for temporal anti-aliasing its jitter.
    pub camera: &'a Camera,
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// In seconds, for the wind and for the models' animations.
    pub time: f64,
    /// The result's format.
    pub format: HdrFormat,
    /// What the result holds.
    pub output: Output,
    /// Whether the atmosphere is blended into the opaque picture by a draw, instead of being computed into a second
    /// texture. Needs [`HdrFormat::Half`] and [`Output::Color`].
    pub in_place: bool,
    /// How much work clouds may do.
    pub quality: Quality,
    /// Where the scenery's colour and depth come from.
    pub surfaces: Surfaces<'a>,
    /// Anti-aliasing, shadows, occlusion and culling. There is no anti-aliasing unless it is asked for.
    pub settings: StageSettings,
}

/// Where a frame's scenery comes from. A still can spare itself work while its clouds settle.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub enum Surfaces<'a> {
    /// It is drawn from the frame's camera.
    #[default]
    Drawn,
    /// It is drawn from a camera less than a pixel away, for anti-aliasing that leaves the clouds' history alone.
    Jittered(&'a Camera),
    /// It stays as it was last drawn and lit. If the stage no longer holds that, it is drawn.
    Kept,
}

/// The format of a frame's result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HdrFormat {
    /// `Rgba16Float`, which ends at 65,504.
    #[default]
    Half,
    /// `Rgba32Float`.
    Full,
}

/// What red, green and blue hold.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The picture, in pre-exposed radiance.
    #[default]
    Color,
    /// The share of a surface's light that reaches the camera.
    Transmittance,
    /// The pre-exposed light that is added on the way.
    Inscatter,
    /// Metres along the view axis, or along the ray in a panorama. The background is 1e10, or 65,504 in half floats.
    Depth,
    /// Half of one plus the shading normal, in the host's axes. Like the rest, this is from 0 to 1 and has no air.
    Normals,
    /// The surfaces' linear colour.
    Albedo,
    /// In red and green, a half plus a 32nd of the pixels moved right and down since the last frame. Blue is a half.
    Motion,
    /// Red, green, blue and yellow for the shadow cascades from the finest on, dark in their shadows.
    Cascades,
    /// The share of the directions about a surface in which no model lies.
    Occlusion,
}

impl Output {
    /// Whether it holds radiance, and so should be exposed and tone-mapped.
    pub fn is_light(self) -> bool {
        matches!(self, Self::Color | Self::Inscatter)
    }

    pub(crate) fn has_shadows(self) -> bool {
        self.is_light() || self == Self::Cascades
    }
}

impl<'a> Frame<'a> {
    /// The picture at time 0, in half floats.
    pub fn new(environment: &'a Environment, camera: &'a Camera, size: [u32; 2]) -> Self {
        Self {
            environment,
            camera,
            size,
            time: 0.0,
            format: HdrFormat::Half,
            output: Output::Color,
            in_place: false,
            quality: Quality::default(),
            surfaces: Surfaces::Drawn,
            settings: StageSettings::default(),
        }
    }

    /// Sets [`Frame::time`].
    #[must_use]
    pub fn with_time(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// Sets [`Frame::format`].
    #[must_use]
    pub fn with_format(self, format: HdrFormat) -> Self {
        Self { format, ..self }
    }

    /// Sets [`Frame::output`].
    #[must_use]
    pub fn with_output(self, output: Output) -> Self {
        Self { output, ..self }
    }

    /// Sets [`Frame::in_place`].
    #[must_use]
    pub fn with_in_place(self, in_place: bool) -> Self {
        Self { in_place, ..self }
    }

    /// Sets [`Frame::quality`].
    #[must_use]
    pub fn with_quality(self, quality: Quality) -> Self {
        Self { quality, ..self }
    }

    /// Sets [`Frame::surfaces`].
    #[must_use]
    pub fn with_surfaces(self, surfaces: Surfaces<'a>) -> Self {
        Self { surfaces, ..self }
    }

    /// Sets [`Frame::settings`].
    #[must_use]
    pub fn with_settings(self, settings: StageSettings) -> Self {
        Self { settings, ..self }
    }

    pub(crate) fn validate(&self, longest_side: u32) -> Result<(), Error> {
        Error::check_size("picture's", self.size.map(|side| side as usize), [1, longest_side as usize])?;
        Error::check_range("stage.shadow_resolution", self.settings.shadow_resolution.into(), [256.0, 4096.0])?;
        Error::check_range("stage.shadow_distance", self.settings.shadow_distance.map_or(1.0, f64::from), [1.0, 1e5])
    }

    pub(crate) fn is_temporal(&self) -> bool {
        let is_wanted = self.settings.anti_aliasing == Some(AntiAliasing::Temporal);
        is_wanted && self.output == Output::Color && matches!(self.surfaces, Surfaces::Drawn)
    }

    /// Whether what lies beyond the fog's cull distance is hidden. Fog neither starts before `media_start` nor reaches
    /// under water.
    pub(crate) fn is_all_in_fog(&self) -> bool {
        self.camera.media_start <= 0.0 && self.environment.waters.is_empty()
    }

    /// Pre-exposed irradiance for one lux, and radiance for one candela per square metre.
    pub(crate) fn exposed_per_lux(&self) -> f32 {
        self.camera.pre_exposure / self.environment.space.lux_per_unit
    }

    /// What red, green and blue hold where nothing is drawn, before the atmosphere is added.
    pub(crate) fn background(&self) -> f32 {
        if self.output == Output::Depth { self.format.largest().min(1e10) } else { 0.0 }
    }
}

impl HdrFormat {
    pub(crate) fn texture_format(self) -> wgpu::TextureFormat {
        match self {
            Self::Half => wgpu::TextureFormat::Rgba16Float,
            Self::Full => wgpu::TextureFormat::Rgba32Float,
        }
    }

    pub(crate) fn largest(self) -> f32 {
        match self {
            Self::Half => 65504.0,
            Self::Full => 1e38,
        }
    }

    /// Declares the type of a target in this format, and the most that it holds.
    pub(crate) fn wgsl(self) -> &'static str {
        match self {
            Self::Half => "alias HdrTarget = texture_storage_2d<rgba16float, write>; const LARGEST_RADIANCE = 65504.0;",
            Self::Full => "alias HdrTarget = texture_storage_2d<rgba32float, write>; const LARGEST_RADIANCE = 1e38;",
        }
    }
}
