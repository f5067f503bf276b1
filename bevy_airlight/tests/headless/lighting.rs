//! Bevy's lights in the library's media, and the library's light on Bevy's materials.

use crate::rig::{LUX, Rig, assert_close, exposure, matte, on_webgpu};
use bevy::camera::Exposure;
use bevy::prelude::*;
use bevy_airlight::airlight::{CloudKind, CloudLayer, Fog, Frost};
use bevy_airlight::{CurrentWeather, FollowsSky, NotInFog, Shelter};
use std::f32::consts::PI;

const DOWN: Vec3 = Vec3::new(0.0, -1.0, -0.2);

fn floor(rig: &mut Rig, color: LinearRgba) -> Entity {
    rig.block(vec3(0.0, -0.5, 0.0), vec3(40.0, 1.0, 40.0), matte(color))
}

#[test]
fn the_sky_follows_bevys_sun_and_exposure() {
    on_webgpu(|rig| {
        let (camera, sun) = (rig.camera(vec3(0.0, 0.5, -1.0)), rig.sun(vec3(1.0, 1.0, 0.0)));
        let day = rig.picture().middle();
        let nits = day / exposure();
        assert!(day.z > 2.0 * day.x && (500.0..8000.0).contains(&nits.y), "{nits}");
        rig.entity(camera).insert(Exposure { ev100: 14.0 });
        assert_close(rig.picture().middle(), 2.0 * day, 0.01);
        rig.entity(sun).insert(Transform::default().looking_to(vec3(1.0, 0.2, 0.0), Vec3::Y));
        assert!(rig.picture().middle().z < 0.01 * day.z);
    });
}

fn check_sun_sky_and_snow(rig: &mut Rig) {
    let toward = vec3(1.0, 1.0, 0.0).normalize();
    let (_, sun, _) = (rig.camera(DOWN), rig.sun(toward), floor(rig, LinearRgba::gray(0.5)));
    let sunlit = rig.picture().middle();
    rig.entity(sun).get_mut::<DirectionalLight>().unwrap().shadow_maps_enabled = true;
    let screen = rig.block(10.0 * toward, vec3(0.2, 6.0, 6.0), matte(Color::BLACK));
    let shaded = rig.picture().middle();
    assert!(shaded.z > 1.5 * shaded.x && shaded.z > 0.05 * sunlit.z, "the sky lights a shadow {shaded}");
    let weather = rig.app.world().resource::<CurrentWeather>();
    let lux = Vec3::from(weather.sunlight([0.0; 3])) * weather.space.lux_per_unit;
    assert!(lux.z < 0.8 * LUX);
    // Bevy's diffuse lobe is Burley's, which is a little brighter than Lambert's here.
    assert_close(sunlit - shaded, lux * toward.y * 0.5 / PI * exposure(), 0.06);

    rig.entity(screen).despawn();
    rig.block(vec3(0.0, 0.1, 0.0), vec3(3.0, 0.2, 3.0), matte(LinearRgba::RED));
    assert!(rig.picture().middle().y < 0.01);
    let mut frost = Frost::default();
    (frost.snow, frost.glitter) = (1.0, 0.0);
    rig.weather().frost = Some(frost);
    let snowy = rig.picture().middle();
    assert!(snowy.y > 1.3 * sunlit.y && snowy.y > 0.85 * snowy.x, "{snowy}");
}

#[test]
fn standard_materials_get_sun_sky_and_snow() {
    on_webgpu(check_sun_sky_and_snow);
}

#[test]
fn they_do_so_with_bindless_materials_and_a_fifth_bind_group() {
    check_sun_sky_and_snow(&mut Rig::new(None));
}

#[test]
fn clouds_shade_them() {
    on_webgpu(|rig| {
        let _ = (rig.camera(DOWN), rig.sun(vec3(1.0, 1.0, 0.0)), floor(rig, LinearRgba::WHITE));
        let clear = rig.picture().middle();
        rig.weather().cloud_layers.push(CloudLayer::new(CloudKind::Stratus, 1.0));
        let overcast = rig.picture().middle();
        assert!((0.03..0.7).contains(&(overcast.y / clear.y)), "{overcast} {clear}");
    });
}

