//! Occlusion from the host's boxes and triangles, on surfaces and in fog.

use airlight::wgpu30::{Prepare, View, World};
use airlight::{Camera, Error, HostBindings, Occluder, OccluderMesh, Occluders, UpAxis};
use glam::{DVec3, EulerRot, Mat3, Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use wgpu30 as wgpu;

use crate::harness::{
    Block, Blocks, GPU, Gpu, Hit, Shot, assert_at_most, clear_day, evaluate, fog, panorama, perspective, vacuum,
    with_world,
};

const ROOM: Vec3 = Vec3::new(5.0, 2.8, 4.0);
const IDENTITY: [[f32; 3]; 3] = Mat3::IDENTITY.to_cols_array_2d();

fn at(position: Vec3, mut camera: Camera) -> Camera {
    camera.position = position.as_dvec3().into();
    camera
}

/// A panorama of `blocks` in fog at noon.
fn noon(blocks: &Blocks, eye: Vec3, size: [u32; 2]) -> Shot {
    let mut environment = clear_day(70.0);
    environment.fog = Some(fog(0.02, 0.02));
    Shot { occluders: blocks.occluders(), ..blocks.drawn(&Shot::new(&environment, at(eye, panorama(0.0)), size)) }
}

/// Ambient occlusion in x and sky visibility in y.
fn shelter(shot: &Shot, hits: &[Hit]) -> Vec<Vec3> {
    let eye = DVec3::from(shot.camera.position);
    let inputs: Vec<_> = hits.iter().map(|hit| [(hit.point.as_dvec3() - eye).as_vec3(), hit.normal]).collect();
    shelter_at(shot, &inputs)
}

fn shelter_at(shot: &Shot, inputs: &[[Vec3; 2]]) -> Vec<Vec3> {
    let bindings = HostBindings::new(0, 2).with_reflection(false).with_transport(false);
    evaluate(shot, &bindings, "vec3f(airlight_ambient_occlusion(a, b), airlight_sky_visibility(a, b), 0.0)", inputs)
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f32;
    values.sum::<f32>() / count
}

fn most(values: impl Iterator<Item = f32>) -> f32 {
    values.max_by(f32::total_cmp).unwrap()
}

/// Houses along a lane, an open shed, a table and some crates.
pub fn yard() -> Blocks {
    let turned = |degrees: f32| Quat::from_rotation_y(degrees.to_radians());
    let mut shed = Blocks::room(ROOM);
    shed.0.pop();
    shed.placed(turned(25.0), Vec3::new(-3.0, 1.3, -6.0)).and([
        Block::ground(),
        Block::new([7.0, 4.0, 0.0], [6.0, 8.0, 14.0]),
        Block::new([0.0, 3.0, 0.0], [8.0, 6.0, 6.0]).placed(turned(-15.0), Vec3::new(-3.0, 0.0, 9.0)),
        Block::new([-16.0, 6.0, -3.0], [8.0, 12.0, 20.0]),
        Block::new([-2.0, 0.9, 1.0], [2.0, 0.05, 1.5]),
        Block::new([0.0, 0.5, 0.0], [1.0; 3]).placed(turned(40.0), Vec3::new(2.0, 0.0, -2.0)),
        Block::new([3.2, 0.75, 2.0], [1.5; 3]),
        Block::new([2.5, 3.0, -4.0], [3.0, 0.1, 3.0]),
    ])
}

#[test]
fn occlusion_matches_ray_tracing_and_stays_put_as_the_camera_turns_and_moves() {
    let (blocks, eye) = (yard(), Vec3::new(0.0, 1.7, 0.0));
    let shot = noon(&blocks, eye, [32, 16]);
    let hits = blocks.surfaces(&shot);
    let found = shelter(&shot, &hits);
    let traced: Vec<_> = hits.iter().map(|hit| blocks.openness(hit)).collect();
    let level = mean(traced.iter().copied());
    assert!(mean(traced.iter().map(|open| (open - level).abs())) > 0.1, "no constant could pass");
    assert_at_most(mean(found.iter().zip(&traced).map(|(found, open)| (found.x - open).abs())), 0.1, "mean error");

    let change = |camera| {
        let again = shelter(&Shot { camera, ..shot.clone() }, &hits);
        again.iter().zip(&found).map(|(a, b)| (a - b).abs().max_element()).collect::<Vec<_>>().into_iter()
    };
    assert_at_most(most(change(at(eye, perspective(0.0, 130.0, -20.0, 50.0)))), 0.02, "worst change on turning");
    // This step moves the finest volume along every axis.
    assert_at_most(mean(change(at(eye + 0.75, panorama(0.0)))), 0.02, "mean change on moving");
}

proptest! {
    #![proptest_config(Config { cases: 3, rng_seed: RngSeed::Fixed(7), max_shrink_iters: 0, failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_open_plane_of_any_tilt_is_open_at_every_distance(azimuth in 0f32..6.3, tilt in 0f32..1.6, height in 0.3f32..5.0) {
        let corners = [[-5e3, 0.0, -5e3], [5e3, 0.0, -5e3], [5e3, 0.0, 5e3], [-5e3, 0.0, 5e3]];
        let mesh = OccluderMesh::new(&corners, &[0, 1, 2, 0, 2, 3]).unwrap();
        let rotation = Mat3::from_euler(EulerRot::YXZ, azimuth, tilt, 0.0);
        let mut shot = Shot::new(&vacuum(40.0), at(rotation.y_axis * height, panorama(0.0)), [8, 4]);
        shot.occluders = vec![Occluder::mesh(&mesh, [0.0; 3], rotation.to_cols_array_2d())];
        let spiral = |side: f32| (0..400).map(move |index| {
            let place = Quat::from_rotation_y(index as f32) * Vec3::X * 0.3 * 1.017f32.powi(index);
            [rotation * place.with_y(-height), rotation.y_axis * side]
        });
        let found = shelter_at(&shot, &spiral(1.0).chain(spiral(-1.0)).collect::<Vec<_>>());
        assert_at_most(most(found.iter().map(|open| 1.0 - open.x.min(open.y))), 0.02, "worst occlusion of a plane");
    }

    #[test]
    fn a_sealed_room_is_dark_inside_and_not_outside(yaw in 0f32..6.3, tilt in -0.3f32..0.3, offset in [0f32..1.0, 0f32..1.0, 0f32..1.0]) {
        let (rotation, middle) = (Quat::from_euler(EulerRot::YXZ, yaw, tilt, 0.0), Vec3::from(offset) + 3.0 * Vec3::Y);
        assert_sealed(&Blocks::room(ROOM).placed(rotation, middle).and([Block::ground()]), middle + rotation * Vec3::new(1.5, 0.3, 1.0));
    }
}

