//! Applies transport to the host's picture.

use super::eye::{EQUIRECTANGULAR, Eye};
use super::grid::GRID;
use super::{HAZE, detail, local, near, shade, showing};
use crate::environment::choice;
use crate::environment::range::within;
use crate::frame::{FrameUniform, VIEW_FRAME};
use crate::gpu::{
    Binding, Blend, Buffer, Command, Encoding, HostImage, Owner, Pass, Recording, Role, shader, source, uniform,
};
use crate::{Depth, Error, light, water};

source!(DEPTH = "depth.wgsl", [super::eye::SIGHT], [CompositeUniform::wgsl]);
source!(OUTPUT = "output.wgsl", [DEPTH, super::SMOOTH]);
source!(PIXEL = "pixel.wgsl", [OUTPUT, HAZE, light::CELESTIAL]);
source!(WET = "pixel_wet.wgsl", [water::view::LAYER]);
source!(DRY = "pixel_dry.wgsl", [water::view::LAYER]);
source!(CLEAR = "pixel_clear.wgsl", [DEPTH, HAZE]);
source!(CLOUDY = "pixel_cloudy.wgsl", [DEPTH, detail::UPSAMPLE, shade::LOOKUP, shade::GROUND]);
source!(OPEN_CLEAR = "pixel_open.wgsl", [CLEAR]);
source!(OPEN_CLOUDY = "pixel_open.wgsl", [CLOUDY]);
source!(NEAR_CLEAR = "pixel_near.wgsl", [CLEAR, near::LOOKUP]);
source!(NEAR_CLOUDY = "pixel_near.wgsl", [CLOUDY, near::LOOKUP]);
source!(LOCAL = "pixel_local.wgsl", [local::LOOKUP]);
source!(GLOBAL = "pixel_global.wgsl", []);
source!(GUIDES = "motion.wgsl", [showing::SHOWING, shader::FULL_SCREEN]);
source!(REPLACE = "composite_replace.wgsl", [PIXEL]);
source!(STORE = "composite_store.wgsl", [REPLACE]);
source!(DRAW = "composite_draw.wgsl", [REPLACE, shader::FULL_SCREEN]);
source!(BLEND = "composite_blend.wgsl", [PIXEL, shader::FULL_SCREEN]);

pub const INPUTS: Buffer = Buffer::of::<CompositeUniform>("inputs", Owner::View);

choice! {
    /// What becomes of pixels where the host drew nothing.
    Background {
        /// They get the sky, or the planet's ground below the horizon.
        Sky,
        /// They hold the host's own sky, which is kept. Fog lies in front of it, but no more air.
        Keep,
        /// They hold a finished picture, and are left alone. This suits an overlay, such as a first-person weapon.
        Leave,
    }
}

choice! {
    /// What `composite` writes. The picture is the host's colour times the transmittance, plus the inscatter, with
    /// the host's colour taken as black wherever the sky replaces it.
    Output {
        /// The picture.
        Color,
        /// The share of a surface's radiance that reaches the camera.
        Transmittance,
        /// The light added on the way, the sky included.
        Inscatter,
    }
}

/// What the host's TAA, upscaler or depth of field can be told.
#[derive(Debug, Clone, Copy)]
pub enum Guide {
    Motion,
    Reactive,
    WaterDepth,
}

impl Guide {
    pub fn name(self) -> &'static str {
        match self {
            Self::Motion => "motion",
            Self::Reactive => "reactive",
            Self::WaterDepth => "water_depth",
        }
    }
}

uniform! {
    CompositeUniform {
        color_origin: [u32; 2],
        depth_origin: [u32; 2],
        target_origin: [u32; 2],
        depth_kind: u32,
        /// Scales packed and logarithmic depth.
        depth_range: f32,
        background: u32,
        coverage: u32,
        output: u32,
        /// The largest value that the target can hold.
        largest: f32,
    }
}

#[derive(Debug)]
pub struct CompositeJob {
    pub color: HostImage,
    /// What water reads in place of `color`.
    pub resolved: Option<HostImage>,
    pub depth: HostImage,
    /// Without one, the result is blended into `color`.
    pub target: Option<HostImage>,
    pub depth_kind: Depth,
    pub background: Background,
    pub coverage: bool,
    pub output: Output,
}

