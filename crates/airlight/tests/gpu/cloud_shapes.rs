//! Where layers put their clouds, and the noise that they are made of.

use airlight::wgpu30::World;
use airlight::{CloudKind, Environment, Grid, Output, Query, WeatherMap};

use crate::harness::{GPU, Shot, ask, assert_at_most, clear_day, island, perspective, vacuum, with_layer};

fn seen(environment: &Environment) -> Shot {
    Shot::new(environment, perspective(2.0, 0.0, 0.0, 60.0), [1, 1])
}

/// The share of a square of ground that has cloud overhead.
fn covered(environment: &Environment, [east, north]: [f64; 2], width_m: f64) -> f32 {
    const SIDE: u32 = 24;
    let across = |index: u32| ((f64::from(index) + 0.5) / f64::from(SIDE) - 0.5) * width_m;
    let columns = (0..SIDE * SIDE).map(|index| {
        let (x, z) = (east + across(index % SIDE), across(index / SIDE) - north);
        Query::Transmittance([x, 0.0, z], [x, 12e3, z])
    });
    ask(&seen(environment), columns).iter().filter(|&&through| through < 0.5).count() as f32 / (SIDE * SIDE) as f32
}

#[test]
fn coverage_is_roughly_the_share_of_the_ground_under_cloud() {
    let asked = [0.0, 0.2, 0.5, 0.8, 1.0];
    let kinds = [CloudKind::Cumulus, CloudKind::Stratus, CloudKind::Stratocumulus, CloudKind::Cumulonimbus];
    let found = kinds.map(|kind| asked.map(|share| covered(&with_layer(vacuum(40.0), kind, share), [0.0; 2], 900e3)));
    let errors = found.iter().flat_map(|shares| shares.iter().zip(asked).map(|(found, asked)| (found - asked).abs()));
    assert_at_most(errors.fold(0.0, f32::max), 0.15, &format!("coverage of {asked:?} gave {found:.2?}"));
}

