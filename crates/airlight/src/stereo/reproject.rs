//! Moves an opaque picture to an eye beside its camera.
//!
//! Pixels only move along their rows, so the item buffer of a stretch of a row fits in a workgroup's own memory.

use crate::frame::VIEW_FRAME;
use crate::gpu::{
    Binding, Buffer, Dimension, HostImage, Owner, Pass, Recording, Role, Texture, shader, source, uniform,
};
use crate::transport::eye::{Eye, PERSPECTIVE};
use crate::transport::{self, CompositeJob, CompositeUniform, INPUTS};
use crate::{Camera, Depth, Error};
use glam::{Vec3, Vec4};

source!(SHIFT = "shift.wgsl", [transport::DEPTH], [ShiftUniform::wgsl]);
source!(SCATTER = "scatter.wgsl", [SHIFT], [|| shader::constants(&[("STRETCH", STRETCH)])]);
source!(GATHER = "gather.wgsl", [SHIFT, shader::FULL_SCREEN]);
source!(STORE = "store.wgsl", [GATHER]);

/// The pixels of a row that one workgroup fills.
const STRETCH: u32 = 2048;
const SHIFTS: Buffer = Buffer::of::<ShiftUniform>("shifts", Owner::View);

uniform! {
    ShiftUniform {
        /// A point moves right by this many pixels, and `parallax_m` more over its planar depth.
        pixels: f32,
        parallax_m: f32,
        depth_target_origin: [u32; 2],
    }
}

#[derive(Debug)]
pub struct ReprojectJob<'a> {
    pub camera: &'a Camera,
    pub color: HostImage,
    pub depth: HostImage,
    pub depth_kind: Depth,
    pub color_target: HostImage,
    pub depth_target: HostImage,
}

impl ReprojectJob<'_> {
    /// One recording for each target. `eye_m` is the eye's offset from the picture's camera.
    pub fn record(
        &self,
        eye: &Eye,
        eye_m: Vec3,
        uploaded: &mut Option<CompositeUniform>,
    ) -> Result<[Recording; 2], Error> {
        let reader = CompositeJob::reading(self.color, self.depth, self.depth_kind, self.color_target);
        reader.validate(eye)?;
        let shifts = self.shifts(eye, eye_m)?;
        let mut recordings = <[Recording; 2]>::default();
        let [first, _] = &mut recordings;
        reader.upload(first, uploaded)?;
        first.upload(SHIFTS, &shifts);

        let [width, height] = self.color.size;
        let items = Texture::new("items", Owner::View, Dimension::D2, [width, height, 1]);
        let uniforms = [VIEW_FRAME, INPUTS, SHIFTS].map(Binding::Uniform);
        let common = Pass::new("", &SHIFT, "main", &[&uniforms[..], &[self.depth.read_as(Role::Depth)]].concat());
        first.dispatch(
            common.extended("stereo items", &SCATTER, &[Binding::Write(items)]),
            [width.div_ceil(STRETCH), height, 1],
        );
        let gather =
            common.extended("stereo gather", &GATHER, &[Binding::Read(items), self.color.read_as(Role::Color)]);
        for (recording, (target, is_depth)) in
            recordings.iter_mut().zip([(self.color_target, false), (self.depth_target, true)])
        {
            let pass = Pass { entry: "draw", ..gather.clone() };
            recording.fill(&target, &STORE, pass.with("SAMPLES", self.color.samples).with("IS_DEPTH", is_depth));
        }
        Ok(recordings)
    }

    fn shifts(&self, eye: &Eye, eye_m: Vec3) -> Result<ShiftUniform, Error> {
        self.camera.validate()?;
        let drawn = eye.looking(self.camera)?;
        let [clip_x, drawn_x] = [eye, &drawn].map(|eye| Vec4::from(eye.clip_x).truncate());
        let is_same = |a: Vec3, b: Vec3| a.abs_diff_eq(b, 1e-4 * a.length());
        let is_beside = [eye.projection, drawn.projection] == [PERSPECTIVE; 2]
            && is_same(eye.forward, drawn.forward)
            && is_same(eye.across, drawn.across)
            && is_same(Vec4::from(eye.clip_y).truncate(), Vec4::from(drawn.clip_y).truncate())
            && eye_m.reject_from(eye.across).length() <= 1e-3 * eye_m.length() + 1e-5;
        if !is_beside {
            let expected = "a perspective camera that differs from the view's only as `Stereo::cameras` makes it";
            return Err(Error::invalid("camera", "not beside the view's", expected));
        }
        Ok(ShiftUniform {
            pixels: 0.5 * eye.size.x * (clip_x - drawn_x).dot(eye.forward),
            parallax_m: -0.5 * eye.size.x * clip_x.dot(eye_m),
            depth_target_origin: self.depth_target.origin,
        })
    }
}
