//! The spray of splashes and of fast bows. The CPU lists the bursts in view, and compute throws their droplets.

use super::scene::{Scene, Spheroid, local_axes};
use crate::gpu::{shader, source, uniform};
use crate::water::disturbance::{GRAVITY, Impact};
use crate::{Splash, Wake};
use glam::{DVec3, Vec3};

source!(PLACE = "place.wgsl", [THROW, super::STREAK, super::LIGHT]);
source!(THROW = "throw.wgsl", [shader::RANDOM, shader::MATH], [Burst::wgsl]);

/// Of one burst, and of all together.
const MOST_DROPLETS: [f64; 2] = [12_288.0, 65_536.0];
/// A burst has this many droplets for each pixel of its radius.
const DROPLETS_PER_PX: f64 = 60.0;
/// A bow throws no spray below the first speed, and all of it from the second, in metres a second.
const BOW_SPEEDS: [f32; 2] = [2.5, 7.0];

uniform! {
    Burst {
        /// On the surface: where the splash is, or the middle of the hull.
        origin_m: Vec3,
        /// The crater's radius, or the hull's width.
        size_m: f32,
        up: Vec3,
        /// Of the fastest droplets, in metres a second.
        speed: f32,
        ahead: Vec3,
        /// The hull's, or 0 for a splash.
        length_m: f32,
        /// Of a splash; or how far the present life of a bow's droplets has gone.
        age_s: f32,
        /// Of a bow's droplets.
        life_s: f32,
        /// The hull's, in metres a second.
        headway: f32,
        /// What all its droplets hide together.
        area_m2: f32,
        /// Its own, and the number of the fall or of the life.
        seed: [u32; 2],
        count: u32,
        first_slot: u32,
    }
}

/// Those in view.
pub fn gather(scene: &Scene) -> Vec<Burst> {
    let (environment, disturbances) = (scene.environment, scene.disturbances);
    let splashes =
        disturbances.splashes().flat_map(|(index, impact)| crowns(scene, &environment.splashes[index], impact));
    let bows = disturbances.wakes().filter_map(|index| bow(scene, &environment.wakes[index], index as u32));
    let mut bursts: Vec<_> = splashes.chain(bows).collect();
    let share = (MOST_DROPLETS[1] / bursts.iter().map(|burst| f64::from(burst.count)).sum::<f64>()).min(1.0);
    for burst in &mut bursts {
        burst.count = (f64::from(burst.count) * share) as u32;
    }
    bursts.retain(|burst| burst.count > 0);
    bursts
}

/// One for each fall whose spray is in the air.
fn crowns(scene: &Scene, splash: &Splash, impact: Impact) -> impl Iterator<Item = Burst> {
    let size_m = impact.crater_m;
    let speed = 0.85 * splash.speed / (1.0 + splash.speed / 25.0);
    let life_s = 5.0 * (size_m / GRAVITY).sqrt() + 2.6 * speed / GRAVITY;
    let falls = impact.ages_s().zip(0..).take_while(move |(age_s, _)| *age_s < life_s);
    falls.filter_map(move |(age_s, fall)| {
        let burst = Burst {
            size_m,
            speed,
            age_s,
            area_m2: size_m * (size_m + 0.5 * speed * speed / GRAVITY) * 3.0 * (speed / 2.0).min(1.0),
            seed: [splash.seed, impact.number.wrapping_sub(fall)],
            ..at(scene, splash.position)
        };
        with_droplets(scene, burst, 2.0 * size_m + speed * speed / GRAVITY)
    })
}

fn bow(scene: &Scene, wake: &Wake, seed: u32) -> Option<Burst> {
    let burst = at(scene, wake.position);
    let velocity = Vec3::from(wake.velocity).reject_from_normalized(burst.up);
    let headway = velocity.length();
    let share = ((headway - BOW_SPEEDS[0]) / (BOW_SPEEDS[1] - BOW_SPEEDS[0])).min(1.0) * wake.strength;
    if share <= 0.0 {
        return None;
    }
    // A life that followed the speed would make the droplets race whenever that changed.
    let life_s = 0.65 * wake.width.sqrt();
    let speed = (0.45 * headway).min(0.5 * GRAVITY * life_s);
    let lives = scene.time_s / f64::from(life_s);
    let trail_m = headway * 2.0 * speed / GRAVITY;
    let burst = Burst {
        size_m: wake.width,
        speed,
        ahead: velocity / headway,
        length_m: wake.length,
        age_s: (lives - lives.floor()) as f32 * life_s,
        life_s,
        headway,
        area_m2: share * (0.3 * wake.length + 0.5 * trail_m) * speed * life_s,
        seed: [seed, lives.floor() as i64 as u32],
        ..burst
    };
    with_droplets(scene, burst, 0.5 * wake.length + wake.width + trail_m)
}

fn at(scene: &Scene, position: [f64; 3]) -> Burst {
    let axes = local_axes(scene.environment, position).as_mat3();
    let origin_m = scene.offset_m(position).as_vec3();
    Burst { origin_m, up: axes.z_axis, ahead: axes.y_axis, ..bytemuck::Zeroable::zeroed() }
}

/// Fewer and larger ones from further off. None if it is out of view.
fn with_droplets(scene: &Scene, burst: Burst, radius_m: f32) -> Option<Burst> {
    let (center_m, up, radius_m) = (DVec3::from(burst.origin_m), burst.up.into(), f64::from(radius_m));
    scene.bounds(&Spheroid { center_m, up, radius_m, half_height_m: radius_m })?;
    let count = (DROPLETS_PER_PX * radius_m / scene.pixel_m(center_m)).min(MOST_DROPLETS[0]);
    Some(Burst { count: count as u32, ..burst })
}
