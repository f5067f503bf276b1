//! Blends of any two environments are valid, and have no jump.

use crate::{
    seeded,
    water_blends::{splash, wake, waters},
};
use airlight::{
    Cloud, CloudKind, CloudLayer, Environment, Fog, Grid, Haze, HazeMeasure, Moon, RampStop, Splash, Stars, Volume,
    Wake,
};
use proptest::{collection::vec, option, prelude::*, sample::select};

/// The ends of a range, and values spread by ratios between them.
pub fn spread(least: f32, greatest: f32) -> impl Strategy<Value = f32> {
    let between = (0.0..9f32).prop_map(move |decades| least + (greatest - least) * 0.1f32.powf(decades));
    prop_oneof![Just(least), Just(greatest), between.prop_map(move |value| value.clamp(least, greatest))]
}

fn ramp() -> impl Strategy<Value = Vec<RampStop>> {
    vec((spread(0.0, 1e9), spread(0.0, 100.0)), 0..=RampStop::MAX_PER_RAMP).prop_map(|mut stops| {
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        stops.into_iter().map(|(distance, grey)| RampStop::new(distance, [grey; 3])).collect()
    })
}

pub fn with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut settings = T::default();
    change(&mut settings);
    settings
}

prop_compose! {
    fn fog()(extinction in spread(0.0, 100.0), base in spread(-1e6, 1e6), falloff in spread(0.0, 10.0), ramp in ramp()) -> Fog {
        with(|fog: &mut Fog| (fog.extinction, fog.base, fog.falloff, fog.ramp) = (extinction, base, falloff, ramp))
    }
}

prop_compose! {
    fn haze()(start in spread(0.0, 1e8), span in spread(0.0, 1e8), is_reversed: bool, color in option::of(spread(0.0, 1e9)), ramp in ramp()) -> Haze {
        let end = (start + span).next_up();
        with(|haze: &mut Haze| {
            (haze.start, haze.end, haze.color, haze.ramp) = (start, end, color.map(|grey| [grey; 3]), ramp);
            if is_reversed {
                (haze.start, haze.end, haze.measure) = (end, start, HazeMeasure::RawDepth);
            }
        })
    }
}

prop_compose! {
    fn layer()(
        kind in select(&[CloudKind::Cumulus, CloudKind::Cirrus][..]),
        seed in 0..2u32,
        coverage in 0.0..=1f32,
        base in option::of(spread(-1e4, 1e5)),
        thickness in option::of(spread(10.0, 9e4)),
        extinction in option::of(spread(0.0, 1.0)),
        wind_direction in select(&[-1e6, 10.0, 350.0f32][..]),
    ) -> CloudLayer {
        let mut layer = CloudLayer::new(kind, coverage);
        (layer.seed, layer.base, layer.extinction, layer.wind_direction) = (seed, base, extinction, wind_direction);
        layer.top = base.zip(thickness).map(|(base, thickness)| base + thickness);
        layer
    }
}

prop_compose! {
    fn volume()(name in select(&["", "a", "b"][..]), extinction in spread(0.0, 1000.0), side in spread(0.002, 1e7), yaw in -1e6..=1e6f32) -> Volume {
        with(|volume: &mut Volume| (volume.name, volume.extinction, volume.size, volume.yaw) = (name.into(), extinction, [side.into(); 3], yaw))
    }
}

prop_compose! {
    fn cloud()(seed in 0..3u32, extinction in spread(0.0, 1000.0), parts in 0..3usize) -> Cloud {
        with(|cloud: &mut Cloud| (cloud.seed, cloud.extinction, cloud.parts) = (seed, extinction, vec![Default::default(); parts]))
    }
}

prop_compose! {
    fn environment()(
        (has_sky, azimuth, light) in (any::<bool>(), -1e6..=1e6f32, spread(0.0, 1e9)),
        moon in option::of((spread(0.0, 1e6), option::of(0.0..=180f32))),
        stars in option::of(spread(0.0, 1e6)),
        fog in option::of(fog()),
        haze in option::of(haze()),
        layers in vec(layer(), 0..=CloudLayer::MAX),
        clouds in vec(cloud(), 0..=Cloud::MAX),
        volumes in vec(volume(), 0..=Volume::MAX),
        wet in (waters(), vec(wake(), 0..=Wake::MAX), vec(splash(), 0..=Splash::MAX)),
    ) -> Environment {
        with(|all: &mut Environment| {
            (all.sky.enabled, all.sun.azimuth, all.sun.irradiance) = (has_sky, azimuth, [light, 0.5 * light, 0.0]);
            all.moon = moon.map(|given| with(|moon: &mut Moon| (moon.brightness, moon.phase_angle) = given));
            all.stars = stars.map(|brightness| with(|stars: &mut Stars| stars.brightness = brightness));
            (all.fog, all.haze, all.cloud_layers, all.clouds, all.volumes) = (fog, haze, layers, clouds, volumes);
            (all.waters, all.wakes, all.splashes) = wet;
        })
    }
}

