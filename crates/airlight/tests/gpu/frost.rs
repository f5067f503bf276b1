//! Snow, frost and water on a host's materials.

use airlight::{Frost, HostBindings, Precipitation, UpAxis};
use glam::{Quat, Vec3};

use crate::harness::{Block, Blocks, Shot, evaluate, perspective, vacuum};

/// Dark red and fairly rough.
const SURFACE: &str = "airlight_surface(a, b, b, vec3f(0.3, 0.0, 0.0), 0.7, 0.0)";
const EYE_M: f32 = 2.0;

fn shot(change: impl FnOnce(&mut Frost)) -> Shot {
    let mut environment = vacuum(45.0);
    change(environment.frost.insert(Frost::default()));
    Shot::new(&environment, perspective(EYE_M.into(), 0.0, -30.0, 1.0), [16, 16])
}

/// `expression` may use `weather`, which is that of `surface`.
fn weathered(shot: &Shot, surface: &str, expression: &str, inputs: &[[Vec3; 2]]) -> Vec<Vec3> {
    let bindings =
        HostBindings::new(0, 2).with_light(false).with_reflection(false).with_transport(false).with_frost(true);
    evaluate(shot, &bindings, &expression.replace("weather", &format!("airlight_weather({surface})")), inputs)
}

/// Points of a square that is `width_m` wide about `middle`, and lies across `normal`.
fn patch(middle: Vec3, normal: Vec3, width_m: f32) -> Vec<[Vec3; 2]> {
    let (across, along) = normal.any_orthonormal_pair();
    let offset = |at: u32| (across * ((at % 32) as f32 - 15.5) + along * ((at / 32) as f32 - 15.5)) * width_m / 32.0;
    (0..1024).map(|at| [middle + offset(at) - EYE_M * Vec3::Y, normal]).collect()
}

fn ground() -> Vec<[Vec3; 2]> {
    patch(Vec3::new(0.0, 0.0, -4.0), Vec3::Y, 6.0)
}

/// The mean cover of each patch.
fn covers(shot: &Shot, surface: &str, patches: &[Vec<[Vec3; 2]>]) -> Vec<f32> {
    let found = weathered(shot, surface, "vec3f(airlight_cover(weather))", &patches.concat());
    found.chunks(1024).map(|patch| patch.iter().sum::<Vec3>().x / 1024.0).collect()
}

fn tilted(degrees: f32) -> Vec<[Vec3; 2]> {
    patch(Vec3::new(0.0, 0.0, -4.0), Quat::from_rotation_z(degrees.to_radians()) * Vec3::Y, 6.0)
}

/// Red, roughness, and how far the normal has turned.
fn finishes(shot: &Shot, surface: &str, inputs: &[[Vec3; 2]]) -> Vec<Vec3> {
    weathered(
        shot,
        surface,
        "vec3f(airlight_color(weather).r, airlight_roughness(weather), distance(airlight_normal(weather), b))",
        inputs,
    )
}

#[test]
fn no_amount_changes_nothing_and_a_trace_changes_little() {
    let inputs = [ground(), tilted(70.0), tilted(180.0)].concat();
    let mut none = shot(|_| ());
    assert!(finishes(&none, SURFACE, &inputs).iter().all(|found| *found == Vec3::new(0.3, 0.7, 0.0)));
    none.environment.frost = None;
    assert!(finishes(&none, SURFACE, &inputs).iter().all(|found| *found == Vec3::new(0.3, 0.7, 0.0)));
    let trace = shot(|frost| (frost.snow, frost.hoarfrost, frost.droplets, frost.wet) = (1e-4, 1e-4, 1e-4, 1e-4));
    assert!(finishes(&trace, SURFACE, &inputs).iter().all(|found| found.abs_diff_eq(Vec3::new(0.3, 0.7, 0.0), 5e-3)));
}

