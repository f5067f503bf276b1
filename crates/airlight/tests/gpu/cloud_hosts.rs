//! What holds for any host under a clear sky still holds among clouds.

use airlight::wgpu30::{Composite, Frame, Prepare, View};
use airlight::{
    Cloud, CloudKind, CloudLayer, CloudPart, Depth, Environment, Error, Grid, HostBindings, Output, Quality,
    QualityLevel, UpAxis, Volume,
};
use glam::camera::rh::proj::directx;
use glam::{DVec3, Mat3, Vec3, Vec4};
use wgpu30::TextureFormat;

use crate::harness::{
    GPU, Picture, Shot, assert_at_most, blank, camera, ellipsoid, evaluate, fill, look, marched, misty_day, panorama,
    perspective, read, texture, vacuum, with_layer, with_world,
};

fn weather() -> Environment {
    let mut environment = with_layer(misty_day(30.0), CloudKind::Cumulus, 0.5);
    environment.volumes.push(marched(ellipsoid([100.0, 500.0, -900.0], [500.0, 300.0, 400.0], 0.008)));
    environment
}

/// Surfaces before, inside and behind both the volume and the layer.
fn scenery() -> Shot {
    Shot::new(&weather(), perspective(60.0, 0.0, 25.0, 50.0), [16, 16]).with_scenery(30e3)
}

#[test]
fn exported_passes_recombine_over_a_plate() {
    let shot = scenery();
    let [whole, dimmed, added] = [Output::Color, Output::Transmittance, Output::Inscatter]
        .map(|output| Shot { output, ..scenery() }.render_afresh());
    let surface = |x, y| if shot.depth.at(x, y).x > 0.0 { shot.color.at(x, y) } else { Vec4::ZERO };
    let recombined = Picture::from_fn(shot.size, |x, y| surface(x, y) * dimmed.at(x, y) + added.at(x, y));
    recombined.assert_matches(&whole, 0.001, "recombined");
}

/// How far a transparent's value of `expression` is from that of an opaque wall, at each distance through a volume.
fn transparent_errors(distances: [f32; 2], expression: &str, output: Output) -> [f32; 2] {
    let mut environment = vacuum(30.0);
    environment.volumes.push(ellipsoid([0.0, 0.0, -1000.0], [900.0, 900.0, 400.0], 0.004));
    let empty = Shot::new(&environment, perspective(0.0, 0.0, 0.0, 5.0), [5, 5]).with_sharp_clouds();
    let bindings = HostBindings::new(0, 2).with_light(false).with_reflection(false);
    let found = evaluate(&empty, &bindings, expression, &distances.map(|away| [Vec3::NEG_Z * away, Vec3::splat(0.05)]));
    [0, 1].map(|index| {
        let wall = Shot { output, ..empty.clone() }.with_depth(|_, _| distances[index]);
        (found[index].y / wall.with_color(|_, _| Vec4::splat(0.05)).settled().rgb(2, 2).y - 1.0).abs()
    })
}

#[test]
fn transparents_before_inside_and_behind_a_volume_match_opaque_surfaces() {
    for distances in [[500.0, 2000.0], [900.0, 1100.0]] {
        let errors = transparent_errors(distances, "airlight_apply(airlight_transport(a), b)", Output::Color);
        assert_at_most(errors[0].max(errors[1]), 0.02, &format!("transparents {errors:.3?}"));
    }
}

#[test]
fn transparents_inside_a_volume_are_dimmed_as_opaque_surfaces_are() {
    let errors =
        transparent_errors([900.0, 1100.0], "airlight_transmittance(airlight_transport(a))", Output::Transmittance);
    assert_at_most(errors[0].max(errors[1]), 0.02, &format!("transmittance to transparents {errors:.3?}"));
}

