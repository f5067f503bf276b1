//! The particles of emitters.

use airlight::wgpu30::{Composite, View};
use airlight::{Camera, Depth, Emitter, EmitterKind, Exclusion, HostBindings, Light, Output, UpAxis};
use glam::camera::rh::proj::directx;
use glam::{DVec3, Mat3, Mat4, Vec3, Vec4};
use wgpu30::TextureFormat;

use super::{EYE, alone, ball, hidden, northward};
use crate::harness::{
    Block, Blocks, GPU, MapPlace, Picture, Shot, assert_at_most, assert_close, blank, camera, evaluate, misty_day,
    panorama, read,
};

const THICKNESS: f32 = 8.0;
const FAR: f32 = 400.0;

fn thick_ball() -> Emitter {
    let mut ball = ball(50.0, 30.0);
    ball.thickness = Some(THICKNESS);
    ball
}

#[test]
fn alpha_is_none_at_contact_half_at_half_the_thickness_and_full_beyond_for_every_depth() {
    // Of the thickness, from the particle to the surface in each pixel.
    let gaps = [-0.5, 0.0, 0.25, 0.5, 1.0, 3.0];
    let [standard, reversed] = [(2.0, FAR), (FAR, 2.0)].map(|(a, b)| directx::perspective(0.002, 6.0, a, b));
    let parallel = |near, far| directx::orthographic(-0.3, 0.3, -0.05, 0.05, near, far);
    for (lens, kind) in [
        (standard, Depth::Standard),
        (reversed, Depth::Reversed),
        (directx::perspective_infinite_reverse(0.002, 6.0, 2.0), Depth::Reversed),
        (parallel(2.0, FAR), Depth::Standard),
        (parallel(FAR, 2.0), Depth::Reversed),
        (standard, Depth::Linear),
        (standard, Depth::Radial),
        (standard, Depth::Logarithmic { far: FAR }),
        (standard, Depth::Packed { far: FAR }),
    ] {
        let stored = |depth: f32| match kind {
            Depth::Standard | Depth::Reversed => Vec4::splat(lens.project_point3(Vec3::NEG_Z * depth).z),
            Depth::Logarithmic { .. } => Vec4::splat((1.0 + depth).log2() / (1.0 + FAR).log2()),
            Depth::Packed { .. } => {
                Vec4::from(((depth / FAR * 2f32.powi(32)) as u32).to_be_bytes().map(f32::from)) / 255.0
            }
            _ => Vec4::splat(depth),
        };
        let mut shot = Shot::new(&alone([thick_ball()]), camera(EYE, Mat3::IDENTITY, lens), [6, 1]);
        shot.depth = Picture::from_fn(shot.size, |x, _| stored(50.0 + THICKNESS * gaps[x as usize]));
        shot.output = Output::Transmittance;
        let format =
            if matches!(kind, Depth::Packed { .. }) { TextureFormat::Rgba8Unorm } else { TextureFormat::R32Float };
        let [color, depth] = shot.textures(TextureFormat::Rgba32Float, format);
        let target = blank(shot.size, TextureFormat::Rgba32Float);
        shot.draw(&mut View::new(&GPU.renderer), Composite::new(&color, &depth, kind).with_target(&target)).unwrap();
        let errors =
            read(&target, 0).pixels.into_iter().zip(gaps).map(|(left, gap)| 1.0 - left.x - gap.clamp(0.0, 1.0));
        assert_at_most(errors.map(f32::abs).fold(0.0, f32::max), 1.0 / 255.0, &format!("error of alpha, {kind:?}"));
    }
}

#[test]
fn particles_fade_in_the_same_way_at_the_near_plane() {
    for share in [0.0, 0.5, 1.0] {
        let near = 50.0 - share * THICKNESS;
        for lens in
            [directx::perspective(0.002, 1.0, near, FAR), directx::orthographic(-0.1, 0.1, -0.1, 0.1, FAR, near)]
        {
            let shot = Shot::new(&alone([thick_ball()]), camera(EYE, Mat3::IDENTITY, lens), [1, 1]);
            assert_at_most((hidden(&shot) - share).abs(), 1.0 / 255.0, "error of alpha at the near plane");
        }
    }
}

