//! What clouds do to the light on the ground, in the air and in the sky probe.

use airlight::{CloudKind, Environment, HostBindings, Moon, Query, VolumeShape};
use airlight_reference::{Sampling, Scene, Tracer};
use glam::{DVec3, Vec3};

use crate::harness::{
    Shot, ask, assert_at_most, baked_deck, clear_day, ellipsoid, evaluate, fog, perspective, puff, scene, vacuum,
    with_layer,
};

const LIMIT: f32 = 0.05;
const SUN_ELEVATIONS: [f32; 4] = [5.0, 20.0, 50.0, 90.0];

fn lighting() -> HostBindings {
    HostBindings::new(0, 2).with_reflection(false).with_transport(false)
}

/// A level fan of rays to the north, just above the ground.
fn fan(environment: &Environment) -> Shot {
    let level = glam::camera::rh::proj::directx::perspective(0.01, 120.0, 0.1, 1e4);
    Shot::new(environment, crate::harness::camera(2.0, glam::Mat3::IDENTITY, level), [24, 1])
}

/// Transmittance toward the sun, marched on the CPU through the density between two heights.
fn marched(shot: &Shot, points: &[DVec3], [bottom, top]: [f64; 2], steps: u32) -> Vec<f32> {
    let sun = Vec3::from(shot.environment.sun_direction()).as_dvec3();
    let step_m = (top - bottom) / f64::from(steps);
    let samples = points.iter().flat_map(|point| {
        let height = move |step| bottom + (f64::from(step) + 0.5) * step_m;
        (0..steps).map(move |step| Query::Density((point + sun * (height(step) - point.y) / sun.y).into()))
    });
    let through = |ray: &[f32]| (-ray.iter().sum::<f32>() * (step_m / sun.y) as f32).exp();
    ask(shot, samples).chunks(steps as usize).map(through).collect()
}

/// Errors of the exported shadow and of the query, at points on the ground within `reach_m` of the camera.
fn ground_errors(environment: &Environment, heights: [f64; 2], reach_m: f64) -> [Vec<f32>; 2] {
    let shot = fan(environment);
    let across = |index: u32| (f64::from(index) / 5.5 - 1.0) * reach_m;
    let points: Vec<_> = (0..144).map(|index| DVec3::new(across(index % 12), 2.0, across(index / 12))).collect();
    let expected = marched(&shot, &points, heights, 400);
    assert!(expected.iter().any(|&share| share < 0.5) && expected.iter().any(|&share| share > 0.9), "{expected:?}");
    let offsets: Vec<_> = points.iter().map(|point| [point.with_y(0.0).as_vec3(); 2]).collect();
    let shadows = evaluate(&shot, &lighting(), "airlight_sun_transmittance(a)", &offsets);
    let answers = ask(&shot, points.iter().map(|point| Query::SunVisibility((*point).into())));
    [shadows.iter().map(|color| color.y).collect(), answers].map(|found: Vec<f32>| differences(&found, &expected))
}

