//! Whole frames, and what is refused.

use airlight::{Camera, Environment, Fog};
use airlight_io::{HeightMap, TerrainSettings};
use airlight_stage::{Error, Frame, HdrFormat, Output, Stage, Surfaces, Terrain};
use glam::Vec3;

use crate::rig::*;

const SIZE: [u32; 2] = [48, 48];

fn wooded_hills() -> Terrain {
    let height_m = |index: i32| 300.0 + 150.0 * ((index % 128) as f32 / 9.0).sin() * ((index / 128) as f32 / 7.0).cos();
    let map = HeightMap::new(128, 128, (0..128 * 128).map(height_m).collect(), Some([30.0; 2])).unwrap();
    Terrain::from_height_map(&map, &TerrainSettings::default()).unwrap()
}

fn overlook() -> Camera {
    camera(Vec3::new(0.0, 600.0, 1500.0), 0.0, -10.0, perspective(40.0))
}

fn misty() -> Environment {
    let mut environment = Environment::default();
    environment.fog = Some(Fog::from_visibility(1000.0, 0.005));
    // Its tables take seconds on a software driver, and nothing here depends on them.
    environment.sky.multiple_scattering = false;
    environment
}

#[test]
fn a_frame_after_a_reset_repeats_exactly() {
    let (environment, camera) = (misty(), overlook());
    let frame = Frame::new(&environment, &camera, SIZE);
    let mut stage = stage_with(Some(&wooded_hills()));
    let first = pixels(&mut stage, &frame);
    assert!(first.iter().all(|pixel| pixel.is_finite() && pixel.min_element() > 0.0));

    let mut evening = misty();
    (evening.sun.azimuth, evening.sun.elevation) = (270.0, 4.0);
    assert_ne!(pixels(&mut stage, &Frame::new(&evening, &camera, SIZE)), first);
    stage.reset();
    assert_eq!(pixels(&mut stage, &frame), first);
}

#[test]
fn blending_in_place_gives_the_computed_picture() {
    let (environment, camera) = (misty(), overlook());
    let mut stage = stage_with(Some(&wooded_hills()));
    let [computed, blended] = [false, true].map(|in_place| {
        stage.reset();
        pixels(&mut stage, &Frame::new(&environment, &camera, SIZE).with_in_place(in_place))
    });
    for (computed, blended) in computed.into_iter().zip(blended) {
        assert!(computed.distance(blended) < 0.01 * computed.length(), "{computed} and {blended}");
    }
}

#[test]
fn transmittance_follows_the_depth_and_fog_culls_only_what_it_hides() {
    let (mut environment, camera) = (vacuum(), overlook());
    let fog = Fog::from_visibility(600.0, 0.0);
    let extinction = fog.extinction;
    environment.fog = Some(fog);
    let mut stage = stage_with(Some(&wooded_hills()));
    let frame =
        Frame::new(&environment, &camera, [1, 1]).with_format(HdrFormat::Full).with_output(Output::Transmittance);
    for pitch_deg in [-80.0, -40.0, -20.0, -9.0] {
        let camera = crate::rig::camera(Vec3::new(0.0, 600.0, 1500.0), 0.0, pitch_deg, perspective(1.0));
        let expected = (-extinction * depths(&mut stage, &environment, &camera, [1, 1])[0]).exp();
        let mut frame = frame.clone();
        frame.camera = &camera;
        let transmittance = pixels(&mut stage, &frame)[0].x;
        assert!((transmittance - expected).abs() < 0.003, "{transmittance}, not {expected}, at {pitch_deg} degrees");
    }
}

#[test]
fn without_terrain_there_is_only_sky() {
    let (environment, camera) = (Environment::default(), overlook());
    let mut stage = stage_with(Some(&wooded_hills()));
    assert!(depths(&mut stage, &environment, &camera, SIZE).iter().any(|&depth_m| depth_m < BACKGROUND_M));
    stage.set_terrain(&GPU.1, None).unwrap();
    assert!(depths(&mut stage, &environment, &camera, SIZE).iter().all(|&depth_m| depth_m == BACKGROUND_M));
    let sky = pixels(&mut stage, &Frame::new(&environment, &camera, SIZE))[0];
    assert!(sky.z > sky.x && sky.x > 0.0, "{sky} is not blue");
}

