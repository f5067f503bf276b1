//! Smoke, mist, rain, snow, spray and lightning.

mod fall;
mod lightning;
mod properties;
mod puffs;
mod spray;
mod targets;

use airlight::{Emitter, EmitterKind, Environment};

use crate::harness::{Shot, perspective, vacuum};

/// The height of the cameras.
const EYE: f64 = 100.0;

/// One still, round, opaque particle due north of the camera.
fn ball(distance: f64, radius: f32) -> Emitter {
    let mut ball = Emitter::new(EmitterKind::Mist, [0.0, EYE - 0.5 * f64::from(radius), -distance]);
    (ball.count, ball.layers, ball.area, ball.height) = (Some(1), 1, Some([0.0; 2]), Some(radius));
    (ball.radius, ball.growth, ball.opacity) = (Some(radius), Some(1.0), Some(1.0));
    (ball.noise, ball.turbulence) = (0.0, 0.0);
    ball
}

/// In empty space, where nothing but they dim a sight.
fn alone(emitters: impl IntoIterator<Item = Emitter>) -> Environment {
    let mut environment = vacuum(40.0);
    environment.emitters.extend(emitters);
    environment
}

fn northward(environment: &Environment, fov: f32, side: u32) -> Shot {
    Shot::new(environment, perspective(EYE, 0.0, 0.0, fov), [side; 2])
}

/// The share of the picture that particles hide.
fn hidden(shot: &Shot) -> f32 {
    1.0 - shot.transmittance().mean().x
}
