//! What lives under water: kelp, sea grass, coral and fish.

use std::f32::consts::{PI, TAU};

use airlight_io::model::Model;
use glam::{Affine3A, Quat, Vec3, Vec3Swizzles, vec3};

use super::kit::Kit;
use super::random::{Random, heading};
use super::surface::Surface;

/// A leaf that leaves `root` along `way` and bends toward `bend`, twisting as it goes.
fn ribbon(kit: &mut Kit, color: Vec3, [root, way, bend]: [Vec3; 3], width_m: f32, steps: usize, random: &mut Random) {
    let (turn, twist) = (random.angle(), random.within(2.0));
    kit.skin((Surface::Blade, color * random.between(0.7, 1.2)), [1, steps], |at| {
        let (first, second) = way.normalize().any_orthonormal_pair();
        let (sine, cosine) = (turn + twist * at.y).sin_cos();
        let width_m = width_m * (PI * (0.06 + 0.9 * at.y)).sin().sqrt();
        root + (way + bend * at.y) * at.y + (first * cosine + second * sine) * width_m * (at.x - 0.5)
    });
}

/// A few stalks with blades all the way up.
pub(super) fn kelp(random: Random) -> Model {
    let color = vec3(0.26, 0.19, 0.035);
    Kit::levels(&[90.0], |kit, level| {
        let mut random = random;
        for _ in 0..3 {
            let (tall_m, lean, sway) = (random.between(2.0, 3.4), heading(random.angle()), random.angle());
            let stalk = |up: f32| {
                (Vec3::Y * up + lean * up * (0.14 * up + 0.05) + heading(sway + 6.0 * up) * 0.03 * up) * tall_m
                    - 0.05 * Vec3::Y
            };
            let steps = [10, 3][level];
            let spine: Vec<_> = (0..=steps).map(|step| (stalk(step as f32 / steps as f32), 0.012)).collect();
            kit.tube((Surface::Blade, 0.6 * color), &spine, 3);
            for blade in 0..26 {
                let (out, length_m) = (heading(2.4 * blade as f32), random.between(0.35, 0.7));
                let curve =
                    [stalk(0.12 + 0.88 * blade as f32 / 25.0), 0.5 * out + 0.8 * Vec3::Y, 0.5 * lean - 0.35 * Vec3::Y];
                ribbon(
                    kit,
                    color,
                    [curve[0], curve[1] * length_m, curve[2] * length_m],
                    0.11,
                    [5, 2][level],
                    &mut random,
                );
            }
        }
    })
}

/// A tuft about a metre across.
pub(super) fn sea_grass(random: Random) -> Model {
    Kit::levels(&[80.0, 8.0], |kit, level| {
        let mut random = random;
        for _ in 0..[110, 45, 0][level] {
            let (out, length_m) = (heading(random.angle()), random.between(0.25, 0.6));
            let root = out * 0.45 * random.between(0.0, 1.0).sqrt() - 0.02 * Vec3::Y;
            let bend = heading(random.angle()) * random.between(0.2, 0.7) - 0.2 * Vec3::Y;
            let curve = [root, (Vec3::Y + 0.4 * root) * length_m, bend * length_m];
            ribbon(kit, vec3(0.11, 0.2, 0.04), curve, [0.016, 0.035, 0.0][level], [3, 2, 1][level], &mut random);
        }
    })
}

