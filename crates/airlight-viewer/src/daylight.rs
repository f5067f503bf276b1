//! The time of day, for scenes with a `[place]` and without.

use crate::{document::Document, key};
use airlight::Sun;
use toml::value::{Datetime, Time};

/// The sun's path at an equinox, turned so that it passes through the scene's own sun.
#[derive(Clone, Copy)]
struct SunPath {
    latitude_rad: f64,
    noon_azimuth_deg: f64,
}

impl SunPath {
    /// The path, and the hour at which the sun stands there.
    fn through([azimuth_deg, elevation_deg]: [f64; 2]) -> (Self, f64) {
        let latitude_rad = (90.0 - elevation_deg.abs()).min(30.0).to_radians();
        let from_noon_h =
            (elevation_deg.to_radians().sin() / latitude_rad.cos()).clamp(-1.0, 1.0).acos().to_degrees() / 15.0;
        let hour = if azimuth_deg.rem_euclid(360.0) < 180.0 { 12.0 - from_noon_h } else { 12.0 + from_noon_h };
        let [from_noon_deg, _] = Self { latitude_rad, noon_azimuth_deg: 0.0 }.sun(hour);
        (Self { latitude_rad, noon_azimuth_deg: azimuth_deg - from_noon_deg }, hour)
    }

    /// Azimuth and elevation in degrees.
    fn sun(self, hour: f64) -> [f64; 2] {
        let (west, meridian) = (15.0 * (hour - 12.0)).to_radians().sin_cos();
        let azimuth_deg = self.noon_azimuth_deg + west.atan2(meridian * self.latitude_rad.sin()).to_degrees();
        [azimuth_deg.rem_euclid(360.0), (meridian * self.latitude_rad.cos()).asin().to_degrees()]
    }
}

/// Remembers the path while only the hour changes, so that going back brings the same sun back.
#[derive(Default)]
pub struct Daylight(Option<(SunPath, f64, [f64; 2])>);

impl Daylight {
    /// From 0 to 24, or `None` if keyframes decide it. `sun` gives the angles that the document leaves out.
    pub fn hour(&mut self, document: &Document, sun: &Sun) -> Option<f64> {
        if document.get("place").is_some() {
            let time = instant(document)?.time?;
            return Some(f64::from(time.hour) + f64::from(time.minute) / 60.0);
        }
        let angle = |key, default: f32| match document.get(key) {
            _ if document.is_locked(key) => None,
            Some(value) => key::number(value).filter(|angle| angle.is_finite()),
            None => Some(default.into()),
        };
        let angles = [angle("sun.azimuth", sun.azimuth)?, angle("sun.elevation", sun.elevation)?.clamp(-90.0, 90.0)];
        self.0.take_if(|(.., known)| *known != angles);
        let (path, hour) = SunPath::through(angles);
        Some(self.0.get_or_insert((path, hour, angles)).1)
    }

    /// Call [`hour`](Self::hour) first.
    pub fn set_hour(&mut self, document: &mut Document, hour: f64) {
        if let Some(instant) = instant(document) {
            let minutes = ((hour * 60.0).round() as u32).min(24 * 60 - 1);
            let (hour, minute) = ((minutes / 60) as u8, (minutes % 60) as u8);
            let time = Some(Time { hour, minute, second: Some(0), nanosecond: None });
            document.set("place.time", &Datetime { time, ..instant }.into());
        } else if let Some((path, known_hour, angles)) = &mut self.0 {
            (*known_hour, *angles) = (hour, path.sun(hour).map(|angle| (angle * 100.0).round() / 100.0));
            document.set("sun.azimuth", &angles[0].into());
            document.set("sun.elevation", &angles[1].into());
        }
    }
}

fn instant(document: &Document) -> Option<Datetime> {
    let value = document.get("place.time")?;
    value.as_datetime().copied().or_else(|| value.as_str()?.trim().parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn the_path_passes_through_the_sun_and_has_a_day_and_a_night(azimuth in 0.0..360.0, elevation in -89.0..89.0) {
            let (path, hour) = SunPath::through([azimuth, elevation]);
            let [found_azimuth, found_elevation] = path.sun(hour);
            prop_assert!(((found_azimuth - azimuth + 180.0f64).rem_euclid(360.0) - 180.0).abs() < 1e-3);
            prop_assert!((found_elevation - elevation).abs() < 1e-3);
            prop_assert!(path.sun(12.0)[1] > 59.0 && path.sun(0.0)[1] < -59.0 && path.sun(18.0)[1].abs() < 1e-6);
        }
    }

    #[test]
    fn a_place_keeps_its_date_and_offset() {
        let mut document = Document::parse("", b"place.time = 2026-03-01T05:30:00+02:00 # dawn\n").unwrap();
        let mut daylight = Daylight::default();
        assert_eq!(daylight.hour(&document, &Sun::default()), Some(5.5));
        daylight.set_hour(&mut document, 18.25);
        assert_eq!(document.text(), "place.time = 2026-03-01T18:15:00+02:00 # dawn\n");
    }
}
