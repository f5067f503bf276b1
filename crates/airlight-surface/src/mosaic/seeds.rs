//! Where the stones lie, and which texels each one gets.

use super::noise::{Noise, signed};
use super::{MosaicSettings, distance};
use crate::Map;
use fastrand::Rng;
use glam::Vec2;

const ROUNDS: usize = 8;
/// In stones: how close seeds may start along a row, and how far a texel may be from one.
const CLOSEST: f32 = 0.95;
const FARTHEST: f32 = 0.72;

#[derive(Clone, Copy)]
pub struct Seed {
    pub place: Vec2,
    /// A unit vector along the stone, whose length is `stretch` times its width.
    along: Vec2,
    stretch: f32,
    region: u32,
}

/// The Voronoi cells.
pub struct Cells {
    /// `u32::MAX` in a region that is too small for a stone.
    pub owners: Map<u32>,
    pub seeds: Vec<Seed>,
}

pub struct Seeds<'a> {
    settings: &'a MosaicSettings,
    regions: Map<u32>,
    list: Vec<Seed>,
    /// Of the seeds' numbers. Each is wider than a cell reaches.
    buckets: Map<Vec<u32>>,
    rng: Rng,
}

impl MosaicSettings {
    fn extent(&self) -> Vec2 {
        Vec2::from(self.size.map(|side| side as f32))
    }

    /// The short way, on a map that tiles.
    pub(super) fn offset(&self, from: Vec2, to: Vec2) -> Vec2 {
        let (offset, extent) = (to - from, self.extent());
        let laps = Vec2::from(offset.cmpgt(0.5 * extent)) - Vec2::from(offset.cmplt(-0.5 * extent));
        if self.tiling { offset - laps * extent } else { offset }
    }

    /// The middles of texels, about `count` to a stone's width.
    fn lattice(&self, count: f32) -> impl Iterator<Item = Vec2> + use<> {
        let ([width, height], step) = (self.size, (self.stone / count).max(1.0) as usize);
        let row = move |y| (step / 2..width).step_by(step).map(move |x| Vec2::new(x as f32, y as f32) + 0.5);
        (step / 2..height).step_by(step).flat_map(row)
    }
}

impl<'a> Seeds<'a> {
    fn new(regions: Map<u32>, settings: &'a MosaicSettings) -> Self {
        let counts = settings.size.map(|side| (side as f32 / (1.3 * settings.stone)).max(1.0) as usize);
        let buckets = Map::from_fn(counts, |_, _| Vec::new());
        Self { settings, regions, list: Vec::new(), buckets, rng: Rng::with_seed(settings.seed) }
    }

    /// Level courses of stones that differ in length.
    pub fn in_rows(settings: &'a MosaicSettings) -> Self {
        let mut seeds = Self::new(Map::from_fn(settings.size, |_, _| 0), settings);
        let (extent, unevenness) = (settings.extent(), 0.015 + 0.045 * settings.wear);
        let counts = (extent / (settings.stone * Vec2::new(1.35, 1.0))).round().max(Vec2::ONE);
        for row in 0..counts.y as usize {
            let lengths: Vec<f32> = (0..counts.x as usize).map(|_| 1.0 + 0.7 * seeds.rng.f32()).collect();
            let (scale, mut x) = (extent.x / lengths.iter().sum::<f32>(), extent.x * seeds.rng.f32());
            for length in lengths.iter().map(|length| length * scale) {
                let stray = signed(&mut seeds.rng) * unevenness;
                let place =
                    Vec2::new((x + 0.5 * length) % extent.x, (row as f32 + 0.5 + stray.x) * extent.y / counts.y);
                seeds.add(Seed {
                    place,
                    along: Vec2::from_angle(stray.y),
                    stretch: length * counts.y / extent.y,
                    region: 0,
                });
                x += length;
            }
        }
        seeds
    }

    pub fn along_borders(regions: Map<u32>, settings: &'a MosaicSettings) -> Self {
        if regions.texels.iter().all(|&region| region == regions.texels[0]) {
            return Self::in_rows(settings);
        }
        let mut rows = distance::to_borders(&regions, settings.tiling).map(|distance| distance / settings.stone);
        let mut seeds = Self::new(regions, settings);
        let row_at = |place: &Vec2| rows.at(place.x as isize, place.y as isize, settings.tiling);
        let mut places: Vec<Vec2> = settings
            .lattice(16.0)
            .filter(|place| row_at(place) * settings.stone > 0.5 * settings.grout + 1.0)
            .collect();
        // The middles of the rows come first, from the borders inward. The rest fill the gaps, widest first.
        let is_on_row = |place: &Vec2| (row_at(place).fract() - 0.5).abs() < 0.5 / settings.stone.min(16.0);
        places.sort_by_cached_key(|place| match is_on_row(place) {
            true => (false, row_at(place) as u32),
            false => (true, (8.0 * (row_at(place).fract() - 0.5).abs()) as u32),
        });
        let rooms: Vec<f32> = places.iter().map(|place| if is_on_row(place) { CLOSEST } else { FARTHEST }).collect();
        distance::blur(&mut rows, 1 + settings.stone as isize / 8, settings.tiling);
        let mut spacing = 1.0;
        for (place, room) in places.into_iter().zip(rooms) {
            let room = if room == CLOSEST { room * spacing } else { room };
            if seeds.nearest(place, place).is_none_or(|(_, apart)| apart > room * settings.stone) {
                let along = direction(&rows, place, settings);
                seeds.add(Seed { place, along, stretch: 1.0, region: seeds.region_at(place) });
                spacing = 0.95 + 0.12 * seeds.rng.f32();
            }
        }
        (0..ROUNDS).for_each(|_| seeds.relax(&rows));
        seeds
    }

