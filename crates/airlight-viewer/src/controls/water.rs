//! Oceans, lakes and rivers, and what disturbs them.

use super::*;
use airlight::{Splash, Wake, Water};

pub const TABLES: &[Table] = &[
    table("water", "Water", WATER).list(Water::MAX, r#"{ kind = "clear-ocean" }"#).with(&[
        table("swell", "Swell", SWELL).optional("{}"),
        table("bed", "Bed", BED).optional("{}"),
        table("course", "River point", RIVER_POINT)
            .list(Water::MAX_POINTS, "{}")
            .beginning("[{ position = [-50.0, 0.5, -30.0] }, { position = [50.0, 0.0, -30.0] }]"),
    ]),
    table("wake", "Wake", WAKE).list(Wake::MAX, "{ position = [0.0, 0.0, -20.0], velocity = [4.0, 0.0, 0.0] }"),
    table("splash", "Splash", SPLASH).list(Splash::MAX, "{ position = [0.0, 0.0, -8.0], period = 4.0 }"),
];

const COEFFICIENT: Kind = Kind::Vector(RGB, Span::new(0.0, 100.0).log(0.005, 10.0));
const PLACE: Span = Span::new(-1e7, 1e7).slider(-500.0, 500.0);
const GAIN: Span = Span::new(0.0, 4.0);

const WATER: &[Control] = &[
    words(
        "kind",
        &["clear-ocean", "coastal", "lake", "muddy-river"],
        "It sets the absorption, scattering and asymmetry that are not given.",
    ),
    number("level", "m", Span::new(-1e5, 1e5).slider(-50.0, 50.0), "Of the mean surface. A river follows its points."),
    number("wind_speed", "m/s", Span::new(0.0, 40.0).slider(0.0, 25.0), "10 m above the water. It raises the waves."),
    WIND_DIRECTION,
    number("fetch", "m", Span::new(1.0, 1e7).log(10.0, 1e6), "The open water that the wind has crossed."),
    number("choppiness", "", Span::new(0.0, 1.5), "How far water gathers toward the crests."),
    number("foam", "×", GAIN, "Not physical: times the foam."),
    control("seed", "", SEED, "Chooses the waves."),
    control("absorption", "/m", COEFFICIENT, "Of red, green and blue."),
    control("scattering", "/m", COEFFICIENT, "Of red, green and blue."),
    number("g", "", Span::new(0.0, 0.95), "How strongly it scatters light forward."),
    control(
        "outline",
        "m",
        Kind::Points { names: EAST_NORTH, span: PLACE, most: Water::MAX_POINTS },
        "Makes it a lake with these corners. Draw it wide, and let the ground make the shore.",
    )
    .starting("[[-100.0, -20.0], [100.0, -20.0], [0.0, 200.0]]"),
    number("depth", "m", Span::new(0.01, 1e4).log(0.1, 500.0), "How far below its surface a lake or a river ends."),
    NAME,
];

const SWELL: &[Control] = &[
    number("height", "m", Span::new(0.0, 15.0).slider(0.0, 6.0), "The significant height in deep water."),
    number("period", "s", Span::new(2.0, 25.0), "From one crest to the next."),
    number("direction", "°", BEARING, "The azimuth that it comes from."),
];

const BED: &[Control] = &[
    control("heights", "", Kind::Path, "A GeoTIFF, an SRTM tile or a grey PNG. By default the scene's terrain."),
    control("center", "m", Kind::Vector(EAST_NORTH, PLACE), "From the origin."),
    control(
        "size",
        "m",
        Kind::Vector(EAST_NORTH, Span::new(1.0, 1e6).log(20.0, 1e4)),
        "The ground that it spans. By default what its file says.",
    ),
];

const RIVER_POINT: &[Control] = &[
    Control { help: "On the middle of the surface, in the scene's axes and units. The first is upstream.", ..POSITION },
    number("width", "m", Span::new(0.1, 1e4).log(0.5, 500.0), "Make it wide enough to reach into the banks."),
    number("speed", "m/s", Span::new(0.05, 20.0).slider(0.05, 6.0), "Of the flow. From about 2 it runs white."),
];

const WAKE: &[Control] = &[
    Control { help: "The middle of its waterline, in the scene's axes and units.", ..POSITION },
    control(
        "velocity",
        "m/s",
        Kind::Vector(XYZ, Span::new(-100.0, 100.0).slider(-15.0, 15.0)),
        "Through the water. By default it follows the position's keyframes.",
    ),
    number("length", "m", Span::new(0.05, 500.0).log(0.2, 100.0), "Along its way."),
    number("width", "m", Span::new(0.05, 100.0).log(0.1, 30.0), "Across its way."),
    number("strength", "×", GAIN, "Not physical: times its waves and foam."),
    NAME,
    control(
        "trail",
        "",
        Kind::Points { names: XYZ, span: COORDINATE.slider(-50.0, 50.0), most: Wake::MAX_TRAIL },
        "Where it was one second ago, two seconds ago and so on. By default it follows the position's keyframes.",
    )
    .starting("[[-4.0, 0.0, -20.0]]"),
];

const SPLASH: &[Control] = &[
    Control { help: "Where it meets the surface, in the scene's axes and units.", ..POSITION },
    number("time", "s", COORDINATE.slider(0.0, 20.0), "When it falls in."),
    number("period", "s", Span::new(0.1, 1e6).log(0.5, 60.0), "Makes it fall again and again.").starting("4.0"),
    number("radius", "m", Span::new(0.005, 20.0).log(0.01, 5.0), "Of what falls."),
    number("speed", "m/s", Span::new(0.0, 100.0).slider(0.0, 30.0), "At which it falls."),
    control("seed", "", SEED, "Chooses the spray."),
    NAME,
];

/// Why a water cannot be given `key`. What it has already is never barred, so that it can be removed.
pub fn barred_by(document: &Document, key: &str) -> Option<&'static str> {
    let (water, name) = key::split(key);
    let has = |water: &str, name: &str| {
        document.get(&key::join(water, name)).is_some_and(|value| value.as_array().is_none_or(|list| !list.is_empty()))
    };
    let of_still_water = ["outline", "swell", "bed"];
    let is_bed_taken = || (0..document.count("water")).any(|index| has(&key::join("water", index), "bed"));
    match name {
        _ if key::split(water).0 != "water" || has(water, name) => None,
        "course" if of_still_water.iter().any(|name| has(water, name)) => Some("A river has no outline, swell or bed."),
        _ if of_still_water.contains(&name) && has(water, "course") => Some("A river cannot have one."),
        "bed" if is_bed_taken() => Some("Only one water may have a bed."),
        _ => None,
    }
}