/// Branching, domed and tiered colonies in turn.
pub(super) fn coral(variant: u32, mut random: Random) -> Model {
    let colors = [
        vec3(0.62, 0.36, 0.14),
        vec3(0.6, 0.2, 0.2),
        vec3(0.55, 0.46, 0.16),
        vec3(0.42, 0.2, 0.4),
        vec3(0.7, 0.27, 0.07),
    ];
    let (finish, noise) = ((Surface::Coral, random.pick(&colors)), random.noise());
    Kit::levels(&[60.0], |kit, level| {
        let mut random = random;
        kit.weathering = Box::new(|position| 0.5 + position.length().min(0.5));
        match variant % 3 {
            0 => (0..9).for_each(|stem| {
                let way = (Vec3::Y + heading(2.4 * stem as f32) * (0.2 + 0.18 * stem as f32)).normalize();
                antler(kit, finish.1, -0.05 * Vec3::Y, way, [3, 2][level], [5, 3][level], &mut random);
            }),
            1 => kit.skin(finish, [[56, 24], [12, 5]][level], |at| {
                let (up, out) = (0.56 * PI * at.y - 0.07 * PI).sin_cos();
                let way = heading(-TAU * at.x) * out + Vec3::Y * up;
                let lobes = [way.xy(), way.yz(), way.zx()].map(|plane| noise.smooth(0.25 * plane, 8).abs());
                way * vec3(0.42, 0.4, 0.42) * (1.0 + 0.22 * lobes.iter().sum::<f32>())
            }),
            _ => (0..5).for_each(|tier| {
                let (foot, radius_m) = (heading(2.4 * tier as f32) * 0.22 - 0.03 * Vec3::Y, 0.5 - 0.06 * tier as f32);
                let (top_m, phase) = (0.16 + 0.11 * tier as f32, random.angle());
                // A shallow bowl, with its middle at `middle_m`.
                let plate = |turn: f32, out: f32, middle_m: f32| {
                    let wave = (5.0 * TAU * turn + phase).sin() + 0.6 * (8.0 * TAU * turn).sin();
                    let y_m = middle_m + (top_m - middle_m) * out.sqrt() + 0.018 * wave * out;
                    foot + heading(-TAU * turn) * radius_m * (0.02 + out * out) * (1.0 + 0.07 * wave) + Vec3::Y * y_m
                };
                let cells = [[32, 3], [10, 1]][level];
                kit.skin(finish, cells, |at| plate(at.x, at.y, 0.0));
                kit.skin(finish, cells, |at| plate(at.x, 1.0 - at.y, top_m - 0.04));
            }),
        }
    })
}

fn antler(kit: &mut Kit, color: Vec3, root: Vec3, way: Vec3, forks: u32, sides: usize, random: &mut Random) {
    let (tip, radius_m) = (root + way * random.between(0.13, 0.22), 0.014 + 0.006 * forks as f32);
    kit.tube(
        (Surface::Coral, color),
        &[(root, radius_m + 0.005), (tip, radius_m), (tip + way * radius_m, 0.002)],
        sides,
    );
    for _ in (0..2).filter(|_| forks > 0) {
        let way = (way + 0.75 * random.direction() + 0.25 * Vec3::Y).normalize();
        antler(kit, color, tip, way, forks - 1, sides, random);
    }
}

/// A school that hangs over the ground, heading one way. Every other one is yellow.
pub(super) fn school(variant: u32, random: Random) -> Model {
    let color = [vec3(0.62, 0.68, 0.72), vec3(0.85, 0.62, 0.04)][variant as usize % 2];
    Kit::levels(&[150.0], |kit, level| {
        let mut random = random;
        for _ in 0..70 {
            let within = random.direction() * random.between(0.0, 1.0).cbrt() * vec3(1.0, 0.65, 1.9);
            let turn = Quat::from_rotation_y(0.2 * within.z + random.within(0.15))
                * Quat::from_rotation_x(random.within(0.15));
            let (half_m, beat) = (random.between(0.09, 0.13), random.within(0.25));
            kit.frame = Affine3A::from_rotation_translation(turn, within + vec3(0.1 * within.z * within.z, 1.9, 0.0));
            kit.skin((Surface::Paint, color), [[8, 7], [4, 3]][level], |at| {
                let (girth, (sine, cosine)) =
                    ((PI * (0.04 + 0.96 * at.y).powf(1.3)).sin().max(0.0).powf(0.8), (TAU * at.x).sin_cos());
                half_m
                    * vec3(0.13 * girth * cosine + beat * (1.0 - at.y).powi(2), 0.36 * girth * sine, 2.0 * at.y - 1.0)
            });
            for lobe in [-1.0, 1.0] {
                let fin = [vec3(beat, 0.0, -0.85), vec3(1.6 * beat, 0.36 * lobe, -1.45), vec3(1.3 * beat, 0.0, -1.2)];
                kit.face((Surface::Blade, 0.6 * color), &fin.map(|corner| corner * half_m));
            }
        }
    })
}
