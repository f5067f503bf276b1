//! The free camera.

use airlight_io::CameraSettings;
use airlight_stage::Scenery;

const LOWEST_M: f64 = 0.4;
/// The metres of one stride, near the ground and for each metre above it.
const STRIDE: [f64; 2] = [5.0, 1.0];
const FARTHEST_M: f64 = 2e7;

/// East, up and south in metres, then azimuth and pitch.
pub type Pose = [f64; 5];

pub fn pose_of(camera: &CameraSettings) -> Pose {
    let [east, up, south] = camera.position.unwrap_or([0.0, 2.0, 0.0]);
    [east, up, south, camera.azimuth, camera.pitch]
}

pub fn place(camera: &mut CameraSettings, [east, up, south, azimuth, pitch]: Pose) {
    camera.position = Some([east, up, south].map(|metres| metres.clamp(-FARTHEST_M, FARTHEST_M)));
    (camera.azimuth, camera.pitch) = (azimuth.rem_euclid(360.0), pitch.clamp(-89.0, 89.0));
}

/// Moves by strides to the right, upward and ahead, but not into the ground.
pub fn fly(camera: &mut CameraSettings, scenery: &Scenery, [right, rise, ahead]: [f64; 3]) {
    let [east, up, south, azimuth, pitch] = pose_of(camera);
    let ground_m = |east, south| scenery.ground_m(east, south).unwrap_or(0.0);
    let stride_m = STRIDE[0] + STRIDE[1] * (up - ground_m(east, south)).max(0.0);
    let ((sine, cosine), (climb, level)) = (azimuth.to_radians().sin_cos(), pitch.to_radians().sin_cos());
    let east = east + stride_m * (right * cosine + ahead * level * sine);
    let south = south + stride_m * (right * sine - ahead * level * cosine);
    let up = (up + stride_m * (rise + ahead * climb)).max(ground_m(east, south) + LOWEST_M);
    place(camera, [east, up, south, azimuth, pitch]);
}
