//! An HDR surface. The panels are drawn in 8 bits as usual, and laid over the picture.

use crate::canvas::SC_RGB_NITS;
use airlight::PostSettings;
use egui::Rect;
use wgpu::{TextureFormat, util::DeviceExt};

/// What is known of an HDR display.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hdr {
    /// The surface's value for the desktop's white.
    pub white: f32,
    /// The peak over that. Infinite if the display does not say.
    pub headroom: f32,
}

impl Hdr {
    /// `None` if there is no scRGB surface, or the display is known to gain nothing from it.
    pub fn of(offered: &wgpu::SurfaceCapabilities, display: &wgpu::DisplayHdrInfo) -> Option<Self> {
        // Apple's displays count from their own white, and open up only once a window asks.
        let relative = display.headroom.and_then(|headroom| headroom.potential);
        let headroom = relative.or(display.tone_map_headroom()).unwrap_or(f32::INFINITY);
        let white_nits = display.luminance.and_then(|luminance| luminance.sdr_white_nits);
        let white = relative.map_or(white_nits.unwrap_or(PostSettings::default().paper_white) / SC_RGB_NITS, |_| 1.0);
        let has_surface =
            offered.color_spaces(Layering::TARGET).contains(wgpu::SurfaceColorSpaces::EXTENDED_SRGB_LINEAR);
        (has_surface && headroom > 1.0).then_some(Self { white, headroom })
    }
}

pub struct Layering {
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    panels: Option<wgpu::Texture>,
    /// For the next draw, with its place in pixels.
    pub picture: Option<(wgpu::Texture, Rect)>,
}

impl Layering {
    pub const PANELS: TextureFormat = TextureFormat::Rgba8Unorm;
    pub const TARGET: TextureFormat = TextureFormat::Rgba16Float;

    pub fn new(device: &wgpu::Device) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("layering.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("layering"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(Self::TARGET.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let sampler = device
            .create_sampler(&wgpu::SamplerDescriptor { mag_filter: wgpu::FilterMode::Linear, ..Default::default() });
        Self { pipeline, sampler, panels: None, picture: None }
    }

    /// A layer of the size of `target`.
    pub fn panels(&mut self, device: &wgpu::Device, target: &wgpu::Texture) -> wgpu::Texture {
        self.panels.take_if(|panels| panels.size() != target.size());
        self.panels.get_or_insert_with(|| layer(device, target.size(), Self::PANELS)).clone()
    }

    pub fn draw(&mut self, device: &wgpu::Device, pass: &mut wgpu::RenderPass, panels: &wgpu::Texture, white: f32) {
        let (picture, rect) = self.picture.take().unwrap_or((panels.clone(), Rect::ZERO));
        let layout = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::bytes_of(&[rect.min.x, rect.min.y, rect.max.x, rect.max.y, white, 0.0]),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let views = [panels, &picture].map(|texture| texture.create_view(&Default::default()));
        let resources = views.iter().map(wgpu::BindingResource::TextureView);
        let resources = resources.chain([wgpu::BindingResource::Sampler(&self.sampler), layout.as_entire_binding()]);
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let layout = &self.pipeline.get_bind_group_layout(0);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(
            0,
            &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries }),
            &[],
        );
        pass.draw(0..3, 0..1);
    }
}

fn layer(device: &wgpu::Device, size: wgpu::Extent3d, format: TextureFormat) -> wgpu::Texture {
    use wgpu::TextureUsages as Usages;
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("layer"),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usages::TEXTURE_BINDING | Usages::RENDER_ATTACHMENT | Usages::COPY_SRC,
        view_formats: &[],
    })
}

#[cfg(test)]
mod tests {
    use super::{super::screen::cleared, *};
    use crate::canvas::tests::{device, greens};

    #[test]
    fn hdr_is_taken_where_it_is_offered_and_of_use() {
        let color_spaces = wgpu::SurfaceColorSpaces::EXTENDED_SRGB_LINEAR;
        let format_capabilities = vec![wgpu::SurfaceFormatCapabilities { format: Layering::TARGET, color_spaces }];
        let offered = wgpu::SurfaceCapabilities { format_capabilities, ..Default::default() };
        let display = |max_nits| {
            let luminance =
                wgpu::DisplayLuminance { max_nits: Some(max_nits), sdr_white_nits: Some(240.0), ..Default::default() };
            wgpu::DisplayHdrInfo { luminance: Some(luminance), ..Default::default() }
        };
        assert_eq!(Hdr::of(&offered, &display(960.0)), Some(Hdr { white: 3.0, headroom: 4.0 }));
        assert_eq!(Hdr::of(&offered, &display(240.0)), None);
        assert_eq!(Hdr::of(&Default::default(), &display(960.0)), None);
        assert_eq!(Hdr::of(&offered, &Default::default()).map(|hdr| hdr.headroom), Some(f32::INFINITY));
    }

    #[test]
    fn panels_lie_over_the_picture_at_the_desktops_white() {
        let (device, queue) = device();
        let size = wgpu::Extent3d { width: 2, height: 1, depth_or_array_layers: 1 };
        let [target, picture] = [(); 2].map(|()| layer(&device, size, Layering::TARGET));
        let (mut layering, mut encoder) = (Layering::new(&device), device.create_command_encoder(&Default::default()));
        let panels = layering.panels(&device, &target);
        cleared(&mut encoder, &picture, wgpu::Color { g: 4.0, ..wgpu::Color::BLACK });
        cleared(&mut encoder, &panels, wgpu::Color { g: 0.6, a: 0.6, ..wgpu::Color::BLACK });
        layering.picture = Some((picture, Rect::from_x_y_ranges(1.0..=2.0, 0.0..=1.0)));
        layering.draw(&device, &mut cleared(&mut encoder, &target, wgpu::Color::BLACK), &panels, 2.0);
        queue.submit([encoder.finish()]);
        let found = greens(&device, &queue, &target);
        // Blended as sRGB codes, which the panels' colours were chosen for.
        let expected = [0.6, 0.6 + 0.4 * 1.8248_f32].map(|code| 2.0 * ((code + 0.055) / 1.055).powf(2.4));
        assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.01), "{found:?}");
    }
}
