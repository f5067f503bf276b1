//! Water as one view sees it: relative to its camera.

use super::body::{Body, WIND_PER_FLOW};
use super::optics::WaterOptics;
use super::waves::spectrum::{Cascade, SHAPING_RANKS, SIDE, TILES_M, tile_turn};
use crate::gpu::{Array, uniform};
use bytemuck::Zeroable;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

pub const LAKE: u32 = 1;
pub const RIVER: u32 = 2;
/// The cascade whose waves focus light within the first metres.
const CAUSTIC_RANK: usize = 3;
/// Patterns repeat a whole number of times in this distance.
pub const PATTERN_PERIOD_M: u32 = 4096;

uniform! {
    WaveCascade {
        /// A place in tiles is `anchor` plus the complex product of `turn` and a place in metres.
        anchor: Vec2,
        turn: Vec2,
        layer: u32,
        rank: u32,
        /// Of [`Body::calming`].
        least_share: f32,
        calming: f32,
        /// One over the footprint at which its height starts to be left out.
        fading: f32,
        texel_m: f32,
        slope_variance: f32,
        /// Its part in whitecaps.
        whitening: f32,
    }
}

uniform! {
    WaterUniform {
        /// The height of an offset over the mean surface is `height_m + lift . offset + curve |offset|^2`.
        lift: Vec3,
        height_m: f32,
        /// Rows of the map from an offset to a place.
        east: Vec3,
        curve: f32,
        north: Vec3,
        reach_m: f32,
        /// The camera's place from the first of its points, and among the patterns.
        eye_m: Vec2,
        pattern_m: Vec2,
        shape: u32,
        first_point: u32,
        end_point: u32,
        depth_m: f32,
        /// Of `Shore::mapping`, or zero.
        bed: [f32; 4],
        /// Of `Train::waves`, and that struct's own.
        train: Array<[f32; 4], 4>,
        swell_m: f32,
        wind_m: f32,
        calming: f32,
        foam: f32,
        cascade_count: u32,
        shaping_count: u32,
        /// Which of `cascades` makes caustics, or more than they count.
        caustic: u32,
        /// The gathering, as a share of its deviation, at which crests turn white.
        whitecap: f32,
        /// A river's waves are scaled by `stirring.x + stirring.y speed^2`.
        stirring: Vec2,
        /// How far the wind has carried its gusts.
        gusts_m: Vec2,
        /// Of the slopes of ripples too short for any cascade.
        fine_variance: f32,
        /// A usual slope of the waves that have a shape.
        steepness: f32,
        /// Where the wind blows to.
        heading: Vec2,
        /// `reach_m` without the disturbances.
        own_reach_m: f32,
        choppiness: f32,
        spare: Vec2,
        cascades: Array<WaveCascade, 5>,
        optics: WaterOptics,
    }
}

impl Body {
    fn first_point_m(&self) -> DVec2 {
        let of_lake = || self.settings.outline.first().map_or(DVec2::ZERO, |corner| DVec2::from(*corner));
        self.river.as_ref().map_or_else(of_lake, |river| river.source_m().xy())
    }

    /// A lake's corners, or a river's stretches.
    pub fn points(&self) -> Vec<[f32; 4]> {
        let corner =
            |corner: &[f64; 2]| (DVec2::from(*corner) - self.first_point_m()).extend(0.0).extend(0.0).as_vec4().into();
        self.river.as_ref().map_or_else(|| self.settings.outline.iter().map(corner).collect(), |river| river.vectors())
    }

