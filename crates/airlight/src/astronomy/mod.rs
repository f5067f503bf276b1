//! Where the sun, the moon and the stars stand at a date and place.

mod moon;

use glam::DVec3;
use solar_positioning::time::JulianDate;
use solar_positioning::{Location, SolarPositions, delta_t};

use crate::Error;

const SECONDS_PER_DAY: f64 = 86_400.0;
const UNIX_EPOCH_JULIAN_DAY: f64 = 2_440_587.5;
const J2000_JULIAN_DAY: f64 = 2_451_545.0;
const EARTH_RADIUS_KM: f64 = 6378.137;
const EARTH_FLATTENING: f64 = 1.0 / 298.257;
const MOON_RADIUS_KM: f64 = 1737.4;
/// The mean distance will do: it only sets the direction from which the moon is lit.
const SUN_DISTANCE_KM: f64 = 149.6e6;

/// The sky as seen from sea level at one moment. All fields are in degrees, without refraction.
///
/// Azimuths run clockwise from north. The sun follows NREL's Solar Position Algorithm; the moon is good to about
/// 0.02 degrees in the present centuries.
///
/// ```
/// // Noon at Greenwich on 21 June 2026.
/// let almanac = airlight::Almanac::new(1_782_043_200.0, 51.48, 0.0)?;
/// assert!((almanac.sun_elevation - 61.95).abs() < 0.05);
/// # Ok::<(), airlight::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Almanac {
    /// Bearing of the sun's centre, 0 to 360.
    pub sun_azimuth: f64,
    /// Height of the sun's centre above the horizon.
    pub sun_elevation: f64,
    /// Bearing of the moon's centre, 0 to 360.
    pub moon_azimuth: f64,
    /// Height of the moon's centre above the horizon, parallax included.
    pub moon_elevation: f64,
    /// Angle at the moon between the sun and the observer: 0 is full, 180 is new.
    pub moon_phase_angle: f64,
    /// Apparent width of the moon's disc.
    pub moon_angular_diameter: f64,
    /// The observer's latitude, which is also the elevation of the north celestial pole.
    pub latitude: f64,
    /// Local sidereal time, 0 to 360: the right ascension of the stars that cross the meridian.
    pub sidereal_angle: f64,
}

impl Almanac {
    /// The sky at `unix_seconds` (UTC) from `latitude` degrees north and `longitude` degrees east.
    ///
    /// # Errors
    ///
    /// Fails if the place is not on the globe, or the time is outside the years -500 to 3000.
    pub fn new(unix_seconds: f64, latitude: f64, longitude: f64) -> Result<Almanac, Error> {
        if !(-90.0..=90.0).contains(&latitude) {
            return Err(Error::invalid("latitude", latitude, "-90 to 90 degrees"));
        }
        if !(-180.0..=180.0).contains(&longitude) {
            return Err(Error::invalid("longitude", longitude, "-180 to 180 degrees"));
        }
        let bad_time = |_| Error::invalid("time", unix_seconds, "a moment in the years -500 to 3000");
        let julian_day = UNIX_EPOCH_JULIAN_DAY + unix_seconds / SECONDS_PER_DAY;
        let days = julian_day - J2000_JULIAN_DAY;
        let clock_lag_seconds = delta_t::estimate(2000.0 + days / 365.2425).map_err(bad_time)?;
        let date = JulianDate::new(julian_day, clock_lag_seconds).map_err(bad_time)?;
        let sun = SolarPositions::new()
            .at_from_julian(date, Location { latitude, longitude }, 0.0, None)
            .map_err(bad_time)?;

        let sidereal_angle = (greenwich_sidereal_angle(days) + longitude).rem_euclid(360.0);
        let moon_km =
            local_from_equatorial(moon::equatorial_km(date.julian_ephemeris_century()), latitude, sidereal_angle);
        let sun_km = local_direction(sun.azimuth(), sun.elevation_angle()) * SUN_DISTANCE_KM;
        Ok(Almanac {
            sun_azimuth: sun.azimuth(),
            sun_elevation: sun.elevation_angle(),
            moon_azimuth: moon_km.x.atan2(moon_km.y).to_degrees().rem_euclid(360.0),
            moon_elevation: moon_km.z.atan2(moon_km.truncate().length()).to_degrees(),
            moon_phase_angle: (sun_km - moon_km).angle_between(-moon_km).to_degrees(),
            moon_angular_diameter: 2.0 * (MOON_RADIUS_KM / moon_km.length()).asin().to_degrees(),
            latitude,
            sidereal_angle,
        })
    }
}

