//! Mosaics and cobbles (after Hausner 2001).
//!
//! Seeds start in rows along the pattern's borders, and relax toward the middles of their Voronoi cells under a square
//! metric that is turned to those borders. A cell keeps to its own region, and shrinks to make room for the grout.

mod distance;
mod dressing;
mod noise;
mod regions;
mod seeds;

use crate::error::require;
use crate::{Error, Map, map};
use seeds::Seeds;

const MAX_TEXELS: usize = 1 << 26;

/// How to lay stones. Lengths are in texels.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MosaicSettings {
    /// Of the maps, with up to 2²⁶ texels. A pattern is stretched to it. Default: 1024 by 1024.
    pub size: [usize; 2],
    /// The width of a stone with its grout: from 6 up to the maps' shorter side. Default: 32.
    pub stone: f32,
    /// The width of the joints, up to a third of `stone`. Default: 3.
    pub grout: f32,
    /// From 0 for flat, sawn stones to 1 for domed and uneven ones. Default: 0.6.
    pub wear: f32,
    /// Whether the maps' edges meet. Default: `true`.
    pub tiling: bool,
    /// The same seed gives the same stones. Default: 0.
    pub seed: u64,
}

impl Default for MosaicSettings {
    fn default() -> Self {
        Self { size: [1024; 2], stone: 32.0, grout: 3.0, wear: 0.6, tiling: true, seed: 0 }
    }
}

/// Laid stones. [`normal_map`](crate::normal_map) gives their normals.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Mosaic {
    /// Linear RGB.
    pub colors: Map<[f32; 3]>,
    /// In texel widths, above the grout.
    pub heights: Map<f32>,
    /// The number of the stone that each texel shows, or `None` in the grout.
    pub stones: Map<Option<u32>>,
}

impl Mosaic {
    /// Lays stones along the borders between the colours of `pattern`, which is linear RGB, and colours them from it.
    /// Without one it lays granite cobbles in rows.
    pub fn lay(pattern: Option<&Map<[f32; 3]>>, settings: &MosaicSettings) -> Result<Self, Error> {
        settings.validate()?;
        let is_color = |pattern: &Map<[f32; 3]>| pattern.texels.as_flattened().iter().all(|value| value.is_finite());
        require(pattern.is_none_or(is_color), "a texel of the pattern", "NaN or infinite", "a colour")?;
        let cells = match pattern {
            Some(pattern) => Seeds::along_borders(regions::of(pattern, settings), settings).cells(),
            None => Seeds::in_rows(settings).cells(),
        };
        Ok(dressing::dress(&cells, pattern, settings))
    }
}

impl MosaicSettings {
    fn validate(&self) -> Result<(), Error> {
        let Self { size: size @ [width, height], stone, grout, wear, .. } = *self;
        map::check_size(size)?;
        require(
            width * height <= MAX_TEXELS,
            "size",
            format!("{width}x{height}"),
            format!("at most {MAX_TEXELS} texels"),
        )?;
        let side = width.min(height);
        require((6.0..=side as f32).contains(&stone), "stone", stone, format!("from 6 to the shorter side, {side}"))?;
        require(
            (0.0..=stone / 3.0).contains(&grout),
            "grout",
            grout,
            format!("from 0 to a third of a stone, {:.1}", stone / 3.0),
        )?;
        require((0.0..=1.0).contains(&wear), "wear", wear, "from 0 to 1")
    }
}
