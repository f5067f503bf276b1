//! Meshes that keep out sky light, rain and snow.

use airlight::{Occluder, OccluderMesh};
use bevy::mesh::PrimitiveTopology;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use std::sync::Arc;

/// Makes the meshes of an entity and of its descendants keep sky light, rain and snow out of what they enclose.
///
/// Give it to buildings and to their floors, but not to foliage or glass. Meshes count in their pose at rest, and must
/// be kept in the main world, as they are by default.
#[derive(Component, Reflect, Debug, Clone, Default)]
#[reflect(Component, Default, Clone)]
pub struct Shelter;

#[derive(Resource, Default)]
pub(crate) struct Shelters(pub Arc<[Occluder]>);

pub(crate) fn add_to(app: &mut App) {
    app.init_resource::<Shelters>().add_systems(Last, gather);
}

fn gather(
    roots: Query<Entity, With<Shelter>>,
    children: Query<&Children>,
    instances: Query<(&Mesh3d, &GlobalTransform, &InheritedVisibility)>,
    meshes: Res<Assets<Mesh>>,
    mut changes: MessageReader<AssetEvent<Mesh>>,
    mut known: Local<HashMap<AssetId<Mesh>, Option<OccluderMesh>>>,
    mut shelters: ResMut<Shelters>,
) {
    for change in changes.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } | AssetEvent::Unused { id } = change {
            known.remove(id);
        }
    }
    let members = roots.iter().flat_map(|root| [root].into_iter().chain(children.iter_descendants(root)));
    let visible = instances.iter_many(members).filter(|(.., visibility)| visibility.get());
    let occluders = visible.filter_map(|(mesh, transform, _)| {
        let mesh = known.entry(mesh.id()).or_insert_with(|| occluder_mesh(meshes.get(mesh)?)).as_ref()?;
        let axes = transform.affine().matrix3.to_cols_array_2d();
        Some(Occluder::mesh(mesh, transform.translation().as_dvec3().into(), axes))
    });
    shelters.0 = occluders.collect();
}

fn occluder_mesh(mesh: &Mesh) -> Option<OccluderMesh> {
    let triangles = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok().and_then(|positions| positions.as_float3());
    let Some(positions) = triangles.filter(|_| mesh.primitive_topology() == PrimitiveTopology::TriangleList) else {
        warn!("Airlight: a mesh shelters nothing, since it is not a triangle list with RenderAssetUsages::MAIN_WORLD");
        return None;
    };
    let indices: Vec<_> = match mesh.indices() {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    OccluderMesh::new(positions, &indices).inspect_err(|error| warn!("Airlight: a mesh shelters nothing: {error}")).ok()
}
