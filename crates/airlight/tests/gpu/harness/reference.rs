//! The path tracer's version of an environment.

use airlight::{Environment, VolumeShape};
use airlight_reference::{
    Aerosol, Fog, Ozone, Phase, Planet, Rayleigh, Rgb, Scene, Shape, Sun, Tracer, Volume, Water, direction,
};

pub fn tracer(environment: &Environment) -> Tracer {
    Tracer::new(scene(environment)).unwrap()
}

/// Takes the sun, air, fog, uniform volumes and first water of a Y-up, round world in metres.
pub fn scene(environment: &Environment) -> Scene {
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
    let volumes = environment.volumes.iter().filter(|volume| volume.grid.is_none()).map(traced_volume).collect();
    let water = environment.waters.first().map(airlight::Water::explicit).map(|water| Water {
        level: water.level,
        absorption: rgb(water.absorption.unwrap()),
        scattering: rgb(water.scattering.unwrap()),
        g: water.g.unwrap().into(),
    });
    Scene { sun, planet: sky.enabled.then_some(planet), fog, volumes, water, ..Scene::vacuum() }
}

/// Without its grid, pitch and roll.
pub fn traced_volume(volume: &airlight::Volume) -> Volume {
    Volume {
        shape: if volume.shape == VolumeShape::Ellipsoid { Shape::Ellipsoid } else { Shape::Box },
        center: volume.center.into(),
        size: volume.size.into(),
        yaw: volume.yaw.into(),
        extinction: volume.extinction.into(),
        albedo: volume.albedo.map(f64::from).into(),
        phase: Phase { g: volume.g.into(), second_g: volume.back_g.into(), second_share: volume.back_weight.into() },
    }
}
