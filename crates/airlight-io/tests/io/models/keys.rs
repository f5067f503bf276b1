//! `[[model]]`, `[[scatter]]` and `[stage]`.

use super::{motion::rigged_triangle, writer::*};
use crate::assert_near;
use airlight_io::{AntiAliasing, Culling, PropKind, Scene, SceneError, SceneFile, ShadowFilter};
use glam::{DMat4, DVec3};
use serde_json::json;
use std::{io, path::Path, sync::Arc};

/// Slides 10 m along X in 2 s, with a camera 3 m up.
fn dolly() -> Gltf {
    let mut file = Gltf::triangle();
    file.push("nodes", json!({ "name": "crane", "camera": 0, "translation": [0, 3, 0] }));
    file.set("nodes.0.children", [1]).set("cameras", json!([{ "perspective": { "yfov": 0.5 } }]));
    file.animate(0, "translation", "LINEAR", &[0.0, 2.0], &[0.0, 0.0, 0.0, 10.0, 0.0, 0.0]);
    file.animate(0, "translation", "LINEAR", &[0.0], &[0.0; 3]);
    file
}

fn contents(path: &Path) -> io::Result<Vec<u8>> {
    Ok(match path.to_str().unwrap().replace('\\', "/").as_str() {
        "set/props/dolly.gltf" => dolly().text(Some("dolly.bin")).into(),
        "set/props/dolly.bin" => dolly().binary,
        "set/Mes modèles/GRUE À 100%.GLTF" => dolly().text(Some("..\\donn%C3%A9es\\grue%201.BIN")).into(),
        "set/Mes modèles/../données/grue 1.BIN" => dolly().binary,
        "set/rig.glb" => rigged_triangle().glb(),
        "set/bad.glb" => Gltf::triangle().set("nodes.0.mesh", 5).glb(),
        _ => return Err(io::ErrorKind::NotFound.into()),
    })
}

fn file(text: &str) -> SceneFile {
    SceneFile::parse("test.toml", text.as_bytes()).unwrap().with_files(Path::new("set"), contents)
}

fn scene(text: &str) -> Result<Scene, SceneError> {
    file(text).at(0.0)
}

#[test]
fn a_file_is_read_once_for_every_table_and_moment() {
    let file = file("model = [{ path = 'props/dolly.gltf' }]\nscatter = [{ path = 'props/dolly.gltf' }]");
    let (first, later) = (file.at(0.0).unwrap(), file.at(5.0).unwrap());
    assert_eq!(first.models[0].model.get().unwrap().triangles(), 1);
    assert!(Arc::ptr_eq(first.models[0].model.get().unwrap(), later.scatters[0].model.get().unwrap()));
}

#[test]
fn paths_may_have_capitals_spaces_and_accents() {
    let models =
        scene("model = [{ path = 'Mes modèles/GRUE À 100%.GLTF' }, { path = 'props/dolly.gltf' }]").unwrap().models;
    assert_eq!(models[0].model.get().unwrap(), models[1].model.get().unwrap());
}

