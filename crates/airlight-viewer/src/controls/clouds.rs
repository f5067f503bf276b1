//! Cloud layers and placed clouds, and what falls from them.

use super::*;
use airlight::{Cloud, CloudLayer};

pub const TABLES: &[Table] = &[
    table("cloud_layer", "Cloud layer", LAYER).list(CloudLayer::MAX, r#"{ kind = "cumulus" }"#).with(&[table(
        "weather_map",
        "Weather map",
        WEATHER_MAP,
    )
    .optional(r#"{ image = "weather.png" }"#)]),
    table("cloud", "Placed cloud", CLOUD)
        .list(Cloud::MAX, "{ position = [0.0, 1500.0, -4000.0], part = [{ size = [1600.0, 700.0, 1000.0] }] }")
        .with(&[table("part", "Part", PART).list(Cloud::MAX_PARTS, "{}")]),
    particles::PRECIPITATION,
    particles::FROST,
    particles::LIGHTNING,
    table("cloud_look", "Artistic look", LOOK),
];

const KINDS: &[&str] = &["cumulus", "stratus", "stratocumulus", "cumulonimbus", "cirrus"];
const EROSION: Control = number("erosion", "×", Span::new(0.0, 2.0), "Times the usual depth of billows and wisps.");
const EVOLUTION: Control =
    number("evolution", "m/s", Span::new(0.0, 1000.0).slider(0.0, 30.0), "How fast shapes change.");

const LAYER: &[Control] = &[
    words("kind", KINDS, "It also sets the heights, extinction and size that are not given."),
    number("coverage", "", FRACTION, "Roughly the share of the ground that it covers."),
    number("base", "m", Span::new(-1e4, 1e5).slider(0.0, 1e4), "The height of the cloud base."),
    number("top", "m", Span::new(-9990.0, 2e5).slider(0.0, 14e3), "The highest tops, at least 10 m above the base."),
    number("extinction", "/m", FRACTION.log(1e-4, 1.0), "In the cloud's core."),
    number("size", "m", Span::new(50.0, 1e5).log(200.0, 5e4), "From one large cloud to the next."),
    EROSION,
    number("variation", "", FRACTION, "How much coverage differs from region to region."),
    control("seed", "", SEED, "Chooses among skies of the same sort."),
    number("wind_speed", "m/s", WIND_SPEED, "How fast the layer drifts."),
    WIND_DIRECTION,
    control("offset", "m", Kind::Vector(EAST_NORTH, COORDINATE.slider(-5e3, 5e3)), "Added to the drift."),
    EVOLUTION,
    G,
    BACK_G,
    BACK_WEIGHT,
    NAME,
];

const WEATHER_MAP: &[Control] = &[
    control("image", "", Kind::Path, "A PNG or EXR whose grey multiplies the coverage."),
    control("center", "m", Kind::Vector(EAST_NORTH, COORDINATE.slider(-1e4, 1e4)), "From the origin."),
    control("size", "m", Kind::Vector(EAST_NORTH, Span::new(1.0, 1e8).log(1e3, 1e6)), "The ground that it spans."),
];

const CLOUD: &[Control] = &[
    control("position", "", Kind::Vector(XYZ, COORDINATE), "In the scene's axes and units."),
    number("smoothing", "m", Span::new(0.0, 1e5).slider(0.0, 1000.0), "The width over which parts melt together."),
    number("billow_size", "m", Span::new(0.01, 1e5).log(10.0, 3000.0), "The width of the largest billows."),
    EROSION,
    control("seed", "", SEED, "Chooses among billows."),
    EVOLUTION,
    DENSITY,
    ALBEDO,
    G,
    BACK_G,
    BACK_WEIGHT,
    NAME,
];

const PART: &[Control] = &[
    words("shape", &["sphere", "box", "torus", "capsule"], "Each fills its extents."),
    control("center", "m", Kind::Vector(XYZ, Span::new(-1e7, 1e7).slider(-1e3, 1e3)), "From the cloud's position."),
    EXTENTS,
    YAW,
    PITCH,
    ROLL,
];

const LOOK: &[Control] = &[
    number("powder", "", FRACTION, "Not physical: darkens edges that face the light."),
    number("octaves", "", FRACTION, "Not physical: replaces this share of the multiple scattering by octaves."),
];
