//! Decodes JPEG and WebP.

use crate::png_samples::PngSamples;
use std::io::Cursor;
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

/// `None` for any other format. `admit` may refuse the size, and `refusal` makes an error of a sentence.
pub(crate) fn decode<E>(
    bytes: &[u8],
    admit: impl Fn(usize, usize) -> Result<(), E>,
    refusal: impl Fn(String) -> E,
) -> Result<Option<PngSamples>, E> {
    let damaged = |format, reason: String| {
        refusal(format!("cannot be read as {format}; is it damaged or cut short? ({})", reason.trim()))
    };
    let (width, height, samples) = match bytes {
        [0xff, 0xd8, ..] => {
            let failed = |error: zune_jpeg::errors::DecodeErrors| damaged("JPEG", error.to_string());
            let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
            let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
            decoder.decode_headers().map_err(failed)?;
            let (width, height) = decoder.output_dimensions().unwrap_or_default();
            admit(width, height)?;
            (width, height, decoder.decode().map_err(failed)?)
        }
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
            let failed = |error: image_webp::DecodingError| damaged("WebP", error.to_string());
            let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(failed)?;
            let [width, height] = <[u32; 2]>::from(decoder.dimensions()).map(|side| side as usize);
            admit(width, height)?;
            let mut samples = vec![0; width * height * if decoder.has_alpha() { 4 } else { 3 }];
            decoder.read_image(&mut samples).map_err(failed)?;
            (width, height, samples)
        }
        _ => return Ok(None),
    };
    let (channels, samples) = (samples.len() / (width * height), samples.into_iter().map(u16::from).collect());
    Ok(Some(PngSamples { width, height, channels, largest: 255, samples }))
}
