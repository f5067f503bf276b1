//! Spaces that media stay out of.

use airlight::wgpu30::{View, World};
use airlight::{CloudKind, Environment, Exclusion, Output, Query, VolumeShape};
use glam::{DVec3, Vec3};

use crate::harness::{
    GPU, Shot, ask, assert_at_most, assert_close, block, clear_day, fog, perspective, vacuum, with_layer,
};

fn room(center: [f64; 3], length_m: f64) -> Exclusion {
    let mut exclusion = Exclusion::default();
    (exclusion.center, exclusion.size) = (center, [4.0, 4.0, length_m]);
    exclusion
}

/// Height fog and two volumes, which each have an extinction of 0.01 where the camera is.
fn murky(exclusions: &[Exclusion]) -> Environment {
    let mut environment = clear_day(30.0);
    environment.fog = Some(fog(0.01, 0.001));
    environment.volumes = vec![block([0.0; 3], [400.0, 20.0, 400.0], 0.01); 2];
    (environment.volumes[0].name, environment.exclusions) = ("steam".into(), exclusions.into());
    environment
}

/// Straight north, with a surface at each distance.
fn probe(environment: &Environment, distances_m: &[f32]) -> Shot {
    Shot::new(environment, perspective(2.0, 0.0, 0.0, 0.1), [distances_m.len() as u32, 1])
        .with_depth(|x, _| distances_m[x as usize])
}

#[track_caller]
fn assert_depths(exclusions: &[Exclusion], expected: &[(f32, f32)]) {
    let shot = probe(&murky(exclusions), &expected.iter().map(|(distance_m, _)| *distance_m).collect::<Vec<_>>());
    let segment =
        |(distance_m, _): &(f32, f32)| Query::Transmittance([0.0, 2.0, 0.0], [0.0, 2.0, -f64::from(*distance_m)]);
    let (picture, answers) = (shot.transmittance(), ask(&shot, expected.iter().map(segment)));
    for ((x, (distance_m, depth)), answer) in (0..).zip(expected).zip(answers) {
        let what = format!("transmittance at {distance_m} m");
        assert_close(picture.rgb(x, 0), Vec3::splat((-depth).exp()), 0.01, &what);
        assert_close(Vec3::splat(answer), Vec3::splat((-depth).exp()), 0.01, &format!("queried {what}"));
    }
}

#[test]
fn a_cabin_is_clear_and_media_start_at_its_glass() {
    let cabin = [room([0.0, 2.0, 0.0], 40.0)];
    assert_depths(&cabin, &[(5.0, 0.0), (20.0, 0.0), (21.0, 0.03), (70.0, 1.5)]);
    let inside = probe(&murky(&cabin), &[5.0, 19.9, 50.0]);
    assert_eq!([inside.transmittance().rgb(0, 0), inside.inscatter().rgb(1, 0)], [Vec3::ONE, Vec3::ZERO]);
    // The light is that of a camera at the glass.
    let mut at_the_glass = probe(&murky(&[]), &[30.0]);
    at_the_glass.camera.position[2] = -20.0;
    assert_close(inside.inscatter().rgb(2, 0), at_the_glass.inscatter().rgb(0, 0), 0.01, "light through the glass");
}

#[test]
fn rooms_seen_from_outside_count_once_where_they_overlap() {
    let mut ball = room([0.0, 2.0, -70.0], 10.0);
    ball.shape = VolumeShape::Ellipsoid;
    let rooms = [room([0.0, 2.0, -40.0], 10.0), ball, room([0.0, 2.0, -20.0], 20.0), room([0.0, 2.0, -32.0], 10.0)];
    assert_depths(&rooms, &[(10.0, 0.3), (40.0, 0.3), (55.0, 0.6), (70.0, 0.9), (85.0, 1.2)]);
}

#[test]
fn a_hull_is_cut_at_its_sloping_faces() {
    let mut wedge = room([0.0, 2.0, 0.0], 1.0);
    // Turned to point north, its nose slopes from 40 m at the floor to nothing at the roof.
    wedge.points = [-3.0, 3.0]
        .into_iter()
        .flat_map(|z| [[-5.0, -2.0, z], [40.0, -2.0, z], [0.0, 2.0, z], [1.0, 0.0, 0.0]])
        .collect();
    wedge.yaw = -90.0;
    assert_depths(&[wedge.clone()], &[(19.0, 0.0), (30.0, 0.3)]);
    wedge.points.iter_mut().for_each(|point| point[1] = 0.0);
    assert!(murky(&[wedge]).validate().unwrap_err().to_string().contains("exclusion[0].points"));
}

#[test]
fn an_exclusion_removes_only_what_it_names() {
    let mut cabin = room([0.0, 2.0, 0.0], 80.0);
    for (names, depth) in [(&["steam"][..], 0.6), (&["volumes"], 0.3), (&["fog", "steam"], 0.3), (&["clouds"], 0.9)] {
        cabin.removes = names.iter().map(ToString::to_string).collect();
        assert_depths(std::slice::from_ref(&cabin), &[(30.0, depth)]);
    }
    cabin.removes = vec!["Steam".into()];
    assert!(murky(&[cabin]).validate().unwrap_err().to_string().contains("\"Steam\""));
}

#[test]
fn a_cockpit_stays_clear_through_cloud_at_250_metres_a_second() {
    let (mut world, mut view) = (World::new(&GPU.renderer), View::new(&GPU.renderer));
    let mut environment = with_layer(vacuum(30.0), CloudKind::Stratus, 1.0);
    (environment.cloud_layers[0].base, environment.cloud_layers[0].top) = (Some(500.0), Some(1100.0));
    for frame in 0..6 {
        let eye = DVec3::new(0.0, 750.0, -250.0 * f64::from(frame) / 60.0);
        environment.exclusions = vec![room(eye.into(), 6.0)];
        let mut shot = Shot::new(&environment, perspective(0.0, 0.0, 0.0, 40.0), [8, 8]);
        (shot.camera.position, shot.time_s, shot.output) = (eye.into(), f64::from(frame) / 60.0, Output::Transmittance);
        // Struts of the canopy cross the view.
        let picture = shot.with_depth(|x, _| if x % 3 == 0 { 2.5 } else { 2000.0 }).play(&mut world, &mut view);
        for (x, _, through) in picture.colors() {
            assert_at_most((through.x - f32::from(x % 3 == 0)).abs(), 0.01, "transmittance in and beyond the cockpit");
        }
    }
}
