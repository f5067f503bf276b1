//! Models built in code, and scenes that place them.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use airlight::Camera;
use airlight_io::model::{Material, Mesh, Model, Node, Primitive};
use airlight_io::{ModelSettings, Scene, SceneFile};
use airlight_stage::{Error, Frame, HdrFormat, Output, Scenery, Stage, Terrain};
use glam::{Vec2, Vec3};

use crate::rig::*;

/// One stage for many tests, since making its pipelines takes most of their time.
pub fn shared_stage() -> MutexGuard<'static, Stage> {
    static STAGE: LazyLock<Mutex<Stage>> = LazyLock::new(|| Mutex::new(Stage::new(&GPU.0).unwrap()));
    STAGE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A rectangle whose front is toward `right` x `up`, which lead from its middle to its edges.
pub fn panel(middle: Vec3, right: Vec3, up: Vec3) -> Primitive {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from);
    let mut panel = Primitive::default();
    panel.indices = vec![0, 1, 2, 0, 2, 3];
    panel.positions = corners.map(|at| (middle + at.x * right + at.y * up).into()).into();
    panel.normals = vec![right.cross(up).normalize().into(); 4];
    panel.tangents = vec![right.normalize().extend(1.0).into(); 4];
    panel.uvs[0] = corners.map(|at| [0.5 + 0.5 * at.x, 0.5 - 0.5 * at.y]).into();
    panel
}

/// A square that faces south, `distance_m` north of the origin.
pub fn wall(distance_m: f32, half_m: f32) -> Primitive {
    panel(distance_m * Vec3::NEG_Z, half_m * Vec3::X, half_m * Vec3::Y)
}

pub fn cuboid(middle: Vec3, half: Vec3) -> Vec<Primitive> {
    let side = |index: usize| {
        let [out, right, up] = [0, 1, 2].map(|turn| Vec3::AXES[(index / 2 + turn) % 3] * half);
        let sign = [1.0, -1.0][index % 2];
        panel(middle + sign * out, sign * right, up)
    };
    (0..6).map(side).collect()
}

pub fn model(primitives: Vec<Primitive>, material: Material) -> Model {
    let mut model = Model::default();
    (model.meshes, model.materials) = (vec![Mesh::new("", primitives)], vec![material]);
    model.nodes.push(Node::with_mesh(0));
    model
}

pub fn white(primitives: Vec<Primitive>) -> Model {
    model(primitives, Material::default())
}

/// A scene file's `text` in a vacuum and without occlusion, with `models` at the origin.
pub fn scene(text: &str, models: impl IntoIterator<Item = Model>) -> Scene {
    let mut scene = SceneFile::parse("test", text.as_bytes()).unwrap().at(0.0).unwrap();
    (scene.environment.sky.enabled, scene.stage.shadow_resolution, scene.stage.occlusion) = (false, 256, false);
    scene.models.extend(models.into_iter().map(|model| {
        let mut settings = ModelSettings::default();
        settings.model = Arc::new(model).into();
        settings
    }));
    scene
}

/// The scene's `[terrain]`, if it has one, is `terrain`.
pub fn set(stage: &mut Stage, scene: &Scene, terrain: Option<&Terrain>) {
    let scenery = Scenery::default().updated::<Error>(scene, |_| Ok(terrain.unwrap().clone())).unwrap();
    stage.set_scenery(&GPU.1, &scenery).unwrap();
    stage.reset();
}

pub fn frame<'a>(scene: &'a Scene, camera: &'a Camera, side: u32, output: Output) -> Frame<'a> {
    let frame = Frame::new(&scene.environment, camera, [side; 2]).with_settings(scene.stage.clone());
    frame.with_format(HdrFormat::Full).with_output(output)
}

/// A square picture of a scene without terrain, from a cold start.
pub fn shoot(scene: &Scene, camera: &Camera, side: u32, output: Output) -> Vec<Vec3> {
    let mut stage = shared_stage();
    set(&mut stage, scene, None);
    pixels(&mut stage, &frame(scene, camera, side, output))
}

/// From the origin toward the north. It sees `half_m` to each side.
pub fn level_view(half_m: f32) -> Camera {
    camera(Vec3::ZERO, 0.0, 0.0, orthographic([2.0 * half_m; 2]))
}

/// The middle of a pixel of a square picture, from -1 to 1 with y up.
pub fn device_point(index: usize, side: u32) -> Vec2 {
    let pixel = Vec2::new((index % side as usize) as f32, (index / side as usize) as f32);
    ((pixel + 0.5) / side as f32 - 0.5) * Vec2::new(2.0, -2.0)
}
