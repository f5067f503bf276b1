//! The `airlight` command.

mod args;
mod commands;
mod compositor;
mod darkroom;
mod edges;
mod files;
mod frames;
mod gpu;
#[cfg(target_os = "linux")]
mod headless;
mod job;
mod movie;
mod plate;
mod previous;
mod rays;
mod report;
mod shot;
mod size;
mod source;
mod still;
mod traps;

use args::{Cli, Command};
use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    headless::silence_mesa();
    match run(&Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: &Cli) -> anyhow::Result<()> {
    let report = match &cli.command {
        Command::Render(args) => commands::render::run(args),
        Command::View(args) => commands::view::run(args),
        Command::Apply(args) => commands::apply::run(args),
        Command::Bench(args) => commands::bench::run(args),
        Command::Bake(args) => commands::bake::run(args),
        Command::Sun(args) => commands::sun::run(args),
        Command::Inspect(args) => commands::inspect::run(args),
        Command::Presets(args) => commands::presets::run(args),
        Command::Schema => Ok(commands::schema::run()),
        Command::Completions { shell } => Ok(commands::completions::run(*shell)),
    };
    Ok(report?.print(cli.json)?)
}
