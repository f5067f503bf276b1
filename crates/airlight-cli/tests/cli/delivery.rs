//! What a picture can be written as: layers, skies, HDR, stereo, and with the camera's effects.

use crate::{
    assert_near,
    folder::{Folder, MIDDLE, PIXELS},
};
use glam::Vec3;

const WIDE: [usize; 2] = [64, 8];
/// For which the focal length is 100 pixels in a picture of `WIDE`.
const LENS: &str = "sky.enabled = false\nsun.disc = false\ncamera = { focal_length = 100, sensor_width = 64";

/// A black plate at 10 m with one white column.
fn write_line(folder: &Folder, name: &str) {
    let line: Vec<_> = (0..WIDE[0] * WIDE[1]).map(|at| f32::from(at % WIDE[0] == 30)).collect();
    let depth = vec![10.0; line.len()];
    folder.write_planes(name, WIDE, [("R", line.clone()), ("G", line.clone()), ("B", line), ("Z", depth)]);
}

/// The mean column of a row's light, and how many of its pixels are lit.
fn line_in(row: &[f32]) -> (f32, usize) {
    let middle = (0..).zip(row).map(|(x, value)| x as f32 * value).sum::<f32>() / row.iter().sum::<f32>();
    (middle, row.iter().filter(|value| **value > 0.02).count())
}

#[test]
fn layers_hold_the_passes_and_the_motion_in_pixels() {
    let folder =
        Folder::with_scene("fog.visibility = 900\ncamera.position = { keys = [[0, [0, 2, 0]], [1, [24, 2, 0]]] }");
    folder.write_exr("plate.exr", &[("R", 0.2), ("G", 0.3), ("B", 0.4), ("Z", 100.0), ("Mist.Z", 0.5)]);
    folder.run("apply plate.exr --scene scene.toml --time 0.5 --layers -o all.exr");
    let at = |name| folder.channel("all.exr", name)[MIDDLE];
    assert_near(at("G"), 0.3 * at("transmittance.G") + at("inscatter.G"), 1e-5);
    assert!(at("transmittance.G") < 0.75 && [at("depth.Z"), at("Mist.Z")] == [100.0, 0.5]);
    assert_near(at("motion.X"), -2.5 / 30f32.to_radians().tan() / 100.0, 1e-4);
    assert_near(at("motion.Y"), 0.0, 1e-4);

    folder.run("render scene.toml --size 9x5 --set camera.pitch=20 --layers -o sky.exr");
    for (pass, channel) in
        [("color", "B"), ("inscatter", "inscatter.B"), ("transmittance", "transmittance.B"), ("depth", "depth.Z")]
    {
        folder.run(&format!("render scene.toml --size 9x5 --set camera.pitch=20 --pass {pass} -o pass.exr"));
        assert_eq!(folder.channel("sky.exr", channel), folder.channel("pass.exr", "B"), "{pass}");
    }
}

#[test]
fn a_plate_is_blurred_by_its_cameras_motion_but_not_by_a_cut() {
    let path = "keys = [[0, [0, 2, 0]], [2, [4, 2, 0]], [3, [500, 2, 0]], [5, [502, 2, 0]]]";
    let folder = Folder::with_scene(&format!(
        "{LENS}, position = {{ {path} }} }}\npost.motion_blur.longest = 1\npost.motion_blur.shutter_angle = 126"
    ));
    (0..=4).for_each(|frame| write_line(&folder, &format!("plate.{frame}.exr")));
    folder.run("apply plate.#.exr --scene scene.toml --frames 0-4 --fps 1 -o shot.#.exr");
    for (frame, pixels) in [7, 7, 7, 4, 4].into_iter().enumerate() {
        let row = &folder.channel(&format!("shot.{frame}.exr"), "G")[..WIDE[0]];
        assert!(line_in(row).1.abs_diff(pixels) <= 2 && line_in(row).1 >= pixels, "frame {frame}: {row:?}");
        assert_near(row.iter().sum(), 1.0, 0.01);
    }
}

