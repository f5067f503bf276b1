//! Runs the library on a plate.

mod eye;
mod layered;
mod sunlight;

use crate::{
    args::{DepthKind, Pass},
    darkroom::Darkroom,
    gpu::Gpu,
    plate::Plate,
    rays,
    shot::Shot,
    still::{self, LastAir},
};
use airlight::{
    Background, Depth, Environment, Output,
    wgpu30::{Composite, Frame, Post, Prepare, Renderer, View, World},
};
use airlight_io::Picture;
use airlight_stage::{Casters, Scenery, without_drift};
use anyhow::Result;
use glam::{Vec3, Vec4};
use sunlight::Sunlight;
use wgpu::TextureFormat::{R32Float, Rgba32Float};

pub struct Compositor {
    gpu: Gpu,
    renderer: Renderer,
    world: World,
    view: View,
    last_air: LastAir,
    casters: Casters,
    sunlight: Option<Sunlight>,
    /// What `post` reads.
    last_depth: Option<(wgpu::Texture, Depth)>,
}

/// How one plate is to be fogged.
#[derive(Clone, Copy)]
pub struct Take<'a> {
    pub shot: &'a Shot,
    pub depth_kind: DepthKind,
    pub background: Background,
    /// The share of the plate's light that cloud shadows can take away.
    pub direct_share: Option<f32>,
    /// Whether its clouds go on from the last composite's.
    pub follows: bool,
}

/// A picture on the GPU.
struct Surfaces {
    color: wgpu::Texture,
    depth: wgpu::Texture,
    target: wgpu::Texture,
}

impl Take<'_> {
    /// The plate's pixels as the library takes them.
    fn colors(&self, plate: &Plate) -> Vec<[f32; 4]> {
        let mut colors = self.shot.pre_exposed(&plate.picture);
        if self.background == Background::Sky {
            plate.clear_backdrop(&mut colors);
        }
        colors
    }

    fn depth(&self) -> Depth {
        match self.depth_kind {
            DepthKind::Planar => Depth::Linear,
            DepthKind::Radial => Depth::Radial,
        }
    }

    fn in_units(&self, depth_m: &[f32]) -> Vec<f32> {
        let units_per_metre = self.shot.scene.environment.space.metres_per_unit.recip() as f32;
        depth_m.iter().map(|depth_m| depth_m * units_per_metre).collect()
    }
}

impl Surfaces {
    fn composite(&self, take: &Take, output: Output) -> Composite<'_> {
        Composite::new(&self.color, &self.depth, take.depth())
            .with_target(&self.target)
            .with_background(take.background)
            .with_output(output)
    }
}

impl Compositor {
    pub fn open() -> Result<Self> {
        let gpu = Gpu::open(wgpu::Features::empty())?;
        let renderer = Renderer::new(&gpu.device)?;
        let (world, view) = (World::new(&renderer), View::new(&renderer));
        let casters = Casters::new(&gpu.device);
        Ok(Self { gpu, world, view, renderer, last_air: LastAir::default(), casters, sunlight: None, last_depth: None })
    }

    /// Draws the shadows that the models and props of `scenery` cast into the fog of the composites that follow.
    pub fn cast_shadows(&mut self, shot: &Shot, scenery: &Scenery) -> Result<()> {
        self.gpu.check_size(shot.size)?;
        self.casters.set_scenery(&self.gpu.queue, scenery)?;
        let mut encoder = self.gpu.encoder();
        self.casters.draw(&mut encoder, &shot.frame())?;
        self.gpu.run(encoder)
    }

    /// Gives `post` the plate's own depth, whichever layers the last composite was of.
    pub fn keep_depth(&mut self, take: &Take, plate: &Plate) -> Result<()> {
        let depth = self.gpu.upload(plate.size, R32Float, &take.in_units(&plate.depth.values))?;
        self.last_depth = Some((depth, take.depth()));
        Ok(())
    }

    /// The atmosphere over another renderer's picture, with each pixel at its own depth.
    pub fn composite(&mut self, take: &Take, plate: &Plate) -> Result<Picture> {
        let (shot, depth_m) = (take.shot, &plate.depth.values);
        let output = match shot.pass {
            Pass::Transmittance => Output::Transmittance,
            Pass::Inscatter => Output::Inscatter,
            Pass::Color | Pass::Depth => Output::Color,
        };
        let mut color = take.colors(plate);
        let surfaces = self.upload(take, depth_m, Some(&color))?;
        let composite = surfaces.composite(take, output).with_coverage(plate.has_coverage());
        let shade = self.settle_shaded(take, depth_m, &composite)?;
        if let Some(shade) = shade.as_ref().filter(|_| output == Output::Color) {
            darken(&mut color, shade);
            let color = self.gpu.upload(shot.size, Rgba32Float, &color)?;
            let mut composite = composite;
            composite.color = (&color).into();
            self.draw(take, &composite)?;
        }
        let mut pixels = self.gpu.download(&surfaces.target)?;
        shade.iter().filter(|_| output == Output::Transmittance).for_each(|shade| darken(&mut pixels, shade));
        Ok(shot.picture(pixels))
    }

