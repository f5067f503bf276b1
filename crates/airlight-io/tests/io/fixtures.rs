//! Small files, written with the formats' own crates.

use exr::{image::FlatImage, prelude::*};
use std::io::Cursor;
use tiff::{
    encoder::{TiffEncoder, TiffValue, colortype::ColorType},
    tags::Tag,
};

pub type Part = Layer<AnyChannels<FlatSamples>>;

/// A part of 4 x 2 pixels in which each channel has one value.
pub fn part(channels: &[(&str, f32)]) -> Part {
    let channels = channels.iter().map(|&(name, value)| AnyChannel::new(name, FlatSamples::F32(vec![value; 8])));
    Layer::new((4, 2), LayerAttributes::default(), Encoding::UNCOMPRESSED, AnyChannels::sort(channels.collect()))
}

pub fn exr_with(attributes: ImageAttributes, parts: Vec<Part>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    Image::from_layers(attributes, parts).write().non_parallel().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

pub fn exr_of(channels: &[(&str, f32)]) -> Vec<u8> {
    exr_with(ImageAttributes::with_size((4, 2)), vec![part(channels)])
}

pub fn read_exr(bytes: &[u8]) -> FlatImage {
    let reader = read().no_deep_data().largest_resolution_level().all_channels().all_layers().all_attributes();
    reader.pedantic().from_buffered(Cursor::new(bytes)).unwrap()
}

pub fn channel(part: &Part, name: &str) -> Vec<f32> {
    let channel = part.channel_data.list.iter().find(|channel| channel.name.eq(name));
    channel.unwrap_or_else(|| panic!("no channel {name}")).sample_data.values_as_f32().collect()
}

pub fn png_of(size: [u32; 2], color: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == png::ColorType::Indexed {
        encoder.set_palette(&[255, 0, 0, 0, 255, 0][..]);
        encoder.set_trns(&[255, 51][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

pub fn grey_16_png(size: [u32; 2], values: &[u16]) -> Vec<u8> {
    let data: Vec<u8> = values.iter().flat_map(|value| value.to_be_bytes()).collect();
    png_of(size, png::ColorType::Grayscale, png::BitDepth::Sixteen, &data)
}

#[derive(Default)]
pub struct GeoTags<'a> {
    pub reals: &'a [(Tag, &'a [f64])],
    pub texts: &'a [(Tag, &'a str)],
    pub keys: &'a [(u16, u16)],
}

pub fn geotiff<C: ColorType>([width, height]: [u32; 2], samples: &[C::Inner], tags: GeoTags) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<C>(width, height).unwrap();
    for &(tag, values) in tags.reals {
        image.encoder().write_tag::<&[f64]>(tag, values).unwrap();
    }
    for &(tag, text) in tags.texts {
        image.encoder().write_tag(tag, text).unwrap();
    }
    let entries = tags.keys.iter().flat_map(|&(key, value)| [key, 0, 1, value]);
    let directory: Vec<u16> = [1, 1, 0, tags.keys.len() as u16].into_iter().chain(entries).collect();
    image.encoder().write_tag::<&[u16]>(Tag::GeoKeyDirectoryTag, &directory).unwrap();
    image.write_data(samples).unwrap();
    bytes.into_inner()
}

/// A NumPy file of any type and shape, whether or not `data` suits them.
pub fn npy(type_name: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{type_name}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}