fn assert_sealed(blocks: &Blocks, eye: Vec3) {
    let inside = noon(blocks, eye, [96, 48]);
    let hits = blocks.surfaces(&inside);
    assert_eq!(hits.len(), 96 * 48);
    assert_at_most(most(shelter(&inside, &hits).iter().map(|open| open.max_element())), 0.01, "brightest wall");
    // Into the farthest corner, where sights graze the walls.
    let corner = hits.iter().max_by(|a, b| a.distance.total_cmp(&b.distance)).unwrap().point - eye;
    let camera = perspective(0.0, corner.x.atan2(-corner.z).to_degrees().into(), 0.0, 70.0);
    let inside = blocks.drawn(&Shot { camera: at(eye, camera), ..noon(blocks, eye, [64, 64]) });
    let (dark, open) = (inside.inscatter(), Shot { occluders: Vec::new(), ..inside.clone() }.inscatter());
    let left = most(dark.colors().map(|(x, y, light)| (light / open.rgb(x, y)).max_element()));
    assert_at_most(left, 0.01, "brightest fog");

    let outside = noon(blocks, eye + Vec3::new(4.0, 2.5, 5.0), [96, 48]);
    let mut walls = blocks.surfaces(&outside);
    walls.retain(|hit| hit.point.y > 0.01 && hit.normal.y > -0.3);
    assert!(walls.len() > 20);
    assert_at_most(most(shelter(&outside, &walls).iter().map(|open| 1.0 - open.y)), 0.25, "darkest outer wall");
    let open = Shot { occluders: Vec::new(), ..outside.clone() }.inscatter();
    assert_at_most(outside.inscatter().summed_error(&open), 0.05, "change of the fog outside");
}

