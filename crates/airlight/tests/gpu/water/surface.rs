//! Water from above.

use airlight::wgpu30::{Composite, View};
use airlight::{CloudKind, Error, Exclusion, HostBindings, Light};
use glam::{Vec3, Vec4};
use wgpu30::{self as wgpu, TextureFormat};

use super::sea::{INDEX, SCATTERING, flooded, left_after, ocean, river, surf, surface_at, with_floor};
use crate::harness::{
    GPU, Picture, Shot, assert_at_most, assert_close, blank, clear_day, evaluate, perspective, vacuum, with_layer,
};

fn reflectance(incidence: f32) -> f32 {
    let refraction = (incidence.sin() / INDEX).asin();
    let (apart, together) = (incidence - refraction, incidence + refraction);
    0.5 * ((apart.sin() / together.sin()).powi(2) + (apart.tan() / together.tan()).powi(2))
}

#[test]
fn flat_water_mirrors_the_sky_by_fresnels_law() {
    let mut black = ocean(0.0);
    black.scattering = Some([0.0; 3]);
    for (incidence, expected) in
        [(0.0, 0.0204), (60.0, reflectance(60f32.to_radians())), (82.0, reflectance(82f32.to_radians()))]
    {
        let seen =
            |environment, pitch| Shot::new(&environment, perspective(2.0, 180.0, pitch, 0.01), [1, 1]).render().mean();
        let (sky, water) =
            (seen(clear_day(30.0), 90.0 - incidence), seen(flooded(clear_day(30.0), black.clone()), incidence - 90.0));
        assert_close(water / sky, Vec3::splat(expected), 0.02, &format!("at {incidence} degrees"));
    }
}

#[test]
fn glitter_returns_the_light_that_the_surface_reflects() {
    let mut water = ocean(4.0);
    water.scattering = Some([0.0; 3]);
    // From so high that no wave shows, over all the glitter of a sun overhead.
    let shot = Shot::new(&flooded(vacuum(90.0), water), perspective(3e4, 0.0, -90.0, 110.0), [48, 48]);
    let pixel = (2.0 * 55f32.to_radians().tan() / 48.0).powi(2);
    let picture = shot.render();
    let flux = picture.colors().map(|(x, y, color)| color.y * pixel * shot.ray(x, y).direction.y.powi(4) as f32);
    assert_at_most((flux.sum::<f32>() / 0.0204 - 1.0).abs(), 0.1, "reflected share");
}

#[test]
fn a_bed_fades_by_the_length_of_the_refracted_way() {
    let mut sloping = river(0.05);
    sloping.course.iter_mut().for_each(|point| point.position[0] = 0.0);
    for (what, water, tilt) in [("lake", ocean(0.0), 0.0), ("river", sloping, 0.04f32.atan())] {
        for (pitch, depth_m) in [(-90.0f32, 3.0), (-50.0, 0.5), (-25.0, 2.0)] {
            let grazing = -pitch.to_radians() - tilt;
            let shot =
                Shot::new(&flooded(vacuum(30.0), water.clone()), perspective(2.0, 0.0, pitch.into(), 0.01), [1, 1]);
            let found = shot.with_depth(|_, _| (2.0 * tilt.cos() + depth_m) / grazing.sin()).transmittance().mean();
            let length_m = depth_m / (1.0 - (grazing.cos() / INDEX).powi(2)).sqrt();
            let entering = 1.0 - reflectance((std::f32::consts::FRAC_PI_2 - grazing).max(1e-3));
            assert_close(found, left_after(length_m) * entering / (INDEX * INDEX), 0.01, &format!("{what} at {pitch}"));
        }
    }
}

#[test]
fn there_is_no_step_at_the_shore() {
    for water in [ocean(0.0), river(0.7)] {
        let shot = Shot::new(&flooded(clear_day(30.0), water), perspective(2.0, 0.0, -90.0, 0.01), [200, 1]);
        let picture = shot.with_depth(|x, _| 1.85 + 0.0015 * x as f32).with_color(|_, _| Vec4::splat(0.05)).render();
        assert_close(picture.rgb(0, 0), Vec3::splat(0.05), 0.01, "dry ground");
        assert!(picture.rgb(199, 0).x < 0.032);
        let steps = (1..200).map(|x| (picture.rgb(x, 0) - picture.rgb(x - 1, 0)).abs().max_element() / 0.05);
        assert_at_most(steps.fold(0.0, f32::max), 0.1, "the greatest step");
    }
}

