//! Spruces: a trunk with whorls of drooping boughs.

use airlight_io::model::Model;
use glam::{Vec2, Vec3, vec2, vec3};

use super::impostor;
use super::kit::{Kit, Vertex};
use super::random::{Random, heading};
use super::surface::Surface;
use crate::terrain::grid::lerp;

struct Spruce {
    height_m: f32,
    /// The height of its lowest boughs, and their length.
    skirt_m: f32,
    reach_m: f32,
    droop: f32,
    /// The stumps of boughs that have died in the shade.
    stubs: usize,
}

pub(super) fn tree(mut random: Random) -> Model {
    let height_m = random.between(15.0, 25.0);
    let (skirt_m, reach_m) = (random.between(1.8, 3.6), height_m * random.between(0.2, 0.26));
    Spruce { height_m, skirt_m, reach_m, droop: random.between(0.25, 0.6), stubs: 0 }.model(0.3, random)
}

pub(super) fn pine(mut random: Random) -> Model {
    let height_m = random.between(22.0, 29.0);
    let (skirt_m, reach_m) = (height_m * random.between(0.4, 0.58), height_m * random.between(0.14, 0.18));
    Spruce { height_m, skirt_m, reach_m, droop: random.between(0.1, 0.45), stubs: 26 }.model(0.65, random)
}

impl Spruce {
    fn model(&self, waist: f32, random: Random) -> Model {
        Kit::levels(&[260.0, 70.0], |kit, level| match level {
            2 => impostor::add(kit, waist),
            _ => self.grow(kit, level == 0, random),
        })
    }

    fn grow(&self, kit: &mut Kit, is_fine: bool, mut random: Random) {
        let girth_m = 0.013 * self.height_m;
        let rings = [(-1.0, 1.9), (0.1, 1.35), (0.8, 1.0), (0.5 * self.height_m, 0.55), (self.height_m - 0.3, 0.03)];
        let spine = rings.map(|(y, width)| (Vec3::Y * y, width * girth_m));
        let bark = (Surface::Bark, vec3(0.55, 0.46, 0.4));
        kit.tube(bark, &spine, if is_fine { 9 } else { 4 });
        for stub in (0..self.stubs).filter(|_| is_fine) {
            let mut random = random.fork(stub as u64);
            let (rise, out) = (random.between(0.05, 1.0).sqrt(), heading(random.angle()));
            let (length_m, sag) = (0.4 + 2.2 * rise * random.between(0.1, 1.0), random.between(-0.1, 0.45));
            let ring = |share: f32| {
                let reach = (out - Vec3::Y * sag * share + 0.08 * random.direction()) * share * length_m;
                (Vec3::Y * rise * self.skirt_m + reach, 0.035 - 0.027 * share)
            };
            kit.tube(bark, &[0.0, 0.35, 0.7, 1.0].map(ring), 4);
        }

        let (ragged, crown_m) = (random.noise(), self.height_m - self.skirt_m);
        let boughs = (crown_m * if is_fine { 19.0 } else { 10.0 }) as usize;
        for bough in 0..boughs {
            // The golden angle spreads them evenly, and noise leaves gaps and bulges.
            let (rise, angle) = (bough as f32 / boughs as f32, 2.4 * bough as f32 + random.within(0.5));
            let vigour = 0.88 + 0.2 * ragged.smooth(vec2(angle / std::f32::consts::TAU / 2.0, rise), 8);
            let outline = (1.0 - rise).powf(0.85) * (0.75 + 2.5 * rise).min(1.0);
            let length_m = 0.35 + self.reach_m * outline * vigour * random.between(0.75, 1.15);
            let root = Vec3::Y * (self.skirt_m + (crown_m - 0.6) * rise);
            let slope = lerp(-self.droop, 0.55, rise.powi(3)) + random.within(0.12);
            Bough { root, out: heading(angle), length_m, slope, light: random.between(0.75, 1.0) }.add(
                kit,
                is_fine,
                &mut random,
            );
        }
        // The leader.
        for side in [Vec3::X, Vec3::Z] {
            kit.sheet(Surface::Needles, [1, 1], |at| Vertex {
                position: side * 0.5 * (at.x - 0.5) + Vec3::Y * (self.height_m + 0.3 - 1.6 * (1.0 - at.y)),
                normal: Vec3::Y + side * (2.0 * at.x - 1.0),
                uv: vec2(at.x, 1.0 - at.y),
                color: Vec3::ONE,
            });
        }
    }
}

struct Bough {
    root: Vec3,
    out: Vec3,
    length_m: f32,
    slope: f32,
    light: f32,
}

impl Bough {
    /// A ridge whose twigs hang down on both sides, so that it has body from every direction.
    fn add(&self, kit: &mut Kit, is_fine: bool, random: &mut Random) {
        let side = self.out.cross(Vec3::Y);
        let half_width_m = (0.2 + 0.27 * self.length_m) * if is_fine { 1.0 } else { 1.45 };
        let hang = [random.between(0.5, 1.3), random.between(0.5, 1.3)];
        kit.sheet(Surface::Needles, [2, if is_fine { 3 } else { 2 }], |at: Vec2| {
            let (across, hang) = (2.0 * at.x - 1.0, hang[usize::from(at.x > 0.5)]);
            // It sags, and lifts again at its tip.
            let lift = (self.slope - 0.22) * at.y + 0.26 * at.y.powi(3);
            let spine = self.root + (self.out * at.y + Vec3::Y * lift) * self.length_m;
            let wing = (side * across * hang.cos() - Vec3::Y * across.abs() * hang.sin()) * half_width_m;
            Vertex {
                position: spine + wing,
                normal: self.out + 0.5 * side * across + Vec3::Y * (0.85 - 0.6 * across.abs()),
                uv: vec2(at.x, 1.0 - at.y),
                // Little of the sky's light gets to the trunk.
                color: Vec3::splat(self.light * lerp(0.4, 1.0, at.y)),
            }
        });
    }
}
