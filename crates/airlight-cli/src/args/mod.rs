//! The command line.

mod bake;
mod numbers;
mod pictures;

pub use bake::{BakeArgs, DisplacementArgs, GreenArg, MosaicArgs};
pub use pictures::{ApplyArgs, CubeLayout, DepthKind, OutputArgs, Pass, RenderArgs, Show, StereoLayout};

use crate::size::Size;
use airlight::{Light, Volume};
use airlight_io::ScatterSettings;
use clap::{Args, Parser, Subcommand};
use numbers::finite;
use std::path::PathBuf;

const QUALITY_LEVELS: [&str; 4] = ["low", "medium", "high", "ultra"];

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
pub struct ViewArgs {
    /// A scene file, the name of a preset, or a model, terrain or volume to start a scene with
    pub scene: PathBuf,
    /// The window's width and height [default: 1440x860]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// The quality to draw at, in place of the scene's; it is not saved
    #[arg(long, value_name = "LEVEL", value_parser = QUALITY_LEVELS)]
    pub quality: Option<String>,
    /// Use an ordinary surface even where there is an HDR one
    #[arg(long)]
    pub sdr: bool,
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
pub struct OverrideArgs {
    /// Change a key of the scene, such as fog.visibility=800; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Remove a key or a table from the scene, such as terrain; done before any --set
    #[arg(long, value_name = "KEY")]
    pub unset: Vec<String>,
    /// The quality of every effect, in place of the scene's [quality] table
    #[arg(long, value_name = "LEVEL", value_parser = QUALITY_LEVELS)]
    pub quality: Option<String>,
}
