//! Chooses the lights that get shadow maps, and aims those.

use airlight::Light;
use glam::{DVec3, Mat4, Vec3, Vec4};

use super::lamps::{Lamps, Source};
use crate::viewpoint::{Face, Viewpoint};

/// As in `lamp_maps.wgsl`.
pub(super) const MAX_VIEWS: usize = 48;
/// One map of a wider beam would spend its texels on the rim, so that gets six, like a point.
const WIDEST_SPOT_DEG: f32 = 60.0;
/// Room for the filter, and for lifting surfaces, at each edge.
const BORDER_TEXELS: f32 = 4.0;

/// A square perspective from a light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct LampView {
    pub position_m: DVec3,
    /// The tangent of half its angle.
    pub spread: f32,
    pub is_cube: bool,
    forward: Vec3,
    near_m: f32,
    range_m: f32,
}

/// For maps of `texels` a side, each with its light's index. The lights that are brightest at the camera come first.
pub(super) fn choose(lamps: &Lamps, view: &Viewpoint, texels: u32) -> Vec<(usize, LampView)> {
    let all = lamps.environment.lights.iter().zip(&lamps.sources).enumerate();
    let mut asking: Vec<_> = all.filter(|(_, (light, source))| light.shadows && source.may_show(view)).collect();
    asking.sort_by(|(_, (_, a)), (_, (_, b))| b.weight(view).total_cmp(&a.weight(view)));
    let mut chosen = Vec::new();
    for (index, (light, source)) in asking {
        let views = aim(light, source, view, texels);
        if chosen.len() + views.len() <= MAX_VIEWS {
            chosen.extend(views.into_iter().map(|lamp| (index, lamp)));
        }
    }
    chosen
}

fn aim(light: &Light, source: &Source, view: &Viewpoint, texels: u32) -> Vec<LampView> {
    let Source { position_m, range_m, housing_m: near_m, .. } = *source;
    let widening = (1.0 - 2.0 * BORDER_TEXELS / texels as f32).recip();
    let cube = LampView { position_m, spread: widening, is_cube: true, forward: Vec3::X, near_m, range_m };
    match light.spot.as_ref().filter(|spot| spot.outer_angle <= WIDEST_SPOT_DEG && light.path.is_empty()) {
        Some(spot) => {
            let way = spot.direction.map_or(Vec3::NEG_Y, |way| view.terrain_from_host * Vec3::from(way));
            let spread = widening * spot.outer_angle.to_radians().tan();
            vec![LampView { spread, is_cube: false, forward: way.normalize_or(Vec3::NEG_Y), ..cube }]
        }
        None => Vec3::AXES.iter().flat_map(|&axis| [axis, -axis]).map(|forward| LampView { forward, ..cube }).collect(),
    }
}

impl LampView {
    /// For offsets from the light.
    pub fn face(&self) -> Face {
        let (right, up) = self.forward.any_orthonormal_pair();
        let [x, y] = [right, up].map(|axis| (axis / self.spread).extend(0.0));
        let clip_from_offset = Mat4::from_cols(x, y, self.near_m * Vec4::W, self.forward.extend(0.0)).transpose();
        Face { clip_from_offset, forward: self.forward }
    }

    /// Whether a box of offsets from the light may cast a shadow.
    pub fn may_see(&self, low: Vec3, high: Vec3) -> bool {
        low.max(-high).max(Vec3::ZERO).length() < self.range_m && self.face().may_see(low, high)
    }
}
