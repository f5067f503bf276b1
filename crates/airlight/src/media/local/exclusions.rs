//! Spaces that media stay out of.

use crate::environment::pose::rotation;
use crate::gpu::{source, uniform};
use crate::media::shape::{SHAPE, rows};
use crate::{Environment, Exclusion, Space, VolumeShape, local};
use glam::{DMat3, DVec3, DVec4};

source!(EXCLUSIONS = "exclusions.wgsl", [SHAPE, local::STORE]);

/// A hull of n points has at most 2n - 4 faces.
pub const MAX_PLANES: usize = 2 * Exclusion::MAX_POINTS;

uniform! {
    ExclusionUniform {
        /// Rows of the map from an offset from the camera to its cube. A hull lies within that cube.
        cube_x: [f32; 4],
        cube_y: [f32; 4],
        cube_z: [f32; 4],
        round: u32,
        first_plane: u32,
        end_plane: u32,
        unused: u32,
    }
}

#[derive(Debug)]
struct Placed {
    settings: Exclusion,
    center_m: DVec3,
    half_edges: DMat3,
    /// In its cube, facing out.
    planes: Vec<[f32; 4]>,
}

#[derive(Debug, Default)]
pub struct Exclusions(Vec<Placed>);

impl Exclusions {
    pub fn update(&mut self, environment: &Environment) {
        let mut last = std::mem::take(&mut self.0).into_iter();
        self.0 = environment.exclusions.iter().map(|new| Placed::new(new, &environment.space, last.next())).collect();
    }

    fn mask(&self, is_wanted: impl Fn(&Placed) -> bool) -> u32 {
        (0..).zip(&self.0).filter(|(_, placed)| is_wanted(placed)).map(|(index, _)| 1 << index).sum()
    }

    /// A bit for each that removes one of [`Exclusion::MEDIA`].
    pub fn removing(&self, medium: &str) -> u32 {
        self.mask(|placed| placed.settings.removes(medium))
    }

    /// A bit for each that may cut into the volume of this name within this sphere.
    pub fn cutting(&self, name: &str, center_m: DVec3, radius_m: f64) -> u32 {
        self.mask(|Placed { settings, center_m: own_m, half_edges, .. }| {
            own_m.distance(center_m) < radius_m + (half_edges.abs() * DVec3::ONE).length()
                && (settings.removes("volumes") || settings.removes(name))
        })
    }

    pub fn uniforms(&self, eye_m: DVec3) -> (Vec<ExclusionUniform>, Vec<[f32; 4]>) {
        let mut planes = Vec::new();
        let uniform = |placed: &Placed| {
            let [cube_x, cube_y, cube_z] = rows(placed.half_edges.inverse(), placed.center_m - eye_m);
            let round = (placed.settings.shape == VolumeShape::Ellipsoid && placed.planes.is_empty()).into();
            let first_plane = planes.len() as u32;
            planes.extend(&placed.planes);
            ExclusionUniform { cube_x, cube_y, cube_z, round, first_plane, end_plane: planes.len() as u32, unused: 0 }
        };
        (self.0.iter().map(uniform).collect(), planes)
    }
}

impl Placed {
    fn new(settings: &Exclusion, space: &Space, last: Option<Self>) -> Self {
        let points = settings.points.iter().map(|point| DVec3::from(*point));
        let bounds = points.clone().reduce(DVec3::min).zip(points.clone().reduce(DVec3::max));
        let (middle_m, size_m) =
            bounds.map_or((DVec3::ZERO, settings.size.into()), |(low, high)| (low.midpoint(high), high - low));
        let planes = match last.filter(|last| last.settings.points == settings.points) {
            Some(last) => last.planes,
            None => hull(&points.map(|point| 2.0 * (point - middle_m) / size_m).collect::<Vec<_>>()),
        };
        let turn = rotation(space, [settings.yaw, settings.pitch, settings.roll]);
        let center_m = space.metres_from_origin(settings.center) + turn * middle_m;
        Self { settings: settings.clone(), center_m, half_edges: turn * DMat3::from_diagonal(0.5 * size_m), planes }
    }
}

/// The planes through three points that have all others behind them. There are too few points for a cleverer way to pay.
fn hull(points: &[DVec3]) -> Vec<[f32; 4]> {
    let mut planes: Vec<DVec4> = Vec::new();
    let triples = (0..points.len()).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
    for [a, b, c] in triples.map(|triple| triple.map(|index| points[index])) {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        for plane in [normal, -normal].map(|normal| normal.extend(-normal.dot(a))) {
            if points.iter().all(|point| plane.dot(point.extend(1.0)) < 1e-9)
                && !planes.iter().any(|known| known.abs_diff_eq(plane, 1e-5))
            {
                planes.push(plane);
            }
        }
    }
    planes.into_iter().take(MAX_PLANES).map(|plane| plane.as_vec4().into()).collect()
}
