//! How a detailed medium scatters.
//!
//! Light that is scattered nearly straight on is counted as not scattered. That leaves a thinner, "reduced" medium
//! with a mild phase function, in which light is smooth enough to cache (the delta-Eddington split of Joseph,
//! Wiscombe and Weinman 1976).

use crate::gpu::{Source, uniform};
use glam::Vec3;

pub static OPTICS: Source = Source { text: "", imports: &[], generated: &[Optics::wgsl] };

uniform! {
    Optics {
        albedo: Vec3,
        /// The share of extinction that goes straight on.
        peak: f32,
        g: f32,
        back_g: f32,
        back_weight: f32,
        /// The asymmetry of the remaining scattering.
        reduced_g: f32,
    }
}

impl Optics {
    pub fn new(albedo: [f32; 3], [g, back_g, back_weight]: [f32; 3]) -> Self {
        let albedo = Vec3::from(albedo);
        let mix = |front: f32, back: f32| front + (back - front) * back_weight;
        // Transmittance is grey, so only the share that all colours have in common can go straight on.
        let peak = mix(g.max(0.0).powi(2), back_g.max(0.0).powi(2)) * albedo.min_element();
        let mean_albedo = albedo.element_sum() / 3.0;
        let reduced_g = (mean_albedo * mix(g, back_g) - peak) / (mean_albedo - peak).max(1e-6);
        Self { albedo, peak, g, back_g, back_weight, reduced_g }
    }

    /// One less the mean cosine of scattering, in a medium that absorbs nothing.
    pub fn diffusivity(&self) -> f32 {
        (1.0 - self.peak) * (1.0 - self.reduced_g)
    }
}
