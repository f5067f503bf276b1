//! Reads the physical keys of Airlight's scene format. It is parsed here afresh, so that a mistake in the renderer's
//! reader cannot cancel out.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use airlight_reference::{
    Camera, DVec3, Fog, Grid, Phase, Planet, Projection, Scene, Shape, Sun, Volume, Water, direction,
};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

type Triple = Option<[f64; 3]>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    version: Option<u32>,
    camera: CameraKeys,
    sun: SunKeys,
    sky: SkyKeys,
    fog: Option<FogKeys>,
    volume: Vec<VolumeKeys>,
    water: Vec<WaterKeys>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ProjectionName {
    #[default]
    Perspective,
    Equirect,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CameraKeys {
    projection: ProjectionName,
    position: Triple,
    azimuth: f64,
    pitch: f64,
    fov: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct SunKeys {
    azimuth: Option<f64>,
    elevation: Option<f64>,
    irradiance: Triple,
    #[serde(rename = "disc")]
    _disc: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SkyKeys {
    enabled: Option<bool>,
    planet_radius: Option<f64>,
    atmosphere_height: Option<f64>,
    ground_albedo: Triple,
    rayleigh: RayleighKeys,
    aerosol: AerosolKeys,
    ozone: OzoneKeys,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct RayleighKeys {
    scattering: Triple,
    scale_height: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct AerosolKeys {
    scattering: Triple,
    absorption: Triple,
    scale_height: Option<f64>,
    g: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct OzoneKeys {
    absorption: Triple,
    center: Option<f64>,
    width: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FogKeys {
    extinction: Option<f64>,
    base: Option<f64>,
    falloff: Option<f64>,
    albedo: Triple,
    g: Option<f64>,
    max_opacity: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum ShapeName {
    Ellipsoid,
    Box,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VolumeKeys {
    shape: ShapeName,
    center: [f64; 3],
    size: [f64; 3],
    yaw: Option<f64>,
    extinction: f64,
    albedo: Triple,
    g: Option<f64>,
    grid: Option<PathBuf>,
}

/// The coefficients must be written out, since the kinds of water are the renderer's own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WaterKeys {
    level: Option<f64>,
    absorption: [f64; 3],
    scattering: [f64; 3],
    g: Option<f64>,
    wind_speed: Option<f64>,
}

/// Replaces a default by the file's value, if it gives one.
fn set<T>(field: &mut T, value: Option<impl Into<T>>) {
    if let Some(value) = value {
        *field = value.into();
    }
}

pub fn read(path: &Path) -> Result<(Scene, Camera)> {
    let file: File = toml::from_str(&fs::read_to_string(path)?)?;
    ensure!(file.version.is_none_or(|version| version == 1), "version must be 1");
    let folder = path.parent().unwrap_or(Path::new("."));
    let scene = Scene {
        sun: Sun {
            direction: direction(file.sun.azimuth.unwrap_or(90.0), file.sun.elevation.unwrap_or(30.0)),
            irradiance: file.sun.irradiance.map_or(DVec3::ONE, DVec3::from),
        },
        planet: planet(file.sky),
        fog: file.fog.map(fog).transpose()?,
        volumes: file.volume.into_iter().map(|keys| volume(keys, folder)).collect::<Result<_>>()?,
        water: water(&file.water)?,
        ..Scene::vacuum()
    };
    Ok((scene, camera(file.camera)?))
}

fn camera(keys: CameraKeys) -> Result<Camera> {
    let position = DVec3::from(keys.position.unwrap_or([0.0, 2.0, 0.0]));
    let fov = keys.fov.unwrap_or(60.0);
    ensure!(
        position.is_finite() && (keys.azimuth + keys.pitch).is_finite(),
        "camera.position, azimuth and pitch must be finite"
    );
    ensure!(fov > 0.0 && fov < 180.0, "camera.fov must be between 0 and 180");
    let projection = match keys.projection {
        ProjectionName::Perspective => Projection::Perspective { pitch: keys.pitch, fov },
        ProjectionName::Equirect => Projection::Equirect,
    };
    Ok(Camera { position, azimuth: keys.azimuth, projection })
}

fn planet(keys: SkyKeys) -> Option<Planet> {
    let mut planet = Planet::default();
    set(&mut planet.radius, keys.planet_radius);
    set(&mut planet.atmosphere_height, keys.atmosphere_height);
    set(&mut planet.ground_albedo, keys.ground_albedo);
    set(&mut planet.rayleigh.scattering, keys.rayleigh.scattering);
    set(&mut planet.rayleigh.scale_height, keys.rayleigh.scale_height);
    set(&mut planet.aerosol.scattering, keys.aerosol.scattering);
    set(&mut planet.aerosol.absorption, keys.aerosol.absorption);
    set(&mut planet.aerosol.scale_height, keys.aerosol.scale_height);
    set(&mut planet.aerosol.g, keys.aerosol.g);
    set(&mut planet.ozone.absorption, keys.ozone.absorption);
    set(&mut planet.ozone.center, keys.ozone.center);
    set(&mut planet.ozone.width, keys.ozone.width);
    keys.enabled.unwrap_or(true).then_some(planet)
}

fn fog(keys: FogKeys) -> Result<Fog> {
    ensure!(keys.max_opacity.is_none_or(|opacity| opacity == 1.0), "fog.max_opacity must be 1: less is not physical");
    let mut fog = Fog::default();
    set(&mut fog.extinction, keys.extinction);
    set(&mut fog.base, keys.base);
    set(&mut fog.falloff, keys.falloff);
    set(&mut fog.albedo, keys.albedo);
    set(&mut fog.g, keys.g);
    Ok(fog)
}

fn volume(keys: VolumeKeys, folder: &Path) -> Result<Volume> {
    let shape = match (keys.shape, keys.grid) {
        (ShapeName::Ellipsoid, None) => Shape::Ellipsoid,
        (ShapeName::Ellipsoid, Some(_)) => bail!("volume.grid needs shape = \"box\""),
        (ShapeName::Box, None) => Shape::Box,
        (ShapeName::Box, Some(name)) => {
            Shape::Grid(Arc::new(grid(&folder.join(&name)).with_context(|| format!("cannot read {}", name.display()))?))
        }
    };
    Ok(Volume {
        shape,
        center: keys.center.into(),
        size: keys.size.into(),
        yaw: keys.yaw.unwrap_or(0.0),
        extinction: keys.extinction,
        albedo: keys.albedo.map_or(DVec3::ONE, DVec3::from),
        phase: Phase::new(keys.g.unwrap_or(0.85)),
    })
}

fn water(list: &[WaterKeys]) -> Result<Option<Water>> {
    ensure!(list.len() <= 1, "there must be at most one water");
    let Some(keys) = list.first() else { return Ok(None) };
    ensure!(keys.wind_speed == Some(0.0), "water.wind_speed must be given as 0: waves cannot be traced");
    Ok(Some(Water {
        level: keys.level.unwrap_or(0.0),
        absorption: keys.absorption.into(),
        scattering: keys.scattering.into(),
        g: keys.g.unwrap_or(0.8),
    }))
}

fn grid(path: &Path) -> Result<Grid> {
    let bytes = fs::read(path)?;
    let array = npyz::NpyFile::new(bytes.as_slice())?;
    let &[z, y, x] = array.shape() else { bail!("the array must have three dimensions") };
    ensure!(array.order() == npyz::Order::C, "the array must be in C order");
    let values = match array.try_data::<f32>() {
        Ok(values) => values.collect::<Result<_, _>>()?,
        Err(array) => match array.try_data::<npyz::half::f16>() {
            Ok(values) => values.map(|value| value.map(f32::from)).collect::<Result<_, _>>()?,
            Err(array) => array.into_vec::<f64>()?.into_iter().map(|value| value as f32).collect(),
        },
    };
    Ok(Grid::new([x, y, z].map(|cells| cells as usize), values)?)
}
