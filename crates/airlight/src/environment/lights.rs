use super::range::{ANY_ANGLE, LIGHT, all_within, within};
use crate::Error;

settings! {
    /// A directional light above the atmosphere.
    Sun {
        /// Degrees clockwise from north, seen from above the world's origin.
        azimuth: f32 = 90.0,
        /// Degrees above the horizon there, -90 to 90.
        elevation: f32 = 30.0,
        /// On a surface that faces it, above the atmosphere: 0 to 1e9. For photometric units set this to 128,000
        /// and [`Space::lux_per_unit`](crate::Space::lux_per_unit) to 1.
        irradiance: [f32; 3] = [1.0; 3],
        /// Whether the disc itself is drawn.
        disc: bool = true,
        /// Degrees, 0.01 to 20. A larger disc gives the same light.
        angular_diameter: f32 = 0.533,
    }
}

settings! {
    /// A second directional light, as bright as the real moon in its phase.
    Moon {
        /// Degrees clockwise from north.
        azimuth: f32 = 180.0,
        /// Degrees above the horizon, -90 to 90.
        elevation: f32 = 30.0,
        /// Degrees from full (0) to new (180). Without it the phase follows from where the sun is.
        phase_angle: Option<f32> = None,
        /// Times the real moon's light, 0 to 1e6.
        brightness: f32 = 1.0,
        /// Whether the disc itself is drawn.
        disc: bool = true,
        /// Degrees, 0.01 to 20. A larger disc gives the same light.
        angular_diameter: f32 = 0.518,
    }
}

settings! {
    /// Stars, the Milky Way and airglow. The stars are procedural: real in number, brightness and colour, but they
    /// form no real constellations.
    Stars {
        /// Times the real stars' light, 0 to 1e6.
        brightness: f32 = 1.0,
        /// Times the even glow of a dark night sky, which lights a moonless night: 0 to 1e6.
        glow: f32 = 1.0,
        /// The celestial pole's elevation in the north, in degrees: -90 to 90.
        latitude: f32 = 45.0,
        /// How far the sky has turned about the pole (local sidereal time), in degrees.
        sidereal_angle: f32 = 0.0,
    }
}

impl Sun {
    pub(super) fn validate(&self) -> Result<(), Error> {
        within("sun.azimuth", self.azimuth, ANY_ANGLE)?;
        within("sun.elevation", self.elevation, -90.0..=90.0)?;
        all_within("sun.irradiance", &self.irradiance, LIGHT)?;
        within("sun.angular_diameter", self.angular_diameter, 0.01..=20.0)
    }
}

impl Moon {
    pub(super) fn validate(&self) -> Result<(), Error> {
        within("moon.azimuth", self.azimuth, ANY_ANGLE)?;
        within("moon.elevation", self.elevation, -90.0..=90.0)?;
        within("moon.phase_angle", self.phase_angle.unwrap_or(0.0), 0.0..=180.0)?;
        within("moon.brightness", self.brightness, 0.0..=1e6)?;
        within("moon.angular_diameter", self.angular_diameter, 0.01..=20.0)
    }
}

impl Stars {
    pub(super) fn validate(&self) -> Result<(), Error> {
        within("stars.brightness", self.brightness, 0.0..=1e6)?;
        within("stars.glow", self.glow, 0.0..=1e6)?;
        within("stars.latitude", self.latitude, -90.0..=90.0)?;
        within("stars.sidereal_angle", self.sidereal_angle, ANY_ANGLE)
    }
}
