//! The sun's and the moon's discs, the stars, and how bright the night is.

use airlight::wgpu30::{Composite, View};
use airlight::{Almanac, Environment, HostBindings, Moon, Stars};
use glam::Vec3;
use wgpu30::TextureFormat;

use crate::harness::{
    GPU, Picture, Shot, assert_close, clear_day, evaluate, misty_day, panorama, perspective, read, tracer,
};

const EYE: [f64; 3] = [0.0, 2.0, 0.0];
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

fn lux(irradiance: impl Into<Vec3>) -> f32 {
    irradiance.into().dot(LUMINANCE) * Environment::default().space.lux_per_unit
}

fn moonlit(phase_angle: Option<f32>) -> Environment {
    let (mut environment, mut moon) = (clear_day(-40.0), Moon::default());
    (moon.elevation, moon.phase_angle) = (60.0, phase_angle);
    environment.moon = Some(moon);
    environment
}

/// A close view of one body's disc, with the sky taken away, and the irradiance that it adds up to.
fn disc(environment: &Environment, azimuth: f32, elevation: f32, fov: f32) -> (Picture, Vec3) {
    let exposure = environment.pre_exposure(EYE);
    let mut shot = Shot::new(
        environment,
        perspective(2.0, azimuth.into(), elevation.into(), fov).with_pre_exposure(exposure),
        [64, 64],
    );
    let whole = shot.render();
    shot.environment.sun.disc = false;
    shot.environment.moon.iter_mut().for_each(|moon| moon.disc = false);
    let disc = whole.minus(&shot.render());
    let irradiance = disc.mean() * fov.to_radians().powi(2) / exposure;
    (disc, irradiance)
}

#[test]
fn the_suns_disc_adds_up_to_its_light_at_any_size() {
    for (mut environment, diameter, fov) in
        [(clear_day(50.0), 0.533, 0.7), (clear_day(50.0), 3.0, 4.0), (misty_day(12.0), 0.533, 8.0)]
    {
        (environment.sun.disc, environment.sun.angular_diameter) = (true, diameter);
        let (_, irradiance) = disc(&environment, 40.0, environment.sun.elevation, fov);
        assert_close(
            irradiance,
            tracer(&environment).sunlight(EYE.into()).as_vec3(),
            0.02,
            &format!("{diameter} degrees in {fov}"),
        );
    }
}

#[test]
fn the_suns_limb_is_darker_and_redder() {
    let mut environment = clear_day(50.0);
    environment.sun.disc = true;
    let (picture, _) = disc(&environment, 40.0, 50.0, 0.64);
    let limb = picture.rgb(57, 32) / picture.rgb(32, 32);
    assert!(limb.x < 0.8 && limb.z < limb.x && limb.z > 0.2, "{limb}");
    assert_eq!(picture.rgb(60, 32), Vec3::ZERO);
}

#[test]
fn surfaces_and_the_planet_hide_the_sun() {
    for (elevation, depth) in [(20.0, 5000.0), (-1.0, 0.0)] {
        let mut shot = Shot::new(&clear_day(elevation), perspective(2.0, 40.0, elevation.into(), 1.0), [8, 8])
            .with_depth(|_, _| depth);
        let without = shot.render();
        shot.environment.sun.disc = true;
        shot.render().assert_matches(&without, 1e-5, "hidden sun");
    }
}

#[test]
fn a_high_full_moon_gives_a_quarter_of_a_lux_and_a_half_moon_a_tenth_of_that() {
    let [full, half, new] = [0.0, 90.0, 180.0].map(|phase| lux(moonlit(Some(phase)).moonlight(EYE)));
    assert!((0.1..0.35).contains(&full), "{full} lux");
    assert!((0.06..0.13).contains(&(half / full)) && new < 0.001 * full, "{half} and {new} lux");
}

