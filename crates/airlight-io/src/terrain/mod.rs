//! Height maps, and the settings of a scene's terrain.

mod geotiff;
mod hgt;
mod settings;
mod voids;

pub use settings::{Landform, TerrainSettings};

use crate::{Format, ReadError, png_samples::PngSamples};
use std::path::Path;

/// Heights on a regular grid.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct HeightMap {
    /// Samples from west to east; at least 2.
    pub width: usize,
    /// Samples from north to south; at least 2.
    pub height: usize,
    /// Metres, row by row from the north. All are finite.
    pub heights_m: Vec<f32>,
    /// Metres between samples, east and north, if known.
    pub spacing_m: Option<[f64; 2]>,
    /// How many samples were missing, and have been filled from those around them.
    pub voids_filled: usize,
}

impl HeightMap {
    /// A map of the given heights, row by row from the north. Those that are not finite are voids, and are filled.
    pub fn new(
        width: usize,
        height: usize,
        mut heights_m: Vec<f32>,
        spacing_m: Option<[f64; 2]>,
    ) -> Result<Self, ReadError> {
        if width < 2 || height < 2 || width.checked_mul(height) != Some(heights_m.len()) {
            let count = heights_m.len();
            return Err(ReadError::Unsupported(format!(
                "a height map needs a full grid of at least 2x2 samples, not {count} for {width}x{height}"
            )));
        }
        let voids_filled = heights_m.iter().filter(|height| !height.is_finite()).count();
        if voids_filled == heights_m.len() {
            return Err(ReadError::Unsupported("it holds no heights: every sample is a void".into()));
        }
        voids::fill(&mut heights_m, width, height);
        Ok(Self { width, height, heights_m, spacing_m, voids_filled })
    }

    /// Reads a GeoTIFF, an SRTM tile or a grey PNG. An SRTM tile is known and placed by its `name`.
    pub fn read(name: &Path, bytes: &[u8]) -> Result<Self, ReadError> {
        match Format::of(name, bytes) {
            Some(Format::Tiff) => geotiff::read(bytes),
            Some(Format::Hgt) => hgt::read(name, bytes),
            Some(Format::Png) => {
                let png = PngSamples::read(bytes)?;
                let heights_m = png.grey("heights")?.map(|value| value.map_or(f32::NAN, f32::from)).collect();
                Self::new(png.width, png.height, heights_m, None)
            }
            _ => Err(ReadError::UnknownFormat { expected: "a GeoTIFF, an SRTM .hgt tile or a PNG" }),
        }
    }

    /// The lowest and the highest sample.
    pub fn range_m(&self) -> [f32; 2] {
        self.heights_m.iter().fold([f32::MAX, f32::MIN], |[low, high], &height| [low.min(height), high.max(height)])
    }
}

/// Metres in a degree of longitude and in one of latitude, on the WGS 84 ellipsoid.
fn metres_per_degree(latitude_deg: f64) -> [f64; 2] {
    const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
    let (sin, cos) = latitude_deg.to_radians().sin_cos();
    let flattened = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let prime_vertical_m = EQUATOR_RADIUS_M / flattened.sqrt();
    let meridian_m = prime_vertical_m * (1.0 - ECCENTRICITY_SQUARED) / flattened;
    [prime_vertical_m * cos, meridian_m].map(f64::to_radians)
}

const EQUATOR_RADIUS_M: f64 = 6_378_137.0;
