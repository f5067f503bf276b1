//! Under the surface, and on both sides of it.

use airlight::wgpu30::{Composite, View, World};
use airlight::{Exclusion, HostBindings, WorldShape};
use glam::{DVec3, Vec3, Vec4};
use wgpu30::TextureFormat;

use super::sea::{INDEX, drawn_points, flooded, left_after, ocean, surf, surface_at, with_floor};
use crate::harness::{
    Dice, GPU, Picture, Shot, assert_at_most, assert_close, clear_day, evaluate, fill, perspective, read, texture,
    vacuum,
};

const PAINT: Vec3 = Vec3::new(0.004, 0.01, 0.002);

#[test]
fn the_window_from_below_ends_at_the_critical_angle() {
    let mut clear = ocean(0.0);
    (clear.absorption, clear.scattering) = (Some([0.0; 3]), Some([0.0; 3]));
    let seen = |environment, from_zenith: f64, height_m| {
        Shot::new(&environment, perspective(height_m, 200.0, 90.0 - from_zenith, 0.01), [1, 1]).render().mean()
    };
    let below = |from_zenith| seen(flooded(clear_day(30.0), clear.clone()), from_zenith, -2.0);
    assert!(below(48.5).min_element() > 0.0 && below(48.7) == Vec3::ZERO);
    assert_close(below(0.0), seen(clear_day(30.0), 0.0, 2.0) * (1.0 - 0.0204) * INDEX * INDEX, 0.02, "the zenith");
    // 41.8 degrees in the air, where 2.6% is reflected.
    assert_close(below(30.0), seen(clear_day(30.0), 41.8, 2.0) * 0.974 * INDEX * INDEX, 0.02, "the refracted sky");
}

#[test]
fn beyond_the_window_the_surface_mirrors_the_bed() {
    let shot = Shot::new(&flooded(vacuum(-30.0), ocean(0.0)), perspective(-1.0, 0.0, 0.0, 70.0), [33, 33]);
    let picture = with_floor(shot.clone(), -2.0).with_color(|_, _| Vec4::ONE).render();
    let rise = shot.ray(16, 6).direction.y as f32;
    assert_close(picture.rgb(16, 6), left_after(3.0 / rise), 0.1, "up to the surface and down to the bed");
}

#[test]
fn caustics_keep_the_mean_irradiance() {
    let light = |wind_speed, depth_m: f32| {
        let shot = Shot::new(&flooded(vacuum(60.0), ocean(wind_speed)), perspective(-1.0, 0.0, -90.0, 5.0), [64, 64]);
        let mut dice = Dice::new(3);
        let points: Vec<_> =
            (0..20_000).map(|_| [dice.point(-14.0, 14.0).as_vec3().with_y(1.0 - depth_m), Vec3::Y]).collect();
        let found = evaluate(&shot, &HostBindings::new(0, 2), "airlight_sunlight(a)", &points);
        let mean = found.iter().map(|light| light.z).sum::<f32>() / found.len() as f32;
        (mean, found.iter().map(|light| (light.z / mean - 1.0).abs()).sum::<f32>() / found.len() as f32)
    };
    for depth_m in [1.5, 5.0] {
        let ((flat, none), (wavy, contrast)) = (light(0.0, depth_m), light(4.0, depth_m));
        assert_at_most((wavy / flat - 1.0).abs(), 0.02, &format!("mean at {depth_m} m"));
        assert!(none < 1e-3 && contrast > 0.2, "contrast is {contrast}, and {none} under flat water");
    }
}

#[test]
fn light_dims_and_turns_blue_with_depth() {
    let shot = Shot::new(&flooded(clear_day(60.0), ocean(0.0)), perspective(1.0, 0.0, -90.0, 50.0), [8, 8]);
    let points = [0.9, 1.2, 6.0, 31.0].map(|below_m| [Vec3::NEG_Y * below_m, Vec3::Y]);
    let expression = "airlight_sunlight(a) * dot(b, airlight_sun_direction()) + airlight_sky_irradiance(a, b)";
    let [air, shallow, middle, deep] = evaluate(&shot, &HostBindings::new(0, 2), expression, &points)[..] else {
        unreachable!()
    };
    assert_at_most((shallow.z / air.z - 0.97).abs(), 0.04, "just under the surface");
    // Nearly all that is scattered goes on down, so the rate lies a little above absorption over the cosine.
    let rate = (middle / deep).map(f32::ln) / 25.0;
    assert!((0.07..0.09).contains(&rate.y) && (0.03..0.045).contains(&rate.z) && rate.x > 0.38, "{rate} a metre");
}

