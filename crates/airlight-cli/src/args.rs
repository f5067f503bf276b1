//! The command line.

use crate::{frames::FrameRange, size::Size};
use airlight::{Light, Volume};
use airlight_io::ScatterSettings;
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  airlight render morning-mist -o mist.png
  airlight apply shot.exr --scene fog.toml -o foggy.exr
  airlight presets clear-day > day.toml";

const RENDER_EXAMPLES: &str = "\
Examples:
  airlight render morning-mist -o mist.png
  airlight render clear-day --set sun.elevation=3 --size 3840x2160 -o dusk.exr
  airlight render sky.toml --set camera.projection=equirect --size 4096x2048 -o dome.exr
  airlight render flight.toml --frames 1-48 --fps 24 -o shot.####.exr
  airlight render flight.toml --frames 1-240 --set post.motion_blur={} --resume -o shot.mp4
  airlight render sunset --unset terrain --cube-map column -o sky.hdr
  airlight render village --stereo anaglyph -o village.png";

const APPLY_EXAMPLES: &str = "\
Examples:
  airlight apply shot.exr --scene fog.toml -o foggy.exr
  airlight apply colour.png --depth depth.exr --scene fog.toml -o foggy.png
  airlight apply colour.png --depth mm.png --depth-scale 0.001 --scene fog.toml -o foggy.png
  airlight apply shot.exr --edges --depth depth-4x.exr --scene fog.toml -o foggy.exr
  airlight apply shot.exr --scene fog.toml --pass transmittance -o transmittance.exr
  airlight apply shot.####.exr --frames 1-48 --scene fog.toml -o foggy.####.exr";

const BENCH_EXAMPLES: &str = "\
Examples:
  airlight bench morning-mist
  airlight bench morning-mist --size 3840x2160 --animate-fog --json
  airlight bench village --volumes 256 --lights 256
  airlight bench town.toml --instances 10000,100000";

const SUN_EXAMPLES: &str = "\
Example:
  airlight sun --time 2026-06-21T12:00:00Z --latitude -33.9 --longitude -70.7";

/// Renders physically based skies, and adds sky and fog to finished renders.
#[derive(Parser)]
#[command(name = "airlight", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print the result as one JSON value
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Render a scene to a still or a sequence
    #[command(after_help = RENDER_EXAMPLES)]
    Render(RenderArgs),
    /// Open a scene in a window, and shape its weather by eye
    #[command(after_help = "Examples:\n  airlight view morning-mist\n  airlight view house.glb")]
    View(ViewArgs),
    /// Add a scene's atmosphere to another renderer's picture
    #[command(after_help = APPLY_EXAMPLES)]
    Apply(ApplyArgs),
    /// Time each pass on the GPU
    #[command(after_help = BENCH_EXAMPLES)]
    Bench(BenchArgs),
    /// Make a texture: cloud noise, a mosaic, or heights from a normal map
    #[command(subcommand, after_help = "Example:\n  airlight bake noise -o noise.npy")]
    Bake(BakeArgs),
    /// Say where the sun and the moon stand at a date and place
    #[command(after_help = SUN_EXAMPLES)]
    Sun(SunArgs),
    /// Say what is read from an image, a height map, a volume or a scene
    #[command(after_help = "Examples:\n  airlight inspect shot.exr\n  airlight inspect N44W072.hgt --json")]
    Inspect(InspectArgs),
    /// List the built-in scenes, or print one
    #[command(after_help = "Examples:\n  airlight presets\n  airlight presets moonlit > night.toml")]
    Presets(PresetsArgs),
    /// Print the JSON schema of scene files, for editors
    #[command(after_help = "Example:\n  airlight schema > scene.schema.json")]
    Schema,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(airlight completions bash)")]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct RenderArgs {
    /// A scene file or the name of a preset
    pub scene: PathBuf,
    /// Width and height in pixels [default: 1920x1080, 2048x1024 for a panorama, or 512x512 for a cube map]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// Jittered frames to average for the edges of scenery
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=64))]
    pub samples: u32,
    /// Show a property of the surfaces in place of the picture
    #[arg(long, value_name = "WHAT", conflicts_with_all = ["pass", "layers", "hdr"])]
    pub show: Option<Show>,
    /// Render all round the camera, as six faces of --size each in the order +X, -X, +Y, -Y, +Z, -Z
    #[arg(long, value_name = "LAYOUT", conflicts_with_all = ["stereo", "layers", "keep_history"])]
    pub cube_map: Option<CubeLayout>,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub overrides: OverrideArgs,
}

