//! The scene keys of lights, exclusions and soft volumes, and the files that lights name.

use crate::{assert_near, fixtures::*};
use airlight::{Light, Volume, VolumeShape};
use airlight_io::SceneFile;
use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

const SHADER: &str = "// Pulses.\nfn tint(position: vec3f, time: f32) -> vec3f {\n    return vec3f(sin(time));\n}\n";

fn contents(path: &Path) -> io::Result<Vec<u8>> {
    Ok(match path.to_str().unwrap().replace('\\', "/").as_str() {
        "set/leaves.png" | "set/far/slats.png" | "typed.png" => grey_16_png([2, 2], &[0, 1, 2, 65535]),
        "set/glass.exr" => exr_of(&[("R", 1.02), ("G", -0.01), ("B", 0.3)]),
        "set/mask.exr" => exr_of(&[("A", 0.5)]),
        "set/hot.exr" => exr_of(&[("R", 40.0), ("G", 0.2), ("B", 0.3)]),
        "set/nan.exr" => exr_of(&[("Y", f32::NAN)]),
        "set/pulse.wgsl" => SHADER.into(),
        "set/windows.wgsl" => format!("\u{feff}{}", SHADER.replace('\n', "\r\n")).into(),
        "set/typo.wgsl" => format!("\u{feff}{}", SHADER.replace("sin", "sine").replace('\n', "\r\n")).into(),
        "set/latin.wgsl" => b"\n// caf\xe9".into(),
        "set/huge.wgsl" => " ".repeat(70_000).into(),
        "set/far/night.toml" => "light = [{ name = 'far', spot.cookie = 'slats.png' }]".into(),
        _ => return Err(io::ErrorKind::NotFound.into()),
    })
}

fn open(text: &str) -> SceneFile {
    SceneFile::parse("scene.toml", text.as_bytes()).unwrap().with_files(Path::new("set"), contents)
}

fn logged(text: &str) -> (SceneFile, Arc<Mutex<Vec<PathBuf>>>) {
    let reads = Arc::new(Mutex::new(Vec::new()));
    let log = reads.clone();
    let file = open(text).with_files(Path::new("set"), move |path| {
        log.lock().unwrap().push(path.into());
        contents(path)
    });
    (file, reads)
}

#[test]
fn local_settings_are_read_keyframed_and_set() {
    let mut file = open(
        "quality.screen_shafts = 80\n\
         [[volume]]\nname = 'mist'\nedge = 2\nnoise.keys = [[0, 0], [4, 1]]\nwind = [1, 0, 0]\n\
         [[exclusion]]\nname = 'cab'\nshape = 'ellipsoid'\nremoves = ['mist']\ncenter.keys = [[0, [0, 0, 0]], [2, [500, 0, 0]]]\n\
         [[light]]\nname = 'torch'\nramp = [{ distance = 3, color = [1, 0, 0] }]\nspot.outer_angle.keys = [[0, 10], [2, 30]]",
    );
    for change in ["light.torch.intensity=4,5,6", "light[1].path=[[0,0,0],[1,0,0]]", "exclusion.cab.yaw=30"] {
        file.set(change).unwrap();
    }
    let scene = file.at(1.0).unwrap();
    let (volume, exclusion) = (&scene.environment.volumes[0], &scene.environment.exclusions[0]);
    let [torch, strip] = &scene.environment.lights[..] else { panic!("two lights") };
    assert_eq!((scene.quality.screen_shafts, volume.edge, volume.noise), (Some(80.0), 2.0, 0.25));
    assert_eq!((exclusion.shape, exclusion.center[0], exclusion.yaw), (VolumeShape::Ellipsoid, 250.0, 30.0));
    assert_eq!((torch.intensity, torch.spot.as_ref().unwrap().outer_angle), ([4.0, 5.0, 6.0], 20.0));
    assert_eq!((torch.ramp.len(), strip.path.len()), (1, 2));
    assert_eq!(open(&scene.to_toml().unwrap()).at(0.0).unwrap().environment, scene.environment);
}

#[test]
fn cookies_and_shaders_are_read_once_and_keep_their_handles() {
    let (mut file, reads) = logged(
        "light = [{ spot.cookie = 'leaves.png', shader = 'pulse.wgsl' }, { spot.cookie = 'leaves.png' },\n\
         { spot.cookie = 'glass.exr', shader = 'windows.wgsl' }, { spot.cookie = 'mask.exr' }, { name = 'last' }]",
    );
    file.set("light.last.spot.cookie=typed.png").unwrap();
    let [first, later] = [0.0, 1.0].map(|time_s| file.at(time_s).unwrap().environment.lights);
    assert_eq!(first, later);
    let cookies: Vec<_> = first.iter().map(|light| light.spot.clone().unwrap().cookie.unwrap()).collect();
    assert!(cookies[0] == cookies[1] && cookies[0] != cookies[2]);
    assert!(first[0].shader.is_some() && first[0].shader == first[2].shader);
    let files = ["set/leaves.png", "set/glass.exr", "set/mask.exr", "typed.png", "set/pulse.wgsl", "set/windows.wgsl"];
    assert_eq!(*reads.lock().unwrap(), files.map(PathBuf::from));
}

