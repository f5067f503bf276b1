//! The tracer against answers that are known without it.

use std::f64::consts::PI;
use std::sync::Arc;

use airlight_reference::{
    DVec3, Fog, Grid, Layer, Phase, Planet, Ray, Rgb, Sampling, Scene, Shape, Sun, Tracer, Volume, direction,
};

#[track_caller]
fn assert_close(found: Rgb, expected: Rgb, tolerance: f64) {
    assert!(
        (found - expected).abs().cmple(expected * tolerance).all(),
        "{found} is not within {tolerance} of {expected}"
    );
}

fn ray(height: f64, azimuth: f64, elevation: f64) -> Ray {
    Ray::new(DVec3::Y * height, direction(azimuth, elevation))
}

fn volume(shape: Shape, extinction: f64) -> Volume {
    let (center, size) = (DVec3::new(0.0, 500.0, 0.0), DVec3::new(400.0, 200.0, 300.0));
    Volume { shape, center, size, yaw: 25.0, extinction, albedo: Rgb::ONE, phase: Phase::new(0.6) }
}

fn lumpy_grid() -> Shape {
    let values = (0..20 * 9 * 14).map(|cell| (cell as f32 * 0.011).sin().max(0.0) * (cell % 7) as f32 / 6.0).collect();
    Shape::Grid(Arc::new(Grid::new([20, 9, 14], values).unwrap()))
}

fn uniform_layer(bottom: f64, top: f64, extinction: f64, phase: Phase) -> Layer {
    Layer {
        bottom,
        top,
        extinction: Arc::new(move |_| extinction),
        majorant: 1.5 * extinction,
        albedo: Rgb::ONE,
        phase,
    }
}

#[test]
fn a_world_that_absorbs_nothing_vanishes_in_a_furnace() {
    let mut planet = Planet { ground_albedo: Rgb::ONE, ..Planet::default() };
    (planet.aerosol.absorption, planet.ozone.absorption) = (Rgb::ZERO, Rgb::ZERO);
    let two_lobes = Phase { g: 0.8, second_g: -0.3, second_share: 0.2 };
    for planet in [Some(planet), None] {
        let tracer = Tracer::new(Scene {
            sun: Sun { irradiance: Rgb::ZERO, ..Sun::at(0.0, 40.0) },
            background: Rgb::ONE,
            planet,
            fog: Some(Fog::default()),
            volumes: vec![volume(Shape::Ellipsoid, 0.005), volume(lumpy_grid(), 0.01)],
            layers: vec![uniform_layer(550.0, 900.0, 0.002, two_lobes)],
            water: None,
        })
        .unwrap();
        for ray in [ray(2.0, 0.0, 85.0), ray(2.0, 30.0, 0.0), ray(500.0, 70.0, -20.0), ray(200e3, 0.0, -30.0)] {
            assert_close(tracer.radiance(ray, None, Sampling::new(20_000)).mean, Rgb::ONE, 0.03);
        }
        assert_close(tracer.irradiance(DVec3::Y, DVec3::X, Sampling::new(20_000)).mean, Rgb::splat(PI), 0.03);
    }
}

#[test]
fn fog_transmittance_has_its_closed_form() {
    for falloff in [0.0, 0.002, 0.1] {
        let fog = Fog { extinction: 0.004, base: 10.0, falloff, ..Fog::default() };
        let tracer = Tracer::new(Scene { fog: Some(fog), ..Scene::vacuum() }).unwrap();
        for elevation in [-3.0, 0.0, 0.5, 60.0] {
            let ray = ray(25.0, 0.0, elevation);
            let climb = falloff * 400.0 * ray.direction.y;
            let thinning = if climb == 0.0 { 1.0 } else { -(-climb).exp_m1() / climb };
            let depth = 0.004 * (-falloff * 15.0).exp() * 400.0 * thinning;
            assert_close(tracer.transmittance(ray, 400.0), Rgb::splat((-depth).exp()), 1e-8);
        }
    }
}

