//! `apply --edges`, on a render with filtered colour and point-sampled depth.

use crate::{assert_near, folder::Folder};
use glam::{Vec2, Vec3, Vec4};

const SIZE: [usize; 2] = [48, 32];
/// Samples along a pixel's side, in the colour and in the reference.
const FINE: usize = 8;
const SCENE: &str =
    "camera = { pitch = 25, fov = 12 }\nsun.irradiance = [8, 8, 8]\nfog = { visibility = 200, falloff = 0.005 }";
const BACKDROP: Vec3 = Vec3::new(0.35, 0.5, 0.8);

/// The colour and depth at a place in pixels: leaves on a twig, before a wall and a hill, under an open sky.
fn surface(place: Vec2) -> Option<(Vec3, f32)> {
    let grain = 1.0 + 0.1 * (0.9 * place.x).sin() * (0.7 * place.y).cos();
    let leaves = [(9.3, 8.1, 0.5), (20.6, 14.4, -0.9), (30.2, 6.7, 2.0), (39.5, 21.2, 1.1), (8.4, 24.6, -0.3)];
    let is_leaf = leaves.iter().any(|&(x, y, turn)| {
        (Vec2::from_angle(turn).rotate(place - Vec2::new(x, y)) / Vec2::new(5.5, 2.6)).length() < 1.0
    });
    let (color, depth_m) = match place {
        _ if is_leaf => (Vec3::new(0.05, 0.14, 0.03), 4.0),
        _ if (place.x - 25.0 - 0.23 * place.y).abs() < 0.7 => (Vec3::new(0.09, 0.06, 0.04), 9.0),
        _ if place.x + 0.1 * place.y < 17.2 && place.y > 17.3 + 0.15 * place.x => (Vec3::new(0.8, 0.45, 0.3), 30.0),
        _ if place.y > 13.0 + 3.0 * (0.17 * place.x).sin() => (Vec3::new(0.2, 0.25, 0.15), 150.0),
        _ => return None,
    };
    Some((color * grain, depth_m))
}

/// What lies at the centres of a grid with `fineness` samples along a pixel's side.
fn samples(fineness: usize) -> impl Iterator<Item = Option<(Vec3, f32)>> {
    let [width, height] = SIZE.map(|side| side * fineness);
    (0..width * height)
        .map(move |at| surface((Vec2::new((at % width) as f32, (at / width) as f32) + 0.5) / fineness as f32))
}

/// Each pixel's block of fine samples.
fn blocks<T: Copy>(fine: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..SIZE[0] * SIZE[1]).map(|at| {
        let first = (at / SIZE[0] * SIZE[0] * FINE + at % SIZE[0]) * FINE;
        (0..FINE * FINE).map(|sample| fine[first + sample / FINE * SIZE[0] * FINE + sample % FINE]).collect()
    })
}

fn filtered(fine: &[Vec4]) -> Vec<Vec4> {
    blocks(fine).map(|block| block.iter().sum::<Vec4>() / block.len() as f32).collect()
}

fn fine_color(is_transparent: bool) -> Vec<Vec4> {
    let background = if is_transparent { Vec4::ZERO } else { BACKDROP.extend(1.0) };
    samples(FINE).map(|found| found.map_or(background, |(color, _)| color.extend(1.0))).collect()
}

fn write_frame(folder: &Folder, frame: usize, color: &[Vec4], depth_fineness: usize) {
    let size = SIZE.map(|side| side * (color.len() / (SIZE[0] * SIZE[1])).isqrt());
    let planes = (0..4).map(|channel| color.iter().map(|pixel| pixel[channel]).collect());
    folder.write_planes(&format!("color.{frame}.exr"), size, ["R", "G", "B", "A"].into_iter().zip(planes));
    let depth_m = samples(depth_fineness).map(|found| found.map_or(1e10, |(_, depth_m)| depth_m)).collect();
    folder.write_planes(&format!("depth.{frame}.exr"), SIZE.map(|side| side * depth_fineness), [("Z", depth_m)]);
}

/// As a sequence, so that the light is solved once.
fn apply(folder: &Folder, frames: std::ops::RangeInclusive<usize>, flags: &str) -> Vec<Vec<Vec4>> {
    let (first, last) = (frames.start(), frames.end());
    folder.run(&format!(
        "apply color.#.exr --depth depth.#.exr --scene scene.toml --frames {first}-{last} {flags} -o out.#.exr"
    ));
    let read = |frame| {
        let [r, g, b] = ["R", "G", "B"].map(|name| folder.channel(&format!("out.{frame}.exr"), name));
        (0..r.len()).map(|at| Vec4::new(r[at], g[at], b[at], 0.0)).collect()
    };
    frames.map(read).collect()
}