#[test]
fn a_weather_map_has_north_at_the_top_and_east_to_the_right() {
    let north_east: Vec<_> = (0..64).map(|index| f32::from(index % 8 >= 4 && index / 8 < 4)).collect();
    let (mut environment, mut map) = (with_layer(vacuum(40.0), CloudKind::Stratus, 1.0), WeatherMap::default());
    (map.image, map.center, map.size) = (Some(Grid::new([8, 8, 1], &north_east).unwrap()), [30e3, -20e3], [16e3, 24e3]);
    environment.cloud_layers[0].weather_map = Some(map);
    let quarters = [[34e3, -14e3], [26e3, -14e3], [34e3, -26e3], [26e3, -26e3], [90e3, 70e3]];
    // The last lies far beyond the cloudy corner, whose edge goes on.
    assert_eq!(quarters.map(|center| covered(&environment, center, 4e3).round()), [1.0, 0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn clouds_that_a_maps_edge_cuts_are_drawn_where_queries_find_them() {
    let mut environment = with_layer(vacuum(35.0), CloudKind::Cumulus, 0.5);
    environment.cloud_layers[0].weather_map = Some(island(5000.0, 1));
    let mut shot = Shot::new(&environment, perspective(2.0, 0.0, 15.0, 20.0), [24, 24]).with_sharp_clouds();
    (shot.camera.position[2], shot.output) = (8000.0, Output::Transmittance);
    let drawn = shot.clone().with_depth(|_, _| 20e3).settled();
    let rays = drawn.colors().map(|(x, y, _)| shot.ray(x, y));
    let asked = ask(&shot, rays.map(|ray| Query::Transmittance(ray.origin.into(), ray.at(20e3).into())));
    assert!(asked.iter().filter(|&&through| through < 0.5).count() > 200, "there is too little cloud to judge");
    let errors = drawn.colors().zip(&asked).map(|((.., drawn), asked)| (drawn.y - asked).abs());
    assert_at_most(errors.sum::<f32>() / asked.len() as f32, 0.03, "mean error of transmittance");
}

#[test]
fn a_layer_is_seen_from_orbit_where_its_map_puts_it() {
    let mut shot = Shot::new(&clear_day(60.0), perspective(2000e3, 0.0, -90.0, 30.0), [16, 16]).with_sharp_clouds();
    let clear = shot.render();
    shot.environment = with_layer(shot.environment, CloudKind::Stratocumulus, 1.0);
    shot.environment.cloud_layers[0].weather_map = Some(island(500e3, 1));
    let cloudy = shot.settled();
    let gain = cloudy.crop([6, 6], [4, 4]).mean() / clear.crop([6, 6], [4, 4]).mean();
    assert!(gain.min_element() > 1.4 && gain.max_element() < 3.5, "cloud is {gain} times as bright as land");
    assert_at_most(cloudy.crop([0, 0], [16, 2]).summed_error(&clear.crop([0, 0], [16, 2])), 0.05, "land beside cloud");
}

#[test]
fn an_overcast_wraps_the_planet_and_leaves_space_black() {
    let mut shot = Shot::new(&clear_day(90.0), perspective(30_000e3, 0.0, -90.0, 24.0), [16, 16]).with_sharp_clouds();
    let clear = shot.render();
    shot.environment = with_layer(shot.environment, CloudKind::Stratus, 1.0);
    let cloudy = shot.settled();
    for (x, y, color) in cloudy.colors() {
        let (radius, before) = ((x as f32 - 7.5).hypot(y as f32 - 7.5), clear.rgb(x, y));
        assert!(radius > 5.5 || color.x > 1.2 * before.x, "pixel {x}, {y} of the planet is {color}, from {before}");
        assert!(radius < 7.5 || color.max_element() < 1e-4, "pixel {x}, {y} of space is {color}");
    }
}

#[test]
fn no_shift_within_sight_makes_a_sky_repeat() {
    const SIDE: i32 = 300;
    const STEP_M: f64 = 300.0;
    const SIGHT: i32 = 100;
    let environment = with_layer(vacuum(40.0), CloudKind::Cumulus, 0.5);
    let across = |index: i32| f64::from(index - SIDE / 2) * STEP_M;
    let slice = (0..SIDE * SIDE).map(|index| Query::Density([across(index % SIDE), 1500.0, across(index / SIDE)]));
    let density = ask(&seen(&environment), slice);
    let mean = density.iter().sum::<f32>() / density.len() as f32;
    let at = |x: i32, y: i32| density[(y * SIDE + x) as usize] - mean;
    let covariance = |east: i32, south: i32| -> f32 {
        let row = |y| (SIGHT..SIDE - SIGHT).step_by(3).map(|x| at(x, y) * at(x + east, y + south)).sum::<f32>();
        (0..SIDE - SIGHT).step_by(3).map(row).sum()
    };
    // Shifts of less than two clouds' spacing overlap the same cloud.
    let shifts = (-SIGHT..SIGHT).flat_map(|east| (0..SIGHT).map(move |south| (east, south)));
    let far = shifts.filter(|(east, south)| (21 * 21..SIGHT * SIGHT).contains(&(east * east + south * south)));
    let (peak, shift) =
        far.map(|shift| (covariance(shift.0, shift.1), shift)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    assert_at_most(peak / covariance(0, 0), 0.5, &format!("correlation at {shift:?} steps of {STEP_M} m"));
}

#[test]
fn the_noise_tiles_and_has_its_documented_mean_and_deviation() {
    let pending = GPU.submit(|encoder| GPU.renderer.bake_noise(encoder, &mut World::new(&GPU.renderer)));
    GPU.wait_until(|| pending.get().is_some());
    let noise = pending.get().unwrap();
    let side = noise.size[0];
    assert_eq!((noise.size, noise.texels.len()), ([side; 3], side.pow(3)));
    for channel in 0..4 {
        let value = |index: usize| f64::from(noise.texels[index][channel]) / 255.0;
        let moment = |power| (0..side.pow(3)).map(|index| value(index).powi(power)).sum::<f64>() / side.pow(3) as f64;
        let (mean, deviation) = (moment(1), (moment(2) - moment(1).powi(2)).sqrt());
        println!("noise channel {channel}: mean {mean:.3}, deviation {deviation:.3}");
        assert!((mean - 0.5).abs() < 0.04 && (6.0 * deviation - 1.0).abs() < 0.15, "{channel}: {mean}, {deviation}");

        for stride in [1, side, side * side] {
            // How much the values change from each plane to the next. The last step wraps round.
            let mut steps = vec![0.0; side];
            for index in 0..side.pow(3) {
                let plane = index / stride % side;
                steps[plane] += (value(index - plane * stride + (plane + 1) % side * stride) - value(index)).abs();
            }
            let (seam, inside) = (steps[side - 1], steps[..side - 1].iter().copied().fold(0.0, f64::max));
            assert!(seam < 1.2 * inside, "channel {channel} has a seam across stride {stride}: {seam} for {inside}");
        }
    }
}
