//! The project's chores, run as `cargo xtask TASK`. Each does all the set-up that a fresh machine needs.

mod adapter;
mod apt;
mod command;
mod programs;

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use command::{Result, run};

const USAGE: &str = "\
Usage: cargo xtask TASK

  demo             Build, and render the morning-mist preset to a PNG
  test [ARGS...]   Run every test; ARGS go to `cargo test`

Where there is no graphics adapter, both first install Mesa's software Vulkan driver.
On Debian and Ubuntu, `test` also installs Xvfb, xdotool, X11 libraries, Blender, ffmpeg and GNU parallel.";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["demo"] => demo(),
        ["test", ref rest @ ..] => test(rest),
        ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.map_or_else(
        |message| {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn demo() -> Result {
    let airlight = set_up()?;
    let picture = target_dir()?.join("morning-mist.png");
    // Smaller than the default, since a software driver may have to draw it.
    run(Command::new(airlight).args(["render", "morning-mist", "--size", "1280x720", "-o"]).arg(&picture))?;
    println!("The picture is at {}", picture.display());
    Ok(())
}

fn test(arguments: &[&str]) -> Result {
    set_up()?;
    programs::provide()?;
    run(cargo().args(["test", "--release", "--workspace"]).args(arguments))
}

/// Builds the `airlight` command, sees that it can draw, and gives its path.
fn set_up() -> Result<PathBuf> {
    run(cargo().args(["build", "--release"]))?;
    let target = target_dir()?;
    let airlight = target.join("release").join(format!("airlight{}", env::consts::EXE_SUFFIX));
    adapter::provide(&airlight, &target)?;
    Ok(airlight)
}

fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    // `cargo run` describes this package in these, and build scripts that watch them would run again.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// This program is `TARGET/PROFILE/xtask`, wherever Cargo has been told to build.
fn target_dir() -> Result<PathBuf> {
    let program = env::current_exe().map_err(|error| format!("cannot find this program: {error}"))?;
    program.ancestors().nth(2).map(Path::to_owned).ok_or_else(|| "run this as `cargo xtask`".to_owned())
}
