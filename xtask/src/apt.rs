//! Installs Debian packages.

use std::path::Path;
use std::process::Command;

use crate::command::{Result, run};

/// Whether this is Debian, or a system that is built on it.
pub fn is_available() -> bool {
    Path::new("/etc/debian_version").exists()
}

pub fn is_installed(package: &str) -> bool {
    let status = Command::new("dpkg-query").args(["--show", "--showformat=${Status}\n", package]).output();
    status.is_ok_and(|status| String::from_utf8_lossy(&status.stdout).contains("ok installed"))
}

pub fn install(packages: &[&str]) -> Result {
    run(apt_get().arg("update"))
        .and_then(|()| run(apt_get().args(["install", "--yes", "--no-install-recommends"]).args(packages)))
        .map_err(|message| format!("{message}. Install {} as root, then try again.", packages.join(", ")))
}

fn apt_get() -> Command {
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout.trim_ascii() == b"0");
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
    command
}
