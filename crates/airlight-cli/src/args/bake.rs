//! The arguments of `bake`.

use crate::size::Size;
use clap::{Args, Subcommand, ValueEnum};
use std::path::PathBuf;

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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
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
