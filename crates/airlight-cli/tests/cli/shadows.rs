//! Shadows in `apply`: of models on the fog, and of clouds on the plate.

use crate::{
    assert_near,
    folder::{Folder, MIDDLE},
};
use airlight_io::write_npy;

/// The middle row's ends.
const LEFT: usize = MIDDLE - 4;
const RIGHT: usize = MIDDLE + 4;

#[test]
fn a_model_off_screen_shadows_the_fog_and_not_the_plate() {
    let folder = Folder::with_scene(
        "sky = { enabled = false, multiple_scattering = false }\nsun.elevation = 90\ncamera.fov = 40\n\
         fog = { extinction = 0.02, falloff = 0.1, g = 0 }\nstage = { shadow_resolution = 256, shadow_distance = 60 }\n\
         [[model]]\npath = 'roof.gltf'\nposition.keys = [[0, [0, 30, 0]], [1, [-200, 30, 0]]]",
    );
    // It covers all that is near and to the west of its origin.
    folder.write_triangle("roof.gltf", [[0.0, 0.0, 90.0], [0.0, 0.0, -90.0], [-90.0, 0.0, 0.0]]);
    for frame in 0..2 {
        folder.write_exr(&format!("plate.{frame}.exr"), &[("R", 0.0), ("G", 1.0), ("B", 0.0), ("Z", 20.0)]);
    }
    folder.run("apply plate.#.exr --scene scene.toml --frames 0-1 --fps 1 -o out.#.exr");
    let [[shaded, shaded_plate], [open, open_plate]] =
        ["out.0.exr", "out.1.exr"].map(|file| ["R", "G"].map(|name| folder.channel(file, name)));
    assert!(open[LEFT] > 0.01 && shaded[LEFT] < 0.1 * open[LEFT], "{shaded:?} and {open:?}");
    assert_near(shaded[RIGHT], open[RIGHT], 0.05 * open[RIGHT]);
    assert_near(shaded_plate[LEFT] - shaded[LEFT], open_plate[LEFT] - open[LEFT], 1e-4);
}

#[test]
fn cloud_shadows_take_their_share_of_the_plate_only_when_asked() {
    let folder = Folder::with_scene(
        "sky.enabled = false\nsun.elevation = 90\ncamera = { fov = 40, azimuth = 90 }\n[[volume]]\ngrid = 'slab.npy'\n\
         center = [500, 600, -400]\nsize = [600, 100, 600]\nextinction = 0.01\nalbedo = [0, 0, 0]",
    );
    folder.write("slab.npy", write_npy(&[1, 1, 1], &[1]).unwrap());
    folder.write_exr("plate.exr", &[("R", 0.5), ("G", 0.5), ("B", 0.5), ("Z", 500.0)]);
    let kept = 1.0 - 0.8 * (1.0 - (-1.0_f32).exp());
    let cases = [
        ("", [0.5, 0.5]),
        ("--cloud-shadows 0.8", [0.5 * kept, 0.5]),
        ("--cloud-shadows 0.8 --edges --pass transmittance", [kept, 1.0]),
    ];
    for (flags, [under, beside]) in cases {
        folder.run(&format!("apply plate.exr --scene scene.toml {flags} -o out.exr"));
        let out = folder.channel("out.exr", "G");
        assert_near(out[LEFT], under, 0.03 * under);
        assert_near(out[RIGHT], beside, 1e-3);
    }
}