#[test]
fn a_poisoned_frame_is_gone_two_frames_later_and_a_long_run_does_not_drift() {
    let (shot, mut view) = (scenery(), View::new(&GPU.renderer));
    let poison = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, f32::MAX, 1e-30, 100.0, 0.0];
    let poisoned = scenery().with_depth(|x, _| poison[x as usize / 2]).with_color(|_, _| Vec4::NAN);
    with_world(&shot.environment, |world| {
        let (clean, bytes) = (shot.settle(world, &mut view), view.gpu_bytes());
        assert!(poisoned.play(world, &mut view).is_finite());
        shot.play(world, &mut view);
        assert_at_most(shot.play(world, &mut view).summed_error(&clean), 0.01, "two frames after poison");

        let [color, depth] = shot.textures(TextureFormat::Rgba32Float, TextureFormat::R32Float);
        let target = blank(shot.size, TextureFormat::Rgba32Float);
        let composite = Composite::new(&color, &depth, shot.depth_kind).with_target(&target);
        let frame = Frame::new(&shot.environment, &shot.camera, composite);
        GPU.submit(|encoder| (0..1000).try_for_each(|_| GPU.renderer.render(encoder, world, &mut view, &frame)))
            .unwrap();
        assert_at_most(read(&target, 0).summed_error(&clean), 0.02, "after a thousand frames");
        assert_eq!(view.gpu_bytes(), bytes);
    });
}

#[test]
fn rebasing_the_origin_in_mid_flight_keeps_the_history() {
    let fly = |shifts: [DVec3; 3]| {
        let mut view = View::new(&GPU.renderer);
        shifts
            .into_iter()
            .zip([0.0, 4.0, 8.0])
            .map(|(shift, east_m)| {
                let mut shot = scenery();
                shot.environment.space.origin = shift.into();
                shot.camera.position = (DVec3::from(shot.camera.position) + DVec3::X * east_m + shift).into();
                let volume = &mut shot.environment.volumes[0];
                volume.center = (DVec3::from(volume.center) + shift).into();
                shot.render_in(&mut view)
            })
            .collect::<Vec<_>>()
    };
    let moved = fly([DVec3::ZERO, DVec3::new(10e3, -2e3, 500.0), DVec3::new(6400e3, 6400e3, -6400e3)]);
    for (moved, home) in moved.iter().zip(fly([DVec3::ZERO; 3])) {
        moved.assert_matches(&home, 0.005, "rebased");
    }
}

#[test]
fn orthographic_and_off_centre_views_match_a_camera_along_each_ray() {
    let mut environment = vacuum(30.0);
    environment.volumes.push(marched(ellipsoid([0.0, 0.0, -1000.0], [900.0, 700.0, 600.0], 0.006)));
    let mut view = View::new(&GPU.renderer);
    for projection in [
        directx::orthographic(-300.0, 400.0, -150.0, 300.0, 1.0, 1e4),
        directx::frustum(-0.1, 0.4, -0.3, 0.1, 1.0, 1e4),
    ] {
        let shot = Shot::new(&environment, camera(0.0, Mat3::IDENTITY, projection), [3, 3]).with_sharp_clouds();
        let each_ray = [0, 1, 2].map(|index| {
            let ray = shot.ray(index, index);
            let (azimuth, pitch) = (ray.direction.x.atan2(-ray.direction.z), ray.direction.y.asin());
            let mut along = perspective(0.0, azimuth.to_degrees(), pitch.to_degrees(), 1.0);
            along.position = ray.origin.into();
            view.reset();
            with_world(&environment, |world| Shot::new(&environment, along, [1, 1]).settle(world, &mut view).mean())
        });
        let found = shot.settled();
        let errors = (0..).zip(each_ray).map(|(index, expected)| (found.rgb(index, index).y / expected.y - 1.0).abs());
        assert_at_most(errors.fold(0.0, f32::max), 0.02, "light against each ray's");
        let wall = Shot { output: Output::Transmittance, ..shot }.with_depth(|_, _| 3000.0);
        let mut without_grid = wall.clone();
        without_grid.environment.volumes[0].grid = None;
        assert_at_most(wall.settled().worst_difference(&without_grid.traced_transmittance()), 0.005, "transmittance");
    }
}

