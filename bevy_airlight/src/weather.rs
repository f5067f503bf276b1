//! The weather that the user sets, and what it comes to with all that is placed in it.

use crate::{lights::Lights, placed::Placed};
use airlight::{Environment, UpAxis};
use bevy::prelude::*;
use std::{ops::Deref, sync::Arc};

/// Sky, fog, clouds, rain and frost. The default is a clear day on Earth.
///
/// The brightest `DirectionalLight` takes the place of its sun, unless a light [`FollowsSky`](crate::FollowsSky).
#[derive(Resource, Reflect, Debug, Clone, Default, PartialEq, Deref, DerefMut)]
#[reflect(Resource, Default, Clone)]
pub struct Weather(pub Environment);

/// What was last drawn: the [`Weather`] with Bevy's lights and all components. Give it to a
/// [`WaterSurface`](airlight::WaterSurface), or ask it for sunlight.
///
/// While a setting is out of range, an error is logged and this stays as it was.
#[derive(Resource, Debug, Clone, Default)]
pub struct CurrentWeather {
    /// Always valid, and shared with the render world.
    pub(crate) environment: Arc<Environment>,
    /// Bevy's point and spot lights, which end the environment's list.
    pub(crate) lamps: Vec<Entity>,
}

impl Deref for CurrentWeather {
    type Target = Environment;

    fn deref(&self) -> &Environment {
        &self.environment
    }
}

/// Logs a problem when it starts or changes, and not in every frame.
#[derive(Debug, Default)]
pub(crate) struct Complaint(Option<String>);

impl Complaint {
    pub fn unless_ok<T>(&mut self, outcome: Result<T, impl ToString>) -> Option<T> {
        let problem = outcome.as_ref().err().map(ToString::to_string);
        if let Some(new) = problem.as_ref().filter(|new| self.0.as_ref() != Some(new)) {
            error!("Airlight: {new}");
        }
        self.0 = problem;
        outcome.ok()
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Weather>().init_resource::<Weather>().init_resource::<CurrentWeather>();
    app.add_systems(PreUpdate, advance_frost).add_systems(Last, gather);
}

fn advance_frost(mut weather: ResMut<Weather>, time: Res<Time>) {
    if weather.frost.as_ref().is_some_and(|frost| frost.temperature.is_some()) {
        weather.advance_frost(time.delta_secs_f64());
    }
}

fn gather(
    weather: Res<Weather>,
    lights: Lights,
    placed: Placed,
    mut current: ResMut<CurrentWeather>,
    mut complaint: Local<Complaint>,
) {
    let mut environment = weather.0.clone();
    placed.add_to(&mut environment);
    lights.set_sun(&mut environment);
    let lamps = lights.add_lamps(&mut environment);
    let outcome = match environment.space.up {
        UpAxis::Y if environment == *current.environment => Ok(()),
        UpAxis::Y => environment.validate().map_err(|error| error.to_string()),
        _ => Err("space.up must be Y, as Bevy's is".to_owned()),
    };
    if complaint.unless_ok(outcome).is_some() {
        *current = CurrentWeather { environment: Arc::new(environment), lamps };
    }
}
