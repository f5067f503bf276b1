//! The maps of a surface: colours, normals and heights.

use crate::{
    Format, ImageFile, ReadError, Selection, WriteError, error::check_size, lossy, plate::srgb, png_samples::PngSamples,
};
use airlight_surface::Map;
use std::io::Cursor;
use tiff::{ColorType, decoder::DecodingResult};

/// The keyword of the text in which a PNG of heights gives its black and its white.
const HEIGHT_RANGE: &str = "Height range";

/// A PNG, JPEG, WebP, TIFF or EXR, as the numbers that it stores.
#[derive(Debug, Clone)]
pub struct TextureFile {
    texels: Map<[f32; 4]>,
    is_linear: bool,
    height_range: [f32; 2],
}

impl TextureFile {
    /// The format goes by the first bytes.
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let format = Format::from_magic(bytes);
        let (size, texels, is_linear) = match format {
            Some(Format::Exr) => read_exr(bytes)?,
            Some(Format::Tiff) => read_tiff(bytes)?,
            Some(Format::Png) => from_samples(&PngSamples::read(bytes)?),
            _ => {
                let samples = lossy::decode(bytes, check_size, ReadError::Unsupported)?;
                from_samples(
                    &samples.ok_or(ReadError::UnknownFormat { expected: "a PNG, JPEG, WebP, TIFF or EXR image" })?,
                )
            }
        };
        let texels = Map::new(size, texels).map_err(ReadError::unsupported)?;
        Ok(Self { texels, is_linear, height_range: stated_range(bytes).unwrap_or([0.0, 1.0]) })
    }

    /// Whole numbers run from 0 to 1, and nothing is converted. What is wholly transparent is black.
    pub fn codes(&self) -> Map<[f32; 3]> {
        // An alpha that is 0 throughout is not one.
        let is_cut_out = self.texels.texels().iter().any(|texel| texel[3] > 0.0);
        self.texels.map(
            |&[r, g, b, alpha]| if is_cut_out && alpha == 0.0 && !is_normal([r, g, b]) { [0.0; 3] } else { [r, g, b] },
        )
    }

    /// Linear RGB, over white where it is transparent. Whole numbers are taken as sRGB.
    pub fn colors(&self) -> Map<[f32; 3]> {
        self.texels.map(|&[r, g, b, alpha]| {
            [r, g, b].map(|code| if self.is_linear { code } else { srgb::decode(code) * alpha } + 1.0 - alpha)
        })
    }

    /// Red or grey. Whole numbers run from 0 to 1, or over the range that [`heights_to_png`](Self::heights_to_png) gave.
    pub fn heights(&self) -> Map<f32> {
        let [black, white] = self.height_range;
        self.texels.map(|texel| black + (white - black) * texel[0])
    }

    /// A grey PNG of 16 bits that spans the heights, and says how far that is.
    pub fn heights_to_png(heights: &Map<f32>) -> Result<Vec<u8>, WriteError> {
        let (all, [width, height]) = (|| heights.texels().iter().copied(), heights.size());
        let (black, white) = (all().fold(f32::MAX, f32::min), all().fold(f32::MIN, f32::max));
        let code = |height: f32| ((65535.0 * (height - black) / (white - black)).round() as u16).to_be_bytes();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
        encoder.set_depth(png::BitDepth::Sixteen);
        encoder.set_compression(png::Compression::Fast);
        let written = encoder.add_text_chunk(HEIGHT_RANGE.into(), format!("{black} {white}")).and_then(|()| {
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&all().flat_map(code).collect::<Vec<_>>())?;
            writer.finish()
        });
        written.map_err(|error| WriteError(error.to_string()))?;
        Ok(bytes)
    }
}

/// Some normal maps keep a height or a gloss in alpha.
fn is_normal(codes: [f32; 3]) -> bool {
    ((2.0 * glam::Vec3::from(codes) - 1.0).length() - 1.0).abs() < 0.1
}

/// The size, the texels, and whether those are floats.
type Decoded = ([usize; 2], Vec<[f32; 4]>, bool);

fn from_samples(png: &PngSamples) -> Decoded {
    let texel = |pixel| PngSamples::rgba(pixel, png.largest).map(|code| f32::from(code) / f32::from(png.largest));
    ([png.width, png.height], png.samples.chunks_exact(png.channels).map(texel).collect(), false)
}

fn read_exr(bytes: &[u8]) -> Result<Decoded, ReadError> {
    let file = ImageFile::read(bytes)?;
    let grey = |error| Ok(file.grey().ok_or(error)?.into_iter().map(|grey| [grey, grey, grey, 1.0]).collect());
    let texels = file.color(&Selection::default()).map(|picture| picture.pixels).or_else::<ReadError, _>(grey)?;
    Ok((file.size(), texels, true))
}

fn read_tiff(bytes: &[u8]) -> Result<Decoded, ReadError> {
    let failed = |error| ReadError::undecodable(Format::Tiff, error);
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(bytes)).map_err(failed)?;
    let [width, height] = <[u32; 2]>::from(decoder.dimensions().map_err(failed)?).map(|side| side as usize);
    check_size(width, height)?;
    let unsupported =
        || ReadError::Unsupported("a TIFF must be grey or RGB, interleaved, with 8 or 16 bits or floats".into());
    let channels = match decoder.colortype().map_err(failed)? {
        ColorType::Gray(_) => 1,
        ColorType::GrayA(_) => 2,
        ColorType::RGB(_) => 3,
        ColorType::RGBA(_) => 4,
        _ => return Err(unsupported()),
    };
    let mut limits = tiff::decoder::Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (16 * width * height, bytes.len());
    let (values, is_linear): (Vec<f32>, _) = match decoder.with_limits(limits).read_image().map_err(failed)? {
        DecodingResult::U8(codes) => (codes.into_iter().map(|code| f32::from(code) / 255.0).collect(), false),
        DecodingResult::U16(codes) => (codes.into_iter().map(|code| f32::from(code) / 65535.0).collect(), false),
        DecodingResult::F32(values) => (values, true),
        _ => return Err(unsupported()),
    };
    if values.len() != channels * width * height {
        return Err(unsupported());
    }
    Ok(([width, height], values.chunks_exact(channels).map(|pixel| PngSamples::rgba(pixel, 1.0)).collect(), is_linear))
}

fn stated_range(bytes: &[u8]) -> Option<[f32; 2]> {
    let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let text = &reader.info().uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == HEIGHT_RANGE)?.text;
    let (black, white) = text.split_once(' ')?;
    Some([black.parse().ok()?, white.parse().ok()?])
}
