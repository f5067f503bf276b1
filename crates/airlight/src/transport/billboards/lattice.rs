//! Where sprites may stand.
//!
//! Each medium has lattices whose cells are 2ⁿ metres wide, and uses at each distance the one that looks a certain
//! size from the eye. A layer's run along the ground of its drifting frame and up from its base; a body's are about
//! its centre. Only the cells that the view may see are listed.

use super::cone::Cone;
use crate::gpu::uniform;
use crate::media::detailed::Seen;
use crate::media::detailed::bodies::BodyUniform;
use crate::media::detailed::layers::LayerUniform;
use crate::transport::eye::Eye;
use glam::{DMat3, DVec3, Vec3, Vec4};

pub const LAYER_PUFF: u32 = 0;
pub const CLOUD_PUFF: u32 = 1;
pub const VOLUME_BLOB: u32 = 2;
/// The octaves of distance over which one lattice gives way to the next.
pub const LEVEL_BLEND: f64 = 0.3;
/// The layers' sprites are gone at this many times the distance at which the impostors start.
pub const FAR_FADE: f64 = 1.3;
/// Cells are looked at in bricks of this side, one to a workgroup.
const BRICK: f64 = 4.0;
/// A sprite reaches at most this many cells from its own.
const MARGIN_CELLS: f64 = 2.0;

uniform! {
    Lattice {
        /// The first cell's centre: from the eye for a body, and for a layer from the ground below it and the base.
        corner_m: Vec3,
        cell_m: f32,
        /// That cell's column, which seeds its sprite with `first_slice`.
        first_column: [u32; 2],
        first_slice: u32,
        /// Counting through all lattices.
        first_brick: u32,
        bricks: [u32; 2],
        brick_count: u32,
        kind: u32,
        /// The index of the layer or body.
        source: u32,
        /// For a layer, the host's axis that is nearest to up. Its columns run along the two after it.
        pole: u32,
        /// Logarithms of the medium's least and greatest cell.
        finest: f32,
        coarsest: f32,
    }
}

#[derive(Debug)]
pub struct Lattices {
    /// Finest first, so that if sprites run out the far ones go.
    pub list: Vec<Lattice>,
    pub bricks: u32,
    pub cells_away: f32,
    pub far_m: f32,
    /// Logarithms of the least distance worth sorting by, and of the greatest.
    pub octaves: [f32; 2],
}

/// A medium in the axes of its lattices.
struct Site {
    kind: u32,
    source: u32,
    pole: u32,
    /// A point's coordinates are its offset from the eye times these, plus `eye_m`.
    axes: [DVec3; 3],
    eye_m: DVec3,
    /// The coordinates that `Lattice::corner_m` is measured from.
    origin_m: DVec3,
    bounds_m: [DVec3; 2],
    /// The least and greatest cell.
    cells_m: [f64; 2],
    reach_m: f64,
}

fn free_path_m(extinction: f32, peak: f32) -> f64 {
    f64::from(extinction * (1.0 - peak)).recip()
}

/// Larger cells would lose the shapes of the clouds.
fn coarsest_m(layer: &LayerUniform) -> f64 {
    f64::from((0.1 * layer.size_m).min(0.4 * layer.thickness_m))
}

impl Site {
    fn of_layer(eye: &Eye, source: u32, layer: &LayerUniform, eye_m: DVec3, far_m: f64) -> Self {
        let up = eye.up.as_dvec3();
        let pole = up.abs().max_position();
        let [a, b] = [1, 2].map(|step| (pole + step) % 3);
        let foot_m = eye_m - up * f64::from(eye.height_m);
        let origin_m = DVec3::new(foot_m[a], foot_m[b], 0.0);
        let coarsest_m = coarsest_m(layer);
        Self {
            kind: LAYER_PUFF,
            source,
            pole: pole as u32,
            axes: [DVec3::AXES[a] - up * up[a], DVec3::AXES[b] - up * up[b], up],
            eye_m: origin_m.with_z(f64::from(eye.height_m - layer.base_m)),
            origin_m,
            bounds_m: [DVec3::MIN.with_z(0.0), DVec3::MAX.with_z(layer.thickness_m.into())],
            // Smaller sprites would be so clear that a pixel needed dozens.
            cells_m: [
                free_path_m(layer.extinction, layer.optics.peak).clamp(coarsest_m / 16.0, coarsest_m),
                coarsest_m,
            ],
            reach_m: far_m * FAR_FADE,
        }
    }

    /// `crowding` coarsens it where there are many bodies.
    fn of_body(source: u32, body: &BodyUniform, crowding: f64) -> Self {
        let [x, y, z] = [body.cube_x, body.cube_y, body.cube_z].map(|row| Vec4::from(row).as_dvec4());
        let half_edges = DMat3::from_cols(x.truncate(), y.truncate(), z.truncate()).transpose().inverse();
        let eye_m = half_edges * DVec3::new(x.w, y.w, z.w);
        let half_size_m = half_edges.abs() * DVec3::ONE;
        let diagonal_m = 2.0 * half_size_m.length();
        let (kind, finest_m) = if body.part_count > 0 {
            (CLOUD_PUFF, free_path_m(body.extinction, body.optics.peak).clamp(diagonal_m / 96.0, diagonal_m / 24.0))
        } else {
            (VOLUME_BLOB, diagonal_m / 20.0)
        };
        Self {
            kind,
            source,
            pole: 0,
            axes: DVec3::AXES,
            eye_m,
            origin_m: eye_m,
            bounds_m: [-half_size_m, half_size_m],
            // A body that stays as it is keeps to whole lattices.
            cells_m: [finest_m * crowding, diagonal_m / 6.0]
                .map(|cell_m| cell_m.min(diagonal_m / 6.0).log2().round().exp2()),
            reach_m: eye_m.length() + diagonal_m,
        }
    }

