use crate::{assert_near, folder::Folder};
use serde_json::json;

#[test]
fn sun_matches_the_worked_example_of_nrels_algorithm() {
    let sun =
        Folder::with_scene("").json("sun --time 2003-10-17T12:30:30-07:00 --latitude 39.742476 --longitude -105.1786");
    assert_near(sun["azimuth"].as_f64().unwrap() as f32, 194.340, 0.01);
    assert_near(sun["elevation"].as_f64().unwrap() as f32, 39.872, 0.01);
}

#[test]
fn every_preset_prints_as_a_file_that_gives_the_same_scene() {
    let folder = Folder::with_scene("");
    let presets = folder.json("presets");
    assert!(presets.as_array().unwrap().len() >= 3);
    for preset in presets.as_array().unwrap() {
        let name = preset["name"].as_str().unwrap();
        assert_ne!(preset["summary"], "", "{name} should open with a comment");
        folder.write("scene.toml", folder.run(&format!("presets {name}")).stdout);
        assert_eq!(folder.json("inspect scene.toml"), folder.json(&format!("inspect {name}")));
    }
}

#[test]
fn inspect_reports_heights_and_plates() {
    let folder = Folder::with_scene("");
    folder.write("N00E000.hgt", [0, 10, 0, 20, 0, 30, 1, 0]);
    let terrain = folder.json("inspect N00E000.hgt");
    assert_eq!([&terrain["width"], &terrain["min"], &terrain["max"]], [&json!(2), &json!(10.0), &json!(256.0)]);
    assert_near(terrain["spacing"][0].as_f64().unwrap() as f32, 111_315.0, 5.0);

    folder.write_exr(
        "plate.exr",
        &[("V.Combined.R", 0.5), ("V.Combined.G", 0.0), ("V.Combined.B", 1.0), ("V.Depth.Z", 4.0)],
    );
    let plate = folder.json("inspect plate.exr");
    assert_eq!([&plate["layer"], &plate["depth_channel"]], ["V.Combined", "V.Depth.Z"]);
    assert_eq!([&plate["mean_rgb"], &plate["depth_max"]], [&json!([0.5, 0.0, 1.0]), &json!(4.0)]);
}
