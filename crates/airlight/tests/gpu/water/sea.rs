//! Waters, and ways of measuring them.

use airlight::wgpu30::{Composite, View};
use airlight::{Bed, Environment, HeightMap, RiverPoint, Swell, Water, WaterSurface};
use glam::{DVec3, Vec3};
use wgpu30::TextureFormat::{R32Float, Rgba32Float};

use crate::harness::{GPU, Shot, blank, read};

pub const INDEX: f32 = 1.333;
pub const ABSORPTION: Vec3 = Vec3::new(0.4, 0.07, 0.03);
pub const SCATTERING: Vec3 = Vec3::new(0.01, 0.015, 0.02);

pub fn ocean(wind_speed: f32) -> Water {
    let mut water = Water::default();
    (water.absorption, water.scattering) = (Some(ABSORPTION.into()), Some(SCATTERING.into()));
    water.wind_speed = wind_speed;
    water
}

/// Swell from the north on a beach of 1 in 25, whose waterline runs east through the origin.
pub fn surf(swell_m: f32) -> Water {
    let heights: Vec<_> = (0..128 * 128).map(|index| ((index / 128) as f32 / 127.0 * 400.0 - 350.0) / 25.0).collect();
    let mut water = ocean(4.0);
    water.bed = Some(Bed::new(HeightMap::new([128; 2], &heights).unwrap(), [0.0, 150.0], [400.0; 2]));
    water.swell = Some(Swell::new(swell_m, 8.0, 10.0));
    water
}

/// It passes the origin at height 0, heading north and falling by 1 in 25.
pub fn river(speed: f32) -> Water {
    let mut water = ocean(0.0);
    let points = [[-15.0, 2.0, 50.0], [0.0, 0.0, 0.0], [-15.0, -2.0, -50.0], [10.0, -4.0, -100.0]];
    water.course = points.map(|position| RiverPoint::new(position, 12.0, speed)).into();
    water
}

pub fn flooded(mut environment: Environment, water: Water) -> Environment {
    environment.waters.push(water);
    environment
}

/// What is left of light after this much water.
pub fn left_after(length_m: f32) -> Vec3 {
    (-(ABSORPTION + SCATTERING) * length_m).exp()
}

pub fn surface_at(environment: &Environment, time_s: f64) -> WaterSurface {
    let mut surface = WaterSurface::default();
    surface.update(environment, time_s).unwrap();
    surface
}

/// Where each pixel's sight meets the water, for those that do.
pub fn drawn_points(shot: &Shot) -> Vec<DVec3> {
    let [color, depth] = shot.textures(Rgba32Float, R32Float);
    let (target, water_depth) = (blank(shot.size, Rgba32Float), blank(shot.size, R32Float));
    let composite = Composite::new(&color, &depth, shot.depth_kind).with_target(&target).with_water_depth(&water_depth);
    shot.draw(&mut View::new(&GPU.renderer), composite).unwrap();
    let forward = -Vec3::from(shot.camera.world_from_view[2]).as_dvec3();
    let point = |(x, y, depth): (u32, u32, Vec3)| {
        let ray = shot.ray(x, y);
        (depth.x > 0.0).then(|| ray.origin + ray.direction * f64::from(depth.x) / ray.direction.dot(forward))
    };
    read(&water_depth, 0).colors().filter_map(point).collect()
}

/// With a level floor at this height in place of its depths.
pub fn with_floor(shot: Shot, height_m: f64) -> Shot {
    let rays = shot.clone();
    shot.with_depth(|x, y| ((height_m - rays.ray(x, y).origin.y) / rays.ray(x, y).direction.y).max(0.0) as f32)
}