#[test]
fn refraction_bends_the_bed_and_never_takes_the_foreground() {
    let shot = Shot::new(&flooded(vacuum(-30.0), ocean(6.0)), perspective(3.0, 0.0, -90.0, 20.0), [64, 64]);
    let is_post = |x: u32| x % 8 < 2;
    let stripe = |y: u32| (y / 4 % 2) as f32;
    let shot = shot.with_depth(|x, _| if is_post(x) { 1.0 } else { 6.0 });
    let picture = shot.with_color(|x, y| if is_post(x) { Vec4::X } else { Vec4::Z * stripe(y) }).render();
    let water: Vec<_> = picture.colors().filter(|(x, ..)| !is_post(*x)).collect();
    // The water mirrors 2% of the posts overhead, and would let 16% through.
    assert!(water.iter().all(|(.., color)| color.x < 0.025), "the posts' red shows in the water");
    let moved = water.iter().filter(|(_, y, color)| (color.z > 0.1) != (stripe(*y) > 0.0)).count();
    assert!(moved > water.len() / 10, "{moved} pixels show another stripe");
}

#[test]
fn the_scene_is_mirrored_where_it_is_on_screen() {
    let shot = Shot::new(&flooded(vacuum(-30.0), ocean(0.0)), perspective(2.0, 0.0, 0.0, 50.0), [48, 48]);
    // A wall 20 m off and 5 m high, red on the left and green on the right.
    let on_wall = |x, y| shot.ray(x, y).origin + shot.ray(x, y).direction * (-20.0 / shot.ray(x, y).direction.z);
    let depth =
        |x, y| if on_wall(x, y).y.abs() < 5.0 { on_wall(x, y).distance(shot.ray(x, y).origin) as f32 } else { 0.0 };
    let paint = |x, y| if on_wall(x, y).y < 0.0 { Vec4::W } else { [Vec4::X, Vec4::Y][usize::from(x >= 24)] };
    let picture = shot.clone().with_depth(depth).with_color(paint).render();
    for (x, y, color) in picture.colors().filter(|(x, y, _)| (6..42).contains(x) && on_wall(*x, *y).y < -0.6) {
        let mirrored =
            reflectance((-shot.ray(x, y).direction.y as f32).acos()) * [Vec3::X, Vec3::Y][usize::from(x >= 24)];
        match -on_wall(x, y).y {
            ..4.4 => assert_close(color, mirrored, 0.03, &format!("pixel {x}, {y}")),
            5.6.. => assert_eq!(color, Vec3::ZERO, "pixel {x}, {y}"),
            _ => {}
        }
    }
}

#[test]
fn clouds_shade_the_water() {
    let glitter = |environment| {
        Shot::new(&flooded(environment, ocean(6.0)), perspective(20.0, 40.0, -40.0, 20.0), [12, 12])
            .in_flight()
            .render()
            .mean()
            .y
    };
    let (clear, overcast) = (glitter(clear_day(40.0)), glitter(with_layer(clear_day(40.0), CloudKind::Stratus, 1.0)));
    assert!(overcast < 0.1 * clear, "{overcast} under cloud, and {clear} without");
}

#[test]
fn calm_water_mirrors_sharp_clouds() {
    let mut black = ocean(0.0);
    black.scattering = Some([0.0; 3]);
    let environment = flooded(with_layer(clear_day(40.0), CloudKind::Cumulus, 0.5), black);
    let shot = Shot::new(&environment, perspective(2.0, 200.0, 0.0, 20.0), [64, 64]).with_sharp_clouds().in_flight();
    let picture = shot.render();
    let unmirrored = |x, y| picture.at(x, 63 - y) / reflectance((shot.ray(x, y).direction.y as f32).acos());
    let found = Picture::from_fn([64, 22], |x, y| unmirrored(x, y + 8));
    assert_at_most(found.summed_error(&picture.crop([0, 8], [64, 22])), 0.02, "against the sky above");
}

#[test]
fn lamps_glitter_on_the_water_and_glow_in_it() {
    let lit = |lamp_m, camera| {
        let mut environment = flooded(vacuum(-30.0), ocean(0.0));
        environment.lights.push(Light::new(lamp_m, [1.0; 3]));
        Shot::new(&environment, camera, [33, 33]).render()
    };
    // Its image is 4 m from the eye, and sends the share that Fresnel's law gives.
    let image = lit([0.0, 2.0, 0.0], perspective(2.0, 0.0, -90.0, 6.0));
    let flux = image.mean().x * (2.0 * 3f32.to_radians().tan()).powi(2);
    assert_at_most((flux / (0.0204 / 16.0) - 1.0).abs(), 0.05, "a lamp's image");
    let glow = lit([1.0, -10.0, -5.0], perspective(-10.0, 0.0, 0.0, 0.01)).mean();
    let once = |step: u32| {
        let (along_m, apart_m) = (0.01 * step as f32, (0.01 * step as f32 - 5.0).hypot(1.0));
        let phase = 0.36 / (4.0 * std::f32::consts::PI * (1.64 - 1.6 * (5.0 - along_m) / apart_m).powf(1.5));
        0.01 * SCATTERING * phase * left_after(along_m + apart_m) / (apart_m * apart_m)
    };
    assert_close(glow, (0..4000).map(once).sum(), 0.2, "a sunken lamp's glow");
}