#[test]
fn snow_rises_steadily_with_the_normal_and_the_amount_and_spares_undersides() {
    let patches: Vec<_> = (0..=12).rev().map(|step| tilted(15.0 * step as f32)).collect();
    let mut last = vec![0.0; patches.len()];
    for amount in [0.25, 0.5, 1.0] {
        let found = covers(&shot(|frost| frost.snow = amount), SURFACE, &patches);
        assert!(found.windows(2).all(|pair| pair[1] >= pair[0] - 0.02), "{found:?}");
        assert!(found[..6].iter().all(|cover| *cover == 0.0), "{found:?}");
        assert!(found.iter().zip(&last).all(|(now, before)| now >= before), "{found:?}");
        assert!(if amount < 0.5 { (0.25..0.75).contains(&found[12]) } else { found[12] > 0.95 }, "{found:?}");
        last = found;
    }
}

#[test]
fn wind_plasters_the_side_that_faces_it() {
    let west = shot(|frost| (frost.snow, frost.wind_speed, frost.wind_direction) = (1.0, Some(10.0), Some(270.0)));
    let found = covers(&west, SURFACE, &[tilted(90.0), tilted(-90.0), tilted(0.0), tilted(110.0)]);
    assert!(found[0] > 0.9 && found[1] == 0.0 && found[2] == 1.0 && found[3] == 0.0, "{found:?}");
}

#[test]
fn snow_lies_by_the_up_axis_of_the_space() {
    let mut upright = shot(|frost| frost.snow = 1.0);
    upright.environment.space.up = UpAxis::Z;
    let found = covers(&upright, SURFACE, &[patch(Vec3::ZERO, Vec3::Z, 3.0), ground()]);
    assert!(found[0] == 1.0 && found[1] < 0.05, "{found:?}");
}

#[test]
fn none_lies_under_a_roof_and_wind_moves_the_bare_patch() {
    // The lane between the walls sees less sky than the ground under the roof.
    let walls = [-7.0, -4.0].map(|east| Block::new([east, 4.0, -2.0], [0.4, 8.0, 12.0]));
    let blocks = Blocks(vec![Block::ground(), Block::new([1.0, 2.5, -2.0], [3.0, 0.1, 3.0])]).and(walls);
    let places = [1.0, 3.7, -5.5].map(|east| patch(Vec3::new(east, 0.0, -2.0), Vec3::Y, 0.5));
    let under = |wind_speed| {
        let shot = Shot {
            occluders: blocks.occluders(),
            ..shot(|frost| (frost.snow, frost.wind_speed) = (1.0, Some(wind_speed)))
        };
        covers(&shot, SURFACE, &places)
    };
    let (calm, windy) = (under(0.0), under(10.0));
    assert!(calm[0] < 0.02 && calm[1] > 0.98 && calm[2] > 0.98, "{calm:?}");
    assert!(windy[1] < 0.02, "{windy:?}");
    assert_eq!(
        covers(&shot(|frost| frost.snow = 1.0), &format!("airlight_with_exposure({SURFACE}, 0.0)"), &places),
        [0.0; 3]
    );
}

#[test]
fn an_object_that_holds_its_snow_keeps_the_very_patches_as_it_turns_over() {
    let patchy = shot(|frost| frost.snow = 0.25);
    // Half a turn about the camera's line north, which keeps each point's distance.
    let over = "mat3x3f(b.y, 0.0, 0.0, 0.0, b.y, 0.0, 0.0, 0.0, 1.0)";
    let turned: Vec<_> = ground().iter().map(|point| point.map(|part| part * Vec3::new(-1.0, -1.0, 1.0))).collect();
    let cover = |hold: f32| {
        let surface = format!("airlight_with_object({SURFACE}, a * {over}, {over}, vec3f(0.0, 1.0, 0.0), {hold:?})");
        weathered(&patchy, &surface, "vec3f(airlight_cover(weather))", &[ground(), turned.clone()].concat())
    };
    let (held, loose) = (cover(1.0), cover(0.0));
    assert!(
        held.iter().any(|cover| cover.x > 0.9)
            && held[..1024].iter().zip(&held[1024..]).all(|(a, b)| a.abs_diff_eq(*b, 1e-3))
    );
    assert!(loose[1024..].iter().all(|cover| cover.x == 0.0));
}

