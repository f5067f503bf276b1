//! The WGSL that hosts include in their own shaders.

use std::f32::consts::PI;

use airlight::{HostBindings, Moon};
use airlight_reference::{Sampling, direction};
use glam::{DVec3, Vec3};

use crate::harness::{Picture, Shot, assert_close, clear_day, evaluate, fog, misty_day, panorama, perspective, tracer};

fn only(light: bool, reflection: bool, transport: bool) -> HostBindings {
    HostBindings::new(0, 2).with_light(light).with_reflection(reflection).with_transport(transport)
}

#[test]
fn every_subset_works_in_any_group_and_with_a_lent_sampler() {
    let shot = Shot::new(&misty_day(25.0), perspective(30.0, 0.0, 0.0, 60.0), [8, 8]);
    let calls = [
        "airlight_sunlight(a) + airlight_moonlight(a) + airlight_sky_irradiance(a, b)",
        "airlight_reflection(b, 0.3)",
        "airlight_apply(airlight_transport(a), b)",
    ];
    let input = [[Vec3::new(20.0, 10.0, -300.0), Vec3::Y]];
    let alone = [0, 1, 2].map(|part| evaluate(&shot, &only(part == 0, part == 1, part == 2), calls[part], &input)[0]);
    assert!(alone.iter().all(|value| value.cmpgt(Vec3::ZERO).all()), "{alone:?}");

    for subset in 1..8 {
        let parts: Vec<usize> = (0..3).filter(|part| subset >> part & 1 == 1).collect();
        let mut bindings = only(parts.contains(&0), parts.contains(&1), parts.contains(&2));
        (bindings.group, bindings.first_binding) = (subset % 4, 100 + subset);
        if subset != 3 && subset != 6 {
            bindings = bindings.with_sampler("host_sampler");
        }
        let sum = parts.iter().map(|&part| calls[part]).collect::<Vec<_>>().join(" + ");
        let expected = parts.iter().map(|&part| alone[part]).sum();
        assert_close(evaluate(&shot, &bindings, &sum, &input)[0], expected, 1e-4, &sum);
    }
}

#[test]
fn transparents_get_the_same_transport_as_opaque_surfaces() {
    let camera = perspective(70.0, 20.0, 10.0, 70.0).with_pre_exposure(4.0);
    let shot =
        Shot::new(&misty_day(15.0), camera, [12, 8]).with_scenery(30e3).with_depth(|x, _| 3.0 * 2.2f32.powi(x as i32));
    let surface = |(x, y, color)| [shot.ray(x, y).direction.as_vec3() * shot.depth.at(x, y).x, color];
    let inputs: Vec<_> = shot.color.colors().map(surface).collect();
    for (call, expected) in [
        ("airlight_apply(airlight_transport(a), b)", shot.render()),
        ("airlight_inscatter(airlight_transport(a))", shot.inscatter()),
        ("airlight_transmittance(airlight_transport(a))", shot.transmittance()),
    ] {
        let pixels =
            evaluate(&shot, &only(false, false, true), call, &inputs).iter().map(|value| value.extend(1.0)).collect();
        Picture { size: shot.size, pixels }.assert_matches(&expected, 0.002, call);
    }
}

#[test]
fn sunlight_is_the_same_in_wgsl_on_the_cpu_and_by_quadrature() {
    let eye = DVec3::new(0.0, 100.0, 0.0);
    let places = [[0.0, 1.0, 0.0], [300.0, 90.0, -50.0], [-20e3, 2500.0, 9e3], [0.0, 30e3, 0.0]].map(DVec3::from);
    let inputs = places.map(|place| [(place - eye).as_vec3(), Vec3::ZERO]);
    for mut environment in [clear_day(60.0), clear_day(2.0), misty_day(10.0)] {
        environment.sun.irradiance = [3.0, 2.0, 1.0];
        let (shot, tracer) =
            (Shot::new(&environment, panorama(eye.y).with_pre_exposure(0.5), [4, 2]), tracer(&environment));
        for (place, on_gpu) in
            places.into_iter().zip(evaluate(&shot, &only(true, false, false), "airlight_sunlight(a)", &inputs))
        {
            let (on_cpu, what) = (
                Vec3::from(environment.sunlight(place.into())),
                format!("sun at {} from {place}", environment.sun.elevation),
            );
            assert_close(on_cpu, tracer.sunlight(place).as_vec3(), 0.01, &what);
            assert_close(on_gpu, 0.5 * on_cpu, 0.01, &what);
        }
    }
}

