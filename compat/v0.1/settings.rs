//! The calls that need no GPU.

use airlight::*;
use airlight_surface::ptex::{FaceAtlas, FaceTextures, Polygons};
use airlight_surface::{Displacement, DisplacementSettings, Green, Map, Mosaic, MosaicSettings};

#[test]
fn an_environment_is_built_blended_and_asked() -> Result<(), Error> {
    let mut environment = Environment::default();
    environment.set_almanac(&Almanac::new(1_782_043_200.0, 0.0, 0.0)?);
    assert!((environment.sun.elevation - 66.6).abs() < 0.2);
    environment.fog = Some(Fog::from_visibility(1000.0, 0.01));
    (environment.moon, environment.stars, environment.haze) =
        (Some(Moon::default()), Some(Stars::default()), Some(Haze::default()));
    (environment.precipitation, environment.frost) = (Some(Precipitation::snow(1.0)), Some(Frost::default()));
    environment.cloud_layers.push(CloudLayer::new(CloudKind::Cumulus, 0.3));
    environment.clouds.push(Cloud::default());
    environment.exclusions.push(Exclusion::default());
    environment.exclusions[0].center = [100.0; 3];
    environment.emitters.push(Emitter::new(EmitterKind::Mist, [0.0; 3]));
    environment.lightning.push(Lightning::new([0.0; 3], 1.0));
    let mut volume = Volume::default();
    (volume.shape, volume.grid) = (VolumeShape::Box, Some(Grid::new([2; 3], &[1.0; 8])?));
    environment.volumes.push(volume);
    let (mut light, mut spot) = (Light::new([0.0; 3], [1.0; 3]), Spot::new([0.0, -1.0, 0.0], 10.0, 20.0));
    (spot.cookie, spot.ramp) = (Some(Cookie::new([1, 1], &[[1.0; 3]])?), vec![BeamStop::new(5.0, [1.0; 3])]);
    (light.spot, light.ramp) = (Some(spot), vec![RampStop::new(1.0, [1.0; 3])]);
    light.shader = Some(LightShader::new("fn tint(position: vec3f, time: f32) -> vec3f { return position; }")?);
    environment.lights.push(light);
    let mut sea = Water::new(WaterKind::Coastal, 3.0);
    (sea.wind_speed, sea.swell) = (0.0, Some(Swell::new(0.0, 9.0, 270.0)));
    sea.bed = Some(Bed::new(HeightMap::new([2, 2], &[-9.0; 4])?, [0.0; 2], [100.0; 2]));
    environment.waters.push(sea);
    environment.advance_frost(1.0);
    environment.validate()?;

    let mut surface = WaterSurface::default();
    surface.update(&environment, 0.0)?;
    let point: WaterPoint = surface.at([0.0, 1.0, 0.0]).or(surface.at_scale([0.0; 3], 5.0)).unwrap();
    assert!((point.depth - 2.0).abs() < 0.01 && point.normal[1] > 0.99 && point.velocity[0].abs() < 0.01);
    assert!(environment.sunlight([0.0, 5.0, 0.0])[1] > environment.moonlight([0.0, 5.0, 0.0])[1]);
    assert_eq!(environment.key_light_direction([0.0, 5.0, 0.0]), environment.sun_direction());
    let _: (Option<f64>, [f32; 3]) = (environment.cull_distance([0.0; 3], 10.0), environment.ground_albedo());
    assert_eq!(environment.blend(&Environment::default(), 1.0).fog, None);
    environment.sun.elevation = 100.0;
    assert!(environment.validate().unwrap_err().to_string().contains("sun.elevation"));
    Ok(())
}

#[test]
fn a_mosaic_gives_normals_and_those_give_its_heights() -> Result<(), airlight_surface::Error> {
    let mut settings = MosaicSettings::default();
    (settings.size, settings.stone, settings.grout, settings.wear, settings.seed) = ([64; 2], 16.0, 2.0, 1.0, 1);
    let mosaic = Mosaic::lay(Some(&Map::new([1, 1], vec![[0.5; 3]])?), &settings)?;
    let normals = airlight_surface::normal_map(&mosaic.heights, settings.tiling);
    airlight_surface::check_normal_map(&normals)?;
    let mut reading = DisplacementSettings::default();
    (reading.tiling, reading.green) = (true, Some(Green::Up));
    let heights = Displacement::from_normals(&normals, &reading)?.heights;
    let on_stones: f32 =
        heights.texels().iter().zip(mosaic.stones.texels()).filter_map(|(height, stone)| stone.and(Some(height))).sum();
    assert!(on_stones > 0.0 && heights.size() == mosaic.colors.size());

    let quad = Polygons::read_obj(b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4")?;
    assert!(FaceTextures::read(b"not Ptex").and_then(|textures| FaceAtlas::new(&textures, &quad, 8192)).is_err());
    Ok(())
}