#[test]
fn a_moving_model_is_blurred_before_a_still_camera() {
    let scene = "sky.enabled = false\nsun.azimuth = 180\nstage = { shadows = 'off', occlusion = false }\n\
                 [[model]]\npath = 'card.gltf'\nposition = { keys = [[0, [-3, 1.5, -5]], [2, [2, 1.5, -5]]] }";
    let folder = Folder::with_scene(scene);
    folder.write_triangle("card.gltf", [[-0.5, -1.0, 0.0], [1.5, -1.0, 0.0], [0.5, 2.0, 0.0]]);
    let still = "render scene.toml --size 64x32 --samples 1 --time 1 --fps 1";
    folder.run(&format!("{still} -o sharp.exr"));
    folder.run(&format!("{still} --set post.motion_blur.longest=1 --layers -o blurred.exr"));
    let [sharp, blurred] = ["sharp.exr", "blurred.exr"].map(|name| folder.channel(name, "G"));
    let lit = |picture: &[f32]| picture[17 * 64..][..64].iter().filter(|value| **value > 1e-4).count() as f32;
    let pixels = 2.5 / 5.0 * 16.0 / 30f32.to_radians().tan();
    assert_near(folder.channel("blurred.exr", "motion.X")[17 * 64 + 31], pixels, 0.05);
    assert_near(lit(&blurred) - lit(&sharp), 0.5 * pixels, 1.5);
    assert_near(blurred.iter().sum::<f32>() / sharp.iter().sum::<f32>(), 1.0, 0.02);
}

#[test]
fn both_ways_of_stereo_put_a_thing_at_its_disparity() {
    let folder = Folder::with_scene(&format!("{LENS} }}"));
    let eyes = "--stereo side-by-side --baseline 1.6 --convergence 20";
    write_line(&folder, "plate.exr");
    folder.run(&format!("apply plate.exr --scene scene.toml {eyes} -o moved.exr"));
    folder.write(
        "ball.toml",
        format!("{LENS} }}\n[[volume]]\ncenter = [-0.15, 2, -10]\nsize = [0.4, 9, 0.4]\nextinction = 1"),
    );
    folder.run(&format!("render ball.toml --size 64x8 --pass transmittance {eyes} -o true.exr"));
    let opacity = folder.channel("true.exr", "G").into_iter().map(|through| 1.0 - through).collect();
    for picture in [folder.channel("moved.exr", "G"), opacity] {
        assert_near(line_in(&picture[..64]).0, 34.0, 0.2);
        assert_near(line_in(&picture[64..128]).0, 26.0, 0.2);
    }
    folder.run("apply plate.exr --scene scene.toml --stereo anaglyph --baseline 1.6 --convergence 20 -o glasses.png");
    let codes = folder.png_data("glasses.png");
    assert!(codes.len() == 3 * 64 * 8 && codes[3 * 34..][..3] == [255, 0, 0] && codes[3 * 26..][..3] == [0, 255, 255]);
}

