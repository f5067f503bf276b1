//! What a bed does to the waves that cross it, worked out once on the CPU.

mod arrival;
pub mod train;

use super::{GRAVITY, smoothstep};
use crate::HeightMap;
use crate::gpu::{Dimension, Owner, Texture, source};
use glam::{DVec2, Vec4};
use half::f16;
use std::f64::consts::TAU;
use std::sync::Arc;

source!(SURF = "surf.wgsl", [super::BODY, super::waves::TILE]);

const MOST_NODES: usize = 512;
/// Depth, delay, gain and least depth, far from any shore.
pub const DEEP: Vec4 = Vec4::new(200.0, 0.0, 1.0, 200.0);
/// The share of the map at each edge over which it fades into deep water.
const MARGIN: f64 = 0.06;

/// All that a [`Shore`] depends on.
#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    pub heights: HeightMap,
    pub center_m: DVec2,
    pub size_m: DVec2,
    pub level_m: f64,
    /// Half the curvature of the mean surface.
    pub curve: f64,
    pub period_s: f64,
    pub heading: DVec2,
}

#[derive(Debug)]
pub struct Shore {
    pub setting: Setting,
    pub size: [usize; 2],
    /// In rows from the south: the depth; how many seconds later than in deep water a crest arrives; its height over
    /// that in deep water; and the least depth that it has crossed.
    pub texels: Arc<[[f16; 4]]>,
}

/// `place` counts nodes, and is clamped to them.
fn interpolate<T: std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>>(
    [width, height]: [usize; 2],
    place: DVec2,
    node: impl Fn(usize) -> T,
) -> T {
    let last = DVec2::new(width as f64, height as f64) - 1.0;
    let place = place.clamp(DVec2::ZERO, last);
    let corner = place.floor().min(last - 1.0);
    let (share, first) = ((place - corner).as_vec2(), corner.y as usize * width + corner.x as usize);
    let row = |first| node(first) * (1.0 - share.x) + node(first + 1) * share.x;
    row(first) * (1.0 - share.y) + row(first + width) * share.y
}

/// A wave's speed over its speed in deep water, by Fenton and McKee (1990). A bore still runs on dry land.
pub fn speed_share(period_s: f64, depth_m: f64) -> f64 {
    let wavenumber = (TAU / period_s).powi(2) / GRAVITY;
    (wavenumber * (depth_m.max(0.0) + 0.25)).powf(0.75).tanh().powf(2.0 / 3.0)
}

impl Shore {
    pub fn new(setting: Setting) -> Self {
        let Setting { heights, center_m, size_m, level_m, curve, period_s, heading } = &setting;
        let size = heights.size().map(|side| side.min(MOST_NODES));
        let last = |[width, height]: [usize; 2]| DVec2::new(width as f64, height as f64) - 1.0;
        let share = |index: usize| DVec2::new((index % size[0]) as f64, (index / size[0]) as f64) / last(size);
        let depth_m = |index| {
            let from_north = DVec2::new(share(index).x, 1.0 - share(index).y) * last(heights.size());
            let ground_m = interpolate(heights.size(), from_north, |at| heights.heights()[at]);
            level_m - curve * (center_m + (share(index) - 0.5) * size_m).length_squared() - f64::from(ground_m)
        };
        let depths_m: Vec<_> = (0..size[0] * size[1]).map(depth_m).collect();
        let arrivals = arrival::solve(&depths_m, size, size_m / last(size), *period_s, *heading);

        let texel = |(index, arrival): (usize, &arrival::Arrival)| {
            let depth_m = depths_m[index].clamp(-100.0, DEEP.x.into());
            // Green's law, which holds once the water is shallow.
            let shoaling = (0.35 / speed_share(*period_s, depth_m).powi(2)).powf(0.25).clamp(1.0, 1.6);
            let inside = smoothstep(0.0, MARGIN, share(index).min(1.0 - share(index)).min_element());
            // Where the delay fades its crests crowd, so they are kept low.
            let crowding = 4.0 * inside * (1.0 - inside) * arrival.delay_s / period_s;
            let gain = (1.0 + (shoaling * arrival.openness - 1.0) * inside) / (1.0 + crowding * crowding);
            let deepened = |depth_m: f64| depth_m + (f64::from(DEEP.x) - depth_m) * (1.0 - inside).powi(4);
            let least_m = deepened(arrival.least_depth_m.min(depth_m));
            [deepened(depth_m), arrival.delay_s.min(1e3) * inside, gain, least_m].map(f16::from_f64)
        };
        Self { texels: arrivals.iter().enumerate().map(texel).collect(), size, setting }
    }

    pub fn texture(size: [usize; 2]) -> Texture {
        Texture::new("shore_map", Owner::World, Dimension::D2, [size[0] as u32, size[1] as u32, 1])
    }

    fn nodes_per_metre(&self) -> DVec2 {
        (DVec2::new(self.size[0] as f64, self.size[1] as f64) - 1.0) / self.setting.size_m
    }

    fn node_place(&self, place_m: DVec2) -> DVec2 {
        (place_m - self.setting.center_m + 0.5 * self.setting.size_m) * self.nodes_per_metre()
    }

    /// The scale and offset from a place about `eye_m` to texture coordinates.
    pub fn mapping(&self, eye_m: DVec2) -> [f32; 4] {
        let size = DVec2::new(self.size[0] as f64, self.size[1] as f64);
        let [scale, offset] =
            [self.nodes_per_metre(), self.node_place(eye_m) + 0.5].map(|nodes| (nodes / size).as_vec2());
        [scale.x, scale.y, offset.x, offset.y]
    }

    pub fn at(&self, place_m: DVec2) -> Vec4 {
        interpolate(self.size, self.node_place(place_m), |index| Vec4::from(self.texels[index].map(f16::to_f32)))
    }
}
