//! Anti-aliasing, targets, and several cameras.

use crate::rig::{Rig, SIZE, assert_close, matte, on_webgpu};
use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Hdr, Viewport};
use bevy::prelude::*;
use bevy::render::settings::WgpuLimits;
use bevy_airlight::Airlight;

/// An opaque wall on the left, and one that is blended with an alpha of 1 on the right.
fn walls_in_fog(rig: &mut Rig) -> Entity {
    rig.sun(vec3(0.0, 1.0, 1.0));
    rig.add_fog();
    for (x, alpha_mode) in [(-6.0, AlphaMode::Opaque), (6.0, AlphaMode::Blend)] {
        rig.block(
            vec3(x, 2.0, -20.0),
            vec3(10.0, 4.0, 0.1),
            StandardMaterial { alpha_mode, ..matte(LinearRgba::rgb(0.5, 0.0, 0.0)) },
        );
    }
    rig.camera(Vec3::NEG_Z)
}

#[test]
fn opaque_and_blended_walls_get_the_same_fog_from_every_kind_of_camera() {
    on_webgpu(|rig| {
        let camera = walls_in_fog(rig);
        let plain = rig.picture();
        let (wall, sky) = (plain.at(8, 12), plain.at(16, 2));
        assert!(wall.y > 0.2 * wall.x && wall.y < 0.8 * wall.x, "{wall}");
        let check = |rig: &mut Rig, share| {
            let picture = rig.picture();
            [8, 23].into_iter().for_each(|x| assert_close(picture.at(x, 12), wall, share));
            assert_close(picture.at(16, 2), sky, share);
        };
        check(rig, 0.02);
        rig.entity(camera).insert(Msaa::Sample4);
        check(rig, 0.02);
        rig.entity(camera).insert(Msaa::Off).remove::<Hdr>();
        check(rig, 0.04);
        rig.entity(camera).insert((Hdr, TemporalAntiAliasing::default()));
        check(rig, 0.04);
    });
}

#[test]
fn an_overlay_camera_fogs_only_its_own_pixels() {
    on_webgpu(|rig| {
        walls_in_fog(rig);
        let alone = rig.picture();
        let overlay = rig.camera(Vec3::NEG_Z);
        rig.entity(overlay)
            .insert((Camera { order: 1, clear_color: ClearColorConfig::None, ..default() }, RenderLayers::layer(1)));
        let weapon = rig.block(vec3(0.0, 0.0, -8.0), vec3(2.0, 2.0, 0.1), matte(Color::BLACK));
        rig.entity(weapon).insert(RenderLayers::layer(1));
        let both = rig.picture();
        for (x, y) in [(8, 12), (23, 12), (16, 2), (2, 21)] {
            assert_close(both.at(x, y), alone.at(x, y), 0.002);
        }
        let share = both.at(16, 19).y / alone.at(16, 19).y;
        assert!((0.1..0.7).contains(&share), "{share}");
    });
}

#[test]
fn split_screens_each_get_their_own_view_or_none() {
    on_webgpu(|rig| {
        rig.sun(vec3(1.0, 0.3, 0.0));
        let halves = [(0, vec3(1.0, 0.8, 0.0)), (1, vec3(0.0, 0.8, 1.0))].map(|(order, gaze)| {
            let camera = rig.camera(gaze);
            let whole = rig.picture();
            let viewport =
                Viewport { physical_position: uvec2(16 * order, 0), physical_size: uvec2(16, SIZE.y), ..default() };
            let clear_color = if order == 0 { ClearColorConfig::Default } else { ClearColorConfig::None };
            rig.entity(camera).insert(Camera {
                order: order as isize,
                viewport: Some(viewport),
                clear_color,
                is_active: false,
                ..default()
            });
            (camera, whole.middle())
        });
        halves.iter().for_each(|(camera, _)| rig.entity(*camera).get_mut::<Camera>().unwrap().is_active = true);
        let both = rig.picture();
        assert_close(both.at(8, 12), halves[0].1, 0.01);
        assert_close(both.at(24, 12), halves[1].1, 0.01);
        rig.entity(halves[1].0).remove::<Airlight>();
        let one = rig.picture();
        assert!(one.at(8, 12) == both.at(8, 12) && one.at(24, 12) == Vec3::ZERO);
    });
}

#[test]
fn on_a_lesser_device_bevy_draws_as_if_there_were_no_plugin() {
    // Only one of WebGL2's limits, since Bevy itself uses compute wherever the adapter has it.
    let max_texture_dimension_3d = WgpuLimits::downlevel_webgl2_defaults().max_texture_dimension_3d;
    let mut rig = Rig::new(Some(WgpuLimits { max_texture_dimension_3d, ..WgpuLimits::defaults() }));
    rig.camera(Vec3::NEG_Z);
    rig.add_fog();
    rig.block(vec3(0.0, 2.0, -20.0), Vec3::splat(4.0), StandardMaterial { unlit: true, ..matte(LinearRgba::RED) });
    let picture = rig.picture();
    assert_eq!([picture.middle(), picture.at(0, 0)], [Vec3::X, Vec3::ZERO]);
}
