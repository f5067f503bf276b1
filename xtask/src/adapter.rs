//! Sees to it that there is a graphics adapter.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::apt;
use crate::command::Result;

const DEBIAN_PACKAGE: &str = "mesa-vulkan-drivers";

/// Installs a software driver if `airlight` finds no adapter. Scratch files go in `folder`.
pub fn provide(airlight: &Path, folder: &Path) -> Result {
    if finds_adapter(airlight, folder)? {
        return Ok(());
    }
    if !apt::is_available() {
        return Err(format!("there is no graphics adapter. {}", advice()));
    }
    eprintln!("There is no graphics adapter. Installing Mesa's software Vulkan driver ({DEBIAN_PACKAGE}).");
    apt::install(&[DEBIAN_PACKAGE])?;
    if finds_adapter(airlight, folder)? {
        return Ok(());
    }
    Err(format!(
        "{DEBIAN_PACKAGE} is installed, but there is still no adapter. \
         See that VK_ICD_FILENAMES, VK_DRIVER_FILES and the WGPU_ variables do not hide it."
    ))
}

/// Draws an empty scene, since a driver's files may be present with no device for them. Any other failure is left
/// for the task itself to report.
fn finds_adapter(airlight: &Path, folder: &Path) -> Result<bool> {
    let scene = folder.join("adapter-probe.toml");
    fs::write(&scene, "[sky]\nenabled = false\n")
        .map_err(|error| format!("cannot write {}: {error}", scene.display()))?;
    let output = Command::new(airlight)
        .current_dir(folder)
        .args(["render", "adapter-probe.toml", "--size", "8x8", "-o", "adapter-probe.exr"])
        .output()
        .map_err(|error| format!("cannot run {}: {error}", airlight.display()))?;
    // With no adapter, the command's message names the package to install.
    Ok(output.status.success() || !String::from_utf8_lossy(&output.stderr).contains(DEBIAN_PACKAGE))
}

fn advice() -> &'static str {
    match env::consts::OS {
        "windows" => "Install your graphics card's driver, with Direct3D 12 or Vulkan.",
        "macos" => "Airlight needs Metal, which some virtual machines lack.",
        _ => {
            "Install your graphics card's Vulkan driver, or Mesa's software one: \
             mesa-vulkan-drivers on Fedora, vulkan-swrast on Arch, mesa-vulkan-swrast on Alpine."
        }
    }
}
