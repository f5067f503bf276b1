//! Chooses which squares of ground and forest to draw, and how finely.
//!
//! This is Strugar's CDLOD (2009). Every patch is the same grid, twice as large at each level. A patch of level `n`
//! gives way to its four children where it comes within a *remoteness* of `2^(n-1)`, and its vertices have slid onto
//! the next coarser grid by a remoteness of `2^n`, so neighbours always meet exactly.

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::terrain::bounds::{self, Bounds, PATCH_QUADS};
use crate::terrain::cover::Cover;
use crate::viewpoint::{Face, Viewpoint};
use crate::{Frame, Output, Terrain};

/// How wide the smallest quads look.
const QUAD_PIXELS: f32 = 2.5;
/// Samples to a remoteness of 1. The least keeps neighbours within one level; the most bounds the work.
const REACH_SAMPLES: [f32; 2] = [4.5 * PATCH_QUADS as f32, 1000.0];
const TREE_SPACING_M: f32 = 8.0;
const TALLEST_TREE_M: f32 = 36.0;
/// Beyond this, or where the tallest tree is this few pixels high, forest is only a texture.
const TREE_REACH_M: f32 = 7000.0;
const TREE_PIXELS: f32 = 4.0;
/// Lattice coordinates stay well within `i32` out to here.
const FARTHEST_SAMPLE: f64 = 1.0e8;

/// What the CPU keeps of a terrain.
#[derive(Debug)]
pub(super) struct Layout {
    pub size: IVec2,
    pub spacing_m: Vec2,
    pub repeats: bool,
    pub snow_line_m: f32,
    pub tree_line_m: f32,
    /// The level of the patches that trees are drawn in, and how many trees one holds each way.
    pub tree_level: u32,
    pub trees_per_patch: IVec2,
    pub range_m: [f32; 2],
    origin: DVec2,
    heights_m: Bounds,
    forest: Bounds,
}

impl Layout {
    pub fn new(terrain: &Terrain, cover: &Cover) -> Self {
        let grid = &terrain.heights_m;
        let heights_m = Bounds::new(grid);
        let patch_m = terrain.spacing_m * PATCH_QUADS as f32;
        let tree_level =
            ((16.0 * TREE_SPACING_M / patch_m.min_element()).log2().ceil() as u32).min(heights_m.top_level());
        let trees = (patch_m * (1 << tree_level) as f32 / TREE_SPACING_M).round();
        Self {
            size: IVec2::new(grid.columns as i32, grid.rows as i32),
            spacing_m: terrain.spacing_m,
            repeats: grid.repeats,
            snow_line_m: terrain.snow_line_m,
            tree_line_m: terrain.tree_line_m,
            tree_level,
            // Samples hundreds of metres apart say too little to stand single trees on.
            trees_per_patch: if trees.max_element() <= 256.0 { trees.as_ivec2() } else { IVec2::ZERO },
            range_m: grid.range(),
            origin: terrain.origin,
            forest: Bounds::new(&grid.with(|x, z| cover.growth[grid.index(x, z)].x)),
            heights_m,
        }
    }
}

/// One instance: the sample at its north-west corner, and its level.
pub(super) type Patch = [i32; 3];

/// A terrain as one camera sees it.
pub(super) struct Selection<'a> {
    pub layout: &'a Layout,
    /// The camera's sample position, split so that vertices lose no precision.
    pub camera_sample: IVec2,
    pub camera_fraction: Vec2,
    /// The ground sinks by this times the squared distance from the origin.
    pub sag_per_m: f32,
    /// Remoteness is the length of (level offset times this, `least_remoteness`).
    pub remoteness_per_m: f32,
    pub least_remoteness: f32,
    pub tree_reach_m: f32,
    camera_m: Vec3,
    reach_m: f32,
}

impl<'a> Selection<'a> {
    pub fn new(layout: &'a Layout, frame: &Frame, viewpoint: &Viewpoint) -> Self {
        let environment = frame.environment;
        let camera_m = viewpoint.position_m.as_vec3();
        let position = layout.origin + viewpoint.position_m.xz() / layout.spacing_m.as_dvec2();
        let in_range = position.abs().max_element() < FARTHEST_SAMPLE;
        let position = if in_range { position } else { DVec2::ZERO };

        let sag_per_m = super::sag_per_m(layout.repeats, environment);
        let peak_m = layout.range_m[1];
        let altitude_m = camera_m.y + sag_per_m * camera_m.xz().length_squared();
        let above_peaks_m = (altitude_m - peak_m).max(0.0);

        let cell_m = layout.spacing_m.max_element();
        let (remoteness_per_m, least_remoteness, tree_reach_m) = if viewpoint.is_orthographic() {
            let trees_show = TALLEST_TREE_M > TREE_PIXELS * viewpoint.pixel_m;
            (0.0, QUAD_PIXELS * viewpoint.pixel_m / cell_m, if trees_show { TREE_REACH_M } else { 0.0 })
        } else {
            let reach_m =
                cell_m * (QUAD_PIXELS * viewpoint.pixel_radians).recip().clamp(REACH_SAMPLES[0], REACH_SAMPLES[1]);
            let tree_reach_m = (TALLEST_TREE_M / (TREE_PIXELS * viewpoint.pixel_radians)).min(TREE_REACH_M);
            (reach_m.recip(), above_peaks_m / reach_m, (tree_reach_m.powi(2) - above_peaks_m.powi(2)).max(0.0).sqrt())
        };

        // Repeating land ends where its peaks sink behind the horizon.
        let horizon_m = (altitude_m.max(0.0).sqrt() + peak_m.max(1.0).sqrt()) / sag_per_m.sqrt();
        let land_m = if layout.repeats { horizon_m.min(16.0 * cell_m * layout.size.x as f32) } else { f32::INFINITY };
        let fog_m = Self::fog_reach_m(layout, frame).filter(|_| !viewpoint.is_orthographic()).unwrap_or(f32::INFINITY);
        Self {
            layout,
            camera_sample: position.floor().as_ivec2(),
            camera_fraction: (position - position.floor()).as_vec2(),
            sag_per_m,
            remoteness_per_m,
            least_remoteness,
            tree_reach_m,
            camera_m,
            reach_m: if in_range { land_m.min(fog_m) } else { 0.0 },
        }
    }

