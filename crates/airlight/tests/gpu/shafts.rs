//! The host's shadow maps in air and fog.

use std::f32::consts::PI;

use airlight::wgpu30::{Prepare, ShadowMaps, View};
use airlight::{CloudKind, Depth, Environment, HostBindings, Moon, ShadowMap};
use glam::camera::rh::proj::directx;
use glam::{Mat4, Vec3, Vec4};
use wgpu::TextureFormat::{Depth16Unorm, Depth24PlusStencil8, Depth32Float, R32Float, R32Uint};
use wgpu30 as wgpu;

use crate::harness::{
    Block, Blocks, GPU, MapPlace, Picture, Shot, assert_at_most, camera, clear_day, evaluate, fog, look, panorama,
    perspective, texture, vacuum, with_layer, with_world,
};

const EXTINCTION: f32 = 0.02;
const FALLOFF: f32 = 0.02;
const TEXELS: u32 = 128;
const LAYERS: [MapPlace; 2] = [
    MapPlace { width: 30.0, layer: 0, corner: [0; 2], texels: TEXELS },
    MapPlace { width: 160.0, layer: 1, corner: [0; 2], texels: TEXELS },
];

fn foggy() -> Environment {
    let mut environment = clear_day(35.0);
    environment.fog = Some(fog(EXTINCTION, FALLOFF));
    environment
}

fn sun(shot: &Shot) -> Vec3 {
    shot.environment.key_light_direction(shot.camera.position).into()
}

/// A roof of wide slats, and a tower further off.
fn pergola() -> Blocks {
    let slats = (0..5).map(|index| Block::new([5.0 * index as f32 - 4.0, 7.0, -12.0], [2.5, 0.2, 24.0]));
    Blocks(vec![Block::ground(), Block::new([25.0, 15.0, -45.0], [12.0, 30.0, 12.0])]).and(slats)
}

fn shadowed(shot: &Shot, texture: wgpu::Texture, kind: Depth, places: &[MapPlace]) -> Shot {
    let maps = pergola().shadow_maps(&texture, sun(shot), kind, places);
    Shot { shadow_maps: Some((texture, maps, 80.0)), ..shot.clone() }
}

fn cascaded(shot: &Shot) -> Shot {
    shadowed(shot, texture([TEXELS; 2], Depth32Float, 1, 2), Depth::Standard, &LAYERS)
}

fn under_the_pergola() -> Shot {
    pergola().drawn(&Shot::new(&foggy(), perspective(1.7, 25.0, 10.0, 70.0), [48, 48]))
}

/// The sunlight that fog would scatter once toward each pixel from the places that are in shadow.
fn traced_loss(shot: &Shot) -> Picture {
    const STEPS: usize = 100;
    let (blocks, sun, g) = (pergola(), sun(shot), shot.environment.fog.as_ref().unwrap().g);
    let sunlight: Vec<_> =
        (0..100).map(|metres| Vec3::from(shot.environment.sunlight([0.0, f64::from(metres) + 0.5, 0.0]))).collect();
    Picture::from_fn(shot.size, |x, y| {
        let ray = shot.ray(x, y);
        let (origin, direction) = (ray.origin.as_vec3(), ray.direction.as_vec3());
        let step = blocks.seen(shot, x, y).map_or(64.0, |hit| hit.distance.min(64.0)) / STEPS as f32;
        let (mut depth, mut loss) = (0.0f32, Vec3::ZERO);
        for point in (0..STEPS).map(|index| origin + direction * step * (index as f32 + 0.5)) {
            let own = EXTINCTION * (-FALLOFF * point.y).exp() * step;
            loss += sunlight[point.y as usize]
                * own
                * (-depth - 0.5 * own).exp()
                * f32::from(blocks.hit(point, sun).is_some());
            depth += own;
        }
        (loss * (1.0 - g * g) / (4.0 * PI * (1.0 + g * g - 2.0 * g * direction.dot(sun)).powf(1.5))).extend(0.0)
    })
}

#[test]
fn shadows_take_from_fog_the_sunlight_that_tracing_says() {
    let from_above = camera(20.0, look(25.0, -40.0), directx::orthographic(-12.0, 12.0, -12.0, 12.0, 0.0, 100.0));
    let others = [(from_above, [48, 48]), (panorama(1.7), [112, 56])]
        .map(|(camera, size)| pergola().drawn(&Shot::new(&foggy(), camera, size)));
    for shot in [under_the_pergola()].into_iter().chain(others) {
        let (open, traced) = (shot.inscatter(), traced_loss(&shot));
        assert!(traced.mean().y > 0.01 * open.mean().y, "the shadows matter: {} of {}", traced.mean(), open.mean());
        let loss = open.minus(&cascaded(&shot).inscatter());
        assert_at_most(loss.shrunk(4).summed_error(&traced.shrunk(4)), 0.15, "error of the light that is lost");
        assert_eq!(cascaded(&shot).transmittance(), shot.transmittance());
    }
}