#[test]
fn god_rays_come_from_the_waves_and_keep_the_light() {
    let view = |wind_speed, time_s| {
        let shot = Shot::new(&flooded(vacuum(70.0), ocean(wind_speed)), perspective(-5.0, 40.0, 0.0, 60.0), [64, 64]);
        Shot { time_s, ..shot }.with_depth(|_, _| 8.0).render()
    };
    let (flat, wavy) = (view(0.0, 0.0), view(4.0, 0.0));
    let mean = (0..12).map(|time_s| view(4.0, time_s.into()).mean()).sum::<Vec3>() / 12.0;
    assert_close(mean, flat.mean(), 0.1, "mean over time");
    assert!(wavy.summed_error(&flat) > 0.03);
    // They run down the picture, so it changes more from side to side.
    let gain = |x, y| wavy.rgb(x, y).z / flat.rgb(x, y).z;
    let change = |[across, down]: [u32; 2]| {
        (0..60 * 60).map(|at| (gain(at % 60 + across, at / 60 + down) - gain(at % 60, at / 60)).abs()).sum::<f32>()
    };
    assert!(change([3, 0]) > 2.0 * change([0, 3]));
}

#[test]
fn a_camera_half_under_has_a_clean_waterline() {
    let environment = flooded(vacuum(30.0), ocean(3.0));
    let height_m = surface_at(&environment, 0.0).at([0.0; 3]).unwrap().depth;
    let shot = Shot::new(&environment, perspective(height_m, 0.0, 0.0, 70.0), [96, 96]);
    // A dome just inside the port, which is dimmed in the water alone.
    let picture = shot.with_depth(|_, _| 0.1).transmittance();
    let line: Vec<_> = (0..96)
        .map(|x| {
            let dry = (0..96).take_while(|y| picture.rgb(x, *y) == Vec3::ONE).count() as u32;
            assert!((dry..96).all(|y| picture.rgb(x, y).x < 0.99), "column {x} crosses the line twice");
            dry
        })
        .collect();
    assert!(
        line.iter().all(|row| (24..72).contains(row)) && line.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1),
        "{line:?}"
    );
    assert_close(picture.rgb(48, 90), left_after(0.1), 0.01, "below the line");
}

#[test]
fn a_submarine_is_dry_and_the_sea_starts_at_its_glass() {
    let mut cabin = Exclusion::default();
    (cabin.center, cabin.size) = ([0.0, -20.0, 0.0], [4.0, 4.0, 6.0]);
    let mut environment = flooded(clear_day(40.0), ocean(5.0));
    environment.exclusions.push(cabin);
    let distances_m = [1.0, 2.9, 3.5, 10.0];
    let shot =
        Shot::new(&environment, perspective(-20.0, 0.0, 0.0, 0.1), [4, 1]).with_depth(|x, _| distances_m[x as usize]);
    let (picture, glow) = (shot.transmittance(), shot.inscatter());
    for (x, distance_m) in (0..).zip(distances_m) {
        assert_close(picture.rgb(x, 0), left_after((distance_m - 3.0).max(0.0)), 0.01, &format!("at {distance_m} m"));
        assert_eq!(glow.rgb(x, 0) == Vec3::ZERO, distance_m < 3.0);
    }
    let mut diver = Shot::new(&environment, perspective(-20.0, 0.0, 0.0, 0.1), [1, 1]).with_depth(|_, _| 10.0);
    diver.camera.position[2] = 5.0;
    assert_close(diver.transmittance().mean(), left_after(4.0), 0.01, "through it from outside");
}

