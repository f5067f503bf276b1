//! Weather from `assets/dusk.toml`, which changes as you save it, with a lamp and a bank of mist that go round.
//!
//! `cargo run --release --example scene_file`

use bevy::camera::{Exposure, Hdr};
use bevy::prelude::*;
use bevy_airlight::{Airlight, AirlightPlugin, AirlightVolume, FollowsSky, WeatherSource};

#[derive(Component)]
struct Carousel;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, AirlightPlugin::default()))
        .insert_resource(GlobalAmbientLight::NONE)
        .add_systems(Startup, set_up)
        .add_systems(Update, turn)
        .run();
}

fn set_up(
    mut commands: Commands,
    server: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.insert_resource(WeatherSource(server.load("dusk.toml")));
    let pose = Transform::from_xyz(0.0, 2.0, 16.0).looking_at(vec3(0.0, 3.5, 0.0), Vec3::Y);
    commands.spawn((Airlight::default(), Hdr, Exposure { ev100: 2.5 }, pose));
    commands.spawn(FollowsSky);

    let material = MeshMaterial3d(materials.add(Color::srgb(0.35, 0.35, 0.33)));
    commands.spawn((
        Mesh3d(meshes.add(Circle::new(2000.0))),
        material.clone(),
        Transform::default().looking_to(Vec3::NEG_Y, Vec3::Z),
    ));
    let post = meshes.add(Cuboid::new(0.5, 5.0, 0.5));
    for at in 0..9 {
        let place = Rot2::turn_fraction(at as f32 / 9.0) * vec2(0.0, 3.0);
        commands.spawn((Mesh3d(post.clone()), material.clone(), Transform::from_xyz(place.x, 2.5, place.y)));
    }

    let lamp =
        PointLight { intensity: 20_000.0, color: Color::srgb(1.0, 0.75, 0.45), shadow_maps_enabled: true, ..default() };
    let mut mist = AirlightVolume::default();
    (mist.extinction, mist.edge, mist.noise, mist.noise_size, mist.g) = (0.5, 1.5, 0.8, 3.0, 0.5);
    commands.spawn((
        Carousel,
        Transform::default(),
        Visibility::default(),
        children![
            (lamp, Transform::from_xyz(1.0, 3.0, 0.0)),
            (mist, Transform::from_xyz(5.0, 0.0, 0.0).with_scale(vec3(9.0, 4.0, 12.0))),
        ],
    ));
}

fn turn(time: Res<Time>, mut carousel: Single<&mut Transform, With<Carousel>>) {
    carousel.rotate_y(0.2 * time.delta_secs());
}
