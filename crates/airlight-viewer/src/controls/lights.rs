//! Sun, moon and stars.

use super::*;

pub const TABLES: &[Table] = &[
    table("sun", "Sun", SUN),
    table("moon", "Moon", MOON).optional("{}"),
    table("stars", "Stars", STARS).optional("{}"),
    table("place", "Date and place", PLACE)
        .optional("{ time = 2026-06-21T09:00:00Z, latitude = 46.5, longitude = 0.0 }"),
];

const AZIMUTH: Control = number("azimuth", "°", BEARING, "Clockwise from north.");
const HEIGHT: Control = number("elevation", "°", ELEVATION, "Above the horizon.");
const DISC: Control = flag("disc", "Whether the disc is drawn.");
const DIAMETER: Control =
    number("angular_diameter", "°", Span::new(0.01, 20.0).log(0.1, 20.0), "A larger disc gives the same light.");
const GAIN: Span = Span::new(0.0, 1e6).log(0.01, 100.0);

const SUN: &[Control] = &[
    AZIMUTH,
    HEIGHT,
    control("irradiance", "", Kind::Color(Span::new(0.0, 1e9).slider(0.0, 2.0)), "Above the atmosphere."),
    DIAMETER,
    DISC,
];

const MOON: &[Control] = &[
    AZIMUTH,
    HEIGHT,
    number("phase_angle", "°", Span::new(0.0, 180.0), "0 is full and 180 new. By default it follows the sun.")
        .starting("0.0"),
    number("brightness", "×", GAIN, "Times the real moon's light."),
    DIAMETER,
    DISC,
];

const STARS: &[Control] = &[
    number("brightness", "×", GAIN, "Times the real stars' light."),
    number("glow", "×", GAIN, "Times the even glow of a dark sky."),
    number("latitude", "°", ELEVATION, "Elevation of the celestial pole in the north."),
    number("sidereal_angle", "°", BEARING, "How far the sky has turned about the pole."),
];

const PLACE: &[Control] = &[
    control("time", "", Kind::Literal, "A date and time with its offset from UTC.").starting("2026-06-21T09:00:00Z"),
    number("latitude", "°", ELEVATION, "North of the equator.").starting("46.5"),
    number("longitude", "°", Span::new(-180.0, 180.0), "East of Greenwich.").starting("0.0"),
];
