//! The line that a hull has come along, which its wake is laid out on.
//!
//! The pattern of a straight wake is bent to the track. Summing the rings from every point of the track would be exact
//! in a turn too, but takes hundreds of terms for each place.

use crate::Wake;
use crate::gpu::uniform;
use glam::{FloatExt, Vec2, Vec4};

/// With one ahead of the bow, one at the hull's middle and one at the end.
pub const MOST_NODES: usize = Wake::MAX_TRAIL + 3;
/// The tangent of Kelvin's angle, with room for the tail beyond it.
const SPREAD: f32 = 0.62;
/// On the inside of a turn it ends at this share of the way to the centre.
const INSIDE_SHARE: f32 = 0.85;
/// A trail that moves faster has been cut, in metres a second.
const JUMP_SPEED: f32 = 150.0;
/// A slower hull has no heading.
const LEAST_SPEED: f32 = 0.02;

uniform! {
    TrackNode {
        /// From the hull.
        place_m: Vec2,
        /// The unit vector along the track, back in time.
        astern: Vec2,
        /// The metres behind the bow, the same had the hull kept its usual speed, the age in seconds, and the hull's
        /// speed as it passed.
        state: [f32; 4],
        /// Of the wake, to the right of `astern` and to its left.
        reach_m: Vec2,
        unused: Vec2,
    }
}

/// A place as the track sees it. `wake.wgsl` has its twin.
#[derive(Debug, Clone, Copy)]
pub struct TrackPlace {
    pub behind_m: f32,
    pub run_m: f32,
    pub aside_m: f32,
    pub age_s: f32,
    pub speed: f32,
    pub window: f32,
    /// The length of the gradient of `run_m`.
    pub stretch: f32,
}

/// Where a hull has been.
#[derive(Debug, Clone, Copy)]
struct Fix {
    place_m: Vec2,
    age_s: f32,
    speed: f32,
}

#[derive(Debug, Clone, Default)]
pub struct Track {
    /// From ahead of the bow. None if it has not moved.
    pub nodes: Vec<TrackNode>,
    /// One speed sets the length of all the waves, so that they do not race or bunch up as the hull's changes.
    pub usual_speed: f32,
}

impl Track {
    /// `trail_m` is from the hull, a second apart.
    pub fn new(velocity: Vec2, trail_m: &[Vec2], [length_m, width_m]: [f32; 2], life_s: f32) -> Self {
        let moving = (velocity.length() > LEAST_SPEED).then(|| -velocity.normalize());
        let far_m = trail_m.iter().find(|place_m| place_m.length() > 0.25 * width_m);
        let Some(astern) = moving.or(far_m.map(|place_m| place_m.normalize())) else { return Self::default() };
        let fixes = fixes(velocity.length(), astern, trail_m, [length_m, width_m], life_s);
        let usual_speed = usual_speed(&fixes, life_s);
        if usual_speed < LEAST_SPEED {
            return Self::default();
        }
        let nose = Fix { place_m: -astern * (0.5 * length_m + width_m), ..fixes[0] };
        let fixes = [&[nose], &fixes[..]].concat();
        let chord_m = |leg: usize| fixes[leg + 1].place_m - fixes[leg].place_m;
        let (last, mut behind_m) = (fixes.len() - 1, -width_m);
        let node = |(index, fix): (usize, &Fix)| {
            let astern = match index {
                0 | 1 => astern,
                _ if index + 1 >= last => chord_m(last - 1).normalize(),
                _ => (chord_m(index - 1).normalize() + chord_m(index).normalize()).normalize(),
            };
            behind_m += index.checked_sub(1).map_or(0.0, |leg| chord_m(leg).length());
            let run_m = if index == 0 { behind_m } else { 0.5 * length_m + usual_speed * fix.age_s };
            let reach_m = Vec2::splat(2.5 * width_m + SPREAD * run_m);
            let state = [behind_m, run_m, fix.age_s, fix.speed];
            TrackNode { place_m: fix.place_m, astern, state, reach_m, unused: Vec2::ZERO }
        };
        let mut nodes: Vec<_> = fixes.iter().enumerate().map(node).collect();
        narrow_in_turns(&mut nodes);
        Self { nodes, usual_speed }
    }

    /// There are several where the track comes back on itself.
    pub fn places(&self, from_hull_m: Vec2) -> impl Iterator<Item = TrackPlace> {
        self.nodes.windows(2).filter_map(move |leg| place_on(&leg[0], &leg[1], from_hull_m))
    }
}

/// The middle and radius of one that holds the wake along these nodes.
pub fn circle_round(nodes: &[TrackNode]) -> (Vec2, f32) {
    let middle_m = nodes.iter().map(|node| node.place_m).sum::<Vec2>() / nodes.len().max(1) as f32;
    let furthest_m = |node: &TrackNode| node.place_m.distance(middle_m) + node.reach_m.max_element();
    // The track bulges between nodes.
    (middle_m, 1.1 * nodes.iter().map(furthest_m).fold(0.0, f32::max))
}