    pub fn cells(mut self) -> Cells {
        let MosaicSettings { size, stone, wear, .. } = *self.settings;
        let chips = Noise::new(size, 0.45 * stone, &mut self.rng);
        let owners = Map::from_fn(size, |x, y| {
            let place = Vec2::new(x as f32, y as f32) + 0.5;
            let chipped = place + chips.at(place).truncate() * (0.045 * wear * stone);
            self.nearest(place, chipped).map_or(u32::MAX, |(seed, _)| seed)
        });
        Cells { owners, seeds: self.list }
    }

    fn region_at(&self, place: Vec2) -> u32 {
        self.regions.at(place.x as isize, place.y as isize, self.settings.tiling)
    }

    fn bucket_of(&self, place: Vec2) -> [isize; 2] {
        [0, 1].map(|axis| (place[axis] * self.buckets.size[axis] as f32 / self.settings.size[axis] as f32) as isize)
    }

    fn add(&mut self, seed: Seed) {
        let [x, y] = self.bucket_of(seed.place);
        let bucket = self.buckets.index(x, y, self.settings.tiling);
        self.buckets.texels[bucket].push(self.list.len() as u32);
        self.list.push(seed);
    }

    /// Of the seeds in the region at `place`, the nearest to `target`, with its distance. The metric is Manhattan's,
    /// turned so that its squares lie along the stone.
    fn nearest(&self, place: Vec2, target: Vec2) -> Option<(u32, f32)> {
        let (region, [x, y], mut best) = (self.region_at(place), self.bucket_of(place), (u32::MAX, f32::MAX));
        for step in 0..9 {
            for &number in
                &self.buckets.texels[self.buckets.index(x + step % 3 - 1, y + step / 3 - 1, self.settings.tiling)]
            {
                let seed = &self.list[number as usize];
                let offset = self.settings.offset(seed.place, target);
                let sides = Vec2::new(offset.dot(seed.along) / seed.stretch, offset.perp_dot(seed.along)).abs();
                let apart = sides.max_element() + 0.01 * sides.min_element();
                if seed.region == region && apart < best.1 {
                    best = (number, apart);
                }
            }
        }
        (best.0 != u32::MAX).then_some(best)
    }

    /// One round of Lloyd's method.
    fn relax(&mut self, rows: &Map<f32>) {
        let mut sums = vec![(Vec2::ZERO, 0f32); self.list.len()];
        for place in self.settings.lattice(10.0) {
            if let Some((number, _)) = self.nearest(place, place) {
                let (sum, count) = &mut sums[number as usize];
                (*sum, *count) = (*sum + self.settings.offset(self.list[number as usize].place, place), *count + 1.0);
            }
        }
        self.buckets.texels.iter_mut().for_each(Vec::clear);
        for (seed, (sum, count)) in std::mem::take(&mut self.list).into_iter().zip(sums) {
            let middle = (seed.place + sum / count.max(1.0)).rem_euclid(self.settings.extent());
            let place = if self.region_at(middle) == seed.region { middle } else { seed.place };
            self.add(Seed { place, along: direction(rows, place, self.settings), ..seed });
        }
    }
}

/// Along or across the rows, over a stone. A square looks the same after a quarter turn, so it is four times the angle
/// that is averaged.
fn direction(rows: &Map<f32>, place: Vec2, settings: &MosaicSettings) -> Vec2 {
    let mut sum = Vec2::ZERO;
    for step in 0..9 {
        let at = place + Vec2::new((step % 3 - 1) as f32, (step / 3 - 1) as f32) * (0.2 * settings.stone);
        let row = |dx, dy| rows.at(at.x as isize + dx, at.y as isize + dy, settings.tiling);
        let gradient = Vec2::new(row(1, 0) - row(-1, 0), row(0, 1) - row(0, -1)) * settings.stone;
        sum += gradient.rotate(gradient).rotate(gradient.rotate(gradient));
    }
    Vec2::from_angle(0.25 * sum.to_angle())
}