#[test]
fn views_in_one_encoder_keep_their_own_clouds() {
    let environment = weather();
    let shots = [
        (perspective(2.0, 0.0, 25.0, 60.0), [24, 16]),
        (perspective(4000.0, 140.0, -20.0, 30.0).with_pre_exposure(8.0), [9, 31]),
        (panorama(1500.0), [20, 10]),
        (perspective(2.0, 3.0, 25.0, 60.0), [1, 1]),
    ]
    .map(|(camera, size)| Shot::new(&environment, camera, size));
    let inputs = shots.each_ref().map(|shot| shot.textures(TextureFormat::Rgba32Float, TextureFormat::R32Float));
    let [mut together, mut alone] = [(); 2].map(|()| [(); 4].map(|()| View::new(&GPU.renderer)));
    for (prepared, composited) in [([0, 1, 2, 3], [2, 0, 3, 1]), ([3, 1, 0, 2], [0, 1, 2, 3])] {
        let targets = shots.each_ref().map(|shot| blank(shot.size, TextureFormat::Rgba32Float));
        with_world(&environment, |world| {
            GPU.submit(|encoder| {
                for i in prepared {
                    let prepare = Prepare::new(&shots[i].camera, shots[i].size).with_probe(false);
                    GPU.renderer.prepare(encoder, world, &mut together[i], &prepare).unwrap();
                }
                for i in composited {
                    let composite =
                        Composite::new(&inputs[i][0], &inputs[i][1], Depth::Radial).with_target(&targets[i]);
                    GPU.renderer.composite(encoder, world, &mut together[i], &composite).unwrap();
                }
            });
            for i in 0..4 {
                assert_eq!(read(&targets[i], 0), shots[i].play(world, &mut alone[i]), "view {i}");
            }
        });
    }
}

#[test]
fn every_kind_of_depth_puts_surfaces_in_the_same_place_among_clouds() {
    let (near, far, rotation) = (2.0, 40e3, look(0.0, 25.0));
    let expected = scenery().render_afresh();
    let fov = 50f32.to_radians();
    for (depth_kind, projection, cleared) in [
        (Depth::Standard, directx::perspective(fov, 1.0, near, far), 1.0),
        (Depth::Reversed, directx::perspective_infinite_reverse(fov, 1.0, near), 0.0),
        (Depth::Linear, directx::perspective(fov, 1.0, near, far), 0.0),
        (Depth::Logarithmic { far }, directx::perspective(fov, 1.0, near, far), 1.0),
    ] {
        let radial = scenery();
        let shot = Shot { depth_kind, camera: camera(60.0, rotation, projection), ..scenery() }.with_depth(|x, y| {
            let position = rotation.transpose() * radial.ray(x, y).direction.as_vec3() * radial.depth.at(x, y).x;
            match depth_kind {
                _ if position == Vec3::ZERO => cleared,
                Depth::Linear => -position.z,
                Depth::Logarithmic { far } => (1.0 - position.z).log2() / (1.0 + far).log2(),
                _ => projection.project_point3(position).z,
            }
        });
        shot.render_afresh().assert_matches(&expected, 0.01, &format!("{depth_kind:?}"));
    }
}

#[test]
fn a_z_up_world_in_centimetres_has_the_same_clouds() {
    let (y_up, z_from_y) = (scenery(), Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y));
    let turned = |vector: [f64; 3]| z_from_y.as_dmat3() * DVec3::from(vector);
    let mut z_up = scenery().with_depth(|x, y| 100.0 * y_up.depth.at(x, y).x);
    (z_up.environment.space.up, z_up.environment.space.metres_per_unit) = (UpAxis::Z, 0.01);
    z_up.camera.position = (turned(y_up.camera.position) * 100.0).into();
    z_up.camera.world_from_view =
        (z_from_y * Mat3::from_cols_array_2d(&y_up.camera.world_from_view)).to_cols_array_2d();
    let volume = &mut z_up.environment.volumes[0];
    (volume.center, volume.size) = ((turned(volume.center) * 100.0).into(), turned(volume.size).abs().into());
    assert_at_most(z_up.settled().summed_error(&y_up.settled()), 0.01, "Z-up");
}

#[test]
fn clouds_blend_in_place_into_bytes_and_into_multisampled_targets() {
    let (shot, expected) = (scenery(), scenery().render_afresh());
    for (format, samples) in [(TextureFormat::Rgba8Unorm, 1), (TextureFormat::Rgba16Float, 4)] {
        let [color, depth] = [(format, &shot.color), (TextureFormat::Depth32Float, &shot.depth)]
            .map(|(format, picture)| (texture(shot.size, format, samples, 1), picture));
        fill(&color.0, 0, |x, y, _| color.1.at(x, y));
        // Reversed, infinite depth is the near plane's distance over the surface's.
        fill(&depth.0, 0, |x, y, _| {
            let along = depth.1.at(x, y).x * shot.ray(x, y).direction.as_vec3().dot(-look(0.0, 25.0).z_axis);
            Vec4::splat(if along > 0.0 { 0.1 / along } else { 0.0 })
        });
        shot.draw(&mut View::new(&GPU.renderer), Composite::new(&color.0, &depth.0, Depth::Reversed)).unwrap();
        assert_at_most(read(&color.0, 0).worst_difference(&expected), 0.008, &format!("{format:?} in place"));
    }
}

