//! What every prop and every scatter must hold to.

use airlight_io::model::{Mesh, Model};
use airlight_io::{AreaShape, PropKind, ScatterSettings};
use glam::{DVec2, Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::placing::Route;
use super::{Batch, Ground, Placement, scatter};

const LANE: [[f64; 2]; 3] = [[-20.0, -150.0], [15.0, 0.0], [0.0, 150.0]];

fn settings(kind: PropKind, count: u32, change: impl FnOnce(&mut ScatterSettings)) -> ScatterSettings {
    let mut settings = ScatterSettings::default();
    (settings.kind, settings.count) = (kind, count);
    change(&mut settings);
    settings
}

fn at_height(y_m: f64) -> Option<Ground> {
    Some(Ground { height_m: y_m as f32, y_m, water_m: None })
}

fn on_a_plain(scatters: &[ScatterSettings]) -> Vec<Batch> {
    scatter(scatters, &|_, _| at_height(0.0))
}

fn all(batches: &[Batch]) -> Vec<Placement> {
    batches.iter().flat_map(|batch| batch.placements.iter().copied()).collect()
}

/// East and south.
fn plan(placement: &Placement) -> DVec2 {
    DVec2::new(placement.position[0], placement.position[2])
}

fn levels(model: &Model) -> Vec<&Mesh> {
    let first = model.nodes[0].mesh.map(|mesh| &model.meshes[mesh]);
    std::iter::successors(first, |mesh| Some(&model.meshes[mesh.coarser?.mesh])).collect()
}

fn assert_sound(model: &Model, kind: PropKind) {
    for primitive in model.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        let (count, material) = (primitive.positions.len(), &model.materials[primitive.material]);
        assert_eq!([primitive.normals.len(), primitive.uvs[0].len(), primitive.colors.len()], [count; 3]);
        assert_eq!(primitive.tangents.len(), if material.normal_texture.is_some() { count } else { 0 });
        assert!(primitive.positions.iter().all(|&position| Vec3::from(position).is_finite()), "{kind:?}");
        assert!(primitive.normals.iter().all(|&normal| Vec3::from(normal).is_normalized()), "{kind:?}");
        assert!(primitive.colors.as_flattened().iter().all(|share| (0.0..=1.0).contains(share)), "{kind:?}");
        // A face that is wound against its normals would vanish from the side that is lit.
        let (mut with, mut against) = (0.0, 0.0);
        for corners in primitive.indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|at| Vec3::from(primitive.positions[at as usize]));
            let normal: Vec3 = corners.iter().map(|&at| Vec3::from(primitive.normals[at as usize])).sum();
            let front = (b - a).cross(c - a);
            *if front.dot(normal) > 0.0 { &mut with } else { &mut against } += front.length();
        }
        assert!(material.double_sided || against <= 0.01 * with, "{kind:?}: {} is inside out", material.name);
    }
}

