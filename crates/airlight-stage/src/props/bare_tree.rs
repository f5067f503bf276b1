//! A tree in winter: limbs that wander and fork down to twigs.

use airlight_io::model::Model;
use glam::{Vec3, vec3};

use super::kit::Kit;
use super::random::Random;
use super::surface::Surface;

/// How often wood forks on its way to the finest twigs.
const FORKS: usize = 6;
const JOINTS: usize = 3;

#[derive(Clone, Copy)]
struct Limb {
    root: Vec3,
    way: Vec3,
    length_m: f32,
    radius_m: f32,
    forks: usize,
}

pub(super) fn tree(mut random: Random) -> Model {
    let (length_m, radius_m) = (random.between(3.2, 3.9), random.between(0.36, 0.48));
    let trunk = Limb { root: Vec3::NEG_Y * 0.5, way: Vec3::Y, length_m, radius_m, forks: 0 };
    Kit::levels(&[120.0, 30.0], |kit, level| trunk.grow(kit, [FORKS, FORKS - 2, FORKS - 3][level], random))
}

impl Limb {
    fn grow(self, kit: &mut Kit, most_forks: usize, mut random: Random) {
        let (mut way, is_trunk) = (self.way, self.forks == 0);
        let mut spine = vec![(self.root, self.radius_m * if is_trunk { 1.5 } else { 1.0 })];
        for joint in 1..=JOINTS {
            way = (way + random.direction() * if is_trunk { 0.15 } else { 0.45 } + 0.08 * Vec3::Y).normalize();
            let radius_m = self.radius_m * (1.0 - 0.25 * joint as f32 / JOINTS as f32);
            spine.push((spine[joint - 1].0 + way * self.length_m / JOINTS as f32, radius_m));
        }
        kit.tube((Surface::Bark, vec3(0.5, 0.5, 0.46)), &spine, [10, 7, 5, 4, 3, 3, 3][self.forks]);
        if self.forks == most_forks {
            return;
        }
        // Two part at its end, and a weaker one leaves its side.
        let aside = way.cross(random.direction()).normalize_or(Vec3::X);
        let shoots =
            [(JOINTS, 0.4 * aside, 0.95), (JOINTS, -0.85 * aside, 0.75), (JOINTS - 1, 1.3 * way.cross(aside), 0.55)];
        for (label, (joint, turn, vigour)) in (0..).zip(shoots) {
            let (root, radius_m) = spine[joint];
            let length_m = self.length_m * (0.5 + 0.3 * vigour) * random.between(0.85, 1.15);
            let (radius_m, forks) = ((vigour * 0.9 * radius_m).max(0.009), self.forks + 1);
            let shoot = Self { root: root - way * radius_m, way: (way + turn).normalize(), length_m, radius_m, forks };
            shoot.grow(kit, most_forks, random.fork(label));
        }
    }
}
