//! Parts of the weather that are components. Their settings are in their entity's space, and hiding it removes them.

use airlight::{Emitter, Environment, Exclusion, Volume, Water};
use bevy::ecs::system::SystemParam;
use bevy::math::{DAffine3, DMat3, DQuat, DVec3};
use bevy::prelude::*;

/// Local fog, smoke or cloud that follows its transform. By default it is a cube of 1 m, for the transform to scale.
#[derive(Component, Reflect, Debug, Clone, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visibility)]
pub struct AirlightVolume(pub Volume);

/// A room, cockpit or hull that fog, rain and water stay out of. By default it is a cube of 1 m.
#[derive(Component, Reflect, Debug, Clone, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visibility)]
pub struct AirlightExclusion(pub Exclusion);

/// An ocean, lake or river. Its level, outline and course follow its transform, and its bed the translation alone.
#[derive(Component, Reflect, Debug, Clone, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visibility)]
pub struct AirlightWater(pub Water);

/// Smoke or mist that follows its transform's place and heading. What it has given off moves with it.
#[derive(Component, Reflect, Debug, Clone, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visibility)]
pub struct AirlightEmitter(pub Emitter);

impl Default for AirlightVolume {
    fn default() -> Self {
        let mut volume = Volume::default();
        volume.size = [1.0; 3];
        Self(volume)
    }
}

impl Default for AirlightExclusion {
    fn default() -> Self {
        let mut exclusion = Exclusion::default();
        exclusion.size = [1.0; 3];
        Self(exclusion)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<AirlightVolume>().register_type::<AirlightExclusion>();
    app.register_type::<AirlightWater>().register_type::<AirlightEmitter>();
}

type All<'w, 's, T> = Query<'w, 's, (&'static T, &'static GlobalTransform, &'static InheritedVisibility)>;

#[derive(SystemParam)]
pub(crate) struct Placed<'w, 's> {
    volumes: All<'w, 's, AirlightVolume>,
    exclusions: All<'w, 's, AirlightExclusion>,
    waters: All<'w, 's, AirlightWater>,
    emitters: All<'w, 's, AirlightEmitter>,
}

impl Placed<'_, '_> {
    pub fn add_to(&self, environment: &mut Environment) {
        let unit_m = environment.space.metres_per_unit;
        environment.volumes.extend(shown(&self.volumes).map(|(own, place)| volume(own.0.clone(), place)));
        environment.exclusions.extend(shown(&self.exclusions).map(|(own, place)| exclusion(own.0.clone(), place)));
        environment.waters.extend(shown(&self.waters).map(|(own, place)| water(own.0.clone(), place, unit_m)));
        environment.emitters.extend(shown(&self.emitters).map(|(own, place)| emitter(own.0.clone(), place)));
    }
}

/// Each with its `world_from_entity`. Games also hide things by scaling them to nothing.
fn shown<'a, T: Component>(all: &'a All<T>) -> impl Iterator<Item = (&'a T, DAffine3)> {
    let visible = all
        .iter()
        .filter(|(_, transform, visibility)| visibility.get() && transform.scale().abs().min_element() >= 1e-3);
    visible.map(|(own, transform, _)| (own, transform.affine().as_daffine3()))
}

fn rotation([yaw, pitch, roll]: [f32; 3]) -> DQuat {
    let [yaw, pitch, roll] = [yaw, pitch, roll].map(|degrees| f64::from(degrees).to_radians());
    DQuat::from_euler(EulerRot::YXZ, -yaw, pitch, -roll)
}

fn angles(rotation: DQuat) -> [f32; 3] {
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    [-y, x, -z].map(|radians| radians.to_degrees() as f32)
}

fn moved(point: [f64; 3], world_from_entity: DAffine3) -> [f64; 3] {
    world_from_entity.transform_point3(point.into()).into()
}

fn volume(mut volume: Volume, world_from_entity: DAffine3) -> Volume {
    let edges =
        volume.edges.map_or(DMat3::from_diagonal(volume.size.into()), |edges| DMat3::from_cols_array_2d(&edges));
    let turn = DMat3::from_quat(rotation([volume.yaw, volume.pitch, volume.roll]));
    volume.edges = Some((world_from_entity.matrix3 * turn * edges).to_cols_array_2d());
    [volume.yaw, volume.pitch, volume.roll] = [0.0; 3];
    volume.center = moved(volume.center, world_from_entity);
    volume
}

fn exclusion(mut exclusion: Exclusion, world_from_entity: DAffine3) -> Exclusion {
    let own = DAffine3::from_quat(rotation([exclusion.yaw, exclusion.pitch, exclusion.roll]));
    let (scale, turn, _) = (world_from_entity * own).to_scale_rotation_translation();
    [exclusion.yaw, exclusion.pitch, exclusion.roll] = angles(turn.normalize());
    exclusion.size = (scale.abs() * DVec3::from(exclusion.size)).into();
    exclusion.points.iter_mut().for_each(|point| *point = (scale * DVec3::from(*point)).into());
    exclusion.center = moved(exclusion.center, world_from_entity);
    exclusion
}

fn water(mut water: Water, world_from_entity: DAffine3, unit_m: f64) -> Water {
    let shift_m = world_from_entity.translation * unit_m;
    water.level += shift_m.y;
    for [east, north] in &mut water.outline {
        let corner_m = world_from_entity.matrix3 * DVec3::new(*east, 0.0, -*north) + shift_m;
        (*east, *north) = (corner_m.x, -corner_m.z);
    }
    water.course.iter_mut().for_each(|point| point.position = moved(point.position, world_from_entity));
    if let Some(bed) = &mut water.bed {
        bed.center = [bed.center[0] + shift_m.x, bed.center[1] - shift_m.z];
    }
    water
}

fn emitter(mut emitter: Emitter, world_from_entity: DAffine3) -> Emitter {
    emitter.yaw += angles(world_from_entity.to_scale_rotation_translation().1.normalize())[0];
    emitter.position = moved(emitter.position, world_from_entity);
    emitter
}
