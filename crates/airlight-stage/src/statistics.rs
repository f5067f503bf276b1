//! What a frame drew, and what it spared itself.

/// Counts for one frame. Every instance is either drawn or left out for the first of five reasons that applies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The meshes that models and props place.
    pub instances: u64,
    /// Those that were drawn.
    pub drawn: u64,
    /// Those outside the view.
    pub outside_frustum: u64,
    /// Those that fog hides.
    pub in_fog: u64,
    /// Those behind what an earlier frame drew.
    pub occluded: u64,
    /// Those that only cast shadows.
    pub shadow_only: u64,
    /// Props under a pixel wide, and meshes whose level of detail is empty.
    pub too_small: u64,
    /// Of the drawn instances.
    pub triangles: u64,
    /// Draw calls for them, for each face of a panorama.
    pub draws: u64,
    /// Of the shadow maps that had to be redrawn.
    pub shadow_triangles: u64,
    /// The environment's lights, and those of models and props that are in use.
    pub lights: u64,
}