#[test]
fn a_room_keeps_out_sky_light_and_snow() {
    on_webgpu(|rig| {
        let _ = (rig.camera(DOWN), floor(rig, LinearRgba::RED));
        let mut frost = Frost::default();
        frost.snow = 1.0;
        rig.weather().frost = Some(frost);
        let house = rig.spawn((Transform::default(), Visibility::default()));
        let walls = [
            (Vec3::X, 6.0),
            (Vec3::NEG_X, 6.0),
            (Vec3::NEG_Z, 6.0),
            (Vec3::Z, 1.5),
            (Vec3::Y, 6.0),
            (Vec3::NEG_Y, 6.0),
        ];
        for (side, width) in walls {
            let size = (6.0 - 5.8 * side.abs()).min(vec3(width, 6.0, 6.0));
            let wall = rig.block(vec3(0.0, 2.8, 0.0) + 3.0 * side, size, matte(Color::WHITE));
            rig.entity(wall).insert(ChildOf(house));
        }
        let open = rig.picture().middle();
        rig.entity(house).insert(Shelter);
        let inside = rig.picture().middle();
        assert!(open.y > 0.5 * open.x && inside.y < 0.05 * inside.x, "{open} {inside}");
        assert!((0.01..0.3).contains(&(inside.x / open.x)), "{open} {inside}");
    });
}

#[test]
fn bevys_cascades_cast_shafts() {
    on_webgpu(|rig| {
        let (_, sun) = (rig.camera(Vec3::NEG_Z), rig.sun(vec3(0.0, 1.0, -0.5)));
        rig.weather().fog = Some(Fog::from_visibility(600.0, 0.1));
        rig.block(vec3(0.0, 2.0, -20.0), vec3(60.0, 8.0, 1.0), matte(Color::BLACK));
        rig.block(vec3(-15.0, 12.0, -15.0), vec3(30.0, 1.0, 60.0), matte(Color::BLACK));
        let plain = rig.picture();
        rig.entity(sun).get_mut::<DirectionalLight>().unwrap().shadow_maps_enabled = true;
        let shafts = rig.picture();
        let [left, right] = [4, 27].map(|x| shafts.at(x, 12).y / plain.at(x, 12).y);
        assert!(left < 0.75 && right > left + 0.15, "{left} {right}");
    });
}

#[test]
fn lamps_glow_in_fog_and_their_shadows_cut_the_glow() {
    on_webgpu(|rig| {
        rig.camera(Vec3::NEG_Z);
        rig.add_fog();
        rig.weather().sun.elevation = -60.0;
        rig.block(vec3(-2.0, 5.0, -8.0), vec3(4.0, 0.1, 8.0), matte(Color::BLACK));
        let pose = Transform::from_xyz(0.0, 6.0, -8.0).looking_to(Vec3::NEG_Y, Vec3::X);
        let (intensity, shadow_maps_enabled) = (1e9, true);
        let point = rig.spawn((PointLight { intensity, shadow_maps_enabled, ..default() }, pose));
        let check = |rig: &mut Rig| {
            let picture = rig.picture();
            let [left, right] = [9, 22].map(|x| picture.at(x, 12).y);
            assert!(right > 0.01 && left < 0.3 * right, "{left} {right}");
        };
        check(rig);
        rig.entity(point).despawn();
        let spot = rig.spawn((SpotLight { intensity, shadow_maps_enabled, outer_angle: 1.0, ..default() }, pose));
        check(rig);
        rig.entity(spot).insert(NotInFog);
        assert!(rig.picture().at(22, 12).y < 1e-4);
    });
}

#[test]
fn a_light_can_follow_the_sun_and_then_the_moon() {
    on_webgpu(|rig| {
        let (camera, light, _) = (rig.camera(DOWN), rig.spawn(FollowsSky), floor(rig, LinearRgba::WHITE));
        let toward = |rig: &mut Rig| *rig.entity(light).get::<Transform>().unwrap().back();
        let day = rig.picture().middle() / exposure() * PI;
        assert!(toward(rig).abs_diff_eq(vec3(0.866, 0.5, 0.0), 1e-3) && (4e4..8e4).contains(&day.y), "{day}");
        let mut weather = rig.weather();
        (weather.sun.azimuth, weather.sun.elevation, weather.moon) = (0.0, -30.0, Some(default()));
        rig.entity(camera).insert(Exposure { ev100: -3.0 });
        let night = rig.picture().middle() / Exposure { ev100: -3.0 }.exposure() * PI;
        assert!(toward(rig).abs_diff_eq(vec3(0.0, 0.5, 0.866), 1e-3) && (0.05..0.35).contains(&night.y), "{night}");
    });
}