#[derive(Args)]
pub struct ViewArgs {
    /// A scene file, the name of a preset, or a model, terrain or volume to start a scene with
    pub scene: PathBuf,
    /// The window's width and height [default: 1440x860]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// The quality to draw at, in place of the scene's; it is not saved
    #[arg(long, value_name = "LEVEL", value_parser = ["low", "medium", "high", "ultra"])]
    pub quality: Option<String>,
    /// Use an ordinary surface even where there is an HDR one
    #[arg(long)]
    pub sdr: bool,
}

#[derive(Args)]
pub struct ApplyArgs {
    /// The picture: an EXR, or a PNG in sRGB
    pub color: PathBuf,
    /// A scene file or the name of a preset; its camera must be the picture's
    #[arg(long)]
    pub scene: PathBuf,
    /// An EXR or PNG that holds the depth [default: the picture's own depth channel]
    #[arg(long, value_name = "FILE")]
    pub depth: Option<PathBuf>,
    /// The channel that holds the depth, such as ViewLayer.Depth.Z
    #[arg(long, value_name = "NAME")]
    pub depth_channel: Option<String>,
    /// How depth is measured
    #[arg(long, value_name = "KIND", default_value = "planar")]
    pub depth_kind: DepthKind,
    /// Metres in one unit of depth [default: the scene's space.metres_per_unit, usually 1]
    #[arg(long, value_name = "K", value_parser = non_zero, allow_negative_numbers = true)]
    pub depth_scale: Option<f64>,
    /// The EXR layer that holds the colour, such as ViewLayer.Combined
    #[arg(long, value_name = "NAME")]
    pub layer: Option<String>,
    /// Keep the picture's own background instead of drawing the sky
    #[arg(long)]
    pub keep_background: bool,
    /// Fog each surface in an anti-aliased pixel at its own depth; --depth may then be 2 to 8 times the picture's size
    #[arg(long, conflicts_with_all = ["stereo", "keep_history"])]
    pub edges: bool,
    /// The width of the picture's pixel filter, for finer depth: 1 is a box, and Blender's is 1.5
    #[arg(long, value_name = "PIXELS", default_value_t = 1.0, value_parser = from_to(1.0, 3.0), requires = "edges")]
    pub filter_width: f32,
    /// Let cloud shadows darken the picture, of whose light this share is direct: about 0.8 in sunshine
    #[arg(long, value_name = "SHARE", value_parser = from_to(0.0, 1.0), conflicts_with = "keep_history")]
    pub cloud_shadows: Option<f32>,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub overrides: OverrideArgs,
}

#[derive(Args)]
pub struct BenchArgs {
    /// A scene file or the name of a preset
    pub scene: PathBuf,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080")]
    pub size: Size,
    /// Frames to time, after the warm-up
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub frames: u32,
    /// Change the fog's density every frame as well
    #[arg(long)]
    pub animate_fog: bool,
    /// How fast the camera turns at most, in degrees a second
    #[arg(long, default_value_t = 5.0, value_name = "DEGREES")]
    pub pan: f32,
    /// Time the blended draw in place of the compute composite
    #[arg(long)]
    pub blended: bool,
    /// Scale the scene's scatters to each of these totals, and time each with more and more kinds of culling
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=i64::from(ScatterSettings::MAX_COUNT)))]
    pub instances: Vec<u32>,
    /// Time the library for one view, for two eyes, and for two eyes by reprojection
    #[arg(long, conflicts_with_all = ["instances", "blended"])]
    pub stereo: bool,
    /// Count each pass's samples and bytes, in place of timing it
    #[arg(long, conflicts_with_all = ["instances", "stereo"])]
    pub traffic: bool,
    /// Strew this many patches of mist over the ground in view, within 150 m
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=Volume::MAX as i64))]
    pub volumes: u32,
    /// Strew this many lamps there, a third of them spots
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=Light::MAX as i64))]
    pub lights: u32,
    #[command(flatten)]
    pub overrides: OverrideArgs,
}

