//! Limits, blends, and any valid settings.

use airlight::{CloudKind, CloudLayer, Emitter, EmitterKind, Environment, Lightning, Precipitation};
use glam::Vec3;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{EYE, alone, hidden, northward};
use crate::harness::{Shot, config, panorama};

fn crowd(count: usize, seed: u32) -> Emitter {
    let mut emitter = Emitter::new(EmitterKind::Smoke, [0.0, EYE, -400.0]);
    (emitter.count, emitter.seed) = (Some(count as u32), seed);
    emitter
}

#[test]
fn limits_can_be_reached_and_errors_past_them_name_them() {
    let full = alone((0..Emitter::MAX as u32).map(|seed| crowd(Emitter::MAX_PARTICLES / Emitter::MAX, seed)));
    assert!(hidden(&northward(&full, 20.0, 16)) > 0.0);
    let changed = |change: fn(&mut Environment)| {
        let mut environment = full.clone();
        change(&mut environment);
        environment.validate().unwrap_err().to_string()
    };
    for (message, cause) in [
        (changed(|all| all.emitters.push(crowd(0, 0))), "at most 256"),
        (changed(|all| all.emitters[0].count = Some(65)), "at most 16384"),
        (changed(|all| all.emitters[3].radius = Some(f32::NAN)), "emitter[3].radius"),
        (changed(|all| all.lightning = vec![Lightning::default(); 9]), "at most 8"),
        (changed(|all| all.lightning = vec![Lightning::new([0.0; 3], f64::NAN)]), "lightning[0].time"),
        (changed(|all| all.precipitation = Some(Precipitation::rain(-1.0))), "precipitation.rate"),
    ] {
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn blends_keep_within_the_limits_and_rain_does_not_stop_when_the_first_cloud_comes() {
    let [mut from, mut to] = [0, 1].map(|seed| alone([crowd(Emitter::MAX_PARTICLES, seed)]));
    (from.precipitation, to.precipitation) = (Some(Precipitation::rain(5.0)), Some(Precipitation::snow(1.0)));
    to.cloud_layers.push(CloudLayer::new(CloudKind::Stratus, 0.9));
    for share in [0.01, 0.49, 0.5, 0.99] {
        let between = from.blend(&to, share);
        between.validate().unwrap();
        let falling = between.precipitation.unwrap().explicit(&between.cloud_layers);
        assert_eq!((falling.cover, falling.snow), (Some(1.0), share));
    }
    assert_eq!(to.blend(&to, 0.3), to);
}

fn decades(low: f32, high: f32) -> impl Strategy<Value = f32> + Clone {
    (low..high).prop_map(|power| 10f32.powf(power))
}

fn near_the_eye() -> impl Strategy<Value = [f64; 3]> {
    (prop::array::uniform3(-1f64..1.0), prop_oneof![Just(0.0), decades(-2.0, 7.0)])
        .prop_map(|([x, y, z], scale)| (glam::DVec3::new(x, y, z) * f64::from(scale) + glam::DVec3::Y * EYE).into())
}

prop_compose! {
    fn any_emitter()(
        (is_mist, position, seed) in (any::<bool>(), near_the_eye(), any::<u32>()),
        sizes in (decades(-3.0, 5.0), decades(-2.0, 4.0), decades(-3.0, 4.0), decades(-1.0, 2.0)),
        motion in (decades(-2.0, 6.0), 0f32..=10.0, decades(-3.0, 3.0)),
        (count, g, emission) in (0u32..40, -0.95f32..=0.98, decades(-6.0, 9.0)),
    ) -> Emitter {
        let mut emitter = Emitter::new(if is_mist { EmitterKind::Mist } else { EmitterKind::Smoke }, position);
        (emitter.area, emitter.height) = (Some([sizes.0; 2]), Some(sizes.1));
        (emitter.radius, emitter.growth) = (Some(sizes.2), Some(sizes.3));
        (emitter.lifetime, emitter.turbulence, emitter.wind_speed) = (Some(motion.0), motion.1, motion.2);
        (emitter.count, emitter.g, emitter.emission, emitter.seed) = (Some(count), g, [emission; 3], seed);
        emitter
    }
}

prop_compose! {
    fn any_weather()(
        emitters in vec(any_emitter(), 0..4),
        fall in (decades(-3.0, 2.3), 0f32..=1.0, decades(-2.0, 3.0), 0f32..=0.25, decades(-1.0, 2.0)),
        bolt in (near_the_eye(), decades(0.0, 4.3), decades(3.0, 11.0), 0f32..=1.0, any::<u32>()),
    ) -> Environment {
        let (mut environment, mut precipitation, mut lightning) =
            (alone(emitters), Precipitation::rain(fall.0), Lightning::new(bolt.0, -1e12));
        (precipitation.snow, precipitation.wind_speed, precipitation.shutter) = (fall.1, Some(fall.2), fall.3);
        (precipitation.gain, precipitation.veil) = (fall.4, 0.0);
        (lightning.height, lightning.candela, lightning.branching, lightning.seed) = (Some(bolt.1), bolt.2, bolt.3, bolt.4);
        (lightning.interval, lightning.spread) = (Some(lightning.duration), 0.0);
        (environment.precipitation, environment.lightning) = (Some(precipitation), vec![lightning]);
        environment
    }
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn any_particles_give_finite_light_and_the_same_frame_twice(
        (from, to, share) in (any_weather(), any_weather(), 0f32..=1.0),
        (time_s, is_panorama) in (-1e9f64..1e9, any::<bool>()),
    ) {
        from.blend(&to, share).validate().unwrap();
        let mut shot = Shot { time_s, ..northward(&from, 70.0, 8).with_scenery(3000.0) };
        if is_panorama {
            shot.camera = panorama(EYE);
        }
        let (picture, left) = (shot.render(), shot.transmittance());
        prop_assert!(picture.is_finite() && picture.colors().all(|(.., color)| color.min_element() >= 0.0));
        prop_assert!(left.colors().all(|(.., share)| share == share.clamp(Vec3::ZERO, Vec3::ONE)));
        prop_assert_eq!(picture, shot.render_afresh());
    }
}
