//! The order of a frame, and the textures that it passes through.

use airlight::wgpu30::{Composite, Image, Post, Prepare, Renderer, View, World};
use airlight::{Depth, Environment, PostSettings};
use wgpu::TextureUsages as Usages;

use crate::gpu::{self, Recorder};
use crate::land::Land;
use crate::timing::Timer;
use crate::viewpoint::Viewpoint;
use crate::{Error, Frame, HdrFormat, Output, Surfaces, Terrain, Timings};

/// One view of one scene. Like the library it only records: every encoder must be submitted, in order.
#[derive(Debug)]
pub struct Stage {
    device: wgpu::Device,
    renderer: Renderer,
    world: World,
    view: View,
    land: Option<Land>,
    targets: Option<Targets>,
    result: Option<wgpu::Texture>,
    timer: Option<Timer>,
    is_cut: bool,
}

#[derive(Debug)]
pub(crate) struct Targets {
    /// The lit surfaces.
    pub opaque: wgpu::Texture,
    /// Linear depth in the host's units, or 0 for the background.
    pub depth: wgpu::Texture,
    composed: wgpu::Texture,
    /// The output that `opaque` and `depth` were drawn for, if they still hold it.
    drawn_for: Option<Output>,
}

impl Stage {
    /// A stage with nothing on it but the sky.
    pub fn new(device: &wgpu::Device) -> Result<Self, Error> {
        let renderer = Renderer::new(device)?;
        let (world, view) = (World::new(&renderer), View::new(&renderer));
        Ok(Self {
            device: device.clone(),
            renderer,
            world,
            view,
            land: None,
            targets: None,
            result: None,
            timer: None,
            is_cut: false,
        })
    }

    /// Replaces or removes the terrain. This derives its maps on the CPU, and uploads them through `queue`.
    pub fn set_terrain(&mut self, queue: &wgpu::Queue, terrain: Option<&Terrain>) -> Result<(), Error> {
        self.land = terrain.map(|terrain| Land::new(&self.device, queue, terrain)).transpose()?;
        self.forget_surfaces();
        Ok(())
    }

    /// Records a frame, and returns the texture that will hold it. The next frame may overwrite that texture.
    ///
    /// It can be sampled, and copied from and to. If the frame is refused, still submit the encoder or call
    /// [`reset`](Self::reset).
    pub fn render(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame) -> Result<wgpu::Texture, Error> {
        let longest = self.device.limits().max_texture_dimension_2d as usize;
        Error::check_size("picture's", frame.size.map(|side| side as usize), [1, longest])?;
        if self.is_cut {
            self.renderer.update(encoder, &mut self.world, &without_drift(frame.environment), frame.time)?;
            self.is_cut = false;
        }
        self.renderer.update(encoder, &mut self.world, frame.environment, frame.time)?;
        let prepare = Prepare::new(frame.camera, frame.size).with_probe(false).with_quality(frame.quality.clone());
        self.renderer.prepare(encoder, &self.world, &mut self.view, &prepare)?;

        self.targets.take_if(|targets| !targets.suit(frame.size, frame.format));
        let targets = self.targets.get_or_insert_with(|| Targets::new(&self.device, frame.size, frame.format));
        let mut recorder = Recorder { device: &self.device, encoder, timer: self.timer.as_mut() };
        let is_kept = matches!(frame.surfaces, Surfaces::Kept) && targets.drawn_for == Some(frame.output);
        match &mut self.land {
            _ if is_kept => {}
            Some(land) => {
                let camera = if let Surfaces::Jittered(camera) = frame.surfaces { camera } else { frame.camera };
                let frame = &Frame { camera, ..frame.clone() };
                let light = self.view.bind_group_entries(&self.world, &Land::light_bindings());
                land.draw(&mut recorder, frame, &Viewpoint::new(frame, longest as u32)?, &light, targets);
            }
            None => targets.clear(&mut recorder, frame.background()),
        }
        targets.drawn_for = (!frame.in_place).then_some(frame.output);

        let output = match frame.output {
            Output::Color => airlight::Output::Color,
            Output::Transmittance => airlight::Output::Transmittance,
            Output::Inscatter => airlight::Output::Inscatter,
            Output::Depth => return Ok(self.result.insert(targets.opaque.clone()).clone()),
        };
        let mut composite = Composite::new(&targets.opaque, &targets.depth, Depth::Linear).with_output(output);
        composite.target = (!frame.in_place).then(|| Image::new(&targets.composed));
        self.renderer.composite(encoder, &self.world, &mut self.view, &composite)?;
        let result = if frame.in_place { &targets.opaque } else { &targets.composed };
        Ok(self.result.insert(result.clone()).clone())
    }

