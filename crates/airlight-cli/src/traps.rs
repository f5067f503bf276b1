//! Warnings about input that is valid but seldom what was meant.

use crate::{plate::Plate, shot::Shot};
use airlight::{Camera, Environment};
use airlight_io::SceneFile;
use airlight_stage::{Terrain, terrain_position};

/// Below this elevation the sun no longer lights the sky.
const NIGHT_ELEVATION_DEG: f32 = -18.0;
/// Fog of this optical depth overhead lets through less than a tenth of the daylight.
const GLOOM_OPTICAL_DEPTH: f32 = 50.0;

pub fn in_scene(file: &SceneFile, shot: &Shot) -> Vec<&'static str> {
    let (environment, camera, is_lit_pass) = (&shot.scene.environment, &shot.camera, shot.pass.is_light());
    let is_unlit =
        environment.sun.elevation < NIGHT_ELEVATION_DEG && environment.moon.is_none() && environment.stars.is_none();
    let uniform_fog = environment.fog.as_ref().filter(|fog| fog.falloff == 0.0);
    let traps = [
        (
            is_lit_pass && uniform_fog.is_some_and(|fog| fog.extinction * environment.sky.atmosphere_height > 5.0),
            "with fog.falloff = 0 the fog fills the whole atmosphere and blocks the sun; \
             fog.falloff = 0.01 makes a layer about 100 m deep",
        ),
        (
            is_lit_pass && fog_overhead(environment, camera) > GLOOM_OPTICAL_DEPTH,
            "the camera is so deep in the fog that little light reaches it; \
             fog grows denser below fog.base, so check that and the camera's height",
        ),
        (
            is_lit_pass && environment.sky.enabled && is_unlit,
            "it is night and the scene has no [moon] or [stars], so the sky is black",
        ),
        (
            shot.scene.terrain.is_none() && shot.wants_bed(),
            "a water's bed has no heights and the scene has no [terrain], so there is no surf; give bed.heights a file",
        ),
        (
            file.gives("camera.transform") && !file.gives("space.up"),
            "camera.transform is taken as Y-up; say space.up = \"z\" if it is from Blender, or \"y\" to confirm",
        ),
    ];
    sprung(traps)
}

pub fn in_plate(file: &SceneFile, plate: &Plate) -> Vec<&'static str> {
    let farthest_m = plate.depth.values.iter().copied().filter(|depth| depth.is_finite()).reduce(f32::max);
    sprung([
        (!file.gives("camera"), "the scene has no [camera], so the picture is taken as looking north from 2 m up"),
        (farthest_m.is_none(), "all of the depth is background, so nothing of the picture is in front of the sky"),
        (
            farthest_m.is_some_and(|depth_m| depth_m <= 1.0),
            "no depth is beyond 1 m; if it is normalised, give the distance that 1 stands for with --depth-scale",
        ),
    ])
}

pub fn in_terrain(terrain: &Terrain, shot: &Shot) -> Option<&'static str> {
    let camera_m = terrain_position(&shot.scene.environment.space, shot.camera.position);
    let is_buried = camera_m.y < f64::from(terrain.height_m(camera_m.x, camera_m.z)?);
    is_buried.then_some("the camera is under the terrain; camera.position is not measured from the ground")
}

fn sprung(traps: impl IntoIterator<Item = (bool, &'static str)>) -> Vec<&'static str> {
    traps.into_iter().filter_map(|(is_sprung, warning)| is_sprung.then_some(warning)).collect()
}

/// The optical depth of a fog layer straight above the camera, on a flat world.
fn fog_overhead(environment: &Environment, camera: &Camera) -> f32 {
    let Some(fog) = environment.fog.as_ref().filter(|fog| fog.falloff > 0.0) else { return 0.0 };
    let height_m = terrain_position(&environment.space, camera.position).y;
    fog.extinction / fog.falloff * (fog.falloff * (fog.base - height_m as f32)).exp()
}