#[test]
fn foam_grows_with_the_wind_and_where_waves_break() {
    // Only foam is bright in red, with the sun low behind.
    let white = |water, position, fov| {
        let mut shot = Shot::new(&flooded(vacuum(30.0), water), perspective(0.0, 220.0, -70.0, fov), [96, 96]);
        shot.camera.position = position;
        shot.render().mean().x / (0.5 / std::f32::consts::PI)
    };
    let [breeze, gale] = [4.0, 16.0].map(|wind| white(ocean(wind), [0.0, 150.0, 0.0], 50.0));
    // Monahan's law has 0.04% and 5%.
    assert!(breeze < 0.005 && (0.015..0.12).contains(&gale), "{breeze} and {gale}");
    let [outside, inside] = [-200.0, -25.0].map(|z| white(surf(1.5), [0.0, 40.0, z], 40.0));
    assert!(outside < 0.01 && inside > 0.1, "{outside} beyond the surf and {inside} in it");
}

#[test]
fn the_beach_is_wet_as_high_as_the_waves_run() {
    let environment = flooded(vacuum(30.0), surf(1.0));
    let is_bare = |time_s: &f64| surface_at(&environment, *time_s).at([0.0, 0.08, 2.0]).unwrap().depth < -0.08;
    let time_s = (0..16).map(|step| 0.5 * f64::from(step)).find(is_bare).unwrap();
    let [low, high] = [2.0, 20.0].map(|south_m| {
        let mut shot = Shot { time_s, ..Shot::new(&environment, perspective(3.0, 0.0, -90.0, 0.01), [1, 1]) };
        shot.camera.position[2] = south_m;
        with_floor(shot, south_m / 25.0).transmittance().mean()
    });
    assert!((0.45..0.7).contains(&low.x) && high == Vec3::ONE, "{low} and {high}");
}

#[test]
fn a_heeling_hull_stays_dry() {
    let mut hull = Exclusion::default();
    (hull.size, hull.roll) = ([3.0, 4.0, 8.0], 20.0);
    let mut environment = flooded(vacuum(30.0), ocean(5.0));
    environment.exclusions.push(hull);
    let shot = with_floor(Shot::new(&environment, perspective(20.0, 0.0, -90.0, 20.0), [15, 15]), -1.0);
    let picture = shot.transmittance();
    assert_eq!(picture.rgb(7, 7), Vec3::ONE, "the floor of the hull");
    assert!(picture.rgb(0, 7).z < 0.6 && picture.rgb(14, 7).z < 0.6, "the bed beside it");
    let points = [[Vec3::new(0.0, -21.0, 0.0), Vec3::ZERO], [Vec3::new(5.0, -23.0, 0.0), Vec3::ZERO]];
    let depths = evaluate(&shot, &HostBindings::new(0, 2), "vec3f(airlight_water_depth(a))", &points);
    let asked = surface_at(&environment, 0.0).at([5.0, -3.0, 0.0]).unwrap().depth as f32;
    assert!(depths[0].x == 0.0 && (depths[1].x - asked).abs() < 0.03, "{depths:?} for {asked}");
}

#[test]
fn far_waves_do_not_shimmer() {
    let mut shot = Shot::new(&flooded(clear_day(40.0), ocean(7.0)), perspective(30.0, 200.0, -2.0, 3.0), [24, 24]);
    let before = shot.render();
    // A third of a pixel.
    shot.camera = perspective(30.0, 200.04, -2.0, 3.0);
    assert_at_most(shot.render().summed_error(&before), 0.02, "change");
}

#[test]
fn a_colour_that_cannot_be_read_is_refused() {
    let shot = Shot::new(&flooded(vacuum(30.0), ocean(0.0)), perspective(2.0, 0.0, 0.0, 40.0), [4, 4]);
    let depth = blank(shot.size, TextureFormat::R32Float);
    let color = GPU.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: depth.size(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: TextureFormat::Rgba16Float,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let refusal = shot.draw(&mut View::new(&GPU.renderer), Composite::new(&color, &depth, shot.depth_kind));
    assert!(matches!(refusal, Err(Error::Texture { role: "color", .. })), "{refusal:?}");
}