    /// The distance beyond which fog hides all of the land. Outputs without fog show it regardless.
    fn fog_reach_m(layout: &Layout, frame: &Frame) -> Option<f32> {
        let (environment, camera) = (frame.environment, frame.camera);
        // A height map is flat, so the planet falls away under its corners.
        let corner_m = layout.origin * layout.spacing_m.as_dvec2();
        let lift_m = 0.5 * corner_m.length_squared() / f64::from(environment.sky.planet_radius);
        let highest_m = f64::from(layout.range_m[1] + TALLEST_TREE_M) + lift_m;
        // Fog that starts at some depth starts farther away toward the picture's corners.
        let shows_fog = frame.output.is_light() || frame.output == Output::Transmittance;
        let applies = shows_fog && frame.settings.culling.fog && frame.is_all_in_fog();
        let units = environment.cull_distance(camera.position, highest_m).filter(|_| applies)?;
        Some((units * environment.space.metres_per_unit) as f32)
    }

    pub fn ground(&self, face: &Face) -> Vec<Patch> {
        self.walk(face, self.reach_m, |level, _, distance_m| {
            let remoteness = (distance_m * self.remoteness_per_m).hypot(self.least_remoteness);
            if level > 0 && remoteness < (1 << (level - 1)) as f32 { Choice::Split } else { Choice::Draw }
        })
    }

    pub fn forest(&self, face: &Face) -> Vec<Patch> {
        self.walk(face, self.reach_m.min(self.tree_reach_m), |level, square, _| {
            match self.layout.forest.range(level, square) {
                Some([_, densest]) if densest > 0.02 && level > self.layout.tree_level => Choice::Split,
                Some([_, densest]) if densest > 0.02 => Choice::Draw,
                _ => Choice::Skip,
            }
        })
    }

    /// Visits the squares that `face` may see within `reach_m`. The result is nearest first, to save fragments.
    fn walk(&self, face: &Face, reach_m: f32, choose: impl Fn(u32, IVec2, f32) -> Choice) -> Vec<Patch> {
        let mut pending = self.roots(reach_m);
        let mut chosen = Vec::new();
        while let Some((level, square)) = pending.pop() {
            let Some([low, high]) = self.offsets(level, square) else { continue };
            let distance_m = Vec2::ZERO.clamp(low.xz(), high.xz()).length();
            if distance_m >= reach_m || !face.may_see(low, high) {
                continue;
            }
            match choose(level, square, distance_m) {
                Choice::Split => pending.extend(bounds::children(square).map(|child| (level - 1, child))),
                Choice::Draw => {
                    chosen.push((distance_m, (square * (PATCH_QUADS << level)).extend(level as i32).into()))
                }
                Choice::Skip => {}
            }
        }
        chosen.sort_by(|a: &(f32, Patch), b| a.0.total_cmp(&b.0));
        chosen.into_iter().map(|(_, patch)| patch).collect()
    }

    fn roots(&self, reach_m: f32) -> Vec<(u32, IVec2)> {
        let level = self.layout.heights_m.top_level();
        if !self.layout.repeats {
            return vec![(level, IVec2::ZERO)];
        }
        let centre = self.camera_sample.div_euclid(self.layout.size);
        let tiles = (reach_m / (self.layout.spacing_m.x * self.layout.size.x as f32)).ceil() as i32;
        (-tiles..=tiles).flat_map(|z| (-tiles..=tiles).map(move |x| (level, centre + IVec2::new(x, z)))).collect()
    }

    /// The corners of a box around a square and its trees, relative to the camera.
    fn offsets(&self, level: u32, square: IVec2) -> Option<[Vec3; 2]> {
        let [lowest_m, highest_m] = self.layout.heights_m.range(level, square)?;
        let [near, far] = [square, square + 1].map(|corner| {
            ((corner * (PATCH_QUADS << level) - self.camera_sample).as_vec2() - self.camera_fraction)
                * self.layout.spacing_m
        });
        let [from, to] = [near, far].map(|offset| offset + self.camera_m.xz());
        let least_sag_m = self.sag_per_m * Vec2::ZERO.clamp(from, to).length_squared();
        let most_sag_m = self.sag_per_m * from.abs().max(to.abs()).length_squared();
        Some([
            Vec3::new(near.x, lowest_m - most_sag_m - self.camera_m.y - 1.0, near.y),
            Vec3::new(far.x, highest_m + TALLEST_TREE_M - least_sag_m - self.camera_m.y, far.y),
        ])
    }
}

enum Choice {
    Split,
    Draw,
    Skip,
}
