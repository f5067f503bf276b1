//! Water at half resolution, as `low` draws it in a large picture.

use airlight::QualityLevel;
use glam::Vec3;

use super::sea::{flooded, ocean, with_floor};
use crate::harness::{Shot, perspective, vacuum};

#[test]
fn coarse_water_covers_its_shallows_and_keeps_off_a_pole_one_pixel_wide() {
    let shot = Shot::new(&flooded(vacuum(40.0), ocean(0.0)), perspective(3.0, 0.0, -30.0, 30.0), [6, 720]);
    let floor = with_floor(shot, -0.05);
    let mut shot = floor.clone().with_depth(|x, y| if x == 3 { 2.0 } else { floor.depth.at(x, y).x });
    let fine = shot.transmittance();
    shot.quality.water = Some(QualityLevel::Low);
    let coarse = shot.transmittance();
    for (x, y, through) in coarse.colors() {
        let expected = if x == 3 { Vec3::ONE } else { fine.at(x, y).truncate() };
        assert!(through.abs_diff_eq(expected, 0.01), "pixel {x}, {y}: {through} for {expected}");
    }
    assert_eq!(coarse.at(0, 100), coarse.at(1, 101), "it is coarse");
    assert!(fine.at(0, 100).x < 0.7, "there is water");
}