#[test]
fn the_planet_shadows_the_sun_and_the_moon_takes_over() {
    let mut environment = clear_day(-30.0);
    environment.moon = Some(Moon::default());
    let exposure = environment.pre_exposure([0.0, 2.0, 0.0]);
    let shot = Shot::new(&environment, panorama(2.0).with_pre_exposure(exposure), [4, 2]);
    let value = |call| evaluate(&shot, &only(true, false, false), call, &[[Vec3::ZERO; 2]])[0];
    assert_eq!((value("airlight_sun_transmittance(a)"), environment.sunlight([0.0, 2.0, 0.0])), (Vec3::ZERO, [0.0; 3]));
    assert_close(
        value("airlight_moonlight(a)"),
        exposure * Vec3::from(environment.moonlight([0.0, 2.0, 0.0])),
        0.01,
        "moonlight",
    );
    assert_close(value("airlight_sun_direction()"), direction(40.0, -30.0).as_vec3(), 1e-5, "sun");
    assert_close(value("airlight_moon_direction()"), direction(180.0, 30.0).as_vec3(), 1e-5, "moon");
}

#[test]
fn sky_irradiance_matches_path_tracing() {
    let mut dense = clear_day(35.0);
    dense.fog = Some(fog(0.03, 0.01));
    let normals = [DVec3::Y, DVec3::NEG_Y, direction(40.0, 0.0), direction(220.0, 0.0), direction(130.0, 45.0)];
    for environment in [clear_day(50.0), clear_day(5.0), misty_day(20.0), dense] {
        let (shot, tracer) = (Shot::new(&environment, panorama(50.0), [4, 2]), tracer(&environment));
        for height in [2.0, 400.0] {
            let inputs = normals.map(|normal| [Vec3::Y * (height - 50.0), normal.as_vec3()]);
            let found = evaluate(&shot, &only(true, false, false), "airlight_sky_irradiance(a, b)", &inputs);
            let traced = normals.map(|normal| {
                tracer.diffuse_irradiance(DVec3::Y * f64::from(height), normal, Sampling::new(30_000)).mean.as_vec3()
            });
            let error =
                found.iter().zip(traced).map(|(found, traced)| (found - traced).abs().element_sum()).sum::<f32>()
                    / traced.iter().sum::<Vec3>().element_sum();
            let what = format!(
                "sun at {}, {:?}, {height} m",
                environment.sun.elevation,
                environment.fog.as_ref().map(|fog| fog.extinction)
            );
            println!("{what}: off by {error:.3}");
            assert!(error < 0.1, "{what}: {found:?} for {traced:?}");
        }
    }
}

#[test]
fn the_probe_mirrors_the_sky_and_blurs_to_its_irradiance() {
    let mut environment = clear_day(35.0);
    let shot = Shot::new(&environment, panorama(2.0), [64, 32]);
    let sky = shot.render();
    environment.sun.disc = true;
    let with_disc = Shot { environment, ..shot.clone() };
    let reflect =
        |inputs: &[[Vec3; 2]]| evaluate(&with_disc, &only(false, true, false), "airlight_reflection(a, b.x)", inputs);

    let toward = |x, y| shot.ray(x, y).direction.as_vec3();
    let mirrored = reflect(&sky.colors().map(|(x, y, _)| [toward(x, y), Vec3::ZERO]).collect::<Vec<_>>());
    let error =
        Picture { size: sky.size, pixels: mirrored.iter().map(|color| color.extend(1.0)).collect() }.summed_error(&sky);
    assert!(error < 0.05, "a mirror is off by {error}");

    // At roughness 1, GGX filtered with the view along the normal is the cosine lobe.
    let normals = [Vec3::Y, Vec3::X, Vec3::Z, Vec3::NEG_Y];
    for (normal, found) in normals.into_iter().zip(reflect(&normals.map(|normal| [normal, Vec3::ONE]))) {
        let solid_angle = |x, y| (PI / 32.0).powi(2) * toward(x, y).with_y(0.0).length();
        let irradiance: Vec3 =
            sky.colors().map(|(x, y, color)| color * normal.dot(toward(x, y)).max(0.0) * solid_angle(x, y)).sum();
        assert_close(found, irradiance / PI, 0.1, &format!("rough, toward {normal}"));
    }
}
