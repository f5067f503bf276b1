use super::*;
use crate::controls::tests::TRIANGLE;
use airlight_io::{Picture, Scene};
use std::{
    fs, thread,
    time::{Duration, Instant},
};
use tempfile::TempDir;

pub fn host() -> Host {
    Host::new(|path| fs::read(path), |path, bytes| fs::write(path, bytes))
}

struct Desk {
    session: Session,
    folder: TempDir,
}

impl Desk {
    fn new(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("scene.toml"), text).unwrap();
        Self { session: Session::start(&folder.path().join("scene.toml"), host(), || ()).unwrap(), folder }
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, contents).unwrap();
        path
    }

    fn scene(&self) -> &Scene {
        &self.session.simulation.snapshot().to.scene
    }

    #[track_caller]
    fn wait_for(&mut self, condition: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !(self.session.simulation.is_caught_up() && condition(self)) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never came; {:?}", self.session.problem());
            thread::sleep(Duration::from_millis(5));
            self.session.receive();
            self.session.publish();
        }
    }
}

#[test]
fn a_broken_file_leaves_the_last_good_state_until_it_is_mended() {
    let mut desk = Desk::new("sun.elevation = 10\n");
    for (text, complaint) in [("\nsun.elevation = 100\n", "line 2"), ("sun.elevation = \n", "not valid TOML")] {
        desk.write("scene.toml", text);
        desk.wait_for(|desk| desk.session.problem().is_some_and(|problem| problem.contains(complaint)));
        assert_eq!(desk.scene().environment.sun.elevation, 10.0);
    }
    assert!(matches!(desk.session.save(), Err(Error::ChangedOnDisk(_))));
    assert_eq!(fs::read(desk.session.path()).unwrap(), b"sun.elevation = \n");

    desk.write("scene.toml", "sun.elevation = 20.5\n");
    desk.wait_for(|desk| desk.scene().environment.sun.elevation == 20.5);
    assert!(desk.session.problem().is_none() && !desk.session.is_modified());
}

#[test]
fn undo_brings_back_unsaved_changes_after_a_reload() {
    let mut desk = Desk::new("");
    desk.session.document.set("sun.elevation", &1.0.into());
    desk.write("scene.toml", "[fog]\n");
    desk.wait_for(|desk| desk.scene().environment.fog.is_some());
    desk.session.document.undo();
    desk.wait_for(|desk| desk.scene().environment.sun.elevation == 1.0);
    assert!(desk.session.is_modified());
}

#[test]
fn a_preset_brings_its_weather_and_leaves_the_rest() {
    let mut desk = Desk::new("[camera]\nfov = 40\n[sun]\nelevation = 50 # high\nirradiance = [2, 2, 2]\n[moon]\n");
    let mut mist = airlight_io::Preset::ALL[0].clone();
    mist.toml = "[camera]\nfov = 10\n[sun]\nelevation = 3\n[fog]\nvisibility = 300\n";
    desk.session.take_weather(&mist).unwrap();
    let text = "[camera]\nfov = 40\n[sun]\nelevation = 3 # high\nirradiance = [2, 2, 2]\n\n[fog]\nvisibility = 300\n";
    assert_eq!(desk.session.document.text(), text);
    desk.wait_for(|desk| desk.scene().environment.sun.elevation == 3.0 && desk.scene().environment.moon.is_none());
}

