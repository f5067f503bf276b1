//! Terrain, models and props, and the space that they stand in.

use super::*;
use airlight_io::{ModelSettings, ScatterSettings};

pub const TABLES: &[Table] = &[
    table("terrain", "Terrain", TERRAIN).optional("{}"),
    table("model", "Model", MODEL).list(ModelSettings::MAX, r#"{ path = "model.glb" }"#),
    table("scatter", "Scatter", SCATTER).list(ScatterSettings::MAX, r#"{ kind = "conifer" }"#),
    table("space", "Space", SPACE),
];

const LEAST_MOST: &[&str] = &["least", "greatest"];
const LINE: Span = Span::new(-1e5, 1e5).slider(0.0, 4000.0);
const GAIN: Span = Span::new(0.0, 1e9).log(0.01, 1e4);
#[rustfmt::skip]
const PROPS: &[&str] = &[
    "conifer", "broadleaf", "pine", "beech", "bare-tree", "bush", "fern", "grass", "rock", "building", "terrace", "ruin",
    "grave", "figure", "car", "lamp", "streetlight", "road", "street", "railing", "boat", "buoy", "driftwood", "kelp",
    "sea-grass", "coral", "fish",
];
const SHADOW_ONLY: Control = flag("shadow_only", "Casts its shadows, on surfaces and in fog, without being drawn.");
const LIGHT_SHADOWS: Control = flag("light_shadows", "Whether its point and spot lights cast shadows.");

const DRIFT: Control = flag("drift", "Whether flow and surf carry what floats away, until it runs aground.");

const TERRAIN: &[Control] = &[
    words("landform", &["mountains", "coast"], "A coast is an island, with a sandy bay at the origin."),
    control("seed", "", SEED, "Chooses the procedural terrain."),
    number("size", "m", Span::new(1e3, 1e6).log(5e3, 2e5), "Along each side of procedural terrain."),
    number("height", "m", Span::new(0.0, 2e4).slider(0.0, 6000.0), "From its lowest valley to its highest peak."),
    number("snow_line", "m", LINE, "Snow lies above it. By default it follows the terrain.").starting("1400.0"),
    number("tree_line", "m", LINE, "Forest grows below it. By default it follows the terrain.").starting("900.0"),
    control("path", "", Kind::Path, "A GeoTIFF, an SRTM tile or a grey PNG, in place of the procedural terrain."),
    control(
        "spacing",
        "m",
        Kind::Vector(EAST_NORTH, Span::new(0.01, 1e5).log(0.1, 100.0)),
        "Between the file's samples.",
    )
    .starting("[30.0, 30.0]"),
    number("vertical_scale", "×", Span::new(1e-6, 1e6).log(0.01, 100.0), "Multiplies the file's heights."),
    number(
        "erosion",
        "h",
        Span::new(0.0, 1e4).log(0.1, 500.0),
        "For which waves have moved the sand of a water's bed.",
    ),
];

const MODEL: &[Control] = &[
    control("path", "", Kind::Path, "A .gltf, a .glb or a .ptx. You can also drop a glTF on the window."),
    control("mesh", "", Kind::Path, "The .obj that a Ptex file was painted on."),
    control("color_map", "", Kind::Path, "Replaces the colour of all its materials."),
    control("normal_map", "", Kind::Path, "Replaces their normal maps, with green up."),
    control("height_map", "", Kind::Path, "Displaces its surface, in texel widths."),
    number("displacement", "×", Span::new(-1e4, 1e4).slider(0.0, 4.0), "Times those heights."),
    number("repeat", "×", Span::new(0.0625, 1e4).log(0.25, 16.0), "How often these maps repeat."),
    number("holds_snow", "", FRACTION, "How far snow turns with it. By default 1 unless it has a pitch or a roll.")
        .starting("1.0"),
    control("position", "", Kind::Vector(XYZ, COORDINATE.slider(-20.0, 20.0)), "In the scene's axes and units."),
    flag("on_ground", "Whether its height counts from the ground below it."),
    flag("float", "Whether it rides the water, with its own y = 0 at the waterline."),
    DRIFT,
    YAW,
    PITCH,
    ROLL,
    control("scale", "×", Kind::Vector(XYZ, Span::new(-1e6, 1e6).log(0.01, 100.0)), "Negative mirrors it. Not 0."),
    control("animation", "", Kind::Literal, "What plays: true, false, a number from 0, or a name in quotes."),
    number("animation_speed", "×", Span::new(-1e3, 1e3).slider(-4.0, 4.0), "Times the scene's clock."),
    number("animation_time", "s", Span::new(-1e9, 1e9).slider(0.0, 10.0), "Its own time at the scene's time 0."),
    flag("animation_loop", "Whether it starts again at its end."),
    control("camera", "", Kind::Literal, "Which of its cameras is the scene's: true, false, a number or a name."),
    number("lights", "×", GAIN, "Multiplies its lights."),
    number("emission", "×", GAIN, "Multiplies what its materials emit."),
    LIGHT_SHADOWS,
    SHADOW_ONLY,
    NAME,
];

const SCATTER: &[Control] = &[
    words("kind", PROPS, "What is strewn. Roads, streets, railings and terraces need a route."),
    control("count", "", Kind::Whole(Span::new(0.0, 2e6).log(1.0, 1e5)), "There are fewer if the area has no room."),
    control("seed", "", SEED, "Chooses their shapes and places."),
    control("center", "m", Kind::Vector(EAST_NORTH, Span::new(-1e7, 1e7).slider(-500.0, 500.0)), "The area's middle."),
    control("size", "m", Kind::Vector(EAST_NORTH, Span::new(0.01, 1e6).log(10.0, 1e4)), "The area's extents."),
    words("shape", &["ellipse", "rectangle"], "The area's outline."),
    number("clearing", "m", Span::new(0.0, 1e6).slider(0.0, 200.0), "The radius that stays empty."),
    number("clumping", "", FRACTION, "From an even spread to groves with gaps between them."),
    control("along", "m", Kind::Literal, "A route to line, in place of the area: places as [east, north].")
        .starting("[[0, 0], [0, 200]]"),
    control("offset", "m", Kind::Vector(LEAST_MOST, Span::new(0.0, 1e3).slider(0.0, 30.0)), "From the route."),
    number("facing", "°", BEARING, "The azimuth of their fronts. By default the route, or any.").starting("180.0"),
    control("slope", "°", Kind::Vector(LEAST_MOST, Span::new(0.0, 90.0)), "Of the ground.").starting("[0.0, 35.0]"),
    control("height", "m", Kind::Vector(LEAST_MOST, Span::new(-1e6, 1e6).slider(0.0, 3e3)), "Of the ground.")
        .starting("[-100.0, 3000.0]"),
    control("scale", "×", Kind::Vector(LEAST_MOST, Span::new(1e-3, 1e3).log(0.1, 10.0)), "Times the usual size."),
    flag("float", "Whether they ride the water. By default boats, buoys and driftwood do."),
    DRIFT,
    control("tint", "", Kind::Color(Span::new(0.0, 4.0)), "Multiplies their colour."),
    number("lights", "×", Span::new(0.0, 1e6).log(0.01, 100.0), "Multiplies the light of lamps and windows."),
    number("light_range", "m", Span::new(0.01, 1e6).log(1.0, 1e3), "Where their lamps' light ends.").starting("30.0"),
    LIGHT_SHADOWS,
    SHADOW_ONLY,
    control("path", "", Kind::Path, "A glTF file to strew instead."),
    NAME,
];

const SPACE: &[Control] = &[
    words("up", &["y", "z"], "The axis that points up: y as in glTF, or z as in Blender."),
    words("shape", &["round", "flat"], "Whether heights are measured from the planet or along the up axis."),
    number("metres_per_unit", "m", Span::new(1e-6, 1e6).log(1e-3, 1e3), "The scene's unit, for positions."),
    control("origin", "", Kind::Vector(XYZ, COORDINATE), "The point on the ground where the axes are defined."),
    number("lux_per_unit", "lx", Span::new(1e-3, 1e9).log(1.0, 1e6), "In one unit of irradiance."),
];