#[test]
fn a_scene_that_is_written_out_still_names_its_lights_files() {
    let text = "light = [{ spot.cookie = 'leaves.png', shader = 'pulse.wgsl' }]\nblend = { scene = 'far/night.toml', share = 0.5 }";
    let written = open(text).at(0.0).unwrap().to_toml().unwrap();
    assert!(["leaves.png", "pulse.wgsl", "slats.png"].iter().all(|word| written.contains(word)), "{written}");
    assert_eq!(open(&written).at(0.0).unwrap().to_toml().unwrap(), written);
}

#[test]
fn mistakes_name_the_key_the_file_and_the_line() {
    let cases = [
        ("[[light]]\n\nshader = 'typo.wgsl'", &["scene.toml, line 3", "typo.wgsl: line 3", "sine"][..]),
        ("[[light]]\nshader = 'latin.wgsl'", &["latin.wgsl: line 2", "UTF-8"]),
        ("[[light]]\nshader = 'huge.wgsl'", &["huge.wgsl", "64 KiB"]),
        ("[[light]]\nshader = 'lost.wgsl'", &["light[0].shader", "lost.wgsl"]),
        ("[[light]]\nshadre = 'pulse.wgsl'", &["did you mean `shader`"]),
        ("[[light]]\nspot.cookie = 'pulse.wgsl'", &["light[0].spot.cookie", "not an EXR or a PNG"]),
        ("[[light]]\nspot.cookie = 'hot.exr'", &["hot.exr", "40.0", "`intensity`"]),
        ("[[light]]\nspot.cookie = 'nan.exr'", &["nan.exr", "NaN"]),
        ("[[light]]\nspot.cookie = 7", &["light[0].spot.cookie"]),
        ("[[light]]\nspot.cooky = 'leaves.png'", &["did you mean `cookie`"]),
        ("[[light]]\n[[light]]\nspot.outer_angle = 120", &["line 3", "light[1].spot.outer_angle"]),
        ("[light]\nradius = 1", &["double brackets"]),
        ("[exclusion]\nyaw = 1", &["double brackets"]),
        ("[[exclusion]]\nremoves = ['smoke']", &["line 2", "exclusion[0].removes", "smoke"]),
    ];
    for (text, causes) in cases {
        let message = open(text).at(0.0).unwrap_err().to_string();
        assert!(causes.iter().all(|cause| message.contains(cause)), "{causes:?}: {message}");
    }
}

#[test]
fn too_many_files_are_refused_before_any_is_read() {
    let lists = [
        ("[[light]]\nspot.cookie", 17, "16 different cookies"),
        ("[[light]]\nshader", 17, "16 different shaders"),
        ("[[volume]]\ngrid", 65, "64 volumes with a grid"),
    ];
    for (key, count, limit) in lists {
        let (file, reads) = logged(&(0..count).map(|at| format!("{key} = '{at}'\n")).collect::<String>());
        let message = file.at(0.0).unwrap_err().to_string();
        assert!(message.contains(limit) && message.contains(&format!("line {}", 2 * count)), "{message}");
        assert!(reads.lock().unwrap().is_empty());
    }
}

#[test]
fn full_lists_load_and_one_more_names_the_limit() {
    let volumes = "[[volume]]\nedge.keys = [[0, 0], [2, 4]]\n".repeat(Volume::MAX);
    let lights = "[[light]]\nspot.cookie = 'leaves.png'\nshader = 'pulse.wgsl'\n".repeat(Light::MAX);
    let (file, reads) = logged(&format!("[[cloud_layer]]\nwind_speed.keys = [[0, 0], [2, 4]]\n{volumes}{lights}"));
    let environment = file.still_at(1.0).unwrap().environment;
    assert_eq!((environment.volumes.len(), environment.lights.len()), (Volume::MAX, Light::MAX));
    assert_near([environment.volumes[Volume::MAX - 1].edge], [2.0], 0.0);
    assert_eq!(reads.lock().unwrap().len(), 2);

    for (list, limit) in [("volume", Volume::MAX), ("light", Light::MAX)] {
        let mut file = file.clone();
        file.set(&format!("{list}[{limit}].name=extra")).unwrap();
        let message = file.at(0.0).unwrap_err().to_string();
        assert!(message.contains(&format!("at most {limit}")), "{message}");
    }
}