/// Gives `pass` the water layer, or what stands in for it.
pub fn with_water(mut pass: Pass, frame: &FrameUniform) -> Pass {
    let has_water = frame.waters.count > 0;
    pass.parts.push(if has_water { &WET } else { &DRY });
    pass.bindings.extend(has_water.then(|| Binding::Read(water::view::layer(frame))));
    pass
}

impl CompositeJob {
    /// For other calls that read the host's depth, and so share the composite's checks and uniform.
    pub fn reading(color: HostImage, depth: HostImage, depth_kind: Depth, target: HostImage) -> Self {
        let (background, output) = Default::default();
        Self { color, resolved: None, depth, target: Some(target), depth_kind, background, coverage: false, output }
    }

    pub fn is_usual(&self) -> bool {
        (self.output, self.background, self.coverage) == (Output::Color, Background::Sky, false)
    }

    /// As `upload`, for passes that only read the depth.
    pub fn upload_depth(
        &self,
        recording: &mut Recording,
        uploaded: &mut Option<CompositeUniform>,
    ) -> Result<(), Error> {
        let of_depth = |inputs: CompositeUniform| (inputs.depth_origin, inputs.depth_kind, inputs.depth_range);
        if uploaded.map(of_depth) == Some(of_depth(self.uniform()?)) {
            Ok(())
        } else {
            self.upload(recording, uploaded)
        }
    }

    /// `uploaded` is what the view's buffer holds.
    pub fn upload(&self, recording: &mut Recording, uploaded: &mut Option<CompositeUniform>) -> Result<(), Error> {
        let inputs = self.uniform()?;
        if uploaded.replace(inputs) != Some(inputs) {
            recording.upload(INPUTS, &inputs);
        }
        Ok(())
    }

    pub fn record(
        &self,
        drawing: local::Drawing,
        clouds: Option<&detail::Plan>,
        waters: &water::Seen,
        uploaded: &mut Option<CompositeUniform>,
    ) -> Result<Recording, Error> {
        let local::Drawing { frame, seen, effort, .. } = drawing;
        self.validate(&frame.eye)?;
        let mut recording = Recording::default();
        self.upload(&mut recording, uploaded)?;
        let mut bindings = vec![
            Binding::Uniform(VIEW_FRAME),
            Binding::Uniform(INPUTS),
            Binding::Sampler,
            Binding::Read(GRID),
            self.depth.read_as(Role::Depth),
        ];
        let depth = [Binding::Uniform(INPUTS), self.depth.read_as(Role::Depth)];
        if frame.near.from_screen != 0 {
            near::record_from_screen(&mut recording, frame, depth, effort.shaft_steps);
        }
        // In this order the nodes overlap the march. Both are slow for a few long rays.
        drawing.record_reach(&mut recording, depth, self.depth.samples);
        if frame.waters.count > 0 {
            water::view::record_nodes(&mut recording, self, drawing, waters);
        }
        if let Some(plan) = clouds {
            plan.record(&mut recording, seen, depth, self.depth.samples);
            bindings.extend(plan.result().into_iter().chain([light::shadow::FIELD]).map(Binding::Read));
        }
        drawing.record(&mut recording);
        if frame.waters.count > 0 {
            water::view::record_pixels(&mut recording, self, drawing, clouds, waters);
        }
        if clouds.is_some() || frame.near.is_used() || !drawing.is_empty() {
            bindings.push(Binding::Read(shade::SHADE));
        }
        let variant = Some(match (frame.near.is_used(), clouds.is_some()) {
            (false, false) => &OPEN_CLEAR,
            (false, true) => &OPEN_CLOUDY,
            (true, false) => &NEAR_CLEAR,
            (true, true) => &NEAR_CLOUDY,
        });
        let pass = |source, entry, bindings: &[Binding]| {
            let mut pass = Pass { variant, parts: vec![&GLOBAL], ..Pass::new("composite", source, entry, bindings) };
            if !drawing.is_empty() {
                pass.bindings.push(Binding::Read(local::LOCAL_GRID));
                pass = drawing.with_lamps(Pass { parts: vec![&LOCAL], ..pass });
            }
            with_water(pass, frame)
        };
        let per_sample = self.depth.samples > 1;
        if let Some(target) = &self.target {
            bindings.push(self.color.read_as(Role::Color));
            let entry = if target.samples > 1 { "draw_sample" } else { "draw" };
            let pass = pass(&DRAW, entry, &bindings).with("SAMPLES", self.color.samples);
            recording.fill(target, &STORE, pass);
        } else {
            let entry = if per_sample { "blend_sample" } else { "blend" };
            let draw = |blend| (pass(&BLEND, entry, &bindings).with("STAGE", blend as u32), blend);
            recording
                .commands
                .push(Command::Draw { draws: [Blend::Multiply, Blend::Add, Blend::ReplaceColor].map(draw).into() });
        }
        Ok(recording)
    }

