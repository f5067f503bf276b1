//! The scene keys of water, wakes and splashes, and the files that they name.

use crate::{assert_near, fixtures::*};
use airlight::{Environment, QualityLevel, Wake, WaterKind};
use airlight_io::SceneFile;
use std::{io, path::Path};
use tiff::{encoder::colortype::GrayI16, tags::Tag};

const EVERYTHING: &str = "quality.water = 'low'\nexclusion = [{ removes = ['water'] }]\n\
    [[water]]\nname = 'sea'\nkind = 'coastal'\nlevel = { keys = [[0, 0], [10, 2]] }\nswell = { height = 2 }\n\
    bed = { heights = 'floor.tif' }\n\
    [[water]]\noutline = [[0, 0], [9, 0], [0, { keys = [[0, 10], [10, 30]] }]]\nabsorption = [1, 2, 3]\n\
    [[water]]\nname = 'brook'\n[[water.course]]\n[[water.course]]\nposition = [0, -1, -50]\n\
    [[wake]]\nposition = { keys = [[0, [0, 0, 0]], [10, [40, 0, 0]]] }\n[[splash]]\nperiod = 3";

fn contents(path: &Path) -> io::Result<Vec<u8>> {
    let spaced = GeoTags { reals: &[(Tag::ModelPixelScaleTag, &[30.0, 20.0, 0.0])], ..GeoTags::default() };
    Ok(match path.file_name().unwrap().to_str().unwrap() {
        "floor.tif" => geotiff::<GrayI16>([3, 2], &[1, 2, 3, -4, -5, -6], spaced),
        "floor.png" => grey_16_png([2, 2], &[0, 1, 2, 3]),
        "floor.txt" => "deep".into(),
        "storm.toml" => "fog = {}".into(),
        "flood.toml" => "water = [{ name = 'sea', level = 5 }]".into(),
        _ => return Err(io::ErrorKind::NotFound.into()),
    })
}

fn open(text: &str) -> SceneFile {
    SceneFile::parse("scene.toml", text.as_bytes()).unwrap().with_files(Path::new("set"), contents)
}

fn at(text: &str, time_s: f64) -> Environment {
    open(text).at(time_s).unwrap().environment
}

#[test]
fn water_is_keyframed_overridden_and_written_out() {
    let mut file = open(EVERYTHING);
    for change in ["water.sea.swell.period=12", "water.brook.course.1.speed=3", "water[1].outline[1]=8,1"] {
        file.set(change).unwrap();
    }
    let scene = file.at(5.0).unwrap();
    let [sea, lake, brook] = &scene.environment.waters[..] else { panic!() };
    assert_eq!((sea.kind, sea.level, sea.swell.as_ref().unwrap().period), (WaterKind::Coastal, 1.0, 12.0));
    assert_eq!(lake.outline, [[0.0, 0.0], [8.0, 1.0], [0.0, 20.0]]);
    assert_eq!((brook.course[1].speed, scene.quality.water), (3.0, Some(QualityLevel::Low)));
    // The same handle comes back only if the file's name was written.
    assert_eq!(file.edited(scene.to_toml().unwrap().as_bytes()).unwrap().at(0.0).unwrap(), scene);
}

#[test]
fn a_bed_spans_what_its_file_says_unless_the_scene_does() {
    let bed = |keys: &str| at(&format!("water = [{{ bed = {{ {keys} }} }}]"), 0.0).waters.remove(0).bed.unwrap();
    let of_file = bed("heights = 'floor.tif'");
    assert_eq!((of_file.center, of_file.size), ([0.0; 2], [60.0, 20.0]));
    assert_eq!(of_file.heights.unwrap().heights(), [1.0, 2.0, 3.0, -4.0, -5.0, -6.0]);
    for name in ["floor.tif", "floor.png"] {
        let placed = bed(&format!("heights = '{name}', size = [7, 8], center = [1, 2]"));
        assert_eq!((placed.center, placed.size), ([1.0, 2.0], [7.0, 8.0]));
    }
    assert_eq!(bed("").heights, None);
}