    /// The plate's planar depth in metres, or that of the water's surface where it lies in front.
    pub fn depth_m(&mut self, take: &Take, plate: &Plate) -> Result<Vec<f32>> {
        let (shot, environment) = (take.shot, &take.shot.scene.environment);
        let mut depth_m = rays::planar_depth(&shot.camera, plate.size, &plate.depth.values, plate.depth_kind);
        if environment.waters.is_empty() {
            return Ok(depth_m);
        }
        let surfaces = self.upload(take, &plate.depth.values, None)?;
        let water = self.gpu.upload(shot.size, R32Float, &vec![f32::MAX; depth_m.len()])?;
        let encoder = self.start(take, &without_drift(environment))?;
        self.gpu.run(encoder)?;
        self.draw(take, &surfaces.composite(take, Output::Transmittance).with_water_depth(&water))?;
        let met = depth_m.iter_mut().zip(self.gpu.download::<f32>(&water)?).filter(|(_, water)| *water < f32::MAX);
        met.for_each(|(depth_m, water)| *depth_m = water * environment.space.metres_per_unit as f32);
        Ok(depth_m)
    }

    /// Without a `color` the picture is transparent black.
    fn upload(&self, take: &Take, depth_m: &[f32], color: Option<&[[f32; 4]]>) -> Result<Surfaces> {
        let (gpu, size) = (&self.gpu, take.shot.size);
        Ok(Surfaces {
            color: color
                .map_or_else(|| gpu.texture(size, Rgba32Float), |color| gpu.upload(size, Rgba32Float, color))?,
            depth: gpu.upload(size, R32Float, &take.in_units(depth_m))?,
            target: gpu.texture(size, Rgba32Float)?,
        })
    }

    /// Leaves the world with `environment`. Unless the take follows on, it forgets all but the light in air and fog.
    fn start(&mut self, take: &Take, environment: &Environment) -> Result<wgpu::CommandEncoder> {
        if self.last_air.changes_to(environment) && !take.follows {
            self.world.reset();
        }
        if !take.follows {
            self.view.reset();
        }
        let mut encoder = self.gpu.encoder();
        self.renderer.update(&mut encoder, &mut self.world, environment, take.shot.time_s)?;
        Ok(encoder)
    }

    /// Draws until the clouds have settled. One of a still's frames is left over.
    fn settle(&mut self, take: &Take, composite: &Composite) -> Result<()> {
        let encoder = self.start(take, &without_drift(&take.shot.scene.environment))?;
        self.gpu.run(encoder)?;
        for _ in 0..if take.follows { still::FOLLOWING_FRAMES } else { still::MAX_FRAMES - 1 } {
            self.draw(take, composite)?;
            if self.view.is_settled() {
                break;
            }
        }
        Ok(())
    }

    /// Settles, and gives the share of its light that each surface keeps under the clouds, if that is asked for.
    fn settle_shaded(&mut self, take: &Take, depth_m: &[f32], composite: &Composite) -> Result<Option<Vec<f32>>> {
        let shot = take.shot;
        let Some(direct_share) = take.direct_share.filter(|_| still::has_clouds(&shot.scene.environment)) else {
            return self.settle(take, composite).map(|()| None);
        };
        let depth = take.in_units(depth_m);
        let positions = rays::positions(&shot.camera, shot.size, &depth, take.depth_kind);
        let positions: Vec<_> = positions.map(|place| place.map_or(Vec4::ZERO, |place| place.extend(1.0))).collect();
        let positions = self.gpu.upload(shot.size, Rgba32Float, &positions)?;

        // The plate's own sun already stands for what air and fog let through, so only the ratio counts.
        let mut clear_sky = without_drift(&shot.scene.environment);
        clear_sky.volumes.clear();
        clear_sky.exclusions.clear();
        let mut encoder = self.start(take, &clear_sky)?;
        let prepare = Prepare::new(&shot.camera, shot.size.0).with_probe(false);
        self.renderer.prepare(&mut encoder, &self.world, &mut self.view, &prepare)?;
        self.gpu.run(encoder)?;
        let clear = self.direct_light(&positions)?;

        self.settle(take, composite)?;
        let kept = |(cloudy, clear): (f32, f32)| if clear > 0.0 { (cloudy / clear).min(1.0) } else { 1.0 };
        let kept = self.direct_light(&positions)?.into_iter().zip(clear).map(kept);
        Ok(Some(kept.map(|kept| 1.0 - direct_share * (1.0 - kept)).collect()))
    }

    fn direct_light(&mut self, positions: &wgpu::Texture) -> Result<Vec<f32>> {
        let sunlight = self.sunlight.get_or_insert_with(|| Sunlight::new(&self.gpu));
        sunlight.measure(&self.gpu, &self.world, &self.view, positions)
    }

    fn draw(&mut self, Take { shot, .. }: &Take, composite: &Composite) -> Result<()> {
        let frame = Frame::new(&shot.scene.environment, &shot.camera, composite.clone());
        let mut frame = frame.with_time(shot.time_s).with_quality(shot.scene.quality.clone());
        frame.shadow_maps = self.casters.shadow_maps();
        frame.light_shadows = self.casters.light_shadows();
        let mut encoder = self.gpu.encoder();
        self.renderer.render(&mut encoder, &mut self.world, &mut self.view, &frame)?;
        self.gpu.run(encoder)
    }
}

impl Darkroom for Compositor {
    fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    fn post(&mut self, post: Post) -> Result<()> {
        let mut post: Post = post;
        post.depth = self.last_depth.as_ref().map(|(depth, kind)| (depth.into(), *kind));
        let mut encoder = self.gpu.encoder();
        self.renderer.post(&mut encoder, &mut self.view, &post)?;
        self.gpu.run(encoder)
    }
}

fn rgb([r, g, b, _]: [f32; 4]) -> Vec3 {
    Vec3::new(r, g, b)
}

fn darken(pixels: &mut [[f32; 4]], shade: &[f32]) {
    pixels.iter_mut().zip(shade).for_each(|(pixel, shade)| *pixel = (rgb(*pixel) * shade).extend(pixel[3]).into());
}
