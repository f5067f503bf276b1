//! Finished renders: their colour and depth, and what else they carry to the output.

mod channels;
mod exr_file;
mod exr_limits;
mod exr_writing;
mod picture;
mod primaries;
pub(crate) mod srgb;

pub use picture::{Picture, PicturePass, WriteError};

use crate::{Format, ReadError, png_samples::PngSamples};
use airlight::{Cookie, Grid};
use channels::Catalogue;
use exr_file::ExrFile;
use std::ops::RangeInclusive;

/// Renderers mark the background with 1e10, 1e30, the largest float or infinity.
const BACKGROUND_FROM: f32 = 9.9e9;
/// Filtering and lossy compression leave a cookie's values this far outside 0 to 1.
const COOKIE_VALUES: RangeInclusive<f32> = -0.25..=1.25;
const LARGEST_HALF: f32 = 65504.0;

/// A decoded EXR or PNG.
pub struct ImageFile(Contents);

enum Contents {
    Exr(Box<ExrFile>),
    Png(PngSamples),
}

/// Names the layer and the channel to use, where the file leaves it open.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Selection {
    /// The colour layer, such as `ViewLayer.Combined`, or just `ViewLayer`.
    pub layer: Option<String>,
    /// The depth channel, such as `ViewLayer.Depth.Z`.
    pub depth_channel: Option<String>,
}

/// Depth over an image's display window, in the file's own unit.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct DepthMap {
    /// Width and height.
    pub size: [usize; 2],
    /// The channel it came from.
    pub channel: String,
    /// Row by row from the top. The background is infinity, however the file marked it.
    pub values: Vec<f32>,
}