#[test]
fn a_path_with_backslashes_is_told_to_use_slashes() {
    let message = |path: &str| {
        let file = SceneFile::parse("test.toml", format!("model = [{{ path = {path} }}]").as_bytes());
        file.and_then(|file| file.with_files(Path::new("set"), contents).at(0.0)).unwrap_err().to_string()
    };
    let on_unix = cfg!(unix).then_some(r"'props\tree.glb'");
    for path in [r#""C:\Users\me\tree.glb""#, r#""props\tree.glb""#].into_iter().chain(on_unix) {
        assert!(message(path).ends_with(r"write a path with / in place of \"), "{}", message(path));
    }
    assert!(!message("'props/tree.glb'").contains("in place of"));
}

#[test]
fn a_model_stands_upright_and_in_metres_whatever_the_scenes_space() {
    let text = "space = { up = 'z', metres_per_unit = 0.01 }\n[[model]]\npath = 'rig.glb'\nposition = [100, 200, 300]\nyaw = 90\nscale = 2";
    let scene = scene(text).unwrap();
    let matrix = DMat4::from_cols_array_2d(&scene.models[0].level_from_model(&scene.environment.space));
    // Its north end turns to the east.
    assert_near(matrix.transform_point3(DVec3::new(0.0, 1.0, -1.0)).to_array(), [3.0, 5.0, -2.0], 1e-9);
}

#[test]
fn animations_play_together_unless_they_clash_and_loop_or_hold() {
    let playing = |keys: &str, time_s| {
        let model = scene(&format!("[[model]]\n{keys}")).unwrap().models.remove(0);
        model.playing(model.model.get().unwrap(), time_s)
    };
    assert_eq!(playing("path = 'rig.glb'", 2.5), [(0, 0.5), (1, 0.5)]);
    assert_eq!(playing("path = 'props/dolly.gltf'", 0.5), [(0, 0.5)]);
    assert_eq!(
        playing("path = 'rig.glb'\nanimation = 'weights'\nanimation_speed = -1\nanimation_time = 0.5", 1.0),
        [(1, 1.5)]
    );
    assert_eq!(playing("path = 'rig.glb'\nanimation = 1\nanimation_loop = false", 9.0), [(1, 9.0)]);
    assert_eq!(playing("path = 'rig.glb'\nanimation = false", 1.0), []);
}

#[test]
fn a_models_camera_moves_with_it() {
    let camera = file("[[model]]\npath = 'props/dolly.gltf'\ncamera = 'crane'\nyaw = 90").at(1.0).unwrap().camera;
    assert_near(camera.position.unwrap(), [0.0, 3.0, 5.0], 1e-5);
    assert_near([camera.azimuth, camera.pitch, camera.fov.unwrap()], [90.0, 0.0, 0.5f64.to_degrees()], 1e-4);
}

#[test]
fn scatters_and_the_stage_are_read_and_written_back() {
    let stage = "[stage]\nanti_aliasing = 'taa'\nshadows = 'variance'\nculling.fog = false";
    let read = scene(&format!("[[scatter]]\nkind = 'lamp'\nsize = 30\nscale = [1, 2]\n{stage}")).unwrap();
    let (scatter, stage) = (&read.scatters[0], &read.stage);
    assert_eq!((scatter.kind, scatter.size, scatter.scale), (PropKind::Lamp, [30.0; 2], [1.0, 2.0]));
    assert_eq!((stage.anti_aliasing, stage.shadows), (Some(AntiAliasing::Temporal), ShadowFilter::Variance));
    assert_eq!(stage.culling, Culling::new(true, false, true));
    let again = scene(&read.to_toml().unwrap()).unwrap();
    assert_eq!((again.scatters, again.stage), (read.scatters, read.stage));
}

#[test]
fn mistakes_name_their_key_and_their_file() {
    let cases = [
        ("[[model]]", &["`model[0].path` is missing"][..]),
        ("[[model]]\npath = 'gone.glb'", &["line 2", "gone.glb"]),
        ("[[model]]\npath = 'bad.glb'", &["bad.glb", "nodes[0]: refers to meshes[5]"]),
        ("[[model]]\npath = 'rig.glb'\nscale = 0", &["line 3: `model[0].scale`"]),
        ("[[model]]\npath = 'rig.glb'\nanimation = 'run'", &["line 3", "has 0 \"rotation\", 1 \"weights\""]),
        ("[[model]]\npath = 'rig.glb'\ncamera = true", &["`model[0].camera`", "the model has none"]),
        ("[[scatter]]\nkind = 'tree'", &["line 2", "conifer"]),
        ("[[scatter]]\nkind = 'road'", &["`scatter[0].along` must be a route"]),
        ("[[scatter]]\nslope = [30, 10]", &["line 2", "the least and then the greatest"]),
        ("[[scatter]]\ncount = 1500000\n[[scatter]]\ncount = 500001", &["line 4", "at most 500000"]),
        ("[stage]\nshadow_resolution = 8", &["line 2: `stage.shadow_resolution`", "256"]),
        ("[stage.culling]\nfrustrum = true", &["did you mean `frustum`"]),
    ];
    for (text, phrases) in cases {
        let message = scene(text).expect_err(text).to_string();
        assert!(phrases.iter().all(|words| message.contains(words)), "{text:?} gave: {message}");
    }
    assert!(scene(&"[[scatter]]\n".repeat(65)).unwrap_err().to_string().contains("64"));
}
