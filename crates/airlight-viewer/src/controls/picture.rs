//! The camera, and how its picture is made.

use super::*;

pub const TABLES: &[Table] = &[
    table("post", "Exposure and tone", POST).with(&[
        table("motion_blur", "Motion blur", MOTION_BLUR).optional("{}"),
        table("bloom", "Bloom", BLOOM).optional("{}"),
        table("flare", "Sun flare", FLARE).optional("{}"),
    ]),
    table("camera", "Camera", CAMERA),
    table("quality", "Quality", QUALITY),
    table("stage", "Surfaces", STAGE).with(&[table("culling", "Culling", CULLING)]),
];

const LEVELS: &[&str] = &["low", "medium", "high", "ultra"];
const SENSOR: Span = Span::new(0.1, 1e3).log(4.0, 100.0);

const POST: &[Control] = &[
    number("compensation", "EV", Span::new(-20.0, 20.0).slider(-4.0, 4.0), "Stops added to the exposure."),
    number("ev100", "EV", Span::new(-20.0, 40.0).slider(-6.0, 18.0), "A fixed exposure: 15 suits sunshine.")
        .starting("14.0"),
    number("adaptation_time", "s", Span::new(0.0, 100.0).slider(0.0, 5.0), "For automatic exposure to follow."),
    words("tone_map", &["agx", "none", "aces", "neutral", "reinhard"], "None clips at white."),
    number("contrast", "×", Span::new(0.25, 4.0).log(0.25, 4.0), "About middle grey."),
    number("saturation", "×", Span::new(0.0, 4.0).slider(0.0, 2.0), "After tone mapping."),
    number("night_vision", "", FRACTION, "How far colours give way to bluish rod vision in the dark."),
    flag("dither", "Hides banding."),
    number("peak_brightness", "cd/m²", Span::new(80.0, 1e4).log(80.0, 1e4), "The brightest that an HDR display gets."),
    number("paper_white", "cd/m²", Span::new(10.0, 1e3).slider(80.0, 500.0), "How bright white is on an HDR display."),
];

const MOTION_BLUR: &[Control] = &[
    number(
        "shutter_angle",
        "°",
        Span::new(0.0, 720.0).slider(0.0, 360.0),
        "At 360 a streak spans a whole frame's motion.",
    ),
    number("longest", "", FRACTION, "The longest streak, as a share of the picture's height."),
    number("sharp_within", "m", Span::new(0.0, 1e6).slider(0.0, 5.0), "What is nearer than this stays sharp."),
];

const BLOOM: &[Control] = &[
    number("strength", "", FRACTION.slider(0.0, 0.3), "The share of all light that is spread."),
    number("spread", "", FRACTION, "From a tight halo to a wide veil."),
];

const FLARE: &[Control] = &[
    number("rays", "×", Span::new(0.0, 100.0).slider(0.0, 5.0), "The rays and the glare about the sun."),
    number("ghosts", "×", Span::new(0.0, 100.0).slider(0.0, 5.0), "The images of the aperture across the picture."),
];

const CAMERA: &[Control] = &[
    words("projection", &["perspective", "orthographic", "equirect"], "How the view maps to the picture."),
    control("position", "", Kind::Vector(XYZ, COORDINATE), "In the scene's axes and units.")
        .starting("[0.0, 2.0, 0.0]"),
    number("azimuth", "°", BEARING, "The bearing of the view axis."),
    number("pitch", "°", ELEVATION, "Above the horizon."),
    number("roll", "°", TILT, "How far the camera's right side dips."),
    number("fov", "°", Span::new(0.01, 179.0).slider(5.0, 120.0), "The vertical field of view.").starting("60.0"),
    number("focal_length", "mm", Span::new(0.1, 1e5).log(8.0, 600.0), "In place of the field of view.")
        .starting("35.0"),
    number("sensor_width", "mm", SENSOR, "As in Blender."),
    number("sensor_height", "mm", SENSOR, "As in Blender."),
    words("sensor_fit", &["auto", "horizontal", "vertical"], "The side of the picture that the sensor spans."),
    control("shift", "", Kind::Vector(&["right", "up"], Span::new(-10.0, 10.0).slider(-1.0, 1.0)), "Lens shift."),
    number("ortho_scale", "", Span::new(1e-3, 1e9).log(1.0, 1e5), "An orthographic view's side, in the scene's units."),
    number("media_start", "", Span::new(-1e9, 1e9).slider(0.0, 1e3), "The depth at which air begins, in those units."),
    control("transform", "", Kind::Literal, "In place of position and angles: the rows of a camera-to-world matrix.")
        .starting("[[1, 0, 0, 0], [0, 1, 0, 2], [0, 0, 1, 0], [0, 0, 0, 1]]"),
];

const QUALITY: &[Control] = &[
    words("level", LEVELS, "For all effects. Low draws clouds as billboards."),
    words("clouds", LEVELS, "For drawing clouds and volumes."),
    words("cloud_shadows", LEVELS, "For the shadows of layers."),
    words("shafts", LEVELS, "For shadows in air and fog."),
    words("water", LEVELS, "For water. At low, waves only tilt the light, and surf is painted on the ground."),
    control("cloud_pixel", "px", Kind::Whole(Span::new(1.0, 8.0)), "The width of a cloud pixel.").starting("2"),
    flag("flight", "Marches every cloud pixel on every frame, for fast flight."),
    number(
        "screen_shafts",
        "m",
        Span::new(1.0, 1e6).log(10.0, 1e4),
        "Without shadow maps: shafts from depth, this far.",
    )
    .starting("100.0"),
];

const STAGE: &[Control] = &[
    words("look", &["photo", "sketch"], "A photograph, or pencil and wash."),
    words("anti_aliasing", &["none", "temporal"], "How edges are smoothed."),
    words("shadows", &["off", "pcf", "variance"], "How the shadows of models and props are filtered."),
    control("shadow_resolution", "px", Kind::Whole(Span::new(256.0, 4096.0).log(256.0, 4096.0)), "Of each cascade."),
    number("shadow_distance", "m", Span::new(1.0, 1e5).log(10.0, 1e4), "Where those shadows end.").starting("500.0"),
    flag("occlusion", "Whether models and props keep sky light from surfaces and fog."),
];

const CULLING: &[Control] = &[
    flag("frustum", "Skips what lies outside the view."),
    flag("fog", "Skips what fog hides."),
    flag("occlusion", "Skips what other surfaces hide."),
];
