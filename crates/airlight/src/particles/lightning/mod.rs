//! Lightning: its channel as glowing streaks, and its flash as lamps.

mod channel;
mod flash;

use super::scene::Scene;
use crate::gpu::{source, uniform};
use crate::media::rgb;
use crate::{Environment, Light};
use channel::Limb;
use flash::Flash;
use glam::{DVec3, Vec3};

source!(PLACE = "place.wgsl", [super::STREAK, crate::export::TRANSPORT], [Segment::wgsl]);

/// With one more in the cloud.
const LAMPS_ON_TRUNK: usize = 4;
/// Lamps reach this many times the bolt's height.
const LAMP_RANGE: f64 = 6.0;
/// The share of the trunk over which it brightens.
const LEAD_IN: f64 = 0.2;
/// The channel, and the glow that rain scatters just round it: each one's width as a share of the bolt's height, its
/// share of the light, and the pieces that it takes at a time.
const GLOWS: [(f64, f64, usize); 3] = [(2e-4, 0.72, 1), (5e-3, 0.08, 2), (3e-2, 0.2, 16)];

uniform! {
    Segment {
        from_m: Vec3,
        deviation_m: f32,
        to_m: Vec3,
        slot: u32,
        /// Pre-exposed irradiance at one metre.
        intensity: Vec3,
        unused: f32,
    }
}

/// The lamps of all flashes that are under way.
pub(crate) fn flashes(environment: &Environment, time_s: f64) -> Vec<Light> {
    let mut lamps = Vec::new();
    for mut flash in Flash::all(environment, time_s) {
        let points = channel::trunk(&mut flash.random).points;
        let lamp = |point: DVec3, share: f64, radius: f64| {
            let offset = flash.metres_from_limb * point / environment.space.metres_per_unit;
            Light {
                candela: Some((f64::from(flash.lightning.candela) * flash.trunk * share) as f32),
                range: Some((LAMP_RANGE * flash.height_m) as f32),
                radius: (radius * flash.height_m) as f32,
                ..Light::new((DVec3::from(flash.position) + offset).into(), flash.lightning.color)
            }
        };
        // Each is as large as its stretch of the trunk, so that they run together and show as no beads.
        let (stretch, share) = (points.len() / LAMPS_ON_TRUNK, 1.0 / LAMPS_ON_TRUNK as f64);
        lamps.extend(points.iter().skip(stretch / 2).step_by(stretch).map(|point| lamp(*point, share, share)));
        lamps.push(lamp(points[0], flash.lightning.cloud_flash.into(), 0.4));
    }
    lamps
}

pub fn gather(scene: &Scene) -> Vec<Segment> {
    let mut segments = Vec::new();
    for mut flash in Flash::all(scene.environment, scene.time_s) {
        let trunk = channel::trunk(&mut flash.random);
        let branches = channel::branches(&trunk, flash.lightning.branching.into(), &mut flash.random);
        let units = f64::from(scene.frame.eye.pre_exposure) / f64::from(scene.environment.space.lux_per_unit);
        let length: f64 = trunk.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let per_length = rgb(flash.lightning.color) * (f64::from(flash.lightning.candela) * units / length);
        // It comes out of nothing, in case the cloud is too thin to hide its top.
        let lead_in = |along: f64| (along / LEAD_IN).min(1.0).powi(2) / (1.0 - LEAD_IN * 2.0 / 3.0);
        add_limb(&mut segments, scene, &flash, &trunk, |along| per_length * flash.trunk * lead_in(along));
        for limb in &branches {
            add_limb(&mut segments, scene, &flash, limb, |along| per_length * flash.branches * (1.0 - along));
        }
    }
    segments
}

/// `per_length` gives the intensity at a share of the way along the limb.
fn add_limb(segments: &mut Vec<Segment>, scene: &Scene, flash: &Flash, limb: &Limb, per_length: impl Fn(f64) -> DVec3) {
    let (foot_m, pieces) = (scene.offset_m(flash.position), limb.points.len() - 1);
    let place_m = |index: usize| (foot_m + flash.metres_from_limb * limb.points[index]).as_vec3();
    for (width, share, stride) in GLOWS {
        for from in (0..pieces).step_by(stride) {
            let to = (from + stride).min(pieces);
            let length: f64 = limb.points[from..=to].windows(2).map(|pair| pair[0].distance(pair[1])).sum();
            let intensity = per_length(0.5 * (from + to) as f64 / pieces as f64) * (limb.brightness * share * length);
            segments.push(Segment {
                from_m: place_m(from),
                deviation_m: (width * flash.height_m) as f32,
                to_m: place_m(to),
                slot: 0,
                intensity: intensity.as_vec3(),
                unused: 0.0,
            });
        }
    }
}