fn differences(found: &[f32], expected: &[f32]) -> Vec<f32> {
    found.iter().zip(expected).map(|(found, expected)| (found - expected).abs()).collect()
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

fn worst(values: &[f32]) -> f32 {
    values.iter().copied().max_by(f32::total_cmp).unwrap()
}

/// A soft, dark puff that shadows `ground`, and the heights that it lies between.
fn puff_over(ground: DVec3, sun_elevation: f32) -> (Environment, [f64; 2]) {
    let mut environment = vacuum(sun_elevation);
    let sun = Vec3::from(environment.sun_direction()).as_dvec3();
    let mut volume = ellipsoid((ground + sun * 500.0 / sun.y).into(), [900.0, 500.0, 900.0], 0.008);
    (volume.shape, volume.grid, volume.albedo) = (VolumeShape::Box, Some(puff().0), [0.0; 3]);
    environment.volumes.push(volume);
    (environment, [250.0, 750.0])
}

/// Low, small heaps, so that even a grazing sun finds gaps.
fn heaps(sun_elevation: f32) -> (Environment, [f64; 2]) {
    let mut environment = with_layer(vacuum(sun_elevation), CloudKind::Cumulus, 0.3);
    (environment.cloud_layers[0].top, environment.cloud_layers[0].variation) = (Some(2000.0), 0.0);
    (environment, [1200.0, 2000.0])
}

#[test]
fn a_volumes_ground_shadow_and_query_agree_with_a_march() {
    let errors = SUN_ELEVATIONS.map(|elevation| {
        let (environment, heights) = puff_over(DVec3::ZERO, elevation);
        ground_errors(&environment, heights, 600.0).map(|errors| worst(&errors))
    });
    assert_at_most(worst(errors.as_flattened()), LIMIT, &format!("a volume's shadow and query {errors:.3?}"));
}

/// A heap's shadow has an edge sharper than any texel, so the error is the mean over the ground.
#[test]
fn a_layers_ground_shadow_and_query_agree_with_a_march() {
    let errors = SUN_ELEVATIONS.map(|elevation| {
        let (environment, heights) = heaps(elevation);
        ground_errors(&environment, heights, 3000.0).map(|errors| mean(&errors))
    });
    assert_at_most(worst(errors.as_flattened()), LIMIT, &format!("a layer's shadow and query {errors:.3?}"));
}

/// For each ray of the fan, the share of its singly scattered light that clouds leave, less the share of it that
/// is in sunlight.
fn shaft_errors(cloudy: &Environment, length_m: f32) -> Vec<f32> {
    const STEPS: u32 = 40;
    let mut shot = fan(cloudy).with_depth(|_, _| length_m);
    let rays: Vec<_> = (0..shot.size[0]).map(|x| shot.ray(x, 0)).collect();
    let points = rays.iter().flat_map(|ray| {
        (0..STEPS).map(|step| ray.at((f64::from(step) + 0.5) / f64::from(STEPS) * f64::from(length_m)))
    });
    let sunlit = ask(&shot, points.map(|point| Query::SunVisibility(point.into())));

    (shot.environment.fog, shot.environment.sky.multiple_scattering) = (Some(fog(1e-5, 0.02)), false);
    let shaded = shot.settled();
    (shot.environment.cloud_layers, shot.environment.volumes) = (Vec::new(), Vec::new());
    let clear = shot.settled();
    (0..)
        .zip(sunlit.chunks(STEPS as usize))
        .map(|(x, ray)| shaded.rgb(x, 0).y / clear.rgb(x, 0).y - mean(ray))
        .collect()
}

#[test]
fn a_volumes_shaft_agrees_with_the_sunlight_along_each_ray() {
    let errors = SUN_ELEVATIONS.map(|elevation| {
        let errors = shaft_errors(&puff_over(DVec3::NEG_Z * 500.0, elevation).0, 1000.0);
        worst(&errors.into_iter().map(f32::abs).collect::<Vec<_>>())
    });
    assert_at_most(worst(&errors), LIMIT, &format!("a volume's shaft {errors:.3?}"));
}

#[test]
fn a_layers_shafts_agree_with_the_sunlight_along_each_ray() {
    let errors = SUN_ELEVATIONS.map(|elevation| {
        let mut environment = heaps(elevation).0;
        environment.sun.azimuth = 180.0;
        let errors = shaft_errors(&environment, 4000.0);
        mean(&errors.into_iter().map(f32::abs).collect::<Vec<_>>())
    });
    assert_at_most(worst(&errors), LIMIT, &format!("a layer's shafts {errors:.3?}"));
}

#[test]
fn the_full_moon_lights_clouds_and_casts_their_shadows_as_a_dim_sun_would() {
    let mut day = with_layer(clear_day(60.0), CloudKind::Cumulus, 0.4);
    day.volumes.push(ellipsoid([0.0, 500.0, -800.0], [300.0; 3], 0.03));
    let (mut night, mut moon) = (day.clone(), Moon::default());
    (moon.azimuth, moon.elevation, moon.phase_angle, moon.disc) = (day.sun.azimuth, 60.0, Some(0.0), false);
    (night.sun.elevation, night.moon) = (-40.0, Some(moon));
    let above_the_air = [0.0, 200e3, 0.0];
    day.sun.irradiance = night.moonlight(above_the_air);

    let ground: Vec<_> = (0..64).map(|step| [Vec3::X * (150.0 * step as f32 - 4800.0); 2]).collect();
    let exposure = night.pre_exposure([0.0, 2.0, 0.0]);
    let [(sunlit, by_sun), (moonlit, by_moon)] = [day, night].map(|environment| {
        let shot = Shot::new(&environment, perspective(2.0, 0.0, 35.0, 60.0).with_pre_exposure(exposure), [16, 16]);
        let light = evaluate(&shot, &lighting(), "airlight_sunlight(a) + airlight_moonlight(a)", &ground);
        (shot.settled(), light.iter().map(|color| color.y).collect::<Vec<_>>())
    });
    assert_at_most(moonlit.summed_error(&sunlit), 0.03, "moonlit clouds");
    assert_at_most(worst(&differences(&by_moon, &by_sun)) / worst(&by_sun), 0.03, "the moon's shadows");
    assert!(by_moon.iter().any(|&light| light < 0.1 * worst(&by_moon)) && worst(&by_moon) > 0.01, "{by_moon:?}");
}

fn overcast() -> Shot {
    Shot::new(&with_layer(clear_day(40.0), CloudKind::Stratus, 1.0), perspective(2.0, 0.0, 0.0, 60.0), [4, 4])
}

/// 0 for grey.
fn saturation(color: Vec3) -> f32 {
    1.0 - color.min_element() / color.max_element()
}

#[test]
fn light_under_an_overcast_is_grey_soft_and_as_bright_as_path_tracing() {
    let (shot, toward_sun) = (overcast(), Vec3::from(overcast().environment.sun_direction()).with_y(0.0).normalize());
    let inputs = [Vec3::Y, toward_sun, -toward_sun].map(|normal| [Vec3::ZERO, normal]);
    let light = evaluate(
        &shot,
        &lighting(),
        "airlight_sky_irradiance(a, b) + airlight_sunlight(a) * saturate(dot(b, airlight_sun_direction()))",
        &inputs,
    );
    assert_at_most(saturation(light[0]), 0.2, "saturation of overcast light");
    assert_at_most((light[1].y / light[2].y - 1.0).abs(), 0.2, "walls toward and away from the sun");

    let layers = vec![baked_deck(&shot.environment, [500.0, 900.0], 4000.0, [60, 24, 60])];
    let tracer = Tracer::new(Scene { layers, ..scene(&shot.environment) }).unwrap();
    let traced = tracer.irradiance(DVec3::Y * 2.0, DVec3::Y, Sampling::new(30_000)).mean.as_vec3();
    assert_at_most((light[0] - traced).abs().element_sum() / traced.element_sum(), 0.2, "overcast irradiance");
}

#[test]
fn the_probe_shows_the_overcast() {
    let mut shot = overcast();
    shot.camera = perspective(2.0, 200.0, 60.0, 20.0);
    let (toward, seen) = (airlight_reference::direction(200.0, 60.0).as_vec3(), shot.settled().mean());
    let bindings = HostBindings::new(0, 2).with_light(false).with_transport(false);
    let reflected =
        evaluate(&shot, &bindings, "airlight_reflection(a, b.x)", &[[toward, Vec3::ZERO], [toward, Vec3::ONE]]);
    assert_at_most((reflected[0] - seen).abs().element_sum() / seen.element_sum(), 0.1, "the probe against the view");
    assert_at_most(saturation(reflected[1]), 0.2, "saturation of the rough probe");
}
