//! The camera: motion blur, glare, exposure, tone mapping and the display's signal, in that order.

pub mod blur;
pub mod glare;
mod settings;

pub use settings::{Bloom, Flare, MotionBlur, PostSettings, Signal, ToneMap};

use crate::gpu::{Binding, Buffer, Encoding, HostImage, Owner, Pass, Recording, Role, shader, source, uniform};
use crate::transport::showing::Showing;
use crate::{Depth, Error};
use blur::Movement;
use bytemuck::Zeroable;
use glam::Vec2;

source!(INPUT = "input.wgsl", [shader::MATH], [PostUniform::wgsl]);
source!(SHARP = "picture.wgsl", [INPUT]);
source!(METER = "meter.wgsl", [INPUT]);
source!(AGX = "agx.wgsl", []);
source!(TONE = "tone.wgsl", [INPUT, AGX]);
source!(SIGNAL = "signal.wgsl", [INPUT, shader::RANDOM]);
source!(DISPLAY = "display.wgsl", [TONE, SIGNAL]);
source!(STORE = "display_store.wgsl", []);
source!(DRAW = "display_draw.wgsl", [shader::FULL_SCREEN]);

const SETTINGS: Buffer = Buffer::of::<PostUniform>("post", Owner::View);
/// The base-2 logarithm of the luminance that the view has adapted to, in cd/m².
pub const ADAPTED: Buffer = Buffer::of::<f32>("adapted", Owner::View);

uniform! {
    PostUniform {
        source_origin: [u32; 2],
        target_origin: [u32; 2],
        /// Of the source, and of the target.
        size: [u32; 2],
        target_size: [u32; 2],
        /// From the source's values to cd/m².
        nits_per_value: f32,
        /// Manual exposure, or the compensation of automatic exposure, as a factor.
        gain: f32,
        automatic: u32,
        /// How far exposure moves toward this frame's, from 0 to 1.
        adaptation: f32,
        tone_map: u32,
        contrast: f32,
        saturation: f32,
        night_vision: f32,
        /// The size of one step of the target, or 0 for floats.
        step: f32,
        /// The width of the noise, in steps.
        dither: f32,
        /// Whether the shader must encode for sRGB.
        encode: u32,
        coverage: u32,
        /// The display's white in cd/m², and its peak over that.
        white_nits: f32,
        headroom: f32,
        bloom_strength: f32,
        /// Each level of the bloom's weight over that of the next finer.
        bloom_growth: f32,
        /// From 0 to 1 across and down the picture.
        sun_place: Vec2,
        /// Of the rays and of the ghosts.
        flare_gains: Vec2,
        /// The largest value that the target can hold.
        largest: f32,
        unused: u32,
    }
}

#[derive(Debug)]
pub struct PostJob<'a> {
    pub source: HostImage,
    pub target: HostImage,
    pub settings: &'a PostSettings,
    pub signal: Signal,
    pub coverage: bool,
    /// Only if an effect reads it.
    pub depth: Option<(HostImage, Depth)>,
    pub motion: Option<HostImage>,
}

/// What `post` remembers of a view.
#[derive(Debug, Default)]
pub struct Exposure {
    metered_at_s: Option<f64>,
    uploaded: Option<PostUniform>,
}

/// What `post` needs of the view's frame.
pub struct Seen<'a> {
    pub time_s: f64,
    pub nits_per_value: f32,
    /// False for a second eye, which takes the first's exposure.
    pub meters: bool,
    pub movement: Movement,
    /// If the job needs depth.
    pub showing: Option<Showing<'a>>,
}