/// Nishita's sky by brute force, written out from the formulas.
fn single_scattered_sky(ray: Ray, length: f64, sun: DVec3) -> Rgb {
    let Planet { radius, rayleigh, aerosol, ozone, .. } = Planet::default();
    let height = |point: DVec3| (point + DVec3::Y * radius).length() - radius;
    let extinction = |point: DVec3| {
        let height = height(point);
        rayleigh.scattering * (-height / 8000.0).exp()
            + (aerosol.scattering + aerosol.absorption) * (-height / 1200.0).exp()
            + ozone.absorption * (1.0 - (height - 25e3).abs() / 15e3).max(0.0)
    };
    // Steps that grow with distance, as (middle, length).
    let steps = |length: f64| {
        (0..1000).map(move |i| (f64::from(i) + 0.5) / 1000.0).map(move |u| (u * u * length, 0.002 * u * length))
    };
    let (cos, g) = (ray.direction.dot(sun), aerosol.g);
    let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cos * cos);
    let aerosol_phase =
        rayleigh_phase * 2.0 * (1.0 - g * g) / ((2.0 + g * g) * (1.0 + g * g - 2.0 * g * cos).powf(1.5));

    let (mut light, mut depth) = (Rgb::ZERO, Rgb::ZERO);
    for (distance, step) in steps(length) {
        let point = ray.at(distance);
        let sun_depth: Rgb = steps(1200e3).map(|(distance, step)| extinction(point + sun * distance) * step).sum();
        let scattering = rayleigh.scattering * (-height(point) / 8000.0).exp() * rayleigh_phase
            + aerosol.scattering * (-height(point) / 1200.0).exp() * aerosol_phase;
        light += scattering * step * (-depth - 0.5 * step * extinction(point) - sun_depth).exp();
        depth += extinction(point) * step;
    }
    light
}

#[test]
fn single_scattering_in_air_matches_brute_force() {
    for sun in [Sun::at(0.0, 50.0), Sun::at(0.0, 3.0)] {
        let tracer = Tracer::new(Scene { sun, ..Scene::default() }).unwrap();
        for (ray, end) in
            [(ray(2.0, 0.0, 4.0), None), (ray(3000.0, 120.0, 45.0), None), (ray(900.0, 40.0, -1.0), Some(20e3))]
        {
            let expected = single_scattered_sky(ray, end.unwrap_or(900e3), sun.direction);
            assert_close(tracer.radiance(ray, end, Sampling::single_scattering()).mean, expected, 0.002);
        }
    }
}

#[test]
fn a_slab_scatters_once_as_its_closed_form_says() {
    let phase = Phase { g: 0.7, second_g: -0.4, second_share: 0.3 };
    let (sun, view, depth) = (Sun::at(0.0, 40.0), ray(500.0, 60.0, -55.0), 1.5);
    let (sun_sine, view_sine) = (sun.direction.y, -view.direction.y);
    let escaping = 1.0 - (-depth * (1.0 / sun_sine + 1.0 / view_sine)).exp();
    let expected = phase.value(view.direction.dot(sun.direction)) * sun_sine / (sun_sine + view_sine) * escaping;

    let wide_box =
        Volume { center: DVec3::Y * 150.0, size: DVec3::new(1e5, 100.0, 1e5), phase, ..volume(Shape::Box, 0.015) };
    let as_layer = Scene { sun, layers: vec![uniform_layer(100.0, 200.0, 0.015, phase)], ..Scene::vacuum() };
    for scene in [as_layer, Scene { sun, volumes: vec![wide_box], ..Scene::vacuum() }] {
        let sampling = Sampling { max_order: Some(1), ..Sampling::new(200_000) };
        assert_close(Tracer::new(scene).unwrap().radiance(view, None, sampling).mean, Rgb::splat(expected), 0.01);
    }
}

#[test]
fn deep_isotropic_fog_reflects_as_chandrasekhar_found() {
    // H(1) for isotropic scattering in a half-space (Chandrasekhar 1950), at albedos 1, 0.9 and 0.5.
    let (albedo, h) = (Rgb::new(1.0, 0.9, 0.5), Rgb::new(2.9078, 1.8501, 1.2513));
    let fog = Fog { albedo, g: 0.0, ..Fog::default() };
    let tracer = Tracer::new(Scene { sun: Sun::at(0.0, 90.0), fog: Some(fog), ..Scene::vacuum() }).unwrap();
    let found = tracer.radiance(ray(5000.0, 0.0, -90.0), None, Sampling::new(200_000));
    assert_close(found.mean, albedo * h * h / (8.0 * PI), 0.015);
}

#[test]
fn a_white_cloud_layer_passes_on_all_the_sunlight() {
    let sun = Sun::at(0.0, 35.0);
    let layers = vec![uniform_layer(100.0, 300.0, 0.02, Phase::new(0.7))];
    let tracer = Tracer::new(Scene { sun, layers, ..Scene::vacuum() }).unwrap();
    let below = tracer.irradiance(DVec3::ZERO, DVec3::Y, Sampling::new(200_000)).mean;
    let above = tracer.irradiance(DVec3::Y * 400.0, DVec3::NEG_Y, Sampling::new(200_000)).mean;
    assert_close(below + above, Rgb::splat(sun.direction.y), 0.02);
}