#[test]
fn extreme_maps_and_cameras_give_finite_pictures() {
    let environment = Environment::default();
    let mut stage = stage_with(None);
    for (size, spacing_m) in [([2, 2], [1e5; 2]), ([2, 2500], [0.01, 50.0]), ([33, 17], [0.01; 2])] {
        stage.set_terrain(&GPU.1, Some(&bare_land(size, spacing_m, |x, z| 900.0 * ((x + z) % 2) as f32))).unwrap();
        for position in [Vec3::new(0.0, 1000.0, 0.0), Vec3::new(0.0, -5.0, 0.0), Vec3::new(1e11, 10.0, 0.0)] {
            let camera = camera(position, 10.0, -70.0, perspective(120.0));
            assert!(
                pixels(&mut stage, &Frame::new(&environment, &camera, [7, 7])).iter().all(|pixel| pixel.is_finite())
            );
        }
    }
}

#[test]
fn timings_keep_the_stage_apart_and_still_shadows_cost_nothing() {
    let (device, queue) = open(wgpu::Features::TIMESTAMP_QUERY);
    let mut stage = Stage::new(&device).unwrap();
    if !device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
        return assert!(stage.start_timing(&queue).is_err());
    }
    stage.set_terrain(&queue, Some(&wooded_hills())).unwrap();
    for expected in
        [&["terrain shadows", "terrain raster", "terrain shading"][..], &["terrain raster", "terrain shading"]]
    {
        let mut encoder = device.create_command_encoder(&Default::default());
        stage.start_timing(&queue).unwrap();
        stage.render(&mut encoder, &Frame::new(&misty(), &overlook(), SIZE)).unwrap();
        let timings = stage.finish_timing(&mut encoder);
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        assert_eq!(timings.stage().unwrap().iter().map(|pass| pass.name).collect::<Vec<_>>(), expected);
        assert!(timings.library().unwrap().iter().any(|pass| pass.call == "composite"));
    }
}

#[test]
fn bad_input_is_refused_by_name() {
    let mut settings = TerrainSettings::default();
    let map = HeightMap::new(2, 2, vec![0.0; 4], None).unwrap();
    assert!(matches!(Terrain::from_height_map(&map, &settings), Err(Error::MissingSpacing)));
    settings.spacing = Some([30.0, 0.0]);
    assert!(matches!(Terrain::from_height_map(&map, &settings), Err(Error::OutOfRange { key: "terrain.spacing", .. })));
    let wide = HeightMap::new(Terrain::MAX_SIDE + 1, 2, vec![0.0; 2 * Terrain::MAX_SIDE + 2], None).unwrap();
    assert!(matches!(Terrain::from_height_map(&wide, &settings), Err(Error::Size { .. })));
    settings.size = f64::NAN;
    assert!(matches!(Terrain::procedural(&settings), Err(Error::OutOfRange { key: "terrain.size", .. })));

    let (environment, camera) = (Environment::default(), overlook());
    let mut stage = stage_with(None);
    let mut encoder = GPU.0.create_command_encoder(&Default::default());
    for size in [[0, 10], [10, 8193]] {
        assert!(matches!(
            stage.render(&mut encoder, &Frame::new(&environment, &camera, size)),
            Err(Error::Size { .. })
        ));
    }
    let unblendable = Frame::new(&environment, &camera, SIZE).with_format(HdrFormat::Full).with_in_place(true);
    assert!(matches!(stage.render(&mut encoder, &unblendable), Err(Error::Library(_))));
}

#[test]
fn surfaces_can_be_kept_or_drawn_from_another_camera() {
    let (environment, camera, mut aside) = (vacuum(), overlook(), overlook());
    aside.position[0] += 200.0;
    let depth = |camera| Frame::new(&environment, camera, SIZE).with_output(Output::Depth);
    let mut stage = stage_with(Some(&wooded_hills()));
    let [from_aside, from_here] = [&aside, &camera].map(|camera| pixels(&mut stage, &depth(camera)));
    assert_ne!(from_aside, from_here);

    assert_eq!(pixels(&mut stage, &depth(&aside).with_surfaces(Surfaces::Kept)), from_here);
    stage.cut();
    assert_eq!(pixels(&mut stage, &depth(&aside).with_surfaces(Surfaces::Kept)), from_aside);
    assert_eq!(pixels(&mut stage, &depth(&aside).with_surfaces(Surfaces::Jittered(&camera))), from_here);
}
