use crate::{
    assert_near,
    folder::{Folder, MIDDLE, PIXELS, SIZE},
};

/// Looks straight down on flat water from 10 m.
const POOL: &str = "sky.enabled = false\ncamera = { position = [0, 10, 0], pitch = -90, fov = 0.5 }\n\
    [[water]]\nabsorption = [0.4, 0.1, 0.02]\nscattering = [0, 0, 0]\nwind_speed = 0";

/// Its bed is 3 m under the water, and a post in its first column stands 1 m above.
fn plate_with_post(folder: &Folder, grey: impl Fn(usize) -> f32) {
    let depth = (0..PIXELS).map(|at| if at % SIZE[0] == 0 { 9.0 } else { 13.0 }).collect();
    let colors = ["R", "G", "B"].map(|name| (name, (0..PIXELS).map(&grey).collect()));
    folder.write_planes("plate.exr", SIZE, colors.into_iter().chain([("Z", depth)]));
}

fn green(folder: &Folder, flags: &str) -> Vec<f32> {
    folder.run(&format!("apply plate.exr --scene scene.toml {flags} -o out.exr"));
    folder.channel("out.exr", "G")
}

#[test]
fn a_plate_is_dimmed_and_has_the_waters_depth_only_where_it_is_under_water() {
    let folder = Folder::with_scene(POOL);
    plate_with_post(&folder, |_| 0.5);
    let through = green(&folder, "--pass transmittance");
    assert_near(through[MIDDLE], (1.0 - 0.0204) / 1.333_f32.powi(2) * (-0.3_f32).exp(), 4e-3);
    assert_near(through[0], 1.0, 1e-3);

    let in_centimetres = "--set space.metres_per_unit=0.01 --set camera.position=0,1000,0 --depth-scale 1";
    let depth_m = green(&folder, &format!("--pass depth {in_centimetres}"));
    assert_near(depth_m[MIDDLE], 10.0, 0.01);
    assert_eq!(depth_m[0], 9.0);
}

#[test]
fn edges_keep_the_refraction_that_waves_give() {
    let folder = Folder::with_scene(&POOL.replace("wind_speed = 0", "wind_speed = 4"));
    let grey = |at: usize| 0.1 * (1 + at % SIZE[0]) as f32;
    plate_with_post(&folder, grey);
    let [plain, layered, through] = ["", "--edges", "--edges --pass transmittance"].map(|flags| green(&folder, flags));
    let clear_of_the_post = || (0..PIXELS).filter(|at| at % SIZE[0] > 3);
    assert!(clear_of_the_post().any(|at| (plain[at] - grey(at) * through[at]).abs() > 0.02), "nothing is refracted");
    clear_of_the_post().for_each(|at| assert_near(layered[at], plain[at], 2e-3));
}

#[test]
fn bench_times_the_water() {
    let folder = Folder::with_scene("sky.enabled = false\nwater = [{}]");
    let report = folder.json("bench scene.toml --size 16x8 --frames 2");
    crate::folder::assert_total_is_its_passes(&report, "water", ": water");
    assert!(report["passes"].as_object().unwrap().keys().any(|name| name.starts_with("update: water")), "{report}");
}

#[test]
fn a_bed_with_no_heights_is_the_terrain() {
    let sea = "sky.enabled = false\ncamera = { position = [0, 60, 0], pitch = -90, fov = 1 }\nspace.shape = 'flat'\n\
        [[water]]\nlevel = 11\nwind_speed = 0\nswell.height = 3\nbed.size = [800, 400]";
    let folder = Folder::with_scene(sea);
    folder.write_level_png("ground.png", 10);
    folder.write_exr("plate.exr", &[("R", 0.5), ("G", 0.5), ("B", 0.5), ("Z", 90.0)]);
    let warnings = &folder.json("apply plate.exr --scene scene.toml --pass depth -o out.exr")["warnings"];
    assert!(warnings.to_string().contains("no [terrain]"), "{warnings}");
    let deep = folder.channel("out.exr", "G");
    let [of_file, of_terrain] = ["water.0.bed.heights=ground.png", "terrain={path='ground.png',spacing=[200,200]}"]
        .map(|change| green(&folder, &format!("--pass depth --set {change}")));
    assert!((0..PIXELS).any(|at| (deep[at] - of_file[at]).abs() > 0.2), "the shallows change nothing");
    (0..PIXELS).for_each(|at| assert_near(of_terrain[at], of_file[at], 0.05));
}
