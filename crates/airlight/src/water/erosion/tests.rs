use crate::{Bed, HeightMap, Swell, Water};
use proptest::prelude::*;

/// A swell of 1 m on a bed 200 m by 40 m, whose height is given for metres east and north of its middle.
fn shore(size: [usize; 2], height_m: impl Fn(f64, f64) -> f64) -> Water {
    let share = |at: usize, axis: usize| at as f64 / (size[axis] - 1) as f64 - 0.5;
    let at_cell = |cell| height_m(200.0 * share(cell % size[0], 0), -40.0 * share(cell / size[0], 1)) as f32;
    let map = HeightMap::new(size, &(0..size[0] * size[1]).map(at_cell).collect::<Vec<_>>()).unwrap();
    let bed = Some(Bed::new(map, [0.0; 2], [200.0, 40.0]));
    Water { wind_speed: 0.0, swell: Some(Swell::new(1.0, 9.0, 270.0)), bed, ..Water::default() }
}

fn map(water: &Water) -> &HeightMap {
    water.bed.as_ref().unwrap().heights.as_ref().unwrap()
}

fn middle_row(map: &HeightMap) -> &[f32] {
    map.heights().chunks(map.size()[0]).nth(map.size()[1] / 2).unwrap()
}

/// The sand that was gained, and that which moved, in metres summed over the samples.
fn balance(before: &HeightMap, after: &HeightMap) -> (f64, f64) {
    let changes = || after.heights().iter().zip(before.heights()).map(|(after, before)| f64::from(after - before));
    (changes().sum(), changes().map(f64::abs).sum())
}

#[test]
fn a_castle_in_the_swash_is_worn_away_and_one_above_it_stands() {
    for size in [[201, 41], [1601, 41]] {
        let castle = |east: f64, north: f64| if east.abs().max(north.abs()) < 1.5 { 0.5 } else { 0.0 };
        let beach = shore(size, |east, _| 0.04 * east);
        let built = shore(size, |east, north| 0.04 * east + castle(east - 2.0, north) + castle(east - 60.0, north));
        let standing_m = |hours, east_m: usize| {
            let [with, without] = [&built, &beach].map(|water| water.eroded_bed(hours).unwrap());
            let at = (100 + east_m) * (size[0] - 1) / 200;
            middle_row(&with)[at] - middle_row(&without)[at]
        };
        let heights_m = [0.001, 0.1, 6.0].map(|hours| standing_m(hours, 2));
        assert!(heights_m[0] > 0.45 && (0.1..0.45).contains(&heights_m[1]) && heights_m[2] < 0.05, "{heights_m:?}");
        assert!((standing_m(6.0, 60) - 0.5).abs() < 1e-6);
    }
}

#[test]
fn a_steep_beach_retreats_toward_deans_profile() {
    let water = shore([201, 5], |east, _| (0.15 * east).clamp(-4.0, 2.0));
    let eroded = water.eroded_bed(300.0).unwrap();
    let row = middle_row(&eroded);
    let east_of = |height_m: f32| row.iter().rposition(|here_m| *here_m < height_m).unwrap() as f32 - 100.0;
    assert!(east_of(0.0) > 3.0, "the shore is at {}", east_of(0.0));
    // Depth = 0.12 distance^(2/3) reaches 0.6 m after 11 m. At first that took 4 m.
    let width_m = east_of(0.0) - east_of(-0.6);
    assert!((8.0..15.0).contains(&width_m), "{width_m}");
    assert!(row.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.7), "nothing is much steeper than sand can lie");
}

#[test]
fn a_bar_builds_where_the_waves_break() {
    let eroded = shore([201, 5], |east, _| 0.025 * (east - 50.0)).eroded_bed(100.0).unwrap();
    let row = middle_row(&eroded);
    let crest = (1..200).find(|&at| row[at] > row[at + 1]).expect("a crest");
    let trough_m = row[crest..].iter().copied().fold(f32::MAX, f32::min);
    // Waves of 1 m break in 1.28 m, which was at sample 99.
    assert!((90..115).contains(&crest) && row[crest] - trough_m > 0.03, "{crest}, {}", row[crest] - trough_m);
}

