//! What the command says: results on standard output, warnings and progress on standard error.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::Value;
use std::{
    io::{self, Write},
    time::Duration,
};

/// A command's result, for people and for programs.
pub struct Report {
    pub text: String,
    pub json: Value,
}

impl Report {
    /// A report whose text is one line for each entry of a JSON object.
    pub fn listing(json: Value) -> Self {
        let entries = json.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        let text = entries.map(|(key, value)| format!("{key:<22} {}\n", plain(value))).collect();
        Self { text, json }
    }

    pub fn print(&self, as_json: bool) -> io::Result<()> {
        let mut out = io::stdout().lock();
        let printed = if as_json { writeln!(out, "{:#}", self.json) } else { out.write_all(self.text.as_bytes()) };
        // A reader such as `head` may leave early.
        printed.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(list) => list.iter().map(plain).collect::<Vec<_>>().join(", "),
        Value::Number(number) if number.is_f64() => {
            number.as_f64().map_or(number.to_string(), |real| (real as f32).to_string())
        }
        other => other.to_string(),
    }
}

/// A progress bar, which shows only on a terminal, and the warnings that are printed above it.
pub struct Progress {
    bar: ProgressBar,
    steps_done: u64,
    warnings: Vec<&'static str>,
}

impl Progress {
    const TICKS_PER_STEP: u64 = 100;

    pub fn new(label: &'static str, steps: usize) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}, {eta} left")
            .expect("the template is valid");
        let bar = ProgressBar::new(steps as u64 * Self::TICKS_PER_STEP).with_style(style).with_message(label);
        bar.enable_steady_tick(Duration::from_millis(250));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), steps_done: 0, warnings: Vec::new() }
    }

    /// Shows that this share of the current step is done.
    pub fn show(&self, share: f32) {
        self.bar.set_position(self.steps_done * Self::TICKS_PER_STEP + (share * Self::TICKS_PER_STEP as f32) as u64);
    }

    pub fn finish_step(&mut self) {
        self.steps_done += 1;
        self.show(0.0);
    }

    /// Prints those warnings that no earlier step has given.
    pub fn warn(&mut self, warnings: impl IntoIterator<Item = &'static str>) {
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                self.bar.suspend(|| eprintln!("warning: {warning}"));
                self.warnings.push(warning);
            }
        }
    }

    /// Clears the bar, and gives the warnings.
    pub fn finish(self) -> Vec<&'static str> {
        self.warnings
    }
}
