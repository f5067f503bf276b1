//! Refuses scenes on which a random walk would give nonsense or never end.

use crate::{Phase, Rgb, Scene};

/// A value that cannot be traced.
#[derive(Debug, thiserror::Error)]
#[error("{key} must be {expected}")]
pub struct InvalidScene {
    /// Which value.
    pub key: &'static str,
    /// What would do.
    pub expected: &'static str,
}

type Checked = Result<(), InvalidScene>;

pub(crate) fn require(holds: bool, key: &'static str, expected: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(InvalidScene { key, expected }) }
}

fn positive(value: f64, key: &'static str) -> Checked {
    require(value > 0.0 && value.is_finite(), key, "finite and above 0")
}

fn amount(value: f64, key: &'static str) -> Checked {
    require(value >= 0.0 && value.is_finite(), key, "finite and at least 0")
}

fn amounts(value: Rgb, key: &'static str) -> Checked {
    value.to_array().into_iter().try_for_each(|channel| amount(channel, key))
}

fn shares(value: Rgb, key: &'static str) -> Checked {
    require(value.to_array().iter().all(|channel| (0.0..=1.0).contains(channel)), key, "from 0 to 1")
}

fn asymmetry(g: f64, key: &'static str) -> Checked {
    require(g.abs() < 1.0, key, "between -1 and 1")
}

fn phase(phase: Phase, key: &'static str) -> Checked {
    asymmetry(phase.g, key)?;
    asymmetry(phase.second_g, key)?;
    require((0.0..=1.0).contains(&phase.second_share), key, "mixed by a share from 0 to 1")
}

pub(crate) fn validate(scene: &Scene) -> Checked {
    require(scene.sun.direction.is_normalized(), "sun.direction", "a unit vector")?;
    amounts(scene.sun.irradiance, "sun.irradiance")?;
    amounts(scene.background, "background")?;
    if let Some(planet) = &scene.planet {
        positive(planet.radius, "planet.radius")?;
        positive(planet.atmosphere_height, "planet.atmosphere_height")?;
        shares(planet.ground_albedo, "planet.ground_albedo")?;
        amounts(planet.rayleigh.scattering, "rayleigh.scattering")?;
        positive(planet.rayleigh.scale_height, "rayleigh.scale_height")?;
        amounts(planet.aerosol.scattering, "aerosol.scattering")?;
        amounts(planet.aerosol.absorption, "aerosol.absorption")?;
        positive(planet.aerosol.scale_height, "aerosol.scale_height")?;
        asymmetry(planet.aerosol.g, "aerosol.g")?;
        amounts(planet.ozone.absorption, "ozone.absorption")?;
        require(planet.ozone.center.is_finite(), "ozone.center", "finite")?;
        positive(planet.ozone.width, "ozone.width")?;
    }
    if let Some(fog) = &scene.fog {
        amount(fog.extinction, "fog.extinction")?;
        amount(fog.falloff, "fog.falloff")?;
        let bounded = fog.base.is_finite() && (scene.planet.is_none() || fog.extinction_at(0.0) < 1e100);
        require(bounded, "fog.base", "low enough for a finite extinction at the ground")?;
        shares(fog.albedo, "fog.albedo")?;
        asymmetry(fog.g, "fog.g")?;
    }
    for volume in &scene.volumes {
        require(volume.center.is_finite(), "volume.center", "finite")?;
        volume.size.to_array().into_iter().try_for_each(|side| positive(side, "volume.size"))?;
        require(volume.yaw.is_finite(), "volume.yaw", "finite")?;
        amount(volume.extinction, "volume.extinction")?;
        shares(volume.albedo, "volume.albedo")?;
        phase(volume.phase, "volume.g")?;
    }
    for layer in &scene.layers {
        positive(layer.top - layer.bottom, "layer.top - layer.bottom")?;
        amount(layer.majorant, "layer.majorant")?;
        shares(layer.albedo, "layer.albedo")?;
        phase(layer.phase, "layer.g")?;
    }
    if let Some(water) = &scene.water {
        let is_in_the_open = water.level.is_finite() && (scene.planet.is_none() || water.level >= 0.0);
        require(is_in_the_open, "water.level", "finite, and at least 0 over a planet")?;
        amounts(water.absorption, "water.absorption")?;
        amounts(water.scattering, "water.scattering")?;
        asymmetry(water.g, "water.g")?;
    }
    Ok(())
}
