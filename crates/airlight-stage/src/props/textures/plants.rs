//! Cut-outs of foliage. Each grows from the bottom of its image, and has about the albedo of the living plant.

use std::f32::consts::PI;
use std::sync::LazyLock;

use airlight_io::model::Image;
use glam::{Vec2, Vec3, vec2, vec3};

use super::canvas::Canvas;
use crate::props::random::Random;

const TWIG: Vec3 = vec3(0.05, 0.036, 0.022);

/// A spruce's bough from above.
pub(in crate::props) static BOUGH: LazyLock<Image> = LazyLock::new(|| {
    let (mut canvas, mut random) = (Canvas::new(256, 512), Random::new(1));
    let (root, tip) = (vec2(128.0, 511.0), vec2(128.0, 12.0));
    for step in 0..46 {
        let (share, side) = (0.07 + 0.02 * step as f32, if step % 2 == 0 { 1.0 } else { -1.0 });
        let length = (8.0 + 150.0 * (PI * share.powf(0.8)).sin().powf(0.8)) * random.between(0.55, 1.0);
        let (from, way) = (root.lerp(tip, share), upward(side * random.between(0.65, 0.9)));
        let to = from + way * length;
        for fork in 1..(length / 15.0) as usize {
            let along = 15.0 * fork as f32 / length;
            let turn = Vec2::from_angle(if fork % 2 == 0 { 0.75 } else { -0.75 } + random.within(0.2));
            let start = from.lerp(to, along);
            let end = start + turn.rotate(way) * (10.0 + 0.3 * length * (1.0 - along)) * random.between(0.6, 1.0);
            shoot(&mut canvas, start, end, &mut random);
        }
        shoot(&mut canvas, from, to, &mut random);
    }
    canvas.stroke(root, root.lerp(tip, 0.8), TWIG, |share| 3.5 - 2.5 * share);
    shoot(&mut canvas, root.lerp(tip, 0.6), tip, &mut random);
    canvas.image()
});

/// A twig with needles, paler toward its young end.
fn shoot(canvas: &mut Canvas, from: Vec2, to: Vec2, random: &mut Random) {
    let (old, young, light) = (vec3(0.036, 0.068, 0.03), vec3(0.085, 0.14, 0.045), random.between(0.7, 1.25));
    let (way, needles) = ((to - from).normalize(), from.distance(to) as usize);
    canvas.stroke(from, to, old * light, |_| 1.4);
    for needle in 0..needles {
        let share = needle as f32 / needles as f32;
        let (start, turn) = (from.lerp(to, share), Vec2::from_angle(random.within(1.1)));
        let color = old.lerp(young, share * share) * light * random.between(0.8, 1.2);
        canvas.stroke(start, start + turn.rotate(way) * random.between(4.0, 6.5), color, |_| 0.6);
    }
}

/// A leafy twig, about a metre and a half across.
pub(in crate::props) static SPRAY: LazyLock<Image> = LazyLock::new(|| {
    let (mut canvas, mut random) = (Canvas::new(512, 512), Random::new(2));
    let (root, tip) = (vec2(256.0, 500.0), vec2(250.0, 150.0));
    for step in 0..17 {
        let (share, side) = ((step + 2) as f32 / 18.0, if step % 2 == 0 { 1.0 } else { -1.0 });
        let (from, way) = (root.lerp(tip, share), upward(side * (1.45 - 1.25 * share * share + random.within(0.2))));
        let length = (215.0 - 110.0 * share * share) * random.between(0.6, 1.0);
        canvas.stroke(from, from + way * length, TWIG, |share| 1.6 - share);
        for leaf in 0..(length / 8.0) as usize {
            let stalk = from + way * (length - 7.0 * leaf as f32);
            let out = Vec2::from_angle(random.within(1.5)).rotate(way);
            let (start, size, width) =
                (stalk + out * random.between(2.0, 12.0), random.between(20.0, 31.0), random.between(0.17, 0.33));
            let color = vec3(0.055, 0.11, 0.025).lerp(vec3(0.125, 0.175, 0.035), random.between(0.0, 1.0));
            let blade = |share: f32| size * width * (PI * share.powf(0.75)).sin().max(0.0);
            canvas.stroke(start, start + out * size, color * random.between(0.75, 1.15), blade);
        }
    }
    canvas.stroke(root, tip, TWIG, |share| 2.6 - 1.6 * share);
    canvas.image()
});

