//! The frame call that stands for the camera, and its arguments.

use super::{Image, Renderer, View, wgpu};
use crate::gpu::Role;
use crate::post::PostJob;
use crate::{Camera, Depth, Error, PostSettings, Signal};

type Images<'a> = Vec<(Role, &'a Image<'a>)>;

/// Arguments of [`Renderer::post`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Post<'a> {
    /// Pre-exposed linear radiance, of any size. Needs `TEXTURE_BINDING`. Multisampled sources are resolved.
    pub source: Image<'a>,
    /// Of the same size, but for an anaglyph.
    pub target: Image<'a>,
    /// Blur, glare, exposure and tone mapping.
    pub settings: PostSettings,
    /// What the target gets.
    pub signal: Signal,
    /// Whether `source` is premultiplied by a coverage in its alpha. A display's signal then has straight alpha, as in PNG.
    pub coverage: bool,
    /// The opaque depth that `composite` was given, and what its values mean. Only blur, flare and motion read it.
    pub depth: Option<(Image<'a>, Depth)>,
    /// The motion of the host's surfaces with that of the camera, at the depth's size and as
    /// [`Composite::motion`](super::Composite::motion) has it. Needs `TEXTURE_BINDING`. Without it they stand still. Sky,
    /// clouds and water need none.
    pub motion: Option<Image<'a>>,
    /// The camera of the frame before, and how many seconds ago that was. Without it the view's last frame counts.
    pub previous: Option<(Camera, f64)>,
}

impl<'a> Post<'a> {
    /// Automatic exposure, AgX and dithering, for an ordinary display.
    pub fn new(source: impl Into<Image<'a>>, target: impl Into<Image<'a>>) -> Self {
        let (settings, signal, coverage, depth, motion, previous) = Default::default();
        Self { source: source.into(), target: target.into(), settings, signal, coverage, depth, motion, previous }
    }

    /// Sets [`Post::settings`].
    #[must_use]
    pub fn with_settings(self, settings: PostSettings) -> Self {
        Self { settings, ..self }
    }

    /// Sets [`Post::signal`].
    #[must_use]
    pub fn with_signal(self, signal: Signal) -> Self {
        Self { signal, ..self }
    }

    /// Sets [`Post::coverage`].
    #[must_use]
    pub fn with_coverage(self, coverage: bool) -> Self {
        Self { coverage, ..self }
    }

    /// Sets [`Post::depth`].
    #[must_use]
    pub fn with_depth(self, depth: impl Into<Image<'a>>, depth_kind: Depth) -> Self {
        Self { depth: Some((depth.into(), depth_kind)), ..self }
    }

    /// Sets [`Post::motion`].
    #[must_use]
    pub fn with_motion(self, motion: impl Into<Image<'a>>) -> Self {
        Self { motion: Some(motion.into()), ..self }
    }

    /// Sets [`Post::previous`], for a frame that is drawn by itself.
    #[must_use]
    pub fn with_previous(self, camera: Camera, seconds_ago: f64) -> Self {
        Self { previous: Some((camera, seconds_ago)), ..self }
    }

    /// Also gives the images that it reads and writes. What no effect wants is not looked at.
    fn job(&self) -> Result<(PostJob<'_>, Images<'_>), Error> {
        let Self { settings, signal, coverage, .. } = self;
        let has_effects = *signal != Signal::Anaglyph;
        let reads_motion = *signal == Signal::Motion || (has_effects && settings.motion_blur.is_some());
        let mut images = vec![(Role::Color, &self.source)];
        let mut depth = None;
        if reads_motion || (has_effects && settings.flare.is_some()) {
            let remedy = "blur, flare and motion need it, so give it with Post::with_depth";
            let (image, kind) = self.depth.as_ref().ok_or_else(|| Error::texture("depth", "is missing", remedy))?;
            image.check_holds(*kind)?;
            depth = Some((image.check_readable("depth")?, *kind));
            images.push((Role::Depth, image));
        }
        let motion = self.motion.as_ref().filter(|_| reads_motion);
        images.extend(motion.map(|image| (Role::Motion, image)));
        let inputs: Vec<_> = images.iter().map(|(_, image)| *image).collect();
        images.push((Role::Target, &self.target));
        let job = PostJob {
            source: self.source.check_readable("source")?,
            target: self.target.check_writable("target", &inputs)?,
            settings,
            signal: *signal,
            coverage: *coverage,
            depth,
            motion: motion.map(|image| image.check_readable("motion")).transpose()?,
        };
        Ok((job, images))
    }
}

impl Renderer {
    /// Gives a picture of `view` the blur and glare that the settings ask for, and then exposes, tone-maps and encodes it.
    pub fn post(&self, encoder: &mut wgpu::CommandEncoder, view: &mut View, post: &Post) -> Result<(), Error> {
        let (job, images) = post.job()?;
        let recording = view.state.post(&job, post.previous.as_ref())?;
        self.run("post", encoder, &recording, None, view, &images)
    }
}
