//! Procedural clouds as the path tracer's media. Their density is read through queries, so only light is compared.

use std::sync::Arc;

use airlight::{Environment, Query};
use airlight_reference::{Grid, Layer, Phase, Rgb, Shape, Volume};
use glam::{DVec3, USizeVec3};

use super::{Shot, ask, perspective};

/// The default of every sort of cloud.
const ASYMMETRY: f64 = 0.85;

/// Extinction at each cell's centre, and the greatest of them. `place` maps the unit cube to the world.
fn bake(environment: &Environment, cells: [usize; 3], place: impl Fn(DVec3) -> DVec3) -> (Grid, f64) {
    let count = USizeVec3::from(cells);
    let queries = (0..count.element_product()).map(|index| {
        let cell = USizeVec3::new(index % count.x, index / count.x % count.y, index / (count.x * count.y));
        Query::Density(place((cell.as_dvec3() + 0.5) / count.as_dvec3()).into())
    });
    let values = ask(&Shot::new(environment, perspective(2.0, 0.0, 0.0, 60.0), [1, 1]), queries);
    let peak = values.iter().copied().fold(0.0, f32::max);
    assert!(peak > 0.0, "there is no cloud to bake");
    (Grid::new(cells, values).unwrap(), peak.into())
}

/// All the cloud within a box.
pub fn baked_box(environment: &Environment, center: DVec3, size: DVec3, cell_m: f64) -> Volume {
    let (grid, _) = bake(environment, (size / cell_m).as_usizevec3().into(), |unit| center + (unit - 0.5) * size);
    let (shape, phase) = (Shape::Grid(Arc::new(grid)), Phase::new(ASYMMETRY));
    Volume { shape, center, size, yaw: 0.0, extinction: 1.0, albedo: Rgb::ONE, phase }
}

/// An endless deck between two heights: true within `width_m` about the origin, and mirrored beyond.
pub fn baked_deck(environment: &Environment, [bottom, top]: [f64; 2], width_m: f64, cells: [usize; 3]) -> Layer {
    let curvature = if environment.sky.enabled { f64::from(environment.sky.planet_radius).recip() } else { 0.0 };
    let drop_m = move |x: f64, z: f64| 0.5 * curvature * (x * x + z * z);
    let (grid, peak) = bake(environment, cells, |unit| {
        let [x, z] = [unit.x, unit.z].map(|share| (share - 0.5) * width_m);
        DVec3::new(x, bottom + unit.y * (top - bottom) - drop_m(x, z), z)
    });
    let extinction = Arc::new(move |at: DVec3| {
        let [x, z] = [at.x, at.z].map(|metres| ((metres / width_m - 0.5).rem_euclid(2.0) - 1.0).abs());
        grid.density(DVec3::new(x, (at.y + drop_m(at.x, at.z) - bottom) / (top - bottom), z))
    });
    Layer { bottom, top, extinction, majorant: 1.001 * peak, albedo: Rgb::ONE, phase: Phase::new(ASYMMETRY) }
}
