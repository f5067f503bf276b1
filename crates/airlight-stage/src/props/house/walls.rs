//! One wall of a house, with its openings. It lies in the plane z = 0 and faces +Z.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{FLOOR_M, House, STOREY_M};
use crate::props::kit::{Finish, Kit};
use crate::props::random::Random;
use crate::props::surface::Surface;

/// How deep windows and doors are set.
pub(super) const REVEAL_M: f32 = 0.14;

#[derive(Clone, Copy)]
pub(super) struct Opening {
    pub least: Vec2,
    pub most: Vec2,
    /// Glass, or the boards of a door.
    pub filling: Finish,
}

impl House {
    /// Sides 0 and 2 are the gables, and 0 is the front.
    pub(super) fn wall(&self, kit: &mut Kit, side: usize, level: usize, mut random: Random) {
        let half_m = self.half_m[side % 2];
        for (storey, &finish) in self.storeys.iter().enumerate() {
            let floor_m = FLOOR_M + STOREY_M * storey as f32;
            let openings = if level < 2 { self.openings(side, storey, &mut random) } else { Vec::new() };
            let mut left_m = -half_m;
            for opening in &openings {
                let Opening { least, most, filling } = *opening;
                pier(kit, finish, [left_m, least.x], floor_m, level);
                panel(kit, finish, vec2(least.x, floor_m), vec2(most.x, least.y), 0.0);
                panel(kit, finish, vec2(least.x, most.y), vec2(most.x, floor_m + STOREY_M), 0.0);
                panel(kit, filling, least, most, -REVEAL_M);
                let rim = [least, vec2(most.x, least.y), most, vec2(least.x, most.y), least];
                for edge in rim.windows(2) {
                    let corners = [(0, 0.0), (1, 0.0), (1, -REVEAL_M), (0, -REVEAL_M)];
                    kit.face((finish.0, 0.7 * finish.1), &corners.map(|(end, z)| edge[end].extend(z)));
                }
                self.dress(kit, opening, level, &mut random.fork(least.x.to_bits().into()));
                left_m = most.x;
            }
            pier(kit, finish, [left_m, half_m], floor_m, level);
            if level == 0 && finish.0 != Surface::Plaster && finish.0 != Surface::Masonry {
                let post = (Surface::Boards, 0.7 * self.timber);
                kit.block(post, [half_m - 0.16, floor_m, -0.16], [half_m + 0.06, floor_m + STOREY_M - 0.05, 0.06]);
                kit.block((Surface::Beams, post.1), [-half_m, floor_m - 0.08, 0.0], [half_m, floor_m + 0.1, 0.09]);
            }
        }
        if side.is_multiple_of(2) {
            self.gable_end(kit, level);
        }
        if side == 0 && self.has_balcony && level < 2 {
            self.balcony(kit, level);
        }
    }

    /// From left to right.
    fn openings(&self, side: usize, storey: usize, random: &mut Random) -> Vec<Opening> {
        let (half_m, floor_m) = (self.half_m[side % 2], FLOOR_M + STOREY_M * storey as f32);
        let opening = |x: f32, half_width_m: f32, [sill_m, head_m]: [f32; 2], filling| Opening {
            least: vec2(x - half_width_m, floor_m + sill_m),
            most: vec2(x + half_width_m, floor_m + head_m),
            filling,
        };
        let door = (Surface::Boards, 0.55 * self.timber);
        if self.is_barn {
            let hatch = opening(0.3 * half_m, 0.3, [1.3, 1.85], (Surface::Glass, Vec3::ONE));
            return vec![if side == 0 { opening(0.0, 0.38 * half_m, [0.0, 2.25], door) } else { hatch }];
        }
        let bays = (half_m / 1.15) as usize;
        let entrance = (storey == 0 && side.is_multiple_of(3)).then(|| random.below(bays));
        let bay = |bay: usize| {
            let x = (half_m - 0.2) * ((2 * bay + 1) as f32 / bays as f32 - 1.0);
            let glass = if random.chance(0.55) { Surface::LitGlass } else { Surface::Glass };
            match entrance == Some(bay) {
                true => Some(opening(x, 0.52, [0.0, 2.1], door)),
                false => (side == 0 || random.chance(0.8)).then(|| opening(x, 0.43, [0.9, 2.05], (glass, Vec3::ONE))),
            }
        };
        (0..bays).filter_map(bay).collect()
    }

    fn gable_end(&self, kit: &mut Kit, level: usize) {
        let (half_m, eaves_m, ridge_m) = (self.half_m[0], self.eaves_m(), self.ridge_m());
        kit.face(self.gable, &[vec3(-half_m, eaves_m, 0.0), vec3(half_m, eaves_m, 0.0), Vec3::Y * ridge_m]);
        if level < 2 && !self.is_barn {
            let (least, most) = (vec2(-0.32, eaves_m + 0.45), vec2(0.32, eaves_m + 1.2));
            panel(kit, (Surface::Glass, Vec3::ONE), least, most, 0.02);
            if level == 0 {
                super::fittings::casement(kit, least, most, 0.02);
            }
        }
    }
}

/// Plain wall from floor to ceiling. Up close it is split, so that stains stay near the ground.
fn pier(kit: &mut Kit, finish: Finish, [left_m, right_m]: [f32; 2], floor_m: f32, level: usize) {
    let heights_m: &[f32] = if level < 2 { &[0.0, 0.9, 2.05, STOREY_M] } else { &[0.0, STOREY_M] };
    for span in heights_m.windows(2) {
        panel(kit, finish, vec2(left_m, floor_m + span[0]), vec2(right_m, floor_m + span[1]), 0.0);
    }
}

pub(super) fn panel(kit: &mut Kit, finish: Finish, least: Vec2, most: Vec2, z_m: f32) {
    kit.face(finish, &[least, vec2(most.x, least.y), most, vec2(least.x, most.y)].map(|corner| corner.extend(z_m)));
}
