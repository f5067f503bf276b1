//! Water in a blend. `blends` checks that any blend is valid; this, that nothing in the water jumps.

use crate::{
    blends::{spread, with},
    seeded,
};
use airlight::{Bed, Environment, HeightMap, RiverPoint, Splash, Swell, UpAxis, Wake, Water, WaterKind};
use glam::DVec2;
use proptest::{collection::vec, option, prelude::*, sample::select};

fn name() -> impl Strategy<Value = String> {
    select(&["", "a", "b"][..]).prop_map(String::from)
}

fn place<const N: usize>(reach: f32) -> impl Strategy<Value = [f64; N]> {
    prop::array::uniform((spread(0.0, reach), select(&[-1.0, 1.0f32][..])).prop_map(|(far, side)| (far * side).into()))
}

prop_compose! {
    fn water()(
        (name, seed, form) in (name(), 0..2u32, 0..3),
        kind in select(&[WaterKind::ClearOcean, WaterKind::MuddyRiver][..]),
        ([level], depth) in (place(1e5), spread(0.01, 1e4)),
        (absorption, wind_speed, fetch) in (option::of(spread(0.0, 100.0)), 0.0..=40f32, option::of(spread(1.0, 1e7))),
        swell in option::of((0.0..=15f32, select(&[2.0, 2.05, 25.0f32][..]), select(&[-1e6, 0.0, 359.5f32][..]))),
        outline in prop_oneof![vec(place(1e7), 3..6), vec(place(1e7), Water::MAX_POINTS)],
        course in vec((place(1e11), spread(0.1, 1e4), spread(0.05, 20.0)), 2..4),
    ) -> Water {
        let mut water = Water::new(kind, level);
        (water.name, water.seed, water.depth, water.wind_speed, water.fetch) = (name, seed, depth, wind_speed, fetch);
        water.absorption = absorption.map(|grey| [grey; 3]);
        water.swell = swell.filter(|_| form < 2).map(|(height, period, from)| Swell::new(height, period, from));
        match form {
            1 => water.outline = outline,
            2 => water.course = course.into_iter().map(|(at, width, speed)| RiverPoint::new(at, width, speed)).collect(),
            _ => {}
        }
        water
    }
}

prop_compose! {
    pub fn waters()(mut waters in vec(water(), 0..=Water::MAX), shore in 0..8usize, side in spread(1.0, 1e5)) -> Vec<Water> {
        if let Some(water) = waters.get_mut(shore).filter(|water| water.course.is_empty()) {
            water.bed = Some(Bed::new(HeightMap::new([2, 2], &[0.0; 4]).unwrap(), [0.0; 2], [side.into(); 2]));
        }
        waters
    }
}

prop_compose! {
    pub fn wake()(name in name(), position in place(1e11), length in spread(0.05, 500.0), trail in vec(place(1e11), 0..3), strength in 0.0..=4f32) -> Wake {
        with(|wake: &mut Wake| (wake.name, wake.position, wake.length, wake.trail, wake.strength) = (name, position, length, trail, strength))
    }
}

prop_compose! {
    pub fn splash()(name in name(), time in 0..2u8, radius in spread(0.005, 20.0), speed in spread(0.0, 100.0)) -> Splash {
        with(|splash: &mut Splash| (splash.name, splash.time, splash.radius, splash.speed) = (name, time.into(), radius, speed))
    }
}

fn of_waters(waters: Vec<Water>) -> Environment {
    with(|all: &mut Environment| all.waters = waters)
}

fn lake(name: &str, outline: &[[f64; 2]]) -> Water {
    with(|lake: &mut Water| (lake.name, lake.outline) = (name.into(), outline.into()))
}

fn area(water: &Water) -> f64 {
    let corners = || water.outline.iter().copied().map(DVec2::from).cycle();
    corners().zip(corners().skip(1)).take(water.outline.len()).map(|(a, b)| a.perp_dot(b) / 2.0).sum::<f64>().abs()
}

