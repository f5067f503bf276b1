//! Transparents get what opaque surfaces get, from every medium.

use airlight::wgpu30::{Composite, View};
use airlight::{CloudKind, Environment, HostBindings, Light};
use glam::{Vec3, Vec4};
use wgpu30::TextureFormat;

use crate::harness::{
    GPU, Picture, Shot, assert_at_most, assert_close, block, clear_day, ellipsoid, evaluate, fill, fog, misty_day,
    perspective, read, texture, vacuum, with_layer,
};

const PAINT: Vec3 = Vec3::new(0.05, 0.04, 0.02);

/// Mist, a soft bank, a box and a lamp, north of the camera.
fn street() -> Environment {
    let (mut environment, mut bank) = (misty_day(20.0), ellipsoid([0.0, 2.0, -60.0], [80.0, 20.0, 60.0], 0.03));
    (bank.edge, bank.noise) = (8.0, 0.5);
    environment.volumes = vec![bank, block([4.0, 2.0, -300.0], [60.0, 15.0, 400.0], 0.004)];
    environment.lights.push(Light::new([1.0, 4.0, -50.0], [30.0, 20.0, 10.0]));
    environment
}

/// A blended pane of alpha 1 at each pixel's depth in `opaque`, over the picture of `behind`.
fn blended(behind: &Shot, opaque: &Shot) -> Picture {
    let point = |(x, y, depth): (u32, u32, Vec3)| [opaque.ray(x, y).direction.as_vec3() * depth.x, PAINT];
    let points: Vec<_> = opaque.depth.colors().map(point).collect();
    let bindings = HostBindings::new(0, 2).with_light(false).with_reflection(false);
    let colors = evaluate(behind, &bindings, "airlight_apply(airlight_transport(a), b)", &points);
    Picture { size: opaque.size, pixels: colors.into_iter().map(|color| color.extend(1.0)).collect() }
}

fn painted(shot: &Shot, depth: impl Fn(u32, u32) -> f32) -> Shot {
    shot.clone().with_depth(depth).with_color(|_, _| PAINT.extend(1.0))
}

#[test]
fn a_pane_a_kilometre_long_is_right_before_inside_and_behind_fog_and_lamplight() {
    let sky = Shot::new(&street(), perspective(2.0, 0.0, 2.0, 20.0), [24, 24]);
    let pane = painted(&sky, |x, _| 5.0 * 200f32.powf(x as f32 / 23.0));
    blended(&sky, &pane).assert_matches(&pane.settled(), 0.02, "a long pane");
}

#[test]
fn a_pane_is_right_before_and_behind_a_layer_and_roughly_right_inside() {
    let mut environment = with_layer(vacuum(50.0), CloudKind::Stratus, 1.0);
    let layer = &mut environment.cloud_layers[0];
    (layer.base, layer.top, layer.extinction) = (Some(500.0), Some(900.0), Some(0.01));
    let sky = Shot::new(&environment, perspective(0.0, 200.0, 80.0, 3.0), [4, 4]).with_sharp_clouds();
    let errors = [300.0, 560.0, 620.0, 700.0, 800.0, 2000.0].map(|distance_m| {
        let pane = painted(&sky, |_, _| distance_m);
        blended(&sky, &pane).summed_error(&pane.settled())
    });
    let [before, inside @ .., behind] = errors;
    assert_at_most(before.max(behind), 0.02, "panes before and behind a layer");
    // Only the ray's whole light is kept, and a pane inside takes its share from a model of an even cloud.
    assert_at_most(inside.into_iter().fold(0.0, f32::max), 0.12, &format!("panes inside a layer {inside:.3?}"));
}

#[test]
fn a_pane_keeps_its_coverage_as_it_sinks_below_sea_level() {
    let sky = Shot::new(&misty_day(30.0), perspective(2.0, 0.0, 0.0, 40.0), [4, 4]);
    let points: Vec<_> = (-10..=10).map(|height| [Vec3::new(0.0, height as f32 - 2.0, -40.0), Vec3::ONE]).collect();
    let bindings = HostBindings::new(0, 2).with_light(false).with_reflection(false);
    let colors = evaluate(&sky, &bindings, "airlight_apply(airlight_transport(a), b)", &points);
    for pair in colors.windows(2) {
        assert!(pair[0].min_element() > 0.9, "{colors:?}");
        assert_close(pair[0], pair[1], 0.005, "a pane a metre lower");
    }
}

