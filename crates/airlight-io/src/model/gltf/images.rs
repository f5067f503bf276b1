//! Decodes the images that materials use: PNG, JPEG and WebP, told apart by their first bytes.

use super::{
    data::Data,
    error::{Budget, Result, broken, entry},
};
use crate::{error::check_size, model::Image, png_samples::PngSamples};
use std::{borrow::Cow, collections::HashMap, io::Cursor};
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

pub(super) struct Images {
    pub list: Vec<Image>,
    budget: Budget,
    by_index: HashMap<usize, usize>,
    /// Some exporters list a file again for each material.
    by_path: HashMap<String, usize>,
}

impl Images {
    pub fn new() -> Self {
        let budget = Budget::new(1 << 30, "2^30 texels");
        Self { list: Vec::new(), budget, by_index: HashMap::new(), by_path: HashMap::new() }
    }

    /// The place in `list` of the file's image `index`.
    pub fn get(&mut self, data: &Data, index: usize, user: &str) -> Result<usize> {
        let json = entry(&data.root.images, "images", index, user)?;
        let path = json.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
        if let Some(&place) = self.by_index.get(&index).or_else(|| self.by_path.get(path?)) {
            return Ok(place);
        }
        let part = format!("images[{index}]");
        let bytes: Cow<[u8]> = match (&json.uri, json.buffer_view) {
            (_, Some(view)) => data.view(view, &part)?.into(),
            (Some(uri), None) => data.fetch(uri, &part)?.into(),
            (None, None) => return Err(broken(part, "it has neither a uri nor a bufferView")),
        };
        let image = self.decode(&bytes, &path.map_or(part.clone(), |path| format!("{part} ({path})")))?;
        self.by_index.insert(index, self.list.len());
        self.by_path.extend(path.map(|path| (path.clone(), self.list.len())));
        self.list.push(image);
        Ok(self.list.len() - 1)
    }

    /// Allows an image of this size to be made.
    pub fn admit(&self, width: usize, height: usize, part: &str) -> Result<()> {
        check_size(width, height).map_err(|error| broken(part, error))?;
        self.budget.spend(width, height, part)
    }

    fn decode(&self, bytes: &[u8], part: &str) -> Result<Image> {
        let damaged = |format, reason: String| {
            broken(part, format!("cannot be read as {format}; is it damaged or cut short? ({})", reason.trim()))
        };
        let (width, height, channels, samples) = match bytes {
            [0x89, b'P', b'N', b'G', ..] => {
                let mut decoder = png::Decoder::new(Cursor::new(bytes));
                let header = decoder.read_header_info().map_err(|error| damaged("PNG", error.to_string()))?;
                self.admit(header.width as usize, header.height as usize, part)?;
                let png = PngSamples::read(bytes).map_err(|error| broken(part, error))?;
                let shift = if png.largest > 255 { 8 } else { 0 };
                (
                    png.width,
                    png.height,
                    png.channels,
                    png.samples.iter().map(|sample| (sample >> shift) as u8).collect(),
                )
            }
            [0xff, 0xd8, ..] => {
                let failed = |error: zune_jpeg::errors::DecodeErrors| damaged("JPEG", error.to_string());
                let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
                let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
                decoder.decode_headers().map_err(failed)?;
                let (width, height) = decoder.output_dimensions().unwrap_or_default();
                self.admit(width, height, part)?;
                let samples = decoder.decode().map_err(failed)?;
                (width, height, samples.len() / (width * height), samples)
            }
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
                let failed = |error: image_webp::DecodingError| damaged("WebP", error.to_string());
                let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(failed)?;
                let [width, height] = <[u32; 2]>::from(decoder.dimensions()).map(|side| side as usize);
                self.admit(width, height, part)?;
                let channels = if decoder.has_alpha() { 4 } else { 3 };
                let mut samples = vec![0; width * height * channels];
                decoder.read_image(&mut samples).map_err(failed)?;
                (width, height, channels, samples)
            }
            _ => return Err(broken(part, "it is not a PNG, a JPEG or a WebP image")),
        };
        let texel = |samples: &[u8]| match *samples {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [red, green, blue] => [red, green, blue, 255],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [samples[0], samples[0], samples[0], 255],
        };
        Ok(Image::new(width, height, samples.chunks_exact(channels).map(texel).collect()))
    }
}
