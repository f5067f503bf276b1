//! What is fixed to a wall: casements, shutters, steps and a balcony.

use glam::{Vec2, Vec3, vec2, vec3};

use super::walls::{Opening, REVEAL_M, panel};
use super::{FLOOR_M, House, STOREY_M};
use crate::props::kit::Kit;
use crate::props::random::Random;
use crate::props::surface::Surface;

impl House {
    pub(super) fn dress(&self, kit: &mut Kit, opening: &Opening, level: usize, random: &mut Random) {
        let Opening { least, most, filling } = *opening;
        let (is_door, timber) = (filling.0 == Surface::Boards, (Surface::Beams, 0.7 * self.timber));
        if !is_door && !self.is_barn {
            let (width_m, paint) = (0.5 * (most.x - least.x), (Surface::Boards, self.shutters / 0.55));
            for left_m in [least.x - width_m - 0.03, most.x + 0.03] {
                if level > 0 {
                    panel(kit, paint, vec2(left_m, least.y), vec2(left_m + width_m, most.y), 0.05);
                    continue;
                }
                kit.block(paint, [left_m, least.y, 0.02], [left_m + width_m, most.y, 0.055]);
                for y_m in [least.y + 0.15, most.y - 0.22] {
                    kit.block(
                        (Surface::Paint, 0.8 * self.shutters),
                        [left_m, y_m, 0.055],
                        [left_m + width_m, y_m + 0.07, 0.075],
                    );
                }
            }
        }
        if level > 0 {
            return;
        }
        kit.block(timber, [least.x - 0.14, most.y, -0.02], [most.x + 0.14, most.y + 0.14, 0.04]);
        let stone = (Surface::Rock, Vec3::ONE);
        if is_door {
            for (top_m, out_m) in [(FLOOR_M - 0.01, 0.45), (0.5 * FLOOR_M, 0.8)] {
                kit.block(stone, [least.x - 0.2, -1.5, 0.0], [most.x + 0.2, top_m, out_m]);
            }
            return;
        }
        casement(kit, least, most, -REVEAL_M);
        kit.block(stone, [least.x - 0.08, least.y - 0.06, -0.02], [most.x + 0.08, least.y + 0.005, 0.09]);
        if !self.is_barn && random.chance(0.45) {
            flower_box(kit, timber.1, least, most, random);
        }
    }

    pub(super) fn balcony(&self, kit: &mut Kit, level: usize) {
        let (half_m, deck_m, depth_m) = (self.half_m[0] - 0.15, FLOOR_M + STOREY_M, 0.95);
        let (beams, boards) = ((Surface::Beams, 0.8 * self.timber), (Surface::Boards, 1.25 * self.timber));
        kit.block(beams, [-half_m, deck_m - 0.1, 0.0], [half_m, deck_m + 0.02, depth_m]);
        kit.block(beams, [-half_m, deck_m + 0.9, depth_m - 0.1], [half_m, deck_m + 0.98, depth_m + 0.04]);
        for x_m in [-half_m, half_m - 0.04] {
            kit.block(boards, [x_m, deck_m, 0.0], [x_m + 0.04, deck_m + 0.92, depth_m]);
        }
        let slats = if level == 0 { (half_m / 0.1) as usize } else { 1 };
        let pitch_m = 2.0 * half_m / slats as f32;
        for left_m in (0..slats).map(|slat| slat as f32 * pitch_m - half_m) {
            kit.block(
                boards,
                [left_m + 0.03, deck_m - 0.16, depth_m],
                [left_m + pitch_m - 0.03, deck_m + 0.9, depth_m + 0.025],
            );
        }
        for bracket in (0..5).filter(|_| level == 0) {
            let x_m = (half_m - 0.1) * (0.5 * bracket as f32 - 1.0);
            kit.block(beams, [x_m - 0.07, deck_m - 0.27, 0.0], [x_m + 0.07, deck_m - 0.1, depth_m - 0.05]);
        }
    }
}

/// A white frame with six panes, in front of glass at `z_m`.
pub(super) fn casement(kit: &mut Kit, least: Vec2, most: Vec2, z_m: f32) {
    let (paint, size) = ((Surface::Paint, vec3(0.62, 0.6, 0.55)), most - least);
    for (share, width_m) in [(0.0, 0.055), (0.5, 0.06), (1.0, 0.055)] {
        let left_m = least.x + share * (size.x - width_m);
        kit.block(paint, [left_m, least.y, z_m], [left_m + width_m, most.y, z_m + 0.04]);
    }
    for (share, width_m) in [(0.0, 0.055), (0.34, 0.025), (0.66, 0.025), (1.0, 0.055)] {
        let low_m = least.y + share * (size.y - width_m);
        kit.block(paint, [least.x, low_m, z_m], [most.x, low_m + width_m, z_m + 0.03]);
    }
}

/// Geraniums, under a window.
fn flower_box(kit: &mut Kit, timber: Vec3, least: Vec2, most: Vec2, random: &mut Random) {
    kit.block((Surface::Beams, timber), [least.x, least.y - 0.22, 0.09], [most.x, least.y - 0.05, 0.27]);
    for sprig in 0..70 {
        let at =
            vec3(random.between(least.x, most.x), least.y + random.between(-0.16, 0.12), random.between(0.15, 0.36));
        let (color, size_m) =
            if sprig % 3 == 0 { (vec3(0.5, 0.025, 0.03), 0.05) } else { (vec3(0.04, 0.1, 0.025), 0.08) };
        let (right, up) = (random.direction() + vec3(0.0, 0.8, 1.2)).normalize().any_orthonormal_pair();
        kit.face(
            (Surface::Paint, color * random.between(0.6, 1.2)),
            &[right, up, -right, -up].map(|way| at + way * size_m),
        );
    }
}