#[test]
fn a_coast_wears_alike_whichever_way_it_faces() {
    let profile = |inland_m: f64| (0.2 * inland_m).clamp(-3.0, 1.5);
    let [square, oblique] = [0.0_f64, 0.6].map(|turn| {
        let mut water = shore([101, 101], |east, north| profile(0.5 * east * turn.cos() + 2.5 * north * turn.sin()));
        water.bed.as_mut().unwrap().size = [100.0; 2];
        middle_row(&water.eroded_bed(10.0).unwrap())[50]
    });
    assert!(square < -0.1 && (oblique / square - 1.0).abs() < 0.2, "{square}, {oblique}");
}

#[test]
fn an_island_wears_most_on_its_weather_side() {
    let mut water = shore([81, 81], |east, north| (3.0 - 0.2 * east.hypot(5.0 * north)).max(-8.0));
    water.bed.as_mut().unwrap().size = [200.0; 2];
    let eroded = water.eroded_bed(1.0).unwrap();
    let changes =
        || middle_row(&eroded).iter().zip(middle_row(map(&water))).map(|(after, before)| (after - before).abs());
    let [west_m, east_m]: [f32; 2] = [changes().take(40).sum(), changes().skip(41).sum()];
    assert!(west_m > 1.2 * east_m && east_m > 0.0, "{west_m}, {east_m}");
}

#[test]
fn nothing_moves_without_waves_or_time_or_out_of_their_reach() {
    let rough = |east: f64, north: f64| 2.0 * (east.sin() + north.cos());
    let water = shore([101, 21], rough);
    let calm = Water { swell: None, ..water.clone() };
    let elsewhere = Water { outline: vec![[500.0, 0.0], [600.0, 0.0], [600.0, 90.0]], ..water.clone() };
    let [deep, dry] = [7.0, -5.0].map(|level| Water { level, ..water.clone() });
    for still in [calm, elsewhere, deep, dry] {
        assert!(still.eroded_bed(100.0).unwrap().heights() == map(&water).heights(), "{still:?}");
    }
    for hours in [0.0, -1.0, f64::NAN] {
        assert_eq!(water.eroded_bed(hours).as_ref(), Some(map(&water)));
    }
    let windy = Water { swell: None, wind_speed: 8.0, ..water.clone() };
    assert!(balance(map(&water), &windy.eroded_bed(1.0).unwrap()).1 > 1.0);
}

#[test]
fn a_water_with_no_heights_or_bad_settings_has_no_eroded_bed() {
    assert_eq!(Water::default().eroded_bed(1.0), None);
    assert_eq!(Water { bed: Some(Bed::default()), ..Water::default() }.eroded_bed(1.0), None);
    assert_eq!(Water { level: f64::NAN, ..shore([2, 2], |_, _| 0.0) }.eroded_bed(1.0), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(6), ..ProptestConfig::default() })]

    #[test]
    fn any_bed_keeps_its_sand_and_stays_within_bounds(
        size in (prop_oneof![2..40_usize, 513..700_usize], 2..12_usize),
        extent_m in [0.0..5.0, 0.0..5.0].prop_map(|powers: [f64; 2]| powers.map(|power| 10_f64.powf(power))),
        (relief_m, ripple) in (0.0..20_f64, 0.0..3_f64),
        (height_m, wind_speed) in (0.0..15_f32, 0.0..40_f32),
        hours in prop_oneof![0.0..2.0, 0.0..2000.0, Just(f64::INFINITY)],
    ) {
        let mut water = shore(size.into(), |east, north| relief_m * (ripple * east + 0.3 * north).sin());
        water.bed.as_mut().unwrap().size = extent_m;
        (water.swell, water.wind_speed) = (Some(Swell::new(height_m, 9.0, 0.0)), wind_speed);
        let eroded = water.eroded_bed(hours).unwrap();
        prop_assert_eq!(eroded.size(), map(&water).size());
        prop_assert!(eroded.heights() == water.eroded_bed(hours).unwrap().heights());
        let (gained_m, moved_m) = balance(map(&water), &eroded);
        prop_assert!(gained_m.abs() <= 1e-4 * moved_m + 1e-4, "{gained_m} of {moved_m}");
        let furthest_m = eroded.heights().iter().fold(0.0, |furthest_m, height_m| height_m.abs().max(furthest_m));
        prop_assert!(f64::from(furthest_m) <= 2.0 * relief_m + 0.8 * f64::from(height_m + 0.5 * wind_speed), "{furthest_m}");
    }
}
