use super::range::{ANY_ANGLE, FRACTION, within};
use super::{Environment, Precipitation};
use crate::Error;
use crate::water::smoothstep;

settings! {
    /// What the weather has left on surfaces. Hosts apply it with the [`frost`](crate::HostBindings::frost) part of
    /// the exported WGSL.
    Frost {
        /// From 0 to 1. A quarter leaves level ground patchy, a half covers it, and 1 holds on all but walls.
        snow: f32 = 0.0,
        /// White crystals on all sides, 0 to 1.
        hoarfrost: f32 = 0.0,
        /// A glaze of ice with frozen drops, 0 to 1.
        droplets: f32 = 0.0,
        /// From 0 to 1. Surfaces darken and shine, and from a third on puddles stand in hollows.
        wet: f32 = 0.0,
        /// Times the sparkle of snow and hoarfrost, 0 to 10.
        glitter: f32 = 1.0,
        /// Of the wind that drove it there, in metres a second: 0 to 1000. Without it, that of the precipitation.
        wind_speed: Option<f32> = None,
        /// The azimuth that this wind blew from. Without it, that of the precipitation.
        wind_direction: Option<f32> = None,
        /// In degrees Celsius, -100 to 100. With it, [`Environment::advance_frost`] builds and melts the cover.
        temperature: Option<f32> = None,
        /// Seconds of such weather in each second, 0 to 1e6.
        pace: f32 = 1.0,
    }
}

/// As in `frost/snow.wgsl`.
const SNOW_ALBEDO: [f32; 3] = [0.84, 0.86, 0.89];
/// Millimetres of water in an amount of 1.
const FULL_SNOW_MM: f64 = 5.0;
const FULL_WET_MM: f64 = 1.0;
/// Millimetres an hour for each degree above freezing: a usual degree-day factor.
const MELT_MM: f64 = 0.2;
const STEP_H: f64 = 0.01;
const MOST_STEPS: f64 = 4096.0;

impl Frost {
    /// The speed, and the azimuth that it blows from.
    pub(crate) fn wind(&self, environment: &Environment) -> [f32; 2] {
        let fall = environment.precipitation.as_ref().map(|falling| falling.fall(&environment.cloud_layers));
        let speed = self.wind_speed.or(fall.map(|fall| fall.wind_speed));
        [speed.unwrap_or(0.0), self.wind_direction.or(fall.map(|fall| fall.wind_direction)).unwrap_or(270.0)]
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        within("frost.snow", self.snow, FRACTION)?;
        within("frost.hoarfrost", self.hoarfrost, FRACTION)?;
        within("frost.droplets", self.droplets, FRACTION)?;
        within("frost.wet", self.wet, FRACTION)?;
        within("frost.glitter", self.glitter, 0.0..=10.0)?;
        within("frost.wind_speed", self.wind_speed.unwrap_or(0.0), 0.0..=1000.0)?;
        within("frost.wind_direction", self.wind_direction.unwrap_or(0.0), ANY_ANGLE)?;
        within("frost.temperature", self.temperature.unwrap_or(0.0), -100.0..=100.0)?;
        within("frost.pace", self.pace, 0.0..=1e6)
    }
}

impl Environment {
    /// The albedo of the planet's ground, under any snow.
    pub fn ground_albedo(&self) -> [f32; 3] {
        let snow = self.frost.as_ref().map_or(0.0, |frost| smoothstep(0.05, 0.5, frost.snow.into()));
        // In steps, since each change makes the sky's tables anew.
        let cover = (128.0 * snow).round() as f32 / 128.0;
        std::array::from_fn(|at| self.sky.ground_albedo[at] * (1.0 - cover) + SNOW_ALBEDO[at] * cover)
    }