impl PostJob<'_> {
    pub fn validate(&self) -> Result<(), Error> {
        let Self { source, target, signal, .. } = self;
        self.settings.validate()?;
        let (eyes, remedy) = match signal {
            Signal::Anaglyph => (2, "give an anaglyph half the source's width"),
            _ => (1, "give both the same size"),
        };
        if source.size != [eyes * target.size[0], target.size[1]] {
            let problem = format!("has a viewport of {:?}, but the source's is {:?}", target.size, source.size);
            return Err(Error::texture("target", problem, remedy));
        }
        if let Some((motion, _)) = self.motion.zip(self.depth).filter(|(motion, (depth, _))| motion.size != depth.size)
        {
            let problem = format!("has a viewport of {:?}", motion.size);
            return Err(Error::texture("motion", problem, "give it the size of the depth"));
        }
        let remedy = match (signal, target.encoding) {
            (Signal::ScRgb | Signal::Motion, Encoding::Normalized { .. }) => "use Rgba16Float",
            (Signal::Pq, Encoding::Normalized { srgb: true, .. }) => "use Rgb10a2Unorm or Rgba16Float",
            _ => return Ok(()),
        };
        Err(Error::texture("target", format!("cannot hold the signal {signal:?}"), remedy))
    }

    /// Follows `validate`.
    pub fn record(&self, recording: &mut Recording, exposure: &mut Exposure, seen: &Seen) {
        let Self { source, target, settings, signal, .. } = self;
        let is_exposed = !matches!(signal, Signal::Radiance | Signal::Motion);
        let has_effects = !matches!(signal, Signal::Anaglyph | Signal::Motion);
        let sun_place = seen.showing.as_ref().and_then(|showing| glare::sun_place(showing.frame));
        let mut uniform = PostUniform { sun_place: sun_place.unwrap_or_default(), ..self.uniform(seen) };
        if is_exposed {
            let elapsed_s = exposure.metered_at_s.map(|then| seen.time_s - then).filter(|elapsed| *elapsed > 0.0);
            exposure.metered_at_s = settings.ev100.is_none().then_some(seen.time_s);
            uniform.adaptation =
                elapsed_s.map_or(1.0, |elapsed| -(-elapsed as f32 / settings.adaptation_time).exp_m1());
        }
        if exposure.uploaded.replace(uniform) != Some(uniform) {
            recording.upload(SETTINGS, &uniform);
        }
        if let Some(showing) = seen.showing.as_ref().filter(|_| *signal == Signal::Motion) {
            return blur::record_motion(recording, self, showing, &seen.movement);
        }
        let sharp = Pass::new("", &INPUT, "main", &[Binding::Uniform(SETTINGS), source.read_as(Role::Color)]);
        let sharp = Pass { parts: vec![&SHARP], ..sharp.with("SAMPLES", source.samples) };
        if is_exposed && settings.ev100.is_none() && seen.meters {
            recording.dispatch(sharp.extended("exposure", &METER, &[Binding::WriteBuffer(ADAPTED)]), [1; 3]);
        }

        let blurred = settings.motion_blur.as_ref().zip(seen.showing.as_ref());
        let blurred =
            blurred.and_then(|(blur, showing)| blur::record(recording, self, blur, &sharp, showing, &seen.movement));
        let picture = blurred.unwrap_or(sharp);
        let mut display = picture.extended("tone map", &DRAW, &[Binding::ReadBuffer(ADAPTED)]);
        display.parts.push(&DISPLAY);
        let bloom = settings.bloom.as_ref().filter(|bloom| has_effects && bloom.strength > 0.0);
        glare::add_bloom(recording, bloom.map(|_| (&picture, source.size)), &mut display);
        let flare = seen.showing.as_ref().filter(|_| settings.flare.is_some() && sun_place.is_some());
        glare::add_flare(recording, flare, &mut display);
        recording.fill(target, &STORE, Pass { entry: "draw", ..display.with("SIGNAL", *signal as u32) });
    }

    fn uniform(&self, seen: &Seen) -> PostUniform {
        let Self { source, target, settings, .. } = self;
        let (steps, encode, largest) = match target.encoding {
            Encoding::Normalized { steps, srgb } => (steps, !srgb, 1.0),
            Encoding::Float { largest } => (f32::INFINITY, false, largest),
        };
        let white_nits = settings.paper_white.min(settings.peak_brightness);
        let is_hdr = matches!(self.signal, Signal::ScRgb | Signal::Pq);
        let (bloom, flare) = (settings.bloom.clone().unwrap_or_default(), settings.flare.clone().unwrap_or_default());
        PostUniform {
            source_origin: source.origin,
            target_origin: target.origin,
            size: source.size,
            target_size: target.size,
            nits_per_value: seen.nits_per_value,
            gain: settings.compensation.exp2() / settings.ev100.map_or(1.0, |ev100| 1.2 * ev100.exp2()),
            automatic: settings.ev100.is_none().into(),
            tone_map: settings.tone_map as u32,
            contrast: settings.contrast,
            saturation: settings.saturation,
            night_vision: settings.night_vision,
            step: steps.recip(),
            dither: 0.96 * f32::from(settings.dither),
            encode: encode.into(),
            coverage: self.coverage.into(),
            largest,
            white_nits,
            headroom: if is_hdr { settings.peak_brightness / white_nits } else { 1.0 },
            bloom_strength: bloom.strength,
            bloom_growth: 0.2 * 5f32.powf(bloom.spread),
            flare_gains: Vec2::new(flare.rays, flare.ghosts),
            ..Zeroable::zeroed()
        }
    }
}
