//! Point, spot and strip lights.

use super::*;
use airlight::{Light, RampStop};

pub const LIGHT: Table = table("light", "Light", SOURCE)
    .list(Light::MAX, "{ position = [0.0, 4.0, -15.0], candela = 1000.0, range = 40.0 }")
    .with(&[
        table("spot", "Spot", SPOT).optional("{ outer_angle = 35.0 }").with(&[table(
            "ramp",
            "Tint across the beam",
            ACROSS,
        )
        .list(RampStop::MAX_PER_RAMP, "{ angle = 30.0 }")]),
        table("ramp", "Tint by distance", ALONG).list(RampStop::MAX_PER_RAMP, "{ distance = 10.0 }"),
    ]);

const SOURCE: &[Control] = &[
    POSITION,
    control(
        "intensity",
        "",
        Kind::Color(Span::new(0.0, 1e9).slider(0.0, 2.0)),
        "Irradiance at one metre. With candela, only the colour.",
    ),
    number("candela", "cd", Span::new(0.0, 1e12).log(1.0, 1e7), "What an intensity of 1 stands for.")
        .starting("1000.0"),
    number("range", "m", Span::new(0.01, 1e6).log(1.0, 1e3), "Where it has faded out. Its cost grows with this.")
        .starting("40.0"),
    number(
        "radius",
        "m",
        Span::new(0.0, 1e4).slider(0.0, 2.0),
        "The size of the source, within which it grows no brighter.",
    ),
    number(
        "fog_gain",
        "×",
        Span::new(0.0, 1e4).log(0.01, 100.0),
        "Not physical: times its light in media, but not on surfaces.",
    ),
    flag("shadows", "Whether models and props cast shadows from it."),
    control(
        "path",
        "m",
        Kind::Literal,
        "Makes it a strip through these points from its position, as in [[0, 0, 0], [4, 0, 0]].",
    ),
    control(
        "shader",
        "",
        Kind::Path,
        "Not physical: a WGSL file whose function `tint` colours it from place to place.",
    ),
    NAME,
];

const SPOT: &[Control] = &[
    control("direction", "", Kind::Direction, "Along the beam. By default down.").starting("[0.0, -1.0, 0.0]"),
    number(
        "inner_angle",
        "°",
        Span::new(0.0, 89.0),
        "From the axis: where it starts to fade. At most the outer angle.",
    ),
    number("outer_angle", "°", Span::new(0.1, 89.0), "From the axis: where it ends."),
    control("cookie", "", Kind::Path, "A PNG or EXR that it projects."),
    number("roll", "°", TILT, "Turns the cookie clockwise, looking along the beam."),
];

const ACROSS: &[Control] =
    &[number("angle", "°", Span::new(0.0, 90.0), "From the axis. Stops go innermost first."), STOP_COLOR];
const ALONG: &[Control] = &[
    number("distance", "m", Span::new(0.0, 1e9).log(0.1, 1e3), "From the light. Stops go nearest first."),
    STOP_COLOR,
];