    /// The lattice of cells 2^`level` wide, and its greatest distance, unless none of it is in use.
    fn lattice(&self, level: i32, eye: &Eye, cone: &Cone, cells_away: f64) -> Option<(Lattice, f64)> {
        let [finest, coarsest] = self.cells_m.map(f64::log2);
        let (level, half_span) = (f64::from(level), 0.5 + 0.5 * LEVEL_BLEND);
        let cell_m = level.exp2();
        let inner_m = if level - half_span < finest { 0.0 } else { cells_away * (level - half_span).exp2() };
        let outer_m = if level + half_span > coarsest { f64::MAX } else { cells_away * (level + half_span).exp2() };
        let outer_m = outer_m.min(self.reach_m);
        let extents = self.axes.map(|axis| cone.extent(axis, outer_m));
        let [mut low, mut high] = [0, 1].map(|end| self.eye_m + DVec3::from(extents.map(|extent| extent[end])));
        // A blob counts for the part of the volume that it overlaps, wherever its centre is.
        let spill_m = if self.kind == VOLUME_BLOB { cell_m } else { 0.0 };
        if self.kind == LAYER_PUFF {
            high.z += outer_m * (0.5 * outer_m / f64::from(eye.radius_m)).min(1.0);
        }
        low = (low - MARGIN_CELLS * cell_m).max(self.bounds_m[0] - spill_m);
        high = (high + MARGIN_CELLS * cell_m).min(self.bounds_m[1] + spill_m);
        let first = (low / cell_m).floor();
        let bricks = ((high / cell_m - first) / BRICK).ceil();
        let furthest_m = (low - self.eye_m).abs().max((high - self.eye_m).abs()).length();
        if !(low.cmplt(high).all() && bricks.is_finite() && inner_m < outer_m.min(2.0 * furthest_m)) {
            return None;
        }
        let (seed, bricks) = (first.as_i64vec3().as_uvec3(), bricks.as_uvec3().min(glam::UVec3::splat(64)));
        let lattice = Lattice {
            corner_m: ((first + 0.5) * cell_m - self.origin_m).as_vec3(),
            cell_m: cell_m as f32,
            first_column: seed.truncate().into(),
            first_slice: seed.z,
            first_brick: 0,
            bricks: bricks.truncate().into(),
            brick_count: bricks.element_product(),
            kind: self.kind,
            source: self.source,
            pole: self.pole,
            finest: finest as f32,
            coarsest: coarsest as f32,
        };
        Some((lattice, outer_m))
    }
}

impl Lattices {
    pub fn new(eye: &Eye, cone: &Cone, seen: &Seen, eyes_m: &[DVec3]) -> Self {
        let heaps = || (0..).zip(seen.layers()).zip(eyes_m).filter(|((_, layer), _)| layer.fibrous == 0.0);
        // Sprites are never smaller than a few pixels, and their number is bounded however wide the view is.
        let crowded = cone.solid_angle() * (heaps().count() as f64 / 2.0).max(1.0);
        let cells_away = (0.15 / cone.pixel_angle).min(46.0 / crowded.sqrt()).clamp(12.0, 40.0);
        let far_m = cells_away * heaps().map(|((_, layer), _)| coarsest_m(layer)).reduce(f64::min).unwrap_or(0.0);
        let layers = heaps().map(|((source, layer), eye_m)| Site::of_layer(eye, source, layer, *eye_m, far_m));
        let crowding = (seen.marched_bodies().count() as f64 / 4.0).max(1.0).cbrt();
        let bodies = seen.marched_bodies();

        let (mut list, mut furthest_m) = (Vec::new(), 1.0_f64);
        for site in layers.chain(bodies.map(|(source, body)| Site::of_body(source, body, crowding))) {
            let [finest, coarsest] = site.cells_m.map(|cell_m| cell_m.log2().clamp(-40.0, 60.0));
            let half_span = 0.5 + 0.5 * LEVEL_BLEND;
            for level in (finest - half_span).ceil() as i32..=(coarsest + half_span).floor() as i32 {
                if let Some((lattice, outer_m)) = site.lattice(level, eye, cone, cells_away) {
                    list.push(lattice);
                    furthest_m = furthest_m.max(outer_m);
                }
            }
        }
        list.sort_by(|a, b| a.cell_m.total_cmp(&b.cell_m));
        let mut bricks = 0;
        list.retain_mut(|lattice| {
            lattice.first_brick = bricks;
            let fits = bricks + lattice.brick_count <= super::BRICKS_ACROSS * u32::from(u16::MAX);
            bricks += if fits { lattice.brick_count } else { 0 };
            fits
        });
        let octaves = [list.first().map_or(1.0, |lattice| lattice.cell_m), furthest_m as f32].map(f32::log2);
        Self { list, bricks, cells_away: cells_away as f32, far_m: far_m as f32, octaves }
    }
}
