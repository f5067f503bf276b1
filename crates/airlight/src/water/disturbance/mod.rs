//! Wakes, splashes and the rings of rain, in closed form at any place and time.
//!
//! A simulated patch of ripples would have an edge, need every earlier frame, and be out of a server's reach. These
//! are the far fields of linear deep-water waves instead. Wakes are cut into pieces, and a coarse pass notes which
//! pieces and splashes a sight may meet, so that other pixels pay nothing.

pub mod rain;
mod ripple;
mod splash;
mod track;
mod wake;

pub use ripple::GRAVITY;
pub use splash::Impact;

use super::body::Body;
use super::uniforms::PATTERN_PERIOD_M;
use crate::gpu::{Array, Binding, Buffer, Owner, Recording, shader, source, uniform};
use crate::{Environment, Splash, Wake};
use bytemuck::Zeroable;
use glam::{DVec2, DVec3, Vec2};
use rain::RainRings;
use track::{Track, TrackNode};
use wake::Hull;

source!(
    RIPPLE = "ripple.wgsl",
    [super::BODY, SHOWN, shader::RANDOM],
    [constants, Hull::wgsl, TrackNode::wgsl, TrackPiece::wgsl, Impact::wgsl, DisturbancesUniform::wgsl]
);
source!(WAKE = "wake.wgsl", [RIPPLE]);
source!(SPLASH = "splash.wgsl", [RIPPLE]);
source!(DISTURBANCE = "disturbance.wgsl", [WAKE, SPLASH]);
source!(SHOWN = "shown.wgsl", []);
source!(RAIN = "rain.wgsl", [crate::frame::FRAME, SHOWN, shader::RANDOM]);

const UNIFORM: Buffer = Buffer::of::<DisturbancesUniform>("disturbances", Owner::View);
const NODES: Buffer = Buffer {
    name: "track_nodes",
    owner: Owner::View,
    wgsl_type: "array<TrackNode>",
    bytes: (Wake::MAX * track::MOST_NODES * size_of::<TrackNode>()) as u64,
};
/// One for each bit of a mask.
const PIECES: usize = 32;
/// A wake or splash acts from this much further off the surface than its size and the waves reach.
const NEAR_M: f64 = 0.5;

fn constants() -> String {
    shader::constants(&[("BOBBING_WIDTHS", wake::BOBBING_WIDTHS)])
}

uniform! {
    /// Some legs of one track.
    TrackPiece {
        hull: u32,
        first_node: u32,
        end_node: u32,
        /// The first piece also has the rings from bobbing.
        bobbing_reach_m: f32,
        /// A circle round all of it, from the hull.
        middle_m: Vec2,
        radius_m: f32,
        water: u32,
    }
}

uniform! {
    DisturbancesUniform {
        /// The camera's place in the eddies.
        anchor_m: Vec2,
        piece_count: u32,
        impact_count: u32,
        rain: RainRings,
        pieces: Array<TrackPiece, PIECES>,
        hulls: Array<Hull, { Wake::MAX }>,
        impacts: Array<Impact, { Splash::MAX }>,
    }
}

#[derive(Debug, Clone)]
struct Placed<T> {
    /// In the environment's list.
    index: usize,
    /// On its water's chart.
    place_m: DVec2,
    what: T,
}

/// All that disturbs the waters at one time.
#[derive(Debug, Clone, Default)]
pub struct Disturbances {
    wakes: Vec<Placed<(Hull, Track)>>,
    splashes: Vec<Placed<Impact>>,
    rain_rate: f64,
    time_s: f64,
}

/// The water whose surface is nearest to a thing of this size, if it touches any.
fn water_near(bodies: &[Body], point_m: DVec3, size_m: f32) -> Option<(u32, &Body)> {
    let apart =
        (0..).zip(bodies).filter_map(|(water, body)| Some((body.footing(point_m)?.height_m.abs(), water, body)));
    let near = apart.filter(|(apart_m, _, body)| *apart_m <= body.reach_m() + f64::from(size_m) + NEAR_M);
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, water, body)| (water, body))
}

impl Disturbances {
    pub fn new(environment: &Environment, bodies: &[Body], time_s: f64) -> Self {
        let point_m = |position| environment.space.metres_from_origin(position);
        let wake = |(index, wake): (usize, &Wake)| {
            let middle_m = point_m(wake.position);
            let (water, body) = water_near(bodies, middle_m, wake.width).filter(|_| wake.strength > 0.0)?;
            let place_m = body.chart_m(middle_m);
            let from_hull_m = |point_m| (body.chart_m(point_m) - place_m).as_vec2();
            let trail_m: Vec<_> = wake.trail.iter().map(|position| from_hull_m(point_m(*position))).collect();
            let velocity = from_hull_m(middle_m + DVec3::from(wake.velocity.map(f64::from)));
            let (hull, track) = Hull::new(wake, velocity, &trail_m, time_s);
            Some(Placed { index, place_m, what: (Hull { water, ..hull }, track) })
        };
        let splash = |(index, splash): (usize, &Splash)| {
            let (impact, middle_m) = (Impact::new(splash, time_s)?, point_m(splash.position));
            let (water, body) = water_near(bodies, middle_m, 2.0 * splash.radius)?;
            Some(Placed { index, place_m: body.chart_m(middle_m), what: Impact { water, ..impact } })
        };
        Self {
            wakes: environment.wakes.iter().enumerate().filter_map(wake).collect(),
            splashes: environment.splashes.iter().enumerate().filter_map(splash).collect(),
            rain_rate: rain::rate(environment),
            time_s,
        }
    }

    /// The indices of the wakes that are on a water.
    pub fn wakes(&self) -> impl Iterator<Item = usize> {
        self.wakes.iter().map(|wake| wake.index)
    }

