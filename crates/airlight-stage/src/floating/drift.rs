//! Carries things with the water's velocity, in fixed steps from time 0, so that no frame depends on the last.

use std::sync::Arc;

use airlight::{Environment, WaterSurface};
use glam::DVec3;

use super::{Footprint, Waters};
use crate::scenery::site::Site;
use crate::{Error, Terrain};

const STEP_S: f64 = 0.25;
/// After this they stay where they are, which bounds the work for a late frame.
const LONGEST_S: f64 = 600.0;

/// Keeps the last two steps, so that playing forward takes one at a time.
#[derive(Debug, Default)]
pub(super) struct Drift {
    starts: Vec<Footprint>,
    /// Only what bears on the water.
    environment: Environment,
    terrain: Option<Arc<Terrain>>,
    surface: WaterSurface,
    /// How many have been taken, and the places before and after the last.
    steps: u32,
    places_m: [Vec<DVec3>; 2],
}

impl Drift {
    pub fn places_m(
        &mut self,
        starts: Vec<Footprint>,
        environment: &Environment,
        site: &Site,
        time_s: f64,
    ) -> Result<Vec<DVec3>, Error> {
        if starts.is_empty() {
            return Ok(Vec::new());
        }
        let mut bare = Environment::default();
        (bare.waters, bare.space) = (environment.waters.clone(), environment.space.clone());
        (bare.sky.enabled, bare.sky.planet_radius) = (environment.sky.enabled, environment.sky.planet_radius);
        let due = time_s.clamp(0.0, LONGEST_S) / STEP_S;
        let (steps, [old, new]) =
            (due as u32 + 1, [&self.terrain, &site.terrain].map(|it| it.as_ref().map(Arc::as_ptr)));
        if steps < self.steps || starts != self.starts || bare != self.environment || old != new {
            self.places_m[1] = starts.iter().map(|start| start.place_m).collect();
            (self.steps, self.starts, self.environment, self.terrain) = (0, starts, bare, site.terrain.clone());
        }
        while self.steps < steps {
            self.surface.update(&self.environment, f64::from(self.steps) * STEP_S)?;
            let waters = Waters { surface: &self.surface, environment: &self.environment, site };
            let next = self.starts.iter().zip(&self.places_m[1]).map(|(start, &place_m)| step(&waters, start, place_m));
            self.places_m[0] = next.collect();
            self.places_m.swap(0, 1);
            self.steps += 1;
        }
        let [before, after] = &self.places_m;
        Ok(before.iter().zip(after).map(|(before, after)| before.lerp(*after, due.fract())).collect())
    }
}

fn step(waters: &Waters, footprint: &Footprint, place_m: DVec3) -> DVec3 {
    let Some((surface_m, velocity)) = waters.at(place_m, footprint) else { return place_m };
    let depth_m = waters.ground_m(place_m).map_or(f64::INFINITY, |ground_m| surface_m - ground_m);
    // It drags as its keel touches, and holds until a wave lifts it again.
    let freedom = (2.0 * depth_m / footprint.draught_m.max(0.02) - 1.0).clamp(0.0, 1.0);
    (place_m + freedom * STEP_S * velocity).with_y(surface_m)
}
