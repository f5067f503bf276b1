use super::Sky;
use super::range::{COORDINATE, all_within, within};
use crate::Error;
use glam::{DVec2, DVec3};

settings! {
    /// How the host's coordinates and light units relate to the planet.
    Space {
        /// Which axis points up at the origin.
        up: UpAxis = UpAxis::Y,
        /// The length of one of the host's units, 1e-6 to 1e6.
        metres_per_unit: f64 = 1.0,
        /// The host's coordinates of the point on the ground where the axes, and the angles of sun and moon, are
        /// defined. To rebase the world, move this with everything else: nothing is recomputed or reset.
        origin: [f64; 3] = [0.0; 3],
        /// Whether the ground curves away from the host's coordinates.
        shape: WorldShape = WorldShape::Round,
        /// Lux in one unit of irradiance, 1e-3 to 1e9. It scales the moon, the stars and exposure values.
        lux_per_unit: f32 = 128_000.0,
    }
}

choice! {
    /// The host's up axis. East is +X in both.
    UpAxis {
        /// +Y is up and -Z is north, as in glTF and Bevy.
        Y,
        /// +Z is up and +Y is north, as in Blender.
        Z,
    }
}

choice! {
    /// How heights are measured.
    WorldShape {
        /// From the planet, whose centre lies below the origin. The ground drops 196 m in 50 km, and the camera can
        /// fly round it.
        Round,
        /// Along the up axis: fog lies level, the sun stands equally high everywhere, and the planet stays centred
        /// below the camera. Most games want this.
        Flat,
    }
}

/// A point as the planet sees it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Place {
    pub height_m: f64,
    /// In the host's axes.
    pub up: DVec3,
}

impl Space {
    /// The unit vector in the host's axes for an azimuth (clockwise from north) and an elevation, in degrees.
    pub fn direction(&self, azimuth: f32, elevation: f32) -> [f32; 3] {
        self.toward(azimuth, elevation).as_vec3().into()
    }

    pub(crate) fn toward(&self, azimuth: f32, elevation: f32) -> DVec3 {
        let (azimuth, elevation) = (f64::from(azimuth).to_radians(), f64::from(elevation).to_radians());
        self.level(DVec2::new(azimuth.sin(), azimuth.cos())) * elevation.cos() + self.zenith() * elevation.sin()
    }

    /// A vector that is given as east and north, in the host's axes.
    pub(crate) fn level(&self, east_north: DVec2) -> DVec3 {
        DVec3::X * east_north.x + self.north() * east_north.y
    }

    pub(crate) fn zenith(&self) -> DVec3 {
        match self.up {
            UpAxis::Y => DVec3::Y,
            UpAxis::Z => DVec3::Z,
        }
    }

    pub(crate) fn north(&self) -> DVec3 {
        self.zenith().cross(DVec3::X)
    }

    pub(crate) fn metres_from_origin(&self, position: [f64; 3]) -> DVec3 {
        (DVec3::from(position) - DVec3::from(self.origin)) * self.metres_per_unit
    }

    pub(crate) fn is_round(&self, sky: &Sky) -> bool {
        sky.enabled && self.shape == WorldShape::Round
    }

    pub(crate) fn place(&self, sky: &Sky, position: [f64; 3]) -> Place {
        let (offset, zenith) = (self.metres_from_origin(position), self.zenith());
        if !self.is_round(sky) {
            return Place { height_m: offset.dot(zenith), up: zenith };
        }
        let radius = f64::from(sky.planet_radius);
        let from_centre = offset + zenith * radius;
        Place { height_m: from_centre.length() - radius, up: from_centre.normalize_or(zenith) }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        within("space.metres_per_unit", self.metres_per_unit, 1e-6..=1e6)?;
        all_within("space.origin", &self.origin, COORDINATE)?;
        within("space.lux_per_unit", self.lux_per_unit, 1e-3..=1e9)
    }
}