    /// Follows `record`, whose uniform it reads.
    pub fn record_guide(
        &self,
        guide: Guide,
        target: &HostImage,
        frame: &FrameUniform,
        clouds: Option<&detail::Plan>,
    ) -> Result<Recording, Error> {
        let mut recording = Recording::default();
        let guides = Buffer::of::<CompositeUniform>("guides", Owner::View);
        recording.upload(guides, &CompositeUniform { target_origin: target.origin, ..self.uniform()? });
        let pass = Pass::new(guide.name(), &GUIDES, guide.name(), &[Binding::Uniform(guides)]);
        let pass = showing::Showing { frame, clouds, depth: self.depth }.bound(pass);
        recording.commands.push(Command::Draw { draws: vec![(pass, Blend::Replace)] });
        Ok(recording)
    }

    pub fn validate(&self, eye: &Eye) -> Result<(), Error> {
        let size = eye.size.as_uvec2().to_array();
        for (role, image) in [("depth", Some(self.depth)), ("color", Some(self.color)), ("target", self.target)] {
            let Some(image) = image else { continue };
            if image.size != size {
                let problem = format!("has a viewport of {:?}, but the view was prepared for {size:?}", image.size);
                return Err(Error::texture(role, problem, "give every image the size given to `prepare`"));
            }
            if image.samples != self.color.samples && (role == "depth" || image.samples > 1) {
                let problem = format!("has {} samples, but the color has {}", image.samples, self.color.samples);
                return Err(Error::texture(role, problem, "give both the same sample count"));
            }
        }
        if self.resolved.is_some_and(|image| (image.origin, image.size, image.samples) != (self.color.origin, size, 1))
        {
            return Err(Error::texture(
                "resolved",
                "does not match the color",
                "give it that viewport, and one sample",
            ));
        }
        if self.target.is_none() && (self.coverage || self.output != Output::Color) {
            let remedy = "give a second texture with Composite::with_target";
            return Err(Error::texture("color", "cannot take a coverage or another output in place", remedy));
        }
        let refuse = |expected: &str| Err(Error::invalid("depth", format!("{:?}", self.depth_kind), expected));
        match self.depth_kind {
            Depth::Standard | Depth::Reversed if eye.projection == EQUIRECTANGULAR => refuse("Radial for a panorama"),
            Depth::Standard if eye.is_reversed() => {
                refuse("Reversed, since the projection's depth falls with distance")
            }
            Depth::Reversed if !eye.is_reversed() => {
                refuse("Standard, since the projection's depth grows with distance")
            }
            _ => Ok(()),
        }
    }

    pub fn uniform(&self) -> Result<CompositeUniform, Error> {
        if let Depth::Packed { far } | Depth::Logarithmic { far } = self.depth_kind {
            within("depth.far", far, 1e-6..=1e20)?;
        }
        // `depth.wgsl` names these numbers.
        let (depth_kind, depth_range) = match self.depth_kind {
            Depth::Standard => (0, 0.0),
            Depth::Reversed => (1, 0.0),
            Depth::Linear => (2, 0.0),
            Depth::Radial => (3, 0.0),
            Depth::Packed { far } => (4, far),
            Depth::Logarithmic { far } => (5, (1.0 + far).log2()),
        };
        let target = self.target.unwrap_or(self.color);
        Ok(CompositeUniform {
            color_origin: self.color.origin,
            depth_origin: self.depth.origin,
            target_origin: target.origin,
            depth_kind,
            depth_range,
            background: self.background as u32,
            coverage: self.coverage.into(),
            output: self.output as u32,
            largest: if let Encoding::Float { largest } = target.encoding { largest } else { 1.0 },
        })
    }
}
