//! Sees to it that the tests have the other programs that they run: a virtual display for the viewer, a studio's
//! tools and a browser.

use std::{env, path::PathBuf};

use crate::apt;
use crate::command::Result;

/// Each with its Debian package.
const PROGRAMS: [(&str, &str); 6] = [
    ("chromium", "chromium"),
    ("Xvfb", "xvfb"),
    ("xdotool", "xdotool"),
    ("blender", "blender"),
    ("ffmpeg", "ffmpeg"),
    ("parallel", "parallel"),
];
/// What a window loads when it opens.
const DEBIAN_LIBRARIES: [&str; 4] = ["libx11-xcb1", "libxcursor1", "libxi6", "libxkbcommon-x11-0"];

pub fn provide() -> Result {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let missing = PROGRAMS.into_iter().filter(|(name, _)| find(name).is_none());
    let (programs, mut packages): (Vec<_>, Vec<_>) = missing.unzip();
    if !apt::is_available() {
        if !programs.is_empty() {
            eprintln!("warning: some tests will fail until you install {}.", programs.join(", "));
        }
        return Ok(());
    }
    packages.extend(DEBIAN_LIBRARIES.into_iter().filter(|package| !apt::is_installed(package)));
    if packages.is_empty() {
        return Ok(());
    }
    eprintln!("The tests run some other programs. Installing {}.", packages.join(", "));
    apt::install(&packages)
}

pub fn find(name: &str) -> Option<PathBuf> {
    let name = format!("{name}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&name)).find(|path| path.is_file())
}
