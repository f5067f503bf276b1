//! Whole scenes: what is shared between them, what is culled, and what is refused.

use airlight_io::model::Transform;
use airlight_io::{Culling, HeightMap, TerrainSettings};
use airlight_stage::{Error, Output, Scenery, Terrain};
use glam::{Vec3, vec3};

use crate::rig::*;
use crate::sets::*;

const ROCKS: &str = "[[scatter]]\nkind = 'rock'\ncount = 400\nsize = 600\nscale = 6\nclearing = 30\n";

fn slope() -> Terrain {
    bare_land([9, 9], [100.0; 2], |x, z| 10.0 * x as f32 + 5.0 * ((x + z) % 2) as f32)
}

#[test]
fn only_what_has_changed_is_made_again() {
    let mut scene = scene(&format!("[terrain]\n{ROCKS}"), [white(vec![wall(0.0, 1.0)])]);
    assert!(Scenery::default().is_slow_to_update(&scene));
    let first = Scenery::default().updated::<Error>(&scene, |_| Ok(slope())).unwrap();
    let keep_terrain = |scene: &_| first.updated::<Error>(scene, |_| panic!("the terrain has not changed")).unwrap();

    (scene.models[0].position, scene.environment.sun.elevation) = ([7.0, 0.0, 0.0], 3.0);
    assert!(!first.is_slow_to_update(&scene));
    assert_eq!(keep_terrain(&scene).model_bounds_m(), Some([[6.0, -1.0, 0.0], [8.0, 1.0, 0.0]]));
    assert!(first.without_terrain().is_slow_to_update(&scene));
    scene.scatters[0].count = 40;
    assert!(first.is_slow_to_update(&scene));
    assert!(keep_terrain(&scene).instance_bytes() < first.instance_bytes() / 8);
}

#[test]
fn a_model_on_the_ground_stands_on_the_triangle_that_is_drawn() {
    let mut scene = scene("[terrain]", [white(vec![panel(Vec3::ZERO, Vec3::X, Vec3::NEG_Z)])]);
    (scene.models[0].position, scene.models[0].on_ground) = ([140.0, 2.0, 45.0], true);
    let camera = camera(vec3(140.0, 200.0, 45.0), 0.0, -90.0, orthographic([0.1; 2]));
    let mut stage = shared_stage();
    let [covered_m, bare_m] = [1, 0].map(|models| {
        scene.models.truncate(models);
        set(&mut stage, &scene, Some(&slope()));
        pixels(&mut stage, &frame(&scene, &camera, 1, Output::Depth))[0].x
    });
    assert!((bare_m - covered_m - 2.0).abs() < 0.01, "{bare_m} and {covered_m}");
}

#[test]
fn the_terrains_forest_gives_way_to_props_and_comes_back() {
    let heights_m = (0..64 * 64).map(|index| 300.0 + 6.0 * (index / 64) as f32).collect();
    let map = HeightMap::new(64, 64, heights_m, Some([20.0; 2])).unwrap();
    let terrain = Terrain::from_height_map(&map, &TerrainSettings::default()).unwrap();
    let camera = camera(vec3(0.0, 480.0, -700.0), 180.0, 5.0, perspective(40.0));
    let (mut stage, mut scenery) = (shared_stage(), Scenery::default());
    // The pebbles are too small to be drawn.
    let pebbles = "[terrain]\n[[scatter]]\nkind = 'rock'\ncount = 9000\nsize = 1260\nshape = 'rectangle'\nscale = 0.01";
    let [wooded, cleared, again, bare] = ["[terrain]", pebbles, "[terrain]", "terrain.seed = 9"].map(|text| {
        let scene = scene(text, []);
        let bare = || bare_land([64, 64], [20.0; 2], |_, z| 300.0 + 6.0 * z as f32);
        let land = |_: &_| Ok(if text.contains("seed") { bare() } else { terrain.clone() });
        scenery = scenery.updated::<Error>(&scene, land).unwrap();
        stage.set_scenery(&GPU.1, &scenery).unwrap();
        pixels(&mut stage, &frame(&scene, &camera, 48, Output::Depth))
    });
    let trees = |depths: &[Vec3]| depths.iter().zip(&bare).filter(|(seen, bare)| seen.x < 0.99 * bare.x).count();
    assert!(trees(&wooded) > 50 && trees(&cleared) == 0, "{} and {}", trees(&wooded), trees(&cleared));
    assert_eq!(again, wooded);
}

