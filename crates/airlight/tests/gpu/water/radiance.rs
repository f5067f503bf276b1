//! Light under a flat surface, against the path tracer. No water or sun here is among those that were fitted.

use airlight::{Environment, HostBindings, Water, WaterKind};
use airlight_reference::{DVec3, Sampling};
use glam::Vec3;

use crate::harness::{Dice, Shot, assert_at_most, clear_day, evaluate, panorama, tracer, vacuum};

const LIMIT: f32 = 0.2;
/// No row is within 3 degrees of the rim of Snell's window, where a pixel's footprint matters.
const SIZE: [u32; 2] = [5, 12];
const SAMPLES: u32 = 3000;

fn still(kind: WaterKind) -> Water {
    let mut water = Water::new(kind, 0.0);
    water.wind_speed = 0.0;
    water
}

fn mixed(absorption: [f32; 3], scattering: [f32; 3], g: f32) -> Water {
    let mut water = still(WaterKind::ClearOcean);
    (water.absorption, water.scattering, water.g) = (Some(absorption), Some(scattering), Some(g));
    water
}

fn flooded(mut environment: Environment, water: Water, height_m: f64) -> Shot {
    environment.waters = vec![water];
    Shot::new(&environment, panorama(height_m), SIZE)
}

/// Snell's window, the mirror round it and the deep are judged apart, since each is far dimmer than the last.
#[track_caller]
fn assert_like_path_tracing(shot: &Shot, what: &str) {
    let (found, traced) = (shot.inscatter(), shot.traced_inscatter(Sampling::new(SAMPLES)));
    for (part, top, rows) in [("window", 0, 3), ("mirror", 3, 3), ("deep", 6, 6)] {
        let [found, traced] = [&found, &traced].map(|picture| picture.crop([0, top], [SIZE[0], rows]));
        assert_at_most(found.summed_error(&traced), LIMIT, &format!("{what}, {part}"));
    }
    assert_at_most(found.median_error(&traced), LIMIT, &format!("{what}, median"));
}

#[test]
fn each_kind_of_water_glows_as_the_tracer_says() {
    for (kind, depth_m, sun) in [
        (WaterKind::ClearOcean, 12.0, 55.0),
        (WaterKind::Coastal, 5.0, 25.0),
        (WaterKind::Lake, 2.0, 80.0),
        (WaterKind::MuddyRiver, 0.3, 40.0),
    ] {
        assert_like_path_tracing(&flooded(clear_day(sun), still(kind), -depth_m), &format!("{kind:?}"));
    }
}

#[test]
fn so_does_water_far_down_or_under_a_low_sun_or_the_sky_alone() {
    let clear = mixed([0.45, 0.06, 0.02], [0.01; 3], 0.8);
    assert_like_path_tracing(&flooded(clear_day(30.0), clear, -60.0), "very clear, far down");
    let milky = mixed([0.4, 0.1, 0.08], [0.6, 0.7, 0.8], 0.6);
    assert_like_path_tracing(&flooded(clear_day(5.0), milky, -3.0), "milky, low sun");
    assert_like_path_tracing(&flooded(clear_day(-1.5), still(WaterKind::Coastal), -3.0), "after sunset");
}

#[test]
fn so_does_the_water_before_a_surface() {
    let near = flooded(clear_day(45.0), mixed([0.3, 0.09, 0.12], [0.2, 0.22, 0.25], 0.89), -7.0);
    assert_like_path_tracing(&near.with_depth(|x, y| 0.5 + ((2 * x + 3 * y) % 7) as f32), "before surfaces");
}

#[test]
fn each_kind_has_its_true_colour_from_above() {
    // With no air, the surface mirrors nothing that would hide the water's own light.
    for (kind, sun) in [
        (WaterKind::ClearOcean, 70.0),
        (WaterKind::Coastal, 15.0),
        (WaterKind::Lake, 45.0),
        (WaterKind::MuddyRiver, 30.0),
    ] {
        let shot = flooded(vacuum(sun), still(kind), 2.0);
        let [found, traced] = [shot.inscatter(), shot.traced_inscatter(Sampling::new(SAMPLES))]
            .map(|picture| picture.crop([0, 6], [SIZE[0], 6]));
        assert_at_most(found.summed_error(&traced), LIMIT, &format!("{kind:?} from above"));
        let worst = (found.mean() / traced.mean() - 1.0).abs().max_element();
        assert_at_most(worst, LIMIT, &format!("{kind:?} from above, worst colour"));
    }
}

#[test]
fn surfaces_get_the_light_that_the_tracer_says() {
    for (kind, depth_m) in [(WaterKind::ClearOcean, 15.0), (WaterKind::Coastal, 6.0), (WaterKind::MuddyRiver, 0.4)] {
        let shot = flooded(clear_day(60.0), still(kind), -depth_m);
        let tracer = tracer(&shot.environment);
        let rise = 60_f32.to_radians().sin();
        let facing = [Vec3::Y, Vec3::NEG_Y];
        let light = format!("airlight_sunlight(a) * {rise} * max(b.y, 0.0) + airlight_sky_irradiance(a, b)");
        let found = evaluate(
            &shot,
            &HostBindings::new(0, 2).with_reflection(false).with_transport(false),
            &light,
            &facing.map(|normal| [Vec3::ZERO, normal]),
        );
        for (found, normal) in found.into_iter().zip(facing) {
            let traced = tracer.irradiance(DVec3::Y * -depth_m, normal.into(), Sampling::new(40_000)).mean.as_vec3();
            let error = (found - traced).abs().element_sum() / traced.element_sum();
            assert_at_most(error, LIMIT, &format!("{kind:?}, facing {}", normal.y));
        }
    }
}

#[test]
fn any_water_glows_finitely_and_no_brighter_than_its_light_allows() {
    let mut dice = Dice::new(6);
    for _ in 0..24 {
        // A fifth are zero, and a few at the limit.
        let mut amount = |_| {
            Some(dice.between(-5.5, 2.3))
                .filter(|power| *power > -4.0)
                .map_or(0.0, |power| 10_f32.powf(power as f32).min(100.0))
        };
        let [absorption, scattering] = [(); 2].map(|()| std::array::from_fn(&mut amount));
        let water = mixed(absorption, scattering, dice.between(-0.2, 1.2).clamp(0.0, 0.95) as f32);
        let height_m = -10_f64.powf(dice.between(-1.0, 3.5));
        let shot = flooded(clear_day(dice.between(-5.0, 90.0) as f32), water, height_m);
        let found = shot.inscatter();
        // The beam's irradiance is at most 1, and the sharpest lobe peaks at 62.
        let is_sane =
            |(.., color): (u32, u32, Vec3)| color.cmpge(Vec3::ZERO).all() && color.cmplt(Vec3::splat(62.0)).all();
        assert!(found.colors().all(is_sane), "{:?} at {height_m}: {found:?}", shot.environment.waters);
    }
}