const SQUARE: [[f64; 2]; 4] = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_pair_of_waters_never_jumps(mut from in water(), mut to in water(), share in 0.0..1f32) {
        const STEP: f32 = 1e-5;
        for water in [&mut from, &mut to] {
            (water.name, water.course) = ("sea".into(), Vec::new());
            if water.outline.is_empty() {
                water.outline = SQUARE.into();
            }
        }
        // Waves are counted for each pattern apart.
        let amounts = |water: &Water| {
            let (water, swell) = (water.explicit(), water.swell.clone().unwrap_or(Swell::new(0.0, 2.0, 0.0)));
            let of_seed = |seed: u32| if water.seed == seed { [water.wind_speed, swell.height] } else { [0.0; 2] };
            let long_swell = if swell.period > 3.0 { swell.height } else { 0.0 };
            let plain = [water.level as f32, water.absorption.unwrap()[0], water.scattering.unwrap()[2], water.fetch.unwrap()];
            [&plain[..], &[water.depth, long_swell], &of_seed(0), &of_seed(1)].concat()
        };
        let scales = [1e5, 100.0, 5.5, 1e7, 1e4, 15.0, 40.0, 15.0, 40.0, 15.0];
        let reach = from.outline.iter().chain(&to.outline).flatten().fold(0.0, |most, far| far.abs().max(most));
        let (from, to) = (of_waters(vec![from]), of_waters(vec![to]));
        for share in [share, 0.0, 0.5 - STEP / 2.0, 1.0 - STEP] {
            let [before, after] = [share, share + STEP].map(|share| from.blend(&to, share).waters);
            prop_assert_eq!((before.len(), after.len()), (1, 1));
            for (at, ((before, after), scale)) in amounts(&before[0]).into_iter().zip(amounts(&after[0])).zip(scales).enumerate() {
                prop_assert!((after - before).abs() <= 2e-4 * scale, "amount {at} at {share}: {before} to {after}");
            }
            prop_assert!((area(&after[0]) - area(&before[0])).abs() <= 1e-2 * reach * reach, "at {share}");
        }
    }
}

#[test]
fn an_outline_keeps_its_shape_whatever_its_first_corner_winding_and_count() {
    let other_way = [[10.0, 10.0], [10.0, 5.0], [10.0, 0.0], [0.0, 0.0], [0.0, 10.0]];
    let turned = [SQUARE[2], SQUARE[1], SQUARE[0], SQUARE[3]];
    let from = of_waters(vec![lake("", &SQUARE)]);
    assert_eq!(from.blend(&of_waters(vec![lake("", &turned)]), 0.5).waters[0].outline, SQUARE);
    for (share, least) in [(1e-4, 99.9), (0.5, 80.0), (1.0 - 1e-4, 99.9)] {
        let area = area(&from.blend(&of_waters(vec![lake("", &other_way)]), share).waters[0]);
        assert!((least..=100.0).contains(&area), "{area} at {share}");
    }
}

#[test]
fn a_water_with_no_partner_drains_until_nothing_is_left() {
    let course = [[0.0, 0.0, 900.0], [5000.0, 0.0, 800.0]].map(|position| RiverPoint::new(position, 20.0, 1.0));
    let river = with(|river: &mut Water| river.course = course.into());
    let mut wet = of_waters(vec![Water::default(), lake("", &SQUARE), river]);
    (wet.space.up, wet.space.metres_per_unit) = (UpAxis::Z, 0.01);
    let dry = with(|all: &mut Environment| all.space = wet.space.clone());
    let falls_m =
        |waters: &[Water]| [-waters[0].level, -waters[1].level, 9.0 - waters[2].course[0].position[2] / 100.0];

    let [first, middle, last] = [1e-3, 0.5, 0.9999].map(|share| wet.blend(&dry, share).waters);
    assert!(falls_m(&first).iter().all(|fall_m| (0.0..0.01).contains(fall_m)), "{:?}", falls_m(&first));
    assert!(falls_m(&middle).iter().all(|fall_m| (1.0..30.0).contains(fall_m)), "{:?}", falls_m(&middle));
    assert_eq!((area(&middle[1]), middle[2].course[0].width), (100.0, 20.0));
    // A cave under the lake stays dry.
    assert!((middle[1].level - f64::from(middle[1].depth) + 50.0).abs() < 1e-4);
    assert!(last[0].level < -9e3 && area(&last[1]) < 1e-3 && last[2].course[0].width < 0.11);
    assert_eq!(dry.blend(&wet, 0.5).waters, middle);
}

#[test]
fn lakes_that_lie_apart_pair_only_by_name() {
    let far = SQUARE.map(|[east, north]| [east + 500.0, north]);
    for (name, count) in [("", 2), ("pond", 1)] {
        let [from, to] = [SQUARE, far].map(|outline| of_waters(vec![lake(name, &outline)]));
        assert_eq!(from.blend(&to, 0.5).waters.len(), count);
    }
}

#[test]
fn a_wake_moves_with_its_trail() {
    let [from, to] = [0.0, 2.0].map(|east| {
        let wake = with(|wake: &mut Wake| (wake.position, wake.trail) = ([east, 0.0, 0.0], vec![[east, 0.0, 4.0]]));
        with(|all: &mut Environment| all.wakes = vec![wake])
    });
    let [wake] = &from.blend(&to, 0.5).wakes[..] else { panic!("they did not pair") };
    assert_eq!((wake.position, &wake.trail[..]), ([1.0, 0.0, 0.0], &[[1.0, 0.0, 4.0]][..]));
}
