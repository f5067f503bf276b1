use super::*;
use proptest::prelude::*;

const WRITTEN: &str = "\
# My valley
version = 1
haze.end = 900 # near
stars.glow = 2
haze.start = 5

# Low, for long shadows
[sun]
elevation   =   5    # degrees
irradiance = [
  1,    # red
  0.90, # green
  1,
]

[sky]
aerosol = { g = 0.7 } # a little dusty

# The first layer
[[cloud_layer]]
# kind = 'stratus'
coverage = { keys = [[0, 0.1], [10, 0.5]], ease = 'smooth' }

[fog]
# Thick
extinction = 1e-2
# The end
";

fn written() -> Document {
    Document::parse("", WRITTEN.as_bytes()).unwrap()
}

fn value(text: &str) -> Value {
    text.parse().unwrap()
}

#[test]
fn an_edit_changes_nothing_but_its_value() {
    for (key, new, before, after) in [
        ("sun.elevation", "7.5", "=   5    #", "=   7.5    #"),
        ("sun.irradiance", "[1.0, 0.9, 0.5]", "green\n  1,", "green\n  0.5,"),
        ("haze.end", "950.0", "900 #", "950.0 #"),
        ("haze.max_opacity", "0.5", "start = 5\n", "start = 5\nhaze.max_opacity = 0.5\n"),
        ("sky.aerosol.scale_height", "900.0", "0.7 }", "0.7, scale_height = 900.0 }"),
        ("sky.ozone.width", "1e-6", "dusty\n", "dusty\nozone = { width = 1e-6 }\n"),
        ("cloud_layer.1.seed", "3", "'smooth' }\n", "'smooth' }\n\n[[cloud_layer]]\nseed = 3\n"),
    ] {
        let mut document = written();
        document.set(key, &value(new));
        assert_eq!(document.text(), WRITTEN.replacen(before, after, 1), "{key}");
    }
}

#[test]
fn a_keyframed_value_gets_a_key() {
    let mut document = written();
    document.set_at("cloud_layer.0.coverage", &0.9.into(), 4.0);
    document.set_at("cloud_layer.0.coverage", &0.6.into(), 10.001);
    assert_eq!(document.text(), WRITTEN.replace("[10, 0.5]", "[4.0, 0.9], [10, 0.6]"));
}

#[test]
fn line_ends_and_the_byte_order_mark_survive() {
    let as_windows = |text: &str| format!("{BOM}{}", text.replace('\n', "\r\n")).into_bytes();
    let mut document = Document::parse("", &as_windows(WRITTEN)).unwrap();
    document.set("fog.extinction", &0.5.into());
    assert_eq!(document.to_bytes(), as_windows(&WRITTEN.replace("1e-2", "0.5")));
}

#[test]
fn resetting_a_tables_last_key_leaves_it_turned_on() {
    for text in ["fog.base = 1\n", "fog = { base = 1 }\n", "[fog]\nbase = 1\n"] {
        let mut document = Document::parse("", text.as_bytes()).unwrap();
        document.unset("fog.base");
        assert_eq!(document.get("fog"), Some(&value("{}")), "{text}");
    }
}

#[test]
fn a_drag_is_one_step_and_a_new_edit_ends_redo() {
    let mut document = written();
    [6.0, 7.0, 8.0].into_iter().for_each(|degrees| document.set("sun.elevation", &degrees.into()));
    document.undo();
    assert!(document.text() == WRITTEN && !document.can_undo() && document.can_redo());
    document.set("fog.base", &1.0.into());
    document.redo();
    assert_eq!(document.get("sun.elevation"), Some(&5.into()));
}

fn comments(text: &str) -> Vec<&str> {
    text.lines().filter(|line| line.starts_with('#')).collect()
}

const KEYS: [&str; 12] = [
    "sun.elevation",
    "sun.azimuth",
    "haze.end",
    "haze.start",
    "stars.glow",
    "moon.brightness",
    "sky.aerosol.g",
    "sky.ozone.center",
    "fog.extinction",
    "fog.ramp.0.distance",
    "cloud_layer.0.coverage",
    "cloud.0.part.0.yaw",
];

proptest! {
    #![proptest_config(crate::seeded(64))]

    /// Each edit sets a key, or removes it or its table.
    #[test]
    fn any_edits_keep_comments_and_other_values_and_can_be_undone(
        edits in prop::collection::vec((0..KEYS.len(), 0..4, -1e9..1e9), 1..12),
    ) {
        let mut document = written();
        for &(index, kind, number) in &edits {
            let key = if kind == 0 { key::split(KEYS[index]).0 } else { KEYS[index] };
            let others = |document: &Document| {
                KEYS.map(|other| document.get(other).filter(|_| !other.starts_with(key)).cloned())
            };
            let (before, new) = (others(&document), (kind > 1).then_some(Value::Float(number)));
            document.merge(key, new.as_ref());
            document.end_step();
            prop_assert_eq!(document.get(key), new.as_ref());
            prop_assert_eq!(others(&document), before);
        }
        prop_assert_eq!(comments(document.text()), comments(WRITTEN));

        let edited = document.text().to_owned();
        edits.iter().for_each(|_| document.undo());
        prop_assert_eq!(document.text(), WRITTEN);
        edits.iter().for_each(|_| document.redo());
        prop_assert_eq!(document.text(), edited);
    }
}
