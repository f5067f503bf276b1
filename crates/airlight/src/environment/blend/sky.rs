//! Blends the planet, its air and the lights in its sky.

use super::{mix::Mix, parts::Part};
use crate::environment::{Aerosol, Environment, Moon, Ozone, Rayleigh, Sky, Space, Stars, Sun};

impl Mix {
    pub fn space(self, from: &Space, to: &Space) -> Space {
        Space {
            metres_per_unit: self.ratio(from.metres_per_unit, to.metres_per_unit),
            origin: self.point(from.origin, to.origin),
            lux_per_unit: self.length(from.lux_per_unit, to.lux_per_unit),
            ..self.nearer(from, to).clone()
        }
    }

    pub fn sky(self, from: &Sky, to: &Sky) -> Sky {
        let (from, to) = match (from.enabled, to.enabled) {
            (true, false) => (from, &emptied(from)),
            (false, true) => (&emptied(to), to),
            _ => (from, to),
        };
        Sky {
            planet_radius: self.length(from.planet_radius, to.planet_radius),
            atmosphere_height: self.length(from.atmosphere_height, to.atmosphere_height),
            ground_albedo: self.color(from.ground_albedo, to.ground_albedo),
            rayleigh: Rayleigh {
                scattering: self.colored_strength(from.rayleigh.scattering, to.rayleigh.scattering),
                scale_height: self.length(from.rayleigh.scale_height, to.rayleigh.scale_height),
            },
            aerosol: Aerosol {
                scattering: self.colored_strength(from.aerosol.scattering, to.aerosol.scattering),
                absorption: self.colored_strength(from.aerosol.absorption, to.aerosol.absorption),
                scale_height: self.length(from.aerosol.scale_height, to.aerosol.scale_height),
                g: self.linear(from.aerosol.g, to.aerosol.g),
            },
            ozone: Ozone {
                absorption: self.colored_strength(from.ozone.absorption, to.ozone.absorption),
                center: self.linear(from.ozone.center, to.ozone.center),
                width: self.length(from.ozone.width, to.ozone.width),
            },
            ..self.nearer(from, to).clone()
        }
    }

    pub fn sun(self, from: &Sun, to: &Sun) -> Sun {
        Sun {
            azimuth: self.angle(from.azimuth, to.azimuth),
            elevation: self.linear(from.elevation, to.elevation),
            irradiance: self.colored_strength(from.irradiance, to.irradiance),
            angular_diameter: self.length(from.angular_diameter, to.angular_diameter),
            ..self.nearer(from, to).clone()
        }
    }

    /// A phase that follows the sun is worked out if the other side's is given.
    pub fn moon(self, from: &Environment, to: &Environment) -> Option<Moon> {
        let any_given = [from, to].iter().any(|side| side.moon.as_ref().is_some_and(|moon| moon.phase_angle.is_some()));
        let [from, to] = [from, to].map(|Environment { space, sun, moon, .. }| {
            let mut moon = moon.clone()?;
            if any_given && moon.phase_angle.is_none() {
                let [sun, body] =
                    [space.toward(sun.azimuth, sun.elevation), space.toward(moon.azimuth, moon.elevation)];
                moon.phase_angle = Some((180.0 - body.angle_between(sun).to_degrees()).clamp(0.0, 180.0) as f32);
            }
            Some(moon)
        });
        self.optional(&from, &to)
    }
}

/// A black planet with no air: the nearest that an enabled sky comes to none.
fn emptied(sky: &Sky) -> Sky {
    let mut sky = Sky { ground_albedo: [0.0; 3], ..sky.clone() };
    [sky.rayleigh.scattering, sky.aerosol.scattering, sky.aerosol.absorption, sky.ozone.absorption] = [[0.0; 3]; 4];
    sky
}

impl Part for Moon {
    fn unseen(&self) -> Self {
        Self { brightness: 0.0, ..self.clone() }
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        Self {
            azimuth: mix.angle(self.azimuth, other.azimuth),
            elevation: mix.linear(self.elevation, other.elevation),
            phase_angle: self.phase_angle.zip(other.phase_angle).map(|(from, to)| mix.linear(from, to)),
            brightness: mix.strength(self.brightness, other.brightness),
            angular_diameter: mix.length(self.angular_diameter, other.angular_diameter),
            ..mix.nearer(self, other).clone()
        }
    }
}

impl Part for Stars {
    fn unseen(&self) -> Self {
        Self { brightness: 0.0, glow: 0.0, ..self.clone() }
    }

    fn morph(&self, other: &Self, mix: Mix) -> Self {
        Self {
            brightness: mix.strength(self.brightness, other.brightness),
            glow: mix.strength(self.glow, other.glow),
            latitude: mix.linear(self.latitude, other.latitude),
            sidereal_angle: mix.angle(self.sidereal_angle, other.sidereal_angle),
        }
    }
}
