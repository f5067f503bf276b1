//! Volumes with no grid: exact from anywhere, however many, with their soft edges, falloff, noise and colour.

use airlight::wgpu30::{View, World};
use airlight::{Appearance, Camera, Environment, Error, HostBindings, Output, RampStop, Volume, VolumeShape};
use airlight_reference::{Ray, direction};
use glam::camera::rh::proj::directx;
use glam::{DVec3, Mat3, Vec2, Vec3, Vec4};

use crate::harness::{
    Dice, GPU, Picture, Shot, assert_at_most, assert_close, assert_clouds_like_path_tracing, block, camera, ellipsoid,
    evaluate, look, panorama, perspective, scene, vacuum, volume_depth,
};

fn holding(volumes: impl Into<Vec<Volume>>) -> Environment {
    let mut environment = vacuum(35.0);
    environment.volumes = volumes.into();
    environment
}

/// Renders the transmittance of one scene after another, in one world.
struct Bench(World, View);

impl Bench {
    fn new() -> Self {
        Self(World::new(&GPU.renderer), View::new(&GPU.renderer))
    }

    fn transmittance(&mut self, shot: &Shot) -> Picture {
        Shot { output: Output::Transmittance, ..shot.clone() }.play(&mut self.0, &mut self.1)
    }

    /// The worst error before a wall at `end_m`, against the integral.
    fn error(&mut self, volumes: &[Volume], camera: Camera, side: u32, end_m: f64) -> f32 {
        let shot = Shot::new(&holding(volumes), camera, [side; 2]).with_depth(|_, _| end_m as f32);
        let expected = Picture::from_fn(shot.size, |x, y| {
            let depth: f64 = volumes.iter().map(|volume| volume_depth(volume, shot.ray(x, y), end_m)).sum();
            Vec4::splat((-depth).exp() as f32)
        });
        self.transmittance(&shot).worst_difference(&expected)
    }
}

fn placed(mut camera: Camera, position: DVec3) -> Camera {
    camera.position = position.into();
    camera
}

fn any_volume(dice: &mut Dice, center: DVec3, size_m: f64) -> Volume {
    let size = dice.point(-1.5, 1.5).exp() * size_m;
    let mut volume = block(center.into(), size.into(), (dice.between(0.1, 0.7) / size.min_element()) as f32);
    [volume.yaw, volume.pitch, volume.roll] = dice.point(-180.0, 180.0).as_vec3().into();
    volume.shape = if dice.between(0.0, 1.0) < 0.5 { VolumeShape::Box } else { VolumeShape::Ellipsoid };
    volume
}

#[test]
fn a_thousand_cameras_see_turned_and_stretched_volumes_as_the_integral_has_them() {
    let (mut dice, mut bench) = (Dice::new(14), Bench::new());
    let errors = (0..1000).map(|_| {
        let (fov, distance_m) = (dice.between(0.0, 120f64.ln()).exp(), dice.between(0.0, 9.0).exp());
        let (azimuth, pitch) = (dice.between(0.0, 360.0), dice.between(-90.0, 90.0));
        let (eye, width_m) = (dice.point(-1e3, 1e3), distance_m * (fov / 2.0).to_radians().tan());
        let center = eye + direction(azimuth, pitch) * distance_m + dice.point(-0.5, 0.5) * width_m;
        let camera = placed(perspective(0.0, azimuth, pitch, fov as f32), eye);
        bench.error(&[any_volume(&mut dice, center, width_m)], camera, 8, distance_m + dice.between(0.0, 3.0) * width_m)
    });
    assert_at_most(errors.fold(0.0, f32::max), 0.01, "transmittance from random cameras");
}

#[test]
fn a_volume_stays_as_the_camera_crosses_its_faces_edges_and_corners() {
    let (volume, mut bench) = (block([0.0; 3], [4.0, 2.0, 6.0], 0.3), Bench::new());
    let borders = (0..27).filter(|index| *index != 13).map(|index| [index % 3, index / 3 % 3, index / 9]);
    let mut worst = 0.0f32;
    for border in borders.map(|border| DVec3::from(border.map(f64::from)) - 1.0) {
        for step in -2..2 {
            let eye = border * DVec3::new(2.0, 1.0, 3.0) + border.normalize() * 0.01 * (f64::from(step) + 0.5);
            worst = worst.max(bench.error(std::slice::from_ref(&volume), placed(panorama(0.0), eye), 8, 20.0));
        }
    }
    assert_at_most(worst, 0.005, "transmittance across borders");
}

