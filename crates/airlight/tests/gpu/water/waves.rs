//! The shape of the surface, as drawn and as the CPU answers.

use airlight::{Environment, Error, Quality, QualityLevel, Swell, UpAxis, Water, WorldShape};
use glam::{DVec3, Vec3};

use super::sea::{drawn_points, flooded, ocean, river, surf, surface_at};
use crate::harness::{Dice, Shot, assert_at_most, assert_close, clear_day, perspective, vacuum};

fn deviation(values: impl Iterator<Item = f64>) -> f32 {
    let values: Vec<_> = values.collect();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt() as f32
}

fn heights(water: Water, width_m: f64) -> Vec<f64> {
    let (surface, mut dice) = (surface_at(&flooded(vacuum(30.0), water), 77.0), Dice::new(1));
    (0..3000).map(|_| surface.at(dice.point(-width_m, width_m).with_y(0.0).into()).unwrap().depth).collect()
}

#[test]
fn significant_height_is_that_of_the_spectrum() {
    // Pierson and Moskowitz's for a full sea, and the integral of JONSWAP (Yamaguchi 1984) for a young one.
    let full = |wind: f32| 0.24 * wind * wind / 9.81;
    let young = |wind: f32, fetch: f32| {
        let fetch = 9.81 * fetch / (wind * wind);
        4.0 * (0.305 * 0.076 * fetch.powf(-0.22)).sqrt() * 9.81 / (22.0 * 9.81 / wind * fetch.powf(-0.33)).powi(2)
    };
    let cases = [(4.0, 1e7, full(4.0)), (10.0, 1e7, full(10.0)), (18.0, 1e7, full(18.0))];
    for (wind, fetch, expected) in
        cases.into_iter().chain([(6.0, 900.0), (20.0, 6e4)].map(|(a, b)| (a, b, young(a, b))))
    {
        let mut water = ocean(wind);
        water.fetch = Some(fetch);
        let found = 4.0 * deviation(heights(water, 5e3).into_iter());
        assert_at_most((found / expected - 1.0).abs(), 0.1, &format!("{found} m at {wind} m/s over {fetch} m"));
    }
    let mut water = ocean(0.0);
    water.swell = Some(Swell::new(2.0, 11.0, 40.0));
    assert_at_most((2.0 * deviation(heights(water, 2e4).into_iter()) - 1.0).abs(), 0.1, "swell");
}

#[test]
fn the_drawn_sea_has_that_height_too() {
    let mut water = ocean(10.0);
    water.fetch = Some(1e7);
    let shot = Shot::new(&flooded(vacuum(30.0), water), perspective(300.0, 0.0, -90.0, 0.4), [8, 8]);
    let elsewhere = |at: u32| {
        let mut shot = Shot { time_s: at.into(), ..shot.clone() };
        shot.camera.position[0] = 137.0 * f64::from(at);
        drawn_points(&shot)[27].y
    };
    let surface =
        |at: u32| surface_at(&shot.environment, at.into()).at([137.0 * f64::from(at), 0.0, 0.0]).unwrap().depth;
    let [drawn, asked] = [deviation((0..8).map(elsewhere)), deviation((0..8).map(surface))];
    assert_at_most((drawn / asked - 1.0).abs(), 0.1, "deviation of drawn heights");
}

#[test]
fn queries_agree_with_what_is_drawn_to_a_centimetre() {
    let mut swollen = ocean(9.0);
    swollen.swell = Some(Swell::new(1.5, 10.0, 200.0));
    let cases = [
        ("sea", swollen.clone(), [30.0, 4.0, -20.0], -50.0),
        ("sea, far off", swollen.clone(), [7e5, 4.0, 3e5], -50.0),
        ("sea from below", swollen, [30.0, -4.0, -20.0], 60.0),
        ("breakers", surf(1.2), [3.0, 2.5, -25.0], -50.0),
        ("swash", surf(1.2), [3.0, 2.0, 0.0], -60.0),
        ("river", river(2.5), [0.0, 2.0, 2.0], -45.0),
    ];
    for (what, water, position, pitch) in cases {
        for time_s in [3.0, 1e6 + 0.7] {
            let mut shot =
                Shot::new(&flooded(vacuum(30.0), water.clone()), perspective(0.0, 0.0, pitch, 4.0), [32, 32]);
            (shot.camera.position, shot.time_s) = (position, time_s);
            let (surface, points) = (surface_at(&shot.environment, time_s), drawn_points(&shot));
            assert_eq!(points.len(), 32 * 32, "{what}");
            let errors = points.iter().map(|point| surface.at(point.to_array()).unwrap().depth.abs() as f32);
            assert_at_most(errors.fold(0.0, f32::max), 0.01, what);
        }
    }
}

