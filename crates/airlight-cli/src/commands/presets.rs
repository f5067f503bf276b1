//! `airlight presets`

use crate::{args::PresetsArgs, presets, report::Report};
use anyhow::{Context, Result};
use serde_json::json;

pub fn run(args: &PresetsArgs) -> Result<Report> {
    let Some(name) = &args.name else {
        let lines = presets::ALL.iter().map(|preset| format!("{:<17} {}\n", preset.name, preset.summary()));
        let entries = presets::ALL.iter().map(|preset| json!({ "name": preset.name, "summary": preset.summary() }));
        return Ok(Report { text: lines.collect(), json: entries.collect() });
    };
    let preset = presets::find(name).with_context(|| format!("no preset `{name}`; there are {}", presets::names()))?;
    let json = json!({ "name": preset.name, "summary": preset.summary(), "toml": preset.toml });
    Ok(Report { text: preset.toml.into(), json })
}
