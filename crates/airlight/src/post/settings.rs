use crate::Error;
use crate::environment::range::{FRACTION, within};
use crate::environment::{choice, settings};

settings! {
    /// How `post` turns radiance into a picture for display.
    PostSettings {
        /// A manual exposure value at ISO 100, -20 to 40: 15 suits sunshine and -3 moonlight. White is
        /// `1.2 * 2^ev100` cd/m². Without it exposure is automatic, and leaves dim scenes looking dim.
        ev100: Option<f32> = None,
        /// Stops added to either kind of exposure, -20 to 20.
        compensation: f32 = 0.0,
        /// Seconds for automatic exposure to cover 63% of a change, 0 to 100. It settles at once on a view's first
        /// frame, after `View::reset`, and while time stands still.
        adaptation_time: f32 = 0.6,
        /// How exposed radiance is fitted to the display.
        tone_map: ToneMap = ToneMap::Agx,
        /// Contrast about middle grey, before tone mapping: 0.25 to 4.
        contrast: f32 = 1.0,
        /// Saturation, after tone mapping: 0 to 4.
        saturation: f32 = 1.0,
        /// How far colours give way to the eye's bluish rod vision below about 1 cd/m²: 0 to 1.
        night_vision: f32 = 0.0,
        /// Whether 8-bit and 10-bit targets are dithered.
        dither: bool = true,
        /// The brightest that an HDR display is driven, in cd/m²: 80 to 10,000.
        peak_brightness: f32 = 1000.0,
        /// How bright an HDR display shows what would be white on any other, in cd/m²: 10 to 1000. The peak limits it.
        paper_white: f32 = 203.0,
        /// Streaks what moves. Needs depth.
        motion_blur: Option<MotionBlur> = None,
        /// Spreads a little of all light.
        bloom: Option<Bloom> = None,
        /// Rays and ghosts from the sun, in perspective views. Needs depth.
        flare: Option<Flare> = None,
    }
}

settings! {
    /// Blur from the motion of the camera, of clouds and of the host's objects.
    MotionBlur {
        /// Degrees, 0 to 720. At 360 a streak is as long as the motion from one frame to the next.
        shutter_angle: f32 = 180.0,
        /// The longest streak, as a share of the picture's height: 0 to 1.
        longest: f32 = 0.2,
        /// What is nearer than this planar depth stays sharp, as a first-person weapon should. In metres, 0 to 1e6.
        sharp_within: f32 = 0.0,
    }
}

settings! {
    /// The glow that a lens gives bright things. It has no threshold, and adds no energy.
    Bloom {
        /// The share of each pixel's light that is spread, 0 to 1.
        strength: f32 = 0.04,
        /// From 0, a tight halo, to 1, a veil over the whole picture.
        spread: f32 = 0.5,
    }
}

settings! {
    /// What a lens makes of the sun. It is as bright as the sunlight that gets past air, clouds and geometry.
    Flare {
        /// Scales the rays and the glare about the sun, 0 to 100.
        rays: f32 = 1.0,
        /// Scales the images of the aperture on the line through the picture's middle, 0 to 100.
        ghosts: f32 = 1.0,
    }
}

choice! {
    /// How exposed radiance is fitted to the display.
    ToneMap {
        /// Troy Sobotka's AgX, which takes bright colours smoothly to white.
        Agx,
        /// Clips at white, or at an HDR display's peak.
        None,
        /// Stephen Hill's fit of the ACES 1 curve, with deep shadows and strong colour.
        Aces,
        /// Khronos PBR Neutral, which leaves all but highlights close to their own colour.
        Neutral,
        /// Reinhard's curve, which is soft and flat.
        Reinhard,
    }
}

choice! {
    /// What `post` writes.
    Signal {
        /// For an ordinary display. Float targets get linear light from 0 to 1, and all others sRGB.
        Sdr,
        /// For an HDR display: linear Rec. 709 in which 1 is 80 cd/m². Needs a float target.
        ScRgb,
        /// For an HDR display: Rec. 2020 colours as SMPTE ST 2084 codes from 0 to 1. The format must not be sRGB.
        Pq,
        /// As `Sdr`, for red and cyan glasses. The source is twice the target's width, with the left eye at the left.
        /// Blur, bloom and flare are left out: give each eye those first, with `Radiance`.
        Anaglyph,
        /// The source's own values after blur, bloom and flare, for a host that does its own tone mapping.
        Radiance,
        /// In red and green, the motion that blur follows: this frame's place less the last frame's, as shares of the
        /// viewport with y down. Needs depth, and an `Rgba16Float` or `Rgba32Float` target.
        Motion,
    }
}

impl PostSettings {
    /// Checks every setting against its range. `post` does this too.
    pub fn validate(&self) -> Result<(), Error> {
        within("post.ev100", self.ev100.unwrap_or(0.0), -20.0..=40.0)?;
        within("post.compensation", self.compensation, -20.0..=20.0)?;
        within("post.adaptation_time", self.adaptation_time, 0.0..=100.0)?;
        within("post.contrast", self.contrast, 0.25..=4.0)?;
        within("post.saturation", self.saturation, 0.0..=4.0)?;
        within("post.night_vision", self.night_vision, FRACTION)?;
        within("post.peak_brightness", self.peak_brightness, 80.0..=1e4)?;
        within("post.paper_white", self.paper_white, 10.0..=1e3)?;
        if let Some(blur) = &self.motion_blur {
            within("post.motion_blur.shutter_angle", blur.shutter_angle, 0.0..=720.0)?;
            within("post.motion_blur.longest", blur.longest, FRACTION)?;
            within("post.motion_blur.sharp_within", blur.sharp_within, 0.0..=1e6)?;
        }
        if let Some(bloom) = &self.bloom {
            within("post.bloom.strength", bloom.strength, FRACTION)?;
            within("post.bloom.spread", bloom.spread, FRACTION)?;
        }
        if let Some(flare) = &self.flare {
            within("post.flare.rays", flare.rays, 0.0..=100.0)?;
            within("post.flare.ghosts", flare.ghosts, 0.0..=100.0)?;
        }
        Ok(())
    }
}
