//! One frame, described as data.

use std::cell::RefCell;

use airlight::wgpu30::{Composite, Frame, ShadowMaps, View, World};
use airlight::{Background, Camera, Depth, Environment, Fog, Occluder, Occluders, Output, Quality, ShadowMap};
use airlight_reference::{Ray, Rgb, Sampling, Tracer};
use glam::Vec4;
use wgpu::TextureFormat;
use wgpu30 as wgpu;

use super::{GPU, Picture, blank, fill, pixel_ray, read, tracer, with_world};

/// Earth's air, with the sun to the north-east and no disc.
pub fn clear_day(sun_elevation: f32) -> Environment {
    let mut environment = Environment::default();
    (environment.sun.azimuth, environment.sun.elevation, environment.sun.disc) = (40.0, sun_elevation, false);
    environment
}

/// The same sun in empty space, where clouds are quick to light and to trace.
pub fn vacuum(sun_elevation: f32) -> Environment {
    let mut environment = clear_day(sun_elevation);
    environment.sky.enabled = false;
    environment
}

/// A clear day with a thin mist, of vertical optical depth 0.2.
pub fn misty_day(sun_elevation: f32) -> Environment {
    let mut environment = clear_day(sun_elevation);
    environment.fog = Some(fog(0.002, 0.01));
    environment
}

pub fn fog(extinction: f32, falloff: f32) -> Fog {
    let mut fog = Fog::default();
    (fog.extinction, fog.falloff) = (extinction, falloff);
    fog
}

/// A host's picture and all that the library needs to composite it.
#[derive(Debug, Clone)]
pub struct Shot {
    pub environment: Environment,
    pub camera: Camera,
    pub size: [u32; 2],
    pub color: Picture,
    /// In the first component.
    pub depth: Picture,
    pub depth_kind: Depth,
    pub background: Background,
    pub coverage: bool,
    pub output: Output,
    pub quality: Quality,
    pub time_s: f64,
    /// The texture, its maps and their distance.
    pub shadow_maps: Option<(wgpu::Texture, Vec<ShadowMap>, f32)>,
    pub occluders: Vec<Occluder>,
}

impl Shot {
    /// With nothing drawn.
    pub fn new(environment: &Environment, camera: Camera, size: [u32; 2]) -> Self {
        Self {
            environment: environment.clone(),
            camera,
            size,
            color: Picture::from_fn(size, |_, _| Vec4::W),
            depth: Picture::from_fn(size, |_, _| Vec4::ZERO),
            depth_kind: Depth::Radial,
            background: Background::default(),
            coverage: false,
            output: Output::default(),
            quality: Quality::default(),
            time_s: 0.0,
            shadow_maps: None,
            occluders: Vec::new(),
        }
    }

    /// With radial depth unless the kind is changed. Zero is then the background.
    pub fn with_depth(self, depth: impl Fn(u32, u32) -> f32) -> Self {
        Self { depth: Picture::from_fn(self.size, |x, y| Vec4::splat(depth(x, y))), ..self }
    }

    pub fn with_color(self, color: impl Fn(u32, u32) -> Vec4) -> Self {
        Self { color: Picture::from_fn(self.size, color), ..self }
    }

    /// With coloured surfaces from 5 m away at the left to `farthest` at the right, and sky in the top quarter.
    pub fn with_scenery(self, farthest: f32) -> Self {
        let [width, height] = self.size;
        let across = move |x| x as f32 / (width - 1).max(1) as f32;
        self.with_depth(|x, y| if y < height / 4 { 0.0 } else { 5.0 * (farthest / 5.0).powf(across(x)) })
            .with_color(|x, y| Vec4::new(0.02 + 0.08 * across(x), 0.05, 0.02 + 0.01 * (y % 5) as f32, 1.0))
    }

    /// With a cloud pixel for each pixel, so that a thumbnail can be compared ray by ray.
    pub fn with_sharp_clouds(mut self) -> Self {
        self.quality.cloud_pixel = Some(1);
        self
    }

    /// With clouds that need no history, so that one frame is the whole picture.
    pub fn in_flight(mut self) -> Self {
        self.quality.flight = true;
        self
    }

    pub fn geometry(&self) -> (Option<ShadowMaps<'_>>, Option<Occluders<'_>>) {
        let maps = self.shadow_maps.as_ref().map(|(texture, maps, distance)| ShadowMaps::new(texture, maps, *distance));
        (maps, (!self.occluders.is_empty()).then(|| Occluders::new(&self.occluders)))
    }

