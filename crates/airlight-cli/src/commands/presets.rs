//! `airlight presets`

use crate::{args::PresetsArgs, report::Report};
use airlight_io::Preset;
use anyhow::{Context, Result};
use serde_json::json;

pub fn run(args: &PresetsArgs) -> Result<Report> {
    let Some(name) = &args.name else {
        let lines = Preset::ALL.iter().map(|preset| format!("{:<17} {}\n", preset.name, preset.summary()));
        let entries = Preset::ALL.iter().map(|preset| json!({ "name": preset.name, "summary": preset.summary() }));
        return Ok(Report { text: lines.collect(), json: entries.collect() });
    };
    let preset = Preset::find(name).with_context(|| format!("no preset `{name}`; there are {}", names()))?;
    let json = json!({ "name": preset.name, "summary": preset.summary(), "toml": preset.toml });
    Ok(Report { text: preset.toml.into(), json })
}

pub fn names() -> String {
    Preset::ALL.iter().map(|preset| preset.name).collect::<Vec<_>>().join(", ")
}
