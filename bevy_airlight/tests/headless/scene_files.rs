//! Scene files as assets, in an app with no renderer.

use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy_airlight::{AirlightPlugin, CurrentWeather, WeatherFile, WeatherSource};
use std::fs;
use std::time::{Duration, Instant};

fn app_in(folder: &tempfile::TempDir) -> App {
    let mut app = App::new();
    let assets = AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..default() };
    app.add_plugins((MinimalPlugins, assets, AirlightPlugin::default()));
    app
}

#[track_caller]
fn run_until(app: &mut App, is_done: impl Fn(&World) -> bool) {
    let start = Instant::now();
    while !is_done(app.world()) {
        assert!(start.elapsed() < Duration::from_secs(60), "it never came");
        app.update();
    }
}

fn sun_is_at(elevation: f32) -> impl Fn(&World) -> bool {
    move |world| (world.resource::<CurrentWeather>().sun.elevation - elevation).abs() < 1e-3
}

#[test]
fn a_file_loads_with_those_that_it_names_and_again_when_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("météo 1")).unwrap();
    let scene = "\u{feff}sun.elevation = 10\r\nblend = { scene = '../late.toml', share = 1 }\r\nmodel = [{ path = 'none.glb' }]";
    write("météo 1/day.toml", scene);
    write("late.toml", "sun.elevation = 4\nblend = { scene = 'storm', share = 0 }");
    let mut app = app_in(&folder);
    let server = app.world().resource::<AssetServer>().clone();
    app.insert_resource(WeatherSource(server.load("météo 1/day.toml")));
    run_until(&mut app, sun_is_at(4.0));

    // This is what Bevy's file watcher does.
    write("météo 1/day.toml", "sun.elevation = 20");
    server.reload("météo 1/day.toml");
    run_until(&mut app, sun_is_at(20.0));

    let storm = app.world_mut().resource_mut::<Assets<WeatherFile>>().add(WeatherFile::preset("storm").unwrap());
    app.insert_resource(WeatherSource(storm));
    run_until(&mut app, |world| world.resource::<CurrentWeather>().precipitation.is_some());
}

#[test]
fn a_mistake_fails_the_load_and_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = app_in(&folder);
    for (name, text, cause) in
        [("a.toml", "\nsun.elevation = 100", "line 2"), ("b.toml", "volume = [{ grid = 'gone.npy' }]", "gone.npy")]
    {
        fs::write(folder.path().join(name), text).unwrap();
        let handle: Handle<WeatherFile> = app.world().resource::<AssetServer>().load(name);
        run_until(&mut app, |world| match world.resource::<AssetServer>().load_state(&handle) {
            LoadState::Failed(error) => error.to_string().contains(cause) || panic!("{error}"),
            _ => false,
        });
    }
}