#[test]
fn arrays_atlases_formats_depth_directions_and_origins_agree() {
    let shot = under_the_pergola();
    let array = cascaded(&shot);
    let expected = array.inscatter();
    let atlas = [MapPlace { corner: [7, 3], ..LAYERS[0] }, MapPlace { layer: 0, corner: [TEXELS + 9, 0], ..LAYERS[1] }];
    for (format, kind) in
        [(Depth16Unorm, Depth::Reversed), (Depth24PlusStencil8, Depth::Standard), (R32Float, Depth::Reversed)]
    {
        let found = shadowed(&shot, texture([2 * TEXELS + 9, TEXELS + 3], format, 1, 1), kind, &atlas).inscatter();
        found.assert_matches(&expected, 0.01, &format!("{format:?}, {kind:?}"));
    }

    // The same world in centimetres and far away, with matrices relative to a point in it.
    let mut far = array.clone().with_depth(|x, y| 100.0 * shot.depth.at(x, y).x);
    let origin = [6e8, 0.0, -2e8];
    (far.environment.space.origin, far.environment.space.metres_per_unit) = (origin, 0.01);
    far.camera.position = [origin[0], 170.0, origin[2]];
    let (_, maps, distance) = far.shadow_maps.as_mut().unwrap();
    *distance *= 100.0;
    for map in maps {
        map.clip_from_world =
            (Mat4::from_cols_array_2d(&map.clip_from_world) * Mat4::from_scale(Vec3::splat(0.01))).to_cols_array_2d();
        map.origin = origin;
    }
    far.inscatter().assert_matches(&expected, 0.01, "far away");

    let mut biased = array;
    biased.shadow_maps.as_mut().unwrap().1.iter_mut().for_each(|map| map.bias = 0.2);
    biased.inscatter().assert_matches(&shot.inscatter(), 1e-3, "a bias that puts every point before its caster");
}

#[test]
fn shadows_fade_out_at_the_maps_distance_without_a_step() {
    // Clear air, with every map texel in shadow and surfaces from 0 to twice the distance away.
    let shot = Shot::new(&clear_day(35.0), perspective(100.0, 40.0, 0.0, 1.0), [200, 1])
        .with_depth(|x, _| 10.0 * (x + 1) as f32);
    let map = ShadowMap::new(
        Mat4::from_cols(1e-5 * Vec4::X, 1e-5 * Vec4::Y, 1e-5 * Vec4::Z, Vec4::new(0.0, 0.0, 0.5, 1.0))
            .to_cols_array_2d(),
        Depth::Standard,
    );
    let dark = Shot { shadow_maps: Some((texture([1, 1], R32Float, 1, 1), vec![map], 1000.0)), ..shot.clone() };
    let (open, dark) = (shot.inscatter(), dark.inscatter());
    let lost = |x| open.at(x, 0).y - dark.at(x, 0).y;
    assert!(lost(50) > 0.5 * open.at(50, 0).y, "most of the air's light is direct");
    assert_at_most((lost(199) / lost(99) - 1.0).abs(), 0.01, "change of the loss beyond the maps");
    let steps = (1..200).map(|x| (lost(x) - lost(x - 1)).abs()).fold(0.0, f32::max);
    assert_at_most(steps / lost(0), 1.1, "the largest step, against the first");
}

#[test]
fn transparents_get_the_same_shafts_and_shelter_as_opaque_surfaces() {
    let shot = cascaded(&Shot::new(&foggy(), perspective(1.7, 25.0, 10.0, 70.0), [24, 24]));
    let shot =
        Shot { occluders: pergola().occluders(), ..shot }.with_depth(|x, y| 0.5 * 1.3f32.powi((x + 5 * y) as i32 % 24));
    let inputs: Vec<_> =
        shot.color.colors().map(|(x, y, _)| [shot.ray(x, y).direction.as_vec3() * shot.depth.at(x, y).x; 2]).collect();
    let bindings = HostBindings::new(0, 2).with_light(false).with_reflection(false);
    let found = evaluate(&shot, &bindings, "airlight_inscatter(airlight_transport(a))", &inputs);
    let pixels = found.iter().map(|light| light.extend(1.0)).collect();
    Picture { size: shot.size, pixels }.assert_matches(&shot.inscatter(), 0.01, "transparents");
}

#[test]
fn the_moon_casts_the_shadows_only_at_night() {
    let (mut day, mut night) = (foggy(), foggy());
    let mut moon = Moon::default();
    (moon.azimuth, moon.elevation, moon.phase_angle) = (day.sun.azimuth, day.sun.elevation, Some(0.0));
    moon.disc = day.sun.disc;
    (day.moon, night.moon, night.sun.elevation) = (Some(Moon::default()), Some(moon), -40.0);
    // The full moon stands where the sun did, so it loses the same share of its light.
    let [by_day, by_night] = [day, night].map(|environment| {
        let mut shot = Shot { environment, ..under_the_pergola() };
        shot.camera.pre_exposure = shot.environment.pre_exposure(shot.camera.position);
        assert_eq!(sun(&shot), Vec3::from(foggy().sun_direction()));
        1.0 - cascaded(&shot).inscatter().mean().y / shot.inscatter().mean().y
    });
    assert!(by_day > 0.05);
    assert_at_most((by_night / by_day - 1.0).abs(), 0.05, "difference of the moon's shafts from the sun's");
}

