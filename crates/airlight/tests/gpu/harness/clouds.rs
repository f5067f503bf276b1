//! Clouds to test with, and how their light is judged.

use airlight::{CloudKind, CloudLayer, Environment, Grid, Volume, VolumeShape, WeatherMap};
use airlight_reference::{Sampling, Scene, Tracer};
use glam::{USizeVec3, Vec3};

use super::Shot;

pub fn with_layer(mut environment: Environment, kind: CloudKind, coverage: f32) -> Environment {
    environment.cloud_layers.push(CloudLayer::new(kind, coverage));
    environment
}

/// A map with cloud in a square about the origin, which fades to none within `width_m` over `ramp` sixteenths of it.
pub fn island(width_m: f64, ramp: usize) -> WeatherMap {
    let inner = |place: usize| place.min(15 - place).min(ramp) as f32 / ramp as f32;
    let values: Vec<_> = (0..256).map(|index| inner(index % 16) * inner(index / 16)).collect();
    let mut map = WeatherMap::default();
    (map.image, map.size) = (Some(Grid::new([16, 16, 1], &values).unwrap()), [width_m; 2]);
    map
}

pub fn ellipsoid(center: [f64; 3], size: [f64; 3], extinction: f32) -> Volume {
    let mut volume = Volume::default();
    (volume.shape, volume.center, volume.size, volume.extinction) = (VolumeShape::Ellipsoid, center, size, extinction);
    volume
}

/// The same volume with an even grid, so that it is marched.
pub fn marched(mut volume: Volume) -> Volume {
    static EVEN: std::sync::LazyLock<Grid> = std::sync::LazyLock::new(|| Grid::new([1; 3], &[1.0]).unwrap());
    volume.grid = Some(EVEN.clone());
    volume
}

/// A grid with a large and a small soft blob, which no mirror or swap of axes leaves alone, and the tracer's copy.
pub fn puff() -> (Grid, airlight_reference::Grid) {
    let size = USizeVec3::new(24, 20, 16);
    let density = |index: usize| {
        let cell = USizeVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y));
        let place = (cell.as_vec3() + 0.5) / size.as_vec3();
        let blob = |center: Vec3, radius: f32| (1.0 - place.distance_squared(center) / radius.powi(2)).max(0.0).powi(2);
        blob(Vec3::new(0.42, 0.42, 0.45), 0.4) + 1.5 * blob(Vec3::new(0.7, 0.7, 0.62), 0.27)
    };
    let values: Vec<_> = (0..size.element_product()).map(density).collect();
    (Grid::new(size.into(), &values).unwrap(), airlight_reference::Grid::new(size.into(), values).unwrap())
}

/// Both the summed error and that of the median lit pixel are within 20%.
///
/// A forward phase function makes tracing noisy, so pixels are pooled, to at least 10,000 paths each.
#[track_caller]
pub fn assert_clouds_like_path_tracing(shot: Shot, scene: Scene, what: &str) {
    const LIMIT: f32 = 0.20;
    let pool = (shot.size[0] / 5).max(3);
    let traced =
        shot.traced_by(&Tracer::new(scene).unwrap(), Sampling::new((10_000 / (pool * pool)).max(250))).shrunk(pool);
    let found = shot.with_sharp_clouds().settled().shrunk(pool);
    let (summed, median) = (found.summed_error(&traced), found.median_error(&traced));
    let gain = found.mean().element_sum() / traced.mean().element_sum();
    let report = format!("{what}: summed error {summed:.3}, median {median:.3}, {gain:.3} times as bright");
    println!("{report}");
    assert!(summed <= LIMIT && median <= LIMIT, "{report} (limit {LIMIT})");
}
