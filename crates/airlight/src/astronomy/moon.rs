//! The moon's place, from the largest periodic terms of the lunar theory ELP-2000/82 (Chapront-Touzé and Chapront),
//! in the form that Meeus gives in Astronomical Algorithms. Nutation, at most 0.005 degrees, is left out.

use glam::{DMat3, DVec3};

/// Multiples of the mean elongation, the sun's anomaly, the moon's anomaly and its argument of latitude.
type Multiples = [i8; 4];

/// Amplitudes in longitude (degrees, of the sine) and distance (km, of the cosine).
const LONGITUDE_AND_DISTANCE: [(Multiples, f64, f64); 35] = [
    ([0, 0, 1, 0], 6.28877, -20905.4),
    ([2, 0, -1, 0], 1.27403, -3699.1),
    ([2, 0, 0, 0], 0.65831, -2956.0),
    ([0, 0, 2, 0], 0.21362, -569.9),
    ([0, 1, 0, 0], -0.18512, 48.9),
    ([0, 0, 0, 2], -0.11433, -3.1),
    ([2, 0, -2, 0], 0.05879, 246.2),
    ([2, -1, -1, 0], 0.05707, -152.1),
    ([2, 0, 1, 0], 0.05332, -170.7),
    ([2, -1, 0, 0], 0.04576, -204.6),
    ([0, 1, -1, 0], -0.04092, -129.6),
    ([1, 0, 0, 0], -0.03472, 108.7),
    ([0, 1, 1, 0], -0.03038, 104.8),
    ([2, 0, 0, -2], 0.01533, 10.3),
    ([0, 0, 1, 2], -0.01253, 0.0),
    ([0, 0, 1, -2], 0.01098, 79.7),
    ([4, 0, -1, 0], 0.01068, -34.8),
    ([0, 0, 3, 0], 0.01003, -23.2),
    ([4, 0, -2, 0], 0.00855, -21.6),
    ([2, 1, -1, 0], -0.00789, 24.2),
    ([2, 1, 0, 0], -0.00677, 30.8),
    ([1, 0, -1, 0], -0.00516, -8.4),
    ([1, 1, 0, 0], 0.00499, -16.7),
    ([2, -1, 1, 0], 0.00404, -12.8),
    ([2, 0, 2, 0], 0.00399, -10.4),
    ([4, 0, 0, 0], 0.00386, -11.7),
    ([2, 0, -3, 0], 0.00367, 14.4),
    ([0, 1, -2, 0], -0.00269, -7.0),
    ([2, 0, -1, 2], -0.00260, 0.0),
    ([2, -1, -2, 0], 0.00239, 10.1),
    ([1, 0, 1, 0], -0.00235, 6.3),
    ([2, -2, 0, 0], 0.00224, -9.9),
    ([0, 1, 2, 0], -0.00212, 5.8),
    ([0, 2, 0, 0], -0.00207, 0.0),
    ([2, -2, -1, 0], 0.00205, -5.0),
];

/// Amplitudes in latitude (degrees, of the sine).
const LATITUDE: [(Multiples, f64); 27] = [
    ([0, 0, 0, 1], 5.12812),
    ([0, 0, 1, 1], 0.28060),
    ([0, 0, 1, -1], 0.27769),
    ([2, 0, 0, -1], 0.17324),
    ([2, 0, -1, 1], 0.05541),
    ([2, 0, -1, -1], 0.04627),
    ([2, 0, 0, 1], 0.03257),
    ([0, 0, 2, 1], 0.01720),
    ([2, 0, 1, -1], 0.00927),
    ([0, 0, 2, -1], 0.00882),
    ([2, -1, 0, -1], 0.00822),
    ([2, 0, -2, -1], 0.00432),
    ([2, 0, 1, 1], 0.00420),
    ([2, 1, 0, -1], -0.00336),
    ([2, -1, -1, 1], 0.00246),
    ([2, -1, 0, 1], 0.00221),
    ([2, -1, -1, -1], 0.00207),
    ([0, 1, -1, -1], -0.00187),
    ([4, 0, -1, -1], 0.00183),
    ([0, 1, 0, 1], -0.00179),
    ([0, 0, 0, 3], -0.00175),
    ([0, 1, -1, 1], -0.00157),
    ([1, 0, 0, 1], -0.00149),
    ([0, 1, 1, 1], -0.00148),
    ([0, 1, 1, -1], -0.00141),
    ([0, 1, 0, -1], -0.00134),
    ([1, 0, 0, -1], -0.00134),
];

/// The moon from the Earth's centre, with x to the equinox of date and z to the north pole, `centuries` of
/// terrestrial time after J2000.
pub(super) fn equatorial_km(centuries: f64) -> DVec3 {
    let angle = |start: f64, rate: f64, drift: f64| (start + (rate + drift * centuries) * centuries).to_radians();
    let arguments = [
        angle(297.850_192, 445_267.111_403, -0.001_882),
        angle(357.529_109, 35_999.050_291, -0.000_154),
        angle(134.963_396, 477_198.867_506, 0.008_741),
        angle(93.272_095, 483_202.017_523, -0.003_654),
    ];
    let phase = |multiples: Multiples| -> f64 { multiples.iter().zip(arguments).map(|(&n, a)| f64::from(n) * a).sum() };

    let mut longitude = angle(218.316_448, 481_267.881_234, -0.001_579);
    let mut distance_km = 385_000.6;
    for (multiples, degrees, km) in LONGITUDE_AND_DISTANCE {
        let (sin, cos) = phase(multiples).sin_cos();
        longitude += degrees.to_radians() * sin;
        distance_km += km * cos;
    }
    let latitude: f64 =
        LATITUDE.iter().map(|&(multiples, degrees)| degrees.to_radians() * phase(multiples).sin()).sum();

    let ecliptic = DVec3::new(latitude.cos() * longitude.cos(), latitude.cos() * longitude.sin(), latitude.sin());
    let obliquity = angle(23.439_291, -0.013_004, 0.0);
    DMat3::from_rotation_x(obliquity) * ecliptic * distance_km
}