#[test]
fn a_far_mountain_keeps_its_haze_through_glass() {
    let shot = Shot::new(&clear_day(30.0), perspective(500.0, 0.0, 0.0, 1.0), [1, 1]);
    let mountain = painted(&shot, |_, _| 30e3);
    let bindings = HostBindings::new(0, 2).with_light(false).with_reflection(false);
    let panes =
        [(1.0, Vec3::new(0.3, 0.1, 0.1), 0.3), (2e3, Vec3::new(0.1, 0.3, 0.1), 0.4), (12e3, Vec3::splat(0.2), 0.5)];
    let points = panes.map(|(distance_m, color, _)| [Vec3::NEG_Z * distance_m, color]);
    let fogged = evaluate(&mountain, &bindings, "airlight_apply(airlight_transport(a), b)", &points);
    let seen = mountain.render().rgb(0, 0);

    // Clear glass passes on what lies behind it, less its own small reflection.
    let glass = evaluate(&mountain, &bindings, "airlight_apply(airlight_transport(a), b)", &[[Vec3::NEG_Z, seen]])[0];
    assert_close(glass, seen, 0.01, "through clear glass");

    let found = panes.iter().zip(fogged).rev().fold(seen, |behind, ((.., alpha), color)| behind.lerp(color, *alpha));
    let tracer = crate::harness::tracer(&shot.environment);
    let traced = |distance_m: f32, color: Vec3| {
        let (ray, sampling) = (shot.ray(0, 0), airlight_reference::Sampling::new(4000));
        tracer.radiance(ray, Some(distance_m.into()), sampling).mean.as_vec3()
            + color * tracer.transmittance(ray, distance_m.into()).as_vec3()
    };
    let over =
        |behind: Vec3, (distance_m, color, alpha): &(f32, Vec3, f32)| behind.lerp(traced(*distance_m, *color), *alpha);
    assert_close(found, panes.iter().rev().fold(traced(30e3, PAINT), over), 0.03, "through three tinted panes");
}

#[test]
fn volumes_and_lamps_look_the_same_far_from_the_origin_with_z_up_in_centimetres() {
    let mut shot =
        painted(&Shot::new(&street(), perspective(2.0, 0.0, 2.0, 20.0), [24, 24]), |x, _| 40.0 + 9.0 * x as f32);
    shot.environment.volumes[0].falloff = 0.1;
    shot.environment.lights[0].spot = Some(Default::default());
    let mut moved = shot.clone().with_depth(|x, y| 100.0 * shot.depth.at(x, y).x);
    let origin = glam::DVec3::new(6.4e8, -1e6, 3e5);
    let place = |[x, y, z]: [f64; 3]| (origin + glam::DVec3::new(x, -z, y) * 100.0).into();
    let Environment { space, volumes, lights, .. } = &mut moved.environment;
    (space.up, space.metres_per_unit, space.origin) = (airlight::UpAxis::Z, 0.01, origin.into());
    for volume in volumes {
        volume.center = place(volume.center);
        volume.size.swap(1, 2);
    }
    (lights[0].position, moved.camera.position) = (place(lights[0].position), place(shot.camera.position));
    moved.camera.world_from_view = shot.camera.world_from_view.map(|[x, y, z]| [x, -z, y]);
    assert_at_most(moved.render().summed_error(&shot.render()), 0.005, "in another space");
}

#[test]
fn multisampled_wires_before_volumes_and_lamps_are_fogged_sample_by_sample() {
    let mut environment = street();
    environment.fog = Some(fog(0.03, 0.01));
    let behind = Shot::new(&environment, perspective(2.0, 0.0, 2.0, 20.0), [10, 10]);
    let samples = [0, 1, 2, 3].map(|sample| painted(&behind, |x, _| if sample < x % 5 { 2.0 } else { 500.0 }));
    let [color, depth] =
        [TextureFormat::Rgba16Float, TextureFormat::R16Float].map(|format| texture(behind.size, format, 4, 1));
    fill(&color, 0, |_, _, _| PAINT.extend(1.0));
    fill(&depth, 0, |x, y, sample| samples[sample as usize].depth.at(x, y));
    let target = texture(behind.size, TextureFormat::Rgba16Float, 1, 1);
    let composite = Composite::new(&color, &depth, behind.depth_kind).with_target(&target);
    behind.draw(&mut View::new(&GPU.renderer), composite).unwrap();
    let apart = samples.map(|shot| shot.render());
    let mean = Picture::from_fn(behind.size, |x, y| apart.iter().map(|picture| picture.at(x, y)).sum::<Vec4>() / 4.0);
    read(&target, 0).assert_matches(&mean, 0.02, "4x MSAA");
}
