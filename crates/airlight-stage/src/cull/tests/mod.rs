//! Verdicts against ray casting, with the real shader and read-back.

mod town;

use std::cell::Cell;

use airlight::{Environment, Fog, Projection};
use airlight_io::Culling;
use glam::{DVec3, Vec3, vec3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use self::town::{Pose, Rig, SIZE, Town};
use super::{BoxTree, Culler, Tally, Verdict};
use crate::viewpoint::Viewpoint;
use crate::{Frame, Output};

const WALL: [Vec3; 2] = [vec3(-30.0, 0.0, -11.0), vec3(30.0, 20.0, -10.0)];
const CRATE: [Vec3; 2] = [vec3(-1.0, 1.0, -31.0), vec3(1.0, 3.0, -29.0)];
const START: Pose = Pose { position: vec3(0.0, 1.7, 0.0), azimuth_deg: 0.0, fov_deg: 60.0 };

proptest! {
    #![proptest_config(Config { cases: 4, rng_seed: RngSeed::Fixed(7), max_shrink_iters: 0, failure_persistence: None, ..Config::default() })]

    #[test]
    fn nothing_visible_and_most_that_is_hidden_is_culled_at_every_delay(seed: u64, turn_deg in -1f32..1.0) {
        let town = Town::new(seed);
        // Down a street at 9 m/s, then a cut to the rooftops, and another to a long lens just beside the start.
        let walk = (0..9).map(|step| START.moved(vec3(0.03, 0.0, -0.15) * step as f32, turn_deg * step as f32));
        let cuts = [START.moved(vec3(25.0, 22.0, -20.0), -30.0), Pose { fov_deg: 25.0, ..START.moved(Vec3::X, 10.0) }];
        let views: Vec<_> = walk.chain(cuts).map(|pose| town.seen_from(pose)).collect();
        for delay in 1..=4 {
            let (mut rig, mut hidden, mut culled) = (Rig::new(delay), 0, 0);
            for (step, view) in views.iter().enumerate() {
                for (index, verdict) in rig.frame(&town, view, &[]).into_iter().enumerate() {
                    let shows = view.shown[index];
                    prop_assert!(!shows || verdict == Verdict::Visible, "box {index} is {verdict:?} at {step}, {delay} late");
                    prop_assert!(step >= delay || verdict != Verdict::Occluded, "depth cannot have arrived yet");
                    if (delay..9).contains(&step) && !shows && verdict != Verdict::Outside {
                        hidden += 1;
                        culled += usize::from(verdict == Verdict::Occluded);
                    }
                }
            }
            println!("{culled} of {hidden} hidden boxes culled, {delay} frames late");
            prop_assert!(hidden > 200 && 2 * culled >= hidden, "{culled} of {hidden} culled, {delay} frames late");
        }
    }
}

/// The verdict on the last box from `pose`, and whether it shows, one frame after `START`.
fn after_a_frame(boxes: &[[Vec3; 2]], moving: &[[Vec3; 2]], pose: Pose) -> (Verdict, bool) {
    let (town, mut rig) = (Town(boxes.to_vec()), Rig::new(1));
    rig.frame(&town, &town.seen_from(START), moving);
    let view = town.seen_from(pose);
    (rig.frame(&town, &view, moving)[boxes.len() - 1], view.shown[boxes.len() - 1])
}

#[test]
fn a_gap_that_opens_between_two_walls_is_not_taken_for_wall() {
    let left = [vec3(-30.0, 0.0, -10.01), vec3(0.02, 20.0, -10.0)];
    let right = [vec3(-0.02, 0.0, -20.01), vec3(30.0, 20.0, -20.0)];
    let boxes = [left, right, [vec3(-2.0, 2.0, -31.0), vec3(0.5, 4.0, -29.0)]];
    assert_eq!(after_a_frame(&boxes, &[], START.moved(Vec3::ZERO, 10.0)), (Verdict::Occluded, false));
    assert_eq!(after_a_frame(&boxes, &[], START.moved(0.5 * Vec3::X, 0.0)), (Verdict::Visible, true));
}

#[test]
fn a_wall_hides_only_while_it_stands_still_and_before_the_camera() {
    let boxes = [WALL, CRATE];
    assert_eq!(after_a_frame(&boxes, &[], START.moved(vec3(2.0, 1.0, -5.0), 5.0)), (Verdict::Occluded, false));
    assert_eq!(after_a_frame(&boxes, &[], START.moved(-12.0 * Vec3::Z, 0.0)), (Verdict::Visible, true));
    assert_eq!(after_a_frame(&boxes, &[WALL], START).0, Verdict::Visible);
    assert_eq!(after_a_frame(&[WALL], &[], START).0, Verdict::Visible, "it does not hide itself");
}

#[test]
fn depth_that_is_forgotten_or_over_four_frames_late_hides_nothing() {
    let town = Town(vec![WALL, CRATE]);
    let (view, mut prompt, mut late) = (town.seen_from(START), Rig::new(1), Rig::new(5));
    assert!((0..8).all(|_| late.frame(&town, &view, &[])[1] == Verdict::Visible));
    prompt.frame(&town, &view, &[]);
    assert_eq!(prompt.frame(&town, &view, &[])[1], Verdict::Occluded);
    prompt.culler.forget();
    assert_eq!(prompt.frame(&town, &view, &[])[1], Verdict::Visible);
}

#[test]
fn fog_hides_the_valley_but_not_the_peaks_and_only_in_the_picture() {
    let (mut environment, mut camera) = (Environment::default(), START.camera());
    environment.fog = Some(Fog::from_visibility(100.0, 0.02));
    camera.projection = Projection::Equirectangular;
    let verdict = |output, culling, at: Vec3| {
        let frame = Frame::new(&environment, &camera, SIZE).with_output(output);
        Culler::default().sieve(&frame, &Viewpoint::new(&frame, 4096).unwrap(), culling).judge(at - 0.5, at + 0.5)
    };
    let mut hidden = 0;
    for (out_m, up_m) in (1..40).flat_map(|out| (0..40).map(move |up| (25.0 * out as f32, 8.0 * up as f32 + 0.1))) {
        let mean_density = (-0.02f32 * 1.7).exp() * (1.0 - (-0.02 * up_m).exp()) / (0.02 * up_m);
        let transmittance = (-20f32.ln() / 100.0 * mean_density * out_m.hypot(up_m)).exp();
        let is_fogged = verdict(Output::Color, Culling::default(), vec3(0.0, up_m, out_m)) == Verdict::Fogged;
        assert!(
            if is_fogged { transmittance < 0.002 } else { transmittance > 1e-6 },
            "{transmittance} at {out_m}, {up_m}"
        );
        hidden += usize::from(is_fogged);
    }
    assert!(hidden > 100);
    assert_eq!(verdict(Output::Depth, Culling::default(), 900.0 * Vec3::Z), Verdict::Visible);
    assert_eq!(verdict(Output::Color, Culling::new(true, false, true), 900.0 * Vec3::Z), Verdict::Visible);
}

#[test]
fn the_tree_finds_what_testing_each_box_would_with_work_that_grows_no_faster_than_the_boxes() {
    let (environment, camera) = (Environment::default(), START.camera());
    let frame = Frame::new(&environment, &camera, SIZE);
    let sieve = Culler::default().sieve(&frame, &Viewpoint::new(&frame, 4096).unwrap(), Culling::default());
    let eye_m = DVec3::new(3e6, 2.0, -4e6);
    let work = [0, 1, 10_000, 100_000].map(|count| {
        let spiral = |index: u32| glam::DVec2::from_angle(2.4 * f64::from(index)) * 3.0 * f64::from(index).sqrt();
        let corners = (0..count).map(spiral).map(|place| eye_m + DVec3::new(place.x, -2.0, place.y));
        let boxes: Vec<_> = corners.map(|low| [low, low + 3.0]).collect();
        let (tests, mut found) = (Cell::new(0), Vec::new());
        let judge = |low, high| {
            tests.set(tests.get() + 1);
            sieve.judge(low, high)
        };
        let tally = BoxTree::new(&boxes).visit(eye_m, judge, |index| found.push(index));
        let shows = |[low, high]: [DVec3; 2]| sieve.judge((low - eye_m).as_vec3(), (high - eye_m).as_vec3());
        let expected: Vec<_> = (0..count).filter(|&index| shows(boxes[index as usize]) == Verdict::Visible).collect();
        found.sort_unstable();
        assert_eq!(found, expected);
        let visible = found.len() as u32;
        assert_eq!(tally, Tally { visible, outside: count - visible, ..Tally::default() });
        tests.get()
    });
    assert!(work[3] <= 10 * work[2] && work[3] < 50_000, "{work:?} tests");
}
