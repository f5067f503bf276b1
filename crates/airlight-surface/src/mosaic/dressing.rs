//! Turns cells into stones: their outlines, their relief and their colour.

use super::noise::{Noise, signed};
use super::seeds::Cells;
use super::{Mosaic, MosaicSettings, distance};
use crate::Map;
use fastrand::Rng;
use glam::{Vec2, Vec3};

const GRANITES: [Vec3; 4] = [
    Vec3::new(0.17, 0.17, 0.175),
    Vec3::new(0.23, 0.215, 0.195),
    Vec3::new(0.21, 0.17, 0.15),
    Vec3::new(0.11, 0.115, 0.125),
];
/// Dirt between cobbles, and mortar in a mosaic.
const DIRT: Vec3 = Vec3::new(0.055, 0.048, 0.038);
const MORTAR: Vec3 = Vec3::new(0.16, 0.145, 0.125);

struct Stone {
    color: Vec3,
    /// Its slopes across and down, and how proud it stands. Each is from -1 to 1.
    lie: Vec3,
}

pub fn dress(cells: &Cells, pattern: Option<&Map<[f32; 3]>>, settings: &MosaicSettings) -> Mosaic {
    let MosaicSettings { size, stone: width, wear, tiling, .. } = *settings;
    let mut rng = Rng::with_seed(!settings.seed);
    let insets = insets(&cells.owners, settings);
    let mut domes = insets.map(|inset| inset.max(0.0));
    (0..2).for_each(|_| distance::blur(&mut domes, 1 + width as isize / 10, tiling));
    let stones = quarry(cells, pattern, &mut rng);
    let [veins, bumps, grit] =
        [0.4 * width, 0.13 * width, (0.035 * width).max(1.5)].map(|width| Noise::new(size, width, &mut rng));

    let finishes = Map::from_fn(size, |x, y| {
        let (at, place) = (insets.index(x, y, false), Vec2::new(x as f32, y as f32) + 0.5);
        let (inset, owner, bump, grit) =
            (insets.texels[at], cells.owners.texels[at] as usize, bumps.at(place), grit.at(place));
        let bed = if pattern.is_some() { MORTAR } else { DIRT } * (1.0 + 0.35 * grit.x + 0.25 * bump.x);
        let bed_height = width * (0.006 * grit.y + 0.012 * bump.y);
        let Some((stone, seed)) = stones.get(owner).zip(cells.seeds.get(owner)) else { return (bed, bed_height) };

        // Each stone has a part of the veins of its own.
        let vein = veins.at(settings.offset(seed.place, place) + 100.0 * width * stone.lie.truncate());
        let bevel = ((inset + 0.5) / (1.0 + width * (0.04 + 0.16 * wear))).clamp(0.0, 1.0);
        let tilt = settings.offset(seed.place, place).dot(stone.lie.truncate()) * (0.04 + 0.05 * wear);
        let roughness = width * (0.25 + wear) * (0.014 * vein.x + 0.005 * bump.z + 0.0012 * grit.z);
        let top = width * (0.05 + 0.07 * wear) * (1.0 + 0.25 * stone.lie.z)
            + 0.28 * wear * domes.texels[at]
            + tilt
            + roughness;
        let color = stone.color * (1.0 + 0.1 * vein.y + 0.06 * bump.x + (0.06 + 0.14 * wear) * grit.x);
        let clean = (inset + 0.5).clamp(0.0, 1.0) * (1.0 - 0.6 * wear * (1.0 - bevel));
        (bed.lerp(color, clean), bed_height + (top.max(0.0) - bed_height) * bevel * (2.0 - bevel))
    });
    // A little off each texel's middle, so that the two sides of a level joint do not round the same way.
    let is_stone =
        |x, y| 2.0 * insets.at(x, y, tiling) + insets.at(x + 1, y, tiling) + insets.at(x, y + 1, tiling) > 0.0;
    let shown = |x, y| Some(cells.owners.at(x, y, false)).filter(|&owner| owner != u32::MAX && is_stone(x, y));
    Mosaic {
        colors: finishes.map(|finish| finish.0.saturate().into()),
        heights: finishes.map(|finish| finish.1),
        stones: Map::from_fn(size, shown),
    }
}

/// How far each texel lies within its stone, whose corners are rounded.
fn insets(owners: &Map<u32>, settings: &MosaicSettings) -> Map<f32> {
    let (radius, tiling) = (settings.stone * (0.04 + 0.14 * settings.wear), settings.tiling);
    let mut insets = distance::to_borders(owners, tiling).map(|distance| distance - 0.5 * settings.grout);
    let to_core = distance::to_nearest(&insets.map(|&inset| inset >= radius), tiling);
    for (inset, to_core) in insets.texels.iter_mut().zip(to_core.texels) {
        // The core's last texel may lie a whole one within its edge. A stone too small for a core keeps its corners.
        let rounded = if to_core < 2.5 * radius + settings.grout { radius + 1.0 - to_core } else { *inset };
        *inset = if to_core > 0.0 { inset.min(rounded) } else { *inset };
    }
    // Smoothing takes the stairs off slanted edges. In a narrow joint it would also close the gap.
    let mut smooth = insets.clone();
    distance::blur(&mut smooth, 1, tiling);
    let kept = |(&inset, smooth): (&f32, f32)| if inset + 0.5 * settings.grout > 1.0 { smooth } else { inset };
    Map { size: insets.size, texels: insets.texels.iter().zip(smooth.texels).map(kept).collect() }
}

fn quarry(cells: &Cells, pattern: Option<&Map<[f32; 3]>>, rng: &mut Rng) -> Vec<Stone> {
    let [width, height] = cells.owners.size;
    let mut colors = vec![Vec::new(); cells.seeds.len()];
    if let Some(pattern) = pattern {
        let step = (width * height / (64 * cells.seeds.len().max(1))).max(1) | 1;
        for (at, &owner) in
            cells.owners.texels.iter().enumerate().step_by(step).filter(|(_, owner)| **owner != u32::MAX)
        {
            let [x, y] = [
                (2 * (at % width) + 1) * pattern.size[0] / (2 * width),
                (2 * (at / width) + 1) * pattern.size[1] / (2 * height),
            ];
            colors[owner as usize].push(Vec3::from(pattern.texels[y * pattern.size[0] + x]));
        }
    }
    let cut = |(mut seen, seed): (Vec<Vec3>, &super::seeds::Seed)| {
        // The median, since a mean would take up the colour beyond a border.
        seen.sort_by(|a, b| a.element_sum().total_cmp(&b.element_sum()));
        let color = match pattern {
            Some(pattern) => seen.get(seen.len() / 2).copied().unwrap_or_else(|| {
                let [x, y] =
                    [0, 1].map(|axis| seed.place[axis] * pattern.size[axis] as f32 / cells.owners.size[axis] as f32);
                pattern.at(x as isize, y as isize, false).into()
            }),
            None => GRANITES[rng.usize(..GRANITES.len())].lerp(GRANITES[0], 0.6 * rng.f32()),
        };
        let shade = signed(rng);
        let color = color.clamp(Vec3::splat(0.015), Vec3::splat(0.8))
            * (1.0 + 0.17 * shade.x + 0.04 * shade.y * Vec3::new(1.0, 0.0, -1.0));
        Stone { color, lie: signed(rng) }
    };
    colors.into_iter().zip(&cells.seeds).map(cut).collect()
}
