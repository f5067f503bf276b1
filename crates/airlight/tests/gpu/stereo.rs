//! Two eyes: as true views that share their light, and by reprojection.

use airlight::wgpu30::{Prepare, Reproject, View};
use airlight::{Camera, CloudKind, Depth, Error, Signal, Stereo, Water};
use glam::camera::rh::proj::directx;
use glam::{Mat3, Vec3, Vec4};
use proptest::prelude::*;
use wgpu30::TextureFormat::{self, R16Float, R32Float, Rgba8UnormSrgb, Rgba32Float};

use crate::harness::{
    Block, Blocks, Film, GPU, Hit, Picture, Shot, assert_at_most, assert_close, blank, camera, config, misty_day,
    painted, panorama, perspective, read, vacuum, with_layer, with_timeline, with_world,
};

/// The colour and linear depth of `shot`, moved to `eye`.
fn reprojected_to(shot: &Shot, eye: &Camera, formats: [TextureFormat; 2]) -> Result<[Picture; 2], Error> {
    let (drawn, moved) = (shot.textures(Rgba32Float, R32Float), formats.map(|format| blank(shot.size, format)));
    let mut view = View::new(&GPU.renderer);
    with_world(&shot.environment, |world| {
        GPU.submit(|encoder| {
            GPU.renderer.prepare(encoder, world, &mut view, &Prepare::new(eye, shot.size).with_probe(false))?;
            let reproject = Reproject::new(&shot.camera, drawn.each_ref(), shot.depth_kind, moved.each_ref());
            GPU.renderer.reproject(encoder, &mut view, &reproject)
        })
    })?;
    Ok(moved.map(|texture| read(&texture, 0)))
}

fn reprojected(shot: &Shot, eye: &Camera) -> [Picture; 2] {
    reprojected_to(shot, eye, [Rgba32Float, R32Float]).unwrap()
}

fn yard(camera: Camera) -> (Shot, Blocks) {
    let things = [Block::new([0.4, 0.5, -2.5], [0.6, 1.0, 0.6]), Block::new([-0.7, 1.5, -4.0], [0.15, 3.0, 0.15])];
    let blocks =
        Blocks(vec![Block::new([0.0, -0.5, 0.0], [40.0, 1.0, 18.0]), Block::new([0.0, 1.0, -9.0], [40.0, 4.0, 0.2])])
            .and(things);
    let paint = |point: Vec3| {
        Vec3::new(6.0 * point.x, 5.0 * point.y, 3.0 * point.z + point.x).map(|phase| 0.55 + 0.45 * phase.sin())
    };
    (painted(&Shot::new(&vacuum(30.0), camera, [160, 160]), &blocks, paint), blocks)
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn disparity_follows_baseline_depth_and_convergence(
        width in prop_oneof![Just(200u32), Just(4300)],
        depth in 1f32..50.0,
        baseline in 0.01f32..0.2,
        convergence in prop_oneof![1f32..20.0, Just(f32::INFINITY)],
    ) {
        let lens = directx::perspective_infinite_reverse(2.0 * (1.0 / 300f32).atan(), width as f32 / 2.0, 0.1);
        let shot = Shot::new(&vacuum(30.0), camera(1.0, Mat3::from_rotation_z(0.3), lens), [width, 2]);
        let shot = Shot { depth_kind: Depth::Linear, ..shot.with_depth(|_, _| depth).with_color(|x, _| Vec4::splat(x as f32)) };
        let expected = 300.0 * baseline * (1.0 / depth - 1.0 / convergence);
        for (eye, side) in Stereo::new(baseline, convergence).cameras(&shot.camera).unwrap().iter().zip([0.5, -0.5]) {
            let [color, moved_depth] = reprojected(&shot, eye);
            for x in 40..width - 40 {
                prop_assert!((x as f32 - color.at(x, 1).x - side * expected).abs() < 0.05, "at {x}");
                prop_assert!((moved_depth.at(x, 1).x / depth - 1.0).abs() < 1e-5);
            }
        }
    }
}

#[test]
fn a_reprojected_eye_has_no_holes_and_matches_a_true_one_where_nothing_is_uncovered() {
    let (middle, blocks) = yard(perspective(1.2, 0.0, -5.0, 50.0));
    for eye in Stereo::new(0.25, 6.0).cameras(&middle.camera).unwrap() {
        let ([color, depth], (truth, _)) = (reprojected(&middle, &eye), yard(eye));
        let from = Vec3::new(0.0, 1.2, 0.0);
        let is_covered = |x, y| {
            let shown =
                |hit: Hit| blocks.hit(from, (hit.point - from).normalize()).unwrap().point.distance(hit.point) < 1e-3;
            blocks.seen(&truth, x, y).is_none_or(shown)
        };
        // An outline falls between pixels, so each is uncovered by up to one.
        let is_even = |x: u32, y| (truth.depth.at(x - 1, y).x - truth.depth.at(x + 1, y).x).abs() < 0.3;
        let seen = truth.color.colors().filter(|&(x, y, _)| (8..152).contains(&x) && is_covered(x, y) && is_even(x, y));
        let errors: Vec<_> = seen.map(|(x, y, expected)| (color.rgb(x, y) - expected).length_squared() / 3.0).collect();
        let decibels = -10.0 * (errors.iter().sum::<f32>() / errors.len() as f32).log10();
        assert!(errors.len() > 20_000 && decibels > 35.0, "{decibels} dB over {} pixels", errors.len());
        println!("{decibels} dB");

        assert!(color.colors().all(|(x, y, color)| color.min_element() > 0.09
            || truth.depth.at(x, y).x == 0.0
            || !is_even(x.clamp(1, 158), y)));
        let uncovered: Vec<_> = truth
            .color
            .colors()
            .filter(|&(x, y, _)| (1..159).contains(&x) && !is_covered(x, y) && is_even(x, y))
            .collect();
        let from_behind =
            uncovered.iter().filter(|(x, y, _)| depth.at(*x, *y).x > 0.8 * truth.depth.at(*x, *y).x).count();
        assert!(uncovered.len() > 100 && from_behind == uncovered.len(), "{from_behind} of {}", uncovered.len());
    }
}

