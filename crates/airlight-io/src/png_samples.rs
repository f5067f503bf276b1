//! Decodes any PNG to plain integer samples, for colour, depth and heights alike.

use crate::{Format, ReadError, error::check_size};
use std::io::Cursor;

/// A PNG with its palette and transparency expanded.
pub(crate) struct PngSamples {
    pub width: usize,
    pub height: usize,
    /// Grey, grey and alpha, RGB or RGBA: 1 to 4.
    pub channels: usize,
    /// 255 or 65535.
    pub largest: u16,
    /// Interleaved, from the top row.
    pub samples: Vec<u16>,
}

impl PngSamples {
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let failed = |error| ReadError::undecodable(Format::Png, error);
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND);
        let header = decoder.read_header_info().map_err(failed)?;
        let (width, height) = (header.width as usize, header.height as usize);
        check_size(width, height)?;

        let mut reader = decoder.read_info().map_err(failed)?;
        let mut data = vec![0; reader.output_buffer_size().ok_or(ReadError::Size { width, height })?];
        let frame = reader.next_frame(&mut data).map_err(failed)?;
        if (frame.width as usize, frame.height as usize) != (width, height) {
            return Err(ReadError::undecodable(Format::Png, "its first frame does not fill the image"));
        }
        let (largest, samples) = match frame.bit_depth {
            png::BitDepth::Sixteen => (u16::MAX, data.as_chunks().0.iter().copied().map(u16::from_be_bytes).collect()),
            _ => (u8::MAX.into(), data.into_iter().map(u16::from).collect()),
        };
        Ok(Self { width, height, channels: frame.color_type.samples(), largest, samples })
    }

    /// One pixel of any count of channels, where `opaque` stands for a missing alpha.
    pub fn rgba<T: Copy>(pixel: &[T], opaque: T) -> [T; 4] {
        match *pixel {
            [red, green, blue, alpha, ..] => [red, green, blue, alpha],
            [red, green, blue] => [red, green, blue, opaque],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [pixel[0], pixel[0], pixel[0], opaque],
        }
    }

    /// Each pixel's value, or `None` where it is wholly transparent. `purpose` names the data for the refusal of
    /// a coloured picture.
    pub fn grey(&self, purpose: &str) -> Result<impl Iterator<Item = Option<u16>>, ReadError> {
        let pixels = self.samples.chunks_exact(self.channels);
        if pixels.clone().any(|pixel| matches!(pixel, [r, g, b, ..] if r != g || g != b)) {
            return Err(ReadError::Unsupported(format!("it is in colour, and a PNG of {purpose} must be grey")));
        }
        Ok(pixels.map(|pixel| match pixel {
            [_, 0] | [_, _, _, 0] => None,
            _ => Some(pixel[0]),
        }))
    }
}
