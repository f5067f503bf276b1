//! glTF's directional lights. The library has none, so they light only surfaces.

use airlight_io::model::LightKind;
use bytemuck::Zeroable;
use glam::{Vec3, Vec4};

use crate::Frame;
use crate::gpu::Recorder;
use crate::gpu::twin::twin;
use crate::models::Models;

/// As in `beams.wgsl`.
const MAX_BEAMS: usize = 16;

twin! {
    struct Beams in super::BEAMS_WGSL, beams_match_their_shader {
        toward: [Vec4; MAX_BEAMS],
        irradiance: [Vec4; MAX_BEAMS],
        count: u32,
        padding: [u32; 3],
    }
}

/// The brightest of them, and how many those are.
pub(crate) fn uniform(recorder: &Recorder, frame: &Frame, models: &Models) -> (wgpu::Buffer, u64) {
    let mut chosen: Vec<_> = models.lamps().filter(|lamp| lamp.light.kind == LightKind::Directional).collect();
    chosen.sort_by(|a, b| b.light.intensity.total_cmp(&a.light.intensity));
    let mut beams = Beams { count: chosen.len().min(MAX_BEAMS) as u32, ..Zeroable::zeroed() };
    for (index, lamp) in (0..MAX_BEAMS).zip(chosen) {
        let irradiance = Vec3::from(lamp.light.color) * lamp.light.intensity * frame.exposed_per_lux();
        beams.toward[index] = -lamp.direction.extend(0.0);
        beams.irradiance[index] = irradiance.min(Vec3::splat(1e25)).extend(0.0);
    }
    (recorder.buffer(wgpu::BufferUsages::UNIFORM, &[beams]), beams.count.into())
}