#[test]
fn the_exported_fade_does_the_same_for_a_host() {
    let none = HostBindings::new(0, 2).with_light(false).with_reflection(false).with_transport(false);
    let lenses: [Mat4; 4] = [
        directx::perspective(1.0, 1.0, 2.0, FAR),
        directx::perspective_infinite_reverse(1.0, 1.0, 2.0),
        directx::orthographic(-1.0, 1.0, -1.0, 1.0, 2.0, FAR),
        directx::orthographic(-1.0, 1.0, -1.0, 1.0, FAR, 2.0),
    ];
    let gaps = [0.0, 0.5, 1.0, 3.0];
    let case = |lens: Mat4, gap: f32| {
        let depth = 50.0 + THICKNESS * gap;
        let raw = lens.project_point3(Vec3::NEG_Z * depth).z;
        [Vec3::new(raw, depth, lens.z_axis.z), Vec3::new(lens.z_axis.w, lens.w_axis.z, lens.w_axis.w)]
    };
    let cases: Vec<_> = lenses.iter().flat_map(|lens| gaps.map(|gap| case(*lens, gap))).collect();
    let linear = "airlight_linear_depth(a.x, mat4x4f(vec4f(), vec4f(), vec4f(0, 0, a.z, b.x), vec4f(0, 0, b.yz)))";
    let packed = "airlight_unpack_depth(airlight_pack_depth(a.y, 400.0), 400.0)";
    let [linear, packed] = [linear, packed].map(|scene| format!("airlight_soft_fade({scene}, 50.0, 2.0, 8.0)"));
    let expression = format!("vec3f({linear}, {packed}, airlight_soft_fade(1e20, a.y, 50.0, 8.0))");
    for (fades, gap) in evaluate(&northward(&alone([]), 1.0, 1), &none, &expression, &cases).iter().zip(gaps.repeat(4))
    {
        assert!(fades.abs_diff_eq(Vec3::splat(gap.min(1.0)), 1.0 / 255.0), "{fades} at {gap}");
    }
}

fn glowing(distance: f64, emission: [f32; 3]) -> Emitter {
    let mut ball = ball(distance, 5.0);
    (ball.albedo, ball.opacity, ball.emission) = (Some([0.0; 3]), Some(0.5), emission);
    ball
}

#[test]
fn particles_of_different_emitters_blend_from_back_to_front() {
    let balls = [glowing(30.0, [100.0, 0.0, 0.0]), glowing(50.0, [0.0, 100.0, 0.0]), glowing(40.0, [0.0, 0.0, 100.0])];
    let color = northward(&alone(balls), 1.0, 1).render().mean();
    assert_close(color / color.x, Vec3::new(1.0, 0.25, 0.5), 0.005, "each is halved by those before it");
}

#[test]
fn a_particle_is_fogged_as_a_surface_at_its_distance_is() {
    let emission = [20.0, 10.0, 5.0];
    let mut ball = glowing(900.0, emission);
    ball.opacity = Some(1.0);
    let radiance = northward(&alone([ball.clone()]), 0.1, 1).render().mean();
    let mut shot = northward(&misty_day(20.0), 0.1, 1);
    let wall = shot.clone().with_depth(|_, _| 900.0).with_color(|_, _| radiance.extend(1.0)).render().mean();
    shot.environment.emitters.push(ball);
    assert!((wall - radiance).length() > 0.2 * radiance.length(), "the fog does not show");
    assert_close(shot.render().mean(), wall, 0.01, "a particle 900 m into mist");
}

#[test]
fn particles_scatter_sunlight_forward_and_lie_in_the_hosts_shadows() {
    let mut shot = northward(&alone([ball(10.0, 1.0)]), 1.0, 1);
    shot.environment.sun.elevation = 20.0;
    let [ahead, behind] = [0.0, 180.0].map(|azimuth| {
        shot.environment.sun.azimuth = azimuth;
        shot.render().mean().x
    });
    assert!(behind > 0.01 && ahead > 5.0 * behind, "{ahead} toward the sun and {behind} away from it");

    let texture = blank([16; 2], TextureFormat::R32Float);
    let place = MapPlace { width: 400.0, layer: 0, corner: [0; 2], texels: 16 };
    let wall = Blocks(vec![Block::new([0.0, 100.0, 30.0], [300.0, 300.0, 1.0])]);
    let maps =
        wall.shadow_maps(&texture, shot.environment.space.direction(180.0, 20.0).into(), Depth::Standard, &[place]);
    shot.shadow_maps = Some((texture, maps, 100.0));
    assert_at_most(shot.render().mean().x / behind, 0.01, "light left behind a wall");
}

#[test]
fn a_lamp_lights_a_particle_by_the_inverse_square() {
    let [near, far] = [10.0, 20.0].map(|east| {
        let mut shot = northward(&alone([ball(10.0, 0.5)]), 1.0, 1);
        shot.environment.sun.irradiance = [0.0; 3];
        shot.environment.lights.push(Light::new([east, EYE, -10.0], [100.0, 50.0, 0.0]));
        shot.render().mean()
    });
    assert!(near.x > 0.02, "{near}");
    assert_close(4.0 * far, near.x * Vec3::new(1.0, 0.5, 0.0), 0.02, "twice as far from the lamp");
}