#[test]
fn culling_saves_work_and_leaves_the_picture_alone() {
    let text = format!("fog = {{ extinction = 0.04, falloff = 0.0001, albedo = [0, 0, 0] }}\n{ROCKS}");
    let mut scene = scene(&text, [white(vec![panel(vec3(-15.0, 0.0, -20.0), 15.0 * Vec3::X, 30.0 * Vec3::Y)])]);
    scene.environment.fog.iter_mut().for_each(|fog| fog.base = -1.0);
    let mut stage = shared_stage();
    set(&mut stage, &scene, None);
    let [(all, whole), (culled, counts)] = [false, true].map(|culls| {
        scene.stage.culling = Culling::new(culls, culls, culls);
        let mut last = |output| {
            let cameras = (0..3).map(|step| camera(vec3(0.2 * step as f32, 2.0, 0.0), 0.0, 0.0, perspective(90.0)));
            let picture = cameras.map(|camera| pixels(&mut stage, &frame(&scene, &camera, 64, output))).last();
            (picture.unwrap(), stage.statistics())
        };
        let (depths, _) = last(Output::Depth);
        (depths, last(Output::Color).1)
    });
    assert_eq!(all, culled);
    assert_eq!([whole.instances, whole.drawn + whole.too_small], [401; 2]);
    let spared = [counts.outside_frustum, counts.in_fog, counts.occluded];
    assert_eq!(spared.iter().sum::<u64>() + counts.drawn + counts.too_small, 401);
    assert!(spared.iter().all(|count| *count > 3) && counts.triangles < whole.triangles / 4, "{counts:?}");
}

#[test]
fn flat_and_empty_models_give_finite_pictures() {
    let mut flat = white(cuboid(5.0 * Vec3::NEG_Z, Vec3::ONE));
    let scaled = |scale| Transform { scale, ..Transform::default() };
    flat.nodes[0].instances = [[0.0; 3], [1.0, 0.0, 1.0], [1e30; 3], [1e-20; 3], [1.0; 3]].map(scaled).into();
    let camera = camera(Vec3::Y, 0.0, 0.0, perspective(60.0));
    for models in [vec![flat, white(Vec::new())], vec![Default::default()]] {
        assert!(shoot(&scene("", models), &camera, 8, Output::Color).iter().all(|pixel| pixel.is_finite()));
    }
}

#[test]
fn bad_scenes_are_refused_by_name() {
    let update = |scene: &_| Scenery::default().updated::<Error>(scene, |_| Ok(slope())).unwrap_err();
    let mut adrift = scene("[terrain]", [white(Vec::new())]);
    (adrift.models[0].position, adrift.models[0].on_ground) = ([1e4, 0.0, 0.0], true);
    assert!(matches!(update(&adrift), Error::NoGround { index: 0 }));
    adrift.models[0] = Default::default();
    assert!(matches!(update(&adrift), Error::UnreadModel { index: 0 }));

    let mut crowd = white(Vec::new());
    crowd.nodes[0].instances = vec![Transform::default(); 1024];
    let mut crowded = scene("", [crowd]);
    crowded.models = vec![crowded.models[0].clone(); Scenery::MAX_INSTANCES / 1024 + 1];
    assert!(matches!(update(&crowded), Error::TooManyInstances { key: "model", .. }));

    let (mut blurred, camera) = (scene("", []), level_view(1.0));
    blurred.stage.shadow_resolution = 0;
    let mut encoder = GPU.0.create_command_encoder(&Default::default());
    let refusal = shared_stage().render(&mut encoder, &frame(&blurred, &camera, 1, Output::Color));
    assert!(matches!(refusal, Err(Error::OutOfRange { key: "stage.shadow_resolution", .. })));
}
