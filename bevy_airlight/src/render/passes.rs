//! The library's frame calls, for the camera that is being drawn.

use super::State;
use super::shadows::Shadows;
use airlight::wgpu29::{Composite, Image, Particles, Prepare};
use airlight::{Background, Depth, Occluders};
use bevy::camera::MainPassResolutionOverride;
use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, TemporalJitter};
use bevy::render::render_resource::{RenderPassDescriptor, Texture};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget};

#[derive(QueryData)]
pub struct Shot {
    entity: Entity,
    camera: &'static ExtractedCamera,
    view: &'static ExtractedView,
    target: &'static ViewTarget,
    depth: &'static ViewDepthTexture,
    prepass: Option<&'static ViewPrepassTextures>,
    jitter: Option<&'static TemporalJitter>,
    upscaled_from: Option<&'static MainPassResolutionOverride>,
}

impl ShotItem<'_, '_> {
    fn size(&self) -> UVec2 {
        self.upscaled_from.map_or(self.view.viewport.zw(), |size| size.0)
    }

    fn image<'a>(&self, texture: &'a Texture) -> Image<'a> {
        Image::new(texture).with_viewport(self.view.viewport.xy().into(), self.size().into())
    }

    fn library_camera(&self, lux_per_unit: f32) -> airlight::Camera {
        let mut clip_from_view = self.view.clip_from_view;
        self.jitter.inspect(|jitter| jitter.jitter_projection(&mut clip_from_view, self.size().as_vec2()));
        let (pose, projection) =
            (self.view.world_from_view, airlight::Projection::Matrix(clip_from_view.to_cols_array_2d()));
        airlight::Camera::new(
            pose.translation().as_dvec3().into(),
            pose.affine().matrix3.to_cols_array_2d(),
            projection,
        )
        .with_pre_exposure(self.camera.exposure * lux_per_unit)
    }

    fn background(&self, chosen: Option<Background>, all: &Query<Shot>) -> Background {
        let lies_under = |other: ShotItem| {
            other.camera.order < self.camera.order
                && (&other.camera.target, other.view.viewport) == (&self.camera.target, self.view.viewport)
        };
        chosen.unwrap_or_else(|| if all.iter().any(lies_under) { Background::Leave } else { Background::Sky })
    }
}

pub fn prepare(shot: ViewQuery<Shot>, shadows: Shadows, state: ResMut<State>, mut context: RenderContext) {
    let (shot, State { renderer, world, cameras, frame }) = (shot.into_inner(), state.into_inner());
    let Some(own) = cameras.get_mut(&shot.entity) else { return };
    let (environment, encoder) = (&frame.environment, context.command_encoder());
    let camera = shot.library_camera(environment.space.lux_per_unit);
    let key_maps = shadows.of_key_light(shot.entity, environment.key_light_direction(camera.position).into());
    let lamp_maps = shadows.of_lamps(shot.entity, &frame.lamps);

    let mut prepare = Prepare::new(&camera, shot.size().into()).with_quality(own.settings.quality.clone());
    prepare.shadow_maps = key_maps.as_ref().map(|maps| maps.borrowed());
    prepare.light_shadows = lamp_maps.as_ref().map(|maps| maps.borrowed());
    prepare.occluders = (!frame.occluders.is_empty()).then(|| Occluders::new(&frame.occluders));
    let updated = match std::mem::replace(&mut frame.is_updated, true) {
        true => Ok(()),
        false => renderer.update(encoder, world, environment, frame.time_s),
    };
    let prepared = updated.and_then(|()| renderer.prepare(encoder, world, &mut own.view, &prepare));
    own.is_prepared = own.complaints[0].unless_ok(prepared).is_some();
}

pub fn composite(shot: ViewQuery<Shot>, all: Query<Shot>, state: ResMut<State>, mut context: RenderContext) {
    let (shot, State { renderer, world, cameras, .. }) = (shot.into_inner(), state.into_inner());
    let Some(own) = cameras.get_mut(&shot.entity).filter(|own| own.is_prepared) else { return };
    let (target, encoder) = (shot.target, context.command_encoder());
    let over = |color| Composite::new(shot.image(color), shot.image(&shot.depth.texture), Depth::Reversed);
    let is_whole = Some(shot.size()) == shot.camera.physical_target_size;
    let mut composite = match target.sampled_main_texture() {
        Some(sampled) => over(sampled).with_resolved(shot.image(target.main_texture())),
        // One draw into the other texture is quicker than three blended ones, but would lose what is beside a viewport.
        None if is_whole => {
            let swap = target.post_process_write();
            over(swap.source_texture).with_target(shot.image(swap.destination_texture))
        }
        None => over(target.main_texture()),
    };
    composite.background = shot.background(own.settings.background, &all);
    let motion = shot.prepass.and_then(|prepass| prepass.motion_vectors.as_ref()).map(|motion| &motion.texture.texture);
    let is_ours = |motion: &&Texture| motion.sample_count() == 1 && composite.background != Background::Leave;
    composite.motion = motion.filter(is_ours).map(|motion| shot.image(motion));
    own.complaints[1].unless_ok(renderer.composite(encoder, world, &mut own.view, &composite));
    if target.sampled_main_texture().is_some() {
        // Bevy resolves at the end of each of its passes, but there may be no more of them.
        let color_attachments = &[Some(target.get_color_attachment())];
        encoder.begin_render_pass(&RenderPassDescriptor {
            label: Some("airlight resolve"),
            color_attachments,
            ..default()
        });
    }
}

/// TAA would wipe rain out, so particles follow it. They precede an upscaler, since they need the depth.
pub fn particles<const IS_LATE: bool>(
    shot: ViewQuery<Shot>,
    all: Query<Shot>,
    state: ResMut<State>,
    mut context: RenderContext,
) {
    let (shot, State { renderer, world, cameras, .. }) = (shot.into_inner(), state.into_inner());
    let Some(own) = cameras.get_mut(&shot.entity).filter(|own| own.is_prepared) else { return };
    if IS_LATE == shot.upscaled_from.is_none() && shot.background(own.settings.background, &all) != Background::Leave {
        let (color, depth) = (shot.image(shot.target.main_texture()), shot.image(&shot.depth.texture));
        let particles = Particles::new(color, depth, Depth::Reversed);
        own.complaints[2].unless_ok(renderer.particles(context.command_encoder(), world, &mut own.view, &particles));
    }
}
