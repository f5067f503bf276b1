//! Point and spot lights in fog, volumes and clouds.

use airlight::wgpu30::{Composite, Frame, LightShadows, View, World};
use airlight::{CloudKind, Depth, HostBindings, Light, ShadowMap, Spot};
use airlight_reference::{LampInFog, Phase, Sampling};
use glam::camera::rh::{proj::directx, view::look_to_mat4};
use glam::{DVec3, Vec3, Vec4};
use wgpu30::TextureFormat;

use crate::harness::{
    Dice, GPU, Picture, Shot, assert_at_most, assert_close, blank, block, camera, evaluate, fill, lamp_in_mist, look,
    once_scattered, panorama, perspective, read, vacuum, with_layer,
};

const END_M: f32 = 60.0;

fn walled(shot: Shot) -> Shot {
    shot.with_depth(|_, _| END_M)
}

/// By quadrature, for the shot's lights as plain points.
pub fn quadrature(shot: &Shot, tint: impl Fn(DVec3) -> DVec3) -> Picture {
    Picture::from_fn(shot.size, |x, y| {
        let light = |light: &Light| {
            let end_m = shot.depth.at(x, y).x.into();
            once_scattered(&shot.environment, light.position.into(), shot.ray(x, y), end_m, &tint).as_vec3()
                * Vec3::from(light.intensity)
        };
        shot.environment.lights.iter().map(light).sum::<Vec3>().extend(1.0)
    })
}