#[test]
fn a_room_on_round_coordinates_and_a_hall_wider_than_the_finest_volumes_are_sealed_too() {
    let standing =
        |size: Vec3| Blocks::room(size).placed(Quat::IDENTITY, 0.5 * size.y * Vec3::Y).and([Block::ground()]);
    assert_sealed(&standing(ROOM), Vec3::new(1.0, 1.5, 0.5));

    let hall = standing(Vec3::new(60.0, 12.0, 40.0));
    let shot = noon(&hall, Vec3::new(10.0, 1.7, 5.0), [64, 32]);
    let found = shelter(&shot, &hall.surfaces(&shot));
    assert_at_most(most(found.iter().map(|open| open.max_element())), 0.01, "brightest wall of a hall");
    let open = Shot { occluders: Vec::new(), ..shot.clone() }.inscatter();
    assert_at_most((shot.inscatter().mean() / open.mean()).max_element(), 0.01, "fog in a hall");
}

#[test]
fn the_ground_around_distant_houses_has_no_black_patches() {
    // Two gables, joined. The planes of their roofs reach far out over the open ground.
    let gable = [[-4.0, -5.0], [4.0, -5.0], [4.0, 5.5], [0.0, 7.7], [-4.0, 5.5]];
    let corners = [-4.5, 4.5].map(|z| gable.map(|[x, y]| [x, y, z]));
    let ends = [0, 5].into_iter().flat_map(|first| [0, 1, 2, 0, 2, 3, 0, 3, 4].map(|at| first + at));
    let sides = (0..5).map(|at| (at, (at + 1) % 5)).flat_map(|(a, b)| [a, b, b + 5, a, b + 5, a + 5]);
    let house = OccluderMesh::new(corners.as_flattened(), &ends.chain(sides).collect::<Vec<_>>()).unwrap();
    let (mut shot, mut inputs) = (Shot::new(&vacuum(40.0), panorama(0.0), [8, 4]), Vec::new());
    for index in 0..40 {
        let (step, turn) = (index as f32, Quat::from_rotation_y(2.4 * index as f32));
        let (site, turn) = (turn * Vec3::X * 16.0 * (step + 1.0).sqrt() - 0.4 * step * Vec3::Y, turn * turn);
        shot.occluders.push(Occluder::mesh(&house, site.as_dvec3().into(), Mat3::from_quat(turn).to_cols_array_2d()));
        let around = (0..400).map(|at| Vec3::new((at % 20) as f32 - 9.5, 0.1, (at / 20) as f32 - 9.5));
        let clear = around.filter(|place| place.x.abs() > 5.0 || place.z.abs() > 5.0);
        inputs.extend(clear.map(|place| [site + turn * place, Vec3::Y]));
    }
    let black = shelter_at(&shot, &inputs).into_iter().map(|open| f32::from(open.y < 0.1));
    assert_at_most(mean(black), 0.001, "share of black ground");
}

#[test]
fn most_gaps_under_raised_crates_stay_open() {
    // The gaps are under half a voxel here. Each lies differently, and one with no node near it closes.
    let (mut shot, mut inputs) = (Shot::new(&vacuum(40.0), panorama(0.0), [8, 4]), Vec::new());
    for index in 0..12 {
        let step = index as f32;
        let site = Quat::from_rotation_y((30.0 * step).to_radians()) * Vec3::X * 9.0 - (1.0 + step / 16.0) * Vec3::Y;
        shot.occluders.push(Block::new((site + 1.3 * Vec3::Y).into(), [2.0; 3]).occluder());
        inputs
            .extend((0..9).map(|at| [site + 0.5 * Vec3::new((at % 3 - 1) as f32, 0.0, (at / 3 - 1) as f32), Vec3::Y]));
    }
    let black = shelter_at(&shot, &inputs).into_iter().map(|open| f32::from(open.y < 0.02));
    assert_at_most(mean(black), 0.5, "share of black ground under crates");
}

