//! `airlight view`

use crate::{args::ViewArgs, files, gpu, report::Report, source};
use airlight::QualityLevel;
use airlight_viewer::{Error, Host, Options};
use anyhow::{Result, bail, ensure};
use std::{io, path::Path};

/// The largest texture that every GPU can draw to.
const MAX_SIDE: u32 = 8192;

pub fn run(args: &ViewArgs) -> Result<Report> {
    source::check_exists(&args.scene)?;

    let mut options = Options::default();
    options.size = args.size.map_or(options.size, |size| size.0);
    ensure!(options.size.iter().all(|side| *side <= MAX_SIDE), "a window may be up to {MAX_SIDE} pixels a side");
    options.hdr = !args.sdr;
    options.quality = args.quality.as_deref().map(|level| match level {
        "low" => QualityLevel::Low,
        "medium" => QualityLevel::Medium,
        "ultra" => QualityLevel::Ultra,
        _ => QualityLevel::High,
    });
    match airlight_viewer::run(&args.scene, Host::new(files::read_unnamed, replace), &options) {
        Err(Error::NoAdapter) => bail!(gpu::NO_ADAPTER),
        outcome => outcome?,
    }
    Ok(Report { text: String::new(), json: serde_json::json!({}) })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    files::replace(path, bytes).map_err(|error| io::Error::other(format!("{error:#}")))
}
