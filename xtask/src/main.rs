//! The project's chores, run as `cargo xtask TASK`. Each does all the set-up that a fresh machine needs.

mod adapter;
mod apt;
mod command;
mod gallery;
mod programs;
mod server;
mod web;

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use command::{Result, run};

const USAGE: &str = "\
Usage: cargo xtask TASK

  demo           Build, and render the morning-mist preset to a PNG
  gallery [WxH]  Render every preset into docs/gallery.md, at 1920x1080 by default; it needs ffmpeg
  web [PORT]     Build the web page, and serve it on this machine
  test           Run every test: those below, and the main workspace's
  test ARGS...   Run the main workspace's tests; ARGS go to `cargo test`
  test-compat    Lint and run the frozen programs of each release, and each wgpu version
  test-bevy      Lint and test the Bevy plugin
  test-web       Lint the web page, and test it in headless Chromium

Where there is no graphics adapter, they first install Mesa's software Vulkan driver. On Debian and Ubuntu, the tests
also install Xvfb, xdotool, X11 libraries, Blender, ffmpeg, GNU parallel and Chromium. The web page's need npm.";

const WORKSPACE_TESTS: [&str; 3] = ["test", "--release", "--workspace"];
/// Most tests' pictures are so small that LLVM's optimiser would cost Mesa's software driver more time than it saves.
const QUICK_SHADERS: (&str, &str) = ("GALLIVM_PERF", "nopt");
/// These march clouds for many frames, and do gain from it.
const MARCHING_TESTS: [&str; 6] =
    ["cloud_", "clouds::", "billboards::", "layer_light::", "transparents::", "any_clouds"];

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["demo"] => demo(),
        ["gallery"] => gallery("1920x1080"),
        ["gallery", size] => gallery(size),
        ["web"] => web::serve("8080"),
        ["web", port] => web::serve(port),
        ["test"] => test_all(),
        ["test", ref rest @ ..] => test(rest),
        ["test-compat"] => test_apart("compat"),
        ["test-bevy"] => test_apart("bevy_airlight"),
        ["test-web"] => programs::provide().and_then(|()| web::test()),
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

fn gallery(size: &str) -> Result {
    gallery::make(&set_up()?, size, &root().join("docs"), &target_dir()?.join("gallery"))
}

fn test_all() -> Result {
    test(&[&["--"][..], &MARCHING_TESTS].concat())?;
    let skips = MARCHING_TESTS.into_iter().flat_map(|name| ["--skip", name]);
    run(cargo().envs([QUICK_SHADERS]).args(WORKSPACE_TESTS).arg("--").args(skips))?;
    test_apart("compat")?;
    test_apart("bevy_airlight")?;
    web::test()
}

fn test(arguments: &[&str]) -> Result {
    set_up()?;
    programs::provide()?;
    run(cargo().args(WORKSPACE_TESTS).args(arguments))
}

/// Tests a workspace of its own. Clippy is its compiler, which lints it without going through all of Bevy twice.
fn test_apart(folder: &str) -> Result {
    let mut cargo = cargo();
    cargo.current_dir(root().join(folder)).envs([QUICK_SHADERS]);
    cargo.envs([("AIRLIGHT", set_up()?), ("CARGO_TARGET_DIR", target_dir()?.join("apart"))]);
    cargo.envs([("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"), ("CLIPPY_ARGS", "-Dwarnings")]);
    run(cargo.args(["test", "--locked"]))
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
    cargo.current_dir(root());
    // `cargo run` describes this package in these, and build scripts that watch them would run again.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            cargo.env_remove(name);
        }
    }
    cargo
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// This program is `TARGET/PROFILE/xtask`, wherever Cargo has been told to build.
fn target_dir() -> Result<PathBuf> {
    let program = env::current_exe().map_err(|error| format!("cannot find this program: {error}"))?;
    program.ancestors().nth(2).map(Path::to_owned).ok_or_else(|| "run this as `cargo xtask`".to_owned())
}
