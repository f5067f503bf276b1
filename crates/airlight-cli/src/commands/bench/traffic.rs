//! `bench --traffic`: samples and bytes in place of times. They are the same on any adapter.

use super::Bench;
use crate::report::Report;
use anyhow::Result;
use serde_json::{Value, json};

pub fn run(mut bench: Bench) -> Result<Report> {
    let frames = bench.play(&|_| (), |gpu, stage, is_counted, record| {
        let traffic = is_counted.then(|| stage.renderer().start_counting());
        gpu.submit_and_wait([record(stage)?])?;
        stage.renderer().stop_counting();
        Ok(traffic.map(|traffic| traffic.passes()).unwrap_or_default())
    })?;
    // Millions of samples and of bytes in a frame, on average.
    let mut rows: Vec<(String, [f64; 2])> = vec![("library with post".into(), [0.0; 2])];
    for pass in frames.iter().flatten().filter(|pass| pass.call != "particles") {
        let name = format!("{}: {}", pass.call, pass.name);
        let row = rows.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
            rows.push((name, [0.0; 2]));
            rows.len() - 1
        });
        for row in [0, row] {
            rows[row].1[0] += pass.samples as f64 * 1e-6 / frames.len() as f64;
            rows[row].1[1] += pass.bytes as f64 * 1e-6 / frames.len() as f64;
        }
    }
    rows.rotate_left(1);
    let mut text = format!("{}\n\n{:<36} {:>10} {:>10}\n", bench.heading(), "pass", "M samples", "MB");
    text.extend(rows.iter().map(|(name, [samples, bytes])| format!("{name:<36} {samples:>10.2} {bytes:>10.1}\n")));
    let entry = |(name, [samples, bytes]): (String, [f64; 2])| {
        (name, json!({ "million_samples": samples, "megabytes": bytes }))
    };
    Ok(bench.report(text, json!({ "traffic": Value::from_iter(rows.into_iter().map(entry)) })))
}
