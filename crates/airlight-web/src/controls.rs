//! The page's sliders. One that has not been touched leaves the preset as it is.

use airlight::{Almanac, CloudKind, CloudLayer, Environment, Fog};

/// Solar midnight at Greenwich before a full moon in April 2026, so that the night has light.
const MIDNIGHT_UNIX_S: f64 = 1_775_001_600.0;
const LATITUDE: f64 = 42.0;
/// Per metre, with the slider at its two ends.
const FOG_RANGE: [f32; 2] = [2e-5, 0.05];
const MOST_RAIN_MM: f32 = 40.0;
const MOST_WIND_M_S: f32 = 20.0;

/// Each runs from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Control {
    Time,
    Clouds,
    Fog,
    Rain,
    Snow,
    Wind,
}

impl Control {
    /// In the order in which they are applied.
    pub const ALL: [Self; 6] = [Self::Time, Self::Clouds, Self::Fog, Self::Rain, Self::Snow, Self::Wind];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|control| format!("{control:?}").eq_ignore_ascii_case(name))
    }

    /// Where its slider stands for this weather.
    pub fn read(self, weather: &Environment) -> f32 {
        let layer = weather.cloud_layers.first();
        let share = match self {
            Self::Time => time_of(weather),
            Self::Clouds => layer.map_or(0.0, |layer| layer.coverage),
            Self::Fog => {
                weather.fog.as_ref().map_or(0.0, |fog| (fog.extinction / FOG_RANGE[0]).log(FOG_RANGE[1] / FOG_RANGE[0]))
            }
            Self::Rain => weather.precipitation.as_ref().map_or(0.0, |fall| (fall.rate / MOST_RAIN_MM).sqrt()),
            Self::Snow => weather.frost.as_ref().map_or(0.0, |frost| frost.snow),
            Self::Wind => {
                let speed =
                    weather.waters.first().map(|water| water.wind_speed).or(layer.map(|layer| layer.wind_speed));
                speed.unwrap_or(0.0) / MOST_WIND_M_S
            }
        };
        share.clamp(0.0, 1.0)
    }

    pub fn apply(self, share: f32, weather: &mut Environment) {
        let share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        match self {
            Self::Time => {
                weather.moon.get_or_insert_default();
                weather.stars.get_or_insert_default();
                weather.set_almanac(&almanac(share));
            }
            Self::Clouds if share == 0.0 => weather.cloud_layers.clear(),
            Self::Clouds => match weather.cloud_layers.first_mut() {
                Some(layer) => layer.coverage = share,
                None => weather.cloud_layers.push(CloudLayer::new(CloudKind::Cumulus, share)),
            },
            Self::Fog if share == 0.0 => weather.fog = None,
            Self::Fog => {
                let fog = weather.fog.get_or_insert_with(|| Fog::from_visibility(1000.0, 0.005));
                fog.extinction = FOG_RANGE[0] * (FOG_RANGE[1] / FOG_RANGE[0]).powf(share);
            }
            Self::Rain if share == 0.0 => weather.precipitation = None,
            Self::Rain => {
                let fall = weather.precipitation.get_or_insert_default();
                (fall.rate, fall.cover) = (MOST_RAIN_MM * share * share, Some(1.0));
                weather.frost.get_or_insert_default().wet = (2.0 * share).min(1.0);
            }
            Self::Snow if share == 0.0 => weather.frost.iter_mut().for_each(|frost| frost.snow = 0.0),
            Self::Snow => {
                weather.frost.get_or_insert_default().snow = share;
                weather.precipitation.iter_mut().for_each(|fall| (fall.snow, fall.rate) = (1.0, 0.1 * fall.rate));
            }
            Self::Wind => {
                weather.cloud_layers.iter_mut().for_each(|layer| layer.wind_speed = MOST_WIND_M_S * share);
                weather.waters.iter_mut().for_each(|water| water.wind_speed = MOST_WIND_M_S * share);
            }
        }
    }
}

fn almanac(share_of_day: f32) -> Almanac {
    Almanac::new(MIDNIGHT_UNIX_S + 86_400.0 * f64::from(share_of_day), LATITUDE, 0.0)
        .expect("a date and place in range")
}

/// The time at which the sun is as high, on the same side of noon.
fn time_of(weather: &Environment) -> f32 {
    let start = if weather.sun.azimuth.rem_euclid(360.0) < 180.0 { 0.0 } else { 0.5 };
    let miss = |share: &f32| (almanac(*share).sun_elevation - f64::from(weather.sun.elevation)).abs();
    (0..=144).map(|step| start + step as f32 / 288.0).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(start)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_numbers_from_a_link_give_valid_weather(shares in prop::array::uniform6(prop::num::f32::ANY | prop::num::f32::QUIET_NAN)) {
            let mut weather = Environment::default();
            Control::ALL.into_iter().zip(shares).for_each(|(control, share)| control.apply(share, &mut weather));
            prop_assert_eq!(weather.validate(), Ok(()));
        }

        #[test]
        fn a_slider_reads_what_it_has_set(at in 0usize..6, share in 0.02f32..0.98) {
            let mut weather = Environment::default();
            weather.waters.push(Default::default());
            Control::ALL[at].apply(share, &mut weather);
            prop_assert!((Control::ALL[at].read(&weather) - share).abs() < 0.01);
        }
    }
}