#[test]
fn multisampled_wires_are_right_on_both_sides() {
    for (what, height_m, pitch, wire_m) in
        [("below", -6.0, 0.0, 2.0), ("above", 3.0, -40.0, 2.0), ("sunk, from above", 3.0, -40.0, 5.5)]
    {
        let shot =
            Shot::new(&flooded(clear_day(40.0), ocean(0.0)), perspective(height_m, 180.0, pitch, 10.0), [10, 10]);
        let shot = shot.with_color(|_, _| PAINT.extend(1.0));
        let samples =
            [0, 1, 2, 3].map(|sample| shot.clone().with_depth(|x, _| if sample < x % 5 { wire_m } else { 60.0 }));
        let [color, depth] =
            [TextureFormat::Rgba16Float, TextureFormat::R16Float].map(|format| texture(shot.size, format, 4, 1));
        fill(&color, 0, |_, _, _| PAINT.extend(1.0));
        fill(&depth, 0, |x, y, sample| samples[sample as usize].depth.at(x, y));
        shot.draw(&mut View::new(&GPU.renderer), Composite::new(&color, &depth, shot.depth_kind)).unwrap();
        let apart = samples.map(|shot| shot.render());
        let mean = Picture::from_fn(shot.size, |x, y| apart.iter().map(|picture| picture.at(x, y)).sum::<Vec4>() / 4.0);
        read(&color, 0).assert_matches(&mean, 0.02, what);
    }
}

#[test]
fn transparents_get_what_opaque_surfaces_do_on_both_sides() {
    for (height_m, pitch) in [(3.0, -35.0), (-4.0, -10.0), (-3.0, 70.0)] {
        for distance_m in [2.0, 12.0] {
            let shot =
                Shot::new(&flooded(clear_day(40.0), ocean(0.0)), perspective(height_m, 180.0, pitch, 15.0), [16, 16]);
            let opaque = shot.clone().with_depth(|_, _| distance_m).with_color(|_, _| PAINT.extend(1.0)).render();
            let points: Vec<_> =
                opaque.colors().map(|(x, y, _)| [shot.ray(x, y).direction.as_vec3() * distance_m, PAINT]).collect();
            let found = evaluate(&shot, &HostBindings::new(0, 2), "airlight_apply(airlight_transport(a), b)", &points);
            let found = Picture::from_fn(shot.size, |x, y| found[(16 * y + x) as usize].extend(1.0));
            found.assert_matches(&opaque, 0.02, &format!("{distance_m} m from a height of {height_m}"));
        }
    }
}

#[test]
fn moving_the_origin_changes_nothing_under_water() {
    let mut shot = Shot::new(&flooded(clear_day(50.0), surf(1.0)), perspective(-3.0, 30.0, 25.0, 70.0), [32, 32]);
    (shot.camera.position[2], shot.time_s) = (-200.0, 9.0);
    let (mut world, mut view) = (World::new(&GPU.renderer), View::new(&GPU.renderer));
    let home = shot.play(&mut world, &mut view);
    for shift in [DVec3::new(1e4, 0.0, -3e3), DVec3::splat(6.4e6)] {
        let mut moved = shot.clone();
        (moved.environment.space.origin, moved.camera.position) =
            (shift.into(), (DVec3::from(shot.camera.position) + shift).into());
        assert_at_most(moved.play(&mut world, &mut view).summed_error(&home), 0.005, "change");
    }
}

#[test]
fn the_sea_keeps_its_detail_far_from_the_origin() {
    let step = |east_m: f64| {
        let mut shot = Shot::new(&flooded(vacuum(50.0), ocean(5.0)), perspective(-3.0, 30.0, 45.0, 40.0), [32, 32]);
        (shot.environment.space.shape, shot.camera.position[0]) = (WorldShape::Flat, east_m);
        let before = drawn_points(&shot);
        shot.camera.position[0] += 1e-3;
        let moved = drawn_points(&shot).into_iter().zip(before).map(|(after, before)| (after.y - before.y).abs());
        moved.sum::<f64>() as f32 / 1024.0
    };
    assert_at_most(step(6.4e6), 1e-3, "mean change of height after a millimetre");
}
