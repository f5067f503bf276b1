//! The arguments of `render` and `apply`.

use super::{
    OverrideArgs,
    numbers::{finite, from_to, non_zero, positive},
};
use crate::{frames::FrameRange, size::Size};
use clap::{Args, ValueEnum};
use std::path::PathBuf;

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
