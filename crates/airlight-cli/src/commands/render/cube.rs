//! Cube maps, laid out as Vulkan, Direct3D, Metal and OpenGL sample them by a direction in the scene's axes.

use crate::{args::CubeLayout, darkroom, shot::Shot};
use airlight_io::{CameraSettings, Picture};
use anyhow::Result;
use glam::{Mat3, Vec3};

/// Toward the middle of each face, and toward its top.
const FACES: [[Vec3; 2]; 6] = [
    [Vec3::X, Vec3::Y],
    [Vec3::NEG_X, Vec3::Y],
    [Vec3::Y, Vec3::NEG_Z],
    [Vec3::NEG_Y, Vec3::Z],
    [Vec3::Z, Vec3::Y],
    [Vec3::NEG_Z, Vec3::Y],
];

/// All round the camera of `shot`, whose size is that of a face.
pub fn map(shot: &Shot, layout: CubeLayout, mut render: impl FnMut(&Shot) -> Result<Picture>) -> Result<Picture> {
    let mut lens = CameraSettings::default();
    lens.fov = Some(90.0);
    let (mut face, mut pictures) = (shot.clone(), Vec::new());
    face.camera.projection = lens.camera(&shot.scene.environment.space, 1.0).projection;
    face.camera.media_start = shot.camera.media_start.max(0.0);
    for [forward, up] in FACES {
        face.camera.world_from_view = Mat3::from_cols(forward.cross(up), up, -forward).to_cols_array_2d();
        let mut picture = render(&face)?;
        // Faces are stored as seen from outside.
        picture.pixels.chunks_exact_mut(picture.size[0]).for_each(<[_]>::reverse);
        pictures.push(picture);
    }
    let [side, _] = shot.size.as_usize();
    Ok(match layout {
        CubeLayout::Row => darkroom::side_by_side(pictures),
        CubeLayout::Column => {
            Picture::new([side, 6 * side], pictures.into_iter().flat_map(|face| face.pixels).collect())
        }
    })
}
