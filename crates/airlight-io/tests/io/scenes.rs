use crate::{assert_near, seeded};
use airlight::{Almanac, Environment};
use airlight_io::{Origin, Preset, Problem, Scene, SceneError, SceneFile, unix_seconds};
use proptest::{prelude::*, sample::Index};

const GREENWICH: &str = "[place]\ntime = 2026-06-21T12:00:00Z\nlatitude = 51.48\nlongitude = 0\n";

pub fn scene_at(text: &str, overrides: &[&str], time_s: f64) -> Result<Scene, SceneError> {
    let mut file = SceneFile::parse("test.toml", text.as_bytes())?;
    overrides.iter().try_for_each(|assignment| file.set(assignment))?;
    file.at(time_s)
}

fn environment(text: &str, overrides: &[&str]) -> Environment {
    scene_at(text, overrides, 0.0).unwrap().environment
}

#[test]
fn an_empty_file_is_a_clear_day() {
    let scene = scene_at("", &[], 0.0).unwrap();
    assert_eq!((scene.environment, scene.terrain, scene.post), (Environment::default(), None, None));
}

#[test]
fn windows_text_and_whole_numbers_are_read() {
    let environment = environment("\u{feff}version = 1\r\n[sun]\r\nelevation = 5\r\nirradiance = [1, 2, 3]\r\n", &[]);
    assert_eq!((environment.sun.elevation, environment.sun.irradiance), (5.0, [1.0, 2.0, 3.0]));
}

#[test]
fn text_that_toml_forbids_is_refused_with_its_cause() {
    let text = "# Dawn\n[sun]\nelevation = 5\n";
    let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, cause) in [(wide, "save it as UTF-8"), (text.replace('\n', "\r").into(), "carriage return")] {
        let message = SceneFile::parse("test.toml", &bytes).unwrap_err().to_string();
        assert!(message.contains("line 1") && message.contains(cause), "{message}");
    }
}

#[test]
fn nesting_that_would_overflow_the_stack_is_refused() {
    let key = ["a"; 70].join(".");
    let deep = format!("{}1{}", format!("{key} = {{ ").repeat(70) + "a = ", " }".repeat(70));
    let refusals = [
        scene_at(&deep, &[], 0.0),
        scene_at("", &[&format!("fog={{ {deep} }}")], 0.0),
        scene_at("", &[&format!("{}=1", ["a"; 30_000].join("."))], 0.0),
    ];
    for refusal in refusals {
        assert_eq!(refusal.unwrap_err().problem, Problem::Syntax("its keys and values nest more than 32 deep".into()));
    }
}

#[test]
fn mistakes_give_their_line_key_and_remedy() {
    let cases = [
        ("[fog]\nextinctoin = 1", "line 2: unknown key `fog.extinctoin`; did you mean `extinction`?"),
        ("[fog]\n\nvisiblity = 1", "line 3: unknown key `fog.visiblity`; did you mean `visibility`?"),
        ("\u{feff}\r\n[camra]", "line 2: unknown key `camra`; did you mean `camera`?"),
        ("[sky.ozone]\nq = 1", "line 2: unknown key `sky.ozone.q`; the keys here are absorption, center, width"),
        ("[fog]\nextinction = -1", "line 2: `fog.extinction` is -1.0, but must be from 0.0 to 100.0"),
        ("[sun]\nelevation = nan", "line 2: `sun.elevation` is NaN"),
        (
            "[sun]\nelevation = \"high\"",
            "line 2: `sun.elevation` is not valid: found string \"high\", expected a number",
        ),
        ("[sun]\nirradiance = [1, 1, 1, 1]", "line 2: `sun.irradiance` is not valid"),
        ("[camera]\nfov = 0", "line 2: `camera.fov` is 0.0, but must be from 0.01 to 179"),
        ("[[fog.ramp]]\n[[fog.ramp]]\ndistance = -5", "line 3: `fog.ramp[1].distance` is -5.0"),
        ("[[fog]]\nextinction = 0.1", "line 1: `fog` must be a table"),
        ("[post]\ncontrast = 9", "line 2: `post.contrast` is 9.0"),
        ("[fog]\nvisibility = 0", "line 2: `fog.visibility` is 0.0"),
        ("[fog]\nvisibility = 90\nextinction = 1", "line 3: `fog.extinction` and `fog.visibility` both set"),
        ("[camera]\nfov = 9\nfocal_length = 50", "line 2: `camera.fov` and `camera.focal_length` both set"),
        ("[place]\ntime = 2026-06-21T12:00:00\nlatitude = 0\nlongitude = 0", "line 2: `place.time` is not valid"),
        ("[place]\ntime = 2026-06-21T12:00:00Z\nlatitude = 91\nlongitude = 0", "line 3: `place.latitude` is 91"),
        ("sun.azimuth = { keys = [[1, 0], [1, 5]] }", "line 1: `sun.azimuth.keys[1]` must be later"),
        ("sun.azimuth = { keys = [[0, 0], [1, [5]]] }", "line 1: `sun.azimuth.keys[1]` must have the same kind"),
        ("sun.azimuth = { keys = [[0, 0]], eas = 1 }", "line 1: unknown key `sun.azimuth.eas`; did you mean `ease`?"),
        ("\n[fog\n", "line 2: not valid TOML"),
        ("version = 2\nnew_key = { keys = 1 }", "line 1: version 2 is newer"),
    ];
    for (text, expected) in cases {
        let message = scene_at(text, &[], 0.0).expect_err(text).to_string();
        assert!(message.starts_with(&format!("test.toml, {expected}")), "{text:?} gave: {message}");
    }
}

