//! Every way of storing depth gives the same picture.

use airlight::wgpu30::{Composite, View};
use airlight::{Depth, HostBindings};
use glam::camera::rh::proj::directx;
use glam::{Mat3, Mat4, Vec3, Vec4};
use wgpu30::TextureFormat;

use crate::harness::{GPU, Picture, Shot, blank, camera, evaluate, look, misty_day, perspective, read};

const NEAR: f32 = 2.0;
const FAR: f32 = 4000.0;

fn scenery(clip_from_view: Mat4) -> Shot {
    Shot::new(&misty_day(20.0), camera(150.0, look(10.0, 15.0), clip_from_view), [16, 12]).with_scenery(3000.0)
}

fn wide() -> Mat4 {
    directx::perspective(1.2, 1.5, NEAR, FAR)
}

/// Where the surface in a pixel is in view space, if there is one.
fn view_position(shot: &Shot, x: u32, y: u32) -> Option<Vec3> {
    let distance = f64::from(shot.depth.at(x, y).x);
    let offset = (shot.ray(x, y).at(distance) - glam::DVec3::from(shot.camera.position)).as_vec3();
    (distance > 0.0).then(|| Mat3::from_cols_array_2d(&shot.camera.world_from_view).transpose() * offset)
}

/// Stores the surfaces of `radial` another way, and expects the same picture.
#[track_caller]
fn assert_same(radial: &Shot, depth_kind: Depth, format: TextureFormat, store: impl Fn(u32, u32) -> Vec4) {
    let shot = Shot { depth: Picture::from_fn(radial.size, store), ..radial.clone() };
    let [color, depth] = shot.textures(TextureFormat::Rgba32Float, format);
    let target = blank(shot.size, TextureFormat::Rgba32Float);
    shot.draw(&mut View::new(&GPU.renderer), Composite::new(&color, &depth, depth_kind).with_target(&target)).unwrap();
    read(&target, 0).assert_matches(&radial.render(), 0.01, &format!("{depth_kind:?} in {format:?}"));
}

#[test]
fn hardware_depth_of_every_kind_agrees() {
    let mut oblique = wide();
    oblique.y_axis.z += 0.0002;
    for (projection, kind, format) in [
        (wide(), Depth::Standard, TextureFormat::Depth32Float),
        (wide(), Depth::Standard, TextureFormat::Depth24PlusStencil8),
        (oblique, Depth::Standard, TextureFormat::Depth32Float),
        (directx::perspective_infinite(1.2, 1.5, NEAR), Depth::Standard, TextureFormat::Depth32Float),
        (directx::perspective(1.2, 1.5, FAR, NEAR), Depth::Reversed, TextureFormat::Depth32Float),
        (directx::perspective_infinite_reverse(1.2, 1.5, NEAR), Depth::Reversed, TextureFormat::Depth32Float),
        (directx::orthographic(-90.0, 90.0, -60.0, 60.0, NEAR, FAR), Depth::Standard, TextureFormat::Depth32Float),
        (directx::orthographic(-90.0, 90.0, -60.0, 60.0, FAR, NEAR), Depth::Reversed, TextureFormat::Depth32Float),
    ] {
        let (shot, cleared) = (scenery(projection), f32::from(kind == Depth::Standard));
        assert_same(&shot, kind, format, |x, y| {
            Vec4::splat(view_position(&shot, x, y).map_or(cleared, |position| projection.project_point3(position).z))
        });
    }
}

#[test]
fn linear_depth_agrees_however_the_background_is_marked() {
    let shot = scenery(wide());
    let marks = [0.0, 65504.0, 1e10, f32::INFINITY, f32::NAN];
    assert_same(&shot, Depth::Linear, TextureFormat::R32Float, |x, y| {
        Vec4::splat(view_position(&shot, x, y).map_or(marks[x as usize % marks.len()], |position| -position.z))
    });
}

#[test]
fn logarithmic_depth_agrees() {
    let shot = scenery(wide());
    assert_same(&shot, Depth::Logarithmic { far: FAR }, TextureFormat::Depth32Float, |x, y| {
        Vec4::splat(view_position(&shot, x, y).map_or(1.0, |position| (1.0 - position.z).log2() / (1.0 + FAR).log2()))
    });
}

#[test]
fn depth_packed_by_the_exported_wgsl_agrees() {
    let shot = scenery(wide());
    let depths = shot.depth.colors().map(|(x, y, _)| {
        [Vec3::splat(view_position(&shot, x, y).map_or(2.0 * FAR, |position| -position.z)), Vec3::splat(FAR)]
    });
    let depths: Vec<_> = depths.collect();
    let none = HostBindings::new(0, 2).with_light(false).with_reflection(false).with_transport(false);
    let pack = |swizzle| evaluate(&shot, &none, &format!("airlight_pack_depth(a.x, b.x).{swizzle}"), &depths);
    let (rgb, alpha) = (pack("rgb"), pack("aaa"));
    assert_same(&shot, Depth::Packed { far: FAR }, TextureFormat::Rgba8Unorm, |x, y| {
        let index = (y * shot.size[0] + x) as usize;
        rgb[index].extend(alpha[index].x)
    });
}

#[test]
fn the_ground_never_hides_a_surface_below_it() {
    let shot = Shot::new(&misty_day(20.0), perspective(10.0, 0.0, -60.0, 20.0), [3, 3]).with_depth(|_, _| 40.0);
    shot.transmittance().assert_matches(&shot.traced_transmittance(), 0.01, "25 m below the ground");
}
