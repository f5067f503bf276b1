//! Volumes, exclusions, waters and emitters.

use crate::rig::{assert_close, matte, on_webgpu};
use bevy::prelude::*;
use bevy::reflect::GetPath;
use bevy_airlight::airlight::{Water, WaterKind, WaterSurface};
use bevy_airlight::{
    AirlightEmitter, AirlightExclusion, AirlightPlugin, AirlightVolume, AirlightWater, CurrentWeather,
};

#[test]
fn volumes_and_exclusions_follow_their_transforms_and_reflect() {
    on_webgpu(|rig| {
        rig.camera(Vec3::NEG_Z);
        rig.block(
            vec3(0.0, 2.0, -30.0),
            vec3(60.0, 60.0, 1.0),
            StandardMaterial { unlit: true, ..matte(Color::WHITE) },
        );
        let clear = rig.picture().middle();
        let mut volume = AirlightVolume::default();
        *volume.path_mut::<f32>(".0.extinction").unwrap() = 0.1;
        volume.albedo = [0.0; 3];
        let parent = rig.spawn((Transform::from_xyz(0.0, 2.0, -15.0), Visibility::default()));
        rig.spawn((volume, Transform::from_scale(vec3(10.0, 4.0, 2.0)), ChildOf(parent)));
        let expect_metres = |rig: &mut crate::rig::Rig, metres: f32| {
            assert_close(rig.picture().middle(), clear * (-0.1 * metres).exp(), 0.01);
        };
        expect_metres(rig, 2.0);
        let quarter_turn = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
        rig.entity(parent).get_mut::<Transform>().unwrap().rotation = quarter_turn;
        expect_metres(rig, 10.0);
        let tilted = Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2))
            .with_scale(vec3(9.0, 4.0, 7.0));
        rig.spawn((AirlightExclusion::default(), tilted, ChildOf(parent)));
        expect_metres(rig, 6.0);
        rig.entity(parent).insert(Visibility::Hidden);
        expect_metres(rig, 0.0);
    });
}

#[test]
fn water_rises_with_its_entity_and_shows_its_bed_with_and_without_msaa() {
    on_webgpu(|rig| {
        let (camera, _) = (rig.camera(vec3(0.0, -1.0, -0.5)), rig.sun(vec3(1.0, 1.0, 0.0)));
        rig.block(vec3(0.0, -2.0, 0.0), vec3(40.0, 1.0, 40.0), matte(Color::WHITE));
        let dry = rig.picture().middle();
        let mut water = Water::new(WaterKind::ClearOcean, 0.0);
        water.wind_speed = 0.0;
        rig.spawn((AirlightWater(water), Transform::from_xyz(0.0, 0.5, 0.0)));
        let wet = rig.picture().middle();
        assert!(wet.x < 0.3 * dry.x && wet.z > 0.3 * dry.z, "{wet} {dry}");
        let mut surface = WaterSurface::default();
        surface.update(rig.app.world().resource::<CurrentWeather>(), 0.0).unwrap();
        assert!((surface.at([0.0; 3]).unwrap().depth - 0.5).abs() < 1e-3);
        rig.entity(camera).insert(Msaa::Sample4);
        assert_close(rig.picture().middle(), wet, 0.02);
    });
}

#[test]
fn smoke_rises_from_its_entity_and_a_bad_setting_changes_nothing() {
    on_webgpu(|rig| {
        let _ = (rig.camera(vec3(0.0, 0.3, -1.0)), rig.sun(vec3(1.0, 1.0, 0.0)));
        let clear = rig.picture();
        let emitter = rig.spawn((AirlightEmitter::default(), Transform::from_xyz(-8.0, 2.0, -25.0)));
        let smoky = rig.picture();
        let change = |columns: std::ops::Range<u32>| -> f32 {
            columns
                .flat_map(|x| (0..24).map(move |y| (x, y)))
                .map(|(x, y)| smoky.at(x, y).distance(clear.at(x, y)))
                .sum()
        };
        assert!(change(0..16) > 0.1 && change(20..32) < 0.1 * change(0..16), "{} {}", change(0..16), change(20..32));
        rig.entity(emitter).get_mut::<AirlightEmitter>().unwrap().g = 7.0;
        assert_eq!(rig.picture().0, smoky.0);
    });
}

#[test]
fn an_inspector_can_make_what_the_weather_lacks() {
    let mut app = App::new();
    app.add_plugins(AirlightPlugin::default());
    let registry = app.world().resource::<AppTypeRegistry>().read();
    for name in ["Fog", "CloudLayer", "CloudKind", "Swell", "AirlightVolume", "Airlight"] {
        assert!(registry.get_with_short_type_path(name).expect(name).data::<ReflectDefault>().is_some(), "{name}");
    }
}
