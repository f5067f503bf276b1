//! Where the triangles of models end up.

use std::f32::consts::PI;

use airlight::{Camera, Projection, UpAxis};
use airlight_io::model::{
    Animation, Channel, Interpolation, Mesh, Model, MorphTarget, Node, Property, Skin, Transform,
};
use airlight_stage::Output;
use glam::{DMat4, DVec3, Mat3, Mat4, Vec3};
use proptest::prelude::*;

use crate::rig::*;
use crate::sets::*;

/// The steps along a ray to the cube from -1 to 1, and the normal there.
fn hit_cube(origin: Vec3, step: Vec3) -> Option<(f32, Vec3)> {
    let (enter, leave) = ((-step.signum() - origin) / step, (step.signum() - origin) / step);
    let normal = -step.signum() * Vec3::AXES[enter.max_position()];
    (0.0 < enter.max_element() && enter.max_element() < leave.min_element()).then_some((enter.max_element(), normal))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_box_has_the_depths_and_normals_of_a_traced_one(
        angles in prop::array::uniform3(-180.0..180f64),
        sizes in prop::array::uniform3(1.5..2.5f64),
        mirrors: [bool; 4],
        projection in 0..3usize,
        is_z_up: bool,
        metres_per_unit in prop::sample::select(vec![1.0, 0.01f64]),
        away_m in prop::sample::select(vec![0.0, 3.3e7f64]),
    ) {
        const SIDE: u32 = 96;
        let mut scene = scene("", [white(cuboid(Vec3::ZERO, Vec3::ONE))]);
        let space = &mut scene.environment.space;
        (space.up, space.metres_per_unit) = (if is_z_up { UpAxis::Z } else { UpAxis::Y }, metres_per_unit);
        let host_from_level = if is_z_up { Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y) } else { Mat3::IDENTITY };
        let in_host = |place_m: DVec3| (host_from_level.as_dmat3() * place_m / metres_per_unit).into();
        let (eye_m, settings) = (DVec3::new(away_m + 0.123, 10.0, 0.4), &mut scene.models[0]);
        [settings.yaw, settings.pitch, settings.roll] = angles;
        settings.scale = [0, 1, 2].map(|axis| if mirrors[axis] { -sizes[axis] } else { sizes[axis] });
        settings.position = in_host(eye_m + DVec3::new(0.5, 0.3, -5.0));
        let level_from_model = DMat4::from_cols_array_2d(&settings.level_from_model(space));
        let model_from_offset = (level_from_model.inverse() * DMat4::from_translation(eye_m)).as_mat4();

        let level_from_view = Mat3::from_diagonal(Vec3::new(if mirrors[3] { -1.0 } else { 1.0 }, 1.0, 1.0));
        let lens = [perspective(90.0), orthographic([10.0 / metres_per_unit as f32; 2]), Projection::Equirectangular];
        let axes = (host_from_level * level_from_view).to_cols_array_2d();
        let camera = Camera::new(in_host(eye_m), axes, lens[projection].clone());
        let [depths, normals] = [Output::Depth, Output::Normals].map(|output| shoot(&scene, &camera, SIDE, output));

        // A panorama's pixel shows the nearest texel of a face, which is up to half a pixel away.
        let (tolerance, least_share) = if projection == 2 { (0.1, 0.85) } else { (0.002, 0.99) };
        let (mut covered, mut agreeing) = (0, 0);
        for (index, (depth, normal)) in depths.into_iter().zip(normals).enumerate() {
            let at = device_point(index, SIDE);
            let around = Mat3::from_rotation_y(-PI * at.x) * Mat3::from_rotation_x(0.5 * PI * at.y) * Vec3::NEG_Z;
            let rays = [[Vec3::ZERO, at.extend(-1.0)], [5.0 * at.extend(0.0), Vec3::NEG_Z], [Vec3::ZERO, around]];
            let [origin, step] = rays[projection].map(|vector| level_from_view * vector);
            let hit = hit_cube(model_from_offset.transform_point3(origin), model_from_offset.transform_vector3(step));
            covered += usize::from(hit.is_some() || depth.x < BACKGROUND_M);
            agreeing += usize::from(hit.is_some_and(|(depth_m, facing)| {
                let facing = (host_from_level * Mat4::transpose(&model_from_offset).transform_vector3(facing)).normalize();
                (depth.x - depth_m).abs() < tolerance * depth_m && facing.distance(2.0 * normal - 1.0) < 0.002
            }));
        }
        assert!(covered > 100 && agreeing as f32 > least_share * covered as f32, "{agreeing} of {covered}");
    }
}