impl ImageFile {
    /// Decodes an EXR or a PNG. Of a mip-mapped EXR, only the largest level is read.
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        match Format::from_magic(bytes) {
            Some(Format::Exr) => Ok(Self(Contents::Exr(Box::new(ExrFile::read(bytes)?)))),
            Some(Format::Png) => Ok(Self(Contents::Png(PngSamples::read(bytes)?))),
            _ => Err(ReadError::UnknownFormat { expected: "an EXR or a PNG" }),
        }
    }

    /// Width and height of the display window.
    pub fn size(&self) -> [usize; 2] {
        match &self.0 {
            Contents::Exr(exr) => exr.size(),
            Contents::Png(png) => [png.width, png.height],
        }
    }

    /// A pixel's width over its height.
    pub fn pixel_aspect(&self) -> f32 {
        match &self.0 {
            Contents::Exr(exr) => exr.pixel_aspect(),
            Contents::Png(_) => 1.0,
        }
    }

    /// Whether this is a PNG of 16 bits a sample.
    pub fn is_16_bit_png(&self) -> bool {
        matches!(&self.0, Contents::Png(png) if png.largest == u16::MAX)
    }

    /// Every channel, by the name that a [`Selection`] knows it by.
    pub fn channel_names(&self) -> Vec<String> {
        match &self.0 {
            Contents::Exr(exr) => Catalogue::of(exr).channel_names(),
            Contents::Png(png) => {
                ["Y", "YA", "RGB", "RGBA"][png.channels - 1].chars().map(|letter| letter.to_string()).collect()
            }
        }
    }

    /// The colour, with the depth from this same file that belongs to it.
    pub fn color_and_depth(&self, selection: &Selection) -> Result<(Picture, DepthMap), ReadError> {
        let Contents::Exr(exr) = &self.0 else { return Err(ReadError::NoDepth { channels: self.channel_names() }) };
        let catalogue = Catalogue::of(exr);
        let (layer, depth) = catalogue.color_and_depth(selection)?;
        Ok((exr.picture(layer)?, exr.depth(depth)))
    }

    /// The colour alone. A PNG's is taken as sRGB with straight alpha.
    pub fn color(&self, selection: &Selection) -> Result<Picture, ReadError> {
        match &self.0 {
            Contents::Exr(exr) => exr.picture(Catalogue::of(exr).color(selection)?),
            Contents::Png(png) => Ok(Picture::from_png(png)),
        }
    }

    /// The depth of a file that was saved to hold it, so that one grey channel will do whatever its name.
    pub fn depth(&self, selection: &Selection) -> Result<DepthMap, ReadError> {
        match &self.0 {
            Contents::Exr(exr) => Ok(exr.depth(Catalogue::of(exr).depth(selection, exr)?)),
            Contents::Png(png) => {
                let surface = |value: Option<u16>| value.filter(|&value| value != 0 && value != png.largest);
                let values = png.grey("depth")?.map(|value| surface(value).map_or(f32::INFINITY, f32::from)).collect();
                Ok(DepthMap { size: self.size(), channel: "Y".into(), values })
            }
        }
    }

    /// An EXR's only channel, or its grey one.
    pub(crate) fn grey(&self) -> Option<Vec<f32>> {
        let Contents::Exr(exr) = &self.0 else { return None };
        Some(exr.values(Catalogue::of(exr).grey().ok()?))
    }

    /// Grey or red as plain values from 0 to 1, with no colour conversion, in a grid that is one value deep.
    pub fn weather_map(&self) -> Result<Grid, ReadError> {
        let [width, height] = self.size();
        if width.max(height) > Grid::MAX_SIDE {
            let limit = Grid::MAX_SIDE;
            return Err(ReadError::Unsupported(format!(
                "its size, {width}x{height}, is too large: a weather map may have {limit} pixels a side"
            )));
        }
        let values: Vec<f32> = match &self.0 {
            Contents::Exr(exr) => exr.values(Catalogue::of(exr).grey()?),
            Contents::Png(png) => {
                png.samples.iter().step_by(png.channels).map(|&code| f32::from(code) / f32::from(png.largest)).collect()
            }
        };
        // Filtering and lossy compression leave values a little outside the range.
        let values: Vec<f32> = values.into_iter().map(|value| value.clamp(0.0, 1.0)).collect();
        Grid::new([width, height, 1], &values).map_err(ReadError::unsupported)
    }

    /// The colour, or an EXR's only channel, for a spot light to project. What is transparent lets no light through.
    pub fn cookie(&self) -> Result<Cookie, ReadError> {
        let pixels: Vec<[f32; 3]> = match &self.0 {
            Contents::Exr(exr) if self.channel_names().len() == 1 => {
                exr.values(Catalogue::of(exr).grey()?).into_iter().map(|value| [value; 3]).collect()
            }
            _ => self.color(&Selection::default())?.pixels.into_iter().map(|[r, g, b, _]| [r, g, b]).collect(),
        };
        if let Some(at) = pixels.iter().position(|pixel| !pixel.iter().all(|value| COOKIE_VALUES.contains(value))) {
            let (x, y, pixel) = (at % self.size()[0], at / self.size()[0], pixels[at]);
            return Err(ReadError::Unsupported(format!(
                "it holds {pixel:?} at x, y = {x}, {y}, and a cookie must be from 0 to 1; \
                 put its strength in the light's `intensity`"
            )));
        }
        let pixels: Vec<_> = pixels.into_iter().map(|pixel| pixel.map(|value| value.clamp(0.0, 1.0))).collect();
        Cookie::new(self.size(), &pixels).map_err(ReadError::unsupported)
    }

    /// An EXR of `picture` as bare float R, G, B and A, with this file's other layers and its metadata. The picture
    /// is converted to this file's primaries, so that one set holds for all layers.
    pub fn into_exr_with(self, picture: &Picture) -> Result<Vec<u8>, WriteError> {
        if picture.size != self.size() {
            return Err(WriteError("the picture's size is not that of the display window".into()));
        }
        match self.0 {
            Contents::Exr(exr) => exr.write_with(picture),
            Contents::Png(_) => picture.to_exr(),
        }
    }

    /// Drops the layers and the primaries but keeps the framing and the metadata, for writing a pass of data.
    pub fn keep_only_metadata(&mut self) {
        if let Contents::Exr(exr) = &mut self.0 {
            exr.keep_only_metadata();
        }
    }
}

fn is_background(depth: f32) -> bool {
    depth.is_nan() || depth == 0.0 || depth.abs() == LARGEST_HALF || depth.abs() >= BACKGROUND_FROM
}