/// From the hull's middle back to where its wake has died. There are at least two, and no leg turns back.
fn fixes(speed: f32, mut astern: Vec2, trail_m: &[Vec2], [length_m, width_m]: [f32; 2], life_s: f32) -> Vec<Fix> {
    let mut last = Fix { place_m: Vec2::ZERO, age_s: 0.0, speed };
    let (mut fixes, mut goes_on) = (vec![last], true);
    for (index, &place_m) in trail_m.iter().enumerate() {
        let before_m = index.checked_sub(1).map_or(Vec2::ZERO, |before| trail_m[before]);
        let step_m = place_m.distance(before_m);
        let next_m = trail_m.get(index + 1).map_or(step_m, |next_m| next_m.distance(place_m));
        let chord_m = place_m - last.place_m;
        // Short legs would point any way.
        if chord_m.length() < (0.1 * width_m).max(1e-3 * place_m.length()) {
            goes_on = step_m > LEAST_SPEED;
            continue;
        }
        goes_on = step_m < JUMP_SPEED && chord_m.normalize().dot(astern) > 0.0;
        if !goes_on {
            break;
        }
        let speed = if next_m < JUMP_SPEED { 0.5 * (step_m + next_m) } else { step_m };
        let fix = Fix { place_m, age_s: index as f32 + 1.0, speed };
        astern = chord_m.normalize();
        if fix.age_s >= life_s {
            break;
        }
        last = fix;
        fixes.push(fix);
    }
    let left_s = life_s - last.age_s;
    let (leg_m, leg_s, speed) = if goes_on {
        (last.speed * left_s, left_s, last.speed)
    } else {
        (length_m, (length_m / last.speed.max(LEAST_SPEED)).min(left_s), 0.0)
    };
    let leg_m = leg_m.max(0.1 * width_m).max(1e-3 * last.place_m.length());
    fixes.push(Fix { place_m: last.place_m + astern * leg_m, age_s: last.age_s + leg_s, speed });
    fixes
}

/// A mean in which the fast and the recent count most, as they do in the waves.
fn usual_speed(fixes: &[Fix], life_s: f32) -> f32 {
    let weighed = |fix: &Fix| Vec2::new(fix.speed, 1.0) * (fix.speed * (1.0 - fix.age_s / life_s)).powi(2);
    let legs = fixes.windows(2).map(|leg| (weighed(&leg[0]) + weighed(&leg[1])) * (leg[1].age_s - leg[0].age_s));
    let sum: Vec2 = legs.sum();
    sum.x / sum.y.max(1e-12)
}

/// The lines across a turn meet at its centre, where the pattern would be crushed.
fn narrow_in_turns(nodes: &mut [TrackNode]) {
    for leg in 1..nodes.len() {
        let [near, far] = [nodes[leg - 1], nodes[leg]];
        let turn = near.astern.angle_to(far.astern);
        let radius_m = near.place_m.distance(far.place_m) / turn.abs().max(1e-9);
        for node in &mut nodes[leg - 1..=leg] {
            let reach_m = &mut node.reach_m[usize::from(turn > 0.0)];
            *reach_m = reach_m.min(INSIDE_SHARE * radius_m);
        }
    }
    // An edge that stepped in from one node to the next would cut through the waves.
    let legs = (1..nodes.len()).map(|leg| (leg - 1, leg));
    for (from, to) in legs.clone().chain(legs.rev().map(|(near, far)| (far, near))) {
        let step_m = (nodes[to].state[1] - nodes[from].state[1]).abs();
        nodes[to].reach_m = nodes[to].reach_m.min(nodes[from].reach_m + step_m);
    }
}

fn place_on(near: &TrackNode, far: &TrackNode, from_hull_m: Vec2) -> Option<TrackPlace> {
    let (past_m, short_m) = (near.astern.dot(from_hull_m - near.place_m), far.astern.dot(far.place_m - from_hull_m));
    if past_m < 0.0 || short_m <= 0.0 {
        return None;
    }
    let share = past_m / (past_m + short_m);
    let (chord_m, leg_m) = (far.place_m - near.place_m, far.state[0] - near.state[0]);
    let bend_m = (near.astern * leg_m - chord_m).lerp(chord_m - far.astern * leg_m, share) * share * (1.0 - share);
    let side = near.astern.lerp(far.astern, share).normalize().perp();
    let across_m = side.dot(from_hull_m - near.place_m - chord_m * share - bend_m);
    let way = usize::from(across_m > 0.0);
    let window = 1.0 - (across_m.abs() / near.reach_m[way].lerp(far.reach_m[way], share)).smoothstep(0.7, 1.0);
    let [behind_m, run_m, age_s, speed] = Vec4::from(near.state).lerp(far.state.into(), share).into();
    let stretch = (far.state[1] - near.state[1]) / (past_m + short_m);
    (window > 0.0).then_some(TrackPlace { behind_m, run_m, aside_m: across_m.abs(), age_s, speed, window, stretch })
}