    /// Lets this weather work on the amounts of [`frost`](Self::frost) for some seconds, if that has a temperature.
    ///
    /// Snow gathers as it falls. Above freezing all ice melts, and rain and meltwater wet what then dries. Below, what is
    /// wet freezes to droplets, and hoarfrost grows on dry nights.
    pub fn advance_frost(&mut self, seconds: f64) {
        let rates = |falling: &Precipitation| falling.rates(&falling.fall(&self.cloud_layers));
        let [rain_mm, snow_mm] = self.precipitation.as_ref().map_or([0.0; 2], rates);
        let sunshine = f64::from(self.sun.elevation).to_radians().sin().max(0.0);
        let Some((celsius, frost)) = self.frost.as_mut().and_then(|frost| Some((frost.temperature?, frost))) else {
            return;
        };
        let hours = seconds * f64::from(frost.pace) / 3600.0;
        if !(hours > 0.0 && hours.is_finite()) {
            return;
        }
        let (warmth, cold) = (f64::from(celsius).max(0.0), f64::from(-celsius).max(0.0));
        let frosting = 0.04 * cold.min(5.0) * f64::from(sunshine == 0.0 && rain_mm + snow_mm == 0.0);
        let drying = 0.15 + 0.03 * warmth + sunshine;
        let steps = (hours / STEP_H).ceil().min(MOST_STEPS);
        let step_h = hours / steps;
        let [mut snow, mut hoarfrost, mut droplets, mut wet] =
            [frost.snow, frost.hoarfrost, frost.droplets, frost.wet].map(f64::from);
        for _ in 0..steps as u32 {
            snow += snow_mm * step_h / FULL_SNOW_MM;
            let melted = snow.min(MELT_MM * warmth * (1.0 + 0.1 * rain_mm) * step_h / FULL_SNOW_MM);
            snow = (snow - melted).min(1.0);
            let soaking = (rain_mm + melted * FULL_SNOW_MM / step_h) / FULL_WET_MM;
            let frozen = wet * -(-0.5 * cold * step_h).exp_m1();
            let settled = soaking / (soaking + drying);
            wet = settled + (wet - frozen - settled) * (-(soaking + drying) * step_h).exp();
            droplets = (droplets + frozen - 0.2 * warmth * step_h).clamp(0.0, 1.0);
            hoarfrost += (frosting - 0.5 * warmth - 0.3 * sunshine - rain_mm) * step_h;
            hoarfrost = hoarfrost.clamp(0.0, 1.0);
        }
        [frost.snow, frost.hoarfrost, frost.droplets, frost.wet] =
            [snow, hoarfrost, droplets, wet].map(|amount| amount.clamp(0.0, 1.0) as f32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    fn after(hours: f64, frost: Frost, celsius: f32, precipitation: Option<Precipitation>, elevation: f32) -> Frost {
        let frost = Some(Frost { temperature: Some(celsius), ..frost });
        let mut environment = Environment { frost, precipitation, ..Environment::default() };
        environment.sun.elevation = elevation;
        environment.advance_frost(3600.0 * hours);
        environment.validate().unwrap();
        environment.frost.unwrap()
    }

    #[test]
    fn snow_builds_as_it_falls_and_melts_to_water_that_dries() {
        let fallen = after(2.0, Frost::default(), -3.0, Some(Precipitation::snow(1.0)), 20.0);
        assert!((fallen.snow - 0.4).abs() < 1e-3 && fallen.wet == 0.0, "{fallen:?}");
        let thawing = after(1.0, fallen, 5.0, None, 20.0);
        assert!((thawing.snow - 0.2).abs() < 1e-3 && thawing.wet > 0.3, "{thawing:?}");
        let dry = after(24.0, thawing, 5.0, None, 20.0);
        assert!(dry.snow == 0.0 && dry.wet < 0.01, "{dry:?}");
    }

    #[test]
    fn rain_wets_and_a_cold_night_then_brings_droplets_and_hoarfrost() {
        let soaked = after(0.5, Frost::default(), 8.0, Some(Precipitation::rain(10.0)), -10.0);
        assert!(soaked.wet > 0.9 && soaked.droplets == 0.0, "{soaked:?}");
        let frozen = after(4.0, soaked, -6.0, None, -10.0);
        assert!(frozen.wet < 0.01 && frozen.droplets > 0.8 && frozen.hoarfrost > 0.7, "{frozen:?}");
    }

    #[test]
    fn without_a_temperature_the_amounts_hold() {
        let frost = Some(Frost { snow: 0.3, wet: 0.4, ..Frost::default() });
        let before = Environment { frost, precipitation: Some(Precipitation::snow(3.0)), ..Environment::default() };
        let mut later = before.clone();
        later.advance_frost(1e5);
        assert_eq!(later, before);
    }

    proptest! {
        #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn two_short_spells_do_what_one_long_one_does(
            amounts in prop::array::uniform4(0f32..=1.0), celsius in -15f32..15.0, rate in 0f32..10.0, snow in 0f32..=1.0,
            hours in 0.0..6.0, share in 0.0..1.0, elevation in -40f32..40.0,
        ) {
            let start = Frost { snow: amounts[0], hoarfrost: amounts[1], droplets: amounts[2], wet: amounts[3], ..Frost::default() };
            let spell = |hours, frost| after(hours, frost, celsius, Some(Precipitation { rate, snow, ..Precipitation::default() }), elevation);
            let [whole, split] = [spell(hours, start.clone()), spell(hours * share, spell(hours * (1.0 - share), start))]
                .map(|frost| glam::Vec4::new(frost.snow, frost.hoarfrost, frost.droplets, frost.wet));
            prop_assert!(whole.abs_diff_eq(split, 0.04), "{whole} {split}");
        }
    }
}
