//! Ruins: a round tower, a chapel or both, laid stone by stone up to a broken skyline.

use std::f32::consts::{PI, TAU};

use airlight_io::model::Model;
use glam::{Quat, Vec3, vec2, vec3};

use super::kit::{Kit, Vertex};
use super::random::{Random, heading};
use super::surface::Surface;
use crate::terrain::grid::smoothstep;

const THICKNESS_M: f32 = 0.85;
/// A stone's length and height at each level of detail.
const STONES_M: [(f32, f32); 3] = [(0.62, 0.33), (1.0, 0.8), (2.4, 2.0)];

const OCHRE: Vec3 = vec3(1.0, 0.88, 0.7);

struct Wall {
    length_m: f32,
    /// The foot of the wall, at a share of its length.
    line: Box<dyn Fn(f32) -> Vec3>,
    /// Its height there before it fell, and how much of that may be lost.
    height_m: Box<dyn Fn(f32) -> f32>,
    decay: f32,
    arches: Vec<Arch>,
}

/// A pointed opening.
#[derive(Clone, Copy)]
struct Arch {
    share: f32,
    half_width_m: f32,
    sill_m: f32,
    apex_m: f32,
}

pub(super) fn ruin(variant: u32, mut random: Random) -> Model {
    let mut walls = Vec::new();
    let (half_width_m, half_length_m) = (random.between(3.0, 3.8), random.between(5.0, 7.0));
    if variant % 3 != 2 {
        walls.extend(chapel(half_width_m, half_length_m, &mut random));
    }
    if variant % 3 != 1 {
        let corner = if walls.is_empty() { Vec3::ZERO } else { vec3(half_width_m + 1.2, 0.0, -half_length_m + 1.0) };
        walls.push(tower(corner, &mut random));
    }
    Kit::levels(&[130.0, 25.0], |kit, level| {
        for (index, wall) in walls.iter().enumerate() {
            wall.lay(kit, level, random.fork(index as u64));
        }
    })
}

fn tower(center: Vec3, random: &mut Random) -> Wall {
    let (radius_m, height_m, tallest) = (random.between(2.4, 3.0), random.between(12.0, 16.0), random.angle());
    let slit = |(share, sill_m): (f32, f32)| Arch { share, half_width_m: 0.35, sill_m, apex_m: sill_m + 1.8 };
    let mut arches = [(0.1, 4.0), (0.3, 8.0), (0.55, 5.0), (0.8, 8.5), (0.9, 3.0)].map(slit).to_vec();
    arches.push(Arch { share: 0.25, half_width_m: 0.7, sill_m: -9.0, apex_m: 2.7 });
    Wall {
        length_m: TAU * radius_m,
        line: Box::new(move |share| center + heading(TAU * share) * radius_m),
        height_m: Box::new(move |share| height_m * (0.86 + 0.14 * (TAU * share + tallest).cos())),
        decay: 0.25,
        arches,
    }
}

fn chapel(half_width_m: f32, half_length_m: f32, random: &mut Random) -> [Wall; 4] {
    let corners = [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)]
        .map(|(x, z)| vec3(x * half_width_m, 0.0, z * half_length_m));
    let eaves_m = random.between(5.0, 6.0);
    std::array::from_fn(|side| {
        let (from, to, is_gable) = (corners[side], corners[(side + 1) % 4], side % 2 == 0);
        let window = |share| Arch { share, half_width_m: 0.8, sill_m: 1.3, apex_m: 4.4 };
        let arches = match side {
            0 => vec![
                Arch { share: 0.5, half_width_m: 1.0, sill_m: -9.0, apex_m: 3.4 },
                Arch { sill_m: 4.8, apex_m: 7.0, ..window(0.5) },
            ],
            2 => vec![Arch { share: 0.5, half_width_m: 1.4, sill_m: 1.7, apex_m: 6.2 }],
            _ => [0.22, 0.5, 0.78].map(window).to_vec(),
        };
        let gable_m = if is_gable { 1.2 * half_width_m } else { 0.0 };
        Wall {
            length_m: from.distance(to),
            line: Box::new(move |share| from.lerp(to, share)),
            height_m: Box::new(move |share| eaves_m + gable_m * (1.0 - (2.0 * share - 1.0).abs())),
            decay: [0.15, 0.45, 0.5, 0.95][side],
            arches,
        }
    })
}