#[test]
fn dropped_files_are_shown_reread_and_still_found_from_another_folder() {
    let mut desk = Desk::new("");
    let flat = |value| Picture::new([4, 4], vec![[value; 4]; 16]).to_png().unwrap();
    for path in [desk.write("hut.gltf", TRIANGLE), desk.write("land.png", flat(1.0))] {
        desk.session.add(&path, FileKind::of(&path).unwrap(), None).unwrap();
    }
    let ground_m = |desk: &Desk| desk.session.simulation.snapshot().to.scenery.terrain()?.height_m(0.0, 0.0);
    desk.wait_for(|desk| ground_m(desk) == Some(255.0));
    assert_eq!(desk.scene().models[0].path, Path::new("hut.gltf"));
    assert_eq!(desk.scene().models[0].model.get().unwrap().triangles(), 1);

    desk.write("land.png", "not a picture");
    desk.wait_for(|desk| desk.session.problem().is_some_and(|problem| problem.contains("land.png")));
    assert_eq!(ground_m(&desk), Some(255.0));
    desk.write("land.png", flat(0.0));
    desk.wait_for(|desk| ground_m(desk) == Some(0.0));

    let elsewhere = tempfile::tempdir().unwrap();
    desk.session.save_as(&elsewhere.path().join("copy.toml")).unwrap();
    desk.session = Session::start(&elsewhere.path().join("copy.toml"), host(), || ()).unwrap();
    desk.wait_for(|desk| ground_m(desk) == Some(0.0) && desk.scene().models.len() == 1);
}

#[test]
fn a_lights_files_are_watched_and_still_found_from_another_folder() {
    let mut desk = Desk::new("");
    let flat = |value| Picture::new([2, 2], vec![[value; 4]; 4]).to_png().unwrap();
    let shader = |result| format!("fn tint(position: vec3f, time: f32) -> vec3f {{\n    return {result};\n}}");
    desk.write("gobo.png", flat(1.0));
    desk.write("tint.wgsl", shader("position"));
    desk.write("scene.toml", "[[light]] # kept\nspot.cookie = 'gobo.png'\nshader = 'tint.wgsl'\n".repeat(20));
    desk.wait_for(|desk| desk.scene().environment.lights.len() == 20);
    let first = desk.scene().environment.lights[0].clone();

    desk.write("tint.wgsl", shader("no_such_name"));
    desk.wait_for(|desk| desk.session.problem().is_some_and(|problem| problem.contains("tint.wgsl: line 2")));
    desk.write("tint.wgsl", shader("position * time"));
    desk.wait_for(|desk| desk.scene().environment.lights[0].shader != first.shader);
    let mended = desk.scene().environment.lights[0].clone();
    desk.write("gobo.png", Picture::new([9, 1], vec![[0.5; 4]; 9]).to_png().unwrap());
    desk.wait_for(|desk| desk.scene().environment.lights[0].spot != mended.spot);

    let elsewhere = tempfile::tempdir().unwrap();
    desk.session.save_as(&elsewhere.path().join("copy.toml")).unwrap();
    let copy = Session::start(&elsewhere.path().join("copy.toml"), host(), || ()).unwrap();
    assert_eq!(copy.document.text().matches("[[light]] # kept").count(), 20);
}

#[test]
fn a_failed_save_or_open_loses_nothing() {
    let mut desk = Desk::new("");
    desk.session.document.set("sun.elevation", &1.0.into());
    assert!(desk.session.save_as(&desk.folder.path().join("no/such.toml")).is_err());
    assert!(desk.session.open(&desk.write("broken.toml", "[")).is_err());
    assert!(desk.session.is_modified() && desk.session.path().ends_with("scene.toml"));
    let pictures = [b"one", b"two"].map(|png| desk.session.save_picture(png).unwrap());
    assert_eq!(pictures.map(|path| fs::read(path).unwrap()), [b"one", b"two"]);
}

#[test]
fn unsaved_changes_are_rescued_into_a_new_file() {
    let mut desk = Desk::new("sun.elevation = 10.0\n");
    assert_eq!(desk.session.rescue().unwrap(), None);
    desk.session.document.set("sun.elevation", &1.5.into());
    let copy = desk.session.rescue().unwrap().unwrap();
    assert_eq!(copy, desk.folder.path().join("scene-001.toml"));
    assert_eq!(fs::read(copy).unwrap(), b"sun.elevation = 1.5\n");
    assert_eq!(fs::read(desk.session.path()).unwrap(), b"sun.elevation = 10.0\n");
}