#[test]
fn a_baseline_of_0_changes_nothing_in_any_target() {
    let (shot, _) = yard(perspective(1.2, 20.0, -5.0, 50.0));
    let [eye, _] = Stereo::new(0.0, 3.0).cameras(&shot.camera).unwrap();
    let [color, depth] = reprojected(&shot, &eye);
    assert_eq!(color, shot.color);
    let [drawn, drawn_depth] = reprojected_to(&shot, &eye, [Rgba8UnormSrgb, R16Float]).unwrap();
    assert_at_most(drawn.worst_difference(&color), 0.01, "drawn in 8 bits");
    drawn_depth.assert_matches(&depth, 1e-3, "depth drawn in half floats");
}

#[test]
fn cameras_that_are_no_pair_of_eyes_are_refused() {
    let (shot, _) = yard(perspective(1.2, 0.0, 0.0, 50.0));
    for eye in [
        perspective(1.3, 0.0, 0.0, 50.0),
        perspective(1.2, 1.0, 0.0, 50.0),
        perspective(1.2, 0.0, 0.0, 51.0),
        panorama(1.2),
    ] {
        assert!(matches!(reprojected_to(&shot, &eye, [Rgba32Float, R32Float]), Err(Error::Invalid { .. })), "{eye:?}");
    }
    assert!(matches!(reprojected_to(&shot, &shot.camera, [Rgba32Float, Rgba8UnormSrgb]), Err(Error::Texture { .. })));
    assert!(Stereo::new(0.064, 2.0).cameras(&panorama(2.0)).is_err());
    assert!(
        [(-1.0, 2.0), (f32::NAN, 2.0), (0.1, 0.0)]
            .iter()
            .all(|&(a, b)| Stereo::new(a, b).cameras(&shot.camera).is_err())
    );

    let mut first = View::new(&GPU.renderer);
    let mut second = View::beside(&GPU.renderer, &first);
    let play =
        |shot: &Shot, view: &mut View| with_world(&shot.environment, |world| Film::new(|_| ()).play(shot, world, view));
    assert!(matches!(play(&shot, &mut second), Err(Error::OutOfOrder { .. })));
    play(&shot, &mut first).unwrap();
    for camera in [perspective(20.0, 0.0, 0.0, 50.0), shot.camera.clone().with_pre_exposure(2.0)] {
        assert!(matches!(play(&Shot { camera, ..shot.clone() }, &mut second), Err(Error::Invalid { .. })));
    }
}

#[test]
fn a_second_eye_sees_by_the_firsts_light_what_a_view_of_its_own_would() {
    let mut environment = with_layer(misty_day(35.0), CloudKind::Cumulus, 0.4);
    environment.waters.push(Water::default());
    let roof = Blocks(vec![Block::new([0.0, 3.0, -4.0], [6.0, 0.3, 8.0])]);
    let eyes = Stereo::new(0.6, 10.0).cameras(&perspective(1.5, 10.0, 8.0, 70.0)).unwrap().map(|camera| Shot {
        occluders: roof.occluders(),
        ..roof.drawn(&Shot::new(&environment, camera, [24, 24]).in_flight())
    });
    with_timeline(&environment, |world, first| {
        let (mut second, mut alone) = (View::beside(&GPU.renderer, first), View::new(&GPU.renderer));
        let left = eyes[0].settle(world, first);
        let (right, expected) = (eyes[1].settle(world, &mut second), eyes[1].settle(world, &mut alone));
        assert!(left.summed_error(&expected) > 0.05, "the eyes see the same");
        assert_at_most(right.summed_error(&expected), 0.005, "against a view of its own");
        assert!(second.gpu_bytes() + (10 << 20) < alone.gpu_bytes(), "{} of {}", second.gpu_bytes(), alone.gpu_bytes());
    });
}

#[test]
fn both_eyes_have_the_firsts_exposure() {
    let wall = |value| {
        Shot::new(&vacuum(30.0), perspective(2.0, 0.0, 0.0, 60.0), [4, 4])
            .with_depth(|_, _| 1.0)
            .with_color(move |_, _| Vec3::splat(value).extend(1.0))
    };
    let film = Film { signal: Signal::Sdr, ..Film::new(|settings| settings.tone_map = airlight::ToneMap::None) };
    let mut first = View::new(&GPU.renderer);
    let mut second = View::beside(&GPU.renderer, &first);
    let [left, right] = with_world(&vacuum(30.0), |world| {
        [(0.1, &mut first), (0.05, &mut second)]
            .map(|(value, view)| film.play(&wall(value), world, view).unwrap().mean())
    });
    assert_close(right, 0.5 * left, 1e-3, "half the light");
}
