//! Cuts a ray where it crosses given heights.

use glam::DVec3;

use crate::geometry::{Datum, Ray};

/// Ascending heights. Shell `i` lies below height `i`, so there is one more shell than there are heights.
pub(crate) struct Shells {
    pub datum: Datum,
    pub heights: Vec<f64>,
}

/// The part of a ray that is in one shell, in metres along it.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub shell: usize,
    pub start: f64,
    pub end: f64,
}

impl Shells {
    pub fn shell_at(&self, height: f64) -> usize {
        self.heights.partition_point(|&boundary| boundary <= height)
    }

    /// The spans up to `end`, front to back. The last may be endless.
    pub fn spans(&self, ray: Ray, end: f64) -> impl Iterator<Item = Span> {
        // `lowest_at` is where the ray stops descending, and `lowest_squared` its squared radius there.
        let (lowest_at, lowest_squared) = match self.datum {
            Datum::Plane => (if ray.direction.y < 0.0 { f64::INFINITY } else { 0.0 }, 0.0),
            Datum::Sphere { radius } => {
                let from_centre = ray.origin + DVec3::Y * radius;
                let along = from_centre.dot(ray.direction);
                (-along, from_centre.length_squared() - along * along)
            }
        };
        let crossing = move |height: f64, sign: f64| match self.datum {
            Datum::Plane => (ray.direction.y != 0.0).then(|| (height - ray.origin.y) / ray.direction.y),
            Datum::Sphere { radius } => {
                let squared = (radius + height).powi(2) - lowest_squared;
                (squared > 0.0 || sign > 0.0).then(|| lowest_at + sign * squared.max(0.0).sqrt())
            }
        };

        let mut shell = self.shell_at(self.datum.height(ray.origin));
        let mut descending = lowest_at > 0.0;
        let mut start = 0.0;
        std::iter::from_fn(move || {
            if start >= end {
                return None;
            }
            let downward = if descending && shell > 0 { crossing(self.heights[shell - 1], -1.0) } else { None };
            descending = downward.is_some();
            let exit = downward.or_else(|| {
                let ceiling = self.heights.get(shell).filter(|_| lowest_at.is_finite())?;
                crossing(*ceiling, 1.0)
            });
            let span = Span { shell, start, end: exit.unwrap_or(f64::INFINITY).clamp(start, end) };
            shell = if descending { shell - 1 } else { shell + 1 };
            start = span.end;
            Some(span)
        })
    }
}