    /// Its cascades start at `first_layer`, and `points` is the range of its points.
    pub fn uniform(&self, eye_m: DVec3, time_s: f64, first_layer: u32, points: [u32; 2]) -> WaterUniform {
        let Self { settings, sea, train, .. } = self;
        let (height_m, lift, curve) = self.height_about(eye_m);
        // The map from offsets holds at the surface under the camera.
        let foot_m = eye_m - lift.normalize_or_zero() * 2.0 * height_m / (1.0 + lift.length());
        let place_m = self.chart_m(foot_m);
        let rates = DVec3::AXES.map(|axis| 0.5 * (self.chart_m(foot_m + axis) - self.chart_m(foot_m - axis)));
        // A river's places count from its source.
        let among_waves_m = if self.river.is_some() { -self.carried_m(time_s) } else { place_m };

        let whitening = |cascade: &Cascade| [1.0, 1.0, 0.45, 0.0, 0.0][cascade.rank];
        let gathering = sea.cascades.iter().map(|cascade| cascade.slope_variance * f64::powi(whitening(cascade), 2));
        let gathering = gathering.sum::<f64>().sqrt().max(1e-3);
        let mut cascades = [WaveCascade::zeroed(); TILES_M.len()];
        for ((slot, cascade), at) in cascades.iter_mut().zip(&sea.cascades).zip(0..) {
            let [least_share, calming] = self.calming(cascade).map(|value| value as f32);
            *slot = WaveCascade {
                anchor: tile_turn(cascade.rank).rotate(among_waves_m).fract_gl().as_vec2(),
                turn: tile_turn(cascade.rank).as_vec2(),
                layer: first_layer + 2 * at,
                rank: cascade.rank as u32,
                least_share,
                calming,
                fading: (0.5 / cascade.rms_height_m) as f32,
                texel_m: (TILES_M[cascade.rank] / SIDE as f64) as f32,
                slope_variance: cascade.slope_variance as f32,
                whitening: (whitening(cascade) / gathering) as f32,
            };
        }
        let shaping = || sea.cascades.iter().filter(|cascade| cascade.rank < SHAPING_RANKS);
        let wind_speed = f64::from(settings.wind_speed);
        // Monahan and O'Muircheartaigh's share of the sea that is white (1980). Foam covers a part of each tall group.
        let white = 3.84e-6 * wind_speed.powf(3.41) * f64::from(settings.foam);
        let wrapped = |place_m: DVec2| place_m.rem_euclid(DVec2::splat(PATTERN_PERIOD_M.into())).as_vec2();
        WaterUniform {
            lift: lift.as_vec3(),
            height_m: height_m as f32,
            east: DVec3::from(rates.map(|rate| rate.x)).as_vec3(),
            curve: curve as f32,
            north: DVec3::from(rates.map(|rate| rate.y)).as_vec3(),
            reach_m: self.reach_m() as f32,
            eye_m: (place_m - self.first_point_m()).as_vec2(),
            pattern_m: wrapped(among_waves_m),
            shape: if self.river.is_some() { RIVER } else { LAKE * u32::from(!settings.outline.is_empty()) },
            first_point: points[0],
            end_point: points[1],
            depth_m: self.depth_m() as f32,
            bed: self.shore.as_ref().map_or([0.0; 4], |shore| shore.mapping(place_m)),
            train: Array(train.waves(place_m, time_s).map(|wave| wave.as_vec4().into())),
            swell_m: train.swell_m as f32,
            wind_m: train.wind_m as f32,
            calming: train.calming as f32,
            foam: settings.foam,
            cascade_count: sea.cascades.len() as u32,
            shaping_count: shaping().count() as u32,
            caustic: sea.cascades.iter().position(|cascade| cascade.rank == CAUSTIC_RANK).unwrap_or(TILES_M.len())
                as u32,
            whitecap: (-2.0 * (9.0 * white).clamp(1e-12, 0.8).ln()).sqrt() as f32,
            stirring: (DVec2::new(wind_speed, WIND_PER_FLOW) / sea.state.wind_speed.max(1e-3)).powf(2.0).as_vec2(),
            // At one pace whatever the wind, since a change of pace would make them jump.
            gusts_m: wrapped(DVec2::new(0.9, 0.4) * time_s),
            fine_variance: (4e-5 * sea.state.wind_speed) as f32,
            steepness: shaping().map(|cascade| cascade.slope_variance).sum::<f64>().sqrt() as f32,
            heading: sea.state.heading.as_vec2(),
            own_reach_m: self.reach_m() as f32,
            choppiness: self.settings.choppiness,
            spare: Vec2::ZERO,
            cascades: Array(cascades),
            optics: WaterOptics::new(settings),
        }
    }
}
