//! From radiance to a file's bytes: the camera's effects, both eyes in one picture, tone mapping and encoding.

use crate::{
    args::{Pass, StereoLayout},
    files::OutputFormat,
    gpu::Gpu,
    job::Job,
    shot::Shot,
    size::Size,
};
use airlight::{PostSettings, Signal, wgpu30::Post};
use airlight_io::{Picture, PicturePass};
use anyhow::{Result, anyhow};
use bytemuck::Pod;
use image::{Rgb, codecs::hdr::HdrEncoder};
use wgpu::TextureFormat::{self, Rgba8Unorm, Rgba32Float};

/// A host of the library that has just drawn a frame.
pub trait Darkroom {
    fn gpu(&self) -> &Gpu;

    /// Runs `post` with that frame's depth and motion.
    fn post(&mut self, post: Post) -> Result<()>;

    /// `picture` with the blur, bloom and flare that its scene asks for.
    fn with_effects(&mut self, shot: &Shot, mut picture: Picture) -> Result<Picture> {
        if let Some(settings) = effects_of(shot) {
            picture.pixels = shot.picture(self.posted(shot, &picture, settings, Signal::Radiance, Rgba32Float)?).pixels;
        }
        Ok(picture)
    }

    /// Adds the layers of `--layers`. `make` gives another pass of the same frame.
    fn add_layers(
        &mut self,
        shot: &Shot,
        picture: &mut Picture,
        mut make: impl FnMut(&mut Self, &Shot) -> Result<Picture>,
    ) -> Result<()> {
        let mut motion: Vec<[f32; 4]> =
            self.posted(shot, picture, &PostSettings::default(), Signal::Motion, Rgba32Float)?;
        let onward = shot.previous.as_ref().map_or(1.0, |previous| (shot.time_s - previous.time_s).signum() as f32);
        let [width, height] = shot.size.0.map(|side| side as f32 * onward);
        motion.iter_mut().for_each(|pixel| *pixel = [pixel[0] * width, pixel[1] * height, 0.0, 0.0]);
        picture.passes.push(PicturePass::new("motion", "XY", motion));
        let passes = [
            (Pass::Transmittance, "transmittance", "RGB"),
            (Pass::Inscatter, "inscatter", "RGB"),
            (Pass::Depth, "depth", "Z"),
        ];
        for (pass, layer, letters) in passes {
            let mut made = PicturePass::new(layer, letters, make(self, &Shot { pass, ..shot.clone() })?.pixels);
            made.is_light = pass.is_light();
            picture.passes.push(made);
        }
        Ok(())
    }

    /// The file for a picture of light, tone-mapped by `settings` if the job is for a display.
    fn developed(&mut self, job: &Job, shot: &Shot, picture: &Picture, settings: &PostSettings) -> Result<Vec<u8>> {
        let settings = &without_effects(settings);
        let mut shown = Picture::new(picture.size, Vec::new());
        shown.has_alpha = picture.has_alpha;
        Ok(match (job.format, job.args.hdr) {
            (OutputFormat::Png, false) if job.args.stereo == Some(StereoLayout::Anaglyph) => {
                shown.size[0] /= 2;
                shown.to_png_with_codes(&self.posted(shot, picture, settings, Signal::Anaglyph, Rgba8Unorm)?)?
            }
            (OutputFormat::Png, false) => {
                shown.to_png_with_codes(&self.posted(shot, picture, settings, Signal::Sdr, Rgba8Unorm)?)?
            }
            (OutputFormat::Png, true) => {
                shown.to_pq_png(&self.posted(shot, picture, settings, Signal::Pq, Rgba32Float)?)?
            }
            (_, true) => {
                shown.pixels = self.posted(shot, picture, settings, Signal::ScRgb, Rgba32Float)?;
                let premultiplied = |[r, g, b, alpha]: [f32; 4]| [r * alpha, g * alpha, b * alpha, alpha];
                shown.pixels.iter_mut().filter(|_| picture.has_alpha).for_each(|pixel| *pixel = premultiplied(*pixel));
                shown.to_exr()?
            }
            (format, false) => encoded(picture, format)?,
        })
    }

    /// What `post` makes of `picture`, as texels of `format`.
    fn posted<T: Pod>(
        &mut self,
        shot: &Shot,
        picture: &Picture,
        settings: &PostSettings,
        signal: Signal,
        format: TextureFormat,
    ) -> Result<Vec<T>> {
        let Size([width, height]) = Size::new(picture.size).map_err(|reason| anyhow!(reason))?;
        let source = self.gpu().upload(Size([width, height]), Rgba32Float, &shot.pre_exposed(picture))?;
        let target =
            self.gpu().texture(Size([if signal == Signal::Anaglyph { width / 2 } else { width }, height]), format)?;
        let mut post = Post::new(&source, &target).with_settings(settings.clone()).with_signal(signal);
        post.previous = shot.previous.as_ref().map(|previous| (previous.camera.clone(), shot.time_s - previous.time_s));
        self.post(post.with_coverage(picture.has_alpha))?;
        drop(source);
        self.gpu().download(&target)
    }
}

/// The shot's settings, if they ask for blur, bloom or flare.
pub fn effects_of(shot: &Shot) -> Option<&PostSettings> {
    shot.scene.post.as_ref().filter(|post| shot.pass == Pass::Color && **post != without_effects(post))
}

fn without_effects(settings: &PostSettings) -> PostSettings {
    let mut plain = settings.clone();
    (plain.motion_blur, plain.bloom, plain.flare) = (None, None, None);
    plain
}

/// The file for a picture as it is, with no exposure.
pub fn encoded(picture: &Picture, format: OutputFormat) -> Result<Vec<u8>> {
    Ok(match format {
        OutputFormat::Exr => picture.to_exr()?,
        OutputFormat::Png | OutputFormat::Mp4 => picture.to_png()?,
        OutputFormat::Radiance => {
            let pixels: Vec<_> =
                picture.pixels.iter().map(|&[r, g, b, _]| Rgb([r, g, b].map(|value| value.max(0.0)))).collect();
            let mut bytes = Vec::new();
            HdrEncoder::new(&mut bytes).encode(&pixels, picture.size[0], picture.size[1])?;
            bytes
        }
    })
}

/// Pictures of one size, from left to right.
pub fn side_by_side(mut pictures: Vec<Picture>) -> Picture {
    let mut whole = pictures.remove(0);
    if !pictures.is_empty() {
        let [width, height] = whole.size;
        let rows = (0..height)
            .flat_map(|y| [&whole].into_iter().chain(&pictures).map(move |part| &part.pixels[y * width..][..width]));
        whole.pixels = rows.flatten().copied().collect();
        whole.size[0] *= 1 + pictures.len();
    }
    whole
}