proptest! {
    #![proptest_config(Config { cases: 3, rng_seed: RngSeed::Fixed(7), max_shrink_iters: 0, failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_kind_is_a_sound_model_of_its_real_size_with_ever_cheaper_levels(seed: u32) {
        use PropKind::*;
        let heights_m = [(Conifer, 14.0..27.0), (Broadleaf, 8.0..18.0), (Bush, 0.8..3.0), (Grass, 0.2..0.8)];
        let more = [(Rock, 0.4..1.3), (Building, 4.0..15.0), (Lamp, 4.0..4.5), (Ruin, 5.0..17.0)];
        let woods = [(Pine, 21.0..31.0), (Beech, 13.0..26.0), (BareTree, 6.0..16.0), (Fern, 0.3..1.1)];
        let town = [(Grave, 0.6..3.1), (Figure, 1.7..2.1), (Car, 1.8..2.2), (Streetlight, 6.0..6.5)];
        let rows = [(Railing, 1.5..2.2), (Terrace, 7.0..18.0)];
        let afloat = [(Boat, 0.7..1.0), (Buoy, 2.3..2.6), (Driftwood, 0.1..0.6)];
        let sea = [(Kelp, 2.0..4.0), (SeaGrass, 0.3..0.7), (Coral, 0.3..1.0), (Fish, 2.2..2.7)];
        for (kind, range_m) in heights_m.into_iter().chain(more).chain(woods).chain(town).chain(rows).chain(afloat).chain(sea) {
            let along = if kind.needs_route() { LANE.to_vec() } else { Vec::new() };
            for Batch { model, .. } in on_a_plain(&[settings(kind, 4, |scatter| (scatter.seed, scatter.along) = (seed, along))]) {
                assert_sound(&model, kind);
                let bounds = model.pose(&[]).bounds(&model).unwrap();
                prop_assert!(range_m.contains(&bounds.max[1]) && (bounds.min[1] <= 0.0 || kind == Fish), "{kind:?}: {bounds:?}");
                let triangles = |mesh: &&Mesh| mesh.primitives.iter().map(|primitive| primitive.indices.len() / 3).sum();
                let counts: Vec<usize> = levels(&model).iter().map(triangles).collect();
                let is_falling = counts.windows(2).all(|pair| 2 * pair[1] <= pair[0]);
                prop_assert!(counts.len() > 1 && is_falling && counts[0] < 40_000, "{kind:?}: {counts:?}");
            }
        }
    }

    #[test]
    fn props_keep_to_their_area_and_to_ground_that_suits(seed: u32, is_square: bool, clumping in 0f64..1.0) {
        // A valley that steepens eastward, and ends in the north.
        let height_m = |east_m: f64| east_m * east_m / 600.0;
        let ground = |east_m, south_m: f64| at_height(height_m(east_m)).filter(|_| south_m > -130.0);
        let rocks = settings(PropKind::Rock, 300, |scatter| {
            (scatter.seed, scatter.center, scatter.size, scatter.clearing) = (seed, [100.0, 50.0], [300.0, 200.0], 20.0);
            (scatter.slope, scatter.height, scatter.clumping) = (Some([0.0, 30.0]), Some([2.0, 1e3]), clumping);
            scatter.shape = if is_square { AreaShape::Rectangle } else { AreaShape::Ellipse };
        });
        let placements = all(&scatter(&[rocks], &ground));
        prop_assert_eq!(placements.len(), 300);
        for placement in placements {
            let ([east_m, y_m, south_m], away) = (placement.position, plan(&placement) - DVec2::new(100.0, -50.0));
            let share = away / DVec2::new(150.0, 100.0);
            let reach = if is_square { share.abs().max_element() } else { share.length() };
            prop_assert!(reach <= 1.0 && away.length() >= 20.0);
            prop_assert!(y_m == height_m(east_m) && y_m >= 1.999 && south_m > -130.0);
            prop_assert!((east_m / 300.0).atan().to_degrees() <= 30.001);
        }
    }

    #[test]
    fn houses_face_their_lane_and_nothing_stands_in_either(seed: u32) {
        let along = |kind, count, offset| {
            settings(kind, count, |scatter| (scatter.seed, scatter.along, scatter.offset) = (seed, LANE.to_vec(), offset))
        };
        // The road comes last, and is kept clear all the same.
        let batches = on_a_plain(&[along(PropKind::Bush, 400, [0.0, 30.0]), along(PropKind::Building, 14, [3.0, 6.0]), along(PropKind::Road, 1, [2.5; 2])]);
        assert_sound(&batches[0].model, PropKind::Road);
        let (houses, bushes): (Vec<_>, Vec<_>) = batches[1..].iter().cloned().partition(|batch| batch.is_solid);
        let (houses, bushes, lane) = (all(&houses), all(&bushes), Route::through(&LANE).unwrap());
        prop_assert_eq!((houses.len(), bushes.len()), (14, 400));
        let to_lane = |placement: &Placement| {
            let points = (0..4 * lane.length_m() as u32).map(|step| lane.at(0.25 * f64::from(step)).0 - plan(placement));
            points.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap()
        };
        prop_assert!(bushes.iter().all(|bush| to_lane(bush).length() > 2.3));
        for (index, house) in houses.iter().enumerate() {
            let front = (Quat::from_array(house.rotation) * Vec3::Z).as_dvec3();
            prop_assert!(to_lane(house).normalize().dot(DVec2::new(front.x, front.z)) > 0.95);
            prop_assert!(houses[..index].iter().all(|other| plan(other).distance(plan(house)) > 10.0));
            prop_assert!(bushes.iter().all(|bush| plan(bush).distance(plan(house)) > 2.0));
        }
    }
}

#[test]
fn a_seed_always_gives_the_same_wood_and_another_seed_another() {
    let wood = |seed| on_a_plain(&[settings(PropKind::Conifer, 50, |scatter| scatter.seed = seed)]);
    let (first, other) = (wood(1), wood(2));
    assert!(first == wood(1));
    assert!(first[0].model != other[0].model && first[0].placements != other[0].placements);
}

#[test]
fn a_full_or_unfit_area_gives_fewer_props_and_a_wide_one_all() {
    let count = |count, size_m| {
        all(&on_a_plain(&[settings(PropKind::Rock, count, |scatter| scatter.size = [size_m; 2])])).len()
    };
    assert!((5..400).contains(&count(5000, 10.0)));
    assert_eq!([count(0, 100.0), count(100_000, 3000.0)], [0, 100_000]);
    assert!(scatter(&[settings(PropKind::Lamp, 10, |_| {})], &|_, _| None).is_empty());
}