#[test]
fn visibility_leaves_a_twentieth_of_the_contrast() {
    let fog = environment("fog.visibility = 800", &[]).fog.unwrap();
    assert_near([(-fog.extinction * 800.0).exp()], [0.05], 1e-6);
}

#[test]
fn a_place_sets_the_sun_moon_and_stars_that_the_scene_has() {
    let almanac = Almanac::new(1_782_043_200.0, 51.48, 0.0).unwrap();
    for bodies in ["", "[moon]\n[stars]\n"] {
        let mut expected = environment(bodies, &[]);
        expected.set_almanac(&almanac);
        assert_eq!(environment(&format!("{GREENWICH}{bodies}"), &[]), expected);
    }
    let both = scene_at(&format!("{GREENWICH}[sun]\nelevation = 5"), &[], 0.0).unwrap_err();
    assert!(matches!(both.problem, Problem::Conflict { .. }), "{both}");
}

#[test]
fn times_honour_their_offset() {
    for text in
        ["2026-06-21T12:00:00Z", "2026-06-21 14:30:00+02:30", "2026-06-20t23:00:00.000-13:00", "2026-06-21T12:00Z"]
    {
        assert_eq!(unix_seconds(text), Ok(1_782_043_200.0), "{text}");
    }
    for text in ["2026-06-21", "2026-02-30T12:00:00Z", "21/06/2026 12:00"] {
        assert!(unix_seconds(text).is_err(), "{text}");
    }
}

#[test]
fn an_override_wins_over_the_other_form() {
    assert_eq!(environment("fog.visibility = 50", &["fog.extinction=0.5"]).fog.unwrap().extinction, 0.5);
    assert_eq!(environment("fog.extinction = 1", &["fog.visibility=50"]), environment("fog.visibility = 50", &[]));
    let (noon, lowered) = (environment(GREENWICH, &[]).sun, environment(GREENWICH, &["sun.elevation=5"]).sun);
    assert_eq!((lowered.azimuth, lowered.elevation), (noon.azimuth, 5.0));
    let place = ["place.time=2026-06-21T12:00:00Z", "place.latitude=51.48", "place.longitude=0"];
    assert_eq!(environment("sun.elevation = 5", &place).sun, noon);
    let camera = scene_at("camera.focal_length = 50", &["camera.fov=20"], 0.0).unwrap().camera;
    assert_eq!((camera.fov, camera.focal_length), (Some(20.0), None));
}

#[test]
fn overrides_reach_into_lists_and_take_shell_forms() {
    let overrides = ["fog.albedo=.5,.6,.7", "fog.albedo[1]=0.1", "fog.ramp.0.distance = 70", "space.up=z", "fog.g=.5"];
    let expected = "space.up = 'z'\nfog = { albedo = [0.5, 0.1, 0.7], g = 0.5, ramp = [{ distance = 70 }] }";
    assert_eq!(environment("", &overrides), environment(expected, &[]));
}

