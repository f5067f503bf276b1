//! `airlight bench --instances`: how the stage's work grows with its props, and what each kind of culling saves.

use super::{Bench, MIB, Run};
use crate::report::Report;
use airlight_io::{Culling, Scene};
use anyhow::{Result, ensure};
use serde_json::json;

/// Each adds one kind to those before.
const CULLINGS: [(&str, Culling); 4] = [
    ("none", Culling::new(false, false, false)),
    ("frustum", Culling::new(true, false, false)),
    ("+ fog", Culling::new(true, true, false)),
    ("+ occlusion", Culling::new(true, true, true)),
];

pub const RUNS_PER_COUNT: usize = CULLINGS.len();

pub fn check(scene: &Scene) -> Result<()> {
    ensure!(scene.scatters.iter().any(|scatter| scatter.count > 0), "--instances needs a scene with [[scatter]]");
    Ok(())
}

pub(super) fn run(mut bench: Bench) -> Result<Report> {
    let mut text = format!(
        "{}\n\n{:>9}  {:<12}{:>9}{:>11}{:>9}{:>10}{:>12}{:>9}{:>9}\n",
        bench.heading(),
        "instances",
        "culling",
        "drawn",
        "triangles",
        "cpu ms",
        "stage ms",
        "library ms",
        "cpu MiB",
        "gpu MiB"
    );
    let mut runs = Vec::new();
    for &count in &bench.args.instances {
        for (name, culling) in CULLINGS {
            let run = bench.measure(|scene| {
                scale_scatters(scene, count);
                scene.stage.culling = culling;
            })?;
            let [instances, drawn, triangles] = ["instances", "drawn", "triangles"].map(|key| run.count(key));
            let [cpu, stage, library] = ["cpu", "stage", "library"].map(|total| run.totals.median_ms(total));
            let [cpu_mib, gpu_mib] = [run.scenery_bytes, run.stage_bytes].map(|bytes| bytes as f64 / MIB);
            text += &format!(
                "{instances:>9}  {name:<12}{drawn:>9}{triangles:>11}{cpu:>9.2}{stage:>10.2}{library:>12.2}\
                 {cpu_mib:>9.1}{gpu_mib:>9.1}\n"
            );
            runs.push(with_culling(&run, culling));
        }
    }
    Ok(bench.report(text, json!({ "runs": runs })))
}

fn with_culling(run: &Run, culling: Culling) -> serde_json::Value {
    let mut json = run.to_json();
    json["culling"] = json!(culling);
    json
}

/// Keeps their proportions, and makes their counts add up to `total`.
fn scale_scatters(scene: &mut Scene, total: u32) {
    let (mut wanted, mut given) =
        (u64::from(total), scene.scatters.iter().map(|scatter| u64::from(scatter.count)).sum());
    for scatter in &mut scene.scatters {
        let count = (wanted * u64::from(scatter.count)).checked_div(given).unwrap_or(0);
        (wanted, given) = (wanted - count, given - u64::from(scatter.count));
        scatter.count = count as u32;
    }
}
