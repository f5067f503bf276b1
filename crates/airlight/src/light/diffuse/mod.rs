//! Solves for diffuse light in air and height fog, with its dependence on direction.
//!
//! The medium is the same all round the planet, so diffuse light depends only on height, the light's elevation and
//! the direction. One table over those serves every camera and every place of sun and moon: it is solved only when
//! the medium changes. An isotropic table (Hillaire 2020) is cheaper, but is 11% off in haze and has no answer for fog.
//!
//! The solver alternates `gather`, which traces radiance along rays over the sphere, and `scatter`. Each round adds
//! one order of scattering, and dense fog needs thousands. So after each gather `column` estimates all the
//! missing orders at once by diffusion, and the rounds only have to mend directions and boundaries.

mod shells;

use super::axes::{Axes, HEIGHTS, SUN_ANGLES};
use super::{DEPTH_RISES, DIRECT, LAYOUT, TABLES};
use crate::frame::WORLD_FRAME;
use crate::gpu::{Binding, Buffer, Dimension, Owner, Pass, Recording, Texture, shader, source};
use crate::media::phase::SplitPhase;
use crate::media::{self, Medium};
pub use shells::{Shell, Solver};

source!(CELL = "cell.wgsl", [LAYOUT, media::PHASE], [SplitPhase::wgsl, Shell::wgsl, Solver::wgsl, sizes]);
source!(DEPTH = "depth.wgsl", [CELL]);
source!(GATHER = "gather.wgsl", [CELL, DIRECT]);
source!(COLUMN = "column.wgsl", [CELL]);
source!(SCATTER = "scatter.wgsl", [CELL]);
source!(RESOLVE = "resolve.wgsl", [CELL]);

/// Directions that radiance is gathered from, over the half of the sphere on one side of the light.
const ELEVATIONS: u32 = 16;
const AZIMUTHS: u32 = 8;
/// Directions that the source is kept for between rounds. With four turns, dense fog loses 5% of its light.
const ROUND_ANGLES: u32 = 16;
const ROUND_TURNS: u32 = 8;

const SOLVER: Buffer = Buffer::of::<Solver>("solver", Owner::World);
const RADIANCE: Buffer = Buffer {
    name: "gathered",
    owner: Owner::World,
    wgsl_type: "array<vec4f>",
    bytes: 16 * (HEIGHTS * SUN_ANGLES * (ELEVATIONS * AZIMUTHS + 4)) as u64,
};
/// The last column holds irradiance on level ground.
const SOURCE: Texture =
    Texture::new("round_source", Owner::World, Dimension::D3, [ROUND_ANGLES * ROUND_TURNS + 1, HEIGHTS, SUN_ANGLES]);

fn sizes() -> String {
    shader::constants(&[
        ("ELEVATIONS", ELEVATIONS),
        ("AZIMUTHS", AZIMUTHS),
        ("ROUND_ANGLES", ROUND_ANGLES),
        ("ROUND_TURNS", ROUND_TURNS),
    ])
}

/// How far the tables have come. They end up a function of the medium alone, whatever came before.
#[derive(Debug, Default)]
pub struct Progress {
    /// The medium that the diffuse tables were last finished with.
    shown: Option<Medium>,
    /// The medium at the last update.
    latest: Option<Medium>,
    /// The next round of the solve under way.
    round: Option<u32>,
    /// Whether the medium changed after that solve began.
    outdated: bool,
}

impl Progress {
    /// Records this frame's work, and says whether there was any. After a jump it solves at once; while the weather
    /// drifts it spends one round a frame.
    pub fn update(&mut self, recording: &mut Recording, medium: &Medium, axes: &Axes) -> bool {
        let changed = self.latest.as_ref() != Some(medium);
        if changed {
            self.latest = Some(medium.clone());
            self.outdated = true;
        }
        if !medium.lit {
            (self.shown, self.round, self.outdated) = (None, None, false);
            return changed;
        }
        if changed {
            recording.upload(SOLVER, &Solver::new(medium, axes));
            let bindings = with_solver(&[Binding::Write(TABLES)]);
            recording.dispatch(Pass::new("light depth", &DEPTH, "main", &bindings), [DEPTH_RISES / 64, HEIGHTS, 2]);
        }
        let jumped = !self.shown.as_ref().is_some_and(|shown| shown.resembles(medium));
        if self.outdated && (jumped || self.round.is_none()) {
            (self.round, self.outdated) = (Some(0), false);
        }
        let mut finished = false;
        while let Some(round) = self.round {
            finished = round + 1 >= rounds(medium);
            record_round(recording, medium, round, finished);
            self.round = (!finished).then_some(round + 1);
            if !jumped {
                break;
            }
        }
        if finished {
            self.shown = Some(medium.clone());
        }
        changed || finished
    }
}

/// Light forgets its direction only after several scatterings, and each takes a round.
fn rounds(medium: &Medium) -> u32 {
    let aerosol_depth = medium.aerosol_scattering.max_element() / medium.aerosol.falloff;
    let particle_depth = medium.fog_depth_above(0.0) + aerosol_depth;
    if medium.multiple_scattering { 3 + (2.0 * particle_depth).min(2.0) as u32 } else { 1 }
}

fn with_solver(bindings: &[Binding]) -> Vec<Binding> {
    [&[Binding::Uniform(WORLD_FRAME), Binding::Uniform(SOLVER)], bindings].concat()
}

fn record_round(recording: &mut Recording, medium: &Medium, round: u32, last: bool) {
    let cells = [HEIGHTS, SUN_ANGLES, 1];
    let bindings = [Binding::Sampler, Binding::Read(TABLES), Binding::Read(SOURCE), Binding::WriteBuffer(RADIANCE)];
    let gather = Pass::new("diffuse gather", &GATHER, "main", &with_solver(&bindings));
    recording.dispatch(gather.with("FIRST_ROUND", round == 0), cells);
    if medium.multiple_scattering {
        let column = Pass::new("diffuse column", &COLUMN, "main", &with_solver(&[Binding::WriteBuffer(RADIANCE)]));
        recording.dispatch(column.with("FIRST_ROUND", round == 0), [SUN_ANGLES, 1, 1]);
    }
    if last {
        let bindings = with_solver(&[Binding::ReadBuffer(RADIANCE), Binding::Write(TABLES)]);
        return recording.dispatch(Pass::new("diffuse resolve", &RESOLVE, "main", &bindings), cells);
    }
    let bindings = with_solver(&[Binding::ReadBuffer(RADIANCE), Binding::Write(SOURCE)]);
    recording.dispatch(Pass::new("diffuse scatter", &SCATTER, "main", &bindings), cells);
}