#[test]
fn a_back_is_drawn_only_if_it_is_double_sided_and_then_faces_the_camera() {
    for (double_sided, scale_x) in [(false, 1.0), (false, -1.0), (true, 1.0), (true, -1.0)] {
        let mut model = white(vec![panel(3.0 * Vec3::NEG_Z, Vec3::Y, Vec3::X)]);
        (model.materials[0].double_sided, model.nodes[0].transform.scale[0]) = (double_sided, scale_x);
        let seen = shoot(&scene("", [model]), &level_view(0.5), 1, Output::Normals)[0];
        assert!(seen.distance(if double_sided { Vec3::new(0.5, 0.5, 1.0) } else { Vec3::ZERO }) < 1e-3, "{seen}");
    }
}

#[test]
fn each_instance_is_drawn_at_the_level_of_detail_for_its_size() {
    let mut model = white(vec![wall(0.0, 1.0)]);
    model.meshes = vec![model.meshes[0].clone().with_coarser(1, 8.0), Mesh::new("", vec![wall(1.0, 1.0)])];
    let instance = |x, size| Transform { scale: [size, size, 1.0], ..Transform::at([x, 0.0, -10.0]) };
    model.nodes[0].instances = vec![instance(-8.0, 3.0), instance(8.0, 2.5)];
    let depths = shoot(&scene("", [model]), &level_view(16.0), 32, Output::Depth);
    assert_eq!([8, 16, 24].map(|x| depths[16 * 32 + x].x.round()), [10.0, BACKGROUND_M, 11.0]);
}

/// A wall 10 m north, which in a second comes 4 m nearer and goes 2 m east: by its node, its skin or a morph target.
fn approaching_walls() -> [Model; 3] {
    let way = [2.0, 0.0, 4.0];
    let channel = |node, property, values| Channel::new(node, property, Interpolation::Linear, vec![0.0, 1.0], values);
    let moving = |node| vec![Animation::new("", vec![channel(node, Property::Translation, [[0.0; 3], way].concat())])];
    let [mut carried, mut skinned, mut morphed] = [(); 3].map(|()| white(vec![wall(10.0, 4.0)]));
    carried.animations = moving(0);

    let (mut skin, primitive) = (Skin::default(), &mut skinned.meshes[0].primitives[0]);
    (skin.joints, skin.joint_from_mesh) = (vec![1], vec![Mat4::IDENTITY.to_cols_array_2d()]);
    (primitive.joints, primitive.weights) = (vec![[0; 4]; 4], vec![[1.0, 0.0, 0.0, 0.0]; 4]);
    skinned.nodes.push(Node::default());
    (skinned.skins, skinned.nodes[0].skin, skinned.animations) = (vec![skin], Some(0), moving(1));

    let mut target = MorphTarget::default();
    target.positions = vec![way; 4];
    (morphed.meshes[0].primitives[0].targets, morphed.nodes[0].weights) = (vec![target], vec![0.0]);
    morphed.animations = vec![Animation::new("", vec![channel(0, Property::Weights, vec![0.0, 1.0])])];
    [carried, skinned, morphed]
}

#[test]
fn nodes_skins_and_morph_targets_move_surfaces_and_their_motion_vectors() {
    let (mut stage, camera) = (shared_stage(), level_view(8.0));
    for model in approaching_walls() {
        let scene = scene("", [model]);
        set(&mut stage, &scene, None);
        let mut middle =
            |output, time_s| pixels(&mut stage, &frame(&scene, &camera, 32, output).with_time(time_s))[528];
        assert!((middle(Output::Depth, 0.25).x - 9.0).abs() < 1e-4);
        // A metre is two pixels.
        for (time_s, moved_pixels) in [(0.75, 2.0), (0.75, 0.0), (0.5, -1.0)] {
            let motion = 32.0 * (middle(Output::Motion, time_s) - 0.5);
            assert!(motion.distance(moved_pixels * Vec3::X) < 0.01, "{motion} at {time_s} s");
        }
    }
}
