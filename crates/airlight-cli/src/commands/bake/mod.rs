//! `airlight bake`

mod noise;
mod surface;

use crate::{args::BakeArgs, report::Report};
use anyhow::Result;

pub fn run(args: &BakeArgs) -> Result<Report> {
    match args {
        BakeArgs::Noise { output } => noise::run(output),
        BakeArgs::Displacement(args) => surface::displacement(args),
        BakeArgs::Mosaic(args) => surface::mosaic(args),
    }
}
