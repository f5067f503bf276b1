use super::range::{ASYMMETRY, FRACTION, all_within, within};
use crate::Error;

settings! {
    /// The planet and its air. The defaults are Earth's, after Hillaire (2020).
    Sky {
        /// Without it there is black vacuum and no planet, and heights are measured along the up axis.
        enabled: bool = true,
        /// In metres, 1e3 to 1e8.
        planet_radius: f32 = 6360e3,
        /// Where air and fog end, in metres above the ground: 100 to 1e7.
        atmosphere_height: f32 = 100e3,
        /// The planet is a Lambertian backdrop, which also lights the air from below.
        ground_albedo: [f32; 3] = [0.3; 3],
        /// The molecules, which make the sky blue.
        rayleigh: Rayleigh = Rayleigh::default(),
        /// Dust and droplets, which make it hazy.
        aerosol: Aerosol = Aerosol::default(),
        /// The absorbing layer that keeps twilight blue.
        ozone: Ozone = Ozone::default(),
        /// Without it light scatters once, in air and fog alike: Nishita's classic sky.
        multiple_scattering: bool = true,
    }
}

settings! {
    /// Scattering by molecules, thinning exponentially with height.
    Rayleigh {
        /// Per metre at the ground, 0 to 0.01.
        scattering: [f32; 3] = [5.802e-6, 13.558e-6, 33.1e-6],
        /// The rise in metres over which density falls by e, 10 to 1e6.
        scale_height: f32 = 8000.0,
    }
}

settings! {
    /// Scattering and absorption by particles, thinning exponentially with height.
    Aerosol {
        /// Per metre at the ground, 0 to 0.01.
        scattering: [f32; 3] = [3.996e-6; 3],
        /// Per metre at the ground, 0 to 0.01.
        absorption: [f32; 3] = [0.444e-6; 3],
        /// The rise in metres over which density falls by e, 10 to 1e6.
        scale_height: f32 = 1200.0,
        /// Asymmetry of the Cornette-Shanks phase function, -0.95 to 0.98.
        g: f32 = 0.8,
    }
}

settings! {
    /// An absorbing layer whose density is a tent in height.
    Ozone {
        /// Per metre at the tent's peak, 0 to 0.01.
        absorption: [f32; 3] = [0.650e-6, 1.881e-6, 0.085e-6],
        /// Height of the peak in metres, 0 to 1e7.
        center: f32 = 25_000.0,
        /// From foot to foot in metres, 1 to 1e7.
        width: f32 = 30_000.0,
    }
}

impl Sky {
    pub(super) fn validate(&self) -> Result<(), Error> {
        within("sky.planet_radius", self.planet_radius, 1e3..=1e8)?;
        within("sky.atmosphere_height", self.atmosphere_height, 100.0..=1e7)?;
        all_within("sky.ground_albedo", &self.ground_albedo, FRACTION)?;
        all_within("sky.rayleigh.scattering", &self.rayleigh.scattering, 0.0..=0.01)?;
        within("sky.rayleigh.scale_height", self.rayleigh.scale_height, 10.0..=1e6)?;
        all_within("sky.aerosol.scattering", &self.aerosol.scattering, 0.0..=0.01)?;
        all_within("sky.aerosol.absorption", &self.aerosol.absorption, 0.0..=0.01)?;
        within("sky.aerosol.scale_height", self.aerosol.scale_height, 10.0..=1e6)?;
        within("sky.aerosol.g", self.aerosol.g, ASYMMETRY)?;
        all_within("sky.ozone.absorption", &self.ozone.absorption, 0.0..=0.01)?;
        within("sky.ozone.center", self.ozone.center, 0.0..=1e7)?;
        within("sky.ozone.width", self.ozone.width, 1.0..=1e7)
    }
}
