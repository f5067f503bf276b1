//! Broadleaf trees and bushes: lobes of leafy twigs that fill a crown, and limbs that fork to reach them.

use airlight_io::model::Model;
use glam::{Vec3, vec2, vec3};

use super::impostor;
use super::kit::{Kit, Vertex};
use super::random::Random;
use super::surface::Surface;
use crate::terrain::grid::{lerp, smoothstep};

struct Plant {
    /// The middle of the crown, and its radii.
    center: Vec3,
    radii: Vec3,
    /// Where the trunk first forks.
    fork_m: f32,
    girth_m: f32,
    lobes: usize,
    lobe_m: f32,
    /// The width of one twig's card.
    spray_m: f32,
}

/// A point of the wood that a further limb may grow from.
#[derive(Clone, Copy)]
struct Knot {
    position: Vec3,
    way: Vec3,
    radius_m: f32,
}

pub(super) fn tree(mut random: Random) -> Model {
    let (wide_m, tall_m, fork_m) = (random.between(3.4, 5.2), random.between(4.2, 6.0), random.between(2.0, 3.0));
    let center = vec3(random.within(0.6), fork_m + 0.85 * tall_m, random.within(0.6));
    let (radii, lobes) = (vec3(wide_m, tall_m, wide_m * random.between(0.85, 1.1)), (2.4 * wide_m * tall_m) as usize);
    Plant { center, radii, fork_m, girth_m: 0.075 * wide_m, lobes, lobe_m: 1.2, spray_m: 1.5 }.model(random)
}

/// Its crown is open, so that the sun breaks through in beams.
pub(super) fn beech(mut random: Random) -> Model {
    let (wide_m, tall_m, fork_m) = (random.between(4.6, 6.2), random.between(5.5, 7.0), random.between(6.0, 9.5));
    let center = vec3(random.within(1.5), fork_m + 0.8 * tall_m, random.within(1.5));
    let (radii, lobes) = (vec3(wide_m, tall_m, wide_m), (0.8 * wide_m * tall_m) as usize);
    Plant { center, radii, fork_m, girth_m: 0.06 * wide_m, lobes, lobe_m: 0.95, spray_m: 1.3 }.model(random)
}

pub(super) fn bush(mut random: Random) -> Model {
    let radii = vec3(random.between(0.8, 1.3), random.between(0.6, 1.1), random.between(0.8, 1.3));
    let center = Vec3::Y * 0.8 * radii.y;
    Plant { center, radii, fork_m: 0.1, girth_m: 0.035, lobes: 14, lobe_m: 0.35, spray_m: 0.8 }.model(random)
}

impl Plant {
    fn model(&self, mut random: Random) -> Model {
        let lobe = |_| {
            let way = random.direction();
            self.center + way.with_y(way.y.max(-0.7)) * self.radii * random.between(0.1, 1.1).powf(0.4)
        };
        let mut lobes: Vec<Vec3> = (0..self.lobes).map(lobe).collect();
        let fork = Vec3::Y * self.fork_m;
        lobes.sort_by(|a, b| a.distance(fork).total_cmp(&b.distance(fork)));
        Kit::levels(&[240.0, 60.0], |kit, level| {
            if level == 2 {
                return impostor::add(kit, 0.6);
            }
            self.wood(kit, &lobes, level == 0, random.fork(1));
            for (index, &lobe) in lobes.iter().enumerate() {
                self.leaves(kit, lobe, level == 0, random.fork(2 + index as u64));
            }
        })
    }

    fn wood(&self, kit: &mut Kit, lobes: &[Vec3], is_fine: bool, mut random: Random) {
        let bark = (Surface::Bark, vec3(0.6, 0.62, 0.55));
        let top = self.center + Vec3::Y * 0.5 * self.radii.y;
        let fork = vec3(0.3 * self.center.x, self.fork_m, 0.3 * self.center.z);
        let mut trunk =
            vec![(Vec3::NEG_Y * 0.8, 1.9), (0.04 * fork, 1.35), (0.3 * fork.with_x(0.0), 1.0), (fork, 0.92)];
        trunk.extend(
            [0.25, 0.5, 0.75, 1.0]
                .map(|share| (fork.lerp(top, share) + random.direction() * 0.08 * self.radii.x, 0.8 - 0.72 * share)),
        );
        trunk.iter_mut().for_each(|ring| ring.1 *= self.girth_m);
        kit.tube(bark, &trunk, if is_fine { 10 } else { 5 });

        let mut knots: Vec<_> =
            trunk[3..].iter().map(|&(position, radius_m)| Knot { position, way: Vec3::Y, radius_m }).collect();
        for &lobe in lobes {
            // Limbs would rather carry on their way than double back.
            let cost = |knot: &&Knot| 1.6 * lobe.distance(knot.position) - (lobe - knot.position).dot(knot.way);
            let Some(&from) = knots.iter().min_by(|a, b| cost(a).total_cmp(&cost(b))) else { continue };
            let length_m = lobe.distance(from.position);
            let bend = from.position.midpoint(lobe) + (0.15 * from.way + 0.15 * random.direction()) * length_m;
            let radius_m = (0.65 * from.radius_m).max(0.07 * self.girth_m);
            let spine = [0.0, 0.33, 0.66, 1.0].map(|share| {
                (from.position.lerp(bend, share).lerp(bend.lerp(lobe, share), share), radius_m * (1.0 - 0.6 * share))
            });
            let knot = |pair: &[(Vec3, f32)]| Knot {
                position: pair[1].0,
                way: (pair[1].0 - pair[0].0).normalize_or(Vec3::Y),
                radius_m: pair[1].1,
            };
            knots.extend(spine.windows(2).map(knot));
            if is_fine || radius_m > 0.2 * self.girth_m {
                kit.tube(bark, &spine, if is_fine { 5 } else { 3 });
            }
        }
    }

    fn leaves(&self, kit: &mut Kit, lobe: Vec3, is_fine: bool, mut random: Random) {
        let (cards, size_m) = if is_fine { (26, self.spray_m) } else { (9, 1.55 * self.spray_m) };
        let hue = vec3(random.between(0.78, 0.92), random.between(0.8, 0.92), 0.9);
        for _ in 0..cards {
            let out = random.direction();
            let middle = lobe + out * vec3(1.0, 0.65, 1.0) * self.lobe_m * random.between(0.3, 1.0);
            let along = (out + 0.8 * random.direction() - 0.2 * Vec3::Y).normalize_or(Vec3::X);
            let side = along.cross(random.direction() + 0.6 * Vec3::Y).normalize_or(Vec3::Z);
            let (size_m, scatter) = (size_m * random.between(0.8, 1.2), 0.35 * random.direction());
            kit.sheet(Surface::Leaves, [1, 1], |at| {
                let position = middle + (side * (at.x - 0.5) + along * (at.y - 0.5)) * size_m;
                let in_crown = (position - self.center) / self.radii;
                // Little of the sky's light gets to the inside and the underside.
                let light = lerp(0.35, 1.0, smoothstep(0.3, 1.1, in_crown.length() + 0.25 * in_crown.y));
                let normal = 0.7 * in_crown + 0.6 * (position - lobe).normalize_or_zero() + scatter + 0.3 * Vec3::Y;
                Vertex { position, normal, uv: vec2(at.x, 1.0 - at.y), color: hue * light }
            });
        }
    }
}