#[derive(Subcommand)]
pub enum BakeArgs {
    /// The tiling 3D noise that shapes and erodes clouds
    Noise {
        /// A .npy array, or a .png or .exr sheet of slices
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Heights, in texel widths, from a tangent-space normal map
    #[command(after_help = "Example:\n  airlight bake displacement bricks-normal.png --tiling -o bricks-height.exr")]
    Displacement(DisplacementArgs),
    /// Colour, normal and height maps of stones laid along a pattern's borders, or of plain cobbles
    #[command(
        after_help = "Examples:\n  airlight bake mosaic --tiling -o cobbles.png\n  airlight bake mosaic logo.png --stone 16 -o floor.png"
    )]
    Mosaic(MosaicArgs),
}

#[derive(Args)]
pub struct DisplacementArgs {
    /// A PNG, JPEG, WebP, TIFF or EXR
    pub normals: PathBuf,
    /// The map's edges meet, and so will the heights'
    #[arg(long)]
    pub tiling: bool,
    /// Which way green points in the image [default: whichever fits a surface, or else up]
    #[arg(long, value_enum, ignore_case = true)]
    pub green: Option<GreenArg>,
    /// An .exr, or a .png of 16 bits
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum GreenArg {
    /// As in glTF, OpenGL and Blender
    #[value(alias = "opengl")]
    Up,
    /// As in DirectX and Unreal
    #[value(alias = "directx")]
    Down,
}

#[derive(Args)]
pub struct MosaicArgs {
    /// A picture of a few flat colours: PNG, JPEG, WebP, TIFF or EXR [default: plain cobbles]
    pub pattern: Option<PathBuf>,
    /// Width and height of the maps [default: the pattern's shape, 1024 on its longer side]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// The width of a stone with its grout [default: a 56th of the longer side, or a 20th for cobbles]
    #[arg(long, value_name = "TEXELS", allow_negative_numbers = true)]
    pub stone: Option<f32>,
    /// The width of the joints [default: a tenth of a stone]
    #[arg(long, value_name = "TEXELS", allow_negative_numbers = true)]
    pub grout: Option<f32>,
    /// From 0 for flat, sawn stones to 1 for domed ones [default: 0.25, or 0.7 for cobbles]
    #[arg(long, allow_negative_numbers = true)]
    pub wear: Option<f32>,
    /// Make the maps' edges meet
    #[arg(long)]
    pub tiling: bool,
    /// Chooses among layouts
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// A .png or .exr name, to which -color, -normal and -height are added
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct SunArgs {
    /// Date and time with an offset from UTC, such as 2026-06-21T12:00:00Z
    #[arg(long, value_parser = airlight_io::unix_seconds)]
    pub time: f64,
    /// Degrees north
    #[arg(long, allow_negative_numbers = true)]
    pub latitude: f64,
    /// Degrees east
    #[arg(long, allow_negative_numbers = true)]
    pub longitude: f64,
}

#[derive(Args)]
pub struct InspectArgs {
    /// An EXR, PNG, GeoTIFF, SRTM tile, OpenVDB file, NumPy array, glTF model, Ptex file or scene file, or the name of a preset
    pub file: PathBuf,
    /// The grid of an OpenVDB file [default: density, or the only float grid]
    #[arg(long, value_name = "NAME")]
    pub grid_name: Option<String>,
    /// The OBJ file to check a Ptex file against [default: the mesh within it]
    #[arg(long, value_name = "FILE")]
    pub mesh: Option<PathBuf>,
    /// Seconds into an animated scene or model
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = finite, allow_negative_numbers = true)]
    pub time: f64,
    #[command(flatten)]
    pub overrides: OverrideArgs,
}

#[derive(Args)]
pub struct PresetsArgs {
    /// The preset whose scene file to print
    pub name: Option<String>,
}