#[test]
fn a_cube_map_is_sampled_as_graphics_cards_do_and_radiance_files_hold_the_sky() {
    const SIDE: usize = 24;
    let folder = Folder::with_scene("sky.enabled = false\nsun.angular_diameter = 8");
    for (azimuth, elevation) in
        [(70f32, 20f32), (250.0, -15.0), (30.0, 65.0), (120.0, -70.0), (200.0, 25.0), (20.0, -10.0)]
    {
        let sun = format!("--set sun.azimuth={azimuth} --set sun.elevation={elevation}");
        folder.run(&format!("render scene.toml {sun} --cube-map column --size {SIDE}x{SIDE} -o cube.exr"));
        let direction = |at: usize| {
            let [s, t] = [at % SIDE, at / SIDE % SIDE].map(|texel| (2 * texel + 1) as f32 / SIDE as f32 - 1.0);
            // Vulkan's table of faces.
            Vec3::from(
                [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]]
                    [at / (SIDE * SIDE)],
            )
        };
        let found: Vec3 = (0..).zip(folder.channel("cube.exr", "G")).map(|(at, light)| direction(at) * light).sum();
        let ((east, north), (up, level)) = (azimuth.to_radians().sin_cos(), elevation.to_radians().sin_cos());
        assert_near(found.angle_between(Vec3::new(east * level, up, -north * level)).to_degrees(), 0.0, 1.0);
    }

    folder.write("day.toml", "camera.projection = 'equirect'");
    let [_, decoded] = ["exr", "hdr"].map(|kind| {
        folder.run(&format!("render day.toml --size 32x16 -o sky.{kind}"));
        folder.read(&format!("sky.{kind}"))
    });
    let decoded = image::load_from_memory(&decoded).unwrap().into_rgb32f();
    for (pixel, blue) in decoded.pixels().zip(folder.channel("sky.exr", "B")) {
        assert_near(pixel[2], blue, 0.01 * Vec3::from(pixel.0).max_element());
    }
}

#[test]
fn hdr_files_hold_pq_codes_and_scrgb() {
    let folder = Folder::with_scene("sky.enabled = false");
    folder.write_exr("plate.exr", &[("R", 1.0), ("G", 1.0), ("B", 1.0), ("Z", 5.0)]);
    folder.run("apply plate.exr --scene scene.toml --hdr -o pq.png");
    let reader = png::Decoder::new(std::io::Cursor::new(folder.read("pq.png"))).read_info().unwrap();
    let points = reader.info().coding_independent_code_points.unwrap();
    assert_eq!((points.color_primaries, points.transfer_function, reader.info().srgb), (9, 16, None));
    // 203 cd/m².
    assert_near(u16::from_be_bytes(folder.png_data("pq.png").as_chunks().0[0]).into(), 0.580689 * 65535.0, 2.0);

    folder.run("render scene.toml --size 9x5 --set camera.azimuth=90 --set camera.pitch=30 --set post={ev100=10,peak_brightness=600} --hdr -o scrgb.exr");
    let green = folder.channel("scrgb.exr", "G");
    assert!(green.len() == PIXELS && green[0] < 1e-3);
    assert_near(green[MIDDLE], 600.0 / 80.0, 0.1);
}

#[test]
fn flags_that_do_not_go_together_are_refused() {
    let folder = Folder::with_scene("");
    let cases = [
        ("--layers -o out.png", "--layers needs an .exr"),
        ("--hdr -o out.hdr", "leave out --hdr"),
        ("--hdr --pass transmittance -o out.png", "color or inscatter"),
        ("--stereo anaglyph -o out.exr", "an anaglyph needs"),
        ("--stereo side-by-side --set camera.projection=equirect --size 8x4 -o out.png", "perspective for stereo"),
        ("--stereo side-by-side --size 9000x8 -o out.png", "18000x8"),
        ("--cube-map row --size 8x4 -o out.png", "square"),
        ("--resume -o out.png", "--frames"),
        ("-o out.mp4", "needs --frames"),
        ("--set post.bloom.strength=2 -o out.png", "`post.bloom.strength` is 2"),
    ];
    for (flags, cause) in cases {
        let message = folder.refusal(&format!("render scene.toml {flags}"));
        assert!(message.contains(cause), "`{flags}` said: {message}");
    }
}

#[test]
fn bench_gives_the_cost_of_each_way_of_stereo() {
    let folder = Folder::with_scene("post = { motion_blur = {}, bloom = {} }");
    let report = folder.json("bench scene.toml --stereo --size 16x8 --frames 1");
    let memory = |way: &str| report["library_memory_mib"][way].as_f64().unwrap();
    assert!(
        memory("one view") < memory("two views, sharing light")
            && memory("two views, sharing light") < memory("two views, lit apart")
    );
    assert!(report["totals"]["two views, reprojected"]["median_ms"].is_number(), "{report}");
}