/// Field case F6.
#[test]
fn edges_match_a_supersampled_reference() {
    let folder = Folder::with_scene(SCENE);
    let [opaque, transparent] = [false, true].map(|is_transparent| filtered(&fine_color(is_transparent)));
    write_frame(&folder, 0, &fine_color(false), FINE);
    let cases = [
        ("no coverage", &opaque, 1),
        ("alpha", &transparent, 1),
        ("2x depth", &opaque, 2),
        ("4x depth", &opaque, 4),
        ("8x depth", &opaque, 8),
        ("alpha and 4x depth", &transparent, 4),
    ];
    (1..).zip(cases).for_each(|(frame, (_, color, fineness))| write_frame(&folder, frame, color, fineness));
    let [fine, untreated] = &apply(&folder, 0..=1, "")[..] else { unreachable!() };
    let (reference, treated) = (filtered(fine), apply(&folder, 1..=cases.len(), "--edges"));

    let depths: Vec<_> = samples(FINE).map(|found| found.map(|(_, depth_m)| depth_m)).collect();
    let is_edge: Vec<_> = blocks(&depths).map(|block| block.iter().any(|depth| *depth != block[0])).collect();
    // The mean and the worst on edges, and the worst elsewhere.
    let errors = |name: &str, picture: &[Vec4]| {
        let error = |at: usize| (picture[at] - reference[at]).abs().element_sum() / reference[at].element_sum();
        let [on, off] =
            [true, false].map(|on| (0..picture.len()).filter(|&at| is_edge[at] == on).map(error).collect::<Vec<_>>());
        let worst = |errors: &[f32]| errors.iter().copied().fold(0.0, f32::max);
        let found = [on.iter().sum::<f32>() / on.len() as f32, worst(&on), worst(&off)];
        println!("{name}: mean, worst and worst elsewhere, in percent: {:.2?}", found.map(|error| 100.0 * error));
        found
    };
    let [outline, ..] = errors("without --edges", untreated);
    let found: Vec<_> = cases.iter().zip(&treated).map(|((name, ..), picture)| errors(name, picture)).collect();
    assert!(outline > 0.1, "the case must be a hard one");
    assert!(found[0][0] < 0.25 * outline);
    assert!(found[1..].iter().all(|[mean, ..]| *mean < 0.03));
    assert!(found[3..].iter().all(|[.., elsewhere]| *elsewhere < 0.03), "the outline must not just move");
}

#[test]
fn the_passes_recombine_to_the_picture_in_every_pixel() {
    let folder = Folder::with_scene(&format!("{SCENE}\nsky.multiple_scattering = false"));
    let plates = [false, true].map(|is_transparent| filtered(&fine_color(is_transparent)));
    write_frame(&folder, 1, &plates[0], 1);
    write_frame(&folder, 2, &plates[1], 2);
    let [color, through, added] =
        ["color", "transmittance", "inscatter"].map(|pass| apply(&folder, 1..=2, &format!("--edges --pass {pass}")));
    for (frame, plate) in plates.iter().enumerate() {
        for (at, pixel) in plate.iter().enumerate() {
            let (color, through) = (color[frame][at], through[frame][at]);
            assert!(through.min_element() >= 0.0 && through.max_element() <= 1.0 + 1e-6, "{through}");
            assert_near((pixel * through + added[frame][at]).distance(color), 0.0, 1e-3 * color.length());
        }
    }
}

#[test]
fn an_empty_atmosphere_changes_no_edge_and_bad_pixels_stay_alone() {
    let folder = Folder::with_scene("sky.enabled = false\nsun.disc = false");
    let mut plates = [false, true].map(|is_transparent| filtered(&fine_color(is_transparent)));
    let on_edge = plates[1].iter().position(|pixel| (0.3..0.7).contains(&pixel.w)).unwrap();
    for (frame, plate) in plates.iter_mut().enumerate() {
        (plate[on_edge].x, plate[on_edge + 1].y, plate[on_edge + 2].z) = (f32::NAN, f32::INFINITY, -0.5);
        write_frame(&folder, frame, plate, 1 + frame);
    }
    for (plate, result) in plates.iter().zip(apply(&folder, 0..=1, "--edges --filter-width 1.5 --keep-background")) {
        assert!(result.iter().all(|pixel| pixel.is_finite()));
        let sound = plate.iter().zip(result).filter(|(pixel, _)| pixel.is_finite());
        sound.for_each(|(pixel, result)| assert_near(pixel.truncate().distance(result.truncate()), 0.0, 1e-5));
    }
    let alphas = plates[1].iter().zip(folder.channel("out.1.exr", "A"));
    alphas.for_each(|(pixel, alpha)| assert_near(alpha, pixel.w, 1e-5));
}

#[test]
fn the_border_of_a_crop_is_no_edge() {
    let folder = Folder::with_scene("sky.enabled = false\nsun.disc = false");
    // An opaque render of a wall under a sky, without its left third.
    let is_drawn = |at: &usize| at % 9 >= 3;
    let is_wall = |at: &usize| is_drawn(at) && *at >= 18;
    let plane = |test: &dyn Fn(&usize) -> bool, value: f32| (0..45).map(|at| f32::from(test(&at)) * value).collect();
    let color = ["R", "G", "B", "A"].map(|name| (name, plane(&is_drawn, 1.0)));
    folder.write_planes("plate.exr", [9, 5], color.into_iter().chain([("Z", plane(&is_wall, 5.0))]));
    folder.run("apply plate.exr --edges --scene scene.toml -o out.exr");
    assert_eq!(folder.channel("out.exr", "G")[36..], [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
}

#[test]
fn finer_depth_needs_the_flag_and_a_whole_multiple() {
    let folder = Folder::with_scene("");
    folder.write_exr("plate.exr", &[("R", 0.5), ("G", 0.5), ("B", 0.5)]);
    for (size, flags) in
        [([18, 10], ""), ([18, 15], "--edges"), ([20, 10], "--edges"), ([81, 45], "--edges"), ([3, 2], "--edges")]
    {
        folder.write_planes("depth.exr", size, [("Z", vec![5.0; size[0] * size[1]])]);
        let message =
            folder.refusal(&format!("apply plate.exr --depth depth.exr --scene scene.toml {flags} -o out.exr"));
        assert!(message.contains("--edges, 2 to 8 times") && message.contains("9x5"), "{message}");
    }
    for (flags, cause) in
        [("--filter-width 2", "--edges"), ("--edges --filter-width 0", "1 to 3"), ("--cloud-shadows 2", "0 to 1")]
    {
        assert!(folder.refusal(&format!("apply plate.exr --scene scene.toml {flags} -o out.exr")).contains(cause));
    }
}
