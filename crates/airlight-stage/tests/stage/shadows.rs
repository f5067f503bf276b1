//! Where the light falls.

use std::cell::RefCell;

use airlight::Moon;
use airlight_stage::{Frame, HdrFormat};
use glam::{Vec2, Vec3};
use proptest::proptest;

use crate::rig::*;

const TOWER_M: f32 = 300.0;
const TOWER_RADIUS_M: f32 = 150.0;

#[test]
fn a_tower_casts_its_shadow_away_from_the_light_and_to_the_right_length() {
    let spacing_m = Vec2::new(20.0, 25.0);
    let terrain = bare_land([201, 161], spacing_m.as_dvec2().into(), |x, z| {
        let place_m = Vec2::new(x as f32 - 100.0, z as f32 - 80.0) * spacing_m;
        if place_m.length() < TOWER_RADIUS_M { TOWER_M } else { 0.0 }
    });
    let stage = RefCell::new(stage_with(Some(&terrain)));
    let camera = camera(1000.0 * Vec3::Y, 0.0, -90.0, orthographic([3200.0; 2]));
    proptest!(seeded(16), |(azimuth in 0f32..360.0, elevation in 16f32..35.0, by_moon: bool)| {
        let mut environment = vacuum();
        if by_moon {
            let mut moon = Moon::default();
            (moon.azimuth, moon.elevation, moon.phase_angle) = (azimuth, elevation, Some(0.0));
            (environment.moon, environment.sun.irradiance) = (Some(moon), [0.0; 3]);
        } else {
            (environment.sun.azimuth, environment.sun.elevation) = (azimuth, elevation);
        }
        let frame = Frame::new(&environment, &camera, [160, 160]).with_format(HdrFormat::Full);
        let pixels = pixels(&mut stage.borrow_mut(), &frame);
        let toward_light = Vec2::new(azimuth.to_radians().sin(), -azimuth.to_radians().cos());
        let brightness = |place_m: Vec2| {
            let pixel = (place_m / 20.0 + 80.0).as_uvec2();
            pixels[(pixel.y * 160 + pixel.x) as usize].y
        };

        let tip_m = TOWER_RADIUS_M + TOWER_M / elevation.to_radians().tan();
        let lit = brightness(0.8 * tip_m * toward_light);
        assert!(brightness(-0.8 * tip_m * toward_light) < 0.2 * lit, "in the shadow");
        assert!(brightness(-1.1 * tip_m * toward_light) > 0.6 * lit, "past its tip");
        assert!(brightness(-0.6 * tip_m * toward_light + 250.0 * toward_light.perp()) > 0.6 * lit, "beside it");
    });
}
