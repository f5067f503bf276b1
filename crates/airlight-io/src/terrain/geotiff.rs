//! GeoTIFF elevation models.

use super::{EQUATOR_RADIUS_M, HeightMap, metres_per_degree};
use crate::{Format, ReadError, error::check_size};
use std::io::Cursor;
use tiff::{
    ColorType, TiffError,
    decoder::{DecodingResult, Limits},
    tags::Tag,
};

type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

// Keys and codes of OGC GeoTIFF 1.1, and of the EPSG register that it refers to.
const MODEL_TYPE: u16 = 1024;
const PROJECTED_CRS: u16 = 3072;
const LINEAR_UNITS: u16 = 3076;
const VERTICAL_CRS: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;
const GEOGRAPHIC_MODEL: u16 = 2;
const WEB_MERCATOR: u16 = 3857;
const NAVD88_IN_FEET: [u16; 2] = [6360, 8228];
const GDAL_METADATA: u16 = 42112;

const FOOT_M: f64 = 0.3048;
const SURVEY_FOOT_M: f64 = 1200.0 / 3937.0;
/// Values this far from zero are fillers even when no tag says so, as is the lowest 16-bit number.
const FILLER: f32 = 1e30;

impl From<TiffError> for ReadError {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(what) => Self::Unsupported(format!(
                "{what}; convert it with: gdal_translate -b 1 -ot Float32 -co COMPRESS=DEFLATE IN OUT"
            )),
            error => Self::undecodable(Format::Tiff, error),
        }
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<HeightMap, ReadError> {
    let mut decoder = Decoder::new(Cursor::new(bytes))?;
    let (width, height) = decoder.dimensions()?;
    let (width, height) = (width as usize, height as usize);
    check_size(width, height)?;
    let bands = match decoder.colortype()? {
        ColorType::Gray(8..) => 1,
        ColorType::GrayA(8..) | ColorType::Multiband { bit_depth: 8.., num_samples: 2 } => 2,
        other => return Err(ReadError::Unsupported(format!("a height map has one band, and this is {other:?}"))),
    };

    let keys = GeoKeys(decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default());
    let grid = Grid::read(&mut decoder, width, height)?;
    let no_data = text(&mut decoder, Tag::GdalNodata)?.trim().parse::<f64>().ok().map(|value| value as f32);
    let metadata = text(&mut decoder, Tag::from_u16_exhaustive(GDAL_METADATA))?;
    let number = |role| band_property(&metadata, role).and_then(|value| value.parse::<f64>().ok());
    let (scale, offset) = (number("scale").unwrap_or(1.0), number("offset").unwrap_or(0.0));
    let unit_m = vertical_unit_m(&keys, &metadata);

    let mut limits = Limits::default();
    limits.decoding_buffer_size = limits.decoding_buffer_size.max(width * height * bands * size_of::<f64>());
    limits.intermediate_buffer_size = limits.intermediate_buffer_size.max(bytes.len());
    let mut heights_m = first_band(decoder.with_limits(limits).read_image()?, width * height);
    for value in &mut heights_m {
        let is_void = Some(*value) == no_data || *value == f32::from(i16::MIN) || value.abs() > FILLER;
        *value = if is_void { f32::NAN } else { ((f64::from(*value) * scale + offset) * unit_m) as f32 };
    }
    if grid.as_ref().is_some_and(|grid| grid.south_first) {
        heights_m = heights_m.rchunks(width).flatten().copied().collect();
    }
    HeightMap::new(width, height, heights_m, grid.and_then(|grid| grid.spacing_m(&keys)))
}

fn first_band(samples: DecodingResult, pixels: usize) -> Vec<f32> {
    fn converted<T>(samples: Vec<T>, pixels: usize, convert: impl Fn(T) -> f32) -> Vec<f32> {
        let stride = (samples.len() / pixels).max(1);
        samples.into_iter().step_by(stride).map(convert).collect()
    }
    match samples {
        DecodingResult::U8(samples) => converted(samples, pixels, f32::from),
        DecodingResult::I8(samples) => converted(samples, pixels, f32::from),
        DecodingResult::U16(samples) => converted(samples, pixels, f32::from),
        DecodingResult::I16(samples) => converted(samples, pixels, f32::from),
        DecodingResult::F16(samples) => converted(samples, pixels, f32::from),
        DecodingResult::F32(samples) => converted(samples, pixels, f32::from),
        DecodingResult::U32(samples) => converted(samples, pixels, |value| value as f32),
        DecodingResult::I32(samples) => converted(samples, pixels, |value| value as f32),
        DecodingResult::U64(samples) => converted(samples, pixels, |value| value as f32),
        DecodingResult::I64(samples) => converted(samples, pixels, |value| value as f32),
        DecodingResult::F64(samples) => converted(samples, pixels, |value| value as f32),
    }
}

