//! Questions that a host can ask on the CPU, with no GPU and no wait.

use crate::light::bodies::Bodies;
use crate::media::Medium;
use crate::{Environment, HazeMeasure};
use glam::{DVec3, Vec3};

/// Geometry counts as hidden when less than this much of its light arrives: half a step of an 8-bit picture.
const HIDDEN_TRANSMITTANCE: f64 = 0.002;

impl Environment {
    /// The unit vector toward the sun, in the host's axes.
    pub fn sun_direction(&self) -> [f32; 3] {
        self.space.direction(self.sun.azimuth, self.sun.elevation)
    }

    /// The unit vector, in the host's axes, toward the light that casts shadows for a camera at `position`: the sun,
    /// or at night the moon. Draw the [`ShadowMap`](crate::ShadowMap)s for it.
    pub fn key_light_direction(&self, position: [f64; 3]) -> [f32; 3] {
        let bodies = Bodies::new(self);
        let key = bodies.key(self, self.space.place(&self.sky, position));
        [bodies.sun, bodies.moon][key as usize].direction.as_vec3().into()
    }

    /// Irradiance from the sun on a surface at `position` that faces it, after air, fog and the planet's shadow:
    /// the colour for the host's directional light. It is not pre-exposed.
    pub fn sunlight(&self, position: [f64; 3]) -> [f32; 3] {
        let sun = Bodies::new(self).sun;
        (sun.irradiance * self.transmittance_toward(position, sun.direction, sun.angular_radius)).as_vec3().into()
    }

    /// As [`sunlight`](Self::sunlight), for the moon in its phase. Black if there is no moon.
    pub fn moonlight(&self, position: [f64; 3]) -> [f32; 3] {
        let moon = Bodies::new(self).moon;
        (moon.irradiance * self.transmittance_toward(position, moon.direction, moon.angular_radius)).as_vec3().into()
    }

    /// A [`Camera::pre_exposure`](crate::Camera::pre_exposure) that keeps a picture taken from `position` well
    /// within half floats, from noon to starlight. It is a power of two, and so changes seldom and exactly.
    pub fn pre_exposure(&self, position: [f64; 3]) -> f32 {
        let daylight = Bodies::new(self).rough_irradiance(self, self.space.place(&self.sky, position));
        // What a lamp lights is seldom nearer to it than a few metres, and may be far from the camera.
        let lamplight = self.lights.iter().map(|light| {
            let distance_m = DVec3::from(light.position).distance(position.into()) * self.space.metres_per_unit;
            light.irradiance_at_a_metre(&self.space).max_element() / (distance_m + 5.0).powi(2)
        });
        let glow = self.volumes.iter().map(|volume| 0.1 * f64::from(Vec3::from(volume.emission).max_element()));
        let irradiance = lamplight.chain(glow).fold(daylight, f64::max);
        if irradiance > 0.0 { irradiance.log2().round().clamp(-36.0, 36.0).exp2().recip() as f32 } else { 1.0 }
    }

    /// The distance from `position`, in the host's units, beyond which fog or haze hides all geometry that is no
    /// higher than `highest` metres, so that the host may cull it.
    ///
    /// There is none when the fog never closes: with a `max_opacity` below 1, or where it is too thin.
    pub fn cull_distance(&self, position: [f64; 3], highest: f64) -> Option<f64> {
        let haze = self.haze.as_ref().filter(|haze| haze.max_opacity >= 1.0 && haze.measure == HazeMeasure::Distance);
        let by_fog = self.fog.as_ref().filter(|fog| fog.max_opacity >= 1.0).and_then(|_| {
            // The clearest ray climbs evenly from the camera to the highest geometry. Curvature only lowers it.
            let medium = Medium::new(self);
            let [from, to] = [self.space.place(&self.sky, position).height_m, highest].map(|h| h - medium.floor_m);
            let distance_m = -HIDDEN_TRANSMITTANCE.ln() / medium.fog.mean_density(from, to);
            let inside = !medium.planet || from.max(to) < medium.top_m;
            (inside && distance_m < medium.longest_sight_m()).then_some(distance_m)
        });
        let nearest = [haze.map(|haze| f64::from(haze.end)), by_fog].into_iter().flatten().reduce(f64::min);
        nearest.map(|metres| metres / self.space.metres_per_unit)
    }

    fn transmittance_toward(&self, position: [f64; 3], direction: DVec3, angular_radius: f64) -> DVec3 {
        let place = self.space.place(&self.sky, position);
        let medium = Medium::new(self);
        medium.light_transmittance(place.height_m - medium.floor_m, direction.dot(place.up), angular_radius)
    }
}