/// Mean sidereal time in degrees, `days` after J2000 (IAU 1982).
fn greenwich_sidereal_angle(days: f64) -> f64 {
    let centuries = days / 36_525.0;
    280.460_618_37 + 360.985_647_366_29 * days + 0.000_387_933 * centuries * centuries
}

/// A unit vector as (east, north, up).
fn local_direction(azimuth: f64, elevation: f64) -> DVec3 {
    let (east, north) = azimuth.to_radians().sin_cos();
    let (up, level) = elevation.to_radians().sin_cos();
    DVec3::new(east * level, north * level, up)
}

/// Takes a position from the Earth's centre to (east, north, up) from an observer on the ellipsoid.
fn local_from_equatorial(position_km: DVec3, latitude: f64, sidereal_angle: f64) -> DVec3 {
    let (sin_turn, cos_turn) = sidereal_angle.to_radians().sin_cos();
    let (sin_latitude, cos_latitude) = latitude.to_radians().sin_cos();
    let up = DVec3::new(cos_latitude * cos_turn, cos_latitude * sin_turn, sin_latitude);
    let east = DVec3::new(-sin_turn, cos_turn, 0.0);
    let squash = (1.0 - EARTH_FLATTENING).powi(2);
    let normal_radius_km = EARTH_RADIUS_KM / (cos_latitude.powi(2) + squash * sin_latitude.powi(2)).sqrt();
    let offset = position_km - up * DVec3::new(1.0, 1.0, squash) * normal_radius_km;
    DVec3::new(offset.dot(east), offset.dot(up.cross(east)), offset.dot(up))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Computed with PyEphem 4.2.1 at zero pressure. Each row is the time and place; the sun's azimuth and
    /// elevation; the moon's; its phase angle and diameter; and the sidereal angle.
    const PYEPHEM: [([f64; 3], [f64; 7]); 6] = [
        ([163_706_400.0, 51.5, -0.1], [265.3126, -1.5672, 282.1447, -21.0381, 154.4658, 0.4878, 77.6892]),
        ([946_728_000.0, 0.0, 0.0], [178.0687, 66.9528, 257.2065, 30.5696, 121.9758, 0.4995, 280.4571]),
        // The total solar eclipse of 8 April 2024, from Dallas.
        ([1_712_601_720.0, 32.8, -96.8], [187.6324, 64.6124, 187.6256, 64.6044, 179.9915, 0.5632, 21.2127]),
        // The total lunar eclipse of 3 March 2026, from Tokyo.
        ([1_772_537_640.0, 35.7, 139.7], [290.2203, -36.0979, 110.6514, 35.2407, 0.9236, 0.5263, 114.4622]),
        ([1_782_082_800.0, -33.9, -70.7], [287.9192, -15.8201, 351.5088, 58.0567, 89.5739, 0.5203, 184.4531]),
        ([2_518_054_200.0, 69.6, 18.9], [79.2237, -13.9742, 180.5032, 39.9185, 72.3654, 0.5036, 97.4839]),
    ];

    fn degrees_apart(a: [f64; 2], b: [f64; 2]) -> f64 {
        local_direction(a[0], a[1]).distance(local_direction(b[0], b[1])).to_degrees()
    }

    #[test]
    fn sun_moon_and_stars_match_an_ephemeris() {
        for ([time, latitude, longitude], expected) in PYEPHEM {
            let [sun_azimuth, sun_elevation, moon_azimuth, moon_elevation, phase, diameter, sidereal] = expected;
            let sky = Almanac::new(time, latitude, longitude).unwrap();
            assert!(
                degrees_apart([sky.sun_azimuth, sky.sun_elevation], [sun_azimuth, sun_elevation]) < 0.002,
                "{sky:?}"
            );
            assert!(
                degrees_apart([sky.moon_azimuth, sky.moon_elevation], [moon_azimuth, moon_elevation]) < 0.02,
                "{sky:?}"
            );
            assert!((sky.moon_phase_angle - phase).abs() < 0.03, "{sky:?}");
            assert!((sky.moon_angular_diameter - diameter).abs() < 0.001, "{sky:?}");
            assert!((sky.sidereal_angle - sidereal).abs() < 0.01, "{sky:?}");
        }
    }

    #[test]
    fn bad_input_is_named() {
        for (time, latitude, longitude, key) in [
            (0.0, 91.0, 0.0, "latitude"),
            (0.0, f64::NAN, 0.0, "latitude"),
            (0.0, 0.0, -181.0, "longitude"),
            (f64::NAN, 0.0, 0.0, "time"),
            (1e15, 0.0, 0.0, "time"),
        ] {
            let message = Almanac::new(time, latitude, longitude).unwrap_err().to_string();
            assert!(message.contains(key), "{message}");
        }
    }
}
