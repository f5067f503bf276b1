//! Sequences: sharing them out, resuming them, and making movies of them.

use crate::folder::Folder;
use std::{fs, process::Stdio, thread, time::Duration};

/// Quick to render, and different in every frame.
const TURNING: &str = "sky.enabled = false
sun = { azimuth = 0, elevation = 0, angular_diameter = 20 }
camera.azimuth = { keys = [[0, -20], [50, 20]] }";

fn summed_difference(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>() / b.iter().sum::<f32>()
}

#[test]
fn a_killed_run_leaves_only_whole_frames_and_resumes_where_it_stopped() {
    let folder = Folder::with_scene(TURNING);
    let (shot, name) = ("render scene.toml --size 96x64 --frames 1-200", |frame: u32| format!("shot.{frame:03}.exr"));
    let mut run = folder.command(&format!("{shot} -o shot.###.exr")).spawn().unwrap();
    while !folder.path(&name(5)).exists() {
        assert!(run.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(1));
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    let done: Vec<_> = (1..=200).map(name).filter(|name| folder.path(name).exists()).collect();
    assert!(done.len() < 200 && done.iter().all(|name| folder.channel(name, "R").len() == 96 * 64));

    folder.write(&name(2), "kept");
    let report = folder.json(&format!("{shot} --resume -o shot.###.exr"));
    assert_eq!((&report["skipped"], &report["outputs"][0]), (&done.len().into(), &name(done.len() as u32 + 1).into()));
    assert_eq!(folder.read(&name(2)), b"kept");
    folder.run("render scene.toml --size 96x64 --frames 200 -o alone.exr");
    assert_eq!(folder.channel(&name(200), "R"), folder.channel("alone.exr", "R"));
    assert_eq!(folder.json(&format!("{shot} --resume -o shot.###.exr"))["skipped"], 200);
}

#[test]
fn gnu_parallel_shares_out_a_blurred_shot_as_the_manual_says() {
    let folder = Folder::with_scene(&format!("{TURNING}\npost = {{ motion_blur = {{}}, bloom = {{}} }}"));
    let flags = "render scene.toml --size 48x32 --fps 0.2 --resume";
    let command = format!("\"$AIRLIGHT\" {flags} --frames {{}}-$(( {{}} + 1 )) -o 'part.####.exr'");
    folder.program("parallel", &["-j", "2", &command, ":::", "1", "3", "5"]);
    folder.run(&format!("{flags} --frames 1-6 -o whole.####.exr"));
    for frame in 1..=6 {
        let [part, whole] = ["part", "whole"].map(|name| folder.channel(&format!("{name}.000{frame}.exr"), "G"));
        assert_eq!(part, whole, "frame {frame}");
    }
}

#[test]
fn a_still_scene_does_not_flicker_and_history_keeps_clouds_in_their_place() {
    let clouds =
        "camera.pitch = 30\nsun.disc = false\nsky.enabled = false\n[[cloud_layer]]\ncoverage = 0.5\nevolution = 0";
    let folder = Folder::with_scene(clouds);
    let frame = |name: &str, frame: u32| folder.channel(&format!("{name}.{frame}.exr"), "G");
    folder.run("render scene.toml --size 32x18 --frames 1-2 --set cloud_layer.0.wind_speed=0 -o calm.#.exr");
    assert!(summed_difference(&frame("calm", 1), &frame("calm", 2)) < 0.01);

    let windy = "render scene.toml --size 96x54 --fps 1 --set cloud_layer.0.wind_speed={keys=[[0,0],[9,90]]}";
    folder.run(&format!("{windy} --frames 2-6 --keep-history -o kept.#.exr"));
    folder.run(&format!("{windy} --frames 6 -o alone.#.exr"));
    let [apart, moved] = [6, 2].map(|number| summed_difference(&frame("kept", number), &frame("alone", 6)));
    assert!(apart > 0.0 && apart < 0.4 * moved, "history is {apart} off, and the clouds moved by {moved}");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_over_a_thousand_frames() {
    let folder = Folder::with_scene(&format!("{TURNING}\npost = {{ motion_blur = {{}}, bloom = {{}}, flare = {{}} }}"));
    let mut run = folder
        .command("render scene.toml --size 32x18 --frames 1-9000 -o shot.#.png")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let [early_kib, late_kib] = [100, 1100].map(|frame| {
        while !folder.path(&format!("shot.{frame}.png")).exists() {
            assert!(run.try_wait().unwrap().is_none());
            thread::sleep(Duration::from_millis(10));
        }
        let status = fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap();
        status.split_whitespace().skip_while(|word| *word != "VmRSS:").nth(1).unwrap().parse::<u64>().unwrap()
    });
    run.kill().and_then(|()| run.wait()).unwrap();
    println!("{early_kib} KiB, and then {late_kib}");
    assert!(late_kib < early_kib + 2048, "from {early_kib} KiB to {late_kib}");
}

fn stream_of(folder: &Folder, movie: &str) -> serde_json::Value {
    let listed = folder.program("ffprobe", &["-v", "error", "-show_streams", "-of", "json", &format!("file:{movie}")]);
    serde_json::from_slice::<serde_json::Value>(&listed).unwrap()["streams"][0].clone()
}

#[test]
fn a_movie_has_the_frames_and_their_colours_whatever_its_name() {
    let folder = Folder::with_scene("sun.elevation = { keys = [[0, 2], [1, 40]] }\ncamera.pitch = 50\npost.ev100 = 12");
    let (flags, name) = ("render scene.toml --size 33x17 --fps 5", "-a:b %d été $(touch x);'#'.MP4");
    let output = folder.command(&format!("{flags} --frames 1-4")).arg(format!("--output={name}")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2, "only the scene and the movie are left");
    let stream = stream_of(&folder, name);
    let facts = ["codec_name", "nb_frames", "r_frame_rate", "width", "height"].map(|key| stream[key].to_string());
    assert_eq!(facts, ["\"h264\"", "\"4\"", "\"5/1\"", "34", "18"]);

    let input = format!("file:{name}");
    let decoded = folder.program("ffmpeg", &["-i", &input, "-f", "rawvideo", "-pix_fmt", "rgb24", "pipe:1"]);
    folder.run(&format!("{flags} --frames 4 -o last.png"));
    let (played, still) =
        (&decoded[3 * ((3 * 18 + 8) * 34 + 16)..][..3], &folder.png_data("last.png")[3 * (8 * 33 + 16)..][..3]);
    assert!(played.iter().zip(still).all(|(played, still)| played.abs_diff(*still) <= 4), "{played:?} for {still:?}");

    folder.run("render scene.toml --size 64x64 --frames 1-2 --hdr -o bright.mp4");
    let stream = stream_of(&folder, "bright.mp4");
    assert_eq!(
        ["color_transfer", "color_primaries", "pix_fmt"].map(|key| &stream[key]),
        ["smpte2084", "bt2020", "yuv420p10le"]
    );
}

#[test]
fn a_movie_that_cannot_be_made_says_why_and_loses_nothing() {
    let folder = Folder::with_scene(TURNING);
    folder.write("shot.mp4", "earlier work");
    let shot = "render scene.toml --size 16x16 --frames 1-2 -o shot.mp4";
    let output = folder.command(shot).env("PATH", folder.path("")).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("needs ffmpeg") && !folder.path("shot.mp4.frames").exists()
    );

    folder.write("shot.mp4.frames/000001.png", "not a picture");
    let message = folder.refusal(&format!("{shot} --resume"));
    assert!(message.contains("ffmpeg failed") && message.contains("kept in shot.mp4.frames"), "{message}");
    assert!(folder.read("shot.mp4") == b"earlier work" && folder.path("shot.mp4.frames/000002.png").exists());
}
