//! Chooses the punctual lights that matter most to a view, and finds the tiles of the picture that each may reach.

use airlight_io::model::{Bounds, LightKind};
use bytemuck::Zeroable;
use glam::{UVec2, Vec2, Vec3, Vec4Swizzles};

use crate::gpu::Recorder;
use crate::gpu::twin::twin;
use crate::lens::Sight;
use crate::models::Models;
use crate::scenery::cast;

/// As in `lamps.wgsl`.
const MAX_LAMPS: usize = 256;
const TILES: usize = 16;

twin! {
    struct Lamp in super::LAMPS_WGSL, lamp_matches_its_shader {
        offset: Vec3,
        per_range_m: f32,
        intensity: Vec3,
        cone_scale: f32,
        direction: Vec3,
        cone_shift: f32,
    }
}

twin! {
    struct Lamps in super::LAMPS_WGSL, lamps_match_their_shader {
        list: [Lamp; MAX_LAMPS],
        masks: [[u32; MAX_LAMPS / 32]; TILES * TILES],
        words: u32,
        padding: [u32; 3],
    }
}

/// The buffer, and how many lamps it holds.
pub(crate) fn choose(recorder: &Recorder, sight: &Sight, models: &Models) -> (wgpu::Buffer, u64) {
    let (view, troupes) = (&sight.viewpoint, models.troupes());
    let all = troupes.iter().flat_map(|troupe| &troupe.cast.lamps).map(|lamp| Lamp::new(lamp, sight));
    let may_show =
        |lamp: &Lamp| lamp.reach().is_none_or(|[low, high]| view.faces.iter().any(|face| face.may_see(low, high)));
    let mut chosen: Vec<_> = all.filter(may_show).collect();
    if chosen.len() > MAX_LAMPS {
        let left_out = chosen.select_nth_unstable_by(MAX_LAMPS, |a, b| b.weight().total_cmp(&a.weight())).1.weight();
        chosen.truncate(MAX_LAMPS);
        // Lamps fade before they are dropped.
        chosen.iter_mut().for_each(|lamp| lamp.intensity *= (2.0 - 2.0 * left_out / lamp.weight()).clamp(0.0, 1.0));
    }

    let mut lamps = Lamps { words: chosen.len().div_ceil(32) as u32, ..Zeroable::zeroed() };
    for (index, lamp) in chosen.iter().enumerate() {
        lamps.list[index] = *lamp;
        let [first, last] = lamp.tiles(sight).unwrap_or([UVec2::ZERO, UVec2::splat(TILES as u32 - 1)]);
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            lamps.masks[y as usize * TILES + x as usize][index / 32] |= 1 << (index % 32);
        }
    }
    (recorder.buffer(wgpu::BufferUsages::STORAGE, &[lamps]), chosen.len() as u64)
}

impl Lamp {
    fn new(lamp: &cast::Lamp, sight: &Sight) -> Self {
        let light = lamp.light;
        let (cone_scale, cone_shift) = match light.kind {
            LightKind::Spot { inner_rad, outer_rad } => {
                let scale = (inner_rad.cos() - outer_rad.cos()).max(1e-3).recip();
                (scale, -outer_rad.cos() * scale)
            }
            _ => (0.0, 1.0),
        };
        Self {
            offset: (lamp.position_m - sight.viewpoint.position_m).as_vec3(),
            per_range_m: if light.kind == LightKind::Directional {
                -1.0
            } else {
                light.range_m.map_or(0.0, f32::recip)
            },
            intensity: (Vec3::from(light.color) * light.intensity * sight.frame.exposed_per_lux())
                .min(Vec3::splat(1e25)),
            cone_scale,
            direction: lamp.direction,
            cone_shift,
        }
    }

    /// About the light that it sheds on the camera.
    fn weight(&self) -> f32 {
        let squared_m = if self.per_range_m < 0.0 { 0.0 } else { self.offset.length_squared() };
        (self.intensity.max_element() / (1.0 + squared_m)).max(f32::MIN_POSITIVE)
    }

    /// The box of offsets that it lights, unless that is everywhere.
    fn reach(&self) -> Option<[Vec3; 2]> {
        (self.per_range_m > 0.0).then(|| [-1.0, 1.0].map(|side| self.offset + side / self.per_range_m))
    }

    /// The first and the last tile that it may reach, unless it may reach all.
    fn tiles(&self, sight: &Sight) -> Option<[UVec2; 2]> {
        let [low, high] = self.reach().filter(|_| !sight.viewpoint.is_panorama())?;
        let (mut least, mut most) = (Vec2::MAX, Vec2::MIN);
        for corner in (Bounds { min: low.into(), max: high.into() }).corners() {
            let clip = sight.viewpoint.faces[0].clip_from_offset * Vec3::from(corner).extend(1.0);
            let uv = (clip.w > 0.0).then(|| clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5)?;
            (least, most) = (least.min(uv), most.max(uv));
        }
        Some([least, most].map(|uv| (uv * TILES as f32).as_uvec2().min(UVec2::splat(TILES as u32 - 1))))
    }
}
