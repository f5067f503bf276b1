//! What one frame shows.

use airlight::{Camera, Environment, Quality};

/// Arguments of [`Stage::render`](crate::Stage::render).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The air, the clouds and the lights. Its `space` also places the terrain.
    pub environment: &'a Environment,
    /// This frame's camera, with its jitter. The stage chooses its own near and far planes.
    pub camera: &'a Camera,
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// In seconds.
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
    /// Where the terrain's colour and depth come from.
    pub surfaces: Surfaces<'a>,
}

/// Where a frame's terrain comes from. A still can spare itself work while its clouds settle.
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

    pub(crate) fn wgsl_name(self) -> &'static str {
        match self {
            Self::Half => "rgba16float",
            Self::Full => "rgba32float",
        }
    }
}
