use crate::{assert_near, scenes::scene_at, seeded};
use airlight::{Camera, Projection};
use glam::{DMat4, DQuat, DVec3, EulerRot, Mat3, Mat4, Vec3};
use proptest::prelude::*;

fn camera(text: &str, aspect: f64) -> Camera {
    let scene = scene_at(text, &[], 0.0).unwrap();
    scene.camera.camera(&scene.environment.space, aspect)
}

/// Where a point in view space lands, from -1 to 1 rightward and upward.
fn on_screen(text: &str, aspect: f64, point: [f32; 3]) -> [f32; 2] {
    let Projection::Matrix(matrix) = camera(text, aspect).projection else { panic!("not a matrix") };
    Mat4::from_cols_array_2d(&matrix).project_point3(Vec3::from(point)).truncate().into()
}

#[test]
fn angles_mean_the_same_with_either_axis_up() {
    let angles = "[camera]\nazimuth = 90\npitch = 30";
    let (y_up, z_up) = (camera(angles, 1.0), camera(&format!("space.up = 'z'\n{angles}"), 1.0));
    assert_near(y_up.world_from_view[2], [-0.866, -0.5, 0.0], 1e-3);
    assert_near(z_up.world_from_view[2], [-0.866, 0.0, -0.5], 1e-3);
    assert_eq!((y_up.position, z_up.position), ([0.0, 2.0, 0.0], [0.0, 0.0, 2.0]));
}

#[test]
fn roll_dips_the_right_side() {
    assert_near(camera("camera.roll = 30", 1.0).world_from_view[0], [0.866, -0.5, 0.0], 1e-3);
}

#[test]
fn a_panorama_ignores_pitch() {
    let panorama = camera("[camera]\nprojection = 'equirect'\npitch = 40", 2.0);
    assert_eq!(panorama.projection, Projection::Equirectangular);
    assert_near(panorama.world_from_view[1], [0.0, 1.0, 0.0], 1e-6);
}

#[test]
fn each_lens_puts_the_frames_corner_in_the_corner() {
    let cases = [
        ("fov = 90", 2.0, [2.0, 1.0, -1.0]),
        ("focal_length = 50", 2.0, [18.0, 9.0, -50.0]),
        ("focal_length = 50", 0.5, [9.0, 18.0, -50.0]),
        ("focal_length = 50, sensor_fit = 'horizontal'", 0.5, [18.0, 36.0, -50.0]),
        ("focal_length = 50, sensor_fit = 'VERTICAL'", 2.0, [24.0, 12.0, -50.0]),
        ("focal_length = 50, shift = [0.25, 0.5]", 2.0, [27.0, 27.0, -50.0]),
        ("projection = 'orthographic', ortho_scale = 10, shift = [0.1, 0.0]", 2.0, [6.0, 2.5, -77.0]),
    ];
    for (keys, aspect, corner) in cases {
        assert_near(on_screen(&format!("camera = {{ {keys} }}"), aspect, corner), [1.0, 1.0], 1e-5);
    }
}

#[test]
fn transposed_and_mirrored_transforms_are_refused() {
    let refusal = |rows| scene_at(&format!("camera.transform = {rows}"), &[], 0.0).unwrap_err().to_string();
    assert!(refusal("[[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [4, 5, 6, 1]]").contains("transpose"));
    assert!(refusal("[[-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]").contains("mirrors"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_transform_comes_back_without_its_scale(
        // Steps of 15 degrees, so that looking straight down comes up often.
        steps in [0..24_u8, 0..24, 0..24],
        scale in [0.1..9.0, 0.1..9.0, 0.1..9.0],
        up in "[yz]",
        projection in "perspective|equirect",
    ) {
        let [x, y, z] = steps.map(|step| (15.0 * f64::from(step)).to_radians());
        let rotation = DQuat::from_euler(EulerRot::XYZ, x, y, z);
        let matrix = DMat4::from_scale_rotation_translation(scale.into(), rotation, DVec3::new(7.0, -6.0, 5.0));
        let rows = matrix.transpose().to_cols_array_2d();
        let text = format!("space.up = '{up}'\n[camera]\nprojection = '{projection}'\ntransform = {rows:?}");
        let camera = camera(&text, 1.0);
        prop_assert_eq!(camera.position, [7.0, -6.0, 5.0]);
        let found = Mat3::from_cols_array_2d(&camera.world_from_view);
        prop_assert!(found.abs_diff_eq(Mat3::from_quat(rotation.as_quat()), 1e-5), "{}", found);
    }
}