#[test]
fn falloff_and_soft_edges_match_quadrature_from_inside_and_outside() {
    let (mut dice, mut bench) = (Dice::new(3), Bench::new());
    for (edge_share, limit) in [(0.0, 0.005), (0.1, 0.04), (0.45, 0.04)] {
        let errors = (0..24).map(|_| {
            let mut volume = any_volume(&mut dice, DVec3::ZERO, 20.0);
            volume.edge = (edge_share * DVec3::from(volume.size).min_element()) as f32;
            volume.falloff = dice.between(0.0, 0.1) as f32;
            volume.falloff_direction = Some(dice.point(-1.0, 1.0).as_vec3().into());
            let (azimuth, pitch, away_m) =
                (dice.between(0.0, 360.0), dice.between(-80.0, 80.0), dice.between(0.0, 50.0));
            let camera = placed(perspective(0.0, azimuth, pitch, 60.0), direction(azimuth, pitch) * -away_m);
            bench.error(&[volume], camera, 24, away_m + dice.between(1.0, 40.0))
        });
        assert_at_most(errors.fold(0.0, f32::max), limit, &format!("with edges of {edge_share}"));
    }
}

#[test]
fn as_many_volumes_as_allowed_add_up_and_one_more_is_refused_by_name() {
    let mut dice = Dice::new(40);
    let scatter = |_| {
        let center = dice.point(-200.0, 200.0);
        any_volume(&mut dice, center, 6.0)
    };
    let mut volumes: Vec<_> = (0..Volume::MAX).map(scatter).collect();
    let mut bench = Bench::new();
    let above = camera(300.0, look(0.0, -90.0), directx::orthographic(-150.0, 150.0, -150.0, 150.0, 0.0, 900.0));
    for camera in [perspective(0.0, 20.0, 10.0, 70.0), panorama(0.0), above] {
        assert_at_most(bench.error(&volumes, camera, 16, 400.0), 0.005, "transmittance of 4096 volumes");
    }
    volumes.push(Volume::default());
    let refusal = holding(volumes).validate().unwrap_err().to_string();
    assert!(refusal.contains("`volume`") && refusal.contains("4096"), "{refusal}");
}

#[test]
fn a_volume_lands_on_its_projection_in_each_canted_and_asymmetric_eye() {
    let (center, size, mut bench) = (Vec3::new(0.3, 0.2, -4.0), [96, 96], Bench::new());
    let environment = holding([ellipsoid(center.as_dvec3().into(), [0.4; 3], 1.0)]);
    for side in [-1.0, 1.0] {
        let lens = directx::frustum(-0.1 + 0.025 * side, 0.1 + 0.025 * side, -0.11, 0.09, 0.1, 100.0);
        let (cant, eye) = (Mat3::from_rotation_y(-0.15 * side), Vec3::X * 0.032 * side);
        let shot = Shot::new(&environment, placed(camera(0.0, cant, lens), eye.as_dvec3()), size);
        let picture = bench.transmittance(&shot.with_depth(|_, _| 50.0));
        let weighted =
            picture.colors().map(|(x, y, through)| Vec3::new(x as f32 + 0.5, y as f32 + 0.5, 1.0) * (1.0 - through.x));
        let sum: Vec3 = weighted.sum();
        let clip = lens.project_point3(cant.transpose() * (center - eye));
        let expected = Vec2::new(1.0 + clip.x, 1.0 - clip.y) * 48.0;
        assert_at_most((sum.truncate() / sum.z).distance(expected), 0.5, "pixels off its projection");
    }
}

#[test]
fn noise_keeps_the_mean_and_drifts_with_the_wind() {
    let mut sheet = block([0.0, 0.0, -200.0], [2000.0, 2000.0, 4.0], 0.1);
    (sheet.noise, sheet.noise_size, sheet.wind) = (0.7, 25.0, [5.0, 0.0, 0.0]);
    let mut bench = Bench::new();
    let mut depths = |east_m: f64, time_s| {
        let front = camera(0.0, Mat3::IDENTITY, directx::orthographic(-150.0, 150.0, -150.0, 150.0, 0.0, 900.0));
        let shot = Shot::new(&holding([sheet.clone()]), placed(front, DVec3::X * east_m), [32, 32]);
        let picture = bench.transmittance(&Shot { time_s, ..shot.with_depth(|_, _| 400.0) });
        Picture::from_fn(picture.size, |x, y| -picture.at(x, y).map(f32::ln))
    };
    let (first, later, followed) = (depths(0.0, 0.0), depths(0.0, 8.0), depths(40.0, 8.0));
    assert_at_most((first.mean().x / 0.4 - 1.0).abs(), 0.1, "change of the mean depth");
    assert!(later.summed_error(&first) > 0.2, "the wisps stand still");
    assert_at_most(followed.summed_error(&first), 0.01, "wisps that the camera follows");
}

