//! `airlight sun`

use crate::{args::SunArgs, report::Report};
use airlight::Almanac;
use anyhow::Result;
use serde_json::json;

pub fn run(args: &SunArgs) -> Result<Report> {
    let almanac = Almanac::new(args.time, args.latitude, args.longitude)?;
    Ok(Report::listing(json!({
        "azimuth": almanac.sun_azimuth,
        "elevation": almanac.sun_elevation,
        "moon_azimuth": almanac.moon_azimuth,
        "moon_elevation": almanac.moon_elevation,
        "moon_phase_angle": almanac.moon_phase_angle,
    })))
}