#[test]
fn crests_hide_what_lies_behind_them() {
    let environment = flooded(vacuum(30.0), surf(1.5));
    let mut shot = Shot::new(&environment, perspective(1.6, 0.0, -2.0, 5.0), [8, 96]);
    shot.camera.position[2] = -5.0;
    let (surface, eye) = (surface_at(&environment, 0.0), DVec3::from(shot.camera.position));
    let points = drawn_points(&shot);
    // How many pixels deep a sight has gone into the water before the point that it shows.
    let buried = |point: &DVec3| {
        let depth =
            |share: f64| surface.at(eye.lerp(*point, share).into()).unwrap().depth / (share * eye.distance(*point));
        (1..40).map(|step| depth(f64::from(step) / 40.0)).fold(0.0, f64::max) / (5f64.to_radians() / 96.0)
    };
    assert!(points.len() > 500);
    let through = points.iter().filter(|point| buried(point) > 2.0).count();
    assert_at_most(through as f32 / points.len() as f32, 0.02, "sights that pass through a wave");
}

#[test]
fn velocity_and_normal_follow_the_heights() {
    let environment = flooded(vacuum(30.0), ocean(8.0));
    let [before, now, after] = [9.99, 10.0, 10.01].map(|time_s| surface_at(&environment, time_s));
    let mut dice = Dice::new(2);
    let (mut errors, mut rises) = (Vec::new(), Vec::new());
    for _ in 0..300 {
        let place = dice.point(-300.0, 300.0).with_y(0.0).into();
        let point = now.at(place).unwrap();
        // Water stays on the surface.
        let rise = (after.at(place).unwrap().depth - before.at(place).unwrap().depth) / 0.02;
        let (velocity, normal) = (Vec3::from(point.velocity), Vec3::from(point.normal));
        errors.push(f64::from(velocity.dot(normal) / normal.y) - rise);
        rises.push(rise);
    }
    assert_at_most(deviation(errors.into_iter()) / deviation(rises.into_iter()), 0.2, "flow through the surface");
}

#[test]
fn waves_shoal_slow_break_and_run_up_the_beach() {
    let environment = flooded(vacuum(30.0), surf(1.0));
    let mut calm = environment.clone();
    calm.waters[0].wind_speed = 0.0;
    let moments: Vec<_> = (0..600).map(|step| surface_at(&calm, 0.21 * f64::from(step))).collect();
    let at = |north_m: f64| moments.iter().map(move |surface| surface.at([0.0, 0.0, -north_m]).unwrap());
    let range = |north_m| {
        at(north_m).map(|point| point.depth).fold(0.0, f64::max)
            - at(north_m).map(|point| point.depth).fold(0.0, f64::min)
    };
    let steepest = |north_m| at(north_m).map(|point| point.normal[2]).fold(0.0, f32::max);
    assert!(range(50.0) > 1.05 * range(280.0), "they grow: {} and {}", range(50.0), range(280.0));
    assert!(steepest(30.0) > 5.0 * steepest(280.0), "their fronts steepen");
    assert!(range(10.0) < 0.4 + 0.78 * 10.0 / 25.0, "once broken, depth limits them: {}", range(10.0));
    let covered = |north_m: f64| at(north_m).filter(|point| point.depth > -north_m / 25.0).count() as f32 / 600.0;
    assert!((0.05..0.6).contains(&covered(-2.0)) && covered(-15.0) == 0.0, "run-up: {}", covered(-2.0));
    let push = at(15.0).map(|point| point.velocity[2]).sum::<f32>() / 600.0;
    assert!(push > 0.1, "surf carries what floats toward the shore: {push} m/s");
}

#[test]
fn crests_bend_toward_the_shore() {
    let mut water = surf(0.3);
    (water.wind_speed, water.swell.as_mut().unwrap().direction) = (0.0, 35.0);
    let environment = flooded(vacuum(30.0), water);
    let moments: Vec<_> = (0..64).map(|step| surface_at(&environment, 0.125 * f64::from(step))).collect();
    let obliquity = |north_m: f64| {
        let flow = moments
            .iter()
            .map(|surface| Vec3::from(surface.at([-100.0, 0.0, -north_m]).unwrap().velocity).abs())
            .sum::<Vec3>();
        flow.x / flow.x.hypot(flow.z)
    };
    // Snell's law, with the speed of waves of 8 s in 2 m and in 11 m of water.
    assert_at_most((obliquity(50.0) / obliquity(275.0) / (4.34 / 9.2) - 1.0).abs(), 0.15, "refraction");
}

