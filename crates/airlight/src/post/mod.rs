//! Exposure, tone mapping and dithering.

mod settings;

pub use settings::{PostSettings, ToneMap};

use crate::Error;
use crate::gpu::{Binding, Buffer, Encoding, HostImage, Owner, Pass, Recording, Role, shader, source, uniform};

source!(INPUT = "input.wgsl", [shader::MATH], [PostUniform::wgsl]);
source!(METER = "meter.wgsl", [INPUT]);
source!(AGX = "agx.wgsl", []);
source!(DISPLAY = "display.wgsl", [INPUT, AGX, shader::RANDOM]);
source!(STORE = "display_store.wgsl", [DISPLAY]);
source!(DRAW = "display_draw.wgsl", [DISPLAY, shader::FULL_SCREEN]);

const SETTINGS: Buffer = Buffer::of::<PostUniform>("post", Owner::View);
/// The base-2 logarithm of the luminance that the view has adapted to, in cd/m².
const ADAPTED: Buffer = Buffer::of::<f32>("adapted", Owner::View);

uniform! {
    PostUniform {
        source_origin: [u32; 2],
        target_origin: [u32; 2],
        size: [u32; 2],
        /// From the source's values to cd/m².
        nits_per_value: f32,
        /// Manual exposure, or the compensation of automatic exposure, as a factor.
        gain: f32,
        automatic: u32,
        /// How far exposure moves toward this frame's, from 0 to 1.
        adaptation: f32,
        agx: u32,
        contrast: f32,
        saturation: f32,
        night_vision: f32,
        /// The size of one step of the target, or 0 for no dithering.
        dither: f32,
        /// Whether the shader must encode for sRGB.
        encode: u32,
        coverage: u32,
        unused: u32,
    }
}

#[derive(Debug)]
pub struct PostJob<'a> {
    pub source: HostImage,
    pub target: HostImage,
    pub settings: &'a PostSettings,
    pub coverage: bool,
}

/// What `post` remembers of a view.
#[derive(Debug, Default)]
pub struct Exposure {
    metered_at_s: Option<f64>,
    uploaded: Option<PostUniform>,
}

impl PostJob<'_> {
    pub fn record(&self, exposure: &mut Exposure, time_s: f64, nits_per_value: f32) -> Result<Recording, Error> {
        let Self { source, target, settings, coverage } = self;
        settings.validate()?;
        if source.size != target.size {
            let problem = format!("has a viewport of {:?}, but the source's is {:?}", target.size, source.size);
            return Err(Error::texture("target", problem, "give both the same size"));
        }
        let automatic = settings.ev100.is_none();
        let elapsed_s = exposure.metered_at_s.map(|then| time_s - then).filter(|elapsed| *elapsed > 0.0);
        exposure.metered_at_s = automatic.then_some(time_s);
        let (steps, encode) = match target.encoding {
            Encoding::Normalized { steps, srgb } => (steps, !srgb),
            Encoding::Float { .. } => (f32::INFINITY, false),
        };
        let uniform = PostUniform {
            source_origin: source.origin,
            target_origin: target.origin,
            size: source.size,
            nits_per_value,
            gain: settings.compensation.exp2() / settings.ev100.map_or(1.0, |ev100| 1.2 * ev100.exp2()),
            automatic: automatic.into(),
            adaptation: elapsed_s.map_or(1.0, |elapsed| -(-elapsed as f32 / settings.adaptation_time).exp_m1()),
            agx: (settings.tone_map == ToneMap::Agx).into(),
            contrast: settings.contrast,
            saturation: settings.saturation,
            night_vision: settings.night_vision,
            dither: f32::from(settings.dither) / steps,
            encode: encode.into(),
            coverage: (*coverage).into(),
            unused: 0,
        };

        let mut recording = Recording::default();
        if exposure.uploaded.replace(uniform) != Some(uniform) {
            recording.upload(SETTINGS, &uniform);
        }
        let pass = |name, file, entry, adapted| {
            let bindings = [Binding::Uniform(SETTINGS), source.read_as(Role::Color), adapted];
            Pass::new(name, file, entry, &bindings).with("SAMPLES", source.samples)
        };
        if automatic {
            recording.dispatch(pass("exposure", &METER, "main", Binding::WriteBuffer(ADAPTED)), [1; 3]);
        }
        recording.fill(target, &STORE, pass("tone map", &DRAW, "draw", Binding::ReadBuffer(ADAPTED)));
        Ok(recording)
    }
}
