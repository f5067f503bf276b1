//! The arguments of the frame calls. Each can grow without breaking its callers.

use super::{Image, LightShadows, ShadowMaps};
use crate::{Background, Camera, Depth, Environment, Occluders, Output, PostSettings, Quality, Signal};

/// Arguments of [`Renderer::prepare`](super::Renderer::prepare).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Prepare<'a> {
    /// This frame's camera, with its jitter.
    pub camera: &'a Camera,
    /// The viewport's width and height in pixels.
    pub size: [u32; 2],
    /// Whether to keep the sky probe current. Only `airlight_reflection` reads it, and water, which keeps it current
    /// anyway. On by default.
    pub probe: bool,
    /// How much work clouds may take.
    pub quality: Quality,
    /// For shafts and shadows in air and fog.
    pub shadow_maps: Option<ShadowMaps<'a>>,
    /// For shadows in the light of lamps.
    pub light_shadows: Option<LightShadows<'a>>,
    /// For dark fog indoors, and for `airlight_sky_visibility` and `airlight_ambient_occlusion`.
    pub occluders: Option<Occluders<'a>>,
}

impl<'a> Prepare<'a> {
    /// A view of `size` pixels through `camera`.
    pub fn new(camera: &'a Camera, size: [u32; 2]) -> Self {
        Self {
            camera,
            size,
            probe: true,
            quality: Quality::default(),
            shadow_maps: None,
            light_shadows: None,
            occluders: None,
        }
    }

    /// Sets [`Prepare::probe`].
    #[must_use]
    pub fn with_probe(self, probe: bool) -> Self {
        Self { probe, ..self }
    }

    /// Sets [`Prepare::quality`].
    #[must_use]
    pub fn with_quality(self, quality: Quality) -> Self {
        Self { quality, ..self }
    }

    /// Sets [`Prepare::shadow_maps`].
    #[must_use]
    pub fn with_shadow_maps(self, shadow_maps: ShadowMaps<'a>) -> Self {
        Self { shadow_maps: Some(shadow_maps), ..self }
    }

    /// Sets [`Prepare::light_shadows`].
    #[must_use]
    pub fn with_light_shadows(self, light_shadows: LightShadows<'a>) -> Self {
        Self { light_shadows: Some(light_shadows), ..self }
    }

    /// Sets [`Prepare::occluders`].
    #[must_use]
    pub fn with_occluders(self, occluders: Occluders<'a>) -> Self {
        Self { occluders: Some(occluders), ..self }
    }
}

/// Arguments of [`Renderer::composite`](super::Renderer::composite).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Composite<'a> {
    /// The host's opaque picture, in pre-exposed linear radiance. With water it needs `TEXTURE_BINDING`, or a
    /// `resolved` copy.
    pub color: Image<'a>,
    /// A copy of `color` with one sample and the same viewport, for water to read where `color` cannot be read.
    pub resolved: Option<Image<'a>>,
    /// Its depth, in a depth or colour format, with the same number of samples. Needs `TEXTURE_BINDING`.
    pub depth: Image<'a>,
    /// What the depth values mean.
    pub depth_kind: Depth,
    /// Where the result goes. Without one it is blended into `color`, sample by sample.
    ///
    /// An `Rgba16Float`, `Rgba32Float` or `Rgba8Unorm` target with `STORAGE_BINDING` is written by compute, which is
    /// the fastest way. Any other needs `RENDER_ATTACHMENT`.
    pub target: Option<Image<'a>>,
    /// What becomes of pixels where nothing was drawn.
    pub background: Background,
    /// Whether `color` is premultiplied by a coverage in its alpha, as in a render with a transparent film. The
    /// background then goes behind partly covered pixels, and alpha grows by what was added. Needs a `target`.
    /// Otherwise alpha is left alone.
    pub coverage: bool,
    /// What is written. Anything but the picture needs a `target`.
    pub output: Output,
    /// The host's motion vectors, to be overwritten where sky, cloud or water is what shows. Red and green get this frame's
    /// place less the last frame's, without jitter, as shares of the viewport with y down. Needs a float format with
    /// `RENDER_ATTACHMENT`.
    pub motion: Option<Image<'a>>,
    /// The host's reactive mask, to be overwritten under sky, cloud and water: 0 where history can be trusted, and up
    /// to 0.6 on water or where something shows through a cloud. Needs `RENDER_ATTACHMENT`.
    pub reactive: Option<Image<'a>>,
    /// Overwritten with the [`Depth::Linear`] of the water's surface wherever that lies before the host's, for depth of
    /// field or the like. Needs a float format with `RENDER_ATTACHMENT`.
    pub water_depth: Option<Image<'a>>,
}

