//! Each quad's levels, with borders that make a sampler's result the same from both sides of an edge.

use super::quads::{Link, Place, Quad, place_of};
use crate::Map;
use glam::Vec4;
use std::collections::HashMap;

pub struct Tiles {
    quads: Vec<Quad>,
    /// Of each quad, below its own texels and down to one.
    mips: Vec<Vec<Map<Vec4>>>,
    /// The mean of the texels about each place, at each level until all are one texel.
    corners: HashMap<Place, Vec<Vec4>>,
}

pub fn level_size(size: [usize; 2], level: usize) -> [usize; 2] {
    size.map(|side| (side >> level).max(1))
}

fn halved(map: &Map<Vec4>) -> Option<Map<Vec4>> {
    let mean = |x, y| (0..4).map(|step| map.at(2 * x + step % 2, 2 * y + step / 2, false)).sum::<Vec4>() / 4.0;
    (map.size != [1, 1]).then(|| Map::from_fn(level_size(map.size, 1), mean))
}

/// The texel that is `along` an edge, and `outward` beyond the map's last.
fn on_edge([width, height]: [usize; 2], edge: usize, along: isize, outward: isize) -> [isize; 2] {
    let (right, bottom) = (width as isize - 1, height as isize - 1);
    [[along, -outward], [right + outward, along], [right - along, bottom + outward], [-outward, bottom - along]][edge]
}

fn edge_texel(map: &Map<Vec4>, edge: usize, along: isize) -> Vec4 {
    let [x, y] = on_edge(map.size, edge, along, 0);
    map.at(x, y, false)
}

impl Tiles {
    pub fn new(quads: Vec<Quad>) -> Self {
        let mips = quads.iter().map(|quad| std::iter::successors(halved(&quad.texels), halved).collect()).collect();
        let mut tiles = Self { quads, mips, corners: HashMap::new() };
        let mut meetings: HashMap<Place, Vec<(usize, usize)>> = HashMap::new();
        for (index, quad) in tiles.quads.iter().enumerate() {
            (0..4).for_each(|corner| meetings.entry(place_of(quad.corners[corner])).or_default().push((index, corner)));
        }
        for (place, meeting) in meetings {
            let last = meeting.iter().map(|&(quad, _)| tiles.mips[quad].len()).max().unwrap_or(0);
            let sum = |level| {
                meeting.iter().map(|&(quad, corner)| edge_texel(tiles.level(quad, level), corner, 0)).sum::<Vec4>()
            };
            let means = (0..=last).map(|level| sum(level) / meeting.len() as f32).collect();
            tiles.corners.insert(place, means);
        }
        tiles
    }

    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// After this level neither the quad nor any that it touches changes.
    pub fn last_level(&self, quad: usize) -> usize {
        self.quads[quad].corners.iter().map(|&corner| self.corners[&place_of(corner)].len() - 1).max().unwrap_or(0)
    }

    fn level(&self, quad: usize, level: usize) -> &Map<Vec4> {
        self.mips[quad].iter().take(level).next_back().unwrap_or(&self.quads[quad].texels)
    }

    /// From the neighbour's level whose texels along the edge are as large as these, as near as it has one.
    fn across(&self, link: Link, own_count: usize, level: usize, share: f32) -> Vec4 {
        let finer_by = (self.quads[link.quad].texels.size[link.edge % 2] as f32 * link.rate / own_count as f32).log2();
        let map = self.level(link.quad, level.saturating_add_signed(finer_by.round() as isize));
        let along = (link.start - link.rate * share) * map.size[link.edge % 2] as f32 - 0.5;
        let [before, after] = [0, 1].map(|step| edge_texel(map, link.edge, along.floor() as isize + step));
        before.lerp(after, along - along.floor())
    }

    /// A level, with one more texel all round.
    pub fn bordered(&self, index: usize, level: usize) -> Map<Vec4> {
        let (quad, map) = (&self.quads[index], self.level(index, level));
        let mut tile = Map::from_fn(map.size.map(|side| side + 2), |x, y| map.at(x - 1, y - 1, false));
        let width = tile.size[0] as isize;
        let slot = |edge, along, outward| {
            let [x, y] = on_edge(map.size, edge, along, outward);
            ((y + 1) * width + x + 1) as usize
        };
        for (edge, links) in quad.links.iter().enumerate() {
            let count = map.size[edge % 2];
            for along in 0..count {
                let share = (along as f32 + 0.5) / count as f32;
                if let Some(link) = links[usize::from(share > 0.5)] {
                    tile.texels[slot(edge, along as isize, 1)] =
                        self.across(link, quad.texels.size[edge % 2], level, share);
                }
            }
        }
        // Any number of quads may meet at a corner, so the last texel is what gives all of them one value there.
        for (edge, &corner) in quad.corners.iter().enumerate() {
            let means = &self.corners[&place_of(corner)];
            let others = tile.texels[slot(edge, 0, 0)] + tile.texels[slot(edge, 0, 1)] + tile.texels[slot(edge, -1, 0)];
            tile.texels[slot(edge, -1, 1)] = 4.0 * means[level.min(means.len() - 1)] - others;
        }
        tile
    }
}