/// The directory of geo keys: a header and then one entry for each key, all of four numbers.
struct GeoKeys(Vec<u16>);

impl GeoKeys {
    /// The value of a key that is stored in its entry.
    fn get(&self, key: u16) -> Option<u16> {
        self.0.as_chunks::<4>().0.iter().skip(1).find(|entry| entry[..2] == [key, 0]).map(|entry| entry[3])
    }

    fn unit_m(&self, key: u16) -> Option<f64> {
        match self.get(key)? {
            9001 => Some(1.0),
            9002 => Some(FOOT_M),
            9003 => Some(SURVEY_FOOT_M),
            9036 => Some(1000.0),
            _ => None,
        }
    }
}

fn vertical_unit_m(keys: &GeoKeys, metadata: &str) -> f64 {
    let unit = band_property(metadata, "unittype").unwrap_or_default().to_ascii_lowercase();
    let in_feet = ["ft", "foot", "feet"].iter().any(|name| unit.contains(name))
        || keys.get(VERTICAL_CRS).is_some_and(|crs| NAVD88_IN_FEET.contains(&crs));
    keys.unit_m(VERTICAL_UNITS).unwrap_or(if in_feet { FOOT_M } else { 1.0 })
}

/// The text of an item such as `<Item name="SCALE" sample="0" role="scale">0.1</Item>` in GDAL's metadata.
fn band_property<'a>(metadata: &'a str, role: &str) -> Option<&'a str> {
    let (_, rest) = metadata.split_once(&format!("role=\"{role}\">"))?;
    Some(rest.split_once('<')?.0.trim())
}

/// Where the samples lie, in the units of the file's coordinate system.
struct Grid {
    step: [f64; 2],
    centre_northing: f64,
    south_first: bool,
}

impl Grid {
    fn read(decoder: &mut Decoder, width: usize, height: usize) -> Result<Option<Self>, TiffError> {
        let (half_width, half_height) = (width as f64 / 2.0, height as f64 / 2.0);
        if let [east, north, ..] = reals(decoder, Tag::ModelPixelScaleTag)?[..] {
            let centre_northing = match reals(decoder, Tag::ModelTiepointTag)?[..] {
                [_, row, _, _, northing, ..] => northing - (half_height - row) * north,
                _ => 0.0,
            };
            return Ok(Some(Self { step: [east.abs(), north.abs()], centre_northing, south_first: north < 0.0 }));
        }
        Ok(match reals(decoder, Tag::ModelTransformationTag)?[..] {
            [east_per_column, east_per_row, _, _, north_per_column, north_per_row, _, northing, ..] => Some(Self {
                step: [east_per_column.hypot(north_per_column), east_per_row.hypot(north_per_row)],
                centre_northing: northing + half_width * north_per_column + half_height * north_per_row,
                south_first: north_per_row > 0.0,
            }),
            _ => None,
        })
    }

    fn spacing_m(&self, keys: &GeoKeys) -> Option<[f64; 2]> {
        let [east_m, north_m] = if keys.get(MODEL_TYPE) == Some(GEOGRAPHIC_MODEL) {
            metres_per_degree(self.centre_northing)
        } else if keys.get(PROJECTED_CRS) == Some(WEB_MERCATOR) {
            // Mercator's metres are true only at the equator.
            [1.0 / (self.centre_northing / EQUATOR_RADIUS_M).cosh(); 2]
        } else {
            [keys.unit_m(LINEAR_UNITS).unwrap_or(1.0); 2]
        };
        Some([self.step[0] * east_m, self.step[1] * north_m])
            .filter(|spacing| spacing.iter().all(|&metres| metres.is_finite() && metres > 0.0))
    }
}

fn reals(decoder: &mut Decoder, tag: Tag) -> Result<Vec<f64>, TiffError> {
    decoder.find_tag(tag)?.map_or(Ok(Vec::new()), |value| value.into_f64_vec())
}

fn text(decoder: &mut Decoder, tag: Tag) -> Result<String, TiffError> {
    decoder.find_tag(tag)?.map_or(Ok(String::new()), |value| value.into_string())
}