impl<'a> Composite<'a> {
    /// Blends the atmosphere into `color`, with the sky behind it.
    pub fn new(color: impl Into<Image<'a>>, depth: impl Into<Image<'a>>, depth_kind: Depth) -> Self {
        Self {
            color: color.into(),
            resolved: None,
            depth: depth.into(),
            depth_kind,
            target: None,
            background: Background::default(),
            coverage: false,
            output: Output::default(),
            motion: None,
            reactive: None,
            water_depth: None,
        }
    }

    /// Sets [`Composite::target`].
    #[must_use]
    pub fn with_target(self, target: impl Into<Image<'a>>) -> Self {
        Self { target: Some(target.into()), ..self }
    }

    /// Sets [`Composite::resolved`].
    #[must_use]
    pub fn with_resolved(self, resolved: impl Into<Image<'a>>) -> Self {
        Self { resolved: Some(resolved.into()), ..self }
    }

    /// Sets [`Composite::background`].
    #[must_use]
    pub fn with_background(self, background: Background) -> Self {
        Self { background, ..self }
    }

    /// Sets [`Composite::coverage`].
    #[must_use]
    pub fn with_coverage(self, coverage: bool) -> Self {
        Self { coverage, ..self }
    }

    /// Sets [`Composite::output`].
    #[must_use]
    pub fn with_output(self, output: Output) -> Self {
        Self { output, ..self }
    }

    /// Sets [`Composite::motion`].
    #[must_use]
    pub fn with_motion(self, motion: impl Into<Image<'a>>) -> Self {
        Self { motion: Some(motion.into()), ..self }
    }

    /// Sets [`Composite::reactive`].
    #[must_use]
    pub fn with_reactive(self, reactive: impl Into<Image<'a>>) -> Self {
        Self { reactive: Some(reactive.into()), ..self }
    }

    /// Sets [`Composite::water_depth`].
    #[must_use]
    pub fn with_water_depth(self, water_depth: impl Into<Image<'a>>) -> Self {
        Self { water_depth: Some(water_depth.into()), ..self }
    }
}

/// Arguments of [`Renderer::render`](super::Renderer::render).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// What the world is like.
    pub environment: &'a Environment,
    /// In seconds.
    pub time: f64,
    /// This frame's camera.
    pub camera: &'a Camera,
    /// How much work clouds may take.
    pub quality: Quality,
    /// For shafts and shadows in air and fog.
    pub shadow_maps: Option<ShadowMaps<'a>>,
    /// For shadows in the light of lamps.
    pub light_shadows: Option<LightShadows<'a>>,
    /// For dark fog indoors.
    pub occluders: Option<Occluders<'a>>,
    /// The host's picture.
    pub composite: Composite<'a>,
    /// Where the tone-mapped picture goes. Without it `post` is not run.
    pub post_target: Option<Image<'a>>,
    /// Blur, glare, exposure and tone mapping for that target. Blur follows [`Composite::motion`] if that is given.
    pub post_settings: PostSettings,
    /// What that target gets.
    pub post_signal: Signal,
}

impl<'a> Frame<'a> {
    /// A frame at time 0, with no tone mapping.
    pub fn new(environment: &'a Environment, camera: &'a Camera, composite: Composite<'a>) -> Self {
        Self {
            environment,
            time: 0.0,
            camera,
            quality: Quality::default(),
            shadow_maps: None,
            light_shadows: None,
            occluders: None,
            composite,
            post_target: None,
            post_settings: PostSettings::default(),
            post_signal: Signal::default(),
        }
    }

    /// Sets [`Frame::time`].
    #[must_use]
    pub fn with_time(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// Sets [`Frame::quality`].
    #[must_use]
    pub fn with_quality(self, quality: Quality) -> Self {
        Self { quality, ..self }
    }

    /// Sets [`Frame::shadow_maps`].
    #[must_use]
    pub fn with_shadow_maps(self, shadow_maps: ShadowMaps<'a>) -> Self {
        Self { shadow_maps: Some(shadow_maps), ..self }
    }

    /// Sets [`Frame::light_shadows`].
    #[must_use]
    pub fn with_light_shadows(self, light_shadows: LightShadows<'a>) -> Self {
        Self { light_shadows: Some(light_shadows), ..self }
    }

    /// Sets [`Frame::occluders`].
    #[must_use]
    pub fn with_occluders(self, occluders: Occluders<'a>) -> Self {
        Self { occluders: Some(occluders), ..self }
    }

    /// Sets [`Frame::post_target`].
    #[must_use]
    pub fn with_post(self, target: impl Into<Image<'a>>) -> Self {
        Self { post_target: Some(target.into()), ..self }
    }

    /// Sets [`Frame::post_settings`].
    #[must_use]
    pub fn with_post_settings(self, post_settings: PostSettings) -> Self {
        Self { post_settings, ..self }
    }

    /// Sets [`Frame::post_signal`].
    #[must_use]
    pub fn with_post_signal(self, post_signal: Signal) -> Self {
        Self { post_signal, ..self }
    }
}
