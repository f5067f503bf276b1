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
    }
}

choice! {
    /// How exposed radiance is fitted to the display.
    ToneMap {
        /// Troy Sobotka's AgX, which takes bright colours smoothly to white.
        Agx,
        /// Clips at white.
        None,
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
        within("post.night_vision", self.night_vision, FRACTION)
    }
}
