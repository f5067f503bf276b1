//! Linear colour in memory, and the plain ways to save it.

use super::{exr_file::ExrFile, srgb};
use crate::png_samples::PngSamples;

/// Linear Rec. 709 colour with premultiplied alpha.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// Width and height.
    pub size: [usize; 2],
    /// R, G, B and A, row by row from the top.
    pub pixels: Vec<[f32; 4]>,
    /// Whether alpha is saved.
    pub has_alpha: bool,
    /// The EXR layer it came from, which is `RGB` for bare channels.
    pub layer: Option<String>,
    /// More layers, which only an EXR keeps.
    pub passes: Vec<PicturePass>,
}

/// A layer of an EXR beside the picture, of the same size.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PicturePass {
    /// Up to four whole names, such as `depth.Z`. They replace channels of those names.
    pub channels: Vec<String>,
    /// Row by row from the top.
    pub pixels: Vec<[f32; 4]>,
    /// Whether it is Rec. 709 radiance, which must follow the file's primaries.
    pub is_light: bool,
}

impl PicturePass {
    /// Data whose channels are `layer.` and each letter of `letters`.
    pub fn new(layer: &str, letters: &str, pixels: Vec<[f32; 4]>) -> Self {
        Self { channels: letters.chars().map(|letter| format!("{layer}.{letter}")).collect(), pixels, is_light: false }
    }
}

/// Rec. 2020 primaries, ST 2084, RGB and the full range, as ITU-T H.273 numbers them.
const PQ_CODE_POINTS: [u8; 4] = [9, 16, 0, 1];

/// What a PNG says of its codes.
#[derive(PartialEq)]
enum Meaning {
    Data,
    Srgb,
    Pq,
}

/// An encoder refused a picture.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("cannot encode the image: {0}")]
pub struct WriteError(pub(crate) String);

impl Picture {
    /// A picture of the given pixels, without alpha.
    pub fn new(size: [usize; 2], pixels: Vec<[f32; 4]>) -> Self {
        Self { size, pixels, has_alpha: false, layer: None, passes: Vec::new() }
    }

    pub(super) fn from_png(png: &PngSamples) -> Self {
        let share = |code: u16| f32::from(code) / f32::from(png.largest);
        let linear: Vec<f32> = (0..=png.largest).map(|code| srgb::decode(share(code))).collect();
        let has_alpha = png.channels.is_multiple_of(2);
        let pixels = png.samples.chunks_exact(png.channels).map(|pixel| {
            let [r, g, b, alpha] = PngSamples::rgba(pixel, png.largest);
            let alpha = share(alpha);
            let [r, g, b] = [r, g, b].map(|code| linear[usize::from(code)] * alpha);
            [r, g, b, alpha]
        });
        Self { has_alpha, ..Self::new([png.width, png.height], pixels.collect()) }
    }

    /// The pixels with their colour divided by alpha, as PNG has them.
    fn straight_pixels(&self) -> impl Iterator<Item = [f32; 4]> {
        self.pixels.iter().map(|&[r, g, b, alpha]| match self.has_alpha {
            true if alpha > 0.0 => [r / alpha, g / alpha, b / alpha, alpha],
            true => [r, g, b, 0.0],
            false => [r, g, b, 1.0],
        })
    }

    /// An EXR with float R, G, B and perhaps A, compressed without loss.
    pub fn to_exr(&self) -> Result<Vec<u8>, WriteError> {
        ExrFile::empty(self.size).write_with(self)
    }

    /// An 8-bit PNG in plain sRGB, with no tone mapping. The dither is under half a code, so a picture that came from
    /// a PNG goes back unchanged.
    pub fn to_png(&self) -> Result<Vec<u8>, WriteError> {
        let codes = self.srgb_pixels().enumerate().map(|(at, pixel)| {
            let dither = 0.98 * (gradient_noise(at % self.size[0], at / self.size[0]) - 0.5);
            pixel.map(|value| (value * 255.0 + dither).round() as u8)
        });
        self.to_png_with_codes(&codes.collect::<Vec<_>>())
    }

    /// A 16-bit PNG in plain sRGB, with no tone mapping.
    pub fn to_png_16(&self) -> Result<Vec<u8>, WriteError> {
        self.encode_png(png::BitDepth::Sixteen, Meaning::Srgb, &self.interleaved_16(self.srgb_pixels()))
    }

    /// A 16-bit HDR PNG of this picture, from Rec. 2020 PQ codes from 0 to 1 with straight alpha.
    pub fn to_pq_png(&self, codes: &[[f32; 4]]) -> Result<Vec<u8>, WriteError> {
        self.encode_png(png::BitDepth::Sixteen, Meaning::Pq, &self.interleaved_16(codes.iter().copied()))
    }

    /// An 8-bit PNG of this picture, from sRGB codes with straight alpha that a tone mapper has made of it.
    pub fn to_png_with_codes(&self, codes: &[[u8; 4]]) -> Result<Vec<u8>, WriteError> {
        self.encode_png(png::BitDepth::Eight, Meaning::Srgb, &self.interleaved(codes))
    }

    /// An 8-bit PNG of codes that are data, and so is not marked as sRGB.
    pub fn to_data_png(&self, codes: &[[u8; 4]]) -> Result<Vec<u8>, WriteError> {
        self.encode_png(png::BitDepth::Eight, Meaning::Data, &self.interleaved(codes))
    }

    fn interleaved(&self, codes: &[[u8; 4]]) -> Vec<u8> {
        codes.iter().flat_map(|pixel| &pixel[..self.channels()]).copied().collect()
    }

    fn interleaved_16(&self, codes: impl Iterator<Item = [f32; 4]>) -> Vec<u8> {
        let codes = codes.flat_map(|pixel| pixel.into_iter().take(self.channels()));
        codes.flat_map(|value| ((value * 65535.0).round() as u16).to_be_bytes()).collect()
    }

    pub(super) fn channels(&self) -> usize {
        if self.has_alpha { 4 } else { 3 }
    }

    fn srgb_pixels(&self) -> impl Iterator<Item = [f32; 4]> {
        self.straight_pixels().map(|[r, g, b, alpha]| [srgb::encode(r), srgb::encode(g), srgb::encode(b), alpha])
    }

    fn encode_png(&self, depth: png::BitDepth, meaning: Meaning, data: &[u8]) -> Result<Vec<u8>, WriteError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(if self.has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
        encoder.set_depth(depth);
        if meaning == Meaning::Srgb {
            encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        }
        let written = encoder.write_header().and_then(|mut writer| {
            if meaning == Meaning::Pq {
                writer.write_chunk(png::chunk::cICP, &PQ_CODE_POINTS)?;
            }
            writer.write_image_data(data)?;
            writer.finish()
        });
        written.map_err(|error| WriteError(error.to_string()))?;
        Ok(bytes)
    }
}

/// Jimenez's interleaved gradient noise, from 0 to 1.
fn gradient_noise(x: usize, y: usize) -> f32 {
    (52.982_918 * (0.067_110_56 * x as f32 + 0.005_837_15 * y as f32).fract()).fract()
}
