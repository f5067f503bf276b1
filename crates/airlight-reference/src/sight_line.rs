//! The view ray through air and fog, tabulated once for all its samples.
//!
//! Most rays through clear air would leave without scattering. With the table every sample scatters, the samples are
//! spread evenly, and single scattering is a plain sum.

use crate::Rgb;
use crate::geometry::Ray;
use crate::path::{Scatterer, Vertex};
use crate::strata::Strata;

const STEPS_PER_SHELL: f64 = 16.0;
const GREATEST_STEP_DEPTH: f64 = 0.05;
/// The line ends when every colour is this many optical depths away.
const OPAQUE_DEPTH: f64 = 20.0;

struct Step {
    start: f64,
    end: f64,
    /// Optical depth from the eye to the start and to the end.
    depths: [Rgb; 2],
    /// The summed strengths of the steps before this one, and with it.
    strengths: [f64; 2],
}

pub(crate) struct SightLine<'a> {
    strata: &'a Strata,
    ray: Ray,
    steps: Vec<Step>,
    /// Where the line ends: at the ground, at the given end, or where nothing more shows.
    pub end: f64,
    /// The ground, if it is seen.
    ground: Option<Vertex>,
    /// The share of the background that air and fog let through.
    pub open: Rgb,
}

impl<'a> SightLine<'a> {
    pub fn new(strata: &'a Strata, ray: Ray, end: Option<f64>) -> Self {
        let mut line =
            SightLine { strata, ray, steps: vec![], end: end.unwrap_or(f64::INFINITY), ground: None, open: Rgb::ZERO };
        let (mut depth, mut strength) = (Rgb::ZERO, 0.0);
        for span in strata.shells.spans(ray, line.end).filter(|span| strata.fills(span.shell)) {
            if let (0, Some(planet)) = (span.shell, &strata.planet) {
                let position = ray.at(span.start);
                let scatterer =
                    Scatterer::Surface { albedo: planet.ground_albedo, normal: strata.shells.datum.up(position) };
                let ground = Vertex { position, heading: ray.direction, scatterer, weight: (-depth).exp() };
                line.ground = end.is_none().then_some(ground);
                line.end = span.start;
                return line;
            }
            let mut start = span.start;
            while start < span.end {
                // A colour that is already lost must not hold back the steps of the others.
                let seen = depth.cmplt(Rgb::splat(OPAQUE_DEPTH));
                let extinction = Rgb::select(seen, strata.along(ray, start).extinction, Rgb::ZERO).max_element();
                let length = ((span.end - span.start) / STEPS_PER_SHELL).min(GREATEST_STEP_DEPTH / extinction);
                if !seen.any() || !length.is_finite() {
                    line.end = start;
                    return line;
                }
                let end = (start + length).max(start.next_up()).min(span.end);
                let mut step = Step {
                    start,
                    end,
                    depths: [depth, depth + strata.short_depth(ray, start, end)],
                    strengths: [strength; 2],
                };
                step.strengths[1] += line.vertex(&step, 0.5).strength();
                (start, depth, strength) = (end, step.depths[1], step.strengths[1]);
                line.steps.push(step);
            }
        }
        if end.is_none() {
            line.open = (-depth).exp();
        }
        line
    }

    /// The event at `part` of the way through a step, weighted to stand for all of the step.
    fn vertex(&self, step: &Step, part: f64) -> Vertex {
        let length = step.end - step.start;
        let distance = step.start + part * length;
        Vertex {
            position: self.ray.at(distance),
            heading: self.ray.direction,
            scatterer: Scatterer::Strata(self.strata.along(self.ray, distance)),
            weight: (-step.depths[0].lerp(step.depths[1], part)).exp() * length,
        }
    }

    /// Events whose sum is the integral along the line.
    pub fn quadrature(&self) -> impl Iterator<Item = Vertex> {
        self.steps.iter().map(|step| self.vertex(step, 0.5)).chain(self.ground)
    }

    /// For `choice` uniform from 0 to 1, one event that stands for the whole line, with its distance.
    pub fn sample(&self, choice: f64) -> Option<(f64, Vertex)> {
        let in_media = self.steps.last().map_or(0.0, |step| step.strengths[1]);
        let on_ground = self.ground.map_or(0.0, |ground| ground.strength());
        let total = in_media + on_ground;
        let chosen = choice * total;
        let (distance, vertex, strength) =
            match self.steps.get(self.steps.partition_point(|step| step.strengths[1] <= chosen)) {
                Some(step) => {
                    let strength = step.strengths[1] - step.strengths[0];
                    let part = (chosen - step.strengths[0]) / strength;
                    (step.start + part * (step.end - step.start), self.vertex(step, part), strength)
                }
                None => (self.end, self.ground.filter(|_| on_ground > 0.0)?, on_ground),
            };
        Some((distance, Vertex { weight: vertex.weight * (total / strength), ..vertex }))
    }

    /// Of air and fog, from the eye to `distance`.
    pub fn transmittance(&self, distance: f64) -> Rgb {
        let begun = self.steps.partition_point(|step| step.start < distance);
        self.steps[..begun].last().map_or(Rgb::ONE, |step| {
            let part = ((distance - step.start) / (step.end - step.start)).min(1.0);
            (-step.depths[0].lerp(step.depths[1], part)).exp()
        })
    }
}