    pub fn ray(&self, x: u32, y: u32) -> Ray {
        pixel_ray(&self.camera, self.size, x, y)
    }

    /// The colour and depth as a host would hold them.
    pub fn textures(&self, color_format: TextureFormat, depth_format: TextureFormat) -> [wgpu::Texture; 2] {
        [(&self.color, color_format), (&self.depth, depth_format)].map(|(picture, format)| {
            let texture = blank(self.size, format);
            fill(&texture, 0, |x, y, _| picture.at(x, y));
            texture
        })
    }

    /// Draws into the given textures, with the history of `view`.
    pub fn draw(&self, view: &mut View, composite: Composite) -> Result<(), airlight::Error> {
        with_world(&self.environment, |world| self.draw_in(world, view, composite))
    }

    /// The same in a world that the test keeps, as it must when time passes.
    pub fn draw_in(&self, world: &mut World, view: &mut View, composite: Composite) -> Result<(), airlight::Error> {
        let composite =
            composite.with_background(self.background).with_coverage(self.coverage).with_output(self.output);
        let frame = Frame::new(&self.environment, &self.camera, composite);
        let mut frame = frame.with_time(self.time_s).with_quality(self.quality.clone());
        (frame.shadow_maps, frame.occluders) = self.geometry();
        GPU.submit(|encoder| GPU.renderer.render(encoder, world, view, &frame))
    }

    /// The next frame of `view`, in single precision.
    pub fn render_in(&self, view: &mut View) -> Picture {
        with_world(&self.environment, |world| self.play(world, view))
    }

    /// The same in a world that the test keeps.
    pub fn play(&self, world: &mut World, view: &mut View) -> Picture {
        let [color, depth] = self.textures(TextureFormat::Rgba32Float, TextureFormat::R32Float);
        let target = blank(self.size, TextureFormat::Rgba32Float);
        self.draw_in(world, view, Composite::new(&color, &depth, self.depth_kind).with_target(&target)).unwrap();
        read(&target, 0)
    }

    /// Plays frames until more would change nothing.
    pub fn settle(&self, world: &mut World, view: &mut View) -> Picture {
        for _ in 0..64 {
            let picture = self.play(world, view);
            if view.is_settled() {
                return picture;
            }
        }
        panic!("the view did not settle within 64 frames");
    }

    /// The still picture of a new view.
    pub fn settled(&self) -> Picture {
        with_world(&self.environment, |world| self.settle(world, &mut View::new(&GPU.renderer)))
    }

    /// The first frame of a new view.
    pub fn render_afresh(&self) -> Picture {
        self.render_in(&mut View::new(&GPU.renderer))
    }

    /// In a view that the test keeps, which is quicker while the camera and the lights stay put.
    pub fn render(&self) -> Picture {
        thread_local!(static VIEW: RefCell<View> = RefCell::new(View::new(&GPU.renderer)));
        VIEW.with_borrow_mut(|view| self.render_in(view))
    }

    pub fn transmittance(&self) -> Picture {
        Self { output: Output::Transmittance, ..self.clone() }.render()
    }

    pub fn inscatter(&self) -> Picture {
        Self { output: Output::Inscatter, ..self.clone() }.render()
    }

    /// What the path tracer gives for [`Self::inscatter`].
    pub fn traced_inscatter(&self, sampling: Sampling) -> Picture {
        self.traced_by(&tracer(&self.environment), sampling)
    }

    /// The same from a tracer that has been given clouds.
    pub fn traced_by(&self, tracer: &Tracer, sampling: Sampling) -> Picture {
        self.per_ray(|ray, end, index| tracer.radiance(ray, end, sampling.stream(index)).mean)
    }

    /// What quadrature gives for [`Self::transmittance`].
    pub fn traced_transmittance(&self) -> Picture {
        let tracer = tracer(&self.environment);
        self.per_ray(|ray, end, _| tracer.transmittance(ray, end.expect("a surface in every pixel")))
    }

    fn per_ray(&self, trace: impl Fn(Ray, Option<f64>, u64) -> Rgb) -> Picture {
        assert_eq!(self.depth_kind, Depth::Radial);
        Picture::from_fn(self.size, |x, y| {
            let end = Some(f64::from(self.depth.at(x, y).x)).filter(|&distance| distance > 0.0);
            trace(self.ray(x, y), end, (y * self.size[0] + x).into()).as_vec3().extend(1.0)
        })
    }
}