#[test]
fn under_an_overcast_there_is_no_sunlight_left_to_shadow() {
    let environment = with_layer(foggy(), CloudKind::Stratus, 1.0);
    let shot = pergola().drawn(&Shot::new(&environment, perspective(1.7, 25.0, 10.0, 70.0), [16, 16])).in_flight();
    assert_at_most(cascaded(&shot).inscatter().summed_error(&shot.inscatter()), 0.02, "change under an overcast");
}

#[test]
fn wrong_textures_and_maps_are_refused_by_name() {
    let (camera, good) = (panorama(2.0), ShadowMap::new(Mat4::IDENTITY.to_cols_array_2d(), Depth::Standard));
    let mut view = View::new(&GPU.renderer);
    let mut refused = |texture: &wgpu::Texture, maps: &[ShadowMap], distance, words: &str| {
        let prepare = Prepare::new(&camera, [8, 8]).with_shadow_maps(ShadowMaps::new(texture, maps, distance));
        let result = with_world(&vacuum(40.0), |world| {
            GPU.submit(|encoder| GPU.renderer.prepare(encoder, world, &mut view, &prepare))
        });
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message} does not say {words}");
    };
    let (depths, one) = (texture([8, 8], Depth32Float, 1, 2), std::slice::from_ref(&good));
    refused(&texture([8, 8], R32Uint, 1, 1), one, 10.0, "shadow map texture is R32Uint");
    refused(&texture([8, 8], Depth32Float, 4, 1), one, 10.0, "4 samples");
    let unreadable = wgpu::TextureDescriptor {
        label: None,
        size: depths.size(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: depths.dimension(),
        format: Depth32Float,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    refused(&GPU.device.create_texture(&unreadable), one, 10.0, "TEXTURE_BINDING");
    refused(&depths, &[good.clone().with_layer(2)], 10.0, "no layer 2");
    refused(&depths, &[good.clone().with_viewport([4, 0], [5, 8])], 10.0, "viewport");
    refused(&depths, &[good.clone(), good.clone().with_bias(f32::NAN)], 10.0, "shadow_maps[1].bias");
    refused(&depths, &[ShadowMap::new([[0.0; 4]; 4], Depth::Standard)], 10.0, "clip_from_world");
    refused(&depths, &[ShadowMap::new(good.clip_from_world, Depth::Linear)], 10.0, "Standard or Reversed");
    refused(&depths, &vec![good.clone(); ShadowMap::MAX + 1], 10.0, "at most 8");
    refused(&depths, one, 0.0, "distance");
}

#[test]
fn a_volume_is_shadowed_as_height_fog_is() {
    let mut lit = under_the_pergola();
    lit.environment = vacuum(35.0);
    lit.environment.volumes.push(crate::harness::block([0.0, 15.0, 0.0], [120.0, 30.0, 120.0], 0.002));
    let (open, shadowed) = (lit.inscatter(), cascaded(&lit).inscatter());
    let (blocks, sun) = (pergola(), sun(&lit));
    let expected = Picture::from_fn(lit.size, |x, y| {
        let ray = lit.ray(x, y);
        let within_m = crate::harness::volume_depth(&lit.environment.volumes[0], ray, 1e9) / 0.002;
        let end_m = blocks.seen(&lit, x, y).map_or(within_m, |hit| within_m.min(hit.distance.into()));
        let is_lit = |step: &u32| blocks.hit(ray.at(end_m * (f64::from(*step) + 0.5) / 50.0).as_vec3(), sun).is_none();
        open.at(x, y) * (0..50).filter(is_lit).count() as f32 / 50.0
    });
    assert_at_most(open.minus(&shadowed).summed_error(&open.minus(&expected)), 0.15, "light lost in a volume");
}

#[test]
fn without_maps_shafts_come_from_the_depth_buffer() {
    // The sun stands behind two towers, which are wholly on screen.
    let towers = [-7.0, 9.0].map(|east| Block::new([east, 10.0, -40.0], [8.0, 20.0, 6.0]));
    let blocks = Blocks(vec![Block::ground()]).and(towers);
    let mut environment = foggy();
    (environment.sun.azimuth, environment.sun.elevation) = (5.0, 15.0);
    let open = blocks.drawn(&Shot::new(&environment, perspective(1.7, 0.0, 10.0, 70.0), [48, 48]));
    let (mut screened, texture) = (open.clone(), texture([TEXELS; 2], Depth32Float, 1, 2));
    screened.quality.screen_shafts = Some(80.0);
    let maps = blocks.shadow_maps(&texture, sun(&open), Depth::Standard, &LAYERS);
    let mapped = Shot { shadow_maps: Some((texture, maps, 80.0)), ..open.clone() };
    let [open, screened, mapped] = [open, screened, mapped].map(|shot| shot.inscatter());
    assert!(mapped.summed_error(&open) > 0.005);
    assert_at_most(open.minus(&screened).summed_error(&open.minus(&mapped)), 0.2, "screen shafts against mapped ones");
}