#[test]
fn a_river_runs_downhill_between_its_banks() {
    let environment = flooded(vacuum(30.0), river(2.0));
    let surface = surface_at(&environment, 5.0);
    let line = environment.waters[0].river_line(&environment.space);
    assert!(line.windows(2).all(|pair| pair[1].position[1] < pair[0].position[1]));
    for point in &line[1..line.len() - 1] {
        assert!(surface.at(point.position).unwrap().depth.abs() < 0.1);
    }
    let middle = surface.at_scale([0.0; 3], 10.0).unwrap();
    assert_close(middle.velocity.into(), Vec3::new(0.0, 0.0, -2.0), 0.05, "flow");
    assert_close(middle.normal.into(), Vec3::new(0.0, 1.0, -0.04), 0.01, "slope");
    assert!(surface.at([5.5, 0.0, 0.0]).is_some() && surface.at([6.5, 0.0, 0.0]).is_none());
    assert!(surface.at([-18.0, 2.0, 60.0]).is_none(), "above its source");
}

#[test]
fn each_of_several_waters_lies_at_its_own_level() {
    let mut tarn = ocean(0.0);
    (tarn.level, tarn.depth, tarn.outline) = (30.0, 5.0, vec![[0.0, -20.0], [40.0, -20.0], [40.0, 20.0], [0.0, 20.0]]);
    let environment = flooded(flooded(vacuum(30.0), ocean(0.0)), tarn);
    let points = drawn_points(&Shot::new(&environment, perspective(60.0, 0.0, -90.0, 40.0), [16, 16]));
    assert_eq!(points.len(), 256);
    assert!(points.iter().all(|point| (point.y - if point.x > 0.0 { 30.0 } else { 0.0 }).abs() < 1e-3));
    let surface = surface_at(&environment, 0.0);
    let waters = [[5.0, 40.0, 0.0], [5.0, 27.0, 0.0], [5.0, 20.0, 0.0], [-5.0, 27.0, 0.0]]
        .map(|place| surface.at(place).unwrap().water);
    assert_eq!(waters, [1, 1, 0, 0]);
}

#[test]
fn the_ocean_curves_with_the_planet() {
    let environment = flooded(clear_day(30.0), ocean(0.0));
    let points = drawn_points(&Shot::new(&environment, perspective(100.0, 0.0, -0.3, 0.5), [1, 100]));
    let furthest_m = points.iter().map(|point| -point.z).fold(0.0, f64::max);
    assert!((28e3..35.7e3).contains(&furthest_m), "the horizon is at {furthest_m} m");
    let radius_m = f64::from(environment.sky.planet_radius);
    assert!(points.iter().all(|point| ((point + DVec3::Y * radius_m).length() - radius_m).abs() < 0.05));
}

#[test]
fn the_sea_is_the_same_in_any_axes_and_units() {
    let mut environment = flooded(clear_day(30.0), surf(1.0));
    environment.space.shape = WorldShape::Flat;
    let point = surface_at(&environment, 4.0).at([12.0, -1.0, -70.0]).unwrap();
    (environment.space.up, environment.space.metres_per_unit, environment.space.origin) =
        (UpAxis::Z, 0.01, [1e9, 0.0, 0.0]);
    let same = surface_at(&environment, 4.0).at([1e9 + 1200.0, 7000.0, -100.0]).unwrap();
    assert!((same.depth - point.depth).abs() < 1e-6 && (same.position[2] - 100.0 * point.position[1]).abs() < 1e-3);
    let turned = |[x, y, z]: [f32; 3]| Vec3::new(x, z, -y);
    assert_close(turned(same.velocity), point.velocity.into(), 1e-4, "velocity");
    assert_close(turned(same.normal), point.normal.into(), 1e-4, "normal");
    environment.waters[0].seed = 1;
    assert!((surface_at(&environment, 4.0).at(same.position).unwrap().depth).abs() > 1e-3, "another seed");
}

#[test]
fn at_low_quality_the_surface_is_flat() {
    let mut shot = Shot::new(&flooded(vacuum(30.0), ocean(10.0)), perspective(5.0, 0.0, -40.0, 40.0), [8, 8]);
    shot.quality = Quality::new(QualityLevel::Low);
    assert!(drawn_points(&shot).iter().all(|point| point.y.abs() < 1e-3));
    assert!(deviation(shot.render().pixels.iter().map(|pixel| pixel.z.into())) > 0.0);
}

#[test]
fn mistakes_name_their_key() {
    let key = |change: fn(&mut Environment)| {
        let mut environment = flooded(Environment::default(), river(1.0));
        change(&mut environment);
        match environment.validate() {
            Err(Error::Invalid { key, .. }) => key,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(key(|all| all.waters[0].course[2].width = f32::NAN), "water[0].course[2].width");
    assert_eq!(key(|all| all.waters[0].course.truncate(1)), "water[0].course");
    assert_eq!(key(|all| all.waters[0].swell = Some(Swell::default())), "water[0].swell");
    assert_eq!(key(|all| all.waters = vec![Water::default(); Water::MAX + 1]), "water");
    assert!(surface_at(&flooded(vacuum(0.0), ocean(5.0)), 0.0).at([f64::NAN; 3]).is_none());
}
