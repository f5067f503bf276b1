//! Surfaces that repeat, each from a colour and a relief at every point of the unit square.

use std::sync::LazyLock;

use airlight_io::model::Image;
use airlight_surface::{Map, Mosaic, MosaicSettings, normal_map};
use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use super::{Maps, encode};
use crate::props::surface::Surface;
use crate::terrain::grid::{lerp, smoothstep};
use crate::terrain::noise::Noise;

type Tile = LazyLock<Maps>;

pub(in crate::props) static BARK: Tile = LazyLock::new(|| {
    paint(256, Surface::Bark.period_m(), |at, noise| {
        let furrows = smoothstep(0.0, 0.5, grain(noise, at + 0.012 * noise.warp(at, 8), 16, 4).abs());
        let flakes = noise.fork(1).fractal(at, 32, 3, 0.6);
        let color = vec3(0.035, 0.027, 0.02).lerp(vec3(0.15, 0.125, 0.1), furrows) * (1.0 + 0.3 * flakes);
        (color.extend(1.0), 0.014 * furrows + 0.003 * flakes)
    })
});

pub(in crate::props) static ROCK: Tile = LazyLock::new(|| {
    paint(512, Surface::Rock.period_m(), |at, noise| {
        let (relief, grit) = (noise.ridged(at, 4, 6, 0.55), noise.fork(20).fractal(at, 64, 2, 0.8));
        let lichen = smoothstep(0.45, 0.6, noise.fork(21).fractal(at, 8, 4, 0.75));
        let stone =
            vec3(0.185, 0.175, 0.155) * (1.0 + 0.35 * relief + 0.25 * grit + 0.3 * noise.fork(22).smooth(at, 4));
        (stone.lerp(vec3(0.28, 0.29, 0.19), 0.6 * lichen).extend(1.0), 0.02 * relief + 0.002 * grit)
    })
});

pub(in crate::props) static MASONRY: Tile = LazyLock::new(|| {
    paint(512, Surface::Masonry.period_m(), |at, noise| {
        let stone = course(noise, at + 0.012 * noise.warp(at, 8) + 0.004 * noise.fork(3).warp(at, 32), [7, 13]);
        let (rough, face) =
            (noise.fork(4).fractal(at, 32, 4, 0.65), smoothstep(0.002, 0.008, stone.edge.min_element()));
        let color = vec3(0.17, 0.17, 0.17).lerp(vec3(0.38, 0.33, 0.26), stone.luck) * (1.0 + 0.25 * rough);
        (vec3(0.16, 0.15, 0.13).lerp(color, face).extend(1.0), face * (0.012 + 0.012 * stone.luck) + 0.004 * rough)
    })
});

pub(in crate::props) static PLASTER: Tile = LazyLock::new(|| {
    paint(256, Surface::Plaster.period_m(), |at, noise| {
        let (stains, trowel) = (noise.fractal(at, 2, 5, 0.65), noise.fork(9).fractal(at, 16, 4, 0.6));
        let dirt = smoothstep(-0.3, 1.4, stains + 0.4 * grain(noise.fork(10), at, 32, 2));
        ((vec3(0.82, 0.8, 0.76).lerp(vec3(0.55, 0.51, 0.44), dirt) * (1.0 + 0.04 * trowel)).extend(1.0), 0.003 * trowel)
    })
});

/// Upright planks.
pub(in crate::props) static BOARDS: Tile = LazyLock::new(|| paint(256, Surface::Boards.period_m(), wood));

/// Squared logs, laid level.
pub(in crate::props) static BEAMS: Tile =
    LazyLock::new(|| paint(256, Surface::Beams.period_m(), |at, noise| wood(vec2(at.y, at.x), noise)));

/// Grey, to be tinted as clay, slate or larch.
pub(in crate::props) static SHINGLES: Tile = LazyLock::new(|| {
    paint(512, Surface::Shingles.period_m(), |at, noise| {
        let tile = course(noise, at + 0.002 * noise.warp(at, 8), [15, 12]);
        let exposed = smoothstep(0.0, 0.003, tile.edge.x) * (0.25 + 0.75 * smoothstep(0.05, 0.3, tile.down));
        let moss = smoothstep(0.2, 1.0, noise.fork(5).fractal(at, 4, 5, 0.7));
        let color = Vec3::splat(0.26 + 0.46 * tile.luck).lerp(vec3(0.2, 0.32, 0.15), 0.7 * moss);
        ((color * (0.3 + 0.7 * exposed)).extend(1.0), 0.02 * tile.down + 0.004 * exposed + 0.005 * tile.luck)
    })
});

