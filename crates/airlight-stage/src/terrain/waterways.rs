//! Lakes and rivers as the land sees them: where it is wet, and what they have cut from it.

use airlight::{Environment, Water};
use glam::{DVec2, Vec2, Vec3Swizzles};

use super::Terrain;
use super::bounds::PATCH_QUADS;
use super::grid::{lerp, smooth_max, smoothstep, tabulate};
use super::noise::Noise;
use crate::viewpoint::terrain_position;

/// Ground that is this far above all fresh water knows nothing of it.
pub(crate) const DRY_M: f32 = 8.0;
/// The share of a river's width that is wet. The rest reaches into its banks.
const WET_SHARE: f32 = 0.74;
/// The steepest that land falls toward a river, and away from one that runs above it.
const VALLEY_SLOPE: f32 = 0.5;
const LEVEE_SLOPE: f32 = 0.12;
/// The deepest that a lake's basin is dug.
const BASIN_M: f32 = 8.0;

/// The level of the highest ocean.
pub(crate) fn sea_level_m(environment: &Environment) -> Option<f32> {
    let is_ocean = |water: &&Water| water.outline.is_empty() && water.course.is_empty();
    environment.waters.iter().filter(is_ocean).map(|water| water.level as f32).reduce(f32::max)
}

/// In terrain space.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Waterways {
    lakes: Vec<Lake>,
    reaches: Vec<Reach>,
}

#[derive(Clone, Debug, PartialEq)]
struct Lake {
    corners_m: Vec<Vec2>,
    level_m: f32,
    depth_m: f32,
}

/// A straight piece of a river. Each pair is for its two ends.
#[derive(Clone, Debug, PartialEq)]
struct Reach {
    ends_m: [Vec2; 2],
    levels_m: [f32; 2],
    half_widths_m: [f32; 2],
    depth_m: f32,
}

impl Waterways {
    pub fn of(environment: &Environment) -> Self {
        let mut ways = Self::default();
        for water in &environment.waters {
            if !water.outline.is_empty() {
                let corners_m = water.outline.iter().map(|&[east, north]| DVec2::new(east, -north).as_vec2()).collect();
                ways.lakes.push(Lake {
                    corners_m,
                    level_m: water.level as f32,
                    depth_m: BASIN_M.min(0.8 * water.depth),
                });
            }
            ways.reaches.extend(water.river_line(&environment.space).windows(2).map(|pair| {
                let ends_m = [0, 1].map(|end| terrain_position(&environment.space, pair[end].position).as_vec3());
                let half_widths_m = [0, 1].map(|end| 0.5 * WET_SHARE * pair[end].width);
                // Wide rivers are deep, and fast ones shallow.
                let depth_m = (0.22 * (pair[0].width / pair[0].speed.max(1.0)).sqrt()).min(0.7 * water.depth);
                Reach { ends_m: ends_m.map(|end| end.xz()), levels_m: ends_m.map(|end| end.y), half_widths_m, depth_m }
            }));
        }
        ways
    }

    pub fn is_empty(&self) -> bool {
        self.lakes.is_empty() && self.reaches.is_empty()
    }

    /// Notes where `terrain` is wet, after cutting beds into it if it is procedural. It is drawn with `sag_per_m`.
    pub fn flood(&self, terrain: &mut Terrain, sag_per_m: f32) {
        let grid = &terrain.heights_m;
        let [columns, rows] = [grid.columns, grid.rows].map(|side| side.div_ceil(PATCH_QUADS as usize));
        let patch_m = PATCH_QUADS as f32 * terrain.spacing_m.length();
        let near = tabulate(columns, rows, |x, z| {
            let [x, z] = [x, z].map(|at| at * PATCH_QUADS + PATCH_QUADS / 2);
            self.reaches_near(terrain.place_m(x, z, self.middle_m()), patch_m)
        });
        let middle_m = self.middle_m();
        let both = tabulate(grid.columns, grid.rows, |x, z| {
            let place_m = terrain.place_m(x, z, middle_m);
            let sag_m = sag_per_m * place_m.length_squared();
            let reaches = &near[(z / PATCH_QUADS) as usize * columns + (x / PATCH_QUADS) as usize];
            let shores: Vec<_> = reaches.iter().map(|&at| self.reaches[at].shore(place_m)).collect();
            let mut ground_m = grid.at(x, z) - sag_m;
            if terrain.is_procedural {
                ground_m = self.lakes.iter().fold(ground_m, |ground_m, lake| lake.dug_m(place_m, ground_m));
                ground_m = carved_m(&shores, place_m, ground_m);
            }
            let lakes = self.lakes.iter().map(|lake| (lake.level_m, lake.beyond_m(place_m)));
            let all =
                lakes.chain(shores.iter().map(|shore| (shore.level_m, shore.beyond_m - 0.35 * shore.half_width_m)));
            let above = |(level_m, beyond_m): (f32, f32)| match ground_m - level_m {
                above_m if beyond_m > 0.0 => above_m.abs() + 0.15 * beyond_m,
                above_m => above_m,
            };
            (if terrain.is_procedural { ground_m + sag_m } else { grid.at(x, z) }, all.map(above).fold(DRY_M, f32::min))
        });
        terrain.freeboard_m = Some(grid.with(|x, z| both[grid.index(x, z)].1));
        terrain.heights_m.values = both.into_iter().map(|(height_m, _)| height_m).collect();
    }

