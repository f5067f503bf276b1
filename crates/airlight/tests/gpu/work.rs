//! Only what has changed is computed, and what has changed is never left stale.

use airlight::wgpu30::{Composite, Frame, Prepare, View, World};
use airlight::{Camera, CloudKind, Environment};
use wgpu30::{self as wgpu, TextureFormat};

use crate::harness::{GPU, Gpu, Picture, Shot, blank, clear_day, fog, misty_day, perspective, read, with_layer};

#[test]
fn an_unchanged_sky_runs_no_table_or_probe_pass() {
    // Timestamps are the one public list of passes. They are optional, so this test has a device of its own.
    let gpu = Gpu::new(wgpu::Features::TIMESTAMP_QUERY, wgpu::Limits::defaults());
    let (mut world, mut view, mut time) = (World::new(&gpu.renderer), View::new(&gpu.renderer), 0.0);
    let mut passes = |environment: &Environment, camera: &Camera| -> Vec<(&str, &str)> {
        time += 0.02;
        gpu.renderer.start_timing(&gpu.queue).unwrap();
        let timings = gpu.submit(|encoder| {
            gpu.renderer.update(encoder, &mut world, environment, time).unwrap();
            gpu.renderer.prepare(encoder, &world, &mut view, &Prepare::new(camera, [16, 16])).unwrap();
            gpu.renderer.finish_timing(encoder)
        });
        gpu.wait_until(|| timings.passes().is_some());
        timings.passes().unwrap().iter().map(|pass| (pass.call, pass.name)).collect()
    };
    let tables = |passes: &[(&str, &str)]| passes.iter().filter(|(call, _)| *call == "update").count();
    let probes = |passes: &[(&str, &str)]| passes.iter().filter(|(_, name)| name.contains("probe")).count();

    let (mut environment, mut camera) = (misty_day(20.0), perspective(30.0, 0.0, 0.0, 60.0));
    let first = passes(&environment, &camera);
    assert!(tables(&first) > 0 && probes(&first) > 0, "{first:?}");
    assert_eq!(passes(&environment, &camera), [], "nothing changed");

    camera = perspective(30.0, 70.0, 10.0, 60.0);
    let turned = passes(&environment, &camera);
    assert_eq!((tables(&turned), probes(&turned)), (0, 0), "the camera turned: {turned:?}");

    (environment.space.origin[0], camera.position[0]) = (10e3, 10e3);
    assert_eq!(passes(&environment, &camera), [], "the origin moved");

    environment.sun.elevation += 5.0;
    let later = passes(&environment, &camera);
    assert!(probes(&later) > 0 && tables(&later) < tables(&first), "the sun moved: {later:?}");

    environment = with_layer(environment, CloudKind::Cumulus, 0.5);
    environment.cloud_layers[0].evolution = 0.0;
    let cloudy = passes(&environment, &camera);
    assert!(probes(&cloudy) > 0, "clouds came: {cloudy:?}");
    assert_eq!(passes(&environment, &camera), [], "the clouds stood still");
}

#[test]
fn a_world_and_view_that_have_seen_other_weather_settle_on_the_same_picture() {
    let (mut world, mut view) = (World::new(&GPU.renderer), View::new(&GPU.renderer));
    let mut play = |shot: &Shot, frames: u32| -> Picture {
        let [color, depth] = shot.textures(TextureFormat::Rgba32Float, TextureFormat::R32Float);
        let target = blank(shot.size, TextureFormat::Rgba32Float);
        let frame = Frame::new(
            &shot.environment,
            &shot.camera,
            Composite::new(&color, &depth, shot.depth_kind).with_target(&target),
        );
        for _ in 0..frames {
            GPU.submit(|encoder| GPU.renderer.render(encoder, &mut world, &mut view, &frame)).unwrap();
        }
        read(&target, 0)
    };
    let scenery =
        |environment| Shot::new(&environment, perspective(30.0, 0.0, 5.0, 60.0), [12, 8]).with_scenery(3000.0);
    let mut dense = clear_day(35.0);
    dense.fog = Some(fog(0.03, 0.01));
    play(&scenery(dense), 1);

    let misty = scenery(misty_day(35.0));
    play(&misty, 64).assert_matches(&misty.render_afresh(), 0.01, "64 frames after the fog thinned");
    let dusk = scenery(misty_day(1.0));
    play(&dusk, 1).assert_matches(&dusk.render_afresh(), 0.01, "one frame after the sun jumped");
}
