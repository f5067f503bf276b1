//! Alpine houses and barns: storeys of stone, plaster and timber under a wide roof.

mod fittings;
mod roof;
mod walls;

use std::f32::consts::FRAC_PI_2;

use airlight_io::model::Model;
use glam::{Affine3A, Vec3, vec3};

use super::kit::{Finish, Kit};
use super::random::Random;
use super::surface::Surface;
use crate::terrain::grid::smoothstep;

const STOREY_M: f32 = 2.6;
/// The height of the ground floor.
const FLOOR_M: f32 = 0.35;
/// How far the footings go down, for sloping ground.
const FOOTING_M: f32 = 5.0;

/// One body under one roof, whose ridge runs along Z.
#[derive(Clone)]
struct House {
    /// Half its width, along X, and half its length.
    half_m: [f32; 2],
    /// The walls of each storey, from the ground up.
    storeys: Vec<Finish>,
    gable: Finish,
    roofing: Finish,
    /// The roof's rise over its run.
    pitch: f32,
    overhang_m: f32,
    timber: Vec3,
    shutters: Vec3,
    is_barn: bool,
    has_balcony: bool,
}

/// Every fourth variant is a barn, and the others take turns at being chalets and town houses.
pub(super) fn house(variant: u32, mut random: Random) -> Model {
    let main = House::new(variant % 4 == 3, variant.is_multiple_of(2), &mut random);
    let turn = Affine3A::from_rotation_y(if random.chance(0.35) { FRAC_PI_2 } else { 0.0 });
    let mut bodies = vec![(main.clone(), turn)];
    if !main.is_barn && random.chance(0.6) {
        // A low wing, whose ridge runs into the side wall.
        let (half_m, boards) = ([random.between(1.9, 2.3), 1.7], (Surface::Boards, main.timber));
        let side = random.pick(&[-1.0, 1.0]);
        let place = vec3(side * (main.half_m[0] + half_m[1] - 0.05), 0.0, half_m[0] + 0.3 - main.half_m[1]);
        let frame = turn * Affine3A::from_translation(place) * Affine3A::from_rotation_y(side * FRAC_PI_2);
        let (storeys, is_barn, has_balcony) = (vec![boards], true, false);
        let wing = House { half_m, storeys, gable: boards, pitch: 0.45, overhang_m: 0.4, is_barn, has_balcony, ..main };
        bodies.push((wing, frame));
    }
    Kit::levels(&[130.0, 22.0], |kit, level| {
        for (body, frame) in &bodies {
            kit.frame = *frame;
            body.build(kit, level, random);
        }
    })
}

/// A tall house that turns its gable to the street, with hardly any eaves, so that the next can stand against it.
pub(super) fn town_house(mut random: Random) -> Model {
    let mut house = House::new(false, false, &mut random);
    let paints = [vec3(0.8, 0.72, 0.58), vec3(0.62, 0.42, 0.33), vec3(0.52, 0.58, 0.55), vec3(0.75, 0.74, 0.7)];
    let walls =
        if random.chance(0.3) { (Surface::Masonry, Vec3::ONE) } else { (Surface::Plaster, random.pick(&paints)) };
    (house.storeys, house.gable) = (vec![walls; 2 + random.below(3)], walls);
    (house.half_m[0], house.pitch, house.overhang_m) = (random.between(2.6, 4.2), random.between(0.9, 1.3), 0.08);
    Kit::levels(&[130.0, 22.0], |kit, level| {
        kit.frame = Affine3A::IDENTITY;
        house.build(kit, level, random);
    })
}

impl House {
    fn new(is_barn: bool, is_chalet: bool, random: &mut Random) -> Self {
        let timber = random.pick(&[
            vec3(0.2, 0.105, 0.05),
            vec3(0.13, 0.075, 0.045),
            vec3(0.3, 0.17, 0.08),
            vec3(0.2, 0.16, 0.13),
        ]);
        let limewash = random.pick(&[
            vec3(0.95, 0.93, 0.88),
            vec3(0.92, 0.82, 0.62),
            vec3(0.85, 0.8, 0.72),
            vec3(0.88, 0.72, 0.6),
        ]);
        let (plaster, stone) = ((Surface::Plaster, limewash), (Surface::Masonry, Vec3::ONE));
        let (beams, boards) = ((Surface::Beams, timber), (Surface::Boards, timber));
        let (storeys, gable) = match (is_barn, is_chalet) {
            (true, _) => (vec![random.pick(&[stone, beams])], boards),
            (_, true) => (vec![random.pick(&[plaster, plaster, stone]), beams], random.pick(&[beams, boards])),
            _ => (vec![plaster; 2 + usize::from(random.chance(0.3))], random.pick(&[plaster, boards])),
        };
        let roofs = [vec3(0.36, 0.14, 0.08), vec3(0.14, 0.145, 0.16), vec3(0.25, 0.2, 0.16), vec3(0.26, 0.12, 0.08)];
        Self {
            half_m: [random.between(3.5, 4.8), random.between(4.4, 5.8)]
                .map(|half| half * if is_barn { 0.8 } else { 1.0 }),
            storeys,
            gable,
            roofing: (Surface::Shingles, random.pick(&roofs)),
            pitch: if is_chalet { random.between(0.48, 0.62) } else { random.between(0.75, 1.0) },
            overhang_m: if is_chalet { 1.15 } else { 0.6 },
            timber,
            shutters: random.pick(&[
                vec3(0.04, 0.1, 0.055),
                vec3(0.2, 0.04, 0.03),
                vec3(0.1, 0.15, 0.19),
                0.6 * timber,
            ]),
            is_barn,
            has_balcony: is_chalet && !is_barn,
        }
    }

    fn eaves_m(&self) -> f32 {
        FLOOR_M + STOREY_M * self.storeys.len() as f32
    }

    fn ridge_m(&self) -> f32 {
        self.eaves_m() + self.pitch * self.half_m[0]
    }

    fn build(&self, kit: &mut Kit, level: usize, mut random: Random) {
        let (body, [half_width_m, half_length_m], noise) = (kit.frame, self.half_m, random.noise());
        // Rain splashes the foot of a wall, and no wall ages evenly.
        kit.weathering = Box::new(move |at| {
            let patches = noise.smooth(glam::vec2(at.x + at.z, at.y) / 32.0, 8);
            (0.68 + 0.32 * smoothstep(0.0, 1.5, at.y)) * (0.92 + 0.08 * patches)
        });
        let (x, z) = (half_width_m + 0.06, half_length_m + 0.06);
        kit.block((Surface::Masonry, Vec3::splat(0.9)), [-x, -FOOTING_M, -z], [x, FLOOR_M, z]);
        self.roof(kit, level, &mut random.fork(9));
        for side in 0..4 {
            let outward = Affine3A::from_translation(Vec3::Z * self.half_m[(side + 1) % 2]);
            kit.frame = body * Affine3A::from_rotation_y(FRAC_PI_2 * side as f32) * outward;
            self.wall(kit, side, level, random.fork(side as u64));
        }
    }
}