#[test]
fn a_mistaken_override_is_blamed_and_not_the_file() {
    for assignment in [
        "sun.elevation=100",
        "sun.elevaton=5",
        "sun.elevation",
        "sun.irradiance[7]=1",
        "sun.disc.x=1",
        "sun.azimuth={keys=[1]}",
    ] {
        let error = scene_at("[sun]\ndisc = true\nirradiance = [1, 1, 1]", &[assignment], 0.0).unwrap_err();
        assert_eq!(error.origin, Origin::Override(assignment.into()));
    }
}

#[test]
fn a_table_can_be_removed() {
    let mut file = SceneFile::parse("test.toml", b"[fog]\n[terrain]").unwrap();
    file.unset("terrain");
    assert!(file.at(0.0).unwrap().terrain.is_none() && file.gives("fog") && !file.gives("terrain"));
    file.unset("moon");
    assert_eq!(file.at(0.0).unwrap_err().origin, Origin::Override("moon".into()));
}

#[test]
fn keyframes_ease_and_hold_their_ends() {
    for (ease, expected) in [("linear", 20.0), ("smooth", 16.25), ("step", 10.0)] {
        let text = format!("sun.elevation = {{ keys = [[2, 10], [6, 50.0]], ease = '{ease}' }}");
        let elevations =
            [0.0, 3.0, 6.0, 9.0].map(|time_s| scene_at(&text, &[], time_s).unwrap().environment.sun.elevation);
        assert_near(elevations, [10.0, expected, 50.0, 50.0], 1e-6);
    }
}

#[test]
fn lists_tables_flags_and_times_take_keyframes() {
    let animated = "
        camera.position = { keys = [[0, [0, 0, 0]], [2, [2, 4, 6]]] }
        fog = { keys = [[0, { visibility = 100 }], [2, { visibility = 300 }]] }
        sun.disc = { keys = [[0, false], [2, true]] }
        [place]
        time = { keys = [[0, 2026-06-21T10:00:00Z], [2, '2026-06-21T14:00:00Z']] }
        latitude = 51.48
        longitude = 0";
    let still = format!("camera.position = [1, 9, 3]\nfog.visibility = 200\nsun.disc = false\n{GREENWICH}");
    assert_eq!(scene_at(animated, &["camera.position[1]=9"], 1.0).unwrap(), scene_at(&still, &[], 0.0).unwrap());
}

#[test]
fn a_scene_written_out_reads_back_the_same() {
    let scene = scene_at(&format!("{GREENWICH}[moon]\n[fog]\n[terrain]\n[post]"), &[], 0.0).unwrap();
    assert_eq!(scene_at(&scene.to_toml().unwrap(), &[], 0.0).unwrap(), scene);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_slip_of_the_finger_gives_a_valid_scene_or_a_line(at: Index, typed in 9..127_u8, time_s in -1.0..3.0) {
        let text = format!("fog.albedo = {{ keys = [[0, [1, 1, 1]], [2, [0, 0, 0]]] }}\ncamera.fov = 40\n{GREENWICH}");
        let mut bytes = text.into_bytes();
        *at.get_mut(&mut bytes) = typed;
        match SceneFile::parse("test.toml", &bytes).and_then(|file| file.at(time_s)) {
            Ok(scene) => prop_assert!(scene.environment.validate().is_ok()),
            Err(error) => prop_assert!(matches!(error.origin, Origin::File { line: Some(_), .. }), "{}", error),
        }
    }
}

/// Values of every kind, at and beyond the ends of their ranges.
const ODD_VALUES: [&str; 14] = [
    "0",
    "-1",
    "1e-30",
    "1e9",
    "1e300",
    "nan",
    "-inf",
    "4294967296",
    "true",
    "''",
    "[]",
    "{}",
    "[[]]",
    "{ keys = [[-1e308, 0], [1, 1], [1e308, 1e308]] }",
];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_override_of_a_preset_gives_a_valid_scene_or_a_mistake(preset: Index, line: Index, value: Index) {
        let text = preset.get(Preset::ALL).toml;
        let mut table = String::new();
        let keys: Vec<String> = text.lines().filter_map(|line| {
            if line.starts_with('[') {
                table = line.replace("]]", ".0").replace(['[', ']'], "");
            }
            Some(format!("{table}.{}", line.split_once(" = ")?.0))
        }).collect();
        let mut file = SceneFile::parse("test.toml", text.as_bytes()).unwrap();
        file.set(&format!("{}={}", line.get(&keys), value.get(&ODD_VALUES))).unwrap();
        if let Ok(scene) = file.still_at(2.0) {
            prop_assert_eq!(scene.environment.validate(), Ok(()));
        }
    }
}