#[test]
fn a_solved_volume_shows_the_colours_wanted_at_both_distances() {
    let cases = [([0.0; 3], [0.1, 0.2, 0.3], [0.35, 0.45, 0.4]), ([0.9; 3], [0.4, 0.7, 0.8], [0.1, 0.4, 0.6])];
    for (surface, near, far) in cases {
        let mut volume = block([0.0; 3], [400.0; 3], 0.0);
        volume.appearance = Some(Appearance::new(surface, RampStop::new(10.0, near), RampStop::new(50.0, far)));
        let shot = Shot::new(&holding([volume]), perspective(0.0, 0.0, 0.0, 30.0), [2, 1]);
        let shot = shot.with_depth(|x, _| [10.0, 50.0][x as usize]).with_color(|_, _| Vec3::from(surface).extend(1.0));
        let picture = shot.render_afresh();
        assert_close(picture.rgb(0, 0), near.into(), 0.01, "the near colour");
        assert_close(picture.rgb(1, 0), far.into(), 0.01, "the far colour");
    }
    let mut volume = Volume::default();
    volume.appearance = Some(Appearance::new([0.0; 3], RampStop::new(10.0, [0.1; 3]), RampStop::new(20.0, [0.3; 3])));
    let refusal = holding([volume]).validate();
    assert!(
        matches!(&refusal, Err(Error::Invalid { key, .. }) if key == "volume[0].appearance.far.color"),
        "{refusal:?}"
    );
}

#[test]
fn volumes_too_thin_for_a_cache_are_like_path_tracing() {
    let puff = ellipsoid([0.0, 30.0, -60.0], [24.0, 14.0, 20.0], 0.05);
    let mut sheet = block([0.0, 30.0, -60.0], [60.0, 6.0, 60.0], 0.1);
    (sheet.g, sheet.albedo) = (0.6, [0.9, 0.8, 0.7]);
    for (volume, sun_azimuth, what) in [(&puff, 110.0, "puff"), (&puff, 25.0, "backlit puff"), (&sheet, 150.0, "sheet")]
    {
        let mut environment = holding([volume.clone()]);
        environment.sun.azimuth = sun_azimuth;
        let shot = Shot::new(&environment, perspective(2.0, 0.0, 25.0, 16.0), [9, 9]);
        assert_clouds_like_path_tracing(shot, scene(&environment), what);
    }
}

#[test]
fn thin_volumes_shadow_the_hosts_surfaces() {
    let mut dice = Dice::new(7);
    let scatter = |_| {
        let center = dice.point(-30.0, 30.0) + DVec3::Y * 40.0;
        any_volume(&mut dice, center, 8.0)
    };
    let volumes: Vec<_> = (0..60).map(scatter).collect();
    let shot = Shot::new(&holding(volumes.clone()), perspective(0.0, 0.0, 0.0, 60.0), [4, 4]);
    let sun = direction(40.0, 35.0);
    let points: Vec<_> = (0..200).map(|_| dice.point(-25.0, 25.0) + DVec3::Y * 40.0 - sun * 70.0).collect();
    let inputs: Vec<_> = points.iter().map(|point| [point.as_vec3(); 2]).collect();
    let bindings = HostBindings::new(0, 2).with_reflection(false).with_transport(false);
    let found = evaluate(&shot, &bindings, "airlight_sun_transmittance(a)", &inputs);
    let depth =
        |point: &DVec3| volumes.iter().map(|volume| volume_depth(volume, Ray::new(*point, sun), 1e9)).sum::<f64>();
    assert!(points.iter().map(depth).sum::<f64>() > 40.0, "the points miss the shadows");
    let errors = points.iter().zip(found).map(|(point, found)| (found.x - (-depth(point)).exp() as f32).abs());
    assert_at_most(errors.fold(0.0, f32::max), 0.005, "shadows of thin volumes");
}
