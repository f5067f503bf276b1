//! The host's geometry in air and fog: shafts from its shadow maps, and gloom from the shelter volumes.
//!
//! Like the clouds' shade, this is a grid that follows the screen and holds the share of the smooth media's light that
//! is left up to each distance. It is finer, and reaches only as far as those two inputs do. It keeps no history.

use super::eye::ORTHOGRAPHIC;
use super::grid::GRID;
use super::{detail, shade};
use crate::frame::{FrameUniform, VIEW_FRAME};
use crate::gpu::{Binding, Buffer, Owner, Pass, Recording, Role, Source, shader, source, uniform};
use crate::light::host_shadows::{self, HostShadows, MapsUniform};
use crate::light::lamps::shadows::LampShadows;
use crate::light::shelter::{self, Occluders, Volumes, lattice::Shelter};
use crate::light::{self, shadow};
use crate::{Error, Quality, Space};
use bytemuck::Zeroable;
use glam::{UVec2, Vec2, Vec3};

source!(LAYOUT = "layout.wgsl", [shade::LAYOUT], [sizes]);
source!(LOOKUP = "lookup.wgsl", [LAYOUT, shade::LOOKUP]);
source!(FILL = "fill.wgsl", [LAYOUT, shade::MODEL, super::BUNDLE, shelter::LOOKUP]);
source!(WITH_MAPS = "with_maps.wgsl", [host_shadows::LOOKUP]);
source!(SCREEN = "screen.wgsl", [LAYOUT, super::DEPTH, detail::LENS]);
source!(WITH_SCREEN = "with_screen.wgsl", []);
source!(WITHOUT_MAPS = "without_maps.wgsl", []);

/// The most rays across and down, and the slices of each.
pub const SIZE: [u32; 3] = [192, 108, 64];
/// The pixels between rays, over the fourth root of the view's pixels: 11 at 1080p, and 6 at 360p.
const RAY_SPACING: f32 = 0.285;

/// The rays along each side of a square that one workgroup fills.
const SIDE: u32 = 4;

fn sizes() -> String {
    shader::constants(&[("NEAR_SLICES", SIZE[2]), ("NEAR_SIDE", SIDE)])
}

uniform! {
    /// All zero when the host hands over nothing.
    Near {
        /// Across and down.
        rays: Vec2,
        /// Slices span `length_m` from here.
        start_m: f32,
        length_m: f32,
        /// They are even well within this distance from the start, and grow in proportion beyond it.
        even_m: f32,
        /// Slices for each doubling.
        slices_per_octave: f32,
        /// 1 if shadows come from the depth buffer, so that `composite` fills the grid.
        from_screen: u32,
        unused: u32,
    }
}

/// What the host hands over about its geometry.
#[derive(Debug, Clone, Copy, Default)]
pub struct Geometry<'a> {
    pub shadows: Option<HostShadows<'a>>,
    pub lamp_shadows: Option<LampShadows<'a>>,
    pub occluders: Option<&'a Occluders<'a>>,
}

#[derive(Debug)]
pub struct Plan {
    maps: Option<MapsUniform>,
    shelter: Option<shelter::Plan>,
}

impl Plan {
    pub fn has_maps(&self) -> bool {
        self.maps.is_some()
    }

    /// For a view whose shelter another has built.
    pub fn without_shelter(self) -> Self {
        Self { shelter: None, ..self }
    }
}

impl Geometry<'_> {
    /// Also gives `frame` with `near` and `shelter` filled in.
    pub fn plan(
        &self,
        frame: &FrameUniform,
        space: &Space,
        position: [f64; 3],
        quality: &Quality,
        skyward: Option<Vec3>,
    ) -> Result<(Plan, FrameUniform), Error> {
        let mut frame = *frame;
        let maps = self.shadows.map(|shadows| shadows.uniform(space, position)).transpose()?;
        let maps = maps.filter(|maps| maps.count > 0);
        let light = maps.is_none().then_some(frame.lights.0[frame.shadows.key as usize].direction);
        let plan = |occluders| shelter::Plan::new(occluders, space, position, frame.eye.up, [light, skyward]);
        let shelter = self.occluders.map(plan).transpose()?.filter(|plan| !plan.is_empty());
        frame.shelter = shelter.as_ref().map_or_else(Shelter::zeroed, |plan| plan.uniform);
        // Parallel sights see no way to the light as a line from one eye.
        let screen_m = quality.screen_shafts.filter(|_| maps.is_none() && frame.eye.projection != ORTHOGRAPHIC);
        if frame.medium.lit != 0 && (maps.is_some() || shelter.is_some() || screen_m.is_some()) {
            let occluders = self.occluders.filter(|_| shelter.is_some());
            frame.near =
                Near::new(&frame, maps.map(|maps| maps.distance_m).or(screen_m), occluders, quality.effort().ray_gap);
            frame.near.from_screen = screen_m.is_some().into();
        }
        Ok((Plan { maps, shelter }, frame))
    }
}