    /// Those that are on a water and under way, with their indices.
    pub fn splashes(&self) -> impl Iterator<Item = (usize, Impact)> {
        self.splashes.iter().map(|splash| (splash.index, splash.what))
    }

    fn wakes_on(&self, water: usize) -> impl Iterator<Item = &Placed<(Hull, Track)>> {
        self.wakes.iter().filter(move |wake| wake.what.0.water as usize == water)
    }

    fn splashes_on(&self, water: usize) -> impl Iterator<Item = &Placed<Impact>> {
        self.splashes.iter().filter(move |splash| splash.what.water as usize == water)
    }

    /// Heights are cut off here. Many crests seldom meet, so it is at most that of two.
    pub fn reach_m(&self, water: usize) -> f64 {
        let of_wakes = self.wakes_on(water).map(|wake| wake.what.0.highest_m());
        let highest_m = of_wakes.chain(self.splashes_on(water).map(|splash| splash.what.depth_m));
        let (sum_m, most_m) = highest_m.fold((0.0, 0.0), |(sum_m, most_m), one_m| (sum_m + one_m, one_m.max(most_m)));
        f32::min(sum_m, 2.0 * most_m).into()
    }

    /// `place_m` is on the water's chart. Waves shorter than about `shortest_m` are left out.
    pub fn height_m(&self, water: usize, place_m: DVec2, shortest_m: f64) -> f64 {
        let (from, footprint_m) = (|middle_m: DVec2| (place_m - middle_m).as_vec2(), 0.25 * shortest_m as f32);
        let of_wakes =
            self.wakes_on(water).map(|wake| wake.what.0.height_m(&wake.what.1, from(wake.place_m), footprint_m));
        let of_splashes = self.splashes_on(water).map(|splash| splash.what.height_m(from(splash.place_m), footprint_m));
        let reach_m = self.reach_m(water);
        f64::from(of_wakes.chain(of_splashes).sum::<f32>()).clamp(-reach_m, reach_m)
    }

    pub fn bindings() -> Vec<Binding> {
        vec![Binding::Uniform(UNIFORM), Binding::ReadBuffer(NODES)]
    }

    /// Runs in `prepare`, before the passes that take [`Self::bindings`].
    pub fn upload(&self, recording: &mut Recording, bodies: &[Body], eye_m: DVec3) {
        let water = super::nearest(bodies, eye_m).map_or(0, |(water, _)| water);
        let ground_m = bodies[water].chart_m(eye_m);
        let mut uniform = DisturbancesUniform {
            anchor_m: ground_m.rem_euclid(DVec2::splat(PATTERN_PERIOD_M.into())).as_vec2(),
            impact_count: self.splashes.len() as u32,
            rain: RainRings::new(self.rain_rate, self.time_s, ground_m),
            ..Zeroable::zeroed()
        };
        let seen = |place_m: DVec2, water: u32| {
            ((place_m - bodies[water as usize].chart_m(eye_m)).as_vec2(), self.reach_m(water as usize) as f32)
        };
        for (slot, Placed { place_m, what: (hull, _), .. }) in uniform.hulls.0.iter_mut().zip(&self.wakes) {
            let (place_m, limit_m) = seen(*place_m, hull.water);
            *slot = Hull { place_m, limit_m, ..*hull };
        }
        for (slot, Placed { place_m, what, .. }) in uniform.impacts.0.iter_mut().zip(&self.splashes) {
            let (place_m, limit_m) = seen(*place_m, what.water);
            *slot = Impact { place_m, limit_m, ..*what };
        }
        let pieces = self.pieces();
        uniform.pieces.0[..pieces.len()].copy_from_slice(&pieces);
        uniform.piece_count = pieces.len() as u32;
        recording.upload(UNIFORM, &uniform);
        let nodes: Vec<_> = self.wakes.iter().flat_map(|wake| &wake.what.1.nodes).copied().collect();
        recording.upload_list(NODES, &nodes);
    }

    /// As short as the bits of a mask allow. Each wake has at least one.
    fn pieces(&self) -> Vec<TrackPiece> {
        let legs = |track: &Track| track.nodes.len().saturating_sub(1).max(1);
        let count = |each: usize| self.wakes.iter().map(|wake| legs(&wake.what.1).div_ceil(each)).sum::<usize>();
        let each = (1..).find(|each| count(*each) <= PIECES).unwrap_or(usize::MAX);
        let (mut pieces, mut start) = (Vec::new(), 0);
        for (index, Placed { what: (hull, track), .. }) in self.wakes.iter().enumerate() {
            pieces.extend((0..legs(track)).step_by(each).map(|leg| {
                let end = track.nodes.len().min(leg + each + 1);
                let (middle_m, radius_m) = track::circle_round(&track.nodes[leg..end]);
                let bobbing_reach_m = if leg == 0 { hull.bobbing_reach_m() } else { 0.0 };
                TrackPiece {
                    hull: index as u32,
                    first_node: (start + leg) as u32,
                    end_node: (start + end) as u32,
                    bobbing_reach_m,
                    middle_m,
                    radius_m: if leg == 0 { radius_m.max(middle_m.length() + bobbing_reach_m) } else { radius_m },
                    water: hull.water,
                }
            }));
            start += track.nodes.len();
        }
        pieces
    }
}

#[cfg(test)]
pub fn layouts() -> [crate::gpu::uniform::Layout; 6] {
    let (hull, node, piece) = (Hull::layout(), TrackNode::layout(), TrackPiece::layout());
    [hull, node, piece, Impact::layout(), RainRings::layout(), DisturbancesUniform::layout()]
}
