//! The scene keys of clouds and volumes, and the files that they name.

use crate::{assert_near, fixtures::*, vdb_writer::*};
use airlight::{CloudKind, PartShape, QualityLevel};
use airlight_io::SceneFile;
use std::{
    f64::consts::PI,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

fn contents(path: &Path) -> io::Result<Vec<u8>> {
    let cubes = vec![voxel([0; 3], 1.0), voxel([3, 1, 1], 1.0)];
    let map = ("ScaleTranslateMap", [100.0, 200.0, 300.0].into_iter().chain([10.0; 15]).collect());
    Ok(match path.to_str().unwrap().replace('\\', "/").as_str() {
        "set/puff.npy" | "typed.npy" => npy("|u1", false, "1, 2, 3", &[1; 6]),
        "set/puff.vdb" | "set/far/puff.vdb" => vdb(&[VdbGrid { map, ..VdbGrid::new("smoke", cubes) }], true),
        "set/map.png" => grey_16_png([2, 2], &[0, 1, 2, 65535]),
        "set/map.exr" => exr_of(&[("R", 0.1), ("G", 0.2), ("B", 0.3)]),
        "set/far/gale.toml" => {
            "cloud_layer = [{ coverage = 0.9, wind_speed = 30 }]\nvolume = [{ grid = 'puff.vdb' }]".into()
        }
        "set/loop.toml" => "blend = { scene = 'loop.toml', share = 0.5 }".into(),
        _ => return Err(io::ErrorKind::NotFound.into()),
    })
}

fn open(text: &str) -> SceneFile {
    SceneFile::parse("scene.toml", text.as_bytes()).unwrap().with_files(Path::new("set"), contents)
}

#[test]
fn clouds_and_quality_are_read() {
    let text = "quality = { level = 'low', cloud_pixel = 4 }\ncloud_look.powder = 0.5\n[[cloud_layer]]\nkind = 'cirrus'\n\
                [[cloud]]\n[[cloud.part]]\nshape = 'torus'\n[[cloud.part]]\nsize = [1, 2, 3]";
    let scene = open(text).at(0.0).unwrap();
    assert_eq!((scene.quality.level, scene.quality.cloud_pixel), (QualityLevel::Low, Some(4)));
    let (environment, parts) = (&scene.environment, &scene.environment.clouds[0].parts);
    assert_eq!((environment.cloud_layers[0].kind, environment.cloud_look.powder), (CloudKind::Cirrus, 0.5));
    assert_eq!((parts[0].shape, parts[1].size), (PartShape::Torus, [1.0, 2.0, 3.0]));
}

#[test]
fn each_file_is_read_once_and_keeps_its_handle() {
    let reads = Arc::new(Mutex::new(Vec::<PathBuf>::new()));
    let log = reads.clone();
    let text = "volume = [{ grid = 'puff.npy' }, { grid = 'puff.npy' }, { name = 'smoke' }]\ncloud_layer = [{ weather_map.image = 'map.png' }]";
    let mut file = open(text).with_files(Path::new("set"), move |path| {
        log.lock().unwrap().push(path.into());
        contents(path)
    });
    file.set("volume.smoke.grid=typed.npy").unwrap();
    let [first, later] = [0.0, 1.0].map(|time_s| file.at(time_s).unwrap().environment);
    assert_eq!(first, later);
    assert_eq!(first.volumes[0].grid, first.volumes[1].grid);
    assert_eq!(first.volumes[0].grid.as_ref().unwrap().size(), [3, 2, 1]);
    assert_eq!(first.cloud_layers[0].weather_map.as_ref().unwrap().image.as_ref().unwrap().size(), [2, 2, 1]);
    assert_eq!(*reads.lock().unwrap(), ["set/puff.npy", "typed.npy", "set/map.png"].map(PathBuf::from));
}

#[test]
fn a_vdb_is_placed_by_its_file_unless_the_scene_says_otherwise() {
    let placed = |head: &str, keys: &str| {
        let volume = open(&format!("{head}\n[[volume]]\ngrid = 'puff.vdb'\n{keys}"))
            .at(0.0)
            .unwrap()
            .environment
            .volumes
            .remove(0);
        (volume.center, [0, 1, 2].map(|axis| volume.edges.unwrap()[axis][axis]))
    };
    assert_eq!(placed("", ""), ([115.0, 205.0, 305.0], [60.0, 40.0, 40.0]));
    assert_eq!(placed("space.metres_per_unit = 0.5", ""), ([115.0, 205.0, 305.0], [30.0, 20.0, 20.0]));
    // The size is that of the active voxels, and the margin lies outside it.
    assert_eq!(placed("", "center = [1, 2, 3]\nsize = [4, 4, 8]"), ([1.0, 2.0, 3.0], [6.0, 8.0, 16.0]));
}

#[test]
fn a_scene_that_is_written_out_still_names_its_files() {
    let text = "volume = [{ grid = 'puff.vdb', grid_name = 'smoke' }]\ncloud_layer = [{ weather_map.image = 'map.exr' }]\n\
                blend = { scene = 'far/gale.toml', share = 0.5 }";
    let written = open(text).at(0.0).unwrap().to_toml().unwrap();
    assert!(["\"puff.vdb", "smoke", "map.exr", "far"].iter().all(|word| written.contains(word)), "{written}");
    assert_eq!(open(&written).at(0.0).unwrap().to_toml().unwrap(), written);
}

#[test]
fn mistakes_name_the_key_and_the_file() {
    let cases = [
        ("[[volume]]\n\ngrid = 'lost.vdb'", &["scene.toml, line 3", "volume[0].grid", "lost.vdb"][..]),
        ("[[volume]]\ngrid = 'map.png'", &["map.png", "not a NumPy"]),
        ("[[volume]]\ngrid = 3", &["volume[0].grid"]),
        ("[[volume]]\ngird = 'puff.npy'", &["did you mean `grid`"]),
        ("[[volume]]\ngrid_name = 'smoke'", &["needs a `grid`"]),
        ("[volume]\nextinction = 1", &["double brackets"]),
        ("[[cloud_layer]]\nweather_map.size = [9, 9]", &["weather_map.image", "missing"]),
        ("quality.cloud_pixel = 9", &["quality.cloud_pixel"]),
        ("blend = { scene = 'far/gale.toml', share = 2 }", &["blend.share"]),
        ("blend = { scene = 'loop.toml', share = 1 }", &["is it a loop?"]),
    ];
    for (text, causes) in cases {
        let message = open(text).at(0.0).unwrap_err().to_string();
        assert!(causes.iter().all(|cause| message.contains(cause)), "{causes:?}: {message}");
    }
}

/// Metres east and north, and metres of evolution, as the library finds them from a cold start.
fn travelled(file: &SceneFile, time_s: f64) -> [f64; 3] {
    let layer = file.still_at(time_s).unwrap().environment.cloud_layers.remove(0);
    let (east, north) = f64::from(layer.wind_direction).to_radians().sin_cos();
    let blown_m = f64::from(layer.wind_speed) * time_s;
    [layer.offset[0] - east * blown_m, layer.offset[1] - north * blown_m, f64::from(layer.evolution) * time_s]
}

#[test]
fn a_still_drifts_by_the_integral_of_a_keyframed_wind() {
    let rising = open("[[cloud_layer]]\nwind_speed.keys = [[0, 2], [10, 22]]\nevolution.keys = [[0, 4], [10, 0]]");
    assert_near(travelled(&rising, 5.0), [35.0, 0.0, 15.0], 1e-3);
    assert_near(travelled(&rising, 20.0), [340.0, 0.0, 20.0], 1e-3);
    assert_near(travelled(&rising, -3.0), [-6.0, 0.0, -12.0], 1e-3);

    let veering = open("[[cloud_layer]]\nwind_speed = 10\nwind_direction.keys = [[0, 0], [100, 180]]");
    assert_near(travelled(&veering, 100.0), [-2000.0 / PI, 0.0, 100.0], 1e-3);

    let gust = open("[[volume]]\nnoise = 1\nwind.keys = [[0, [0, 0, 0]], [10, [4, 0, -2]]]");
    assert_near(gust.still_at(20.0).unwrap().environment.volumes[0].wind, [3.0, 0.0, -1.5], 1e-3);

    let steady = open("[[cloud_layer]]\nwind_speed = 10\ncoverage.keys = [[0, 0], [9, 1]]");
    assert_eq!(steady.still_at(4.0), steady.at(4.0));
}

#[test]
fn a_scene_blends_toward_another_and_keeps_its_drift() {
    let file = open(
        "[[cloud_layer]]\ncoverage = 0.1\nwind_speed = 10\n[blend]\nscene = 'far/gale.toml'\nshare.keys = [[10, 0], [20, 1]]",
    );
    let coverages = [0.0, 15.0, 30.0].map(|time_s| file.at(time_s).unwrap().environment.cloud_layers[0].coverage);
    assert_near(coverages, [0.1, 0.5, 0.9], 1e-6);
    assert_eq!([0.0, 15.0].map(|time_s| file.at(time_s).unwrap().environment.volumes.len()), [0, 1]);
    assert_near(travelled(&file, 30.0), [600.0, 0.0, 30.0], 1e-3);
}
