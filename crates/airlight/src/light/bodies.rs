//! The sun, moon and stars as light sources.

use crate::environment::Place;
use crate::gpu::uniform;
use crate::media::rgb;
use crate::{Environment, Moon};
use glam::{DVec3, Vec3};
use std::f64::consts::PI;

/// Above the atmosphere, from apparent magnitudes of -12.74 and 0.
const FULL_MOON_LUX: f64 = 0.317;
const MAGNITUDE_ZERO_LUX: f64 = 2.54e-6;
/// Moonlight is a little redder than sunlight. Its luminance is 1.
const MOON_COLOR: DVec3 = DVec3::new(1.08, 0.99, 0.86);
/// Airglow, zodiacal light and unresolved stars, in cd/m²: about 0.001 lux on the ground.
const NIGHT_GLOW: DVec3 = DVec3::new(2.5e-4, 3.0e-4, 3.6e-4);
/// The dark side of a new moon, against the full moon.
const EARTHSHINE: f64 = 1e-4;
/// Under a sky that gives this much light, the moon adds nothing and no star shows.
const DAYLIGHT_PER_MOONLIGHT: f64 = 2000.0;
const DAYLIGHT_LUX: f64 = 300.0;

#[derive(Debug, Clone, Copy)]
pub struct Body {
    pub direction: DVec3,
    pub irradiance: DVec3,
    pub angular_radius: f64,
    /// The disc's mean radiance, were it fully lit. Black if it is not drawn.
    disc: DVec3,
}

#[derive(Debug, Clone, Copy)]
pub struct Bodies {
    pub sun: Body,
    pub moon: Body,
    moon_phase_angle: f64,
}

uniform! {
    LightUniform {
        direction: Vec3,
        angular_radius: f32,
        /// Pre-exposed, like `disc`.
        irradiance: Vec3,
        /// The cosine from the camera's zenith.
        rise: f32,
        disc: Vec3,
        unused: f32,
        /// The level unit vector at the camera toward the light's azimuth.
        heading: Vec3,
        level: f32,
    }
}

uniform! {
    NightUniform {
        /// Toward the celestial pole, and toward right ascension 0.
        pole: Vec3,
        /// Pre-exposed irradiance from a star of magnitude 0, or 0 if none shows.
        star_irradiance: f32,
        equinox: Vec3,
        earthshine: f32,
        /// Pre-exposed radiance.
        glow: Vec3,
        unused: f32,
        /// From the moon toward the sun.
        moon_lit_from: Vec3,
        also_unused: f32,
    }
}

impl Bodies {
    pub fn new(environment: &Environment) -> Self {
        let Environment { space, sun, .. } = environment;
        let body = |direction, diameter: f32, irradiance: DVec3, fully_lit: DVec3, drawn: bool| {
            let angular_radius = f64::from(diameter).to_radians() / 2.0;
            let disc = fully_lit * f64::from(drawn) / (PI * angular_radius * angular_radius);
            Body { direction, irradiance, angular_radius, disc }
        };
        let irradiance = rgb(sun.irradiance);
        let sun =
            body(space.toward(sun.azimuth, sun.elevation), sun.angular_diameter, irradiance, irradiance, sun.disc);

        let moon = environment.moon.clone().unwrap_or(Moon { brightness: 0.0, ..Moon::default() });
        let direction = space.toward(moon.azimuth, moon.elevation);
        let by_geometry = || PI - direction.angle_between(sun.direction);
        let phase_angle = moon.phase_angle.map_or_else(by_geometry, |degrees| f64::from(degrees).to_radians());
        let full = MOON_COLOR * FULL_MOON_LUX * f64::from(moon.brightness) / f64::from(space.lux_per_unit);
        let shaded = lommel_seeliger_phase(phase_angle);
        let measured = measured_phase(phase_angle.to_degrees()).min(shaded);
        let moon = body(direction, moon.angular_diameter, full * measured, full * measured / shaded, moon.disc);
        Self { sun, moon, moon_phase_angle: phase_angle }
    }

    /// Irradiance on level ground under a clear sky, to within a few stops.
    pub fn rough_irradiance(&self, environment: &Environment, place: Place) -> f64 {
        let glow = PI * night_glow(environment).y;
        self.sun.rough_irradiance(environment, place) + self.moon.rough_irradiance(environment, place) + glow
    }

    /// 2 when the moon's light matters, and 1 when the sun's alone does.
    pub fn count(&self, environment: &Environment, place: Place) -> u32 {
        let [sun, moon] = [self.sun, self.moon].map(|body| body.rough_irradiance(environment, place));
        // From space, night can be in view beside day.
        let outshone =
            sun > moon * DAYLIGHT_PER_MOONLIGHT && place.height_m < f64::from(environment.sky.atmosphere_height);
        1 + u32::from(moon > 0.0 && !outshone)
    }