#[test]
fn every_quality_level_draws_the_same_weather() {
    let shot = Shot::new(&weather(), perspective(60.0, 0.0, 25.0, 50.0), [36, 36]);
    let (high, clear) = (shot.settled().shrunk(6), Shot { environment: misty_day(30.0), ..shot.clone() }.render());
    let without_clouds = clear.shrunk(6).summed_error(&high);
    for (level, share) in [(QualityLevel::Ultra, 0.25), (QualityLevel::Medium, 0.25), (QualityLevel::Low, 0.75)] {
        let error = Shot { quality: Quality::new(level), ..shot.clone() }.settled().shrunk(6).summed_error(&high);
        assert_at_most(error / without_clouds, share, &format!("{level:?} is off by {error:.3}; against no clouds"));
    }
}

#[test]
fn limits_are_refused_by_name_and_leave_the_view_as_it_was() {
    type Spoil = fn(&mut Shot);
    let cases: [(&str, Spoil); 9] = [
        ("cloud_layer", |shot| shot.environment.cloud_layers = vec![CloudLayer::default(); CloudLayer::MAX + 1]),
        ("cloud", |shot| shot.environment.clouds = vec![Cloud::default(); Cloud::MAX + 1]),
        ("volume", |shot| shot.environment.volumes = vec![Volume::default(); Volume::MAX + 1]),
        ("cloud[0].part", |shot| {
            shot.environment.clouds = vec![Cloud::default()];
            shot.environment.clouds[0].parts = vec![CloudPart::default(); Cloud::MAX_PARTS + 1];
        }),
        ("cloud_layer[0].top", |shot| shot.environment.cloud_layers[0].top = Some(100.0)),
        ("cloud_layer[0].coverage", |shot| shot.environment.cloud_layers[0].coverage = f32::NAN),
        ("volume[0].edges", |shot| shot.environment.volumes[0].edges = Some([[1.0, 0.0, 0.0]; 3])),
        ("volume", |shot| {
            shot.environment.volumes.resize(2, Volume::default());
            for volume in &mut shot.environment.volumes {
                volume.grid = Some(Grid::new([1, 1, Grid::MAX_SIDE], &[1.0; Grid::MAX_SIDE]).unwrap());
            }
        }),
        ("quality.cloud_pixel", |shot| shot.quality.cloud_pixel = Some(0)),
    ];
    let (good, mut view) = (scenery().in_flight(), View::new(&GPU.renderer));
    let [color, depth] = good.textures(TextureFormat::Rgba16Float, TextureFormat::R32Float);
    with_world(&good.environment, |world| {
        let before = good.settle(world, &mut view);
        for (expected, spoil) in cases {
            let mut shot = good.clone();
            spoil(&mut shot);
            let outcome = shot.draw_in(world, &mut view, Composite::new(&color, &depth, shot.depth_kind));
            assert!(matches!(&outcome, Err(Error::Invalid { key, .. }) if key == expected), "{expected}: {outcome:?}");
        }
        assert_eq!(good.play(world, &mut view), before);
    });
}

#[test]
fn the_most_of_everything_draws_at_once() {
    let mut shot = scenery().in_flight();
    let spot = |index: usize| [(index % 8) as f64 * 900.0 - 3200.0, 800.0, -1500.0 - (index / 8) as f64 * 900.0];
    shot.environment.cloud_layers = (0..CloudLayer::MAX as u32)
        .map(|seed| {
            let mut layer = CloudLayer::new(CloudKind::Cumulus, 0.1);
            (layer.seed, layer.base) = (seed, Some(1500.0 + 700.0 * seed as f32));
            layer
        })
        .collect();
    shot.environment.volumes =
        (0..Volume::MAX_WITH_GRIDS).map(|index| marched(ellipsoid(spot(index), [300.0; 3], 0.02))).collect();
    shot.environment.clouds = (0..Cloud::MAX)
        .map(|index| {
            let mut cloud = Cloud::default();
            cloud.position = spot(index);
            cloud
        })
        .collect();
    let (crowded, clear) = (shot.render_afresh(), Shot { environment: misty_day(30.0), ..shot }.render());
    assert!(crowded.is_finite() && crowded.summed_error(&clear) > 0.1, "{crowded:?}");
}
