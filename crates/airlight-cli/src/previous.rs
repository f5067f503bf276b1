//! The frame that a still's motion is measured from.

use crate::{
    args::{OutputArgs, Pass},
    shot::Shot,
    source::SceneSource,
};
use airlight::{Camera, Projection};
use glam::{DVec3, Mat3, Mat4, Vec4};

/// A step that is this many times those before and after it is a cut.
const CUT_RATIO: f64 = 8.0;
/// The depth at which a move of the camera is weighed against a turn.
const USUAL_DEPTH_M: f64 = 10.0;

/// `shot` with its previous frame, if it is blurred or its motion is written.
///
/// Just after a cut, or as the camera starts to move, the next frame stands in.
pub fn with_previous(shot: Shot, source: &SceneSource, args: &OutputArgs, aspect: f64) -> Shot {
    let is_blurred =
        shot.pass == Pass::Color && shot.scene.post.as_ref().is_some_and(|post| post.motion_blur.is_some());
    if !args.layers && !is_blurred {
        return shot;
    }
    // A scene need only be valid at the frames that are asked for.
    let [earlier, before, after, later] = [-2.0, -1.0, 1.0, 2.0].map(|frames| {
        let time_s = shot.time_s + frames / args.fps;
        source.file.at(time_s).ok().map(|scene| Shot::new(scene, shot.size, aspect, time_s, shot.pass))
    });
    let frames = [earlier.as_ref(), before.as_ref(), Some(&shot), after.as_ref(), later.as_ref()];
    let [gone, coming, going, next] = std::array::from_fn(|at| {
        let metres_per_unit = shot.scene.environment.space.metres_per_unit;
        frames[at].zip(frames[at + 1]).map_or(0.0, |(a, b)| change(&a.camera, &b.camera, metres_per_unit))
    });
    let follows_cut = coming > CUT_RATIO * gone.max(going);
    let is_starting = coming == 0.0 && going > 0.0 && going <= CUT_RATIO * next;
    let previous = if follows_cut || is_starting { after } else { before.or(after) };
    Shot { previous: previous.map(Box::new), ..shot }
}

/// Roughly how far the picture moves from one camera to the other, in radians.
fn change(a: &Camera, b: &Camera, metres_per_unit: f64) -> f64 {
    let matrices = |camera: &Camera| {
        let lens = if let Projection::Matrix(matrix) = &camera.projection {
            Mat4::from_cols_array_2d(matrix)
        } else {
            Mat4::ZERO
        };
        [Mat4::from_mat3(Mat3::from_cols_array_2d(&camera.world_from_view)), lens]
    };
    let apart = matrices(a).into_iter().zip(matrices(b)).map(|(a, b)| ((a - b).abs() * Vec4::ONE).max_element());
    f64::from(apart.sum::<f32>())
        + DVec3::from(a.position).distance(b.position.into()) * metres_per_unit / USUAL_DEPTH_M
}