/// The whole width of a road, with two worn tracks and ragged verges.
pub(in crate::props) static GRAVEL: Tile = LazyLock::new(|| {
    paint(512, 5.0, |at, noise| {
        let (stones, patches) = (noise.fractal(at, 64, 3, 0.9), noise.fork(7).fractal(at, 8, 4, 0.7));
        let aside = (2.0 * at.x - 1.0).abs();
        let track = 1.0 - smoothstep(0.05, 0.3, (aside - 0.38 + 0.06 * grain(noise.fork(8), at, 16, 2)).abs());
        let color = vec3(0.11, 0.09, 0.062).lerp(vec3(0.21, 0.18, 0.135), (0.75 * track + 0.25 * patches).max(0.0));
        let weeds = smoothstep(0.5, 0.9, 0.55 * (1.0 - track) + 0.3 * patches + 0.2 * stones);
        let color = color.lerp(vec3(0.07, 0.095, 0.035), 0.8 * weeds) * (1.0 + (0.35 - 0.18 * track) * stones);
        let cover = 1.0 - smoothstep(0.7, 1.0, aside + 0.1 * patches + 0.06 * stones);
        (color.extend(cover), (0.005 - 0.003 * track) * stones + 0.01 * patches - 0.03 * track)
    })
});

/// Granite setts.
pub(in crate::props) static COBBLES: Tile = LazyLock::new(|| {
    let mut settings = MosaicSettings::default();
    (settings.size, settings.stone, settings.grout, settings.wear) = ([768; 2], 36.0, 3.5, 0.7);
    let setts = Mosaic::lay(None, &settings).expect("the settings are valid");
    with_relief(Image::from_colors(&setts.colors), &setts.heights)
});

pub(in crate::props) static FLAGS: Tile = LazyLock::new(|| {
    paint(256, Surface::Flags.period_m(), |at, noise| {
        let (flag, wear) = (course(noise, at, [4, 5]), noise.fork(2).fractal(at, 8, 4, 0.6));
        let face = smoothstep(0.0, 0.005, flag.edge.min_element());
        let color = vec3(0.19, 0.185, 0.175) * (0.8 + 0.5 * flag.luck + 0.25 * wear) * (0.3 + 0.7 * face);
        (color.extend(1.0), 0.005 * face + 0.003 * wear + 0.008 * flag.down * flag.luck)
    })
});

fn wood(at: Vec2, noise: Noise) -> (Vec4, f32) {
    const PLANKS: f32 = 12.0;
    let (plank, across) = ((at.x * PLANKS) as i32, (at.x * PLANKS).fract());
    let own = noise.fork(plank as u32);
    let (fibres, face) =
        (grain(own, at, 128, 4) + grain(own.fork(1), at, 32, 2), smoothstep(0.0, 0.14, across.min(1.0 - across)));
    let color = vec3(0.42, 0.38, 0.35).lerp(vec3(0.75, 0.68, 0.58), noise.white(plank, 0)) * (1.0 + 0.2 * fibres);
    ((color * (0.25 + 0.75 * face)).extend(1.0), 0.012 * face + 0.001 * fibres)
}

/// Noise that is drawn out down the image, with that many cells across and down.
fn grain(noise: Noise, at: Vec2, across: i32, down: i32) -> f32 {
    let y = at.y.rem_euclid(1.0) * down as f32;
    let row = |row: i32| noise.fork((row % down) as u32).smooth(vec2(at.x, 0.0), across);
    lerp(row(y as i32), row(y as i32 + 1), smoothstep(0.0, 1.0, y.fract()))
}

/// A point on one of the stones or tiles of a bond.
struct Piece {
    /// To its nearest upright and level joints, in widths of the image.
    edge: Vec2,
    /// From 0 at its top to 1 at its bottom.
    down: f32,
    luck: f32,
}

/// Level courses, each with its own uneven joints.
fn course(noise: Noise, at: Vec2, [columns, rows]: [i32; 2]) -> Piece {
    let y = at.y.rem_euclid(1.0) * rows as f32;
    let (row, down) = (y as i32 % rows, y.fract());
    let x = (at.x + noise.white(-1, row)).rem_euclid(1.0) * columns as f32;
    let joint = |column: i32| column as f32 + 0.6 * (noise.white(column.rem_euclid(columns), row) - 0.5);
    let column = (-1..=1).map(|step| x as i32 + step).rfind(|&column| joint(column) <= x).unwrap_or(0);
    let edge =
        vec2((x - joint(column)).min(joint(column + 1) - x) / columns as f32, down.min(1.0 - down) / rows as f32);
    Piece { edge, down, luck: noise.fork(1).white(column.rem_euclid(columns), row) }
}

/// `surface` gives linear colour with alpha, and a height in metres.
fn paint(side: usize, period_m: f32, surface: impl Fn(Vec2, Noise) -> (Vec4, f32)) -> Maps {
    // Not in parallel: while it waited, this thread could take up a prop that needs the very tile that it is painting.
    let sample = |at: usize| surface((vec2((at % side) as f32, (at / side) as f32) + 0.5) / side as f32, Noise::new(7));
    let samples: Vec<_> = (0..side * side).map(sample).collect();
    let heights = samples.iter().map(|sample| sample.1 * side as f32 / period_m).collect();
    let color = Image::new(side, side, samples.iter().map(|sample| encode(sample.0.max(Vec4::ZERO))).collect());
    with_relief(color, &Map::new([side; 2], heights).expect("a tile has a valid size"))
}

/// `heights` are in texel widths.
fn with_relief(color: Image, heights: &Map<f32>) -> Maps {
    Maps { color, normals: Image::from_normals(&normal_map(heights, true), Some(heights)) }
}