    /// Land that repeats is shaped for the repeat that lies about this place.
    fn middle_m(&self) -> Vec2 {
        let ends = self.reaches.iter().map(|reach| reach.ends_m[0]);
        let places = ends.chain(self.lakes.iter().flat_map(|lake| lake.corners_m.iter().copied()));
        let (low, high) = places.fold((Vec2::MAX, Vec2::MIN), |(low, high), place| (low.min(place), high.max(place)));
        low.midpoint(high)
    }

    /// Those that may be the nearest to some point of a patch.
    fn reaches_near(&self, place_m: Vec2, patch_m: f32) -> Vec<usize> {
        let beyond_m: Vec<_> = self.reaches.iter().map(|reach| reach.shore(place_m).beyond_m).collect();
        let nearest_m = beyond_m.iter().copied().fold(f32::MAX, f32::min);
        // From afar one piece is as good as its neighbours.
        let stride = 1 + (nearest_m / (4.0 * patch_m)).min(8.0) as usize;
        let is_near =
            |&at: &usize| beyond_m[at] == nearest_m || (at % stride == 0 && beyond_m[at] < nearest_m + patch_m);
        (0..beyond_m.len()).filter(is_near).collect()
    }
}

/// A reach as one place sees it.
struct Shore {
    /// How far the place lies beyond the waterline.
    beyond_m: f32,
    level_m: f32,
    half_width_m: f32,
    depth_m: f32,
}

impl Reach {
    fn shore(&self, place_m: Vec2) -> Shore {
        let (share, distance_m) = nearest_on(self.ends_m, place_m);
        let [level_m, half_width_m] = [self.levels_m, self.half_widths_m].map(|[from, to]| lerp(from, to, share));
        Shore { beyond_m: distance_m - half_width_m, level_m, half_width_m, depth_m: self.depth_m }
    }
}

/// `ground_m` with a channel, banks that hold the water, and a valley that leads down to them.
fn carved_m(shores: &[Shore], place_m: Vec2, ground_m: f32) -> f32 {
    let Some(shore) = shores.iter().min_by(|a, b| a.beyond_m.total_cmp(&b.beyond_m)) else { return ground_m };
    let noise = |label, cells| Noise::new(label).fractal(place_m / 4096.0, cells, 3, 0.55);
    let is_close = shore.beyond_m < 8.0 * shore.half_width_m;
    let [wander, lumps] = if is_close { [noise(21, 256), noise(22, 1024)] } else { [0.0; 2] };
    let beyond_m = shore.beyond_m + 0.22 * shore.half_width_m * wander.clamp(-1.0, 1.0);
    if beyond_m < 0.0 {
        let across = 1.0 + beyond_m / shore.half_width_m;
        return shore.level_m - shore.depth_m * (1.0 - across * across).min(1.0) * (1.0 + 0.3 * lumps.clamp(-1.0, 1.0));
    }
    let bank_m = 1.6 * shore.depth_m * (1.0 - (-beyond_m / (0.6 * shore.half_width_m)).exp()) * (1.0 + 0.2 * lumps);
    let behind_m = (beyond_m - shore.half_width_m).max(0.0);
    let blend_m = (0.2 * behind_m).clamp(1e-3, 6.0);
    // The level is eased between the pieces, which differ on the inside of a bend.
    let weight = |other: &Shore| (1.0 + (other.beyond_m - shore.beyond_m) / (0.05 + 0.02 * behind_m)).powi(-4);
    let level_m =
        shores.iter().map(|other| weight(other) * other.level_m).sum::<f32>() / shores.iter().map(weight).sum::<f32>();
    let raised_m = smooth_max(ground_m, level_m + bank_m - LEVEE_SLOPE * behind_m, blend_m);
    -smooth_max(-raised_m, -(level_m + bank_m + VALLEY_SLOPE * behind_m), blend_m)
}