#[test]
fn other_axes_and_units_far_from_the_origin_match_ray_tracing_too() {
    let blocks = yard();
    let shot = Shot { environment: vacuum(40.0), ..noon(&blocks, Vec3::new(0.0, 1.7, 0.0), [32, 16]) };
    let hits = blocks.surfaces(&shot);

    let (z_up, origin) = (Quat::from_rotation_x(90f32.to_radians()), DVec3::new(6e8, -3e8, 1e5));
    let mut other = shot.clone();
    let space = &mut other.environment.space;
    (space.up, space.metres_per_unit, space.origin) = (UpAxis::Z, 0.01, origin.into());
    other.camera.position = (origin + 170.0 * DVec3::Z).into();
    other.occluders = blocks.placed(z_up, Vec3::ZERO).occluders();
    for occluder in &mut other.occluders {
        occluder.position = (origin + 100.0 * DVec3::from(occluder.position)).into();
        occluder.world_from_mesh = occluder.world_from_mesh.map(|axis| axis.map(|metres| 100.0 * metres));
    }
    let inputs: Vec<_> =
        hits.iter().map(|hit| [z_up * (hit.point - 1.7 * Vec3::Y) * 100.0, z_up * hit.normal]).collect();
    let pairs = shelter_at(&other, &inputs).into_iter().zip(&hits);
    assert_at_most(mean(pairs.map(|(found, hit)| (found.x - blocks.openness(hit)).abs())), 0.1, "mean error");
}

#[test]
fn a_view_that_has_seen_other_meshes_and_places_gives_the_picture_of_a_new_one() {
    // A roof of many small triangles, which together outgrow the view's first store of meshes.
    let roof = |side: u32| {
        let corner =
            |index: u32| [(index % side) as f32 / (side - 1) as f32, 0.0, (index / side) as f32 / (side - 1) as f32];
        let quads = (0..side * (side - 1)).filter(|index| index % side != side - 1);
        let indices: Vec<_> = quads.flat_map(|at| [0, 1, side, 1, side + 1, side].map(|step| at + step)).collect();
        let mesh = OccluderMesh::new(&(0..side * side).map(corner).collect::<Vec<_>>(), &indices).unwrap();
        Occluder::mesh(&mesh, [-6.0, 3.0, -6.0], (Mat3::IDENTITY * 12.0).to_cols_array_2d())
    };
    let mut shot = noon(&Blocks(vec![Block::ground()]), Vec3::new(0.0, 1.7, 0.0), [16, 8]).with_depth(|_, _| 1.2);
    let mut view = View::new(&GPU.renderer);
    let open = shot.render_in(&mut view);
    shot.occluders.push(roof(2));
    let plain = shot.render_in(&mut view);
    assert!(plain.mean().y < 0.5 * open.mean().y, "a roof darkens the fog: {} of {}", plain.mean(), open.mean());
    shot.occluders[1] = roof(100);
    shot.render_in(&mut view).assert_matches(&plain, 0.01, "a finer mesh of the same roof");
    shot.camera.position[0] += 0.8;
    shot.render_in(&mut view).assert_matches(&shot.render_afresh(), 1e-4, "after a step");
}

