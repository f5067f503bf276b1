//! Drives the real window of `airlight view` with mouse and keyboard.
#![cfg(target_os = "linux")]

mod desktop;

use desktop::Desktop;
use std::{fs, io::Cursor, os::unix::fs::MetadataExt, path::Path, process::Command};

const SCENE: &str = "\
# A test card

[sun]
elevation = 30   # morning
azimuth = 90

# Fixed, so that brightness shows
[post]
ev100 = 13
";

/// The command, cut off from any desktop that the tests are run on.
fn view(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_airlight"));
    command.arg("view").args(arguments).current_dir(folder);
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(name);
    }
    command
}

/// The size of a PNG, and its codes.
fn read_png(path: &Path) -> ([u32; 2], Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
    let mut codes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut codes).unwrap();
    ([frame.width, frame.height], codes)
}

fn mean(values: impl ExactSizeIterator<Item = u8>) -> f64 {
    let count = values.len() as f64;
    values.map(f64::from).sum::<f64>() / count
}

#[test]
fn a_user_changes_a_setting_saves_reloads_and_takes_screenshots() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, scene) = (folder.path(), &folder.path().join("scene.toml"));
    fs::write(scene, SCENE).unwrap();
    let mut desktop = Desktop::open(folder);
    // It also shows that the window has dealt with all earlier input.
    let screenshot = |desktop: &Desktop| {
        desktop.xdotool("key F12");
        read_png(&folder.join(desktop.wait_for_line("Wrote ").trim_start_matches("Wrote ")))
    };
    let brightness = |desktop: &Desktop| mean(screenshot(desktop).1.into_iter());

    desktop.xdotool("key ctrl+f");
    let day = brightness(&desktop);
    desktop.xdotool("type sun.elevation");
    assert!(day > 80.0 && (brightness(&desktop) - day).abs() < 1.0, "{day}");
    // Near the left end of the only slider that the search leaves.
    desktop.xdotool("mousemove 415 110 click 1");
    desktop.wait_for_title("scene.toml* ");
    let night = brightness(&desktop);
    assert!(night < 5.0, "{night}");

    let old_file = fs::metadata(scene).unwrap().ino();
    desktop.xdotool("key ctrl+s");
    desktop.wait_for_line("Saved scene.toml");
    let saved = fs::read_to_string(scene).unwrap();
    let elevation = saved.split_whitespace().skip_while(|word| *word != "elevation").nth(2).unwrap();
    assert!(elevation.parse::<f64>().unwrap() < -30.0 && saved == SCENE.replace("30", elevation), "{saved}");
    assert_ne!(fs::metadata(scene).unwrap().ino(), old_file, "the file is replaced in one step, not written over");

    desktop.xdotool("key ctrl+z");
    desktop.wait_for_title("scene.toml* ");
    assert!((brightness(&desktop) - day).abs() < 1.0);

    fs::write(scene, SCENE.replace("30", "300")).unwrap();
    desktop.wait_for_line("error: scene.toml, line 4: `sun.elevation`");
    assert!((brightness(&desktop) - day).abs() < 1.0);

    fs::write(scene, SCENE.replace("30", "4") + "[fog]\nvisibility = 5000\n").unwrap();
    desktop.wait_for_line("Reloaded scene.toml");
    let ([width, height], shown) = screenshot(&desktop);
    desktop.quit();

    let arguments = ["render", "scene.toml", "-o", "still.png", "--size", &format!("{width}x{height}")];
    assert!(
        Command::new(env!("CARGO_BIN_EXE_airlight"))
            .args(arguments)
            .current_dir(folder)
            .output()
            .unwrap()
            .status
            .success()
    );
    let (_, still) = read_png(&folder.join("still.png"));
    let difference = mean(shown.iter().zip(&still).map(|(shown, still)| shown.abs_diff(*still)));
    assert!(difference < 1.0 && shown.len() == still.len(), "the window and `render` differ by {difference} codes");
}

#[test]
fn what_keeps_the_window_from_opening_is_said_plainly() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("empty.toml"), "").unwrap();
    fs::write(folder.path().join("wrong.toml"), "[sun]\nelevaton = 3").unwrap();
    fs::write(folder.path().join("broken.glb"), "glTF").unwrap();
    for (scene, words) in [
        ("empty.toml", "there is no display"),
        ("wrong.toml", "line 2: unknown key"),
        ("broken.glb", "broken.glb"),
        ("nothing", "neither a file nor a preset"),
    ] {
        let output = view(folder.path(), &[scene]).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && message.contains(words), "{scene}: {message}");
    }
}
