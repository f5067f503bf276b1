use crate::folder::Folder;

#[test]
fn a_mistake_names_its_cause_and_keeps_the_old_output() {
    let folder = Folder::with_scene("");
    folder.write("out.exr", "earlier work");
    folder.write("typo.toml", "[fog]\nextinctoin = 1");
    folder.write("late.toml", "sun.elevation = { keys = [[0, 0], [1, 120]] }");
    folder.write_level_png("grey.png", 100);
    folder.write_exr("two.exr", &[("R", 1.0), ("G", 1.0), ("B", 1.0), ("a.Depth.Z", 1.0), ("b.Depth.Z", 1.0)]);
    folder.write_exr("behind.exr", &[("Y", 1.0), ("Z", -5.0)]);
    folder.write("cut.exr", &folder.read("two.exr")[..400]);

    let cases = [
        ("render typo.toml", "typo.toml, line 2: unknown key `fog.extinctoin`; did you mean `extinction`?"),
        ("render clear-dya", "neither a file nor a preset (clear-day,"),
        ("render scene.toml --size 900000x900000", "size"),
        ("render scene.toml --size 0x10", "size"),
        ("render scene.toml --frames 1-2", "####"),
        ("render scene.toml --frames 5-2", "--frames"),
        ("render late.toml --frames 24", "at 1 s: late.toml, line 1: `sun.elevation` is 120"),
        ("render scene.toml --set sun.elevation=high", "override `sun.elevation=high`"),
        ("render scene.toml --set terrain.path=nowhere.tif", "nowhere.tif"),
        ("render scene.toml --set terrain.path=grey.png", "terrain.spacing"),
        ("apply grey.png --scene scene.toml", "--depth FILE"),
        ("apply two.exr --scene scene.toml", "a.Depth.Z, b.Depth.Z; choose one with --depth-channel"),
        ("apply behind.exr --scene scene.toml", "--depth-scale=-1"),
        ("apply cut.exr --scene scene.toml", "cut.exr: cannot be read as EXR"),
    ];
    for (arguments, cause) in cases {
        let message = folder.refusal(&format!("{arguments} -o out.exr"));
        assert!(message.contains(cause), "`{arguments}` said: {message}");
        assert_eq!(folder.read("out.exr"), b"earlier work");
    }
    let mut names = std::fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(!names.any(|name| name.to_string_lossy().starts_with('.')), "a temporary file was left behind");
}

#[test]
fn a_name_with_spaces_and_accents_is_told_as_it_was_typed() {
    let (folder, scene) = (Folder::with_scene(""), "là bas/Brume d'été.TOML");
    folder.write(scene, "[fog]\nextinctoin = 1");
    let output = folder.command("render -o OUT.PNG").arg(scene).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains(&format!("{scene}, line 2: unknown key")), "{message}");
}

#[test]
fn an_output_that_cannot_be_written_is_refused() {
    let folder = Folder::with_scene("");
    for (output, cause) in
        [("out.jpg", ".exr or .png"), ("absent/out.png", "no folder absent"), ("out.png --pass depth", ".exr")]
    {
        assert!(folder.refusal(&format!("render scene.toml -o {output}")).contains(cause), "{output}");
    }
}

#[test]
fn with_no_adapter_the_message_says_what_to_install() {
    let folder = Folder::with_scene("");
    // The command is built without OpenGL.
    let output = folder.command("render scene.toml -o out.png").env("WGPU_BACKEND", "gl").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("Install your GPU's"));
}