#[test]
fn an_exclusion_cuts_a_particle_if_it_names_particles() {
    let mut shot = northward(&alone([ball(20.0, 6.0)]), 40.0, 8);
    let (whole, mut east) = (hidden(&shot), Exclusion::default());
    (east.center, east.size) = ([20.0, EYE, -20.0], [40.0; 3]);
    shot.environment.exclusions.push(east);
    assert_at_most((hidden(&shot) / whole - 0.5).abs(), 0.01, "error of the half that is left");
    shot.environment.exclusions[0].removes = vec!["fog".into()];
    assert_eq!(hidden(&shot), whole);
}

#[test]
fn a_figure_comes_out_of_mist_one_sheet_at_a_time() {
    let mut mist = Emitter::new(EmitterKind::Mist, [0.0, EYE - 1.0, -50.0]);
    (mist.area, mist.count, mist.layers, mist.height) = (Some([0.0, 60.0]), Some(5), 1, Some(2.0));
    (mist.thickness, mist.noise, mist.turbulence) = (Some(0.5), 0.0, 0.0);
    let lens = directx::perspective_infinite_reverse(1e-5, 1.0, 0.1);
    let shot = Shot::new(&alone([mist]), camera(EYE, Mat3::IDENTITY, lens), [100, 1]).with_depth(|x, _| 1.0 + x as f32);
    let left: Vec<_> = shot.transmittance().pixels.iter().map(|pixel| pixel.x).collect();
    let steps: Vec<_> = left.windows(2).map(|pair| pair[0] - pair[1]).collect();
    assert!(steps.iter().all(|step| *step > -1e-3), "{left:?}");
    let sheets = steps.chunk_by(|a, b| (*a > 1e-3) == (*b > 1e-3)).filter(|run| run[0] > 1e-3).count();
    assert_eq!((sheets, left[18], left[82]), (5, 1.0, left[99]), "{left:?}");
}

fn plume() -> Shot {
    let mut smoke = Emitter::new(EmitterKind::Smoke, [0.0, EYE - 8.0, -30.0]);
    smoke.wind_speed = 0.7;
    Shot { time_s: 7.0, ..northward(&alone([smoke]), 50.0, 32) }
}

#[test]
fn smoke_rises_widens_drifts_downwind_and_never_jumps() {
    let mut shot = plume();
    let mut last = shot.transmittance();
    let row = |y| -> Vec<_> { (0..32).filter(|x| last.at(*x, y).x < 0.9).collect() };
    let (low, high) = (row(23), row(14));
    assert!(row(28).is_empty() && !low.is_empty() && high.len() > low.len() && high[0] > low[0], "{low:?}, {high:?}");
    // Several particles are born and die in this time.
    let mut worst = 0f32;
    for _ in 0..12 {
        shot.time_s += 1.0 / 60.0;
        let next = shot.transmittance();
        worst = worst.max(next.worst_difference(&std::mem::replace(&mut last, next.clone())));
    }
    assert!(worst > 0.0, "it stands still");
    assert_at_most(worst, 0.1, "largest change of opacity in a frame");
}

#[test]
fn smoke_is_the_same_far_from_the_origin_in_centimetres_with_z_up() {
    let home = plume();
    let mut away = home.clone();
    let space = &mut away.environment.space;
    (space.up, space.metres_per_unit) = (UpAxis::Z, 0.01);
    let moved = |[x, y, z]: [f64; 3]| (DVec3::new(x + 3e7, -z - 2e7, y) * 100.0).into();
    away.environment.emitters[0].position = moved(home.environment.emitters[0].position);
    let rotation = Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y).to_cols_array_2d();
    away.camera = Camera::new(moved(home.camera.position), rotation, home.camera.projection.clone());
    // The noise is laid along the host's axes.
    let [home, away] = [home, away].map(|mut shot| {
        shot.environment.emitters[0].noise = 0.0;
        shot.transmittance()
    });
    assert_at_most(away.worst_difference(&home), 1.0 / 255.0, "difference in opacity");
}

#[test]
fn a_particle_smaller_than_a_pixel_hides_as_much_wherever_it_lies() {
    let large = hidden(&northward(&alone([ball(100.0, 0.5)]), 10.0, 128));
    for east in [0.0, 0.3, 0.7, 1.1] {
        let mut ball = ball(100.0, 0.5);
        ball.position[0] = east;
        assert_at_most((hidden(&northward(&alone([ball]), 10.0, 8)) / large - 1.0).abs(), 0.1, "error of a speck");
    }
}

#[test]
fn a_panorama_shows_a_particle_whole_across_its_seam() {
    let [ahead, behind] =
        [20.0, -20.0].map(|north| hidden(&Shot::new(&alone([ball(north, 10.0)]), panorama(EYE), [32, 16])));
    assert!(ahead > 0.01 && (behind / ahead - 1.0).abs() < 0.01, "{ahead} and {behind}");
}
