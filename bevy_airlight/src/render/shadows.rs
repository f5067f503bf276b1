//! Finds Bevy's shadow maps.

use airlight::wgpu29::{LightShadows, ShadowMaps};
use airlight::{Depth, ShadowMap};
use bevy::ecs::system::SystemParam;
use bevy::pbr::{
    ExtractedDirectionalLight, ExtractedPointLight, GlobalClusterableObjectMeta, LightEntity,
    PointAndSpotLightViewEntities, ViewLightEntities, ViewShadowBindings,
};
use bevy::prelude::*;
use bevy::render::render_resource::Texture;
use bevy::render::view::ExtractedView;

/// The cosine of the angle within which a light counts as the sun or the moon, as in `hooks.wgsl`.
const SAME_DIRECTION: f32 = 0.99999;
/// What the library takes.
const MOST_LAMP_MAPS: usize = 256;

#[derive(SystemParam)]
pub struct Shadows<'w, 's> {
    cameras: Query<'w, 's, (&'static ViewShadowBindings, &'static ViewLightEntities)>,
    views: Query<'w, 's, (&'static ExtractedView, &'static LightEntity)>,
    directional: Query<'w, 's, &'static ExtractedDirectionalLight>,
    lamps: Query<'w, 's, (Entity, &'static ExtractedPointLight, &'static PointAndSpotLightViewEntities)>,
    order: Res<'w, GlobalClusterableObjectMeta>,
}

pub struct KeyMaps<'a> {
    texture: &'a Texture,
    maps: Vec<ShadowMap>,
    distance: f32,
}

pub struct LampMaps<'a> {
    texture: &'a Texture,
    maps: Vec<(usize, ShadowMap)>,
}

impl KeyMaps<'_> {
    pub fn borrowed(&self) -> ShadowMaps<'_> {
        ShadowMaps::new(self.texture, &self.maps, self.distance)
    }
}

impl LampMaps<'_> {
    pub fn borrowed(&self) -> LightShadows<'_> {
        LightShadows::new(self.texture, &self.maps)
    }
}

impl Shadows<'_, '_> {
    /// The cascades of the directional light that shines from `direction`.
    pub fn of_key_light(&self, camera: Entity, direction: Vec3) -> Option<KeyMaps<'_>> {
        let (bindings, cascades) = self.cameras.get(camera).ok()?;
        // A camera's cascades fill the layers in the order of its list.
        let layers = cascades.lights.iter().zip(0..).filter_map(|(view, layer)| {
            let (view, LightEntity::Directional { light_entity, .. }) = self.views.get(*view).ok()? else {
                return None;
            };
            let light = self.directional.get(*light_entity).ok()?;
            let distance = *light.cascade_shadow_config.bounds.last()?;
            (light.transform.back().dot(direction) > SAME_DIRECTION).then(|| (map_of(view, layer), distance))
        });
        let (maps, distances): (_, Vec<_>) = layers.take(ShadowMap::MAX).unzip();
        Some(KeyMaps { texture: &bindings.directional_light_depth_texture, maps, distance: *distances.first()? })
    }

    /// Bevy keeps the maps of point lights and of spots in two textures, and the library takes one: that of more lights.
    pub fn of_lamps(&self, camera: Entity, lamps: &[(Entity, usize)]) -> Option<LampMaps<'_>> {
        let (bindings, _) = self.cameras.get(camera).ok()?;
        let mut casting: Vec<_> = self.lamps.iter().filter(|(_, light, _)| light.shadow_maps_enabled).collect();
        casting.sort_by_key(|(entity, ..)| self.order.entity_to_index.get(entity));
        let (spots, points): (Vec<_>, Vec<_>) =
            casting.into_iter().partition(|lamp| lamp.1.spot_light_angles.is_some());
        // Spots have the last layers of the cascades' texture.
        let (texture, casting, first_layer, faces) = if spots.len() >= points.len() {
            let texture = &bindings.directional_light_depth_texture;
            let first_layer = texture.depth_or_array_layers().checked_sub(spots.len() as u32)?;
            (texture, spots, first_layer, 1)
        } else {
            (&bindings.point_light_depth_texture, points, 0, 6)
        };
        let mut maps = Vec::new();
        for ((entity, _, views), rank) in casting.into_iter().zip(0..).take(MOST_LAMP_MAPS / faces as usize) {
            let Some((_, index)) = lamps.iter().find(|(lamp, _)| *lamp == entity) else { continue };
            let layers =
                self.views.iter_many(views.iter()).zip(first_layer + rank * faces..texture.depth_or_array_layers());
            maps.extend(layers.map(|((view, _), layer)| (*index, map_of(view, layer))));
        }
        (!maps.is_empty()).then_some(LampMaps { texture, maps })
    }
}

fn map_of(view: &ExtractedView, layer: u32) -> ShadowMap {
    let clip_from_world =
        view.clip_from_world.unwrap_or_else(|| view.clip_from_view * view.world_from_view.to_matrix().inverse());
    ShadowMap::new(clip_from_world.to_cols_array_2d(), Depth::Reversed).with_layer(layer)
}
