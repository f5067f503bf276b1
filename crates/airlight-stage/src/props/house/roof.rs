//! A house's roof, with its timbers and its chimney.

use std::f32::consts::PI;

use glam::{Affine3A, Vec3, vec3};

use super::House;
use crate::props::kit::{Finish, Kit};
use crate::props::random::Random;
use crate::props::surface::Surface;

impl House {
    pub(super) fn roof(&self, kit: &mut Kit, level: usize, random: &mut Random) {
        let (body, ridge_m) = (kit.frame, self.ridge_m());
        let [run_m, end_m] = self.half_m.map(|half_m| half_m + self.overhang_m);
        let (timber, boards) = ((Surface::Beams, 0.65 * self.timber), (Surface::Boards, 0.8 * self.timber));
        // Lies in the slope: between two distances from the ridge, two heights above the rafters' backs, and two ends.
        let slab = |kit: &mut Kit, finish: Finish, out: [f32; 2], up: [f32; 2], along: [f32; 2]| {
            kit.hull(finish, |at| {
                let x_m = out[at.x as usize];
                vec3(x_m, ridge_m - self.pitch * x_m + up[at.y as usize], along[at.z as usize])
            });
        };
        for half_turn in [0.0, PI] {
            kit.frame = body * Affine3A::from_rotation_y(half_turn);
            slab(kit, self.roofing, [0.0, run_m + 0.06], [0.06, 0.14], [-end_m - 0.06, end_m + 0.06]);
            if level == 2 {
                continue;
            }
            slab(kit, boards, [0.0, run_m], [-0.02, 0.06], [-end_m, end_m]);
            for z_m in [-end_m - 0.03, end_m - 0.01] {
                slab(kit, timber, [0.0, run_m + 0.02], [-0.2, 0.055], [z_m, z_m + 0.04]);
            }
            if level == 1 {
                continue;
            }
            slab(kit, (self.roofing.0, 0.8 * self.roofing.1), [0.0, 0.16], [0.14, 0.2], [-end_m - 0.07, end_m + 0.07]);
            let rafters = (end_m / 0.4) as usize;
            for z_m in (1..rafters).map(|rafter| end_m * (2.0 * rafter as f32 / rafters as f32 - 1.0)) {
                slab(kit, timber, [0.0, run_m - 0.05], [-0.16, -0.02], [z_m - 0.05, z_m + 0.05]);
            }
            for x_m in [0.0, 0.5 * self.half_m[0], self.half_m[0] - 0.2] {
                slab(kit, timber, [x_m, x_m + 0.16], [-0.38, -0.16], [0.1 - end_m, end_m - 0.1]);
            }
            if !self.is_barn {
                let gutter =
                    [-end_m, end_m].map(|z_m| (vec3(run_m + 0.1, ridge_m - self.pitch * run_m - 0.06, z_m), 0.06));
                kit.tube((Surface::Paint, vec3(0.1, 0.075, 0.055)), &gutter, 6);
            }
        }
        kit.frame = body;
        if !self.is_barn && level < 2 {
            self.chimney(kit, random);
        }
    }

    fn chimney(&self, kit: &mut Kit, random: &mut Random) {
        let (x_m, z_m) = (random.pick(&[-1.0, 1.0]) * random.between(0.7, 1.4), random.within(0.6 * self.half_m[1]));
        let top_m = self.ridge_m() + random.between(0.5, 0.9);
        let mut stack = |finish, half_m: f32, [low_m, high_m]: [f32; 2]| {
            kit.block(finish, [x_m - half_m, low_m, z_m - half_m], [x_m + half_m, high_m, z_m + half_m]);
        };
        stack(
            random.pick(&[(Surface::Masonry, Vec3::ONE), (Surface::Plaster, Vec3::splat(0.7))]),
            0.33,
            [self.eaves_m(), top_m],
        );
        stack((Surface::Paint, Vec3::splat(0.015)), 0.22, [top_m, top_m + 0.18]);
        stack((Surface::Rock, Vec3::splat(0.7)), 0.42, [top_m + 0.18, top_m + 0.25]);
    }
}
