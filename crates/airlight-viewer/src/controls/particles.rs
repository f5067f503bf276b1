//! Emitters, rain and snow with what they leave, and lightning.

use super::*;
use airlight::{Emitter, Lightning};

pub const EMITTER: Table =
    table("emitter", "Emitter", FLOW).list(Emitter::MAX, r#"{ kind = "smoke", position = [0.0, 0.0, -20.0] }"#);
pub const PRECIPITATION: Table = table("precipitation", "Rain and snow", FALL).optional("{}");
pub const FROST: Table = table("frost", "Snow, frost and wet", COVER).optional("{ snow = 0.5 }");
pub const LIGHTNING: Table =
    table("lightning", "Lightning", BOLT).list(Lightning::MAX, "{ position = [0.0, 0.0, -3000.0], interval = 5.0 }");

const SIZE: Span = Span::new(1e-3, 1e4).log(0.05, 50.0);

const FLOW: &[Control] = &[
    words("kind", &["smoke", "mist"], "It also sets the sizes, count, life and look that are not given."),
    Control { help: "The middle of its level floor, in the scene's axes and units.", ..POSITION },
    control(
        "area",
        "m",
        Kind::Vector(EAST_NORTH, Span::new(0.0, 1e5).log(0.1, 500.0)),
        "Of its floor, before it is turned.",
    ),
    number("yaw", "°", BEARING, "Turns the floor clockwise, seen from above."),
    number(
        "height",
        "m",
        Span::new(0.01, 1e4).log(0.1, 200.0),
        "How far smoke rises in its life, or the depth of mist.",
    ),
    control("layers", "", Kind::Whole(Span::new(1.0, 8.0)), "How many layers of sheets mist lies in."),
    control(
        "count",
        "",
        Kind::Whole(Span::new(0.0, Emitter::MAX_PARTICLES as f64).log(1.0, 4096.0)),
        "How many particles live at once.",
    ),
    number("lifetime", "s", Span::new(0.01, 1e6).log(0.5, 200.0), "Of each particle."),
    number("radius", "m", SIZE, "Half the width of a new particle."),
    number("growth", "×", Span::new(0.1, 100.0).log(0.1, 20.0), "Times that radius at the end of its life."),
    number("thickness", "m", SIZE, "Over which a particle fades into geometry. By default half its depth.")
        .starting("1.0"),
    number("opacity", "", FRACTION, "Of one particle at its densest."),
    number("noise", "", FRACTION, "How deeply billows and wisps cut into a particle."),
    number("turbulence", "×", Span::new(0.0, 10.0), "How far particles stray from their course."),
    number("wind_speed", "m/s", WIND_SPEED.slider(0.0, 10.0), "How fast particles drift."),
    WIND_DIRECTION,
    ALBEDO,
    G,
    control("emission", "", Kind::Color(RADIANCE), "The radiance of a new particle, which soon dies away."),
    control("seed", "", SEED, "Chooses among flows."),
    NAME,
];

const COVER: &[Control] = &[
    number("snow", "", FRACTION, "A quarter leaves level ground patchy, and a half covers it."),
    number("hoarfrost", "", FRACTION, "White crystals on all sides."),
    number("droplets", "", FRACTION, "A glaze of ice with frozen drops."),
    number("wet", "", FRACTION, "Darker and shining, with puddles from a third on."),
    number("glitter", "×", Span::new(0.0, 10.0), "The sparkle of snow and hoarfrost."),
    number("wind_speed", "m/s", WIND_SPEED.slider(0.0, 10.0), "What drove it there. By default that of rain and snow.")
        .starting("5.0"),
    WIND_DIRECTION.starting("270.0"),
    number(
        "temperature",
        "°C",
        Span::new(-100.0, 100.0).slider(-20.0, 20.0),
        "With it, the cover builds and melts over time.",
    )
    .starting("-2.0"),
    number("pace", "×", Span::new(0.0, 1e6).log(1.0, 1e4), "Seconds of such weather in each second of the scene."),
];

const FALL: &[Control] = &[
    number("rate", "mm/h", Span::new(0.0, 200.0).log(0.1, 200.0), "Drizzle is 0.5 and a downpour 50; heavy snow is 3."),
    number("snow", "", FRACTION, "The share that falls as snow."),
    number("cover", "", FRACTION, "The share of the rate that falls. By default it follows the cloud layers."),
    number(
        "base",
        "m",
        Span::new(-1e4, 1e4).slider(0.0, 3000.0),
        "The height of the ground, where visibility matches the rate.",
    ),
    number(
        "top",
        "m",
        Span::new(-1e4, 1e5).slider(0.0, 5000.0),
        "The height that it falls from. By default the cloud base.",
    ),
    number("wind_speed", "m/s", WIND_SPEED.slider(0.0, 30.0), "By default half that of the cloud layers."),
    WIND_DIRECTION,
    number("shutter", "s", Span::new(0.0, 0.25), "The exposure time, which draws drops out into streaks."),
    number("gain", "×", Span::new(0.0, 100.0).log(0.1, 100.0), "Not physical: times the opacity of drops and flakes."),
    number("veil", "×", Span::new(0.0, 10.0), "Not physical: times the loss of visibility."),
];

const BOLT: &[Control] = &[
    control("position", "", Kind::Vector(XYZ, COORDINATE.slider(-5e3, 5e3)), "Where the first bolt strikes."),
    number("height", "m", Span::new(1.0, 2e4).log(100.0, 1e4), "From there up to the cloud. By default to its base.")
        .starting("1500.0"),
    number("time", "s", COORDINATE.slider(0.0, 20.0), "When the first bolt is brightest."),
    number(
        "interval",
        "s",
        Span::new(0.01, 1e6).log(0.5, 120.0),
        "Makes it strike again and again. At least the duration.",
    )
    .starting("5.0"),
    number("spread", "m", Span::new(0.0, 1e5).slider(0.0, 1e4), "How far from the first the later bolts strike."),
    number("duration", "s", Span::new(0.01, 60.0).log(0.05, 5.0), "Of one flash."),
    control("strokes", "", Kind::Whole(Span::new(1.0, 16.0)), "The return strokes that make a flash flicker."),
    number("branching", "", FRACTION, "How much it branches."),
    number("candela", "cd", Span::new(0.0, 1e11).log(1e6, 1e11), "Of the whole channel at its brightest."),
    number("cloud_flash", "×", Span::new(0.0, 10.0), "The flash inside the cloud, as times that."),
    control("color", "", Kind::Color(FRACTION), "Multiplies both."),
    control("seed", "", SEED, "Chooses among bolts."),
    NAME,
];
