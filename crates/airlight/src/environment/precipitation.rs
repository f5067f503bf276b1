use super::range::{ANY_ANGLE, FRACTION, within};
use super::{CloudKind, CloudLayer};
use crate::Error;

settings! {
    /// Rain, snow or sleet, and the loss of visibility that comes with it. What is left out follows the cloud layers.
    Precipitation {
        /// Millimetres of water an hour, 0 to 200. Drizzle is 0.5 and a downpour 50; heavy snow is 3.
        rate: f32 = 5.0,
        /// The share of that which falls as snow, 0 to 1.
        snow: f32 = 0.0,
        /// The share of `rate` that falls, 0 to 1. Without it, all falls once layers other than cirrus cover half the
        /// sky, or if there are no such layers.
        cover: Option<f32> = None,
        /// The height in metres at which visibility matches the rate, -1e4 to 1e4. Set it to that of the ground.
        base: f32 = 0.0,
        /// The height in metres that it falls from, -1e4 to 1e5. Without it, the base of those layers, or 1500 above
        /// `base`.
        top: Option<f32> = None,
        /// In metres a second, 0 to 1000. Without it, half that of those layers.
        wind_speed: Option<f32> = None,
        /// The azimuth that the wind blows from. Without it, that of those layers.
        wind_direction: Option<f32> = None,
        /// The exposure time in seconds, which draws drops out into streaks: 0 to 0.25.
        shutter: f32 = 0.025,
        /// Not physical: times the opacity of drops and flakes, 0 to 100.
        gain: f32 = 1.0,
        /// Not physical: times the loss of visibility, 0 to 10.
        veil: f32 = 1.0,
    }
}

/// What falls, with the layers' settings in place of those left out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Fall {
    pub cover: f32,
    pub top_m: f32,
    pub wind_speed: f32,
    pub wind_direction: f32,
}

impl Precipitation {
    /// Rain of `rate` millimetres an hour.
    pub fn rain(rate: f32) -> Self {
        Self { rate, ..Self::default() }
    }

    /// Snow that melts to `rate` millimetres an hour.
    pub fn snow(rate: f32) -> Self {
        Self { rate, snow: 1.0, ..Self::default() }
    }

    /// The same with what follows `layers` written out, for an editor to show.
    #[must_use]
    pub fn explicit(&self, layers: &[CloudLayer]) -> Self {
        let fall = self.fall(layers);
        let [cover, top, wind_speed, wind_direction] =
            [fall.cover, fall.top_m, fall.wind_speed, fall.wind_direction].map(Some);
        Self { cover, top, wind_speed, wind_direction, ..self.clone() }
    }

    pub(crate) fn fall(&self, layers: &[CloudLayer]) -> Fall {
        let deck = Deck::of(layers);
        let cover = deck.map_or(1.0, |deck| (2.0 * deck.coverage).min(1.0));
        let wind = deck.map_or(glam::Vec2::ZERO, |deck| 0.5 * deck.wind);
        Fall {
            cover: self.cover.unwrap_or(cover),
            top_m: self.top.or(deck.map(|deck| deck.base_m)).unwrap_or(self.base + 1500.0),
            wind_speed: self.wind_speed.unwrap_or(wind.length()),
            wind_direction: self.wind_direction.or(deck.and_then(Deck::wind_direction)).unwrap_or(270.0),
        }
    }

    /// Millimetres an hour of rain and of snow.
    pub(crate) fn rates(&self, fall: &Fall) -> [f64; 2] {
        [1.0 - self.snow, self.snow].map(|share| f64::from(share * self.rate * fall.cover))
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        within("precipitation.rate", self.rate, 0.0..=200.0)?;
        within("precipitation.snow", self.snow, FRACTION)?;
        within("precipitation.cover", self.cover.unwrap_or(0.0), FRACTION)?;
        within("precipitation.base", self.base, -1e4..=1e4)?;
        within("precipitation.top", self.top.unwrap_or(0.0), -1e4..=1e5)?;
        within("precipitation.wind_speed", self.wind_speed.unwrap_or(0.0), 0.0..=1000.0)?;
        within("precipitation.wind_direction", self.wind_direction.unwrap_or(0.0), ANY_ANGLE)?;
        within("precipitation.shutter", self.shutter, 0.0..=0.25)?;
        within("precipitation.gain", self.gain, 0.0..=100.0)?;
        within("precipitation.veil", self.veil, 0.0..=10.0)
    }
}

/// The layers that rain and lightning come from, as one. Each counts by its coverage, so that none comes with a jump.
#[derive(Debug, Clone, Copy)]
pub(super) struct Deck {
    coverage: f32,
    pub base_m: f32,
    /// North and east of where it blows from, in metres a second.
    wind: glam::Vec2,
}

impl Deck {
    pub fn of(layers: &[CloudLayer]) -> Option<Self> {
        let (mut clear, mut total, mut base_m, mut wind) = (1.0, 0.0, 0.0, glam::Vec2::ZERO);
        for layer in layers.iter().filter(|layer| layer.kind != CloudKind::Cirrus) {
            let weight = layer.coverage + 1e-6;
            clear *= 1.0 - layer.coverage;
            total += weight;
            base_m += weight * layer.dimensions()[0];
            wind += weight * layer.wind_speed * glam::Vec2::from_angle(layer.wind_direction.to_radians());
        }
        (total > 0.0).then(|| Self {
            coverage: 1.0 - clear,
            base_m: (base_m / total).clamp(-1e4, 1e5),
            wind: wind / total,
        })
    }

    fn wind_direction(self) -> Option<f32> {
        (self.wind != glam::Vec2::ZERO).then(|| self.wind.to_angle().to_degrees().rem_euclid(360.0))
    }
}
