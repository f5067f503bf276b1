use crate::{
    assert_near,
    folder::{Folder, MIDDLE},
};

#[test]
fn an_exr_is_in_the_suns_units_and_a_png_is_exposed() {
    let folder = Folder::with_scene("camera.pitch = 45");
    let [dim, bright] = [1, 3000].map(|light| {
        folder.run(&format!("render scene.toml --size 9x5 --set sun.irradiance={light},{light},{light} -o sky.exr"));
        ["R", "B"].map(|name| folder.channel("sky.exr", name)[MIDDLE])
    });
    assert!(dim[1] > 2.0 * dim[0] && (0.005..0.1).contains(&dim[1]), "not a blue sky: {dim:?}");
    assert_near(bright[1] / dim[1], 3000.0, 15.0);

    folder.run("render scene.toml --size 9x5 -o sky.png");
    let pixel = &folder.png_data("sky.png")[3 * MIDDLE..][..3];
    assert!(pixel[2] > pixel[0] && (80..250).contains(&pixel[2]), "not a well exposed sky: {pixel:?}");
}

#[test]
fn a_frame_is_the_same_in_any_range() {
    let folder = Folder::with_scene("sun.elevation = { keys = [[0, 0], [2, 40]] }\nfog.falloff = 0.02");
    let report = folder.json("render scene.toml --size 9x5 --frames 1-3 --fps 2 -o shot.####.exr");
    assert_eq!(report["outputs"][2], "shot.0003.exr");
    folder.run("render scene.toml --size 9x5 --time 1.5 -o alone.exr");
    assert_eq!(folder.channel("shot.0003.exr", "G"), folder.channel("alone.exr", "G"));
    assert_ne!(folder.channel("shot.0002.exr", "G"), folder.channel("alone.exr", "G"));
}

#[test]
fn terrain_lies_beside_its_scene_and_at_its_height() {
    let folder = Folder::with_scene("");
    folder.write(
        "set/view.toml",
        "sky.enabled = false\nterrain = { path = 'plateau.png', spacing = [100, 100], vertical_scale = 0.5 }",
    );
    folder.write_level_png("set/plateau.png", 600);
    let views = [
        "camera.position=0,1000,0",
        "camera.position=0,0,1000 --set space.up=z",
        "camera.position=0,1000,0 --set camera.projection=orthographic",
    ];
    for view in views {
        folder.run(&format!(
            "render set/view.toml --set camera.pitch=-90 --set {view} --size 9x5 --pass depth -o depth.exr"
        ));
        assert_near(folder.channel("depth.exr", "R")[MIDDLE], 700.0, 2.0);
    }
}

#[test]
fn a_preset_renders_land_under_a_sky() {
    let folder = Folder::with_scene("");
    folder.run("render clear-day --size 9x5 --samples 2 -o day.exr");
    let blue = folder.channel("day.exr", "B");
    assert!(blue.iter().all(|value| value.is_finite() && *value > 0.0), "{blue:?}");
    folder.run("render clear-day --size 9x5 --pass depth -o depth.exr");
    let depth = folder.channel("depth.exr", "R");
    assert!(depth.iter().any(|depth| *depth < 1e6) && depth.contains(&1e10), "{depth:?}");
}

#[test]
fn bench_reports_passes_and_totals() {
    let folder = Folder::with_scene("fog.falloff = 0.01");
    for flags in ["", "--blended --animate-fog"] {
        let report = folder.json(&format!("bench scene.toml --size 16x8 --frames 2 {flags}"));
        let passes = report["passes"].as_object().unwrap();
        assert!(passes.keys().any(|name| name.starts_with("composite")), "{report}");
        assert!(report["totals"]["library"]["median_ms"].is_number() && report["adapter"].is_string(), "{report}");
        assert!(["cpu", "library cpu"].iter().all(|total| report["totals"][total]["p99_ms"].as_f64().unwrap() > 0.0));
    }
    let counts = folder.json("bench scene.toml --size 16x8 --frames 1 --traffic");
    assert!(counts["traffic"]["composite: composite"]["million_samples"].as_f64().unwrap() >= 2.0 * 128e-6, "{counts}");
    assert!(folder.refusal("bench scene.toml --volumes 4097").contains("4096"));
    assert!(folder.refusal("bench scene.toml --set light.0.radius=1 --lights 2048").contains("at most 2048"));
}

const BOULDERS: &str = "sky.enabled = false
camera = { position = [0, 30, 0], pitch = -90 }
stage = { occlusion = false, shadow_resolution = 256 }
[[scatter]]
kind = 'rock'
count = 1
size = 0.1
scale = 8";

#[test]
fn props_are_drawn_smoothed_as_the_scene_says_and_can_show_their_normals() {
    let folder = Folder::with_scene(BOULDERS);
    let [smooth, single, asked] = ["", "--samples 1", "--set stage.anti_aliasing=none"].map(|flags| {
        folder.run(&format!("render scene.toml --size 9x5 {flags} -o rock.exr"));
        folder.channel("rock.exr", "G")
    });
    assert!(single[MIDDLE] > 0.0 && smooth != single && asked == single);
    folder.run("render scene.toml --size 9x5 --show normals -o normals.exr");
    assert!(folder.channel("normals.exr", "G")[MIDDLE] > 0.6, "a rock's top faces up");
}

#[test]
fn bench_scales_the_scatters_and_says_what_culling_saves() {
    let folder = Folder::with_scene(BOULDERS);
    let report = folder.json("bench scene.toml --set scatter.0.size=2000 --instances 20,200 --size 16x8 --frames 1");
    let counts = |key: &str| {
        report["runs"].as_array().unwrap().iter().map(|run| run["counts"][key].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(counts("instances"), [20, 20, 20, 20, 200, 200, 200, 200]);
    assert!(counts("outside_frustum")[4] == 0 && counts("outside_frustum")[5] > 190, "{report}");
    assert!(folder.refusal("bench scene.toml --unset scatter --instances 5").contains("[[scatter]]"));
}