#[test]
fn the_moons_disc_adds_up_to_its_light_and_is_lit_from_the_sun() {
    for phase in [0.0, 60.0, 120.0] {
        let environment = moonlit(Some(phase));
        assert_close(
            disc(&environment, 180.0, 60.0, 0.6).1,
            environment.moonlight(EYE).into(),
            0.1,
            &format!("phase {phase}"),
        );
    }
    // Facing south, a sun that has set in the west is to the right.
    let mut evening = moonlit(None);
    (evening.sun.azimuth, evening.sun.elevation) = (270.0, -15.0);
    evening.moon.as_mut().unwrap().elevation = 10.0;
    let (picture, _) = disc(&evening, 180.0, 10.0, 0.6);
    let [left, right] = [0, 32].map(|x| picture.crop([x, 0], [32, 64]).mean().y);
    assert!(right > 10.0 * left, "{left} on the left, {right} on the right");
}

#[test]
fn a_moonlit_sky_is_a_dim_copy_of_a_sunlit_one() {
    let mut night = moonlit(Some(0.0));
    night.moon.as_mut().unwrap().disc = false;
    night.fog = misty_day(0.0).fog;
    let exposure = night.pre_exposure(EYE);
    let mut day = misty_day(60.0);
    day.sun.azimuth = 180.0;
    day.sun.irradiance = (Vec3::from(night.moonlight(EYE)) / Vec3::from(day.sunlight(EYE)) * exposure).into();
    let by_moon = Shot::new(&night, panorama(2.0).with_pre_exposure(exposure), [16, 8]).render();
    by_moon.assert_matches(&Shot::new(&day, panorama(2.0), [16, 8]).render(), 0.02, "moonlit");
}

#[test]
fn a_moonless_night_has_stars_and_about_a_millilux() {
    let mut environment = clear_day(-40.0);
    environment.stars = Some(Stars::default());
    let exposure = environment.pre_exposure(EYE);
    let shot = Shot::new(&environment, perspective(2.0, 0.0, 60.0, 30.0).with_pre_exposure(exposure), [192, 192]);
    let picture = shot.render();
    let stars = picture.colors().filter(|(.., color)| color.y > 3.0 * picture.mean().y).count();
    assert!((10..2000).contains(&stars), "{stars} bright pixels");
    let bindings = HostBindings::new(0, 2).with_reflection(false).with_transport(false);
    let light =
        lux(evaluate(&shot, &bindings, "airlight_sky_irradiance(a, b)", &[[Vec3::ZERO, Vec3::Y]])[0] / exposure);
    assert!((3e-4..3e-3).contains(&light), "{light} lux");
}

#[test]
fn noon_to_starlight_fits_half_floats() {
    for (elevation, moon) in
        [(80.0, true), (0.0, true), (-6.0, false), (-12.0, false), (-18.0, false), (-40.0, true), (-40.0, false)]
    {
        let mut environment = clear_day(elevation);
        (environment.sun.irradiance, environment.space.lux_per_unit, environment.sun.disc) = ([128e3; 3], 1.0, true);
        (environment.moon, environment.stars) = (moon.then(Moon::default), Some(Stars::default()));
        let exposure = environment.pre_exposure(EYE);
        // The second view looks straight at the sun.
        for camera in [panorama(2.0), perspective(2.0, 40.0, elevation.into(), 2.0)] {
            let shot = Shot::new(&environment, camera.with_pre_exposure(exposure), [16, 8]);
            let [color, depth] = shot.textures(TextureFormat::Rgba16Float, TextureFormat::R32Float);
            shot.draw(&mut View::new(&GPU.renderer), Composite::new(&color, &depth, shot.depth_kind)).unwrap();
            for (x, y, color) in read(&color, 0).colors() {
                let normal = half::f16::MIN_POSITIVE.to_f32()..=half::f16::MAX.to_f32();
                assert!(
                    color.is_finite() && normal.contains(&color.max_element()),
                    "sun at {elevation}: pixel {x}, {y} is {color}"
                );
            }
        }
    }
}

#[test]
fn an_almanac_places_the_lights() {
    // A first-quarter moon over Santiago, on the evening of 21 June 2026.
    let mut environment = moonlit(None);
    environment.set_almanac(&Almanac::new(1_782_082_800.0, -33.9, -70.7).unwrap());
    assert_eq!(environment.sunlight(EYE), [0.0; 3]);
    let (_, irradiance) = disc(&environment, 351.51, 58.06, 0.6);
    assert!((0.01..0.04).contains(&lux(irradiance)), "{} lux", lux(irradiance));
}