    /// The index of the light that clouds cast shadows from.
    pub fn key(&self, environment: &Environment, place: Place) -> u32 {
        // By then the sun has left the highest cloud in view, although twilight still outshines the moon.
        const SUN_ADVANTAGE: f64 = 0.1;
        let [sun, moon] = [self.sun, self.moon].map(|body| body.rough_irradiance(environment, place));
        u32::from(moon > sun * SUN_ADVANTAGE && self.count(environment, place) > 1)
    }

    pub fn night_uniform(&self, environment: &Environment, place: Place, pre_exposure: f64) -> NightUniform {
        let Environment { space, sky, .. } = environment;
        let stars = environment.stars.clone().unwrap_or_default();
        let lux_per_unit = f64::from(space.lux_per_unit);
        let in_air = sky.enabled && place.height_m < f64::from(sky.atmosphere_height) / 4.0;
        let sky_lux = self.sun.rough_irradiance(environment, place) * lux_per_unit;
        let shown = environment.stars.is_some() && !(in_air && sky_lux > DAYLIGHT_LUX * f64::from(stars.brightness));
        let star_lux = MAGNITUDE_ZERO_LUX * f64::from(stars.brightness) * f64::from(shown);
        let (west, south) = f64::from(stars.sidereal_angle).to_radians().sin_cos();
        let meridian = space.toward(180.0, 90.0 - stars.latitude);

        let toward_sun = self.sun.direction.reject_from(self.moon.direction);
        let toward_sun = toward_sun.normalize_or(self.moon.direction.any_orthonormal_vector());
        let (sine, cosine) = self.moon_phase_angle.sin_cos();
        NightUniform {
            pole: space.toward(0.0, stars.latitude).as_vec3(),
            star_irradiance: (star_lux / lux_per_unit * pre_exposure) as f32,
            equinox: (meridian * south - DVec3::X * west).as_vec3(),
            earthshine: (EARTHSHINE * (1.0 - cosine) * 4.0) as f32,
            glow: (night_glow(environment) * pre_exposure).as_vec3(),
            unused: 0.0,
            moon_lit_from: (toward_sun * sine - self.moon.direction * cosine).as_vec3(),
            also_unused: 0.0,
        }
    }
}

impl Body {
    fn rough_irradiance(&self, environment: &Environment, place: Place) -> f64 {
        let radius_m = f64::from(environment.sky.planet_radius);
        let dip = (radius_m / (radius_m + place.height_m.max(0.0))).acos();
        let elevation = self.direction.dot(place.up).clamp(-1.0, 1.0).asin() + dip;
        // Earth's twilight fades about tenfold every 2.5 degrees.
        let twilight = 0.005 * 10f64.powf(elevation.to_degrees().clamp(-20.0, 0.0) / 2.5);
        let share = if environment.sky.enabled { elevation.clamp(0.0, 1.0) + twilight } else { 1.0 };
        self.irradiance.max_element() * share
    }

    pub fn uniform(&self, up: DVec3, pre_exposure: f64) -> LightUniform {
        let across = self.direction.reject_from_normalized(up);
        LightUniform {
            direction: self.direction.as_vec3(),
            angular_radius: self.angular_radius as f32,
            irradiance: (self.irradiance * pre_exposure).as_vec3(),
            rise: self.direction.dot(up) as f32,
            disc: (self.disc * pre_exposure).as_vec3(),
            unused: 0.0,
            heading: if across.length() > 1e-9 { across.normalize() } else { up.any_orthonormal_vector() }.as_vec3(),
            level: across.length() as f32,
        }
    }
}

fn night_glow(environment: &Environment) -> DVec3 {
    let glow = environment.stars.as_ref().map_or(0.0, |stars| stars.glow);
    NIGHT_GLOW * f64::from(glow) / f64::from(environment.space.lux_per_unit)
}

/// The real moon's light against full, from the magnitudes in Allen's Astrophysical Quantities.
fn measured_phase(degrees: f64) -> f64 {
    10f64.powf(-0.4 * (0.026 * degrees + 4e-9 * degrees.powi(4)))
}

/// The light of the disc that the shader draws, against full.
fn lommel_seeliger_phase(radians: f64) -> f64 {
    let half = radians.clamp(1e-6, PI - 1e-3) / 2.0;
    (1.0 + half.sin() * half.tan() * (half / 2.0).tan().ln()).max(1e-9)
}