impl Lake {
    /// The distance to its outline, which is negative inside.
    fn beyond_m(&self, place_m: Vec2) -> f32 {
        let edges = || self.corners_m.iter().zip(self.corners_m.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]);
        let passes_east = |&[a, b]: &[Vec2; 2]| {
            (a.y > place_m.y) != (b.y > place_m.y) && lerp(a.x, b.x, (place_m.y - a.y) / (b.y - a.y)) > place_m.x
        };
        let distance_m = edges().map(|edge| nearest_on(edge, place_m).1).fold(f32::MAX, f32::min);
        if edges().filter(passes_east).count() % 2 == 1 { -distance_m } else { distance_m }
    }

    /// Low ground is deepened. Hills within the outline stay, and make the shore.
    fn dug_m(&self, place_m: Vec2, ground_m: f32) -> f32 {
        let lowness = 1.0 - smoothstep(0.0, 2.0 * self.depth_m, (ground_m - self.level_m).abs());
        let inward = || smoothstep(0.0, 12.0 * self.depth_m, -self.beyond_m(place_m));
        if lowness > 0.0 { ground_m - self.depth_m * lowness * inward() } else { ground_m }
    }
}

/// The share of the way along a line at which it is nearest to a place, and how near.
fn nearest_on([from, to]: [Vec2; 2], place: Vec2) -> (f32, f32) {
    let share = ((place - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0);
    (share, place.distance(from.lerp(to, share)))
}

#[cfg(test)]
mod tests {
    use airlight::RiverPoint;
    use airlight_io::HeightMap;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn flooded(water: Water, ground_m: f32, is_procedural: bool) -> Terrain {
        let map = HeightMap::new(129, 129, vec![ground_m; 129 * 129], Some([1.0; 2])).unwrap();
        let mut terrain = Terrain { is_procedural, ..Terrain::from_height_map(&map, &Default::default()).unwrap() };
        let mut environment = Environment::default();
        environment.waters.push(water);
        Waterways::of(&environment).flood(&mut terrain, 0.0);
        terrain
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_river_has_a_bed_under_it_and_banks_that_hold_it(ground_m in -10.0..20.0_f32, width_m in 10.0..30.0_f32, bend_m in -20.0..20.0_f64) {
            let mut river = Water::default();
            river.course = [[0.0, 2.0, -60.0], [bend_m, 1.0, 0.0], [0.0, 0.0, 60.0]].map(|at| RiverPoint::new(at, width_m, 1.0)).into();
            let terrain = flooded(river.clone(), ground_m, true);
            for line in river.river_line(&Default::default()).windows(3) {
                let [before, here, after] = [0, 1, 2].map(|at| glam::DVec3::from(line[at].position));
                let side = (after - before).xz().normalize().perp() * 0.5 * f64::from(width_m);
                let above_m = |place: DVec2| f64::from(terrain.drawn_height_m(place.x, place.y).unwrap()) - here.y;
                prop_assert!(above_m(here.xz()) < -0.3 && terrain.freeboard_m(here.x, here.z).unwrap() < -0.3);
                prop_assert!(above_m(here.xz() + side) > 0.0 && above_m(here.xz() - side) > 0.0);
            }
            prop_assert_eq!(flooded(river, ground_m, false).heights_m.range(), [ground_m; 2]);
        }
    }

    #[test]
    fn a_lake_gets_a_basin_within_its_outline() {
        let mut lake = Water::default();
        lake.outline = vec![[-50.0, 0.0], [50.0, 0.0], [50.0, 60.0], [-50.0, 60.0]];
        let terrain = flooded(lake, 0.2, true);
        assert!(terrain.height_m(0.0, -30.0).unwrap() < -1.0 && terrain.freeboard_m(0.0, -30.0).unwrap() < -1.0);
        assert!(terrain.height_m(0.0, 30.0) == Some(0.2) && terrain.freeboard_m(0.0, 30.0).unwrap() > 1.0);
    }
}