    /// Whether more frames like the last would no longer improve the picture.
    pub fn is_settled(&self) -> bool {
        self.view.is_settled()
    }

    /// The texture that the last frame went to.
    pub fn result(&self) -> Option<&wgpu::Texture> {
        self.result.as_ref()
    }

    /// Exposes and tone-maps `source` into `target`. The source is a frame's result, or an average of several.
    pub fn post(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Texture,
        target: &wgpu::Texture,
        settings: &PostSettings,
    ) -> Result<(), Error> {
        Ok(self.renderer.post(encoder, &mut self.view, &Post::new(source, target).with_settings(settings.clone()))?)
    }

    /// Forgets all earlier frames, so that the next is a cold start. The terrain stays.
    pub fn reset(&mut self) {
        self.world.reset();
        self.cut();
    }

    /// Makes the next frame a cold start, provided that its sky and fog are those of the last: their light is kept,
    /// as are noise and grids.
    pub fn cut(&mut self) {
        self.is_cut = true;
        self.view.reset();
        self.land.iter_mut().for_each(Land::reset);
        self.forget_surfaces();
    }

    fn forget_surfaces(&mut self) {
        self.targets.iter_mut().for_each(|targets| targets.drawn_for = None);
    }

    /// Times every pass until [`finish_timing`](Self::finish_timing). Needs `Features::TIMESTAMP_QUERY`.
    pub fn start_timing(&mut self, queue: &wgpu::Queue) -> Result<(), Error> {
        self.renderer.start_timing(queue)?;
        self.timer = Some(Timer::new(&self.device, queue));
        Ok(())
    }

    /// Ends a measurement. Its times arrive after `encoder` has run.
    pub fn finish_timing(&mut self, encoder: &mut wgpu::CommandEncoder) -> Timings {
        Timings::new(self.renderer.finish_timing(encoder), self.timer.take(), &self.device, encoder)
    }

    /// The GPU memory that the library holds for this stage, without the stage's own targets and terrain.
    pub fn library_gpu_bytes(&self) -> u64 {
        self.world.gpu_bytes() + self.view.gpu_bytes()
    }
}

/// `environment` without the clouds that drift and evolve. An `update` with it makes a world forget how far they had
/// come, and nothing else.
pub fn without_drift(environment: &Environment) -> Environment {
    let mut still = environment.clone();
    still.cloud_layers.clear();
    still.clouds.clear();
    still
}

impl Targets {
    fn new(device: &wgpu::Device, [width, height]: [u32; 2], format: HdrFormat) -> Self {
        let usage = Usages::STORAGE_BINDING | Usages::RENDER_ATTACHMENT | Usages::COPY_SRC | Usages::COPY_DST;
        let target = |label, format| gpu::texture(device, label, [width, height, 1], 1, format, usage);
        Self {
            opaque: target("opaque", format.texture_format()),
            depth: target("linear depth", wgpu::TextureFormat::R32Float),
            composed: target("composed", format.texture_format()),
            drawn_for: None,
        }
    }

    fn suit(&self, size: [u32; 2], format: HdrFormat) -> bool {
        [self.opaque.width(), self.opaque.height()] == size && self.opaque.format() == format.texture_format()
    }

    fn clear(&self, recorder: &mut Recorder, background: f32) {
        let grey = f64::from(background);
        let background = wgpu::Color { r: grey, g: grey, b: grey, a: 1.0 };
        for (texture, color) in [(&self.opaque, background), (&self.depth, wgpu::Color::TRANSPARENT)] {
            recorder.render_pass("clear", &gpu::layer_view(texture, 0), color, None);
        }
    }
}
