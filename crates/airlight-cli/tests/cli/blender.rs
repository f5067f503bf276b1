//! The export script, against what Blender itself renders.

use crate::folder::Folder;
use glam::Vec2;

const SIZE: [usize; 2] = [240, 160];
const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tools/blender_export.py");
/// As in `blender_shot.py`.
const BALLS: [[f32; 3]; 3] = [[-2.0, 12.0, 3.0], [2.5, 10.0, 0.5], [0.3, 15.0, -0.5]];

/// The middle of the weights within `reach` pixels of a place.
fn middle(weights: &[f32], near: Vec2, reach: f32) -> Vec2 {
    let places = (0..).map(|at: usize| Vec2::new((at % SIZE[0]) as f32, (at / SIZE[0]) as f32));
    let close = places.zip(weights).filter(|(place, _)| place.distance(near) < reach);
    let (sum, total) =
        close.fold((Vec2::ZERO, 0.0), |(sum, total), (place, weight)| (sum + place * weight, total + weight));
    sum / total
}

#[test]
fn a_shot_with_roll_zoom_and_lens_shift_lines_up_with_blenders_to_half_a_pixel() {
    let folder = Folder::with_scene("");
    folder.write("shot.py", include_str!("blender_shot.py"));
    folder.program("blender", &["-b", "--python-exit-code", "1", "-P", "shot.py"]);
    folder.program("blender", &["-b", "shot.blend", "-P", SCRIPT, "--", "shot.toml"]);
    let exported = String::from_utf8(folder.read("shot.toml")).unwrap();
    let frames = exported.lines().next().unwrap().trim_start_matches("# For ");

    let ball = |center| {
        format!("[[volume]]\nshape = 'ellipsoid'\ncenter = {center:?}\nsize = [0.6, 0.6, 0.6]\nextinction = 5\n")
    };
    let things = BALLS.map(|center| (ball(center), "transmittance")).into_iter().chain([(String::new(), "color")]);
    for (thing, pass) in things {
        folder.write("scene.toml", format!("{exported}[sky]\nenabled = false\n{thing}"));
        folder.run(&format!("render scene.toml --size 240x160 {frames} --pass {pass} -o ours.#.exr"));
        for frame in 1..=3 {
            let mut ours = folder.channel(&format!("ours.{frame}.exr"), "G");
            ours.iter_mut().filter(|_| !thing.is_empty()).for_each(|through| *through = 1.0 - *through);
            let place = middle(&ours, Vec2::ZERO, f32::MAX);
            let theirs = middle(&folder.channel(&format!("plate.000{frame}.exr"), "A"), place, 11.0);
            println!("{:.3} pixels apart", place.distance(theirs));
            assert!(place.distance(theirs) < 0.5, "frame {frame} has {place} for Blender's {theirs}: {thing}");
        }
    }
}

#[test]
fn the_add_on_exports_from_the_menu_and_a_scene_without_a_camera_is_refused() {
    let folder = Folder::with_scene("");
    let export = "import bpy; bpy.context.scene.frame_end = 2; bpy.ops.export_scene.airlight(filepath='cube.toml')";
    folder.program(
        "blender",
        &["-b", "--factory-startup", "--python-exit-code", "1", "-P", SCRIPT, "--python-expr", export],
    );
    let camera = &folder.json("inspect cube.toml")["camera"];
    assert_eq!(camera["focal_length"], 50.0, "{camera}");

    let empty = "import bpy; bpy.ops.wm.read_factory_settings(use_empty=True)";
    let mut blender = std::process::Command::new("blender");
    let output = blender
        .args(["-b", "--python-expr", empty, "-P", SCRIPT, "--", "cube.toml"])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("no camera"), "{output:?}");
    folder.run("inspect cube.toml");
}
