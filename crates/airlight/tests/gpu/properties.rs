//! Whatever valid settings are given, light is finite and transmittance is a share.

use airlight::{
    Bed, Camera, Cloud, CloudKind, CloudLayer, CloudPart, Environment, Exclusion, Haze, HeightMap, Light, Moon,
    PartShape, RiverPoint, Spot, Stars, Swell, Volume, VolumeShape, Water, WorldShape,
};
use glam::camera::rh::proj::directx;
use glam::{Mat3, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::harness::{Shot, camera, clear_day, config, fog, look, marched, misty_day, panorama, vacuum};

/// Evenly spread over the powers of ten from `low` to `high`.
fn decades(low: f32, high: f32) -> impl Strategy<Value = f32> + Clone {
    (low..high).prop_map(|power| 10f32.powf(power))
}

fn color(channel: impl Strategy<Value = f32> + Clone) -> impl Strategy<Value = [f32; 3]> {
    prop::array::uniform3(prop_oneof![1 => Just(0.0), 5 => channel])
}

prop_compose! {
    fn any_media()(
        planet in (prop::bool::weighted(0.85), decades(3.0, 8.0), decades(2.0, 7.0), color(0f32..=1.0)),
        rayleigh in (color(decades(-8.0, -2.0)), decades(1.0, 6.0)),
        aerosol in (color(decades(-8.0, -2.0)), color(decades(-8.0, -2.0)), decades(1.0, 6.0), -0.95f32..=0.98),
        ozone in (color(decades(-8.0, -2.0)), decades(0.0, 7.0), decades(0.0, 7.0)),
        mist in prop::option::weighted(0.7, (decades(-6.0, 2.0), prop_oneof![1 => Just(0.0), 4 => decades(-5.0, 1.0)], -500f32..3000.0, color(0f32..=1.0), -0.95f32..=0.98)),
    ) -> Environment {
        let mut environment = Environment::default();
        let sky = &mut environment.sky;
        (sky.enabled, sky.planet_radius, sky.atmosphere_height, sky.ground_albedo) = planet;
        (sky.rayleigh.scattering, sky.rayleigh.scale_height) = rayleigh;
        (sky.aerosol.scattering, sky.aerosol.absorption, sky.aerosol.scale_height, sky.aerosol.g) = aerosol;
        (sky.ozone.absorption, sky.ozone.center, sky.ozone.width) = ozone;
        environment.fog = mist.map(|(extinction, falloff, base, albedo, g)| {
            let mut fog = fog(extinction, falloff);
            (fog.base, fog.albedo, fog.g) = (base, albedo, g);
            fog
        });
        environment
    }
}

fn share() -> impl Strategy<Value = f32> + Clone {
    prop_oneof![1 => Just(0.0), 1 => Just(1.0), 4 => 0f32..=1.0]
}

fn lobes() -> impl Strategy<Value = (f32, f32, f32)> {
    (-0.95f32..=0.98, -0.95f32..=0.98, share())
}

/// A centre and extents, near enough for their size to be seen from the origin.
fn bounds() -> impl Strategy<Value = ([f64; 3], [f64; 3])> {
    (decades(-1.0, 6.0), prop::array::uniform3(-1f32..1.0), prop::array::uniform3(decades(-2.0, 1.0))).prop_map(
        |(scale, center, size)| [center, size].map(|vector| vector.map(|part| f64::from(part * scale))).into(),
    )
}

prop_compose! {
    fn any_layer()(
        kind in select(&[CloudKind::Cumulus, CloudKind::Stratus, CloudKind::Stratocumulus, CloudKind::Cumulonimbus, CloudKind::Cirrus]),
        (coverage, erosion, variation, seed) in (share(), share(), share(), any::<u32>()),
        (base, thickness) in (-2000f32..20e3, decades(1.1, 5.0)),
        (extinction, size) in (prop::option::of(decades(-6.0, 0.0)), prop::option::of(decades(1.7, 5.0))),
        lobes in lobes(),
    ) -> CloudLayer {
        let mut layer = CloudLayer::new(kind, coverage);
        (layer.erosion, layer.variation, layer.seed) = (2.0 * erosion, variation, seed);
        (layer.base, layer.top, layer.extinction, layer.size) = (Some(base), Some(base + thickness), extinction, size);
        (layer.g, layer.back_g, layer.back_weight) = lobes;
        layer
    }
}

prop_compose! {
    fn any_volume()(
        shape in select(&[VolumeShape::Box, VolumeShape::Ellipsoid]),
        bounds in bounds(),
        angles in (0f32..360.0, elevation(), elevation()),
        medium in (decades(-6.0, 3.0), color(share())),
        lobes in lobes(),
    ) -> Volume {
        let mut volume = Volume::default();
        (volume.shape, (volume.center, volume.size), (volume.extinction, volume.albedo)) = (shape, bounds, medium);
        ((volume.yaw, volume.pitch, volume.roll), (volume.g, volume.back_g, volume.back_weight)) = (angles, lobes);
        volume
    }
}

prop_compose! {
    fn any_cloud()(
        parts in vec((select(&[PartShape::Sphere, PartShape::Box, PartShape::Torus, PartShape::Capsule]), bounds()), 0..3),
        (smoothing, billow_size, erosion) in (prop_oneof![Just(0.0), decades(-1.0, 5.0)], decades(-1.9, 5.0), share()),
        medium in (decades(-6.0, 3.0), color(share())),
    ) -> Cloud {
        let mut cloud = Cloud::default();
        cloud.parts = parts.into_iter().map(|(shape, bounds)| {
            let mut part = CloudPart::default();
            (part.shape, (part.center, part.size)) = (shape, bounds);
            part
        }).collect();
        (cloud.smoothing, cloud.billow_size, cloud.erosion) = (smoothing, billow_size, 2.0 * erosion);
        (cloud.extinction, cloud.albedo) = medium;
        cloud
    }
}

prop_compose! {
    fn any_weather()(
        mut environment in select(vec![vacuum(0.0), clear_day(0.0), misty_day(0.0)]),
        media in (vec(any_layer(), 0..3), vec(any_cloud(), 0..2), vec(any_volume().prop_map(marched), 0..3)),
        look in (share(), share()),
    ) -> Environment {
        (environment.cloud_layers, environment.clouds, environment.volumes) = media;
        (environment.cloud_look.powder, environment.cloud_look.octaves) = look;
        environment
    }
}

prop_compose! {
    fn any_fog_volume()(
        mut volume in any_volume(),
        (edge, falloff, noise) in (share(), prop_oneof![Just(0.0), decades(-4.0, 2.0)], share()),
        (emission, tint) in (color(share()), color(share())),
    ) -> Volume {
        (volume.edge, volume.falloff, volume.noise) = (edge * volume.size[0] as f32, falloff, noise);
        (volume.emission, volume.tint) = (emission, tint);
        volume
    }
}

prop_compose! {
    fn any_light()(
        (position, path) in bounds(),
        (intensity, range) in (color(decades(-6.0, 9.0)), prop::option::of(decades(-1.9, 6.0))),
        spot in prop::option::of((prop::array::uniform3(-1f32..1.0), share(), 0.1f32..89.0)),
        is_strip in any::<bool>(),
    ) -> Light {
        let mut light = Light::new(position, intensity);
        (light.range, light.spot) = (range, spot.map(|(way, inner, outer)| Spot::new(way, inner * outer, outer)));
        light.path = if is_strip { vec![[0.0; 3], path.map(|along| along.min(1e5))] } else { Vec::new() };
        light
    }
}

prop_compose! {
    /// Each has some of everything, so that all share their shaders.
    fn any_surroundings()(
        mut environment in select(vec![vacuum(0.0), misty_day(0.0)]),
        (volumes, lights, rooms) in (vec(any_fog_volume(), 1..5), vec(any_light(), 1..4), vec(bounds(), 1..3)),
    ) -> Environment {
        let room = |bounds| {
            let mut exclusion = Exclusion::default();
            (exclusion.center, exclusion.size) = bounds;
            exclusion
        };
        (environment.volumes, environment.lights) = (volumes, lights);
        environment.volumes.push(Volume::default());
        environment.exclusions = rooms.into_iter().map(room).collect();
        environment
    }
}

prop_compose! {
    fn any_water()(
        (level, wind_speed, fetch, choppiness) in (-30f64..30.0, prop_oneof![Just(0.0), 0f32..40.0], decades(0.0, 7.0), 0f32..1.5),
        optics in (color(decades(-4.0, 2.0)), color(decades(-4.0, 2.0)), 0f32..0.95),
        (shape, swell) in (0..4, prop::option::of((0f32..15.0, 2f32..25.0, 0f32..360.0))),
        points in vec((prop::array::uniform3(prop_oneof![Just(0.0), -200f64..200.0]), decades(-0.9, 3.0), 0.05f32..20.0), 4..9),
    ) -> Water {
        let mut water = Water::default();
        (water.level, water.wind_speed, water.fetch, water.choppiness) = (level, wind_speed, Some(fetch), choppiness);
        (water.absorption, water.scattering, water.g) = (Some(optics.0), Some(optics.1), Some(optics.2));
        water.swell = swell.filter(|_| shape != 0).map(|(height, period, direction)| Swell::new(height, period, direction));
        match shape {
            0 => water.course = points.iter().map(|(position, width, speed)| RiverPoint::new(*position, *width, *speed)).collect(),
            1 => water.outline = points.iter().map(|([east, north, _], ..)| [*east, *north]).collect(),
            2 => {
                let heights: Vec<_> = points.iter().flat_map(|(position, ..)| position.map(|height| 0.1 * height as f32)).collect();
                water.bed = Some(Bed::new(HeightMap::new([3, points.len()], &heights).unwrap(), [0.0; 2], [300.0; 2]));
            }
            _ => {}
        }
        water
    }
}

prop_compose! {
    fn any_waters()(mut environment in select(vec![vacuum(0.0), clear_day(0.0)]), waters in vec(any_water(), 1..3)) -> Environment {
        environment.waters = waters;
        environment.waters.iter_mut().skip(1).for_each(|water| water.bed = None);
        environment
    }
}

prop_compose! {
    fn anything()(mut environment in any_surroundings(), layer in any_layer(), water in any_water()) -> Environment {
        (environment.cloud_layers, environment.waters) = (vec![layer], vec![water]);
        environment
    }
}

/// With the least made likely.
fn side() -> impl Strategy<Value = u32> {
    prop_oneof![1 => Just(1), 3 => 1u32..40]
}

/// Degrees, with the awkward ones made likely.
fn elevation() -> impl Strategy<Value = f32> {
    prop_oneof![4 => -90f32..=90.0, 1 => Just(90.0), 1 => Just(-90.0), 1 => Just(0.0)]
}

prop_compose! {
    fn any_camera()(
        height in prop_oneof![1 => Just(0.0), 1 => -300f32..0.0, 6 => decades(-2.0, 8.0)],
        (azimuth, pitch, roll) in (0f64..360.0, elevation(), -3f32..3.0),
        (kind, fov, half_width) in (0..4, 0.001f32..3.0, decades(-1.0, 7.0)),
    ) -> Camera {
        let rotation = look(azimuth, pitch.into()) * Mat3::from_rotation_z(roll);
        match kind {
            0 => panorama(height.into()),
            1 => camera(height.into(), rotation, directx::orthographic(-half_width, half_width, -half_width, half_width, 0.0, 1e4)),
            _ => camera(height.into(), rotation, directx::perspective(fov, 1.5, 0.1, 1e4)),
        }
    }
}

prop_compose! {
    fn any_shot(media: impl Strategy<Value = Environment>)(
        mut environment in media,
        sun in (0f32..360.0, elevation(), color(decades(-3.0, 9.0)), any::<bool>()),
        (flat, moon, stars, haze) in any::<(bool, bool, bool, bool)>(),
        camera in any_camera(),
        size in prop_oneof![1 => Just([1, 1]), 7 => [side(), side()]],
        farthest in decades(1.0, 9.0),
    ) -> Shot {
        (environment.sun.azimuth, environment.sun.elevation, environment.sun.irradiance, environment.sun.disc) = sun;
        environment.space.shape = if flat { WorldShape::Flat } else { WorldShape::Round };
        (environment.moon, environment.stars) = (moon.then(Moon::default), stars.then(Stars::default));
        environment.haze = haze.then(Haze::default);
        let exposure = environment.pre_exposure(camera.position);
        Shot::new(&environment, camera.with_pre_exposure(exposure), size).with_scenery(farthest)
    }
}

#[track_caller]
fn assert_sane(shot: &Shot) {
    let what = format!("{:?} {:?}", shot.environment, shot.camera);
    let is_share = |color: Vec3| color.cmpge(Vec3::ZERO).all() && color.cmple(Vec3::ONE).all();
    for (x, y, color) in shot.render().colors() {
        assert!(color.is_finite() && color.cmpge(Vec3::ZERO).all(), "pixel {x}, {y} is {color}: {what}");
    }
    // Radiance grows by the square of the index as it enters water.
    let most = if shot.environment.waters.is_empty() { 1.0 } else { 1.78 };
    for (x, y, color) in shot.transmittance().colors() {
        assert!(is_share(color / most), "pixel {x}, {y} lets through {color}: {what}");
    }
    let sunlight = Vec3::from(shot.environment.sunlight(shot.camera.position));
    assert!(
        is_share(sunlight / Vec3::from(shot.environment.sun.irradiance).max(Vec3::splat(1e-9))),
        "sunlight is {sunlight}: {what}"
    );
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn any_view_of_earth_is_sane(shot in any_shot(prop_oneof![Just(clear_day(0.0)), Just(misty_day(0.0))])) {
        assert_sane(&shot);
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn any_view_of_any_world_is_sane(shot in any_shot(any_media())) {
        assert_sane(&shot);
    }

    #[test]
    fn any_view_of_everything_at_once_is_sane(shot in any_shot(anything())) {
        assert_sane(&shot);
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn any_view_of_any_clouds_is_sane(shot in any_shot(any_weather())) {
        assert_sane(&shot);
    }

    #[test]
    fn any_view_of_any_water_is_sane(shot in any_shot(any_waters())) {
        assert_sane(&shot);
        let mut surface = airlight::WaterSurface::default();
        surface.update(&shot.environment, 0.0).unwrap();
        if let Some(point) = surface.at(shot.camera.position) {
            assert!(point.depth.is_finite() && Vec3::from(point.velocity).is_finite(), "{point:?}");
            assert!(Vec3::from(point.normal).is_normalized(), "{point:?}");
        }
    }

    #[test]
    fn any_view_among_volumes_lamps_and_exclusions_is_sane(shot in any_shot(any_surroundings())) {
        assert_sane(&shot);
    }
}
