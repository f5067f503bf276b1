use crate::{painted, seeded};
use airlight_surface::{Map, Mosaic, MosaicSettings};
use glam::Vec2;
use proptest::prelude::*;
use std::collections::HashMap;

const SIDE: usize = 320;
const MIDDLE: Vec2 = Vec2::splat(160.0);

fn settings(stone: f32, grout: f32, wear: f32, tiling: bool, seed: u64) -> MosaicSettings {
    let mut settings = MosaicSettings::default();
    (settings.size, settings.stone, settings.grout) = ([SIDE; 2], stone, grout);
    (settings.wear, settings.tiling, settings.seed) = (wear, tiling, seed);
    settings
}

fn stones(mosaic: &Mosaic) -> HashMap<u32, Vec<Vec2>> {
    let mut stones: HashMap<_, Vec<_>> = HashMap::new();
    for (stone, place) in mosaic.stones.texels().iter().zip(painted(mosaic.stones.size(), |at| at).texels()) {
        stone.iter().for_each(|&stone| stones.entry(stone).or_default().push(*place));
    }
    stones
}

fn disc(radius: f32) -> Map<[f32; 3]> {
    painted([SIDE; 2], |at| if at.distance(MIDDLE) < radius { [0.5, 0.05, 0.03] } else { [0.05, 0.1, 0.4] })
}

/// From the middle of each stone, the gap to the next along the four axes, square to the joint. The median.
fn grout_width(mosaic: &Mosaic) -> f32 {
    let at = |place: Vec2| {
        mosaic.stones.texels()[(place.y as usize).min(SIDE - 1) * SIDE + (place.x as usize).min(SIDE - 1)]
    };
    let all = stones(mosaic);
    let middles: Vec<_> =
        all.iter().map(|(&stone, texels)| (stone, texels.iter().sum::<Vec2>() / texels.len() as f32)).collect();
    let mut gaps = Vec::new();
    for &(stone, from) in middles.iter().filter(|(stone, middle)| at(*middle) == Some(*stone)) {
        let nearest =
            middles.iter().filter(|other| other.0 != stone).min_by_key(|other| other.1.distance(from).to_bits());
        let to = nearest.unwrap().1;
        gaps.push(
            (0..200).filter(|&step| at(from.lerp(to, step as f32 / 200.0)).is_none()).count() as f32
                * from.distance(to)
                / 200.0,
        );
    }
    gaps.sort_by(f32::total_cmp);
    gaps[gaps.len() / 2]
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn stones_keep_apart_and_to_their_side_and_follow_the_border(
        radius in 70f32..110.0, stone in 16f32..24.0, grout in 2.5f32..4.5, wear in 0f32..0.5, tiling: bool, seed: u64,
    ) {
        let mosaic = Mosaic::lay(Some(&disc(radius)), &settings(stone, grout, wear, tiling, seed)).unwrap();
        let ids = mosaic.stones.texels();
        let touch = |step: usize| ids.iter().zip(&ids[step..]).any(|(a, b)| a.zip(*b).is_some_and(|(a, b)| a != b));
        prop_assert!(!touch(1) && !touch(SIDE));
        let mut misses_deg = Vec::new();
        for texels in stones(&mosaic).values() {
            let is_inside = |at: &Vec2| at.distance(MIDDLE) < radius;
            prop_assert!(texels.iter().all(|at| is_inside(at) == is_inside(&texels[0])));
            let color = mosaic.colors.texels()[texels[texels.len() / 2].y as usize * SIDE + texels[texels.len() / 2].x as usize];
            prop_assert_eq!(color[0] > color[2], is_inside(&texels[0]));
            if texels.iter().any(|at| (at.distance(MIDDLE) - radius).abs() < grout) {
                // The small boxes about a stone lie along it. The smallest alone would follow one side of a wedge.
                let outward = (texels.iter().sum::<Vec2>() / texels.len() as f32 - MIDDLE).normalize();
                let area = |degrees: f32| {
                    let back = Vec2::from_angle(-outward.to_angle() - degrees.to_radians());
                    let turned = || texels.iter().map(|at| back.rotate(*at));
                    (turned().fold(Vec2::MIN, Vec2::max) - turned().fold(Vec2::MAX, Vec2::min)).element_product()
                };
                let votes = (-45..45).map(|degrees| Vec2::from_angle(4.0 * (degrees as f32).to_radians()) / area(degrees as f32));
                misses_deg.push(votes.sum::<Vec2>().to_angle().to_degrees().abs() / 4.0);
            }
        }
        let astray = misses_deg.iter().filter(|&&miss| miss > 10.0).count();
        prop_assert!(misses_deg.len() > 30 && astray * 20 <= misses_deg.len(), "{misses_deg:?}");
        let found = grout_width(&mosaic);
        prop_assert!((found / grout - 1.0).abs() < 0.2, "{found}");
    }

    #[test]
    fn cobbles_have_their_grout_stand_proud_of_it_and_tile(stone in 20f32..50.0, share in 0.1f32..0.2, wear in 0f32..=1.0, seed: u64) {
        let mosaic = Mosaic::lay(None, &settings(stone, share * stone, wear, true, seed)).unwrap();
        let found = grout_width(&mosaic);
        prop_assert!((found / (share * stone) - 1.0).abs() < 0.2, "{found}");
        let heights = mosaic.heights.texels();
        let mean = |on_stone: bool| {
            let own: Vec<_> = heights.iter().zip(mosaic.stones.texels()).filter(|(_, stone)| stone.is_some() == on_stone).collect();
            own.iter().map(|own| own.0).sum::<f32>() / own.len() as f32
        };
        prop_assert!(mean(true) > mean(false) + 0.03 * stone);
        for [across, along] in [[1, SIDE], [SIDE, 1]] {
            let jump = |line: usize| (0..SIDE).map(|at| (heights[line * across + at * along] - heights[(line + 1) % SIDE * across + at * along]).abs()).sum::<f32>();
            prop_assert!(jump(SIDE - 1) <= (0..SIDE - 1).map(jump).fold(0.0, f32::max));
        }
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn any_pattern_and_valid_settings_give_finite_maps(
        size in prop::array::uniform2(6usize..60), shape in prop::array::uniform2(1usize..40), stone in 0f32..=1.0, grout in 0f32..=1.0, tiling: bool, seed: u64,
    ) {
        let stone = 6.0 + stone * (size[0].min(size[1]) - 6) as f32;
        let mut settings = settings(stone, grout * stone / 3.0, 1.0, tiling, seed);
        settings.size = size;
        let speckles = painted(shape, |at| [(7.3 * at.x * at.y).sin().abs(), at.x / 40.0, 0.2]);
        let mosaic = Mosaic::lay(Some(&speckles), &settings).unwrap();
        prop_assert!(mosaic.heights.texels().iter().chain(mosaic.colors.texels().as_flattened()).all(|value| value.is_finite()));
    }
}

#[test]
fn a_seed_always_gives_the_same_stones_and_another_does_not() {
    let lay = |seed| Mosaic::lay(Some(&disc(90.0)), &settings(32.0, 3.0, 0.4, false, seed)).unwrap();
    assert!(lay(1) == lay(1) && lay(1).stones != lay(2).stones);
}

#[test]
fn settings_out_of_range_are_named() {
    for (wrong, key) in [
        (settings(2.0, 0.5, 0.0, true, 0), "stone"),
        (settings(12.0, 5.0, 0.0, true, 0), "grout"),
        (settings(12.0, 1.0, f32::NAN, true, 0), "wear"),
    ] {
        assert!(Mosaic::lay(None, &wrong).unwrap_err().to_string().starts_with(key));
    }
}