#[test]
fn lamps_line_a_route_evenly_and_can_be_switched_off() {
    let lamps = |lights| {
        let line = vec![[0.0, 0.0], [0.0, 100.0]];
        on_a_plain(&[settings(PropKind::Lamp, 5, |scatter| (scatter.along, scatter.lights) = (line, lights))]).remove(0)
    };
    let (lit, dark) = (lamps(2.0), lamps(0.0));
    let short = on_a_plain(&[settings(PropKind::Lamp, 1, |scatter| scatter.light_range = Some(9.0))]).remove(0);
    let lights = short.model.nodes.iter().filter_map(|node| node.light);
    assert_eq!(lights.map(|light| light.range_m).collect::<Vec<_>>(), [Some(9.0)]);
    let places: Vec<_> =
        lit.placements.iter().map(|lamp| (lamp.position[0].signum(), lamp.position[2].round())).collect();
    assert_eq!(places, [(-1.0, -10.0), (1.0, -30.0), (-1.0, -50.0), (1.0, -70.0), (-1.0, -90.0)]);
    let candela = |batch: &Batch| batch.model.nodes.iter().filter_map(|node| Some(node.light?.intensity)).sum::<f32>();
    assert_eq!([candela(&lit), candela(&dark)], [500.0, 0.0]);
    assert!(dark.model.materials.iter().all(|material| material.emissive == [0.0; 3]));
}

#[test]
fn a_terrace_lines_both_sides_of_its_street_without_gaps() {
    let line = vec![[0.0, 0.0], [0.0, 100.0]];
    let along = |kind, offset| settings(kind, 100, |scatter| (scatter.along, scatter.offset) = (line.clone(), offset));
    let batches = on_a_plain(&[along(PropKind::Street, [3.0; 2]), along(PropKind::Terrace, [5.0; 2])]);
    assert_sound(&batches[0].model, PropKind::Street);
    for side in [-1.0, 1.0] {
        let mut spans_m = Vec::new();
        for Batch { model, placements, .. } in &batches[1..] {
            let bounds = model.pose(&[]).bounds(model).unwrap();
            for house in placements.iter().filter(|house| house.position[0] * side > 0.0) {
                let front = Quat::from_array(house.rotation) * Vec3::Z * bounds.max[2];
                assert!((house.position[0] + f64::from(front.x) - 5.0 * side).abs() < 0.01);
                let north_m =
                    |x_m: f32| -f64::from((Quat::from_array(house.rotation) * Vec3::X * x_m).z) - house.position[2];
                let [left_m, right_m] = [bounds.min[0], bounds.max[0]].map(north_m);
                spans_m.push([left_m.min(right_m), left_m.max(right_m)]);
            }
        }
        spans_m.sort_by(|a, b| a[0].total_cmp(&b[0]));
        assert!(spans_m[0][0].abs() < 0.1 && spans_m[spans_m.len() - 1][1] > 85.0, "{spans_m:?}");
        assert!(spans_m.windows(2).all(|pair| (pair[1][0] - pair[0][1]).abs() < 0.1), "{spans_m:?}");
    }
}

#[test]
fn props_face_the_azimuth_that_is_asked_for() {
    for grave in all(&on_a_plain(&[settings(PropKind::Grave, 20, |scatter| scatter.facing = Some(90.0))])) {
        assert!((Quat::from_array(grave.rotation) * Vec3::Z).dot(Vec3::X) > 0.98);
    }
}

#[test]
fn plants_keep_to_their_side_of_the_shore_and_hold_still_as_the_tide_rises() {
    let strewn = |kind, tide_m: f32| {
        let ground = |east_m: f64, _| {
            at_height(0.1 * east_m).map(|ground| Ground { water_m: Some(tide_m - ground.height_m), ..ground })
        };
        all(&scatter(&[settings(kind, 60, |_| {})], &ground))
    };
    let [low, high, weed] = [(PropKind::Fern, 0.0), (PropKind::Fern, 5.0), (PropKind::SeaGrass, 0.0)]
        .map(|(kind, tide_m)| strewn(kind, tide_m));
    assert!(low.iter().all(|fern| fern.position[1] > 0.0) && weed.iter().all(|tuft| tuft.position[1] < 0.0));
    assert!(!weed.is_empty() && (1..low.len()).contains(&high.len()) && high.iter().all(|fern| low.contains(fern)));
}
