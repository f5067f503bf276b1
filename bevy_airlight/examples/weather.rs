//! A colonnade by a lake. The keys 1 to 5 change the weather, and the arrows move the sun.
//!
//! `cargo run --release --example weather`

use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::{Exposure, Hdr};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_airlight::airlight::{CloudKind, CloudLayer, Environment, Fog, Frost, Precipitation, Water, WaterKind};
use bevy_airlight::{Airlight, AirlightPlugin, AirlightWater, FollowsSky, Shelter, Weather};

#[derive(Resource)]
struct Change {
    from: Environment,
    to: Environment,
    share: f32,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, AirlightPlugin::default()))
        .insert_resource(GlobalAmbientLight::NONE)
        .insert_resource(Weather(forecast(0)))
        .insert_resource(Change { from: forecast(0), to: forecast(0), share: 1.0 })
        .add_systems(Startup, set_up)
        .add_systems(Update, steer)
        .run();
}

fn forecast(number: usize) -> Environment {
    let mut weather = Environment::default();
    (weather.sun.azimuth, weather.sun.elevation) = (48.0, 17.0);
    let mut frost = Frost::default();
    match number {
        0 => weather.cloud_layers.push(CloudLayer::new(CloudKind::Cumulus, 0.3)),
        1 => weather.fog = Some(Fog::from_visibility(250.0, 0.08)),
        2 => {
            weather.cloud_layers.push(CloudLayer::new(CloudKind::Stratocumulus, 0.7));
            (weather.precipitation, frost.wet) = (Some(Precipitation::rain(10.0)), 1.0);
        }
        3 => (frost.snow, frost.hoarfrost) = (0.7, 0.4),
        _ => {}
    }
    weather.frost = Some(frost);
    weather
}

fn set_up(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    commands.spawn((
        Airlight::default(),
        (Hdr, Msaa::Off, TemporalAntiAliasing::default(), Exposure { ev100: 13.0 }, Tonemapping::AcesFitted),
        Transform::from_xyz(7.0, 2.6, 14.0).looking_at(vec3(0.0, 3.4, -10.0), Vec3::Y),
    ));
    commands.spawn((FollowsSky, DirectionalLight { shadow_maps_enabled: true, ..default() }));
    commands.spawn(AirlightWater(Water::new(WaterKind::Lake, 0.0)));

    let stone = materials.add(StandardMaterial {
        base_color: Color::srgb(0.66, 0.58, 0.48),
        perceptual_roughness: 0.85,
        ..default()
    });
    let (block, column) = (meshes.add(Cuboid::from_length(1.0)), meshes.add(Cylinder::new(0.4, 5.0)));
    commands.spawn((Shelter, Transform::default(), Visibility::default())).with_children(|temple| {
        let mut add = |mesh: &Handle<Mesh>, place: Vec3, size: Vec3| {
            let pose = Transform::from_translation(place).with_scale(size);
            temple.spawn((Mesh3d(mesh.clone()), MeshMaterial3d(stone.clone()), pose));
        };
        for step in [0.0, 1.0, 2.0, 3.0, 4.0] {
            add(&block, vec3(-4.0, -0.25 * step - 1.25, -8.0), vec3(9.0 + 1.6 * step, 4.0, 26.0 + 1.6 * step));
        }
        add(&block, vec3(-4.0, 6.05, -10.0), vec3(7.0, 0.6, 20.0));
        for at in 0..14 {
            add(&column, vec3(-6.7 + 5.4 * (at % 2) as f32, 3.25, -1.0 - 3.0 * (at / 2) as f32), Vec3::ONE);
        }
    });
    let glass = StandardMaterial {
        base_color: Color::srgba(0.2, 0.5, 0.9, 0.4),
        alpha_mode: AlphaMode::Blend,
        perceptual_roughness: 0.1,
        ..default()
    };
    let steel = StandardMaterial { metallic: 1.0, perceptual_roughness: 0.15, ..default() };
    for (material, x) in [(glass, -2.4), (steel, -0.4)] {
        commands.spawn((
            Mesh3d(meshes.add(Sphere::new(0.7))),
            MeshMaterial3d(materials.add(material)),
            Transform::from_xyz(x, 1.45, 3.2),
        ));
    }
}

fn steer(keys: Res<ButtonInput<KeyCode>>, time: Res<Time>, mut change: ResMut<Change>, mut weather: ResMut<Weather>) {
    let digits = [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4, KeyCode::Digit5];
    if let Some(number) = digits.iter().position(|digit| keys.just_pressed(*digit)) {
        *change = Change { from: weather.0.clone(), to: forecast(number), share: 0.0 };
    }
    let turn = |more, less| 20.0 * time.delta_secs() * (f32::from(keys.pressed(more)) - f32::from(keys.pressed(less)));
    let mut sun = weather.sun.clone();
    sun.azimuth += turn(KeyCode::ArrowRight, KeyCode::ArrowLeft);
    sun.elevation = (sun.elevation + turn(KeyCode::ArrowUp, KeyCode::ArrowDown)).clamp(-5.0, 90.0);
    change.share = (change.share + time.delta_secs() / 2.0).min(1.0);
    weather.0 = change.from.blend(&change.to, change.share);
    weather.sun = sun;
}