/// How much there is of each thing that is drawn. What is absent counts as none.
fn amounts(all: &Environment) -> Vec<f32> {
    let coverage = |kind, seed| {
        let layers = all.cloud_layers.iter().filter(|layer| (layer.kind, layer.seed) == (kind, seed));
        layers.map(|layer| layer.coverage).sum()
    };
    let (east, north) = f64::from(all.sun.azimuth).to_radians().sin_cos();
    vec![
        2.0 + east as f32,
        2.0 + north as f32,
        all.sun.irradiance[0],
        if all.sky.enabled { all.sky.rayleigh.scattering[2] } else { 0.0 },
        all.moon.as_ref().map_or(0.0, |moon| moon.brightness),
        all.stars.as_ref().map_or(0.0, |stars| stars.brightness),
        all.fog.as_ref().map_or(0.0, |fog| fog.extinction),
        all.haze.as_ref().map_or(0.0, |haze| haze.max_opacity),
        coverage(CloudKind::Cumulus, 0),
        coverage(CloudKind::Cumulus, 1),
        coverage(CloudKind::Cirrus, 0),
        all.clouds.iter().map(|cloud| cloud.extinction).sum(),
        all.volumes.iter().map(|volume| volume.extinction).sum(),
        all.wakes.iter().map(|wake| wake.strength).sum(),
        all.splashes.iter().map(|splash| splash.speed).sum(),
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_blend_is_valid_and_its_ends_are_exact(from in environment(), to in environment(), share in 0.0..1f32) {
        prop_assert_eq!((from.validate(), to.validate()), (Ok(()), Ok(())));
        for share in [share, 1e-30, 0.5, 1f32.next_down(), f32::NAN] {
            prop_assert_eq!(from.blend(&to, share).validate(), Ok(()), "at {}", share);
        }
        prop_assert_eq!(from.blend(&to, 0.0), from.clone());
        prop_assert_eq!(from.blend(&to, 1.0), to);
        prop_assert_eq!(from.blend(&from, share), from);
    }

    #[test]
    fn a_small_step_is_a_small_change(from in environment(), to in environment(), share in 0.0..1f32) {
        const STEP: f32 = 1e-5;
        let (first, last) = (amounts(&from), amounts(&to));
        for share in [share, 0.0, 0.5 - STEP / 2.0, 1.0 - STEP] {
            let [before, after] = [share, share + STEP].map(|share| amounts(&from.blend(&to, share)));
            for at in 0..first.len() {
                let allowed = 1e-3 * (first[at] + last[at]);
                prop_assert!((after[at] - before[at]).abs() <= allowed, "amount {at} at {share}: {} to {}", before[at], after[at]);
            }
        }
    }
}

#[test]
fn angles_take_the_short_way() {
    let [from, to] = [350.0, 30.0].map(|azimuth| with(|all: &mut Environment| all.sun.azimuth = azimuth));
    assert_eq!(from.blend(&to, 0.5).sun.azimuth, 10.0);
}

#[test]
fn fog_changes_by_ratios_at_every_height() {
    let fogs = [(0.001, 1000.0, 0.001), (0.1, 0.0, 0.05)];
    let [from, to] = fogs.map(|given| {
        with(|all: &mut Environment| {
            all.fog = Some(with(|fog: &mut Fog| (fog.extinction, fog.base, fog.falloff) = given))
        })
    });
    for height_m in [0.0, 100.0, 500.0] {
        let [from, middle, to] = [&from, &from.blend(&to, 0.5), &to].map(|all| {
            let fog = all.fog.as_ref().unwrap();
            fog.extinction * (-fog.falloff * (height_m - fog.base)).exp()
        });
        assert!((middle / (from * to).sqrt() - 1.0).abs() < 0.01, "{from}, {middle}, {to} at {height_m} m");
    }
}

#[test]
fn layers_pair_by_name_and_cross_fade_where_their_patterns_differ() {
    let layer = |name: &str, size, coverage| {
        with(|layer: &mut CloudLayer| (layer.name, layer.size, layer.coverage) = (name.into(), size, coverage))
    };
    let from =
        with(|all: &mut Environment| all.cloud_layers = vec![layer("low", None, 0.25), layer("high", None, 1.0)]);
    let to = with(|all: &mut Environment| {
        all.cloud_layers = vec![layer("high", Some(900.0), 0.5), layer("low", None, 0.75)]
    });
    let expected = [layer("low", None, 0.5), layer("high", None, 0.5), layer("high", Some(900.0), 0.25)];
    assert_eq!(from.blend(&to, 0.5).cloud_layers, expected);
}

fn assert_grids_take_turns(sizes: [[usize; 3]; 2]) {
    let [from, to] = sizes.map(|size| {
        let zeros = vec![0.0; size.iter().product()];
        let volume = with(|volume: &mut Volume| volume.grid = Some(Grid::new(size, &zeros).unwrap()));
        with(|all: &mut Environment| all.volumes = vec![volume])
    });
    for (share, side) in [(0.3, &from), (0.7, &to)] {
        let grids: Vec<_> = from.blend(&to, share).volumes.into_iter().map(|volume| volume.grid).collect();
        assert_eq!(grids, [side.volumes[0].grid.clone()]);
    }
}

#[test]
fn grids_that_do_not_fit_together_take_turns() {
    assert_grids_take_turns([[512, 512, Grid::MAX_VALUES / 2 / (512 * 512) + 1]; 2]);
}

#[test]
fn small_grids_that_stack_too_deep_or_too_wide_take_turns() {
    assert_grids_take_turns([[4, 4, Grid::MAX_SIDE / 2 + 1]; 2]);
    assert_grids_take_turns([[1024, 1024, 1], [4, 4, 128]]);
}