impl Near {
    fn new(frame: &FrameUniform, maps_m: Option<f32>, occluders: Option<&Occluders>, ray_gap: f32) -> Self {
        let eye = &frame.eye;
        let focus_m = Vec3::from(frame.shelter.axes.0.map(|axis| axis[3])).length();
        let parallel = eye.projection == ORTHOGRAPHIC;
        let start_m = if parallel { eye.media_start_m } else { eye.media_start_m.max(0.0) };
        // The volumes fade out well before their corners.
        let end_m = maps_m.unwrap_or(0.0).max(occluders.map_or(0.0, |occluders| focus_m + occluders.reach()));
        let length_m = (end_m - start_m).max(1e-3);
        let indoors_m = occluders.map_or(f32::MAX, |occluders| 8.0 * occluders.voxel_size + focus_m);
        let even_m = if parallel { 10.0 * length_m } else { (length_m / 64.0).min(indoors_m) };
        let spacing = RAY_SPACING * ray_gap * eye.size.element_product().powf(0.25);
        let rays = (eye.size / spacing).as_uvec2().clamp(UVec2::splat(16), UVec2::new(SIZE[0], SIZE[1]));
        Self {
            rays: rays.map(|count| count.next_multiple_of(SIDE)).as_vec2(),
            start_m,
            length_m,
            even_m,
            slices_per_octave: (SIZE[2] + 1) as f32 / (1.0 + length_m / even_m).log2(),
            ..Zeroable::zeroed()
        }
    }

    pub fn is_used(&self) -> bool {
        self.length_m > 0.0
    }
}

/// What a view has made of the host's geometry.
#[derive(Debug, Default)]
pub struct State {
    volumes: Volumes,
    /// The frame, the world's edition and the steps that the grid was filled for, unless shadow maps went into it.
    filled: Option<(FrameUniform, u64, u32)>,
}

impl State {
    /// Follows the smooth grid and the clouds' shadows. `relit` says that the latter have changed.
    pub fn record(
        &mut self,
        recording: &mut Recording,
        plan: Plan,
        (frame, edition): (&FrameUniform, u64),
        steps: u32,
        relit: bool,
    ) {
        let Plan { maps, shelter } = plan;
        let rebuilt = shelter.is_some_and(|plan| self.volumes.update(recording, plan));
        if let Some(maps) = &maps {
            recording.upload(host_shadows::UNIFORM, maps);
        }
        // There is no telling whether the host has drawn its maps again.
        let inputs = (frame.near.is_used() && maps.is_none()).then_some((*frame, edition, steps));
        let kept = std::mem::replace(&mut self.filled, inputs) == inputs && inputs.is_some() && !rebuilt && !relit;
        if kept || !frame.near.is_used() || frame.near.from_screen != 0 {
            return;
        }
        let bindings = [Binding::Uniform(host_shadows::UNIFORM), Binding::ShadowMaps(Role::KeyMaps)];
        match maps {
            Some(_) => fill(recording, frame, (&WITH_MAPS, &bindings), steps),
            None => fill(recording, frame, (&WITHOUT_MAPS, &[]), steps),
        }
    }
}

/// `depth` holds the bindings that `depth.wgsl` reads.
pub fn record_from_screen(recording: &mut Recording, frame: &FrameUniform, depth: [Binding; 2], steps: u32) {
    let bytes = u64::from(4 * 8 * SIZE[0] * SIZE[1]);
    let masks = Buffer { name: "screen_shadows", owner: Owner::View, wgsl_type: "array<vec2u>", bytes };
    let own = [Binding::Uniform(VIEW_FRAME), Binding::Sampler, Binding::Read(GRID), Binding::WriteBuffer(masks)];
    let groups = (frame.near.rays.as_uvec2() + 3) / 4;
    recording
        .dispatch(Pass::new("screen shafts", &SCREEN, "main", &[&own[..], &depth].concat()), groups.extend(1).into());
    fill(recording, frame, (&WITH_SCREEN, &[Binding::ReadBuffer(masks)]), steps);
}

fn fill(recording: &mut Recording, frame: &FrameUniform, (variant, own): (&'static Source, &[Binding]), steps: u32) {
    let fixed = [Binding::Uniform(VIEW_FRAME), Binding::Sampler, Binding::Write(shade::SHADE)];
    let bindings = [&fixed[..], &[GRID, light::TABLES, shadow::FIELD].map(Binding::Read), own].concat();
    let pass = Pass { variant: Some(variant), ..Pass::new("near shade", &FILL, "main", &bindings) };
    let pass = pass.with("SHADOW_TAPS", 2 * steps.max(1)).with("SHELTERED", frame.shelter != Shelter::zeroed());
    let pass = pass.with("CLOUDY", frame.shadows.layered + frame.shadows.cluster_count > 0);
    recording.dispatch(pass, (frame.near.rays.as_uvec2() / SIDE).extend(1).into());
}
