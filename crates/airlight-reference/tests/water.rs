//! The tracer's water against answers that are known without it.

use std::f64::consts::PI;

use airlight_reference::{DVec3, Fog, Phase, Ray, Rgb, Sampling, Scene, Sun, Tracer, Water, direction};

const INDEX: f64 = 1.333;
const SEA: Water =
    Water { level: 3.0, absorption: Rgb::new(0.4, 0.1, 0.03), scattering: Rgb::new(0.1, 0.2, 0.25), g: 0.6 };

#[track_caller]
fn assert_close(found: Rgb, expected: Rgb, tolerance: f64) {
    let is_close = (found - expected).abs().cmple(expected * tolerance).all();
    assert!(is_close, "{found} is not within {tolerance} of {expected}");
}

fn ray(depth: f64, azimuth: f64, elevation: f64) -> Ray {
    Ray::new(DVec3::Y * (SEA.level - depth), direction(azimuth, elevation))
}

fn sunlit(water: Water, elevation: f64) -> Tracer {
    Tracer::new(Scene { sun: Sun::at(0.0, elevation), water: Some(water), ..Scene::vacuum() }).unwrap()
}

fn evenly_lit(water: Water) -> Tracer {
    Tracer::new(Scene { sun: Sun::at(0.0, -10.0), background: Rgb::ONE, water: Some(water), ..Scene::vacuum() })
        .unwrap()
}

/// The elevation in water of a ray at `elevation` in air, and its transmittance by Fresnel's sine and tangent laws.
fn refraction(elevation: f64) -> (f64, f64) {
    let outer = (90.0 - elevation).to_radians();
    let inner = (outer.sin() / INDEX).asin();
    let (apart, together) = (outer - inner, outer + inner);
    let reflectance = 0.5 * ((apart.sin() / together.sin()).powi(2) + (apart.tan() / together.tan()).powi(2));
    (90.0 - inner.to_degrees(), 1.0 - reflectance)
}

#[test]
fn water_that_absorbs_nothing_is_n_squared_times_as_bright_in_a_furnace() {
    let tracer = evenly_lit(Water { absorption: Rgb::ZERO, g: 0.0, ..SEA });
    // A few walks are lost for good in the deep.
    let sampling = Sampling { max_order: Some(20_000), ..Sampling::new(1000) };
    for ray in [ray(1.0, 0.0, 70.0), ray(1.0, 0.0, 20.0), ray(2.0, 0.0, -60.0)] {
        assert_close(tracer.radiance(ray, None, sampling).mean, Rgb::splat(INDEX * INDEX), 0.04);
    }
    assert_close(tracer.radiance(ray(-5.0, 0.0, -30.0), None, sampling).mean, Rgb::ONE, 0.04);
}

#[test]
fn clear_water_shows_the_sky_through_snells_window_and_mirrors_it_from_above() {
    let water = Water { scattering: Rgb::ZERO, ..SEA };
    let open = Tracer::new(Scene::default()).unwrap();
    let tracer = Tracer::new(Scene { water: Some(water), ..Scene::default() }).unwrap();
    let trace = |tracer: &Tracer, ray| tracer.radiance(ray, None, Sampling::single_scattering()).mean;
    for elevation in [4.0, 35.0, 89.0] {
        let (sky, (inner, crossing)) = (trace(&open, ray(0.0, 50.0, elevation)), refraction(elevation));
        let through = (-water.absorption * 2.0 / inner.to_radians().sin()).exp();
        assert_close(trace(&tracer, ray(2.0, 50.0, inner)), sky * crossing * INDEX * INDEX * through, 1e-3);
        assert_close(trace(&tracer, ray(-1e-4, 50.0, -elevation)), sky * (1.0 - crossing), 1e-3);
    }
    assert_eq!(trace(&tracer, ray(2.0, 50.0, 90.0 - 48.7)), Rgb::ZERO);
    assert!(trace(&tracer, ray(2.0, 50.0, 90.0 - 48.5)).min_element() > 0.0);
}