/// glTF's fade between two angles from `axis`, in degrees.
pub fn cone(axis: DVec3, inner: f64, outer: f64) -> impl Fn(DVec3) -> DVec3 {
    let [inner, outer] = [inner, outer].map(|degrees| degrees.to_radians().cos());
    move |away| {
        DVec3::splat(((away.normalize().dot(axis.normalize()) - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2))
    }
}

#[test]
fn a_lamp_in_thin_to_thick_fog_is_like_path_tracing() {
    let cases =
        [(0.02, 0.7, 1.0), (0.06, 0.85, 1.0), (0.1, 0.3, 1.0), (0.15, 0.7, 0.85), (0.25, 0.8, 1.0), (0.3, 0.5, 1.0)];
    let mut worst = 0.0f32;
    for (index, (extinction, g, albedo)) in cases.into_iter().enumerate() {
        let (center, size) = (DVec3::new(5.0, 6.0, -10.0), DVec3::new(70.0, 30.0 + 12.0 * index as f64, 90.0));
        let (position, mut environment) = (DVec3::new(-1.2, 2.2, -16.0), vacuum(30.0));
        environment.sun.irradiance = [0.0; 3];
        environment.volumes.push(block(center.into(), size.into(), extinction as f32));
        (environment.volumes[0].g, environment.volumes[0].albedo) = (g as f32, [albedo as f32; 3]);
        environment.lights.push(Light::new(position.into(), [1.0; 3]));
        let shot = Shot::new(&environment, perspective(1.0, 0.0, 0.0, 80.0), [126, 126]);
        let corners = [center - size / 2.0, center + size / 2.0];
        let lamp = LampInFog { position, corners, extinction, albedo, phase: Phase::new(g) };
        // A path that grazes the lamp outweighs thousands of others, so each pixel is the median of three means.
        let traced = Picture::from_fn([6, 6], |x, y| {
            let mut means = [0, 1, 2].map(|turn| {
                let sampling = Sampling::new((1200.0 / extinction) as u32).stream(u64::from(36 * turn + 6 * y + x));
                lamp.radiance(shot.ray(21 * x + 10, 21 * y + 10), f64::MAX, sampling).mean.x as f32
            });
            means.sort_by(f32::total_cmp);
            Vec4::splat(means[1])
        });
        let whole = shot.render_afresh();
        let found = Picture::from_fn([6, 6], |x, y| whole.at(21 * x + 10, 21 * y + 10));
        let (summed, median) = (found.summed_error(&traced), found.median_error(&traced));
        let gain = found.mean().x / traced.mean().x;
        println!(
            "extinction {extinction}, g {g}, albedo {albedo}: summed {summed:.3}, median {median:.3}, gain {gain:.3}"
        );
        worst = worst.max(summed).max(median);
    }
    assert_at_most(worst, 0.2, "lamps against path tracing");
}

#[test]
fn a_light_close_to_a_ray_is_steady_and_agrees_with_quadrature() {
    for distance_m in [2.0, 10.0, 40.0] {
        let shot =
            walled(Shot::new(&lamp_in_mist(0.02, [0.1, 0.0, -distance_m]), perspective(0.0, 0.0, 0.0, 40.0), [33, 33]));
        let mut view = View::new(&GPU.renderer);
        let frames = [(); 3].map(|()| shot.render_in(&mut view));
        assert!(frames[0] == frames[1] && frames[1] == frames[2], "a still scene flickers");
        let expected = quadrature(&shot, |_| DVec3::ONE);
        assert_close(frames[0].rgb(16, 16), expected.rgb(16, 16), 0.03, "0.1 m from the light");
        assert_at_most(frames[0].summed_error(&expected), 0.03, "the whole halo");
    }
}

#[test]
fn surfaces_at_any_depth_end_the_glow_in_any_projection() {
    let mut dice = Dice::new(11);
    let depths: Vec<_> = (0..1024).map(|_| dice.between(0.5, 4.0).exp() as f32).collect();
    let front = camera(0.0, look(0.0, 0.0), directx::orthographic(-8.0, 8.0, -8.0, 8.0, 0.0, 100.0));
    for camera in [perspective(0.0, 0.0, 0.0, 60.0), panorama(0.0), front] {
        let shot = Shot::new(&lamp_in_mist(0.03, [1.1, 0.7, -12.0]), camera, [32, 32]);
        let shot = shot.with_depth(|x, y| depths[(32 * y + x) as usize]);
        assert_at_most(
            shot.render().summed_error(&quadrature(&shot, |_| DVec3::ONE)),
            0.08,
            "glow before scattered depths",
        );
    }
}

#[test]
fn a_spots_beam_agrees_with_quadrature_from_any_side() {
    for axis in [DVec3::NEG_Y, DVec3::new(0.3, -0.2, 1.0), DVec3::new(-0.4, -0.3, -1.0)] {
        let mut environment = lamp_in_mist(0.02, [1.0, 4.0, -15.0]);
        environment.lights[0].spot = Some(Spot::new(axis.as_vec3().into(), 10.0, 35.0));
        let shot = walled(Shot::new(&environment, perspective(0.0, 0.0, 0.0, 50.0), [48, 48]));
        assert_at_most(shot.render().summed_error(&quadrature(&shot, cone(axis, 10.0, 35.0))), 0.1, "a beam");
    }
}

#[test]
fn a_swept_torch_leaves_no_trail() {
    let (mut world, mut view) = (World::new(&GPU.renderer), View::new(&GPU.renderer));
    let torch = |frame: u32, intensity| {
        let (mut environment, turn) = (lamp_in_mist(0.05, [0.2, -0.2, 0.0]), (3.0 * frame as f32 - 15.0).to_radians());
        environment.lights[0].spot = Some(Spot::new([turn.sin(), 0.0, -turn.cos()], 5.0, 15.0));
        environment.lights[0].intensity = [intensity; 3];
        let shot = walled(Shot::new(&environment, perspective(0.0, 0.0, 0.0, 60.0), [24, 24]));
        Shot { time_s: f64::from(frame) / 60.0, ..shot }
    };
    let swept = (0..10).map(|frame| torch(frame, 1.0).play(&mut world, &mut view)).collect::<Vec<_>>().remove(9);
    assert!(swept.mean().x > 1e-5, "{}", swept.mean());
    assert_at_most(swept.summed_error(&torch(9, 1.0).render_afresh()), 0.001, "the trail of a moving beam");
    assert_at_most(torch(10, 0.0).play(&mut world, &mut view).mean().x / swept.mean().x, 0.02, "light left when off");
}

#[test]
fn a_light_at_the_eye_stays_finite() {
    let shot = walled(Shot::new(&lamp_in_mist(0.5, [0.0; 3]), perspective(0.0, 0.0, 0.0, 60.0), [5, 5])).render();
    assert!(shot.is_finite() && shot.mean().x > 0.0, "{shot:?}");
}

#[test]
fn as_many_lights_as_allowed_add_up_and_one_more_is_refused_by_name() {
    let (mut dice, mut environment) = (Dice::new(5), lamp_in_mist(0.01, [0.0; 3]));
    let scatter = |_| {
        let mut light = Light::new(dice.point(-50.0, 50.0).into(), dice.point(0.0, 1.0).as_vec3().into());
        light.range = Some(8.0);
        light
    };
    environment.lights = (0..Light::MAX).map(scatter).collect();
    let shot = walled(Shot::new(&environment, perspective(0.0, 0.0, 0.0, 20.0), [16, 16]));
    let near_the_view =
        |light: &Light| DVec3::from(light.position).truncate().length() < 8.5 - 0.26 * light.position[2];
    let mut fewer = shot.clone();
    fewer.environment.lights.retain(near_the_view);
    let expected = quadrature(&fewer, |away| DVec3::splat((1.0 - (away.length() / 8.0).powi(4)).max(0.0)));
    assert_at_most(shot.render_afresh().summed_error(&expected), 0.08, "2048 lights");
    environment.lights.push(Light::default());
    let refusal = environment.validate().unwrap_err().to_string();
    assert!(refusal.contains("`light`") && refusal.contains("2048"), "{refusal}");
}

#[test]
fn a_lights_shadow_map_cuts_its_beam() {
    let (position, mut environment) = (Vec3::new(0.0, 6.0, -15.0), lamp_in_mist(0.02, [0.0, 6.0, -15.0]));
    environment.lights[0].spot = Some(Spot::new([0.0, -1.0, 0.0], 25.0, 40.0));
    let shot = walled(Shot::new(&environment, perspective(0.0, 0.0, 0.0, 50.0), [48, 48]));
    // A board 3 m below it covers the west half.
    let lens = directx::perspective_infinite_reverse(90f32.to_radians(), 1.0, 0.1);
    let map =
        ShadowMap::new((lens * look_to_mat4(position, Vec3::NEG_Y, Vec3::NEG_Z)).to_cols_array_2d(), Depth::Reversed);
    let texture = blank([64, 64], TextureFormat::Depth32Float);
    fill(&texture, 0, |x, _, _| Vec4::splat(if x < 32 { 0.1 / 3.0 } else { 0.0 }));
    let [color, depth] = shot.textures(TextureFormat::Rgba32Float, TextureFormat::R32Float);
    let target = blank(shot.size, TextureFormat::Rgba32Float);
    let render = |light: usize| {
        let maps = [(light, map.clone())];
        let frame =
            Frame::new(&environment, &shot.camera, Composite::new(&color, &depth, Depth::Radial).with_target(&target));
        let frame = frame.with_light_shadows(LightShadows::new(&texture, &maps));
        let (mut world, mut view) = (World::new(&GPU.renderer), View::new(&GPU.renderer));
        GPU.submit(|encoder| GPU.renderer.render(encoder, &mut world, &mut view, &frame))
    };
    render(0).unwrap();
    let beam = cone(DVec3::NEG_Y, 25.0, 40.0);
    let expected = quadrature(&shot, |away| beam(away) * f64::from(away.x > 0.0 || away.y > -3.0));
    assert!(expected.summed_error(&quadrature(&shot, &beam)) > 0.2);
    assert_at_most(read(&target, 0).summed_error(&expected), 0.14, "a shadowed beam");
    assert!(render(1).unwrap_err().to_string().contains("light_shadows[0]"));
}

#[test]
fn a_lamp_below_a_cloud_lights_its_base() {
    let mut environment = with_layer(vacuum(30.0), CloudKind::Stratus, 1.0);
    (environment.sun.irradiance, environment.cloud_layers[0].base) = ([0.0; 3], Some(500.0));
    environment.lights.push(Light::new([0.0, 0.0, -300.0], [1e6; 3]));
    let picture = Shot::new(&environment, perspective(0.0, 0.0, 60.0, 20.0), [8, 8]).in_flight().render_afresh();
    // A thick white cloud sends back about half of what it gets, as a matte surface would.
    let matte = 1e6 / 550f32.powi(2) / std::f32::consts::PI;
    assert!((0.25..1.0).contains(&(picture.mean().x / matte)), "{} of a white surface", picture.mean().x / matte);
}

#[test]
fn hosts_light_their_surfaces_with_the_lights_in_range() {
    let (mut dice, mut environment) = (Dice::new(9), lamp_in_mist(0.01, [0.0; 3]));
    let scatter = |_| {
        let mut light = Light::new(dice.point(-30.0, 30.0).into(), [1.0, 0.5, 0.25]);
        (light.range, light.candela, light.fog_gain) = (Some(20.0), Some(256e3), 7.0);
        light
    };
    environment.lights = (0..100).map(scatter).collect();
    let shot = Shot::new(&environment, perspective(0.0, 0.0, 0.0, 90.0), [64, 64]);
    let inputs: Vec<_> = (0..200).map(|_| [dice.point(-30.0, 30.0).as_vec3(), Vec3::Y]).collect();
    let bindings = HostBindings::new(0, 2).with_reflection(false).with_transport(false);
    for ([point, normal], found) in inputs.iter().zip(evaluate(&shot, &bindings, "lamplight(a, b)", &inputs)) {
        let irradiance = environment.lights.iter().map(|light| {
            let toward = DVec3::from(light.position).as_vec3() - point;
            let fade = (1.0 - (toward.length() / 20.0).powi(4)).max(0.0);
            2.0 * Vec3::from(light.intensity) * fade * toward.normalize().dot(*normal).max(0.0)
                / toward.length_squared()
        });
        assert_close(found + 1e-6, irradiance.sum::<Vec3>() + 1e-6, 0.002, "irradiance");
    }
}
