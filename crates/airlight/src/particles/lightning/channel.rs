//! The shape of a bolt: lines that are crooked at every scale, by midpoint displacement.

use crate::particles::random::Random;
use glam::DVec3;

/// The trunk goes on to this many times the height of the cloud base.
const TOP: f64 = 1.25;
/// How far a midpoint strays, as a share of its line's length.
const ROUGHNESS: f64 = 0.2;
/// The trunk has 2 to this power pieces. Branches have pieces about as long.
const TRUNK_HALVINGS: u32 = 8;
const MOST_BRANCHES: f64 = 18.0;

/// Points are east, north and up from where it strikes, with the cloud base at 1. They run downward.
#[derive(Debug)]
pub struct Limb {
    pub points: Vec<DVec3>,
    /// For each length at its start, where the trunk has 1.
    pub brightness: f64,
}

pub fn trunk(random: &mut Random) -> Limb {
    let top = (0.3 * random.in_cube()).with_z(TOP);
    Limb { points: crooked(top, DVec3::ZERO, TRUNK_HALVINGS, random), brightness: 1.0 }
}

/// The branches of `trunk`, their twigs, and those of the twigs.
pub fn branches(trunk: &Limb, branching: f64, random: &mut Random) -> Vec<Limb> {
    let mut limbs = Vec::new();
    for _ in 0..(MOST_BRANCHES * branching).round() as u32 {
        let along = random.between(0.2, 0.8);
        let length = random.between(0.2, 0.85) * (1.0 - along);
        grow(&mut limbs, trunk, along, length, random);
    }
    limbs
}

fn grow(limbs: &mut Vec<Limb>, parent: &Limb, along: f64, length: f64, random: &mut Random) {
    let pieces = parent.points.len() - 1;
    let start = parent.points[(along * pieces as f64) as usize];
    let onward = (parent.points[pieces] - parent.points[0]).normalize_or_zero();
    let aside = random.in_cube().with_z(0.0).normalize_or_zero() * random.between(0.8, 1.6);
    let mut end = start + (onward + aside - 0.3 * DVec3::Z).normalize_or_zero() * length;
    // Only the trunk reaches the ground.
    end.z = end.z.max(0.3 * start.z);
    let halvings = (f64::from(TRUNK_HALVINGS) + length.log2()).clamp(2.0, 7.0) as u32;
    let brightness = parent.brightness.min(0.35) * random.between(0.2, 0.55);
    let limb = Limb { points: crooked(start, end, halvings, random), brightness };
    for _ in 0..(length * 10.0).round().min(3.0) as u32 {
        let along = random.between(0.15, 0.7);
        grow(limbs, &limb, along, length * random.between(0.25, 0.5), random);
    }
    limbs.push(limb);
}

fn crooked(start: DVec3, end: DVec3, halvings: u32, random: &mut Random) -> Vec<DVec3> {
    let last = 1 << halvings;
    let mut points = vec![start; last + 1];
    points[last] = end;
    for half in (0..halvings).rev().map(|level| 1 << level) {
        for middle in (half..last).step_by(2 * half) {
            let (from, to) = (points[middle - half], points[middle + half]);
            let stray = random.in_cube().reject_from_normalized((to - from).normalize_or_zero());
            points[middle] = from.lerp(to, random.between(0.4, 0.6)) + stray * (ROUGHNESS * from.distance(to));
        }
    }
    points
}
