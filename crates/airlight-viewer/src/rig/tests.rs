use super::*;
use crate::simulation::tests::world;
use glam::Vec3;
use proptest::prelude::*;
use std::time::Instant;

const SCENES: [&str; 2] = [
    "camera = { position = [5, 30, -7], azimuth = 400, pitch = -20 }",
    "space = { up = 'z', metres_per_unit = 0.01, origin = [100, 200, 300] }\n\
     camera.transform = [[0.8, 0.6, 0, 9], [0, 0, -1, 8], [-0.6, 0.8, 0, 7000], [0, 0, 0, 1]]",
];

fn moment(text: &str) -> Moment {
    world(text).snapshot(Instant::now()).to
}

proptest! {
    #![proptest_config(crate::seeded(32))]

    #[test]
    fn an_orbit_holds_its_pivot_in_the_middle_and_can_be_kept(scene in 0..2usize, turn: [i8; 2], zoom in -2.0..2.0) {
        let before = moment(SCENES[scene]);
        let (mut pose, space) = (Pose::of(&before), &before.scene.environment.space);
        let pivot = DVec3::from(host_position(space, pose.pivot_m()));
        let turn = DVec2::from(turn.map(f64::from)) / 100.0;
        pose.follow(&Gesture { turn, zoom, ..Default::default() }, Mode::Orbit, &before);

        let mut document = Document::parse("", SCENES[scene].as_bytes()).unwrap();
        pose.keep(&mut document, &before);
        let kept = moment(document.text()).scene.camera.camera(space, 1.0);
        let forward = -Vec3::from(kept.world_from_view[2]).as_dvec3();
        prop_assert!((pivot - DVec3::from(kept.position)).angle_between(forward) < 1e-3);
        let up = |camera: &airlight::Camera| Vec3::from(camera.world_from_view[1]);
        prop_assert!(up(&kept).distance(up(&pose.camera(&before).camera(space, 1.0))) < 1e-3);
    }
}

#[test]
fn flight_goes_where_the_camera_looks() {
    let moment = moment("camera = { position = [0, 100, 0], azimuth = 90 }");
    let mut pose = Pose::of(&moment);
    pose.follow(&Gesture { travel_s: DVec3::new(1.0, 0.0, 2.0), ..Default::default() }, Mode::Fly, &moment);
    let east_and_south = DVec3::new(2.0, 0.0, 1.0) * pose.speed_m_per_s;
    assert!(pose.position_m.distance(100.0 * DVec3::Y + east_and_south) < 1e-6);
}

#[test]
fn flight_goes_under_water() {
    let moment = moment("water = [{}]");
    let mut pose = Pose::of(&moment);
    pose.follow(&Gesture { travel_s: DVec3::NEG_Y, ..Default::default() }, Mode::Fly, &moment);
    assert!(pose.position_m.y < -1.0);
}
