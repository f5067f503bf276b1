//! Bevy's lights as the sun and as lamps in the fog.

use crate::Weather;
use airlight::{Environment, Light, Spot};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use std::f32::consts::PI;

/// Materials divide a light's colour out again, so none may be 0.
const FAINTEST_LUX: f32 = 1e-6;

/// Makes a `DirectionalLight` follow the [`Weather`]'s sun, and at night its moon, in direction and colour.
#[derive(Component, Reflect, Debug, Clone, Default)]
#[reflect(Component, Default, Clone)]
#[require(DirectionalLight)]
pub struct FollowsSky;

/// Keeps a light from glowing in fog, which saves its cost, and a directional one from being taken for the sun.
#[derive(Component, Reflect, Debug, Clone, Default)]
#[reflect(Component, Default, Clone)]
pub struct NotInFog;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<FollowsSky>().register_type::<NotInFog>();
    app.add_systems(PostUpdate, follow_sky.before(TransformSystems::Propagate));
}

fn follow_sky(
    weather: Res<Weather>,
    lights: Query<(&mut DirectionalLight, &mut Transform), With<FollowsSky>>,
    mut is_valid: Local<Option<bool>>,
) {
    if weather.is_changed() {
        *is_valid = None;
    }
    if lights.is_empty() || !*is_valid.get_or_insert_with(|| weather.validate().is_ok()) {
        return;
    }
    let [east, up, south] = weather.space.origin;
    let place = [east, up + 2.0 / weather.space.metres_per_unit, south];
    let irradiance = Vec3::from(weather.sunlight(place)) + Vec3::from(weather.moonlight(place));
    let lux = (irradiance * weather.space.lux_per_unit).max(Vec3::splat(FAINTEST_LUX));
    for (mut light, mut transform) in lights {
        light.illuminance = lux.max_element();
        light.color = LinearRgba::from_vec3(lux / light.illuminance).into();
        transform.look_to(-Vec3::from(weather.key_light_direction(place)), Vec3::Y);
    }
}

#[derive(SystemParam)]
pub(crate) struct Lights<'w, 's> {
    directional: Query<
        'w,
        's,
        (&'static DirectionalLight, &'static GlobalTransform, &'static InheritedVisibility, Has<FollowsSky>),
        Without<NotInFog>,
    >,
    lamps: Query<
        'w,
        's,
        (Entity, AnyOf<(&'static PointLight, &'static SpotLight)>, &'static GlobalTransform, &'static ViewVisibility),
        Without<NotInFog>,
    >,
}

impl Lights<'_, '_> {
    pub fn set_sun(&self, environment: &mut Environment) {
        if self.directional.iter().any(|(.., follows_sky)| follows_sky) {
            return;
        }
        let visible = self.directional.iter().filter(|(_, _, visibility, _)| visibility.get());
        let Some((light, transform, ..)) = visible.max_by(|a, b| a.0.illuminance.total_cmp(&b.0.illuminance)) else {
            return;
        };
        let (toward, sun) = (transform.back(), &mut environment.sun);
        sun.azimuth = toward.x.atan2(-toward.z).to_degrees();
        sun.elevation = toward.y.atan2(toward.xz().length()).to_degrees().clamp(-90.0, 90.0);
        sun.irradiance =
            (light.color.to_linear().to_vec3() * light.illuminance / environment.space.lux_per_unit).into();
    }

    /// Gives the entities of those that it has added.
    pub fn add_lamps(&self, environment: &mut Environment) -> Vec<Entity> {
        let metres_per_unit = environment.space.metres_per_unit as f32;
        let lamp = |color: Color, lumens: f32, range: f32, radius: f32, transform: &GlobalTransform| {
            let mut lamp = Light::new(transform.translation().as_dvec3().into(), color.to_linear().to_vec3().into());
            // Bevy spreads a spot's lumens over the whole sphere too, and its light falls off by its own units.
            lamp.candela = Some(lumens / (4.0 * PI) * metres_per_unit.powi(2));
            (lamp.range, lamp.radius) = (Some((range * metres_per_unit).clamp(0.01, 1e6)), radius * metres_per_unit);
            lamp
        };
        let visible = self.lamps.iter().filter(|(.., visibility)| visibility.get());
        let lamps = visible.filter_map(|(entity, (point, spot), transform, _)| {
            let spot = spot.map(|spot| {
                let outer = spot.outer_angle.to_degrees().clamp(0.1, 89.0);
                let mut lamp = lamp(spot.color, spot.intensity, spot.range, spot.radius, transform);
                let inner = spot.inner_angle.to_degrees().clamp(0.0, outer);
                lamp.spot = Some(Spot::new(transform.forward().to_array(), inner, outer));
                lamp
            });
            let point = point.map(|point| lamp(point.color, point.intensity, point.range, point.radius, transform));
            Some((entity, spot.or(point)?))
        });
        let (entities, lamps): (_, Vec<_>) = lamps.take(Light::MAX.saturating_sub(environment.lights.len())).unzip();
        environment.lights.extend(lamps);
        entities
    }
}