impl Wall {
    fn lay(&self, kit: &mut Kit, level: usize, mut random: Random) {
        let ((stone_m, course_m), noise) = (STONES_M[level], random.noise());
        let stones = (self.length_m / stone_m).ceil();
        let top_m = |share: f32| {
            let loss = smoothstep(-0.7, 0.7, noise.fractal(vec2(share * self.length_m / 32.0, 0.3), 4, 4, 0.5));
            (self.height_m)(share) * (1.0 - self.decay * loss)
        };
        // The footings go deep, for sloping ground.
        for course in (-2.0 / course_m) as i32..(20.0 / course_m) as i32 {
            let (y_m, bond) = (course as f32 * course_m, 0.5 * f32::from(course % 2 == 0 && level == 0));
            let joint =
                |stone: i32| ((stone as f32 - bond + 0.5 * noise.white(stone, course)) / stones).clamp(0.0, 1.0);
            for stone in -1..=stones as i32 {
                let (from, to) = self.trim(joint(stone), joint(stone + 1), y_m + 0.5 * course_m);
                let (middle, below_top_m) = (from.midpoint(to), top_m(from.midpoint(to)) - y_m - 0.5 * course_m);
                if (to - from) * self.length_m > 0.05 && below_top_m > 0.0 {
                    let growth = noise.fork(1).fractal(vec2(middle * self.length_m, y_m) / 32.0, 8, 2, 0.6);
                    let moss = smoothstep(0.0, 1.2, growth + 0.9 - 0.7 * below_top_m.min(y_m).min(1.4));
                    let color = vec3(1.0, 0.95, 0.85).lerp(vec3(0.45, 0.55, 0.25), moss);
                    self.stone(kit, level, [from, to], y_m, color, &mut random);
                    // Ivy climbs in tongues from the ground.
                    if level < 2
                        && y_m >= 0.0
                        && y_m < 10.0 * noise.fork(2).fractal(vec2(middle * self.length_m, 0.3 * y_m) / 32.0, 8, 3, 0.6)
                    {
                        self.ivy(kit, middle, y_m, 1.25 * stone_m, &mut random);
                    }
                }
            }
        }
        if level == 0 {
            (0..(4.0 * self.length_m * (0.3 + self.decay)) as usize).for_each(|_| self.rubble(kit, &mut random));
        }
    }

    /// What the arches leave of a stone between two shares of the length.
    fn trim(&self, from: f32, to: f32, y_m: f32) -> (f32, f32) {
        self.arches.iter().filter(|arch| (arch.sill_m..arch.apex_m).contains(&y_m)).fold(
            (from, to),
            |(from, to), arch| {
                let closing = ((arch.apex_m - y_m) / (1.8 * arch.half_width_m)).min(1.0);
                let half = arch.half_width_m * (0.5 * PI * closing).sin() / self.length_m;
                if from.midpoint(to) < arch.share {
                    (from, to.min(arch.share - half))
                } else {
                    (from.max(arch.share + half), to)
                }
            },
        )
    }

    fn stone(&self, kit: &mut Kit, level: usize, ends: [f32; 2], y_m: f32, color: Vec3, random: &mut Random) {
        let (finish, rough_m) = match level {
            0 => (
                (Surface::Rock, color * Vec3::ONE.lerp(OCHRE, random.between(0.0, 1.0)) * random.between(0.45, 1.0)),
                0.025,
            ),
            _ => ((Surface::Masonry, color * 0.55), 0.0),
        };
        let thickness_m = THICKNESS_M + random.within(4.0 * rough_m);
        kit.hull(finish, |at| {
            let share = ends[at.x as usize];
            let up = Vec3::Y * (y_m + at.y * (STONES_M[level].1 + rough_m));
            (self.line)(share) + up + self.across(share) * (at.z - 0.5) * thickness_m + random.direction() * rough_m
        });
    }

    fn across(&self, share: f32) -> Vec3 {
        ((self.line)(share + 1e-3) - (self.line)(share - 1e-3)).cross(Vec3::Y).normalize()
    }

    /// Two sprays on each face of a stone.
    fn ivy(&self, kit: &mut Kit, share: f32, y_m: f32, size_m: f32, random: &mut Random) {
        for out in [1.0, 1.0, -1.0, -1.0].map(|side| side * self.across(share)) {
            let middle = (self.line)(share) + Vec3::Y * y_m + out * (0.5 * THICKNESS_M + 0.15);
            let normal = (out + 0.3 * Vec3::Y + 0.35 * random.direction()).normalize();
            let along = random.direction().cross(normal).normalize_or(Vec3::Y);
            let color = vec3(0.5, 0.62, 0.6) * random.between(0.6, 1.1);
            kit.sheet(Surface::Leaves, [1, 1], |at| {
                let position = middle + (along.cross(normal) * (at.x - 0.5) + along * (at.y - 0.5)) * size_m;
                Vertex { position, normal, uv: vec2(at.x, 1.0 - at.y), color }
            });
        }
    }

    fn rubble(&self, kit: &mut Kit, random: &mut Random) {
        let center = (self.line)(random.between(0.0, 1.0)) + heading(random.angle()) * random.between(0.5, 2.0);
        let turn = Quat::from_axis_angle(random.direction(), random.angle());
        let size = vec3(0.7, 0.35, 0.45) * random.between(0.5, 1.2);
        let finish = (Surface::Rock, vec3(0.85, 0.85, 0.7) * random.between(0.6, 1.0));
        kit.hull(finish, |at| center + turn * ((at - 0.5) * size) + random.direction() * 0.04);
    }
}