#[test]
fn fog_and_a_shell_of_the_same_density_look_alike() {
    let fog = Fog { extinction: 0.004, ..Fog::default() };
    let radius = Planet::default().radius;
    let density = move |point: DVec3| 0.004 * (-0.01 * ((point + DVec3::Y * radius).length() - radius).max(0.0)).exp();
    let layer = Layer { extinction: Arc::new(density), ..uniform_layer(0.0, 1000.0, 0.004, Phase::new(fog.g)) };
    let as_fog = Tracer::new(Scene { fog: Some(fog), ..Scene::default() }).unwrap();
    let as_layer = Tracer::new(Scene { layers: vec![layer], ..Scene::default() }).unwrap();
    for (ray, end) in
        [(ray(2.0, 20.0, 10.0), None), (ray(1500.0, 200.0, -30.0), None), (ray(50.0, 90.0, 0.0), Some(300.0))]
    {
        let [found, expected] =
            [&as_layer, &as_fog].map(|tracer| tracer.radiance(ray, end, Sampling::new(100_000)).mean);
        assert_close(found, expected, 0.025);
        assert_close(as_layer.transmittance(ray, 1000.0), as_fog.transmittance(ray, 1000.0), 1e-3);
    }
}

#[test]
fn tracking_through_a_grid_agrees_with_quadrature() {
    // Lit from behind by a uniform background, a black medium's irradiance is the mean of its transmittance.
    let smoke = Volume { albedo: Rgb::ZERO, ..volume(lumpy_grid(), 0.03) };
    let eye = smoke.center;
    let tracer = Tracer::new(Scene { background: Rgb::ONE, volumes: vec![smoke], ..Scene::vacuum() }).unwrap();
    let rays = 2000;
    let toward = |i: f64| direction(137.507_764 * i, ((i + 0.5) / f64::from(rays)).sqrt().asin().to_degrees());
    let summed: Rgb = (0..rays).map(|i| tracer.transmittance(Ray::new(eye, toward(i.into())), f64::INFINITY)).sum();
    assert_close(
        tracer.diffuse_irradiance(eye, DVec3::Y, Sampling::new(400_000)).mean,
        summed * PI / f64::from(rays),
        0.01,
    );
}

#[test]
fn a_seed_gives_one_result_on_any_number_of_threads() {
    let tracer = Tracer::new(Scene::default()).unwrap();
    let trace = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| tracer.radiance(ray(2.0, 0.0, 20.0), None, Sampling { seed, ..Sampling::new(5000) }))
    };
    assert_eq!(trace(1, 7), trace(3, 7));
    assert_ne!(trace(1, 7), trace(1, 8));
}

#[test]
fn impossible_scenes_are_refused_by_name() {
    let fog = Some(Fog { g: 1.0, ..Fog::default() });
    assert_eq!(Tracer::new(Scene { fog, ..Scene::default() }).err().unwrap().key, "fog.g");
    assert_eq!(Grid::new([2, 2, 2], vec![0.0; 7]).unwrap_err().key, "grid");
}

#[test]
fn all_of_a_lamps_light_leaves_white_fog() {
    use airlight_reference::LampInFog;
    // By symmetry the flux through a sphere round the lamp is that at one point of it, but for the box's corners.
    let (corners, phase) = ([DVec3::splat(-30.0), DVec3::splat(30.0)], Phase::new(0.5));
    let lamp = LampInFog { position: DVec3::ZERO, corners, extinction: 0.2, albedo: 1.0, phase };
    const RINGS: u32 = 200;
    let ring = |index: u32| {
        let angle = (f64::from(index) + 0.5) / f64::from(RINGS) * std::f64::consts::PI;
        let ray = Ray::new(DVec3::Z * 5.0, DVec3::new(angle.sin(), 0.0, -angle.cos()));
        let radiance = lamp.radiance(ray, f64::MAX, Sampling::new(2000).stream(index.into())).mean.x;
        radiance * angle.cos() * angle.sin() * 2.0 * std::f64::consts::PI.powi(2) / f64::from(RINGS)
    };
    let flux = 25.0 * (0..RINGS).map(ring).sum::<f64>() + (-1.0f64).exp();
    assert!((flux - 1.0).abs() < 0.03, "{flux}");
}
