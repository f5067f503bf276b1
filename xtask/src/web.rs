//! Builds, serves and tests the web page.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io, thread};

use crate::command::{Result, run};
use crate::{WORKSPACE_TESTS, cargo, programs, root, server, target_dir};

const WASM: &str = "wasm32-unknown-unknown";
const BINDGEN: [&str; 6] = ["--locked", "--package", "xtask", "--all-features", "--bin", "bindgen"];
const CONDA_PACKAGES: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];

pub fn serve(port: &str) -> Result {
    let (server, url) = server::open(port)?;
    let site = build()?;
    println!("The site is in {}. Open {url} and stop with Ctrl+C.", site.display());
    server::run(&server, &site);
    Ok(())
}

pub fn test() -> Result {
    let (site, dump) = (build()?, emptied(target_dir()?.join("shaders"))?);
    run(cargo().arg("clippy").args(BINDGEN).args(["--", "-D", "warnings"]))?;
    run(wasm_cargo("clippy")?.args(["--", "-D", "warnings"]))?;
    run(cargo().env("AIRLIGHT_SHADER_DUMP", &dump).args(WORKSPACE_TESTS).args(["--tests", "frame::tests"]))?;
    let chromium = env::var_os("CHROMIUM").map(PathBuf::from).or(programs::find("chromium"));
    let chromium = chromium.ok_or("install Chromium, or give its path in CHROMIUM")?;
    let (server, url) = server::open("0")?;
    let variables = [("AIRLIGHT_SITE", site.clone()), ("AIRLIGHT_SHADER_DUMP", dump), ("CHROMIUM", chromium)];
    thread::spawn(move || server::run(&server, &site));
    [&["ci", "--no-audit", "--no-fund"][..], &["run", "lint"], &["test"]].into_iter().try_for_each(|arguments| {
        let mut npm = Command::new("npm");
        run(npm
            .current_dir(root().join("crates/airlight-web"))
            .args(arguments)
            .envs(variables.clone())
            .env("AIRLIGHT_URL", &url))
    })
}

/// Gives the site's folder, which any web server can serve as it is.
fn build() -> Result<PathBuf> {
    run(&mut wasm_cargo("build")?)?;
    let site = emptied(target_dir()?.join("site"))?;
    let module = target_dir()?.join(WASM).join("web/airlight_web.wasm");
    run(cargo().args(["run", "--quiet"]).args(BINDGEN).arg("--").arg(module).arg(&site))?;
    let copy =
        |file: io::Result<fs::DirEntry>| file.and_then(|file| fs::copy(file.path(), site.join(file.file_name())));
    let copied = fs::read_dir(root().join("crates/airlight-web/page"))
        .and_then(|mut files| files.try_for_each(|file| copy(file).map(drop)));
    copied.map_err(|error| format!("cannot copy the page to {}: {error}", site.display()))?;
    Ok(site)
}

fn emptied(folder: PathBuf) -> Result<PathBuf> {
    let removed = if folder.exists() { fs::remove_dir_all(&folder) } else { Ok(()) };
    removed
        .and_then(|()| fs::create_dir_all(&folder))
        .map_err(|error| format!("cannot empty {}: {error}", folder.display()))?;
    Ok(folder)
}

/// Adds the target to this toolchain or, where rustup cannot, takes one from conda-forge.
fn wasm_cargo(task: &str) -> Result<Command> {
    let (mut command, conda) = (cargo(), target_dir()?.join("rust-wasm"));
    let library = Command::new("rustc").args(["--print", "target-libdir", "--target", WASM]).output();
    let has_target = library.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir());
    if !has_target && (conda.exists() || run(Command::new("rustup").args(["target", "add", WASM])).is_err()) {
        if !conda.exists() {
            let mut create = Command::new("micromamba");
            create.args(["create", "-y", "-q", "-c", "conda-forge", "-p"]).arg(&conda).args(CONDA_PACKAGES);
            run(&mut create).map_err(|error| format!("{error}. Install Rust's {WASM} target, and try again."))?;
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = [conda.join("bin")].into_iter().chain(env::split_paths(&path));
        command = Command::new(conda.join("bin/cargo"));
        command.current_dir(root()).env("PATH", env::join_paths(folders).map_err(|error| error.to_string())?);
    }
    command.args([task, "--locked", "--profile", "web", "--target", WASM, "--package", "airlight-web"]);
    Ok(command)
}
