//! What has a place in the air: volumes, the exclusions that keep media out, lights and emitters.

use super::*;
use airlight::{Exclusion, Volume};

pub const TABLES: &[Table] = &[
    table("volume", "Volume", VOLUME).list(Volume::MAX, "{ center = [0.0, 50.0, -300.0] }").with(&[table(
        "appearance",
        "Solve from two colours",
        APPEARANCE,
    )
    .optional("{ near = { distance = 10.0, color = [0.01, 0.01, 0.01] }, far = { distance = 50.0, color = [0.03, 0.03, 0.03] } }")
    .with(&[table("near", "Near", NEAR), table("far", "Far", FAR)])]),
    lamps::LIGHT,
    table("exclusion", "Exclusion", EXCLUSION).list(Exclusion::MAX, "{ center = [0.0, 2.0, 0.0] }"),
    particles::EMITTER,
];

const SHAPE: Control = words("shape", &["box", "ellipsoid"], "Its outline.");
const CENTER: Control =
    control("center", "", Kind::Vector(XYZ, COORDINATE.slider(-200.0, 200.0)), "In the scene's axes and units.");
const SEEN: Control = control("color", "", Kind::Color(RADIANCE), "The surface's radiance through that thickness.");

const VOLUME: &[Control] = &[
    SHAPE,
    CENTER,
    EXTENTS,
    YAW,
    PITCH,
    ROLL,
    control("edges", "m", Kind::Literal, "In place of the size: its three edges as vectors.")
        .starting("[[100, 0, 0], [0, 100, 0], [0, 0, 100]]"),
    DENSITY,
    number(
        "edge",
        "m",
        Span::new(0.0, 1e7).log(0.1, 100.0),
        "The width, inward from its outline, over which it fades in.",
    ),
    number("falloff", "/m", Span::new(0.0, 100.0).log(1e-3, 10.0), "How fast it thins along the falloff direction."),
    control("falloff_direction", "", Kind::Direction, "The way in which it thins. By default up.")
        .starting("[0.0, 1.0, 0.0]"),
    number("noise", "", FRACTION, "How uneven it is. Its mean density stays the same."),
    number("noise_size", "m", Span::new(0.01, 1e5).log(0.5, 500.0), "The width of the largest wisps."),
    control("wind", "m/s", Kind::Vector(XYZ, Span::new(-1e3, 1e3).slider(-10.0, 10.0)), "How the wisps drift."),
    ALBEDO,
    control("tint", "", Kind::Color(FRACTION), "Times the extinction. What a colour lacks passes through."),
    control("emission", "", Kind::Color(RADIANCE), "The radiance that it glows with where it is opaque."),
    G,
    BACK_G,
    BACK_WEIGHT,
    control("grid", "", Kind::Path, "A .npy or .vdb file of densities."),
    control("grid_name", "", Kind::Text, "Which grid of an OpenVDB file."),
    NAME,
];

const APPEARANCE: &[Control] = &[control("surface", "", Kind::Color(RADIANCE), "The surface's own radiance.")];
const NEAR: &[Control] = &[number("distance", "m", Span::new(1e-3, 1e7).log(1.0, 1e3), "The lesser thickness."), SEEN];
const FAR: &[Control] =
    &[number("distance", "m", Span::new(1.01e-3, 1e8).log(1.0, 1e4), "The greater thickness."), SEEN];

const EXCLUSION: &[Control] = &[
    SHAPE,
    CENTER,
    EXTENTS,
    YAW,
    PITCH,
    ROLL,
    control(
        "points",
        "m",
        Kind::Literal,
        "In place of shape and size: 4 or more points from the centre, for their convex hull.",
    ),
    control(
        "removes",
        "",
        Kind::Literal,
        "Any of \"fog\", \"clouds\", \"volumes\", \"particles\" and \"water\", and names of volumes.",
    ),
    control("name", "", Kind::Text, "For overrides."),
];
