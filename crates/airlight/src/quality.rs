//! What each quality level costs and buys, in one table.

use crate::Error;
use crate::environment::range::within;
use crate::environment::{choice, settings};

choice! {
    /// How much work an effect may do. Sky and height fog are the same at every level.
    QualityLevel {
        /// For desktop GPUs. Accuracy and speed are published for this level.
        High,
        /// For the weakest GPUs: clouds are billboards, and cast no shafts.
        Low,
        /// For integrated GPUs: clouds are still marched.
        Medium,
        /// Clouds at full resolution, with finer steps.
        Ultra,
    }
}

settings! {
    /// One view's quality. What is left out follows `level`.
    Quality {
        /// For all effects.
        level: QualityLevel = QualityLevel::High,
        /// For drawing clouds and volumes.
        clouds: Option<QualityLevel> = None,
        /// For the shadows of cloud layers.
        cloud_shadows: Option<QualityLevel> = None,
        /// For those shadows and the host's in air and fog, and for the light in fog volumes and round lamps.
        shafts: Option<QualityLevel> = None,
        /// For water. At `Low`, waves only tilt the light, surf is painted on the ground, and from above it has half the
        /// resolution of a picture with 720 rows or more.
        water: Option<QualityLevel> = None,
        /// The width of a cloud pixel in the view's pixels, 1 to 8.
        cloud_pixel: Option<u32> = None,
        /// Marches every cloud pixel every frame and keeps no history, for fast flight. Otherwise a quarter are.
        flight: bool = false,
        /// For a host with no shadow maps: takes shafts from the depth buffer, up to this many metres from the camera.
        /// Only what is on screen casts them. 1 to 1e6.
        screen_shafts: Option<f32> = None,
    }
}

/// The numbers behind a [`Quality`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Effort {
    pub billboards: bool,
    pub cloud_pixel: u32,
    /// The most steps along a ray. With the pixel count, this is most of the cost.
    pub steps: u32,
    /// Times the usual step length.
    pub stride: f32,
    /// Points of the layers that are lit on each ray.
    pub picks: u32,
    /// Density samples toward the light from each lit point.
    pub light_steps: u32,
    /// Density samples for each texel of each cascade of the shadow volume.
    pub shadow_steps: u32,
    /// Shadow samples for each slice of the air. With none, the air is dimmed evenly.
    pub shaft_steps: u32,
    /// Of each pixel's march through the waves. With none the surface is flat.
    pub water_steps: u32,
    /// Times the usual gaps between the rays of the near and local grids.
    pub ray_gap: f32,
    pub flight: bool,
}

impl Effort {
    #[rustfmt::skip]
    fn of(level: QualityLevel) -> Self {
        let (billboards, cloud_pixel, steps, stride, picks, light_steps, shadow_steps, shaft_steps, water_steps, ray_gap) = match level {
            QualityLevel::Low    => (true,  4,  48, 2.0, 2, 4, 1, 0,  0, 2.0),
            QualityLevel::Medium => (false, 3,  64, 1.5, 2, 3, 1, 2,  6, 1.4),
            QualityLevel::High   => (false, 2,  88, 1.0, 3, 4, 1, 3,  8, 1.0),
            QualityLevel::Ultra  => (false, 1, 256, 0.6, 5, 5, 3, 8, 20, 1.0),
        };
        Self { billboards, cloud_pixel, steps, stride, picks, light_steps, shadow_steps, shaft_steps, water_steps, ray_gap, flight: false }
    }
}

impl Quality {
    /// Every effect at `level`.
    pub fn new(level: QualityLevel) -> Self {
        Self { level, ..Self::default() }
    }

    /// Checks every setting against its range. `prepare` does this too.
    pub fn validate(&self) -> Result<(), Error> {
        within("quality.cloud_pixel", self.cloud_pixel.unwrap_or(1), 1..=8)?;
        within("quality.screen_shafts", self.screen_shafts.unwrap_or(1.0), 1.0..=1e6)
    }

    pub(crate) fn effort(&self) -> Effort {
        let [clouds, shadows, shafts, water] = [self.clouds, self.cloud_shadows, self.shafts, self.water]
            .map(|level| Effort::of(level.unwrap_or(self.level)));
        Effort {
            cloud_pixel: self.cloud_pixel.unwrap_or(clouds.cloud_pixel),
            shadow_steps: shadows.shadow_steps,
            shaft_steps: shafts.shaft_steps,
            water_steps: water.water_steps,
            ray_gap: shafts.ray_gap,
            // Without history, each frame's own samples must keep the noise down.
            picks: clouds.picks + 2 * u32::from(self.flight),
            flight: self.flight,
            ..clouds
        }
    }
}
