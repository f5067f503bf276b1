//! Fog, haze and the sky, and the way to another scene's weather.

use super::*;
use airlight::RampStop;

pub const TABLES: &[Table] = &[
    table("fog", "Fog", FOG).optional("{}").with(RAMP),
    table("haze", "Gameplay haze", HAZE).optional("{}").with(RAMP),
    table("sky", "Sky", SKY).with(&[
        table("aerosol", "Aerosol", AEROSOL),
        table("rayleigh", "Rayleigh", RAYLEIGH),
        table("ozone", "Ozone", OZONE),
    ]),
    table("blend", "Blend toward a scene", BLEND).optional(r#"{ scene = "storm", share = 0.0 }"#),
];

const RAMP: &[Table] = &[table("ramp", "Tint stop", STOP).list(RampStop::MAX_PER_RAMP, "{ distance = 1000.0 }")];
const DISTANCE: Span = Span::new(0.0, 1e9).log(1.0, 1e5);
const COEFFICIENT: Kind = Kind::Vector(RGB, Span::new(0.0, 0.01).log(1e-7, 1e-3));
const SCALE_HEIGHT: Control =
    number("scale_height", "m", Span::new(10.0, 1e6).log(100.0, 5e4), "The rise over which density falls by e.");

const FOG: &[Control] = &[
    number(
        "visibility",
        "m",
        Span::new(0.03, 1e9).log(10.0, 1e5),
        "At the base: the distance that leaves 5% of contrast.",
    )
    .starting("100000.0"),
    number("extinction", "/m", Span::new(0.0, 100.0).log(3e-5, 0.3), "At the base. Another form of the visibility."),
    number("base", "m", Span::new(-1e6, 1e6).slider(-200.0, 2000.0), "A height. The fog goes on thickening below it."),
    number("falloff", "/m", Span::new(0.0, 10.0).log(1e-4, 1.0), "0.01 makes a layer about 100 m deep."),
    control("albedo", "", Kind::Color(FRACTION), "The share of extinction that is scattering."),
    number("g", "", ASYMMETRY, "How strongly light is scattered forward."),
    number("max_opacity", "", FRACTION, "Not physical: scales the fog's opacity and its light."),
];

const HAZE: &[Control] = &[
    number("start", "m", DISTANCE, "Where opacity starts to rise."),
    number("end", "m", DISTANCE, "Where it is greatest. It must lie beyond the start."),
    words("measure", &["distance", "raw-depth"], "Metres from the camera, or the depth buffer's own value."),
    control("color", "", Kind::Color(RADIANCE), "A radiance. By default the sky behind.")
        .starting("[0.05, 0.06, 0.07]"),
    number("max_opacity", "", FRACTION, "The opacity at the end and beyond."),
];

const STOP: &[Control] = &[number("distance", "m", DISTANCE, "From the camera. Stops go nearest first."), STOP_COLOR];

const SKY: &[Control] = &[
    flag("enabled", "Off is black vacuum with no planet."),
    control("ground_albedo", "", Kind::Color(FRACTION), "The planet's colour, which also lights the air from below."),
    flag("multiple_scattering", "Off gives Nishita's classic sky."),
    number("planet_radius", "m", Span::new(1e3, 1e8).log(1e5, 1e8), "Earth's is 6,360 km."),
    number("atmosphere_height", "m", Span::new(100.0, 1e7).log(1e4, 1e6), "Where air and fog end."),
];

const RAYLEIGH: &[Control] = &[control("scattering", "/m", COEFFICIENT, "By molecules, at the ground."), SCALE_HEIGHT];

const AEROSOL: &[Control] = &[
    control("scattering", "/m", COEFFICIENT, "By dust and droplets, at the ground."),
    control("absorption", "/m", COEFFICIENT, "At the ground."),
    SCALE_HEIGHT,
    number("g", "", ASYMMETRY, "How strongly light is scattered forward."),
];

const OZONE: &[Control] = &[
    control("absorption", "/m", COEFFICIENT, "At the layer's peak."),
    number("center", "m", Span::new(0.0, 1e7).slider(0.0, 6e4), "The height of its peak."),
    number("width", "m", Span::new(1.0, 1e7).slider(1e3, 6e4), "From foot to foot."),
];

const BLEND: &[Control] = &[
    control("scene", "", Kind::Scene, "A preset, or a scene file relative to this one."),
    number("share", "", FRACTION, "0 is this scene's weather and 1 the other's.").starting("0.0"),
];