/// A fern's frond from above.
pub(in crate::props) static FROND: LazyLock<Image> = LazyLock::new(|| {
    let (mut canvas, mut random) = (Canvas::new(128, 384), Random::new(4));
    let (root, tip) = (vec2(64.0, 383.0), vec2(64.0, 4.0));
    for step in 0..52 {
        let (grown, side) = (step as f32 / 52.0, if step % 2 == 0 { 1.0 } else { -1.0 });
        let from = root.lerp(tip, 0.16 + 0.84 * grown * (1.3 - 0.3 * grown));
        let length = 62.0 * (1.0 - grown).powf(0.8) * (0.7 + 2.0 * grown).min(1.0);
        let color = vec3(0.06, 0.125, 0.025).lerp(vec3(0.12, 0.18, 0.035), grown) * random.between(0.85, 1.15);
        let lobed = |share: f32| (5.6 - 2.5 * grown) * (1.0 - share).sqrt() * (0.8 + 0.2 * (share * length).cos());
        canvas.stroke(from, from + upward(side * (1.35 - 0.4 * grown)) * length, color, lobed);
    }
    canvas.stroke(root, tip, vec3(0.09, 0.1, 0.03), |share| 1.8 - share);
    canvas.image()
});

/// Two tufts side by side: plain blades, and then blades with seed heads and flowers.
pub(in crate::props) static GRASS: LazyLock<Image> = LazyLock::new(|| {
    let (mut canvas, mut random) = (Canvas::new(1024, 256), Random::new(3));
    for blade in 0..170 {
        let (is_wild, across) = (blade % 2 == 1, 0.5 * (random.within(1.0) + random.within(1.0)));
        let is_stalk = is_wild && random.chance(0.22);
        let tallest = if is_wild { 170.0 } else { 240.0 } * (1.0 - 0.5 * across * across);
        let length = if is_stalk { random.between(150.0, 230.0) } else { tallest * random.between(0.3, 1.0) };
        let straw = vec3(0.27, 0.24, 0.1);
        let green = vec3(0.07, 0.135, 0.03).lerp(vec3(0.135, 0.19, 0.045), random.between(0.0, 1.0));
        let color = if random.chance(0.1) { straw } else { green };
        let mut at = vec2(if is_wild { 768.0 } else { 256.0 } + 225.0 * across, 256.0);
        let (mut lean, bend) = (random.within(0.22), random.within(if is_stalk { 0.06 } else { 0.2 }));
        for piece in 0..6 {
            let (next, grown) = (at + upward(lean) * length / 6.0, |share: f32| (piece as f32 + share) / 6.0);
            let radius = |share| if is_stalk { 0.9 } else { 0.4 + 2.1 * (1.0 - grown(share).powi(2)) };
            canvas.stroke(at, next, color.lerp(straw, 0.3 * grown(0.0).powi(2)), radius);
            (at, lean) = (next, lean + bend);
        }
        if is_stalk && random.chance(0.25) {
            let petals = random.pick(&[vec3(0.7, 0.7, 0.62), vec3(0.7, 0.52, 0.04)]);
            canvas.stroke(at - vec2(2.5, 0.0), at + vec2(2.5, 1.0), petals, |_| 3.2);
        } else if is_stalk {
            canvas.stroke(at, at + upward(lean) * 22.0, straw, |share| 0.5 + 2.2 * (PI * share).sin());
        }
    }
    canvas.image()
});

/// Up the image, leaning to the right by `angle`.
fn upward(angle: f32) -> Vec2 {
    vec2(angle.sin(), -angle.cos())
}
