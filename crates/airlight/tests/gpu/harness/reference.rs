//! The path tracer's version of an environment.

use airlight::Environment;
use airlight_reference::{Aerosol, Fog, Ozone, Planet, Rayleigh, Rgb, Scene, Sun, Tracer, direction};

/// Takes the sun, air and fog of a Y-up, round world in metres.
pub fn tracer(environment: &Environment) -> Tracer {
    let rgb = |color: [f32; 3]| Rgb::from(color.map(f64::from));
    let Environment { sun, sky, .. } = environment;
    let planet = Planet {
        radius: sky.planet_radius.into(),
        atmosphere_height: sky.atmosphere_height.into(),
        ground_albedo: rgb(sky.ground_albedo),
        rayleigh: Rayleigh { scattering: rgb(sky.rayleigh.scattering), scale_height: sky.rayleigh.scale_height.into() },
        aerosol: Aerosol {
            scattering: rgb(sky.aerosol.scattering),
            absorption: rgb(sky.aerosol.absorption),
            scale_height: sky.aerosol.scale_height.into(),
            g: sky.aerosol.g.into(),
        },
        ozone: Ozone {
            absorption: rgb(sky.ozone.absorption),
            center: sky.ozone.center.into(),
            width: sky.ozone.width.into(),
        },
    };
    let fog = environment.fog.as_ref().map(|fog| Fog {
        extinction: fog.extinction.into(),
        base: fog.base.into(),
        falloff: fog.falloff.into(),
        albedo: rgb(fog.albedo),
        g: fog.g.into(),
    });
    let sun = Sun { direction: direction(sun.azimuth.into(), sun.elevation.into()), irradiance: rgb(sun.irradiance) };
    Tracer::new(Scene { sun, planet: sky.enabled.then_some(planet), fog, ..Scene::vacuum() }).unwrap()
}