#[test]
fn mistakes_name_their_key_and_line() {
    let cases = [
        ("[[water]]\n[water.bed]\nheights = 'floor.png'", "line 2: `water[0].bed.size` is missing, and floor.png"),
        ("[[water]]\nbed.heights = 'none.tif'", "line 2: `water[0].bed.heights`: set"),
        ("[[water]]\nbed.heights = 'floor.txt'", "floor.txt: not a GeoTIFF"),
        ("[[water]]\nbed.heights = 3", "line 2: `water[0].bed.heights` is not valid"),
        ("[[water]]\nbed.height = 'floor.tif'", "line 2: unknown key `water[0].bed.height`; did you mean `heights`?"),
        ("[[water]]\n[[water.course]]\n[[water.course]]\nspeed = 99", "line 4: `water[0].course[1].speed` is 99"),
        ("[[water]]\noutline = [[0, 0], [1, 1]]", "line 2: `water[0].outline` is a list of 2"),
        ("[[water]]\n[water.course]", "line 2: `water[0].course` must be a list of tables"),
        ("[[water]]\n[[water.swell]]", "line 2: `water[0].swell` must be a table: write [water.swell], not"),
        ("[[water]]\nbed = {}\n[[water]]\nbed = {}", "line 4: `water[1].bed`"),
        ("\n[water]", "line 2: `water` must be a list of tables"),
        ("[[wake]]\nlength = 0", "line 2: `wake[0].length`"),
        ("[[splash]]\n[[splash]]\nradius = 99", "line 3: `splash[1].radius`"),
    ];
    for (text, expected) in cases {
        let message = open(text).at(0.0).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_keyframed_wake_gets_its_velocity_and_trail() {
    let path = "{ keys = [[0, [0, 0, 0]], [4, [800, 0, 0]], [8, [800, 0, -1200]]] }";
    let text = format!("space.metres_per_unit = 0.01\nwake = [{{ name = 'boat', position = {path} }}, {{}}]");
    let mut overridden = open("space.metres_per_unit = 0.01\nwake = [{ name = 'boat' }, {}]");
    overridden.set(&format!("wake.boat.position={path}")).unwrap();
    for wakes in [at(&text, 6.0).wakes, overridden.still_at(6.0).unwrap().environment.wakes] {
        assert_near(wakes[0].velocity, [0.0, 0.0, -3.0], 1e-5);
        assert_eq!(wakes[0].trail[..3], [[800.0, 0.0, -300.0], [800.0, 0.0, 0.0], [600.0, 0.0, 0.0]]);
        assert_eq!(wakes[0].trail[5..], [[0.0; 3]; Wake::MAX_TRAIL - 5]);
        assert_eq!(wakes[1], Wake::default());
    }
}

#[test]
fn what_a_wake_gives_is_kept_and_a_jump_is_no_error() {
    let wake = |keys: &str| {
        let position = "position = { keys = [[0, [0, 0, 0]], [1, [900, 0, 0]]], ease = 'step' }";
        at(&format!("[[wake]]\n{position}\n{keys}"), 1.0).wakes.remove(0)
    };
    assert_eq!((wake("trail = []").velocity, wake("trail = []").trail.len()), ([100.0, 0.0, 0.0], 0));
    assert_eq!(
        (wake("velocity = [1, 2, 3]").velocity, wake("velocity = [1, 2, 3]").trail[0]),
        ([1.0, 2.0, 3.0], [0.0; 3])
    );
}

#[test]
fn a_blend_keeps_the_bed_and_drains_nothing_for_mere_weather() {
    let mut file = open(EVERYTHING);
    let own = file.at(5.0).unwrap().environment;
    file.set("blend={ scene = 'storm.toml', share = 0.75 }").unwrap();
    let stormy = file.at(5.0).unwrap().environment;
    assert_eq!((&stormy.waters, &stormy.wakes, &stormy.splashes), (&own.waters, &own.wakes, &own.splashes));

    file.set("blend.scene=flood.toml").unwrap();
    let sea = &file.at(5.0).unwrap().environment.waters[0];
    assert_eq!((sea.level, &sea.bed), (4.0, &own.waters[0].bed));
}
