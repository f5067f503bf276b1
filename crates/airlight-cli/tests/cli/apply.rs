use crate::{
    assert_near,
    folder::{Folder, MIDDLE, PIXELS},
};

const VACUUM: &str = "camera.fov = 90\nsky.enabled = false\nsun.disc = false\n";
const LIT_FOG: &str = "camera.pitch = 20\nsun.irradiance = [8, 8, 8]\nfog = { visibility = 600, falloff = 0.01 }";

fn grey_plate(folder: &Folder, name: &str, alpha: f32, depth: f32) {
    let grey = 0.5 * alpha;
    folder.write_exr(name, &[("R", grey), ("G", grey), ("B", grey), ("A", alpha), ("Z", depth), ("id", 7.0)]);
}

#[test]
fn planar_and_radial_depth_are_dimmed_by_their_distance() {
    let folder = Folder::with_scene(&format!("{VACUUM}fog.extinction = 0.01\nfog.falloff = 0"));
    grey_plate(&folder, "plate.exr", 1.0, 50.0);
    // The corner pixel's ray passes through (-1.6, 0.8, -1).
    let stretch = 4.2_f32.sqrt();
    let cases = [
        ("planar", "transmittance", (-0.5 * stretch).exp()),
        ("radial", "transmittance", (-0.5_f32).exp()),
        ("radial", "depth", 50.0 / stretch),
    ];
    for (kind, pass, corner) in cases {
        folder.run(&format!("apply plate.exr --scene scene.toml --depth-kind {kind} --pass {pass} -o out.exr"));
        assert_near(folder.channel("out.exr", "G")[0], corner, 2e-3);
    }
}

#[test]
fn depth_is_scaled_by_the_flag_or_by_the_scenes_unit() {
    let folder = Folder::with_scene(&format!("{VACUUM}fog.extinction = 0.1\nfog.falloff = 0"));
    folder.write_level_png("colour.png", 30_000);
    folder.write_level_png("mm.png", 10_000);
    for scale in ["--depth-scale 0.001", "--set space.metres_per_unit=0.001"] {
        folder.run(&format!(
            "apply colour.png --depth mm.png {scale} --scene scene.toml --pass transmittance -o out.exr"
        ));
        assert_near(folder.channel("out.exr", "R")[MIDDLE], (-1.0_f32).exp(), 2e-3);
    }
}

#[test]
fn the_passes_recombine_to_the_picture_and_other_layers_survive() {
    let folder = Folder::with_scene(LIT_FOG);
    grey_plate(&folder, "plate.exr", 1.0, 200.0);
    let [color, through, added] = ["color", "transmittance", "inscatter"].map(|pass| {
        folder.run(&format!("apply plate.exr --scene scene.toml --pass {pass} -o {pass}.exr"));
        folder.channel(&format!("{pass}.exr"), "B")
    });
    assert!(added[MIDDLE] > 0.01 && through[MIDDLE] < 0.9);
    (0..PIXELS).for_each(|at| assert_near(color[at], 0.5 * through[at] + added[at], 1e-3 * color[at]));
    assert_eq!(folder.channel("color.exr", "id"), [7.0; PIXELS]);
}

#[test]
fn the_background_gets_the_sky_unless_it_is_kept() {
    let folder = Folder::with_scene("camera.pitch = 40");
    folder.run("render scene.toml --size 9x5 -o sky.exr");
    let sky = folder.channel("sky.exr", "B")[MIDDLE];
    for alpha in [0.0, 1.0] {
        grey_plate(&folder, "plate.exr", alpha, 1e10);
        folder.run("apply plate.exr --scene scene.toml -o out.exr");
        assert_near(folder.channel("out.exr", "B")[MIDDLE], sky, 1e-3 * sky);
        assert_eq!(folder.channel("out.exr", "A")[MIDDLE], 1.0);

        folder.run("apply plate.exr --scene scene.toml --keep-background -o out.exr");
        assert_near(folder.channel("out.exr", "B")[MIDDLE], 0.5 * alpha, 1e-4);
        assert_near(folder.channel("out.exr", "A")[MIDDLE], alpha, 1e-4);
    }
}

#[test]
fn a_cropped_opaque_render_gets_one_sky_inside_and_outside_the_crop() {
    use exr::prelude::*;
    let folder = Folder::with_scene("camera.pitch = 40");
    grey_plate(&folder, "plate.exr", 1.0, 1e10);
    let mut plate = read_first_flat_layer_from_file(folder.path("plate.exr")).unwrap();
    plate.layer_data.attributes.layer_position = Vec2(6, 2);
    plate.write().to_file(folder.path("plate.exr")).unwrap();

    folder.run("render scene.toml --size 9x5 -o sky.exr");
    folder.run("apply plate.exr --scene scene.toml -o out.exr");
    let (out, sky) = (folder.channel("out.exr", "B"), folder.channel("sky.exr", "B"));
    (0..PIXELS).for_each(|at| assert_near(out[at], sky[at], 1e-3 * sky[at]));
    assert_eq!(folder.channel("out.exr", "A"), [1.0; PIXELS]);
}

#[test]
fn the_sky_goes_behind_partial_coverage() {
    let folder = Folder::with_scene("camera.pitch = 40");
    folder.run("render scene.toml --size 9x5 -o sky.exr");
    grey_plate(&folder, "plate.exr", 0.25, 2.0);
    folder.run("apply plate.exr --scene scene.toml -o out.exr");
    assert_near(folder.channel("out.exr", "B")[MIDDLE], 0.125 + 0.75 * folder.channel("sky.exr", "B")[MIDDLE], 1e-4);
    assert_eq!(folder.channel("out.exr", "A")[MIDDLE], 1.0);
}

#[test]
fn an_empty_atmosphere_gives_a_png_back_until_the_scene_has_post() {
    let folder = Folder::with_scene(VACUUM);
    let data: Vec<u8> = (0..4 * PIXELS).map(|at| (at * 37 % 255 + 1) as u8).collect();
    folder.write_png("colour.png", png::ColorType::Rgba, png::BitDepth::Eight, &data);
    folder.write_exr("depth.exr", &[("R", 9.0), ("G", 9.0), ("B", 9.0)]);
    let apply = "apply colour.png --depth depth.exr --scene scene.toml --keep-background -o out.png";
    folder.run(apply);
    assert_eq!(folder.png_data("out.png"), data);
    folder.run(&format!("{apply} --set post.ev100=20"));
    let brightness = |data: &[u8]| data.iter().step_by(4).map(|&code| u32::from(code)).sum::<u32>();
    assert!(brightness(&folder.png_data("out.png")) < brightness(&data) / 2);
}

#[test]
fn a_sequence_reads_each_frames_own_plate() {
    let folder = Folder::with_scene(VACUUM);
    grey_plate(&folder, "in.09.exr", 1.0, 9.0);
    grey_plate(&folder, "in.10.exr", 1.0, 10.0);
    folder.run("apply in.##.exr --scene scene.toml --frames 9-10 --pass depth -o out.###.exr");
    assert_eq!([folder.channel("out.009.exr", "R")[0], folder.channel("out.010.exr", "R")[0]], [9.0, 10.0]);
}

#[test]
fn likely_mistakes_are_warned_of() {
    let folder = Folder::with_scene("fog.falloff = 0");
    grey_plate(&folder, "plate.exr", 1.0, 0.5);
    let warnings = folder.json("apply plate.exr --scene scene.toml -o out.exr")["warnings"].to_string();
    for expected in ["fog.falloff = 0", "no [camera]", "--depth-scale"] {
        assert!(warnings.contains(expected), "{expected} is not in {warnings}");
    }
}