#[derive(Args)]
pub struct OutputArgs {
    /// The .exr, .hdr, .png or .mp4 to write; #### stands for the frame's number
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// What R, G and B hold
    #[arg(long, default_value = "color")]
    pub pass: Pass,
    /// Add transmittance, inscatter, depth and motion to an EXR, as layers
    #[arg(long, conflicts_with_all = ["pass", "stereo", "hdr"])]
    pub layers: bool,
    /// Tone-map for an HDR display: scRGB in an .exr, and PQ in a .png or an .mp4
    #[arg(long)]
    pub hdr: bool,
    /// Seconds into an animated scene [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = finite, allow_negative_numbers = true, conflicts_with = "frames")]
    pub time: Option<f64>,
    /// Frames to write, such as 1-48; frame n is at n / fps seconds
    #[arg(long, value_name = "FIRST-LAST")]
    pub frames: Option<FrameRange>,
    /// Frames in a second, which also sets the length of motion blur
    #[arg(long, default_value_t = 24.0, value_parser = positive)]
    pub fps: f64,
    /// Skip the frames that an earlier run has written
    #[arg(long, requires = "frames")]
    pub resume: bool,
    /// Start each frame's clouds from the last frame's: faster, but a frame then depends on where the run began
    #[arg(long, requires = "frames", conflicts_with_all = ["stereo", "layers"])]
    pub keep_history: bool,
    /// Make a picture for each eye
    #[arg(long, value_name = "LAYOUT")]
    pub stereo: Option<StereoLayout>,
    /// From one eye to the other
    #[arg(long, value_name = "METRES", default_value_t = 0.064, value_parser = from_to(0.0, 1e5), requires = "stereo")]
    pub baseline: f32,
    /// The depth that seems to lie in the screen; inf for a headset
    #[arg(long, value_name = "METRES", default_value_t = 5.0, value_parser = from_to(0.01, f32::INFINITY), requires = "stereo")]
    pub convergence: f32,
}

#[derive(Args)]
pub struct OverrideArgs {
    /// Change a key of the scene, such as fog.visibility=800; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Remove a key or a table from the scene, such as terrain; done before any --set
    #[arg(long, value_name = "KEY")]
    pub unset: Vec<String>,
    /// The quality of every effect, in place of the scene's [quality] table
    #[arg(long, value_name = "LEVEL", value_parser = ["low", "medium", "high", "ultra"])]
    pub quality: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Pass {
    /// The picture: surface x transmittance + inscatter
    #[value(alias = "colour")]
    Color,
    /// The share of a surface's light that reaches the camera
    Transmittance,
    /// The light added along the ray
    Inscatter,
    /// Planar depth in metres
    Depth,
}

impl Pass {
    /// Whether it holds radiance, and so is exposed.
    pub fn is_light(self) -> bool {
        matches!(self, Self::Color | Self::Inscatter)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Show {
    /// Half of one plus the shading normal
    Normals,
    /// The surfaces' linear colour
    Albedo,
    /// A colour for each shadow cascade
    Cascades,
    /// The share of directions in which no model lies
    Occlusion,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum StereoLayout {
    /// Twice as wide, with the left eye at the left
    SideBySide,
    /// For red and cyan glasses
    Anaglyph,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum CubeLayout {
    /// From left to right
    Row,
    /// From top to bottom
    Column,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum DepthKind {
    /// Along the view axis
    Planar,
    /// Along each pixel's ray
    Radial,
}

fn finite(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| "it must be a number".into())
}

fn positive(text: &str) -> Result<f64, String> {
    finite(text).ok().filter(|&value| value > 0.0).ok_or_else(|| "it must be a number above 0".into())
}

fn non_zero(text: &str) -> Result<f64, String> {
    finite(text).ok().filter(|&value| value != 0.0).ok_or_else(|| "it must be a number other than 0".into())
}

fn from_to(least: f32, most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let value = text.parse().ok().filter(|value| (least..=most).contains(value));
        value.ok_or_else(|| format!("it must be a number from {least} to {most}"))
    }
}