#[test]
fn patterns_stay_on_the_ground_as_the_camera_moves_far_from_the_origin() {
    let seen_from = |east_m: f64| {
        let mut far = shot(|frost| frost.snow = 0.25);
        far.camera.position[0] = 1e7 + east_m;
        let inputs: Vec<_> =
            ground().iter().map(|&[point, up]| [point + Vec3::X * (-0.25 - east_m) as f32, up]).collect();
        weathered(&far, SURFACE, "vec3f(airlight_cover(weather))", &inputs)
    };
    // The patterns' period ends between these two.
    let apart: f32 = seen_from(-0.3).iter().zip(seen_from(0.1)).map(|(a, b)| (a.x - b.x).abs()).sum();
    assert!(apart / 1024.0 < 0.02, "{apart}");
}

#[test]
fn hoarfrost_whitens_all_sides_and_droplets_are_smooth_bumps() {
    let found = covers(&shot(|frost| frost.hoarfrost = 1.0), SURFACE, &[tilted(0.0), tilted(90.0), tilted(180.0)]);
    assert!(found[0] > 0.5 && found[1] > 0.2 && found[2] > 0.05 && found[0] > found[2], "{found:?}");
    let close = patch(Vec3::new(0.0, EYE_M, -0.7), Vec3::Z, 0.4);
    let drops: Vec<_> = finishes(&shot(|frost| frost.droplets = 1.0), SURFACE, &close)
        .into_iter()
        .filter(|found| found.z > 0.4)
        .collect();
    assert!((50..600).contains(&drops.len()) && drops.iter().all(|drop| drop.y < 0.4), "{}", drops.len());
}

#[test]
fn rain_darkens_and_glosses_and_fills_level_joints_with_puddles_that_ripple() {
    let (mut wet, surface) =
        (shot(|frost| frost.wet = 1.0), format!("airlight_with_height({SURFACE}, step(0.0, a.x))"));
    let level = finishes(&wet, &surface, &ground());
    let puddles = |found: &[Vec3], on_tops: bool| {
        found.iter().zip(ground()).filter(|(found, [point, _])| found.y < 0.1 && (point.x > 0.0) == on_tops).count()
    };
    assert!(level.iter().all(|found| found.x < 0.25 && found.y < 0.45));
    assert!(
        puddles(&level, false) > 350 && puddles(&level, true) < 50,
        "{} {}",
        puddles(&level, false),
        puddles(&level, true)
    );
    assert!(level.iter().all(|found| found.z < 1e-3), "a puddle is still without rain");
    assert!(finishes(&wet, &surface, &tilted(20.0)).iter().all(|found| found.y > 0.15), "none stands on a slope");
    wet.environment.precipitation = Some(Precipitation::rain(10.0));
    assert!(finishes(&wet, &surface, &ground()).iter().filter(|found| found.z > 0.03).count() > 30);
}

#[test]
fn glitter_is_a_few_bright_points_that_hold_still_until_the_view_moves() {
    let glints = |east_m: f32, time_s: f64| {
        let mut snowy = shot(|frost| frost.snow = 1.0);
        (snowy.camera.position[0], snowy.time_s) = (east_m.into(), time_s);
        let inputs: Vec<_> =
            (0..16).flat_map(|row| patch(Vec3::new(-east_m, 0.0, -2.0 - 0.011 * row as f32), Vec3::Y, 1.0)).collect();
        weathered(&snowy, SURFACE, "vec3f(airlight_glitter(weather, vec3f(0.6, 0.8, 0.0)))", &inputs)
    };
    let (first, moved) = (glints(0.0, 0.0), glints(1.5, 0.0));
    let bright: Vec<_> = (0..first.len()).filter(|&at| first[at].x > 0.3).collect();
    assert!((10..first.len() / 30).contains(&bright.len()), "{}", bright.len());
    assert!(
        first.iter().sum::<Vec3>().x / (first.len() as f32) < 0.1 * 0.8 / std::f32::consts::PI,
        "it adds little light"
    );
    assert!(first == glints(0.0, 7.3));
    assert!(bright.iter().filter(|&&at| moved[at].x > 0.3).count() * 3 < bright.len());
}