#[test]
fn only_what_changed_is_built() {
    let gpu = Gpu::new(wgpu::Features::TIMESTAMP_QUERY, wgpu::Limits::defaults());
    let (mut world, mut view) = (World::new(&gpu.renderer), View::new(&gpu.renderer));
    let mut environment = vacuum(40.0);
    environment.fog = Some(fog(0.02, 0.02));
    gpu.submit(|encoder| gpu.renderer.update(encoder, &mut world, &environment, 0.0)).unwrap();
    // How many volumes were traced, and whether any other pass of these features ran.
    let mut work = |camera: &Camera, list: Option<&[Occluder]>| {
        gpu.renderer.start_timing(&gpu.queue).unwrap();
        let mut prepare = Prepare::new(camera, [16, 16]).with_probe(false);
        prepare.occluders = list.map(Occluders::new);
        let timings = gpu.submit(|encoder| {
            gpu.renderer.prepare(encoder, &world, &mut view, &prepare).unwrap();
            gpu.renderer.finish_timing(encoder)
        });
        gpu.wait_until(|| timings.passes().is_some());
        let count = |name| timings.passes().unwrap().iter().filter(|pass| pass.name.starts_with(name)).count();
        (count("shelter trace"), count("shelter") + count("near") > 0)
    };
    let (mut camera, mut list) = (perspective(1.7, 0.0, 0.0, 60.0), yard().occluders());
    camera.position[0] = 0.3;
    assert_eq!(work(&camera, None), (0, false), "no occluders");
    assert_eq!(work(&camera, Some(&[])), (0, false), "an empty list");
    assert_eq!(work(&camera, Some(&list)), (4, true));
    list.push(Block::new([500.0, 0.0, 0.0], [10.0; 3]).occluder());
    assert_eq!(work(&camera, Some(&list)), (0, false), "nothing in reach changed");
    camera.world_from_view = perspective(1.7, 70.0, 10.0, 60.0).world_from_view;
    assert_eq!(work(&camera, Some(&list)).0, 0, "the camera turned");
    camera.position[0] += 0.75;
    assert_eq!(work(&camera, Some(&list)).0, 1, "the camera took a step");
}

#[test]
fn bad_occluders_are_refused_by_name() {
    let named = |error: Error, name: &str| assert!(error.to_string().contains(name), "{error} does not name {name}");
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    named(OccluderMesh::new(&corners, &[0, 1]).unwrap_err(), "index count");
    named(OccluderMesh::new(&corners, &[0, 1, 3]).unwrap_err(), "indices[2]");
    named(OccluderMesh::new(&[[0.0; 3], [f32::NAN; 3]], &[]).unwrap_err(), "positions[1]");

    let (good, camera) = (Block::ground().occluder(), panorama(2.0));
    let refusal = |occluders: Occluders| {
        let prepare = Prepare::new(&camera, [8, 8]).with_occluders(occluders);
        let mut view = View::new(&GPU.renderer);
        with_world(&vacuum(40.0), |world| {
            GPU.submit(|encoder| GPU.renderer.prepare(encoder, world, &mut view, &prepare))
        })
        .unwrap_err()
    };
    named(refusal(Occluders::new(&[good.clone(), Occluder::cuboid([f64::NAN; 3], IDENTITY)])), "occluders[1].position");
    named(refusal(Occluders::new(&[Occluder::cuboid([0.0; 3], [[f32::INFINITY; 3]; 3])])), "world_from_mesh");
    named(refusal(Occluders::new(&[]).with_voxel_size(0.0)), "voxel_size");
    named(refusal(Occluders::new(&[]).with_focus([f64::INFINITY; 3])), "focus");
    named(refusal(Occluders::new(&vec![good; Occluder::MAX + 1])), "524288");
}

#[test]
fn empty_flat_and_vast_occluders_do_no_harm() {
    let mut shot = noon(&Blocks::default(), Vec3::new(0.0, 1.7, 0.0), [16, 8]);
    let open = shot.render();
    shot.occluders = vec![
        Occluder::mesh(&OccluderMesh::new(&[], &[]).unwrap(), [0.0; 3], IDENTITY),
        Occluder::mesh(&OccluderMesh::new(&[[0.0; 3], [9.0; 3]], &[0, 0, 1]).unwrap(), [0.0; 3], IDENTITY),
        Occluder::cuboid([0.0; 3], [[0.0; 3]; 3]),
        Occluder::cuboid([0.0; 3], (Mat3::IDENTITY * 1e12).to_cols_array_2d()),
    ];
    shot.render().assert_matches(&open, 1e-3, "nothing that casts a shadow");
}
