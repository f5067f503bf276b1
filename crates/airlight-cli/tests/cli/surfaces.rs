#[path = "../../../airlight-surface/tests/surface/ptex_writer.rs"]
mod ptex_writer;

use crate::{
    assert_near,
    folder::{Folder, MIDDLE},
};
use ptex_writer::{Face, ptex};

const FROM_ABOVE: &str =
    "sky.enabled = false\nsun.elevation = 90\ncamera = { position = [0, 3, 0], pitch = -90, fov = 4 }\n";

#[test]
fn a_mosaics_normals_bake_back_to_its_heights_which_displace_a_model() {
    let folder = Folder::with_scene("");
    let stones = folder.json("bake mosaic --size 256x192 --stone 64 --tiling -o floor.exr")["stones"].as_u64().unwrap();
    assert_eq!(stones, 9);
    folder.run("bake mosaic --size 256x192 --stone 64 --tiling -o floor.png");
    assert_eq!(folder.json("bake displacement floor-normal.png --tiling -o baked.exr")["green"], "up");
    let [laid, baked] = ["floor-height.exr", "baked.exr"].map(|file| folder.channel(file, "R"));
    let mean = laid.iter().sum::<f32>() / laid.len() as f32;
    assert!(
        laid.iter().zip(baked).map(|(laid, baked)| (laid - mean - baked).abs()).sum::<f32>() / (laid.len() as f32)
            < 0.05 * mean
    );

    // A PNG of heights says what its codes mean.
    let depths = ["floor-height.exr", "floor-height.png"].map(|file| {
        folder.write(
            "floor.toml",
            format!("{FROM_ABOVE}model = [{{ height_map = '{file}', color_map = 'floor-color.png' }}]"),
        );
        folder.run("render floor.toml --size 9x5 --pass depth -o depth.exr");
        folder.channel("depth.exr", "R")
    });
    assert!(
        depths[0].iter().zip(&depths[1]).all(|(a, b)| (a - b).abs() < 1e-4)
            && depths[0].iter().any(|depth| *depth < 2.97)
    );
}

#[test]
fn pictures_of_the_wrong_kind_are_named() {
    let folder = Folder::with_scene("");
    folder.run("bake mosaic --size 64x64 -o floor.png");
    folder.write("wrong.toml", "model = [{ normal_map = 'floor-color.png' }]");
    for (arguments, reason) in [
        ("bake displacement floor-height.png -o out.exr", "floor-height.png: it is not a normal map"),
        ("bake displacement wrong.toml -o out.exr", "not a PNG"),
        ("bake displacement floor-normal.png -o out.jpg", "must end in .exr or .png"),
        ("bake mosaic floor-color.png --stone 3 -o out.exr", "stone is 3"),
        ("render wrong.toml -o out.exr", "not a normal map"),
    ] {
        let message = folder.refusal(arguments);
        assert!(message.contains(reason) && !folder.path("out.exr").exists(), "{message}");
    }
}

#[test]
fn a_ptex_file_is_drawn_on_the_mesh_beside_it_and_refuses_another() {
    let folder = Folder::with_scene("");
    let face = |value| Face { size: [4; 2], neighbours: [-1; 4], values: vec![value; 16] };
    folder.write("strip.ptx", ptex(false, &[face(0.1), face(0.7)]));
    folder
        .write("strip.obj", "v -0.1 0 1\nv 0 0 1\nv 0.1 0 1\nv 0.1 0 -1\nv 0 0 -1\nv -0.1 0 -1\nf 1 2 5 6\nf 2 3 4 5");
    folder.write("other.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4");
    let facts = folder.json("inspect strip.ptx --mesh strip.obj");
    assert!(
        facts["faces"] == 2 && facts["polygons"] == 2 && (facts["mean"][0].as_f64().unwrap() - 0.4).abs() < 1e-6,
        "{facts}"
    );

    folder.write(
        "strip.toml",
        format!("{FROM_ABOVE}stage.occlusion = false\nmodel = [{{ path = 'strip.ptx', scale = [4, 1, 1] }}]"),
    );
    folder.run("render strip.toml --size 9x5 --samples 1 -o strip.exr");
    let row = &folder.channel("strip.exr", "G")[MIDDLE - 4..][..9];
    assert_near(row[8] - row[0], 0.6 * 0.96 / std::f32::consts::PI, 0.02);
    assert_near(row[4], 0.5 * (row[0] + row[8]), 0.02);
    for arguments in ["inspect strip.ptx --mesh other.obj", "render strip.toml --set model.0.mesh=other.obj -o out.exr"]
    {
        assert!(folder.refusal(arguments).contains("does not fit its mesh"));
    }
}

#[test]
fn a_scenes_snow_builds_while_it_falls_and_then_melts() {
    let folder = Folder::with_scene("");
    let scene = "precipitation = { snow = 1, rate = { keys = [[2, 1], [2.001, 0]] } }\n\
                 frost = { pace = 3600, temperature = { keys = [[3, -4], [3.001, 5]] } }";
    folder.write("thaw.toml", scene);
    for (time_s, snow) in [(0, 0.0), (1, 0.2), (3, 0.4), (4, 0.2), (9, 0.0)] {
        let found = folder.json(&format!("inspect thaw.toml --time {time_s}"))["frost"]["snow"].as_f64().unwrap();
        assert!((found - snow).abs() < 0.01, "{found} at {time_s} s");
    }
}