#[test]
fn single_scattering_has_its_closed_form_up_to_a_black_surface() {
    let (tracer, (sun, crossing)) = (sunlit(SEA, 25.0), refraction(25.0));
    let (toward, extinction) = (direction(0.0, sun), SEA.absorption + SEA.scattering);
    let beam = crossing * 25_f64.to_radians().sin() / toward.y;
    let expected = |ray: Ray, length: f64| {
        let rate = extinction * (1.0 - ray.direction.y / toward.y);
        let at_start = beam * (-extinction * (SEA.level - ray.origin.y) / toward.y).exp();
        at_start * SEA.scattering * Phase::new(SEA.g).value(ray.direction.dot(toward)) * (1.0 - (-rate * length).exp())
            / rate
    };
    let trace = |ray, end| tracer.radiance(ray, end, Sampling { max_order: Some(1), ..Sampling::new(2000) }).mean;
    for (sight, end) in [(ray(4.0, 30.0, 20.0), Some(6.0)), (ray(1.0, 100.0, -40.0), None)] {
        assert_close(trace(sight, end), expected(sight, end.unwrap_or(1e3)), 1e-3);
    }
    let (inner, leaving) = refraction(30.0);
    let from_above = expected(ray(0.0, 70.0, -inner), 3.0) * leaving / (INDEX * INDEX);
    assert_close(trace(ray(-5.0, 70.0, -30.0), Some(13.0)), from_above, 1e-3);
    // Past the critical angle the surface is a perfect mirror.
    let mirrored = expected(ray(1.0, 0.0, 30.0), 2.0) + (-2.0 * extinction).exp() * expected(ray(0.0, 0.0, -30.0), 1e3);
    assert_close(trace(ray(1.0, 0.0, 30.0), None), mirrored, 1e-3);
}

#[test]
fn the_sun_and_the_eye_may_change_places() {
    let reflectance = |sun: f64, eye: f64| {
        sunlit(SEA, sun).radiance(ray(-1.0, 60.0, -eye), None, Sampling::new(100_000)).mean / sun.to_radians().sin()
    };
    assert_close(reflectance(15.0, 75.0), reflectance(75.0, 15.0), 0.02);
}

#[test]
fn the_net_flux_falls_by_what_is_absorbed() {
    // Gershun's law, over the first 6 m.
    let tracer = sunlit(SEA, 50.0);
    let place = |depth: f64| ray(depth, 0.0, 0.0).origin;
    let net = |depth| {
        let [down, up] =
            [DVec3::Y, DVec3::NEG_Y].map(|normal| tracer.irradiance(place(depth), normal, Sampling::new(200_000)));
        down.mean - up.mean
    };
    const RAYS: u32 = 4000;
    let scalar = |index: u32| {
        let share = (f64::from(index) + 0.5) / f64::from(RAYS);
        let depth = 6.0 * (f64::from(index) * std::f64::consts::SQRT_2).fract();
        let sight = ray(depth, 137.507_764 * f64::from(index), (2.0 * share - 1.0).asin().to_degrees());
        4.0 * PI * tracer.radiance(sight, None, Sampling::new(32).stream(index.into())).mean
            + tracer.sunlight(place(depth))
    };
    let absorbed = SEA.absorption * 6.0 * (0..RAYS).map(scalar).sum::<Rgb>() / f64::from(RAYS);
    assert_close(net(1e-6) - net(6.0), absorbed, 0.03);
}

#[test]
fn a_sky_of_fog_lights_water_as_its_own_radiance_says() {
    // Walks take the sky from paths in the air, and sights take it from the tabulated sight line.
    let water = Some(Water { scattering: Rgb::ZERO, ..SEA });
    let tracer = Tracer::new(Scene { water, fog: Some(Fog { g: 0.3, ..Fog::default() }), ..Scene::default() }).unwrap();
    const RAYS: u32 = 200;
    let window = |index: u32| {
        let sine = ((f64::from(index) + 0.5) / f64::from(RAYS)).sqrt() / INDEX;
        let sight = ray(1.0, 137.507_764 * f64::from(index), sine.acos().to_degrees());
        tracer.radiance(sight, None, Sampling::new(200).stream(index.into())).mean
    };
    let expected = (0..RAYS).map(window).sum::<Rgb>() * PI / (INDEX * INDEX * f64::from(RAYS));
    let found = tracer.diffuse_irradiance(ray(1.0, 0.0, 0.0).origin, DVec3::Y, Sampling::new(60_000));
    assert_close(found.mean, expected, 0.03);
}

#[test]
fn impossible_water_is_refused_by_name() {
    let key = |water| Tracer::new(Scene { water: Some(water), ..Scene::default() }).err().unwrap().key;
    assert_eq!(key(Water { absorption: Rgb::NEG_ONE, ..SEA }), "water.absorption");
    assert_eq!(key(Water { level: -1.0, ..SEA }), "water.level");
}
