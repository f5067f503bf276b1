//! Renders every preset, and writes the page that shows them.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::command::{Result, run};

const HEADING: &str = "# Gallery

Each picture is `airlight render NAME -o NAME.png`: the real-time passes at the default quality, with no retouching.
`cargo xtask gallery` makes this page.
";

/// Writes `gallery.md` and `gallery/NAME.jpg` into `docs`, by way of PNGs in `scratch`.
pub fn make(airlight: &Path, size: &str, docs: &Path, scratch: &Path) -> Result {
    let listed =
        Command::new(airlight).arg("presets").output().map_err(|error| format!("cannot list the presets: {error}"))?;
    let (mut page, folder) = (HEADING.to_owned(), docs.join("gallery"));
    for folder in [&folder, scratch] {
        fs::create_dir_all(folder).map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
    }
    for (name, summary) in String::from_utf8_lossy(&listed.stdout).lines().filter_map(|line| line.split_once(' ')) {
        let png = scratch.join(format!("{name}.png"));
        run(Command::new(airlight).args(["render", name, "--size", size, "-o"]).arg(&png))?;
        let jpeg = folder.join(format!("{name}.jpg"));
        run(Command::new("ffmpeg").args(["-v", "error", "-y", "-i"]).arg(png).args(["-q:v", "3"]).arg(jpeg))?;
        page += &format!("\n## {name}\n\n{}.\n\n![{name}](gallery/{name}.jpg)\n", summary.trim());
    }
    let path = docs.join("gallery.md");
    fs::write(&path, page).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    println!("The gallery is at {}", path.display());
    Ok(())
}
