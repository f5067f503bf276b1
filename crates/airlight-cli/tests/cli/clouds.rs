use crate::{
    assert_near,
    folder::{Folder, MIDDLE},
};
use airlight_io::write_npy;
use serde_json::json;

/// A slab 100 m deep before the camera, of a grid that is 1 on its left and 3 on its right.
fn folder_with_slab() -> Folder {
    let folder = Folder::with_scene("");
    let scene = "sky.enabled = false\ncamera.position = [0, 0, 0]\n\
                 [[volume]]\ngrid = 'slab.npy'\ncenter = [0, 0, -150]\nsize = [4000, 4000, 100]\nextinction = 0.005";
    folder.write("set/view.toml", scene);
    folder.write("set/slab.npy", write_npy(&[1, 1, 2], &[1, 3]).unwrap());
    folder
}

#[test]
fn a_grid_lies_beside_its_scene_and_dims_renders_and_plates() {
    let folder = folder_with_slab();
    folder.run("render set/view.toml --size 9x5 --pass transmittance -o render.exr");
    folder.write_exr("plate.exr", &[("R", 1.0), ("G", 1.0), ("B", 1.0), ("Z", 1000.0)]);
    folder.run("apply plate.exr --scene set/view.toml --pass transmittance -o plate.exr");
    for file in ["render.exr", "plate.exr"] {
        assert_near(folder.channel(file, "G")[MIDDLE], (-1f32).exp(), 0.02);
    }
}

#[test]
fn inspect_reports_a_grid_and_a_broken_one_is_refused_by_name() {
    let folder = folder_with_slab();
    let facts = folder.json("inspect set/slab.npy");
    assert_eq!([&facts["size"], &facts["sum"], &facts["max"]], [&json!([2, 1, 1]), &json!(4.0), &json!(3.0)]);

    let whole = folder.read("set/slab.npy");
    folder.write("set/slab.npy", &whole[..whole.len() - 1]);
    folder.write("kept.exr", "earlier work");
    let message = folder.refusal("render set/view.toml -o kept.exr");
    assert!(message.contains("slab.npy") && message.contains("cut short"), "{message}");
    assert_eq!(folder.read("kept.exr"), b"earlier work");
}

#[test]
fn the_quality_flag_replaces_the_scenes_table() {
    let folder = Folder::with_scene("quality = { level = 'ultra', clouds = 'medium' }");
    let quality = &folder.json("inspect scene.toml --quality low --set quality.flight=true")["quality"];
    assert_eq!(
        [&quality["level"], &quality["clouds"], &quality["flight"]],
        [&json!("low"), &json!(null), &json!(true)]
    );
    assert!(folder.refusal("render scene.toml --quality best -o sky.exr").contains("ultra"));
}

#[test]
fn a_scene_blends_toward_a_preset() {
    let folder = Folder::with_scene("blend = { scene = 'morning-mist', share.keys = [[0, 0], [10, 1]] }");
    assert!(folder.json("inspect scene.toml")["fog"].is_null());
    assert_eq!(folder.json("inspect scene.toml --time 10")["fog"], folder.json("inspect morning-mist")["fog"]);
}

#[test]
fn a_frame_with_wind_is_the_same_in_any_range() {
    let folder =
        Folder::with_scene("camera.pitch = 40\n[[cloud_layer]]\ncoverage = 0.6\nwind_speed.keys = [[0, 0], [2, 300]]");
    folder.run("render scene.toml --size 9x5 --frames 1-2 --fps 1 -o shot.####.exr");
    folder.run("render scene.toml --size 9x5 --time 2 -o alone.exr");
    assert_eq!(folder.channel("shot.0002.exr", "G"), folder.channel("alone.exr", "G"));
    assert_ne!(folder.channel("shot.0001.exr", "G"), folder.channel("alone.exr", "G"));
}

#[test]
fn bench_gives_the_cost_of_clouds_apart() {
    let report = Folder::with_scene("[[cloud_layer]]").json("bench scene.toml --size 16x8 --frames 2");
    crate::folder::assert_total_is_its_passes(&report, "clouds", ": cloud");
}

#[test]
fn baked_noise_is_the_same_as_an_array_and_as_a_sheet() {
    let folder = Folder::with_scene("");
    assert_eq!(folder.json("bake noise -o noise.npy")["size"], json!([128, 128, 128]));
    folder.run("bake noise -o noise.png");
    let (array, sheet) = (folder.read("noise.npy"), folder.png_data("noise.png"));
    let texels = &array[array.len() - 4 * 128 * 128 * 128..];
    // Row 5 of slice 17, which is second in the sheet's second row.
    let row = &texels[4 * (17 * 128 + 5) * 128..][..4 * 128];
    assert_eq!(row, &sheet[4 * ((128 + 5) * 2048 + 128)..][..4 * 128]);
    assert!(row.iter().any(|code| *code != row[0]));
    assert!(folder.refusal("bake noise -o noise.raw").contains(".npy"));
}
