//! Packs all tiles into one texture.
//!
//! Tiles of one shape and size lie side by side, whichever face and level they are of, so each takes only its own room.
//! The texture starts with a table, in whole numbers that half floats hold exactly. A larger number is split at 2048.
//!
//! | For each | Red and green | Blue | Alpha |
//! |---|---|---|---|
//! | quad | its first tile's record | log2 of its width, plus 16 times that of its height | its last level |
//! | tile | the column where its texels start | and the row, in blue and alpha | |

use super::tiles::{Tiles, level_size};
use super::{FaceTextures, Polygons, quads};
use crate::error::require;
use crate::{Error, Map};
use glam::Vec4;
use half::f16;
use std::cmp::Reverse;

const SPLIT: usize = 2048;

/// Per-face textures, ready for [`FACE_SAMPLE_WGSL`](super::FACE_SAMPLE_WGSL).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FaceAtlas {
    /// The bits of four half floats each, for a texture with one level. Alpha is not premultiplied.
    pub texels: Map<[u16; 4]>,
    /// What to draw: the corners of each quad, whose `uv` are (0, 0), (1, 0), (1, 1) and (0, 1). A polygon that is not a
    /// quad has one for each corner.
    pub quads: Vec<[[f32; 3]; 4]>,
    /// How many of the finest levels were left out for want of room.
    pub dropped_levels: usize,
}

struct Tile {
    quad: usize,
    level: usize,
    size: [usize; 2],
    corner: [usize; 2],
}

impl FaceAtlas {
    /// The texture is at most `max_side` texels wide and tall, and never more than 8192.
    pub fn new(textures: &FaceTextures, polygons: &Polygons, max_side: usize) -> Result<Self, Error> {
        let (all, max_side) = (Tiles::new(quads::of(textures, polygons)?), max_side.min(8192));
        let count = all.quads().len();
        let last = (0..count).map(|quad| all.last_level(quad)).max().unwrap_or(0);
        let fitting = (0..=last).find_map(|dropped| Some((dropped, lay_out(&all, dropped, max_side)?)));
        require(
            fitting.is_some(),
            "the count of quads",
            count,
            format!("small enough for a texture of {max_side} a side"),
        )?;
        let (dropped_levels, (size, tiles)) = fitting.unwrap_or_default();

        let bits = |texel: Vec4| texel.to_array().map(|value| f16::from_f32(value.clamp(-65504.0, 65504.0)).to_bits());
        let record = |numbers: [usize; 4]| bits(numbers.map(|number| number as f32).into());
        let mut texels = Map::from_fn(size, |_, _| [0; 4]);
        for (at, &Tile { quad, level, size: [width, height], corner: [x, y] }) in (count..).zip(&tiles) {
            if level == dropped_levels {
                let shape = ((width - 2).ilog2() + 16 * (height - 2).ilog2()) as usize;
                texels.texels[quad] =
                    record([at / SPLIT, at % SPLIT, shape, all.last_level(quad).saturating_sub(level)]);
            }
            texels.texels[at] = record([(x + 1) / SPLIT, (x + 1) % SPLIT, (y + 1) / SPLIT, (y + 1) % SPLIT]);
            for (row, line) in (y..).zip(all.bordered(quad, level).texels.chunks(width)) {
                texels.texels[row * size[0] + x..]
                    .iter_mut()
                    .zip(line)
                    .for_each(|(texel, &value)| *texel = bits(value));
            }
        }
        Ok(Self {
            texels,
            quads: all.quads().iter().map(|quad| quad.corners.map(Into::into)).collect(),
            dropped_levels,
        })
    }
}

/// The texture's size, and its tiles by quad and level, if they fit.
fn lay_out(all: &Tiles, dropped: usize, max_side: usize) -> Option<([usize; 2], Vec<Tile>)> {
    let mut tiles = Vec::new();
    for (quad, own) in all.quads().iter().enumerate() {
        let tile =
            |level| Tile { quad, level, size: level_size(own.texels.size, level).map(|side| side + 2), corner: [0; 2] };
        tiles.extend((dropped..=all.last_level(quad).max(dropped)).map(tile));
    }
    let records = all.quads().len() + tiles.len();
    let area = records + tiles.iter().map(|tile| tile.size[0] * tile.size[1]).sum::<usize>();
    let widest = tiles.iter().map(|tile| tile.size[0]).max()?;
    let mut groups: Vec<&mut Tile> = tiles.iter_mut().collect();
    groups.sort_by_key(|tile| Reverse([tile.size[1], tile.size[0]]));

    // Shelves waste their ends, so the width is the best of several.
    let widths =
        (4..=12).map(|eighths| area.isqrt() * eighths / 8).flat_map(|width| [width, width.next_multiple_of(widest)]);
    let widths = widths.chain([max_side]).filter(|width| (widest..=max_side).contains(width));
    let sizes = widths.map(|width| [width, shelve(&mut groups, width, records)]).filter(|size| size[1] <= max_side);
    let size = sizes.min_by_key(|size| size[0] * size[1]).filter(|_| records <= SPLIT * SPLIT)?;
    shelve(&mut groups, size[0], records);
    Some((size, tiles))
}

/// Places tiles, tallest first, and gives the height that they take.
fn shelve(tiles: &mut [&mut Tile], width: usize, records: usize) -> usize {
    let ([mut x, mut y], mut bottom) = ([width, 0], records.div_ceil(width));
    for tile in tiles {
        if x + tile.size[0] > width {
            ([x, y], bottom) = ([0, bottom], bottom + tile.size[1]);
        }
        tile.corner = [x, y];
        x += tile.size[0];
    }
    bottom
}
